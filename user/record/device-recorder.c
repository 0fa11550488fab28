// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "record/device-recorder.h"
#include "record/load-module.h"
#include "record/machine.h"
#include "snapshot/read.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define DEVICE "/dev/kmag"

/* Retry after ENOMEM: the shortage may pass, and giving up would lose the recording. */
#define TRIES_ON_ENOMEM 20
#define RETRY_US 100000

static int explain_load(const char *path, int error)
{
	const char *found;

	if (error == EKEYREJECTED || error == ENOKEY || (error == EPERM && check_signing(&found)))
		return fail_unsigned(internf(
			"the kernel rejected %s, because it loads only signed modules", path));
	if (error == EPERM)
		return fail(
			"not allowed to load %s; in a container, or with kernel.modules_disabled, load it from outside beforehand, " VM_OFFER,
			path);
	if (error == ENOEXEC || error == EINVAL || error == ENOENT)
		return fail(
			"%s is not a module for Linux %s (dmesg may say more); build it again with 'make module'",
			path, kernel_release());
	return fail("cannot load %s: %s; dmesg may say more", path, strerror(error));
}

/* Loads the module from @path, or if that is NULL, from where it is installed. */
int load_module(struct recorder *recorder, const char *path)
{
	const char *found;
	int error;

	if (check_module_options(&found) || (!path && check_module(&path)))
		return -1;
	if (access(path, R_OK))
		return fail("cannot open %s: %m", path);
	error = module_insert(path, "enable=0");
	recorder->loaded_module = !error;
	return error && error != EEXIST ? explain_load(path, error) : 0;
}

static int explain_open(void)
{
	int error = errno;

	if (error == EBUSY && streq(first_line("/sys/module/kmag/parameters/enable"), "Y"))
		return fail(
			"kmag.ko is counting for its debugfs files; pause that first, with: echo 0 > /sys/module/kmag/parameters/enable");
	if (error == EBUSY)
		return fail(
			"another kmag is recording, and there can be only one; wait for it, or stop it (fuser " DEVICE
			" names it)");
	if (error == ENODEV)
		return fail(FTRACE_IS_DEAD);
	if (error == EPERM)
		return fail("not allowed to open " DEVICE
			    ": kernel lockdown or a container's rules forbid it");
	if (error == ENOENT)
		return fail("the module is loaded, but there is no " DEVICE
			    "; mount devtmpfs on /dev");
	return fail("cannot open " DEVICE ": %s", strerror(error));
}

static int open_device(struct recorder *recorder)
{
	recorder->fd = open(DEVICE, O_RDONLY | O_CLOEXEC);
	if (recorder->fd < 0)
		return explain_open();
	if (ioctl(recorder->fd, KMAG_IOC_VERSION) != KMAG_DEVICE_VERSION)
		return fail(
			"the kmag module that is loaded is of another version than this tool; run: rmmod kmag");
	return 0;
}

static void device_close(struct recorder *recorder)
{
	int error;

	if (recorder->fd >= 0)
		close(recorder->fd);
	error = recorder->loaded_module ? module_remove("kmag") : 0;
	if (error && error != ENOENT)
		note("the kmag module stays loaded, since it cannot be removed: %s; dmesg may say why",
		     strerror(error));
}

/*
 * Leaves the kernel hooked, which saves time in a guest that is about to be thrown away. The last
 * close of the device would unhook it, so a child process keeps the device open.
 */
void recorder_abandon(struct recorder *recorder)
{
	if (recorder->fd >= 0 && fork() == 0) {
		for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
			close(fd);
		for (;;)
			pause();
	}
	recorder->loaded_module = false;
}

/*
 * Explains an ENOMEM: either the request exceeded the module's @budget, or an allocation failed
 * although it was within it.
 */
int recorder_lacks_memory(const char *what, const struct kmag_budget *budget, const char *cure)
{
	const u64 mib = 1 << 20;

	if (budget->needed <= budget->allowed)
		return fail("the kernel has no memory for %s; %s", what, cure);
	return fail(
		"the kernel has no memory for %s: that needs %s MiB, and half of the available memory is %s MiB; %s",
		what, grouped((budget->needed + mib - 1) / mib).text,
		grouped(budget->allowed / mib).text, cure);
}

static int explain_setup(const struct recorder_setup *setup, const struct kmag_budget *budget)
{
	switch (errno) {
	case ESRCH:
		return fail("there is no process %u", setup->pid);
	case ENOENT:
		return fail("the cgroup %s has just been removed; try again", setup->cgroup);
	case EBADF:
		return fail("%s is not a cgroup of version 2", setup->cgroup);
	case ENOMEM:
		if (setup->flight.entries)
			return recorder_lacks_memory("the tables and the rings", budget,
						     "use a smaller --last, or fewer --cpus");
		return recorder_lacks_memory(
			"the tables", budget,
			setup->chain_entries ?
				"use fewer --chain-entries, --entries or --cpus, or --pairs" :
				"use fewer --entries or --cpus");
	case ENODEV:
		return fail(FTRACE_IS_DEAD);
	default:
		return fail("the module refused the recording: %m; dmesg may say why");
	}
}

static int set_up(struct recorder *recorder, const struct recorder_setup *setup)
{
	struct kmag_setup request = {
		.entries = setup->entries,
		.contexts = setup->contexts,
		.scope = setup->scope,
		.scope_id = setup->pid,
		.follow = setup->follow,
		.chain_entries = setup->chain_entries,
		.times = setup->times,
		.tasks = setup->tasks,
		.under = (uintptr_t)setup->hooks->under,
		.until = (uintptr_t)setup->hooks->until,
		.flight = setup->flight,
		.interval_ns = setup->interval_ns,
		.functions = (uintptr_t)setup->hooks->functions,
		.exclude = (uintptr_t)setup->hooks->exclude,
		.modules = (uintptr_t)setup->hooks->modules,
		.places = (uintptr_t)setup->hooks->locations.at,
		.nr_places = setup->hooks->locations.nr,
		.engine = setup->engine == ENGINE_CALLBACK ? KMAG_ENGINE_CALLBACK :
							     KMAG_ENGINE_DIRECT,
	};
	int result;

	if (recorder_choose_cpus(&recorder->cpus, &setup->cpus))
		return -1;
	request.cpus = (uintptr_t)cpu_set_text(&recorder->cpus);
	/* A traced call may return on any CPU, so all CPUs' streams are read. */
	if (setup->traces && recorder_choose_cpus(&recorder->cpus, &(struct cpu_set){}))
		return -1;
	for (u32 cpu = 0; cpu < KMAG_CPUS_MAX; cpu++)
		if (cpu_set_has(&recorder->cpus, cpu))
			recorder->nr_cpus = cpu + 1;
	/*
	 * A trace registers the counting hook on no function. That keeps ftrace from being
	 * switched off.
	 */
	if (setup->traces)
		request.modules = (uintptr_t) "";
	if ((setup->interval_ns || setup->traces) && check_debugfs(&recorder->stream_dir))
		return fail("%s come through debugfs, but %s",
			    setup->traces ? "events" : "intervals", last_error());
	if (setup->cgroup && (request.scope_id = open_cgroup(setup->cgroup)) < 0)
		return -1;
	result = ioctl(recorder->fd, KMAG_IOC_SETUP, &request);
	if (result >= 0)
		recorder->engine = result;
	result = result < 0 ? explain_setup(setup, &request.budget) : 0;
	if (setup->cgroup)
		close(request.scope_id);
	return result;
}

static int failed_to(const char *what)
{
	const char *found;
	int error = errno;

	return check_lockdown(&found) ?: fail("cannot %s: %s", what, strerror(error));
}

static int device_start(struct recorder *recorder)
{
	return ioctl(recorder->fd, KMAG_IOC_START) ? failed_to("start counting") : 0;
}

static int device_status(struct recorder *recorder, struct kmag_status *status)
{
	return ioctl(recorder->fd, KMAG_IOC_STATUS, status) ? failed_to("get the counts") : 0;
}

static u32 device_processes_left(struct recorder *recorder)
{
	int nr = ioctl(recorder->fd, KMAG_IOC_PROCESSES);

	return nr < 0 ? 0 : nr;
}

/* Has a trigger frozen the rings of a flight recording? */
bool recorder_is_frozen(const struct recorder *recorder)
{
	return ioctl(recorder->fd, KMAG_IOC_FROZEN) > 0;
}

/* Returns the number of bytes read, or -1. A CPU has no stream file until it first comes online. */
static ssize_t drain_cpu(struct recorder *recorder, u32 cpu, stream_sink *sink, void *context)
{
	static _Alignas(u64) char chunk[KMAG_STREAM_CHUNK];
	char *path = xasprintf("%s/kmag/" KMAG_STREAM_FILE "%u", recorder->stream_dir, cpu);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got, all = 0;

	free(path);
	if (fd < 0)
		return errno == ENOENT || errno == ENOMEM ? 0 : failed_to("open the stream");
	/* Limit the amount, or a busy CPU could keep the others' streams waiting. */
	do {
		got = read(fd, chunk, sizeof(chunk));
		if (got < 0 && errno != ENOMEM)
			all = failed_to("read the stream");
		else if (got > 0)
			all = sink(context, chunk, got) ? -1 : all + got;
	} while (all >= 0 && got > 0 && all < 64 * KMAG_STREAM_CHUNK);
	close(fd);
	return all;
}

static ssize_t drain(struct recorder *recorder, stream_sink *sink, void *context)
{
	ssize_t all = 0;

	for (u32 cpu = 0; recorder->stream_dir && cpu < recorder->nr_cpus; cpu++) {
		ssize_t got = cpu_set_has(&recorder->cpus, cpu) ?
				      drain_cpu(recorder, cpu, sink, context) :
				      0;

		if (got < 0)
			return -1;
		all += got;
	}
	return all;
}

static int device_drain(struct recorder *recorder, stream_sink *sink, void *context)
{
	return drain(recorder, sink, context) < 0 ? -1 : 0;
}

static int device_stop(struct recorder *recorder, stream_sink *sink, void *context)
{
	if (ioctl(recorder->fd, KMAG_IOC_STOP))
		return failed_to("stop counting");

	for (int fruitless = 0; fruitless < TRIES_ON_ENOMEM;) {
		int error = ioctl(recorder->fd, KMAG_IOC_FLUSH) ? errno : 0;
		ssize_t got = drain(recorder, sink, context);

		if (got < 0 || (!got && !error))
			return got;
		if (!got) {
			fruitless++;
			usleep(RETRY_US);
		}
		errno = error;
	}
	return failed_to("get the last intervals");
}

static int device_read(struct recorder *recorder, struct profile *profile)
{
	struct lines *lines;
	int err;

	/* The first read makes the module take its snapshot, which can run out of memory. */
	for (int i = 0; i < TRIES_ON_ENOMEM && read(recorder->fd, &err, 0) && errno == ENOMEM; i++)
		usleep(RETRY_US);

	lines = lines_from_fd(fcntl(recorder->fd, F_DUPFD_CLOEXEC, 0), DEVICE);
	err = read_totals(lines, profile);
	lines_close(lines);
	return err;
}

static const struct recorder_ops device_ops = {
	.start = device_start,
	.status = device_status,
	.processes_left = device_processes_left,
	.drain = device_drain,
	.stop = device_stop,
	.read = device_read,
	.close = device_close,
};

/* The module must be loaded. */
int device_recorder_open(struct recorder *recorder, const struct recorder_setup *setup)
{
	recorder->ops = &device_ops;
	return open_device(recorder) ?: set_up(recorder, setup);
}
