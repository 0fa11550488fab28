// SPDX-License-Identifier: GPL-2.0-only
/* /dev/kmag, which drives a recording for as long as it is open. See <kmag/device.h>. */
#include <kmag/device.h>
#include <linux/capability.h>
#include <linux/miscdevice.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "base/lockdown.h"
#include "control/device.h"
#include "control/params.h"
#include "control/trace-ioctl.h"
#include "flight/triggers.h"
#include "recording/snapshot-file.h"
#include "trace/fprobe.h"
#include "trace/retention.h"

/* Serialises the threads of the device's one user. It is taken before kmag_lock. */
static DEFINE_MUTEX(kmag_device_lock);
static struct kmag_recording *kmag_device_recording;
static enum { KMAG_READY, KMAG_STARTED, KMAG_STOPPED } kmag_device_state;

static int kmag_device_open(struct inode *inode, struct file *file)
{
	if (!capable(CAP_SYS_ADMIN))
		return -EACCES;
	/* private_data becomes a seq_file when the snapshot is taken. */
	file->private_data = NULL;
	return kmag_check_lockdown() ?: kmag_params_yield();
}

static void kmag_device_discard(struct kmag_recording *rec)
{
	unsigned int flags;

	if (!rec)
		return;
	kmag_recording_stop_stream(rec);
	flags = kmag_fprobe_lock_sleep();
	mutex_lock(&kmag_lock);
	kmag_recording_destroy(rec);
	mutex_unlock(&kmag_lock);
	kmag_fprobe_unlock_sleep(flags);
}

static int kmag_device_release(struct inode *inode, struct file *file)
{
	if (file->private_data)
		kmag_snapshot_release(inode, file);
	kmag_device_discard(kmag_device_recording);
	kmag_device_recording = NULL;
	kmag_params_reclaim();
	return 0;
}

static int kmag_copy_text(char **text, u64 pointer)
{
	char *copy = pointer ? strndup_user(u64_to_user_ptr(pointer), KMAG_GLOBS_MAX) : NULL;

	if (IS_ERR(copy))
		return PTR_ERR(copy);
	*text = copy;
	return 0;
}

static int kmag_copy_cpus(struct cpumask *mask, u64 pointer)
{
	char *list = NULL;
	int err = kmag_copy_text(&list, pointer);

	if (list && (cpulist_parse(list, mask) || !cpumask_and(mask, mask, cpu_possible_mask)))
		err = -ERANGE;
	kfree(list);
	return err;
}

static int kmag_copy_filter(struct kmag_filter *filter, const struct kmag_setup *setup)
{
	struct kmag_place *places;

	if (!setup->nr_places)
		return kmag_copy_text(&filter->functions, setup->functions)	?:
			       kmag_copy_text(&filter->exclude, setup->exclude) ?:
			       kmag_copy_text(&filter->modules, setup->modules);

	places = vmemdup_user(u64_to_user_ptr(setup->places), setup->nr_places * sizeof(*places));
	if (IS_ERR(places))
		return PTR_ERR(places);
	filter->places = places;
	filter->nr_places = setup->nr_places;
	return 0;
}

static bool kmag_flight_is_valid(const struct kmag_setup *setup)
{
	const struct kmag_flight_setup *flight = &setup->flight;

	return kmag_triggers_are_valid(flight) &&
	       (flight->entries ? kmag_ring_size_is_valid(flight->entries) &&
					  is_power_of_2(flight->entries) && setup->chain_entries :
				  !setup->until);
}

static bool kmag_setup_is_valid(const struct kmag_setup *setup)
{
	return kmag_entries_are_valid(setup->entries) && kmag_flight_is_valid(setup) &&
	       (setup->chain_entries ? kmag_entries_are_valid(setup->chain_entries) :
				       !setup->under && !setup->times && !setup->tasks) &&
	       (!setup->times || setup->contexts & BIT(KMAG_TASK)) && setup->contexts &&
	       setup->contexts <= KMAG_ALL_CONTEXTS && setup->scope < KMAG_NR_SCOPES &&
	       setup->engine < KMAG_NR_ENGINES && setup->nr_places <= KMAG_PLACES_MAX &&
	       (!setup->interval_ns || (setup->interval_ns >= KMAG_INTERVAL_MIN_NS &&
					setup->interval_ns <= KMAG_INTERVAL_MAX_NS));
}

static int kmag_device_configure(struct kmag_recording *rec, const struct kmag_setup *setup)
{
	int err = kmag_copy_cpus(rec->counts.wanted, setup->cpus)	   ?:
			  kmag_copy_filter(&rec->engine.filter, setup)	   ?:
			  kmag_copy_text(&rec->config.under, setup->under) ?:
			  kmag_copy_text(&rec->config.until, setup->until);

	if (err)
		return err;
	rec->config.entries = setup->entries;
	rec->config.chain_entries = setup->chain_entries;
	rec->config.times = setup->times;
	rec->config.tasks = setup->tasks;
	rec->config.flight = setup->flight;
	rec->config.interval_ns = setup->interval_ns;
	rec->config.engine = kmag_engine_choose(setup->engine);
	rec->scope.contexts = setup->contexts;

	mutex_lock(&kmag_lock);
	err = kmag_scope_select(&rec->scope, setup->scope, setup->scope_id, setup->follow) ?:
		      kmag_recording_prepare(rec)					   ?:
		      kmag_recording_attach(rec);
	if (!err && rec->config.interval_ns)
		err = kmag_recording_add_stream(rec);
	mutex_unlock(&kmag_lock);
	return err;
}

static int kmag_device_setup(struct kmag_setup __user *arg)
{
	struct kmag_recording *rec;
	struct kmag_setup setup;
	int err;

	if (copy_from_user(&setup, arg, sizeof(setup)))
		return -EFAULT;
	if (kmag_device_recording || !kmag_setup_is_valid(&setup))
		return -EINVAL;
	rec = kmag_recording_create();
	if (!rec)
		return -ENOMEM;

	err = kmag_device_configure(rec, &setup);
	if (err) {
		if (copy_to_user(&arg->budget, &rec->budget, sizeof(rec->budget)))
			err = -EFAULT;
		kmag_device_discard(rec);
		return err;
	}
	kmag_device_recording = rec;
	kmag_device_state = KMAG_READY;
	return rec->config.engine;
}

static int kmag_device_status(struct kmag_recording *rec, void __user *arg)
{
	struct kmag_status status = {};
	int cpu;

	mutex_lock(&kmag_lock);
	kmag_chains_sum_pairs(rec->chains, &rec->counts);
	for_each_cpu(cpu, rec->counts.cpumask) {
		status.calls += kmag_counts_counted(&rec->counts, cpu);
		status.dropped += kmag_counts_dropped(&rec->counts, cpu);
		status.edges += kmag_counts_edges(&rec->counts, cpu);
	}
	mutex_unlock(&kmag_lock);
	return copy_to_user(arg, &status, sizeof(status)) ? -EFAULT : 0;
}

static int kmag_device_start(struct kmag_recording *rec)
{
	int err;

	if (kmag_device_state != KMAG_READY)
		return -EINVAL;
	mutex_lock(&kmag_lock);
	err = kmag_recording_start(rec);
	mutex_unlock(&kmag_lock);
	if (err)
		return err;
	kmag_stream_start(rec->stream);
	kmag_device_state = KMAG_STARTED;
	return 0;
}

static int kmag_device_stop(struct kmag_recording *rec)
{
	mutex_lock(&kmag_lock);
	kmag_recording_stop(rec);
	mutex_unlock(&kmag_lock);
	kmag_recording_stop_stream(rec);
	kmag_device_state = KMAG_STOPPED;
	return 0;
}

static int kmag_device_flush(struct kmag_recording *rec)
{
	int err = 0;

	if (kmag_device_state != KMAG_STOPPED)
		return -EINVAL;
	mutex_lock(&kmag_lock);
	if (rec->stream)
		err = kmag_stream_send(rec->stream);
	else if (rec->tracer)
		err = kmag_retention_flush(rec->tracer);
	mutex_unlock(&kmag_lock);
	return err;
}

static int kmag_device_command(struct kmag_recording *rec, unsigned int command, void __user *arg)
{
	if (command == KMAG_IOC_VERSION)
		return KMAG_DEVICE_VERSION;
	if (command == KMAG_IOC_SETUP)
		return kmag_device_setup(arg);
	if (!rec)
		return -EINVAL;

	switch (command) {
	case KMAG_IOC_START:
		return kmag_device_start(rec);
	case KMAG_IOC_JOIN:
		return kmag_scope_join(&rec->scope);
	case KMAG_IOC_PROCESSES:
		return kmag_scope_count_processes(&rec->scope);
	case KMAG_IOC_FROZEN:
		return rec->flight && kmag_flight_cause(rec->flight);
	case KMAG_IOC_STATUS:
		return kmag_device_status(rec, arg);
	case KMAG_IOC_STOP:
		return kmag_device_stop(rec);
	case KMAG_IOC_FLUSH:
		return kmag_device_flush(rec);
	default:
		return kmag_trace_ioctl(rec, command, arg);
	}
}

static long kmag_device_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	int ret = kmag_check_lockdown() ?: mutex_lock_killable(&kmag_device_lock);

	if (ret)
		return ret;
	ret = kmag_device_command(kmag_device_recording, command, (void __user *)arg);
	mutex_unlock(&kmag_device_lock);
	return ret;
}

/* The first read takes the snapshot. If that fails, the next one tries again. */
static ssize_t kmag_device_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	int err = kmag_check_lockdown() ?: mutex_lock_killable(&kmag_device_lock);

	if (err)
		return err;
	if (!kmag_device_recording || kmag_device_state != KMAG_STOPPED) {
		err = -EINVAL;
	} else if (!file->private_data) {
		mutex_lock(&kmag_lock);
		err = kmag_snapshot_open(file, kmag_device_recording);
		mutex_unlock(&kmag_lock);
	}
	mutex_unlock(&kmag_device_lock);
	return err ?: seq_read(file, to, size, pos);
}

static const struct file_operations kmag_device_fops = {
	.owner = THIS_MODULE,
	.open = kmag_device_open,
	.release = kmag_device_release,
	.unlocked_ioctl = kmag_device_ioctl,
	.read = kmag_device_read,
};

static struct miscdevice kmag_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = KBUILD_MODNAME,
	.fops = &kmag_device_fops,
	.mode = 0600,
};

int kmag_device_init(void)
{
	return misc_register(&kmag_device);
}

void kmag_device_exit(void)
{
	misc_deregister(&kmag_device);
}
