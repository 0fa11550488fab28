// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "record/ftrace/instance.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/log.h"

int instance_open(const struct instance *instance, const char *file, int flags)
{
	int fd = tracefs_instance_file_open(instance->tracefs, file, flags | O_CLOEXEC);

	return fd < 0 ? fail("cannot open ftrace's %s: %m", file) : fd;
}

int instance_set(const struct instance *instance, const char *file, const char *value)
{
	if (tracefs_instance_file_write(instance->tracefs, file, value) >= 0)
		return 0;
	return fail("cannot set ftrace's %s to %s: %m; dmesg may say why", file, value);
}

/* tracing_cpumask takes groups of 32 CPUs, the highest first. */
static const char *mask_text(const struct cpu_set *cpus)
{
	const char *text = NULL;

	for (u32 first = KMAG_CPUS_MAX; first;) {
		u32 group = 0;

		first -= 32;
		for (u32 i = 0; i < 32; i++)
			group |= (u32)cpu_set_has(cpus, first + i) << i;
		if (text)
			text = internf("%s,%08x", text, group);
		else if (group)
			text = internf("%x", group);
	}
	return text ?: "0";
}

static void add_cursor(struct instance *instance, u32 cpu)
{
	struct kbuffer *parser = kbuffer_alloc(KBUFFER_LSIZE_8, KBUFFER_ENDIAN_LITTLE);

	if (!parser)
		out_of_memory();
	vec_push(&instance->cursors, { cpu, -1, xcalloc(1, getpagesize()), parser });
}

/* From here on, the kernel refuses to change the instance's tracer. */
int instance_open_buffers(struct instance *instance)
{
	vec_for_each(cursor, &instance->cursors) {
		cursor->fd = instance_open(instance,
					   internf("per_cpu/cpu%u/trace_pipe_raw", cursor->cpu),
					   O_RDONLY | O_NONBLOCK);
		if (cursor->fd < 0)
			return -1;
	}
	return 0;
}

int instance_create(struct instance *instance, const char *role, const struct cpu_set *cpus)
{
	/* A new instance inherits the options of the top one, so each that matters is set. */
	static const char *const settings[][2] = {
		{ "tracing_on", "0" },	       { "options/disable_on_free", "1" },
		{ "options/overwrite", "0" },  { "options/markers", "1" },
		{ "options/stacktrace", "0" }, { "options/userstacktrace", "0" },
	};
	int err = 0;

	instance->lifeline = -1;
	/* Two PID namespaces may have the same pid. */
	instance->tracefs = tracefs_instance_create(
		internf(INSTANCE_PREFIX "%s-%d-%" PRIx64, role, getpid(), now_ns()));
	if (!instance->tracefs)
		return fail(
			"cannot make an instance in tracefs: %m; in a container, record from outside");
	/*
	 * While this file is open, nobody can remove the instance. If kmag is killed, closing it
	 * turns tracing off and frees the buffers.
	 */
	instance->lifeline = instance_open(instance, "free_buffer", O_WRONLY);
	if (instance->lifeline < 0)
		return -1;
	for (size_t i = 0; !err && i < ARRAY_SIZE(settings); i++)
		err = instance_set(instance, settings[i][0], settings[i][1]);
	for (u32 cpu = 0; cpu < KMAG_CPUS_MAX; cpu++)
		if (cpu_set_has(cpus, cpu))
			add_cursor(instance, cpu);
	return err ?: instance_set(instance, "tracing_cpumask", mask_text(cpus));
}

void instance_destroy(struct instance *instance)
{
	if (!instance->tracefs)
		return;
	vec_for_each(cursor, &instance->cursors) {
		if (cursor->fd >= 0)
			close(cursor->fd);
		kbuffer_free(cursor->parser);
		free(cursor->page);
	}
	vec_free(&instance->cursors);
	if (instance->lifeline >= 0)
		close(instance->lifeline);
	if (tracefs_instance_destroy(instance->tracefs) && errno != ENOENT)
		note("the tracefs instance %s stays until kmag records again, since it cannot be removed: %m",
		     tracefs_instance_get_name(instance->tracefs));
	tracefs_instance_free(instance->tracefs);
	instance->tracefs = NULL;
}

/* How many events found no room in the buffer of @cpu. */
u64 instance_lost(const struct instance *instance, u32 cpu)
{
	static const char *const keys[] = { "\noverrun: ", "\ncommit overrun: ",
					    "\ndropped events: " };
	__autofree char *stats = tracefs_instance_file_read(
		instance->tracefs, internf("per_cpu/cpu%u/stats", cpu), NULL);
	u64 lost = 0;

	for (size_t i = 0; stats && i < ARRAY_SIZE(keys); i++) {
		const char *line = strstr(stats, keys[i]);

		lost += line ? strtoull(line + strlen(keys[i]), NULL, 10) : 0;
	}
	return lost;
}

u64 instance_total_lost(const struct instance *instance)
{
	u64 lost = 0;

	vec_for_each(cursor, &instance->cursors)
		lost += instance_lost(instance, cursor->cpu);
	return lost;
}

/* Returns false if the buffer is empty. A read that fails takes nothing out of it. */
bool cursor_refill(struct cpu_cursor *cursor)
{
	while (!cursor->event && read(cursor->fd, cursor->page, getpagesize()) > 0)
		if (!kbuffer_load_subbuffer(cursor->parser, cursor->page))
			cursor->event = kbuffer_read_event(cursor->parser, &cursor->ns);
	return cursor->event;
}
