// SPDX-License-Identifier: GPL-2.0-only
/*
 * Imports the output of perf script (tools/perf/builtin-script.c). A sample is a heading and then
 * a line for each frame. Any field may be absent:
 *
 *   Web Content 190/191 [001] 53.675852:  10101010 cpu-clock: the event's own text
 *           ffffffffb02459ec __sys_bind+0x9c ([kernel.kallsyms])
 */
#include <stdio.h>

#include "import/importers.h"
#include "import/stacks.h"
#include "input/scan.h"
#include "util/text.h"

#define TASK_NAME_LEN 15
#define ENDING_FRAMES 3
#define ENDING_BITS 10
#define KERNEL_ADDRESSES 0xff00000000000000ULL

struct perf_heading {
	struct span task, event;
	u64 cpu, ns, period;
	bool has_cpu, has_time;
	const char *rest;
};

struct perf_frame {
	u64 address;
	struct span name, object;
	bool is_inlined;
};

struct perf_reader {
	struct import *import;
	bool is_open; /* a sample is being read */
	bool has_headings, has_sure_headings, has_frames;
	bool after_inlined;
	bool awaits_blank; /* the empty line that ends a call graph has not come yet */
	u32 task; /* the task's name as a pseudo-function, or NONE */
	char event[MAX_NAME_LEN];
	struct chain_count count;
	u64 outermost[ENDING_FRAMES]; /* addresses of the sample's last frames so far */
	u64 endings[BIT(ENDING_BITS)]; /* hashes of @outermost, for some earlier samples */
};

/* Without a time or an event, a name and a number could also be a title. */
static bool is_sure_heading(const struct perf_heading *heading)
{
	return heading->has_time || heading->event.len;
}

/* Parses [TIME:] [PERIOD] [EVENT:]. If there is neither time nor event, the line must end. */
static bool parse_from_time(const char *text, struct perf_heading *heading)
{
	const char *rest = scan(text, " %d.%d:", NULL), *end;

	heading->has_time = rest;
	if (rest)
		text = scan(text, " %f:", &heading->ns);
	rest = scan(text, " %d", &heading->period);
	if (rest && (!*rest || is_blank(*rest)))
		text = rest;
	else
		heading->period = 0;
	text = scan_blanks(text);
	end = scan(text, "%w", NULL);
	if (end && end[-1] == ':' && end - text > 1 && !scan(text, "%f:", NULL))
		heading->event = span_of(text, end - 1);
	else if (skip_prefix(text ?: "", "PERF_RECORD_"))
		heading->event = span_of(text, end);
	heading->rest = scan_blanks(heading->event.len ? end : text);
	return text && (is_sure_heading(heading) || !*text);
}

/* Parses what follows the task's name: PID[/TID] [CPU] MODE, and then the time and the rest. */
static bool parse_from_pid(const char *text, bool needs_pid, struct perf_heading *heading)
{
	const char *rest = scan(text, " %d/%d", NULL)	      ?:
				   scan(text, " -1/-1", NULL) ?:
				   scan(text, " %d", NULL)    ?:
								scan(text, " -1", NULL);
	bool has_pid = rest && (!*rest || is_blank(*rest));

	*heading = (struct perf_heading){};
	text = has_pid ? rest : text;
	if ((rest = scan(text, " [%d]", &heading->cpu) ?: scan(text, " [-01]", NULL))) {
		heading->has_cpu = heading->cpu < KMAG_CPUS_MAX && !scan(text, " [-", NULL);
		text = rest;
	}
	if (!heading->has_cpu)
		heading->cpu = UNKNOWN_CPU;
	if ((rest = scan(text, "~%a~", NULL)) && strchr("KUHGg", *scan_blanks(text)) &&
	    scan(rest, "%d.%d:", NULL) && has_pid)
		text = rest;
	return parse_from_time(text, heading) && (needs_pid ? has_pid : is_sure_heading(heading));
}

/*
 * A task's name may hold blanks and numbers, so try each place where it could end. With a time,
 * the pid is the last number that fits. Without one it is the first, since the period is a number
 * too.
 */
static bool parse_heading(const char *line, struct perf_heading *heading)
{
	size_t len = strnlen(line, TASK_NAME_LEN + 1);
	struct perf_heading found;
	bool any = false;

	for (int needs_pid = 1; needs_pid >= 0 && !any; needs_pid--) {
		for (size_t end = 0; end < len; end++) {
			if ((end && (!is_blank(line[end]) || is_blank(line[end - 1]))) ||
			    !parse_from_pid(line + end, needs_pid, &found) ||
			    (any && !(needs_pid && found.has_time)))
				continue;
			*heading = found;
			heading->task = (struct span){ line, end };
			any = true;
		}
	}
	return any;
}

/* Finds the "(" of a trailing "(OBJECT)". The path may nest more: "(/tmp/a (deleted))". */
static const char *find_object(const char *text, const char *end)
{
	u32 depth = 0;

	if (end == text || end[-1] != ')')
		return NULL;
	while (end-- > text) {
		depth += (*end == ')') - (*end == '(');
		if (!depth)
			return end == text || is_blank(end[-1]) ? end : NULL;
	}
	return strstr(text, " (/") ? strstr(text, " (/") + 1 : NULL;
}

/* Parses ADDRESS [NAME[+0xOFFSET]] [(OBJECT)]. */
static bool parse_frame(const char *line, struct perf_frame *frame)
{
	const char *text, *end, *open;

	*frame = (struct perf_frame){};
	text = scan(line, "%x~", &frame->address) ?: scan(line, "%x$", &frame->address);
	if (!text)
		return false;
	end = text + strlen(text);
	open = find_object(text, end);
	if (open) {
		frame->object = span_of(open + 1, end - 1);
		frame->is_inlined = span_is(frame->object, "inlined");
		for (end = open; end > text && is_blank(end[-1]);)
			end--;
	}
	frame->name = span_of(text, end);
	return true;
}

static struct span base_of(struct span path)
{
	const char *slash = memrchr(path.at, '/', path.len);

	return slash ? span_of(slash + 1, path.at + path.len) : path;
}

/*
 * Returns the name of the frame's module or vDSO, "" for vmlinux, or NULL for other code. @name is
 * the buffer for the result.
 */
static const char *module_of(const struct perf_frame *frame, char *name, size_t size)
{
	static const char *const mappings[] = { "[unknown]", "[vsyscall]", "[heap]",   "[stack]",
						"[uprobes]", "[vectors]",  "[sigpage]" };
	struct span base = frame->object.len ? base_of(frame->object) : SPAN("");
	char *end;

	snprintf(name, size, "%.*s", (int)base.len, base.at);
	if (!base.len || frame->is_inlined)
		return frame->address >= KERNEL_ADDRESSES ? "" : NULL;
	if (strstr(name, "kernel.kallsyms") || skip_prefix(name, VMLINUX))
		return "";
	for (size_t i = 0; i < ARRAY_SIZE(mappings); i++)
		if (streq(name, mappings[i]))
			return NULL;
	end = *name == '[' ? strchr(++name, ']') : strstr(name, ".ko");
	if (!end || (*end == '.' && end[3] && end[3] != '.'))
		return NULL;
	*end = '\0';
	strreplace(name, '-', '_');
	return is_kernel_name(span_of(name, end)) ? name : NULL;
}

/* Names a frame that has no symbol after its object, as in "[libc.so.6]". */
static u32 nameless_function(struct import *import, struct span object)
{
	char name[MAX_NAME_LEN];

	object = object.len ? base_of(object) : SPAN(KMAG_NAME_UNKNOWN);
	snprintf(name, sizeof(name), object.len && *object.at == '[' ? "%.*s" : "[%.*s]",
		 (int)object.len, object.at);
	return import_non_kernel(import, (struct span){ name, strlen(name) });
}

static int add_frame(struct perf_reader *perf, const struct perf_frame *frame)
{
	char buffer[MAX_NAME_LEN];
	const char *module = module_of(frame, buffer, sizeof(buffer));
	struct stack_frame parsed;
	struct span name = strip_offset(frame->name, &parsed.offset);

	if (!name.len || span_is(name, KMAG_NAME_UNKNOWN))
		parsed.function = nameless_function(perf->import, frame->object);
	else if (module)
		parsed.function = import_function(perf->import, name,
						  (struct span){ module, strlen(module) });
	else
		parsed.function = import_non_kernel(perf->import, name);
	/* The offset belongs to the real call instruction, so it is wrong for inlined calls. */
	if (frame->is_inlined || perf->after_inlined)
		parsed.offset = 0;
	perf->after_inlined = frame->is_inlined;
	perf->has_frames = true;
	memmove(perf->outermost + 1, perf->outermost, sizeof(perf->outermost) - sizeof(u64));
	perf->outermost[0] = frame->address;
	return stack_push(perf->import, parsed);
}

/* Remembers this sample's outermost frames. Returns true if an earlier sample had the same. */
static bool remember_ending(struct perf_reader *perf)
{
	u64 hash = 1, *slot;
	bool is_known;

	for (u32 i = 0; i < ENDING_FRAMES; i++)
		hash = (hash ^ perf->outermost[i]) * 0x9e3779b97f4a7c15ULL;
	slot = &perf->endings[hash >> (64 - ENDING_BITS)];
	is_known = *slot == hash;
	*slot = hash;
	return is_known;
}

/* Counts the open sample, with its task's name as the outermost frame. */
static int end_sample(struct perf_reader *perf)
{
	bool was_open = perf->is_open;

	perf->is_open = perf->after_inlined = perf->awaits_blank = false;
	if (!was_open) {
		perf->import->stack.nr = 0;
		return 0;
	}
	remember_ending(perf);
	if (perf->task != NONE)
		vec_push(&perf->import->stack, { perf->task });
	return stack_count(perf->import, (struct span){ perf->event, strlen(perf->event) },
			   perf->count);
}

static void begin_sample(struct perf_reader *perf, const struct perf_heading *heading)
{
	struct span event = heading->event.len ? heading->event : SPAN("perf");

	perf->is_open = true;
	memset(perf->outermost, 0, sizeof(perf->outermost));
	perf->task = heading->task.len ? import_non_kernel(perf->import, heading->task) : NONE;
	perf->count =
		(struct chain_count){ NONE, heading->cpu, 1, MIN(heading->period, MAX_CALLS) };
	snprintf(perf->event, sizeof(perf->event), "%.*s", (int)event.len, event.at);
	perf->import->knows_cpus |= heading->has_cpu;
	if (heading->has_time)
		import_time(perf->import, heading->ns);
}

static int read_heading(struct perf_reader *perf, const struct perf_heading *heading)
{
	struct perf_frame frame;
	u64 lost;

	if (end_sample(perf))
		return -1;
	perf->has_headings = true;
	perf->has_sure_headings |= is_sure_heading(heading);
	if (heading->event.len && skip_prefix(heading->event.at, "PERF_RECORD_"))
		return span_is(heading->event, "PERF_RECORD_LOST") &&
				       scan(heading->rest, "lost %d", &lost) ?
			       import_loss(perf->import, heading->cpu, lost) :
			       LINE_READ;

	/* Without a call graph, the sample's only frame is on the heading's line. */
	if (!parse_frame(heading->rest, &frame) || !frame.object.len) {
		if (perf->import->lines->unterminated)
			return LINE_ODD;
		begin_sample(perf, heading);
		return LINE_READ;
	}
	begin_sample(perf, heading);
	return add_frame(perf, &frame);
}

static int read_frame(struct perf_reader *perf, const struct perf_frame *frame)
{
	const struct lines *lines = perf->import->lines;

	/* If perf printed no headings, only empty lines separate the samples. */
	if (!perf->has_headings && (lines->after_blank || lines->number == 1)) {
		if (end_sample(perf))
			return -1;
		begin_sample(perf, &(struct perf_heading){});
	}
	/* A complete frame without a newline means that an editor trimmed the file's end. */
	perf->awaits_blank = !lines->unterminated;
	return perf->is_open ? add_frame(perf, frame) : LINE_ODD;
}

/* Is @line the source position of the frame above: FILE:LINE or OBJECT[ADDRESS]? */
static bool is_source_line(const char *line)
{
	return scan(strrchr(line, ':'), ":%d", NULL) || scan(strrchr(line, '['), "[%x]", NULL);
}

static int read_any(struct perf_reader *perf, const char *line)
{
	const struct lines *lines = perf->import->lines;
	const char *release = scan(line, "# os release :~", NULL);
	struct perf_frame frame;
	struct perf_heading heading;
	bool is_frame = parse_frame(line, &frame);

	if (release)
		import_kernel(perf->import, (struct span){ release, strcspn(release, " \t") });
	if (*line == '#')
		return LINE_COMMENT;
	/* A heading such as "dd 29776" also parses as a frame, since "dd" is hex. */
	if (!(is_frame && frame.object.len && !strchr(line, ':')) &&
	    parse_heading(line, &heading) &&
	    (is_sure_heading(&heading) || (!lines->indent && !perf->has_sure_headings)))
		return read_heading(perf, &heading);
	if (is_frame && (frame.object.len || (lines->indent && !lines->unterminated)))
		return read_frame(perf, &frame);
	if (perf->is_open && lines->indent && !lines->unterminated && is_source_line(line))
		return LINE_READ;
	return LINE_ODD;
}

/* Drops a truncated sample: without its outer frames it would hang from the wrong root. */
static int read_line(void *context, const char *line)
{
	struct perf_reader *perf = context;
	const struct lines *lines = perf->import->lines;
	int verdict;

	perf->awaits_blank &= !lines->after_blank;
	verdict = read_any(perf, line);
	if (verdict == LINE_ODD && lines->unterminated && !lines->after_blank && lines->indent)
		perf->is_open = false;
	return verdict;
}

/* Is the stack's outermost frame nameless, or a function that has callers in other stacks? */
static bool may_lack_outer_frames(const struct perf_reader *perf)
{
	const struct import *import = perf->import;
	const struct profile *profile = import->profile;
	u32 outermost = import->stack.at[import->stack.nr - 1].function;

	vec_for_each(chain, &profile->chains)
		if (chain->callee == outermost && chain->parent != NONE &&
		    (perf->task == NONE || profile->chains.at[chain->parent].parent != NONE))
			return true;
	return profile->chained && *profile->functions.at[outermost].name == '[';
}

/*
 * A last sample without its empty line was either truncated or pasted. Keep it unless its
 * outermost frames suggest truncation.
 */
static int end_last_sample(struct perf_reader *perf)
{
	if (perf->is_open && perf->awaits_blank && !perf->import->lines->after_blank &&
	    !remember_ending(perf) && may_lack_outer_frames(perf)) {
		perf->is_open = false;
		import_warn(
			perf->import,
			"left out the last sample: no empty line ends it, so it may be cut off");
	}
	return end_sample(perf);
}

bool is_perf_line(const char *line, u32 indent)
{
	struct perf_frame frame;
	struct perf_heading heading;

	if (*line == '#')
		return scan(line, "# perf version :", NULL);
	if (parse_frame(line, &frame) &&
	    (frame.object.len ? frame.name.len : indent && frame.address >= KERNEL_ADDRESSES))
		return true;
	return parse_heading(line, &heading) && heading.has_time && heading.event.len;
}

int read_perf(struct import *import)
{
	const char *cure = "record with perf record -g, and print with perf script";
	struct perf_reader perf = { .import = import };

	if (import_lines(import, read_line, &perf) || end_last_sample(&perf))
		return -1;
	if (!perf.has_frames)
		return fail("%s has no stacks; %s", import->lines->name, cure);
	return stacks_explain_none(import, cure);
}
