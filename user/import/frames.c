// SPDX-License-Identifier: GPL-2.0-only
#include "import/frames.h"
#include "import/stacks.h"
#include "util/intern.h"
#include "util/text.h"

/* Keeps one byte too many, so that import_non_kernel() sees that a name was too long. */
static const char *intern_name(struct span name)
{
	return intern_len(name.at, MIN(name.len, MAX_NAME_LEN + 1));
}

static struct span base_of(struct span path)
{
	const char *slash = memrchr(path.at, '/', path.len);

	return slash ? span_of(slash + 1, path.at + path.len) : path;
}

/* Returns the module, or vDSO, that perf calls "[NAME]" or "NAME.ko.xz"; or NULL. */
static const char *module_named(char *object)
{
	static const char *const mappings[] = { "[unknown]", "[vsyscall]", "[heap]",   "[stack]",
						"[uprobes]", "[vectors]",  "[sigpage]" };
	char *end;

	for (size_t i = 0; i < ARRAY_SIZE(mappings); i++)
		if (streq(object, mappings[i]))
			return NULL;
	end = *object == '[' ? strchr(++object, ']') : strstr(object, ".ko");
	if (!end || (*end == '.' && end[3] && end[3] != '.'))
		return NULL;
	*end = '\0';
	strreplace(object, '-', '_');
	return is_kernel_name(span_of(object, end)) ? intern(object) : NULL;
}

/* Sets the side and the module of a frame that names its object. */
static void place_by_object(struct named_frame *frame, const struct frame_text *text)
{
	struct span base = base_of(text->object);
	char object[MAX_NAME_LEN];

	base.len = MIN(base.len, sizeof(object) - 1);
	*(char *)mempcpy(object, base.at, base.len) = '\0';
	/* As in perf's own scripts, a frame without a symbol is named after its object. */
	if (!text->name.len)
		frame->name = internf(*object == '[' ? "%s" : "[%s]", object);
	frame->side = FRAME_KERNEL;
	if (strstr(object, "kernel.kallsyms") || skip_prefix(object, VMLINUX) ||
	    streq(object, "kcore") || streq(object, "[kernel.kcore]"))
		return;
	frame->module = module_named(object);
	/* A kernel's file may have any name, as in perf's cache of build ids. */
	if (!frame->module && !(has_kernel_address(text) && *text->object.at == '/'))
		frame->side = span_is(base, KMAG_NAME_UNKNOWN) ? FRAME_UNPLACED : FRAME_USER;
	else if (!text->name.len && !has_kernel_address(text))
		frame->side = FRAME_USER;
}

static void place_without_object(struct named_frame *frame, const struct frame_text *text)
{
	bool is_vmlinux = span_is(text->module, "kernel");

	if (text->module.len && !is_vmlinux)
		frame->module = intern_name(text->module);
	/* A bare address does not mark the kernel's outer end: frames with names have none. */
	if (text->is_marked || is_vmlinux || (has_kernel_address(text) && text->name.len))
		frame->side = FRAME_KERNEL;
	else if (frame->module || (text->has_address && !has_kernel_address(text)))
		frame->side = FRAME_LIKELY_USER;
}

static int push(frame_list *frames, struct named_frame frame)
{
	if (stack_check_depth(frames->nr))
		return -1;
	vec_push(frames, frame);
	return 0;
}

/* Adds the next outer frame, on the side that its own text shows. */
int frames_push(frame_list *frames, const struct frame_text *text)
{
	struct named_frame frame = {
		.name = text->name.len ? intern_name(text->name) : intern(KMAG_NAME_UNKNOWN),
		.offset = text->offset,
		.side = FRAME_UNPLACED,
		.is_inlined = text->is_inlined,
	};

	if (text->object.len)
		place_by_object(&frame, text);
	else
		place_without_object(&frame, text);
	if (text->is_inlined && text->file.len)
		frame.file = intern_name(text->file);
	return push(frames, frame);
}

/* Adds a frame whose text is all name. */
int frames_push_name(frame_list *frames, struct span name, enum frame_side side)
{
	return push(frames, (struct named_frame){ intern_name(name), .side = side });
}

/* Reverses the frames with indexes from @from to @to - 1. */
void frames_reverse(frame_list *frames, u32 from, u32 to)
{
	for (; from + 1 < to; from++) {
		struct named_frame outer = frames->at[--to];

		frames->at[to] = frames->at[from];
		frames->at[from] = outer;
	}
}

/*
 * An inlined function lies in the object of the frame outside it. An offset belongs to the real
 * call instruction, so it is wrong for a call that was inlined, or made by inlined code.
 */
static void settle_inlined(frame_list *frames)
{
	for (u32 i = frames->nr; i-- > 1;) {
		struct named_frame *host = &frames->at[i], *inlined = host - 1;

		if (!inlined->is_inlined)
			continue;
		host->offset = inlined->offset = 0;
		if (host->side == FRAME_KERNEL && inlined->side == FRAME_KERNEL)
			inlined->module = host->module;
	}
}

/* A debug file has no symbol for a name such as "[ext4]", so there is nothing to look up. */
static u32 nameless_function(struct profile *profile, const struct named_frame *frame)
{
	u32 object = profile_object(profile, frame->module ?: intern(VMLINUX), 1);
	u32 id = profile_function(profile, frame->name,
				  (struct location){ object, .offset = UNLOCATED });

	profile->functions.at[id].traits = FUNCTION_RESOLVED | FUNCTION_RETURNS;
	return id;
}

static u32 function_of(struct import *import, const struct named_frame *frame)
{
	if (frame->side != FRAME_KERNEL || streq(frame->name, KMAG_NAME_UNKNOWN) ||
	    skip_prefix(frame->name, MISSED_STACK))
		return import_non_kernel(import, span_from(frame->name));
	if (*frame->name == '[')
		return nameless_function(import->profile, frame);
	return import_function(import, span_from(frame->name), span_from(frame->module ?: ""));
}

/* Counts @frames as stack_count() does, and empties the list. */
int frames_count(struct import *import, frame_list *frames, const char *event,
		 struct chain_count count)
{
	settle_inlined(frames);
	vec_for_each(frame, frames)
		vec_push(&import->stack,
			 { function_of(import, frame), frame->offset, frame->side, frame->file });
	frames->nr = 0;
	return stack_count(import, span_from(event), count);
}
