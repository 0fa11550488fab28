// SPDX-License-Identifier: GPL-2.0-only
#include <fts.h>
#include <glob.h>
#include <linux/sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/ftrace/scope-tasks.h"
#include "record/running-kernel.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/own-paths.h"
#include "util/text.h"

#define FIRST_CGROUP_NAMESPACE 0xeffffffb /* the kernel's PROC_CGROUP_INIT_INO */

static enum task_role usual_role(const struct scope_tasks *scope)
{
	return scope->type == KMAG_SCOPE_OTHERS ? TASK_INSIDE : TASK_OUTSIDE;
}

/* Finds the task, or adds it. The next call may move it. */
static struct known_task *task_of(struct scope_tasks *scope, u32 pid)
{
	u32 id = keymap_add(&scope->ids, KEY(pid));

	if (id == scope->tasks.nr)
		vec_push(&scope->tasks, { pid, pid, usual_role(scope) });
	return &scope->tasks.at[id];
}

enum task_role scope_tasks_role(const struct scope_tasks *scope, u32 pid)
{
	u32 id = keymap_find(&scope->ids, KEY(pid));

	return id == NONE ? usual_role(scope) : scope->tasks.at[id].role;
}

static void set_role(struct known_task *task, enum task_role role)
{
	if (task->role != TASK_OWN)
		task->role = role;
}

/* Notes the threads that share a process with @pid. Returns false if there is no such task. */
static bool add_process(struct scope_tasks *scope, u32 pid)
{
	glob_t threads;

	if (glob(internf("/proc/%u/task/*", pid), GLOB_NOSORT, NULL, &threads))
		return false;
	for (size_t i = 0; i < threads.gl_pathc; i++)
		task_of(scope, strtoul(path_base(threads.gl_pathv[i]), NULL, 10))->tgid = pid;
	globfree(&threads);
	return true;
}

static int add_target(struct scope_tasks *scope, u32 pid)
{
	if (!add_process(scope, pid))
		return fail("there is no process %u", pid);
	vec_for_each(task, &scope->tasks)
		if (task->tgid == pid)
			set_role(task, TASK_INSIDE);
	return 0;
}

static void add_threads_listed(struct scope_tasks *scope, const char *path)
{
	FILE *file = fopen(path, "re");
	char line[32];

	if (!file)
		return;
	while (fgets(line, sizeof(line), file))
		set_role(task_of(scope, strtoul(line, NULL, 10)), TASK_INSIDE);
	fclose(file);
}

static int add_cgroup(struct scope_tasks *scope, const char *name)
{
	const char *root = mount_point("cgroup2"), *rest;
	__autofree char *dir = NULL;
	int fd = open_cgroup(name);
	FTSENT *entry;
	FTS *walk;

	if (fd < 0)
		return -1;
	dir = realpath(internf(OWN_DESCRIPTORS "/%d", fd), NULL);
	close(fd);
	rest = dir && root ? skip_prefix(dir, root) : NULL;
	walk = rest ? fts_open((char *[]){ dir, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL) : NULL;
	if (!walk)
		return fail("%s is not a cgroup of version 2", name);
	scope->cgroup = internf("%s/", rest);
	while ((entry = fts_read(walk)))
		if (streq(entry->fts_name, "cgroup.threads"))
			add_threads_listed(scope, entry->fts_path);
	fts_close(walk);
	return 0;
}

/* The events that scope_tasks_note() takes must be enabled by now, or a new task may be missed. */
int scope_tasks_init(struct scope_tasks *scope, const struct recorder_setup *setup, u32 own_pid)
{
	struct stat namespace;

	*scope = (struct scope_tasks){ setup->scope };
	task_of(scope, own_pid)->role = TASK_OWN;
	if ((setup->pid || setup->cgroup) && own_pid != (u32)getpid())
		return fail(
			"in a PID namespace, ftrace can record only a command or the whole system; leave out --pid and --cgroup");
	/* Events give a cgroup's path from the true root. */
	if (setup->cgroup && !stat("/proc/self/ns/cgroup", &namespace) &&
	    namespace.st_ino != FIRST_CGROUP_NAMESPACE)
		return fail(
			"in a cgroup namespace, ftrace cannot follow --cgroup; record from outside");
	if (setup->pid)
		return add_target(scope, setup->pid);
	return setup->cgroup ? add_cgroup(scope, setup->cgroup) : 0;
}

void scope_tasks_free(struct scope_tasks *scope)
{
	keymap_free(&scope->ids);
	vec_free(&scope->tasks);
}

static enum task_role role_in_cgroup(const struct scope_tasks *scope, const char *path)
{
	return skip_prefix(internf("%s/", path), scope->cgroup) ? TASK_INSIDE : TASK_OUTSIDE;
}

/* For what no event says, such as into which cgroup a task was cloned. @role is for one that is gone. */
static enum task_role role_by_proc(const struct scope_tasks *scope, u32 pid, enum task_role role)
{
	FILE *file = fopen(internf("/proc/%u/cgroup", pid), "re");
	char line[4096];

	if (!file)
		return role;
	while (fgets(line, sizeof(line), file))
		if (skip_prefix(line, "0::"))
			role = role_in_cgroup(scope, strreplace(line, '\n', '\0') + strlen("0::"));
	fclose(file);
	return role;
}

static enum task_role role_of_child(const struct scope_tasks *scope, struct known_task parent,
				    u32 pid, u64 flags)
{
	if (flags & CLONE_THREAD)
		return parent.role;
	if (scope->type == KMAG_SCOPE_COMMAND)
		return parent.role == TASK_OWN ? TASK_JOINING : parent.role;
	if (scope->type != KMAG_SCOPE_CGROUP)
		return usual_role(scope);
	return flags & CLONE_INTO_CGROUP || parent.role == TASK_OWN ?
		       role_by_proc(scope, pid, TASK_OUTSIDE) :
		       parent.role;
}

static void note_new_task(struct scope_tasks *scope, u32 parent_pid, u32 pid, u64 flags)
{
	struct known_task parent = *task_of(scope, parent_pid);

	*task_of(scope, pid) = (struct known_task){ pid, flags & CLONE_THREAD ? parent.tgid : pid,
						    role_of_child(scope, parent, pid, flags) };
}

/* A thread that executes takes the id of its process. */
static void note_exec(struct scope_tasks *scope, u32 pid, u32 old_pid)
{
	struct known_task *task;

	task_of(scope, old_pid)->has_exited = true;
	task = task_of(scope, pid);
	task->has_exited = false;
	if (task->role == TASK_JOINING)
		task->role = TASK_INSIDE;
}

/* The event does not say whether the other threads of the process have moved too. */
static void note_move(struct scope_tasks *scope, u32 pid, const char *path)
{
	enum task_role role = role_in_cgroup(scope, path);

	add_process(scope, pid);
	vec_for_each(task, &scope->tasks)
		if (task->tgid == pid && !task->has_exited)
			set_role(task, role_by_proc(scope, task->pid, role));
	set_role(task_of(scope, pid), role);
}

void scope_tasks_note(struct scope_tasks *scope, const struct event_formats *formats,
		      const void *event)
{
	u32 pid = event_number(formats, event, "pid");

	switch (event_kind_of(formats, event)) {
	case EVENT_NEW_TASK:
		note_new_task(scope, ((const struct event_header *)event)->pid, pid,
			      event_number(formats, event, "clone_flags"));
		break;
	case EVENT_EXEC:
		note_exec(scope, pid, event_number(formats, event, "old_pid"));
		break;
	case EVENT_EXIT:
		task_of(scope, pid)->has_exited = true;
		break;
	case EVENT_CGROUP_MOVE:
		/* The hierarchy of version 2 has the number 0. */
		if (!event_number(formats, event, "dst_root"))
			note_move(scope, pid, event_text(formats, event, "dst_path"));
		break;
	default:
		break;
	}
}

u32 scope_tasks_processes_left(const struct scope_tasks *scope)
{
	__cleanup(keymap_free) struct keymap processes = {};

	vec_for_each(task, &scope->tasks)
		if (scope->type == KMAG_SCOPE_COMMAND && task->role == TASK_INSIDE &&
		    !task->has_exited)
			keymap_add(&processes, KEY(task->tgid));
	return processes.keys.nr;
}
