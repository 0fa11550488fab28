// SPDX-License-Identifier: GPL-2.0-only
/* The module's parameters, and the recording that they drive. */
#include <kmag/format.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "base/ftrace-failure.h"
#include "control/params.h"

struct kmag_recording *kmag_params_recording;

static char *cpumask;
module_param(cpumask, charp, 0400);
MODULE_PARM_DESC(cpumask, "CPUs to count on, as a hex mask: 1 is CPU 0 (default: all)");

static char *cpus;
module_param(cpus, charp, 0400);
MODULE_PARM_DESC(cpus, "CPUs to count on, as a list: 0-3,8 (default: all)");

static char *functions;
module_param(functions, charp, 0400);
MODULE_PARM_DESC(functions, "Hook only these functions: GLOB[,GLOB...] (default: all)");

static char *exclude;
module_param(exclude, charp, 0400);
MODULE_PARM_DESC(exclude, "Do not hook these functions: GLOB[,GLOB...]");

static unsigned int entries = KMAG_ENTRIES_DEFAULT;
module_param(entries, uint, 0400);
MODULE_PARM_DESC(
	entries,
	"How many distinct pairs of call site and callee each CPU can count (default: 65536)");

static bool chains;
module_param(chains, bool, 0400);
MODULE_PARM_DESC(chains, "1 also counts each call under its whole chain of callers (default: 0)");

static bool times;
module_param(times, bool, 0400);
MODULE_PARM_DESC(times,
		 "1 also takes each chain's CPU time and waits; implies chains (default: 0)");

static bool tasks;
module_param(tasks, bool, 0400);
MODULE_PARM_DESC(tasks, "1 keeps the chains of each task name apart; implies chains (default: 0)");

static unsigned int chain_entries = KMAG_CHAINS_DEFAULT;
module_param(chain_entries, uint, 0400);
MODULE_PARM_DESC(chain_entries,
		 "How many distinct call chains all CPUs together can count (default: 262144)");

static char *last;
module_param(last, charp, 0400);
MODULE_PARM_DESC(
	last, "Also keep this many of each CPU's last calls in order, such as 1M; implies chains");

static char *engine;
static enum kmag_engine_type kmag_params_engine;

/* Reading the parameter gives the engine that counts, whatever was asked for. */
static int kmag_get_engine(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%s\n", kmag_engine_name(kmag_params_engine));
}

static const struct kernel_param_ops kmag_engine_ops = {
	.set = param_set_charp,
	.get = kmag_get_engine,
	.free = param_free_charp,
};
module_param_cb(engine, &kmag_engine_ops, &engine, 0400);
MODULE_PARM_DESC(
	engine,
	"How calls are counted: callback, or direct, which is cheaper (default: direct where it can run)");

static bool enable = true;
static bool kmag_params_yielded; /* /dev/kmag is open, so this recording may not count */

static int kmag_set_enable(const char *value, const struct kernel_param *param)
{
	bool on;
	int err = kstrtobool(value ?: "1", &on);

	if (err)
		return err;

	mutex_lock(&kmag_lock);
	if (kmag_params_yielded && on)
		err = -EBUSY;
	else if (kmag_params_recording && on)
		err = kmag_recording_start(kmag_params_recording);
	else if (kmag_params_recording)
		kmag_recording_stop(kmag_params_recording);
	if (!err)
		enable = on;
	mutex_unlock(&kmag_lock);
	return err;
}

static const struct kernel_param_ops kmag_enable_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = kmag_set_enable,
	.get = param_get_bool,
};
module_param_cb(enable, &kmag_enable_ops, &enable, 0600);
MODULE_PARM_DESC(enable,
		 "1 counts and 0 pauses; can be changed while the module is loaded (default: 1)");

static int kmag_set_reset(const char *value, const struct kernel_param *param)
{
	bool reset;
	int err = kstrtobool(value, &reset);

	if (err || !reset)
		return err;

	mutex_lock(&kmag_lock);
	if (kmag_params_recording)
		kmag_recording_reset(kmag_params_recording);
	mutex_unlock(&kmag_lock);
	return 0;
}

static const struct kernel_param_ops kmag_reset_ops = {
	.set = kmag_set_reset,
};
module_param_cb(reset, &kmag_reset_ops, NULL, 0200);
MODULE_PARM_DESC(reset, "Write 1 to set all counts to zero");

static int kmag_parse_cpus(struct cpumask *mask)
{
	unsigned long *bits;
	int err;

	if (cpumask && cpus) {
		pr_err("cpumask and cpus say the same thing; give only one\n");
		return -EINVAL;
	}
	if (!cpumask && !cpus)
		return 0;

	/* Parse into more bits than a cpumask has, since "ff" may name more CPUs than exist. */
	bits = bitmap_zalloc(KMAG_CPUS_MAX, GFP_KERNEL);
	if (!bits)
		return -ENOMEM;
	if (cpumask)
		err = bitmap_parse(cpumask + (strncasecmp(cpumask, "0x", 2) ? 0 : 2), UINT_MAX,
				   bits, KMAG_CPUS_MAX);
	else
		err = bitmap_parselist(cpus, bits, KMAG_CPUS_MAX);
	if (!err && !cpumask_and(mask, to_cpumask(bits), cpu_possible_mask))
		err = -EINVAL;
	bitmap_free(bits);

	if (err)
		pr_err("%s=%s: expected %s with some of this machine's CPUs, %*pbl\n",
		       cpumask ? "cpumask" : "cpus", cpumask ?: cpus,
		       cpumask ? "a hex mask" : "a list", cpumask_pr_args(cpu_possible_mask));
	return err;
}

static bool kmag_check_entries(const char *name, unsigned int value)
{
	if (!kmag_entries_are_valid(value))
		pr_err("%s=%u: expected %u to %u\n", name, value, KMAG_ENTRIES_MIN,
		       KMAG_ENTRIES_MAX);
	return kmag_entries_are_valid(value);
}

static int kmag_parse_engine(enum kmag_engine_type *type)
{
	enum kmag_engine_type wanted = KMAG_ENGINE_DIRECT;

	if (engine && !strcmp(engine, kmag_engine_name(KMAG_ENGINE_CALLBACK)))
		wanted = KMAG_ENGINE_CALLBACK;
	if (engine && strcmp(engine, kmag_engine_name(wanted))) {
		pr_err("engine=%s: expected callback or direct\n", engine);
		return -EINVAL;
	}
	*type = kmag_engine_choose(wanted);
	if (engine && *type != wanted)
		pr_notice("engine=direct: %s; using the callback\n", kmag_direct_obstacle());
	return 0;
}

static int kmag_parse_last(u32 *entries_of_ring)
{
	char *rest;
	u64 nr;

	if (!last)
		return 0;
	nr = memparse(last, &rest);
	if (*rest || !kmag_ring_size_is_valid(nr)) {
		pr_err("last=%s: expected 1K to 64M\n", last);
		return -EINVAL;
	}
	*entries_of_ring = roundup_pow_of_two(nr);
	return 0;
}

static int kmag_configure(struct kmag_recording *rec)
{
	if (!kmag_check_entries("entries", entries) ||
	    !kmag_check_entries("chain_entries", chain_entries) ||
	    kmag_parse_engine(&kmag_params_engine) || kmag_parse_last(&rec->config.flight.entries))
		return -EINVAL;
	rec->config.engine = kmag_params_engine;
	rec->config.entries = entries;
	rec->config.chain_entries = chains || times || tasks || last ? chain_entries : 0;
	rec->config.times = times;
	rec->config.tasks = tasks;

	rec->engine.filter.functions = kstrdup(functions, GFP_KERNEL);
	rec->engine.filter.exclude = kstrdup(exclude, GFP_KERNEL);
	if ((functions && !rec->engine.filter.functions) ||
	    (exclude && !rec->engine.filter.exclude))
		return -ENOMEM;

	return kmag_parse_cpus(rec->counts.wanted);
}

int kmag_params_init(void)
{
	struct kmag_recording *rec = kmag_recording_create();
	int err;

	if (!rec)
		return -ENOMEM;

	mutex_lock(&kmag_lock);
	err = kmag_configure(rec) ?: kmag_recording_prepare(rec);
	if (!err && enable)
		err = kmag_recording_start(rec);
	if (err)
		kmag_recording_destroy(rec);
	else
		kmag_params_recording = rec;
	mutex_unlock(&kmag_lock);
	return err;
}

void kmag_params_exit(void)
{
	mutex_lock(&kmag_lock);
	kmag_recording_destroy(kmag_params_recording);
	kmag_params_recording = NULL;
	mutex_unlock(&kmag_lock);
}

/*
 * Let /dev/kmag record, until kmag_params_reclaim(). The parameters' recording must be paused,
 * and keeps its counts meanwhile.
 */
int kmag_params_yield(void)
{
	int err = mutex_lock_killable(&kmag_lock);

	if (err)
		return err;
	if (!kmag_params_recording && kmag_is_pinned()) {
		err = -ENODEV;
	} else if (!kmag_params_recording || kmag_params_yielded ||
		   kmag_params_recording->stopwatch.running) {
		err = -EBUSY;
	} else {
		kmag_recording_detach(kmag_params_recording);
		kmag_params_yielded = true;
	}
	mutex_unlock(&kmag_lock);
	return err;
}

void kmag_params_reclaim(void)
{
	mutex_lock(&kmag_lock);
	kmag_params_yielded = false;
	mutex_unlock(&kmag_lock);
}
