// SPDX-License-Identifier: GPL-2.0-only
/* Decides in a callback which body of a live-patched function a call counts for. */
#include <linux/livepatch.h>
#include <linux/uaccess.h>

#include "base/key.h"
#include "count/livepatch.h"

/* The list of the attached recording, or NULL. kmag_hook_sync() waits for its readers. */
struct kmag_patches __rcu *kmag_patches;

/* Read a flag of a klp_func. A patch may free those in its exit function, before any notifier. */
static bool kmag_func_flag(const struct kmag_patched *patched, const bool *flag)
{
	bool value;

	if (READ_ONCE(patched->mod->state) == MODULE_STATE_GOING)
		return false;
	__get_kernel_nofault(&value, flag, bool, freed);
	return value;
freed:
	return false;
}

/* Mirrors klp_ftrace_handler(). A task's patch_state is 0 while it must run the old bodies. */
static bool kmag_is_redirected(const struct kmag_patched *patched)
{
	return kmag_func_flag(patched, &patched->func->patched) &&
	       (!kmag_func_flag(patched, &patched->func->transition) || current->patch_state);
}

static unsigned long kmag_last_address(struct kmag_range body)
{
	return body.start + body.size - KMAG_INSN_ALIGN;
}

unsigned long __kmag_counted_callee(unsigned long ip, unsigned long site)
{
	const struct kmag_patches *patches = rcu_dereference_raw(kmag_patches);
	const struct kmag_patched *patched;
	unsigned long callee = ip;

	if (!patches)
		return ip;
	for (patched = patches->at; patched < patches->at + patches->nr; patched++) {
		if (!kmag_range_has(patched->code, ip))
			continue;
		/*
		 * A patch takes effect during its module's init, before kmag knows its
		 * functions. Until then the old bodies count, so calls into the module from
		 * outside do not.
		 */
		if (!patched->func)
			return kmag_range_has(patched->code, site) ? ip : 0;
		if (kmag_is_redirected(patched))
			return 0;
		callee = kmag_last_address(patched->code);
	}
	return callee;
}

/*
 * If the key at @stored has an old body as its callee, change that to the body's last address,
 * so that the fast paths miss it. Its count stays.
 */
void kmag_patches_rekey(const struct kmag_patches *patches, u64 *stored)
{
	const struct kmag_patched *patched;
	u64 key = READ_ONCE(*stored);

	for (patched = patches->at; key && patched < patches->at + patches->nr; patched++)
		if (patched->func && kmag_range_has(patched->code, kmag_key_callee(key)))
			WRITE_ONCE(*stored,
				   kmag_key(kmag_key_site(key), kmag_last_address(patched->code),
					    kmag_key_context(key)));
}
