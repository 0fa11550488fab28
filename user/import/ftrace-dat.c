// SPDX-License-Identifier: GPL-2.0-only
/*
 * Imports trace-cmd's trace.dat. libtracecmd trusts its input, and crashes or hangs on a damaged
 * file. So it runs in a child process, which prints the events in the kernel's text format for
 * ftrace.c to read.
 */
#include "import/importers.h"
#include "util/log.h"

#ifdef HAVE_LIBTRACECMD
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "input/scan.h"
#include "util/intern.h"

/* The child's CPU time limit, for the file's headers and then for each BATCH of events. */
#define CPU_LIMIT_S 5
#define BATCH 4096

/* libtracecmd exports these without declaring them in its header. */
const char *tracecmd_get_uname(struct tracecmd_input *handle) __attribute__((weak));
const char *tracecmd_get_cpustats(struct tracecmd_input *handle) __attribute__((weak));
const char *tracecmd_get_trace_clock(struct tracecmd_input *handle) __attribute__((weak));

/* A symbol of the file's kallsyms that belongs to a module. */
struct module_symbol {
	u64 address;
	const char *module;
};

struct dat_printer {
	FILE *out;
	struct tep_handle *tep;
	VEC(struct module_symbol) module_symbols; /* by address */
	bool counts_time; /* the clock is in nanoseconds */
	u64 nr_records;
	struct tep_event *event;
	struct tep_record *record;
};

static void restart_cpu_limit(void)
{
	setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = CPU_LIMIT_S }, NULL);
}

/* Returns the current event's numeric field @name, or 0 if it has none. */
static u64 field(const struct dat_printer *p, const char *name)
{
	struct tep_format_field *format = tep_find_any_field(p->event, name);
	unsigned long long value = 0;

	if (format && format->offset >= 0 && format->size <= p->record->size - format->offset)
		tep_read_number_field(format, p->record->data, &value);
	return value;
}

static int module_symbol_cmp(const void *left, const void *right)
{
	const struct module_symbol *a = left, *b = right;

	return CMP(a->address, b->address);
}

static void print_symbols(void *tep)
{
	tep_print_funcs(tep);
}

/*
 * libtraceevent knows each symbol's module, but tells it only in the listing that it prints to
 * stdout, as "ADDRESS NAME [MODULE]".
 */
static void find_module_symbols(struct dat_printer *p)
{
	__autofree char *text = capture_stdout(print_symbols, p->tep);

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		u64 address;
		const char *module = scan(line, "%x~%w~[", &address);

		if (module)
			vec_push(&p->module_symbols,
				 { address, intern_len(module, strcspn(module, "]")) });
	}
	vec_sort(&p->module_symbols, module_symbol_cmp);
}

static void put_symbol(const struct dat_printer *p, const char *before, u64 address,
		       bool with_offset)
{
	const char *name = tep_find_function(p->tep, address);
	struct module_symbol start = { name ? tep_find_function_address(p->tep, address) : 0 };
	const struct module_symbol *found = NULL;

	if (name && p->module_symbols.nr)
		found = bsearch(&start, p->module_symbols.at, p->module_symbols.nr, sizeof(start),
				module_symbol_cmp);
	fprintf(p->out, "%s%s", before, name ?: "0");
	if (name && with_offset)
		fprintf(p->out, "+0x%" PRIx64, address - start.address);
	if (found)
		fprintf(p->out, " [%s]", found->module);
}

static void put_columns(const struct dat_printer *p)
{
	u64 flags = field(p, "common_flags"), ts = p->record->ts;
	int context = flags & 0x40 ? 'z' : flags & 0x08 ? 'h' : flags & 0x10 ? 's' : '.';
	u32 pid = field(p, "common_pid");

	fprintf(p->out, " %.15s-%u [%d] ..%c.. ", tep_data_comm_from_pid(p->tep, (int)pid), pid,
		p->record->cpu, context);
	if (p->counts_time)
		fprintf(p->out, "%llu.%09llu: ", ts / NSEC_PER_SEC, ts % NSEC_PER_SEC);
	else
		fputs("0: ", p->out);
}

static void put_call(const struct dat_printer *p)
{
	put_symbol(p, "", field(p, "ip"), false);
	put_symbol(p, " <-", field(p, "parent_ip"), true);
	if (streq(p->event->name, "func_repeats"))
		fprintf(p->out, " (repeats: %" PRIu64 ")", field(p, "count"));
}

static void put_fgraph_line(const struct dat_printer *p, bool is_exit)
{
	u64 ns = field(p, "rettime") - field(p, "calltime");
	int indent = 2 * MIN(field(p, "depth"), MAX_DEPTH);

	fprintf(p->out, "funcgraph_%s: %" PRIu64 ".%03u us | %*s", is_exit ? "exit" : "entry",
		ns / 1000, (u32)(ns % 1000), indent, "");
	put_symbol(p, is_exit ? "} /* " : "", field(p, "func"), false);
	if (is_exit && tep_find_field(p->event, "retval"))
		fprintf(p->out, " ret=0x%" PRIx64, field(p, "retval"));
	fputs(is_exit ? " */" : "() {", p->out);
	if (field(p, "retaddr")) {
		put_symbol(p, " /* <-", field(p, "retaddr"), true);
		fputs(" */", p->out);
	}
}

static void put_stack(const struct dat_printer *p)
{
	struct tep_format_field *callers = tep_find_any_field(p->event, "caller");
	int size = tep_get_long_size(p->tep) == 4 ? 4 : 8;
	u64 left = field(p, "size") ?: MAX_DEPTH;

	fputs("<stack trace>", p->out);
	for (int at = callers ? callers->offset : -1;
	     left-- && at >= 0 && at <= p->record->size - size; at += size) {
		u64 address = tep_read_number(p->tep, (char *)p->record->data + at, size);

		if ((u32)address == UINT32_MAX)
			break;
		put_symbol(p, "\n => ", address, true);
	}
}

static void put_event(const struct dat_printer *p)
{
	const char *name = p->event->name;
	bool is_ftrace = streq(p->event->system, "ftrace");

	if (is_ftrace && (streq(name, "function") || streq(name, "func_repeats")))
		put_call(p);
	else if (is_ftrace && (skip_prefix(name, "funcgraph_") || skip_prefix(name, "fgraph_")))
		put_fgraph_line(p, has_suffix(name, "_exit"));
	else if (is_ftrace && streq(name, "kernel_stack"))
		put_stack(p);
	else
		fprintf(p->out, "%s:", name);
}

static int put_record(struct tracecmd_input *handle, struct tep_record *record, int cpu, void *data)
{
	struct dat_printer *p = data;

	if (++p->nr_records % BATCH == 0)
		restart_cpu_limit();
	if (record->missed_events > 0)
		fprintf(p->out, "CPU:%d [LOST %lld EVENTS]\n", record->cpu, record->missed_events);
	else if (record->missed_events)
		fprintf(p->out, "CPU:%d [LOST EVENTS]\n", record->cpu);
	p->record = record;
	p->event = tep_find_event_by_record(p->tep, record);
	if (p->event) {
		put_columns(p);
		put_event(p);
	} else {
		fputs("an event of unknown type", p->out);
	}
	fputc('\n', p->out);
	return 0;
}

static void put_header(struct dat_printer *p, struct tracecmd_input *handle)
{
	const char *uname = tracecmd_get_uname ? tracecmd_get_uname(handle) : NULL;
	const char *stats = tracecmd_get_cpustats ? tracecmd_get_cpustats(handle) : NULL;
	const char *clock = tracecmd_get_trace_clock ? tracecmd_get_trace_clock(handle) : NULL;
	const char *release = scan(uname, "Linux~%w~", NULL);
	u64 lost;

	p->counts_time = !clock || !(strstr(clock, "counter") || strstr(clock, "uptime") ||
				     strstr(clock, "-t"));
	if (release)
		fprintf(p->out, "# function latency trace v1 on %s\n", release);
	for (; stats && (stats = strchr(stats, '\n')); stats++)
		if (scan(stats, "\noverrun: %d", &lost) ||
		    scan(stats, "\ncommit overrun: %d", &lost) ||
		    scan(stats, "\ndropped events: %d", &lost))
			fprintf(p->out, "# entries-in-buffer/entries-written: 0/%" PRIu64 "\n",
				lost);
}

static bool put_file(FILE *out, int fd)
{
	struct tracecmd_input *handle = tracecmd_open_fd(fd, TRACECMD_FL_LOAD_NO_PLUGINS);
	struct dat_printer printer = { out };

	if (!handle)
		return false;
	printer.tep = tracecmd_get_tep(handle);
	put_header(&printer, handle);
	find_module_symbols(&printer);
	if (tracecmd_iterate_events(handle, NULL, 0, put_record, &printer) < 0)
		return false;
	for (int i = 0; i < tracecmd_buffer_instances(handle); i++) {
		struct tracecmd_input *instance = tracecmd_buffer_instance_handle(handle, i);

		if (!instance ||
		    tracecmd_iterate_events(instance, NULL, 0, put_record, &printer) < 0)
			return false;
	}
	return !fflush(out);
}

static _Noreturn void run_child(int fd, int to)
{
	static const int fatal[] = { SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGPIPE, SIGPROF };
	int nowhere = open("/dev/null", O_WRONLY);
	FILE *out = fdopen(to, "w");

	dup2(nowhere, STDOUT_FILENO);
	dup2(nowhere, STDERR_FILENO);
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
		signal(fatal[i], SIG_DFL);
	restart_cpu_limit();
	_exit(out && put_file(out, fd) ? 0 : 1);
}

static int read_from_child(struct import *import, int fd, pid_t child)
{
	struct lines *file = import->lines;
	int status = -1, err;

	import->lines = lines_from_fd(fd, file->name);
	import->lines->progress = file->progress;
	err = read_ftrace(import);
	lines_close(import->lines);
	import->lines = file;

	TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
	if (!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE))
		return err;
	return fail("libtracecmd cannot read %s, so it is cut off or damaged; copy it again",
		    file->name);
}

int read_trace_dat(struct import *import)
{
	struct lines *lines = import->lines;
	int fd = stream_to_file(lines->stream, lines->buffer, lines->end), ends[2] = { -1, -1 };
	pid_t child;

	if (fd < 0)
		return -1;
	child = pipe2(ends, O_CLOEXEC) ? -1 : fork();
	if (!child) {
		close(ends[0]);
		run_child(fd, ends[1]);
	}
	if (child < 0)
		set_error("cannot start a process to read %s: %m", lines->name);
	close(fd);
	close(ends[1]);
	if (child > 0)
		return read_from_child(import, ends[0], child);
	close(ends[0]);
	return -1;
}

#else

int read_trace_dat(struct import *import)
{
	return fail(
		"%s is a trace.dat, and this kmag was built without libtracecmd-dev; pipe it in with: trace-cmd report -O parent",
		import->lines->name);
}

#endif
