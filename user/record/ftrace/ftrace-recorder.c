// SPDX-License-Identifier: GPL-2.0-only
/* Sets the instances up, and runs a thread that empties their buffers every few milliseconds. */
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#include "record/ftrace/event-counter.h"
#include "record/ftrace/ftrace-recorder.h"
#include "record/machine.h"
#include "snapshot/read.h"
#include "util/clock.h"
#include "util/intern.h"
#include "util/tempfile.h"
#include "util/text.h"

#define BUFFER_BYTES (16ULL << 20)
#define BUFFERS_SHARE_OF_MEMORY 8 /* by default they take at most an eighth of it */
#define NAP_US 4000
#define READER_NICE (-20)

struct ftrace_recorder {
	pthread_t reader;
	bool has_reader;
	atomic_bool must_end;

	/* The rest is under @lock while there is a reader. */
	pthread_mutex_t lock;
	struct event_counter counter;
	u64 started_ns, duration_ns; /* each 0 until then */
	u64 interval_ns, sent_ns;
	FILE *intervals; /* the rows that no sink has got yet, in @rows */
	char *rows;
	size_t rows_size;
};

/* The kernel refuses to remove an instance whose kmag is still alive; see instance_create(). */
void remove_stale_instances(void)
{
	const char *dir = tracefs_dir();
	glob_t found;

	if (!dir || glob(internf("%s/instances/" INSTANCE_PREFIX "{calls,scope}-[0-9]*", dir),
			 GLOB_BRACE, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		rmdir(found.gl_pathv[i]);
	globfree(&found);
}

static void end_interval(struct ftrace_recorder *self, u64 to_ns)
{
	if (!self->intervals)
		self->intervals = open_memstream(&self->rows, &self->rows_size);
	if (!self->intervals)
		out_of_memory();
	edge_counts_put_interval(&self->counter.counts, self->intervals, self->sent_ns, to_ns);
	self->sent_ns = to_ns;
}

static void catch_up(struct ftrace_recorder *self)
{
	u64 elapsed_ns = now_ns() - self->started_ns;
	u64 trace_ns = event_counter_sync(&self->counter);

	while (trace_ns && self->started_ns && self->interval_ns &&
	       self->sent_ns + self->interval_ns <= elapsed_ns) {
		u64 to_ns = self->sent_ns + self->interval_ns;

		event_counter_advance(&self->counter, trace_ns - (elapsed_ns - to_ns));
		end_interval(self, to_ns);
	}
	event_counter_advance(&self->counter, trace_ns);
}

static void *read_buffers(void *context)
{
	struct ftrace_recorder *self = context;

	/* Events are lost whenever this thread has to wait for a CPU for long. */
	setpriority(PRIO_PROCESS, gettid(), READER_NICE);
	while (!atomic_load(&self->must_end)) {
		u64 start = now_ns();

		pthread_mutex_lock(&self->lock);
		catch_up(self);
		pthread_mutex_unlock(&self->lock);
		/* Even a busy reader pauses, to let the other thread have the lock. */
		usleep(now_ns() - start < NAP_US * 1000ULL ? NAP_US : NAP_US / 40);
	}
	return NULL;
}

static void end_reader(struct ftrace_recorder *self)
{
	atomic_store(&self->must_end, true);
	if (self->has_reader)
		pthread_join(self->reader, NULL);
	self->has_reader = false;
}

static int ftrace_start(struct recorder *recorder)
{
	struct ftrace_recorder *self = recorder->ftrace;
	int err;

	pthread_mutex_lock(&self->lock);
	self->started_ns = now_ns();
	err = instance_set(&self->counter.calls, "tracing_on", "1");
	pthread_mutex_unlock(&self->lock);
	return err;
}

static int ftrace_status(struct recorder *recorder, struct kmag_status *status)
{
	struct ftrace_recorder *self = recorder->ftrace;

	pthread_mutex_lock(&self->lock);
	*status = (struct kmag_status){ .calls = edge_counts_total(&self->counter.counts) };
	pthread_mutex_unlock(&self->lock);
	status->dropped = instance_total_lost(&self->counter.calls);
	return 0;
}

static u32 ftrace_processes_left(struct recorder *recorder)
{
	struct ftrace_recorder *self = recorder->ftrace;
	u32 nr;

	pthread_mutex_lock(&self->lock);
	catch_up(self);
	nr = scope_tasks_processes_left(&self->counter.scope);
	pthread_mutex_unlock(&self->lock);
	return nr;
}

static int ftrace_drain(struct recorder *recorder, stream_sink *sink, void *context)
{
	struct ftrace_recorder *self = recorder->ftrace;
	__autofree char *rows = NULL;
	size_t size = 0;

	pthread_mutex_lock(&self->lock);
	if (self->intervals) {
		if (fclose(self->intervals))
			out_of_memory();
		self->intervals = NULL;
		rows = self->rows;
		size = self->rows_size;
	}
	pthread_mutex_unlock(&self->lock);
	return size && sink ? sink(context, rows, size) : 0;
}

static int ftrace_stop(struct recorder *recorder, stream_sink *sink, void *context)
{
	struct ftrace_recorder *self = recorder->ftrace;
	int err = instance_set(&self->counter.calls, "tracing_on", "0");

	self->duration_ns = now_ns() - self->started_ns;
	end_reader(self);
	if (err)
		return err;
	event_counter_sync(&self->counter);
	event_counter_advance(&self->counter, UINT64_MAX);
	if (self->interval_ns) {
		self->duration_ns = MAX(self->duration_ns, self->sent_ns + 1);
		end_interval(self, self->duration_ns);
	}
	return ftrace_drain(recorder, sink, context);
}

static void put_warnings(FILE *out, const struct event_counter *counter)
{
	u64 lost = instance_total_lost(&counter->changes);

	if (lost)
		fprintf(out,
			"# warning ftrace lost %s events of new tasks, whose calls may be missing; use the module\n",
			grouped(lost).text);
	if (counter->nr_unseen_softirqs)
		fprintf(out,
			"# warning the calls of %s softirq run%s that the scope raised in another task are missing; record the whole system, or use the module\n",
			grouped(counter->nr_unseen_softirqs).text,
			plural(counter->nr_unseen_softirqs));
	if (counter->unhooked_modules.nr)
		fprintf(out,
			"# warning ftrace's filter lacks the modules that were loaded meanwhile (%s); name each in full with --module\n",
			join_some(&counter->unhooked_modules, ", ", 3));
}

static void put_snapshot(FILE *out, const struct recorder *recorder)
{
	const struct ftrace_recorder *self = recorder->ftrace;
	const struct event_counter *counter = &self->counter;
	u64 dropped = 0;

	fprintf(out,
		"# kmag snapshot 1\n# kernel %s - -\n# anchor " KMAG_ANCHOR_NAME "\n# unit calls\n",
		kernel_release());
	fprintf(out, "# duration-ns %" PRIu64 "\n# cpus %s\n# engine %s\n", self->duration_ns,
		cpu_set_text(&recorder->cpus), kmag_engine_name(recorder->engine));
	if (self->interval_ns)
		fprintf(out, "# interval-ns %" PRIu64 "\n", self->interval_ns);
	put_warnings(out, counter);
	edge_counts_put_edges(&counter->counts, out);
	vec_for_each(cursor, &counter->calls.cursors) {
		u64 lost = instance_lost(&counter->calls, cursor->cpu);

		if (lost)
			fprintf(out, "dropped\t%u\t%" PRIu64 "\n", cursor->cpu, lost);
		dropped += lost;
	}
	fprintf(out, "# end edges %u calls %" PRIu64 " dropped %" PRIu64 "\n",
		counter->counts.counters.nr, edge_counts_total(&counter->counts), dropped);
}

/* The counts take the way of the module's, through the reader of snapshots and its checks. */
static int ftrace_read(struct recorder *recorder, struct profile *profile)
{
	int fd = tempfile_in_memory(), err;
	FILE *out = fd < 0 ? NULL : fdopen(fd, "w");
	struct lines *lines;

	if (!out)
		return -1;
	put_snapshot(out, recorder);
	if (fflush(out))
		out_of_memory();
	rewind(out);
	lines = lines_from_fd(fcntl(fd, F_DUPFD_CLOEXEC, 0), "ftrace's counts");
	fclose(out);
	err = read_totals(lines, profile);
	lines_close(lines);
	return err;
}

static void ftrace_close(struct recorder *recorder)
{
	struct ftrace_recorder *self = recorder->ftrace;
	struct event_counter *counter = &self->counter;

	end_reader(self);
	ftrace_drain(recorder, NULL, NULL);
	if (counter->marker >= 0)
		close(counter->marker);
	instance_destroy(&counter->calls);
	instance_destroy(&counter->changes);
	vec_for_each(change, &counter->pending)
		free(change->event);
	vec_free(&counter->pending);
	vec_free(&counter->unhooked_modules);
	free(counter->softirqs);
	edge_counts_free(&counter->counts);
	function_filter_free(&counter->filter);
	scope_tasks_free(&counter->scope);
	event_formats_free(&counter->formats);
	free(self);
}

static const struct recorder_ops ftrace_ops = {
	.start = ftrace_start,
	.status = ftrace_status,
	.processes_left = ftrace_processes_left,
	.drain = ftrace_drain,
	.stop = ftrace_stop,
	.read = ftrace_read,
	.close = ftrace_close,
};

/* A task may be created or moved on any CPU, so this instance has all of them. */
static int watch_changes(struct event_counter *counter, const struct recorder_setup *setup,
			 const struct cpu_set *cpus)
{
	const struct event_formats *formats = &counter->formats;
	struct instance *changes = &counter->changes;
	int err = instance_create(changes, "scope", cpus);

	for (int kind = EVENT_NEW_TASK; kind <= EVENT_EXIT; kind++)
		err = err ?: event_enable(formats, kind, changes);
	if (setup->cgroup)
		err = err ?: event_enable(formats, EVENT_CGROUP_MOVE, changes);
	if (formats->of[EVENT_MODULE_LOAD])
		err = err ?: event_enable(formats, EVENT_MODULE_LOAD, changes);
	if (err || instance_open_buffers(changes) || instance_set(changes, "tracing_on", "1"))
		return -1;
	counter->marker = instance_open(changes, "trace_marker", O_WRONLY);
	if (counter->marker < 0)
		return -1;
	if (!event_counter_sync(counter))
		return fail("ftrace's trace_marker does not work; dmesg may say why");
	return scope_tasks_init(&counter->scope, setup, counter->own_pid);
}

static int size_buffers(const struct instance *calls, u64 wanted)
{
	u64 memory = (u64)sysconf(_SC_PHYS_PAGES) * getpagesize();
	u64 bytes = wanted ?:
			     MIN(BUFFER_BYTES, memory / BUFFERS_SHARE_OF_MEMORY / calls->cursors.nr);

	if (bytes * calls->cursors.nr > memory / 2)
		return fail(
			"the buffers would take over half of the memory; use a smaller --buffer, or fewer --cpus");
	vec_for_each(cursor, &calls->cursors)
		if (tracefs_instance_set_buffer_size(calls->tracefs, bytes >> 10, cursor->cpu) < 0)
			return fail(
				"the kernel has no memory for ftrace's buffers; use a smaller --buffer, or fewer --cpus");
	return 0;
}

static int set_up_calls(struct event_counter *counter, const struct recorder_setup *setup,
			const struct cpu_set *cpus)
{
	struct tep_event *call = counter->formats.of[EVENT_FUNCTION];
	const struct tep_format_field *ip = call ? tep_find_field(call, "ip") : NULL;
	const struct tep_format_field *site = call ? tep_find_field(call, "parent_ip") : NULL;
	int err;

	if (!ip || !site)
		return fail(
			"tracefs does not describe the function tracer's events; use the module");
	counter->ip_offset = ip->offset;
	counter->site_offset = site->offset;
	counter->counts.filter = &counter->filter;
	counter->counts.contexts = setup->contexts;
	counter->only_own_softirqs = setup->scope != KMAG_SCOPE_OTHERS &&
				     setup->contexts & BIT(KMAG_SOFTIRQ) &&
				     !(setup->contexts & BIT(KMAG_HARDIRQ));

	err = instance_create(&counter->calls, "calls", cpus);
	counter->softirqs = xcalloc(counter->calls.cursors.nr, sizeof(*counter->softirqs));
	err = err ?: size_buffers(&counter->calls, (u64)setup->buffer_kib << 10);
	for (int kind = EVENT_SOFTIRQ_RAISE; kind <= EVENT_SOFTIRQ_EXIT; kind++)
		if (counter->only_own_softirqs)
			err = err ?: event_enable(&counter->formats, kind, &counter->calls);
	err = err ?: function_filter_apply(&counter->filter, setup->hooks, &counter->calls);
	return err ?: edge_counts_read_names(&counter->counts);
}

/*
 * Spares the other tasks the cost of being logged. For a command the list has kmag's first thread,
 * whose child then inherits the place in it. Tasks can enter a cgroup at any time, so that has no list.
 */
static int list_tasks(struct ftrace_recorder *self)
{
	struct event_counter *counter = &self->counter;
	__autofree string_list pids = {};
	u32 next = 0;

	counter->hides_others = true;
	if (instance_set(&counter->calls, "options/function-fork", "1"))
		return -1;
	/* A task that is not listed yet may start another, so go on until there is no new one. */
	for (;; pids.nr = 0) {
		for (catch_up(self); next < counter->scope.tasks.nr; next++) {
			const struct known_task *task = &counter->scope.tasks.at[next];

			if (counter->scope.type == KMAG_SCOPE_COMMAND ?
				    task->pid == counter->own_pid :
				    task->role == TASK_INSIDE)
				vec_push(&pids, internf("%u", task->pid));
		}
		if (!pids.nr)
			return 0;
		if (tracefs_instance_file_append(counter->calls.tracefs, "set_ftrace_pid",
						 join(&pids, " ")) < 0)
			return fail("cannot add to ftrace's set_ftrace_pid: %m");
	}
}

static int start_reader(struct ftrace_recorder *self)
{
	struct event_counter *counter = &self->counter;
	enum kmag_scope_type type = counter->scope.type;
	int err = 0;

	/* The reader comes before the list, so that it does not inherit a place there. */
	pthread_mutex_lock(&self->lock);
	self->has_reader = !pthread_create(&self->reader, NULL, read_buffers, self);
	if (!self->has_reader)
		err = fail("cannot start a thread to read ftrace's buffers");
	if (!err && (type == KMAG_SCOPE_COMMAND || type == KMAG_SCOPE_PROCESS))
		err = list_tasks(self);
	err = err ?: instance_set(&counter->calls, "current_tracer", "function");
	err = err ?: instance_open_buffers(&counter->calls);
	pthread_mutex_unlock(&self->lock);
	return err;
}

/* These options apply to all instances. One would slow the machine to a crawl, and one hide calls. */
static int check_tracer_options(const char *dir)
{
	static const char *const options[] = { "func_stack_trace", "func-no-repeats" };

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		const char *path = internf("%s/options/%s", dir, options[i]);

		if (streq(first_line(path), "1"))
			return fail("ftrace's option %s is on; run: echo 0 >%s", options[i], path);
	}
	return 0;
}

int ftrace_recorder_open(struct recorder *recorder, const struct recorder_setup *setup)
{
	struct ftrace_recorder *self;
	struct cpu_set online = {};
	const char *dir;

	if (check_tracefs(&dir) || check_tracer_options(dir) ||
	    recorder_choose_cpus(&recorder->cpus, &setup->cpus) ||
	    cpu_set_parse_list(&online, first_line("/sys/devices/system/cpu/online")))
		return -1;
	/* A CPU that has never been online has no buffer. */
	cpu_set_keep(&recorder->cpus, &online);
	if (cpu_set_is_empty(&recorder->cpus))
		return fail("--cpus %s: only CPUs %s are online", cpu_set_text(&setup->cpus),
			    cpu_set_text(&online));

	self = xcalloc(1, sizeof(*self));
	pthread_mutex_init(&self->lock, NULL);
	self->interval_ns = setup->interval_ns;
	self->counter.marker = -1;
	recorder->ftrace = self;
	recorder->ops = &ftrace_ops;
	recorder->engine = KMAG_ENGINE_FTRACE;
	event_formats_read(&self->counter.formats);
	if (watch_changes(&self->counter, setup, &online) ||
	    set_up_calls(&self->counter, setup, &recorder->cpus))
		return -1;
	return start_reader(self);
}
