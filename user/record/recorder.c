// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>

#include "record/identity.h"
#include "record/machine.h"
#include "record/recorder.h"
#include "util/intern.h"

#define CGROUP_ROOT "/sys/fs/cgroup"

/* Checks for what would stop any recording, which would otherwise show as a bare errno. */
int recorder_preflight(void)
{
	const char *found;

	return check_privileges(&found)		    ?:
		       check_kernel_options(&found) ?:
		       check_lockdown(&found)	    ?:
						      check_ftrace_enabled(&found);
}

/* @path is a directory, or a cgroup as /proc/PID/cgroup gives it. */
int open_cgroup(const char *path)
{
	int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
	int fd = skip_prefix(path, CGROUP_ROOT) ? -1 :
						  open(internf(CGROUP_ROOT "/%s", path), flags);

	if (fd < 0)
		fd = open(path, flags);
	return fd < 0 ? fail("there is no cgroup %s; /proc/PID/cgroup gives that of a process",
			     path) :
			fd;
}

/* Limits @wanted to the possible CPUs, since a mask such as ff may name more than there are. */
int recorder_choose_cpus(struct cpu_set *cpus, const struct cpu_set *wanted)
{
	const char *possible = first_line("/sys/devices/system/cpu/possible");

	if (cpu_set_parse_list(cpus, possible))
		return fail("cannot tell which CPUs there are; mount sysfs on /sys");
	if (!cpu_set_is_empty(wanted))
		cpu_set_keep(cpus, wanted);
	if (cpu_set_is_empty(cpus))
		return fail("--cpus %s: this machine has only CPUs %s", cpu_set_text(wanted),
			    possible);
	return 0;
}

int recorder_read(struct recorder *recorder, struct profile *profile)
{
	int err = recorder->ops->read(recorder, profile);

	identify_objects(profile);
	return err;
}

void recorder_close(struct recorder *recorder)
{
	if (recorder->ops)
		recorder->ops->close(recorder);
	*recorder = (struct recorder){ .fd = -1 };
}
