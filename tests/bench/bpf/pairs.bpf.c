// SPDX-License-Identifier: GPL-2.0-only
/*
 * Count calls by site, callee and CPU, in as few instructions as BPF allows on x86-64.
 *
 * The table is global data with open addressing, so no map helper is called. The verifier inlines
 * bpf_get_func_ip(), bpf_get_func_arg_cnt() and bpf_rdonly_cast(), and from Linux 6.10 also
 * bpf_get_smp_processor_id().
 */
#include <asm/ptrace.h>
#include <linux/bpf.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "pairs.h"

/* A factor of 32 bits would save an instruction, but the callees of one site would then collide. */
#define HASH_FACTOR 0x61c8864680b583ebULL
#define SLOT_SHIFT __builtin_ctz(sizeof(struct slot))

char LICENSE[] SEC("license") = "GPL";
struct table table;

extern void *bpf_rdonly_cast(const void *address, __u32 type) __ksym __weak;

/* Read kernel memory with a guarded load in place of a helper. Any struct of words would do. */
static __always_inline __u64 word_at(const void *address)
{
	return *(__u64 *)bpf_rdonly_cast(address, bpf_core_type_id_kernel(struct pt_regs));
}

static __always_inline void count_slowly(struct slot *slot, __u64 key)
{
#pragma unroll
	for (int i = 0; i < MAX_PROBES; i++, slot++) {
		/* The program of another function may interrupt this one. */
		if (!slot->key)
			__sync_val_compare_and_swap(&slot->key, 0, key);
		if (slot->key == key) {
			slot->calls++;
			return;
		}
	}
	__sync_fetch_and_add(&table.dropped, 1);
}

static __always_inline int count(__u64 site, __u64 callee)
{
	__u64 key = (site << 32) + callee, offset;
	struct slot *slot;

	/* Keep only the key across the call: each register that survives one is pushed and popped. */
	barrier_var(key);
	offset = (__u64)bpf_get_smp_processor_id() << (SLOT_BITS + SLOT_SHIFT);
	barrier_var(key);
	offset += key * HASH_FACTOR >> (64 - SLOT_BITS - SLOT_SHIFT);
	slot = (void *)table.slots + (offset & ((MAX_CPUS << SLOT_BITS) - 1) << SLOT_SHIFT);
	/* The addition need not be atomic, but that takes the fewest instructions. */
	if (__builtin_expect(slot->key == key, 1))
		__sync_fetch_and_add(&slot->calls, 1);
	else
		count_slowly(slot, key);
	return 0;
}

/* libbpf must load a tracing program to relocate it. The loader then gives copies other targets. */
#define TEMPLATE SEC("fentry/vfs_read")

TEMPLATE int fentry(void *arguments)
{
	return count(word_at(arguments + PLACEHOLDER_SITE_OFFSET), PLACEHOLDER_CALLEE);
}

/* For kernels before 6.2, which lack bpf_rdonly_cast(). */
TEMPLATE int fentry_probe_read(void *arguments)
{
	__u64 site;

	bpf_probe_read_kernel(&site, sizeof(site), arguments + PLACEHOLDER_SITE_OFFSET);
	return count(site, PLACEHOLDER_CALLEE);
}

TEMPLATE int tracing_multi(void *arguments)
{
	__u8 words = bpf_get_func_arg_cnt(arguments);

	return count(word_at(arguments + SITE_OFFSET((__u64)words)), bpf_get_func_ip(arguments));
}

/* bpf_get_func_ip() is a real call here. The address after the hook is as good a key. */
SEC("kprobe.multi") int kprobe_multi(struct pt_regs *regs)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return count(word_at((void *)regs->rsp), regs->rip);
}
