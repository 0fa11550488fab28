// SPDX-License-Identifier: GPL-2.0-only
#include "import/symbols.h"
#include "input/scan.h"
#include "util/intern.h"

static bool is_name_char(char c)
{
	return (u8)((c | 0x20) - 'a') < 26 || is_digit(c) || c == '_' || c == '.' || c == '$';
}

static const char *scan_name(const char *text, struct span *name)
{
	const char *end = text;

	if (!text)
		return NULL;
	while (is_name_char(*end))
		end++;
	*name = span_of(text, end);
	return name->len ? end : NULL;
}

/* Matches a symbol as the kernel prints it: NAME[+0xOFFSET[/0xSIZE]][ [MODULE]][ <ADDRESS>] */
const char *scan_symbol(const char *text, struct symbol_text *symbol)
{
	const char *next = scan(text, "[unknown/kretprobe'd]", NULL);
	struct span module;
	u64 offset;

	*symbol = (struct symbol_text){ SPAN(KMAG_NAME_RETURN_HOOK) };
	text = next ?: scan_name(text, &symbol->name);
	if ((next = scan(text, "+0x%x", &offset)) && offset <= UINT32_MAX) {
		text = next;
		symbol->offset = offset;
		symbol->has_offset = true;
		next = scan(text, "/0x%x", NULL);
		symbol->has_size = next;
		text = next ?: text;
	}
	next = scan_name(scan(text, " [", NULL), &module);
	/* A build id may follow the module's name. */
	if ((next = scan(next, "]", NULL) ?: scan(next, "~%w", NULL))) {
		text = next;
		symbol->module = module;
	}
	return scan(text, " <%x>", NULL) ?: text;
}

/* Splits NAME+0x1a or NAME+26 into the name, which may hold any character, and @offset. */
struct span strip_offset(struct span name, u32 *offset)
{
	const char *plus = memrchr(name.at, '+', name.len), *end;
	u64 value = 0;

	*offset = 0;
	end = scan(plus, "+0x%x", &value) ?: scan(plus, "+%d", &value);
	if (plus == name.at || end != name.at + name.len)
		return name;
	*offset = value <= UINT32_MAX ? value : 0;
	return span_of(name.at, plus);
}

/*
 * Is @name a C identifier, with at most a compiler's suffix such as .isra.0? Other names with a
 * dot must not be taken for clones of a kernel function.
 */
bool is_kernel_name(struct span name)
{
	static const char *const suffixes[] = { ".%d",	 ".isra",   ".part",	".constprop",
						".cold", ".llvm",   ".lto_",	".localalias",
						".cfi",	 ".__uniq", ".slowpath" };
	const char *dot = name.len ? memchr(name.at + 1, '.', name.len - 1) : NULL;

	for (size_t i = 0; i < name.len; i++)
		if (!is_name_char(name.at[i]))
			return false;
	for (size_t i = 0; dot && i < ARRAY_SIZE(suffixes); i++)
		if (scan(dot, suffixes[i], NULL))
			dot = NULL;
	return name.len && name.len <= MAX_NAME_LEN && !dot && !is_digit(*name.at);
}

/* Is @name a kernel address of 16 hex digits, as in a bpftrace key or an unresolved frame? */
static bool is_kernel_address(struct span name)
{
	const char *digits = name.len == strlen("0x") + 16 ? skip_prefix(name.at, "0x") : name.at;
	u64 value;

	return digits && name.at + name.len - digits == 16 &&
	       scan(digits, "%x", &value) == digits + 16 && value >> 56 == 0xff;
}

/* Adds a function outside vmlinux and modules: user code, generated code, or a task's name. */
u32 import_non_kernel(struct import *import, struct span name)
{
	const char *text = name.len > MAX_NAME_LEN ? internf("%.*s...", MAX_NAME_LEN, name.at) :
						     intern_len(name.at, name.len);

	if (is_kernel_address(name))
		text = intern(KMAG_NAME_UNKNOWN);
	return profile_function(import->profile, text, (struct location){ .object = NONE });
}

/* Is @name a bare address? Those are dropped, since a snapshot must be safe to share. */
static bool is_address(struct span name)
{
	u64 value;

	if (scan(name.at, "0x%x", &value) == name.at + name.len)
		return true;
	return scan(name.at, "%x", &value) == name.at + name.len && (name.len >= 8 || !value);
}

u32 import_function(struct import *import, struct span name, struct span module)
{
	struct location entry = { .offset = UNLOCATED };

	if (!name.len || is_address(name))
		return import_non_kernel(import, SPAN(KMAG_NAME_UNKNOWN));
	if (span_is(name, "return_to_handler"))
		return import_non_kernel(import, SPAN(KMAG_NAME_RETURN_HOOK));
	if (!is_kernel_name(name) || module.len > MAX_NAME_LEN || span_is(module, "bpf") ||
	    span_is(module, "__builtin__ftrace") || span_is(module, "__builtin__kprobes"))
		return import_non_kernel(import, name);
	entry.object =
		profile_object(import->profile,
			       module.len ? intern_len(module.at, module.len) : intern(VMLINUX), 1);
	return profile_function(import->profile, intern_len(name.at, name.len), entry);
}

/*
 * Can @symbol, at the very end of the input, be trusted not to be truncated? Yes if it has its
 * size, or a name that was seen before.
 */
bool import_is_whole(const struct import *import, const struct symbol_text *symbol)
{
	vec_for_each(function, &import->profile->functions)
		if (span_is(symbol->name, function->name))
			return true;
	return symbol->has_size;
}

struct stack_frame import_symbol(struct import *import, const struct symbol_text *symbol)
{
	return (struct stack_frame){ import_function(import, symbol->name, symbol->module),
				     symbol->offset };
}

/* Adds the call site of @frame. Outside vmlinux and modules the offset is useless, and dropped. */
u32 import_site(struct import *import, struct stack_frame frame)
{
	bool inside = import->profile->functions.at[frame.function].entry.object != NONE;

	return profile_site(import->profile, frame.function, inside ? frame.offset : 0);
}

u32 import_unknown_site(struct import *import)
{
	return profile_site(import->profile, import_non_kernel(import, SPAN(KMAG_NAME_UNKNOWN)), 0);
}

/*
 * For traces without context flags: returns the context of the callees of @name, which itself ran
 * in @outer. It changes at the kernel's interrupt entry points.
 */
enum kmag_context context_beneath(const char *name, enum kmag_context outer)
{
	static const struct {
		const char *pattern;
		enum kmag_context context;
	} entry_points[] = {
		{ "handle_softirqs$", KMAG_SOFTIRQ },
		{ "__do_softirq$", KMAG_SOFTIRQ },
		{ "__sysvec_", KMAG_HARDIRQ },
		{ "__common_interrupt$", KMAG_HARDIRQ },
		{ "do_IRQ$", KMAG_HARDIRQ },
		{ "smp_%a_%a_interrupt$", KMAG_HARDIRQ },
		{ "smp_%a_interrupt$", KMAG_HARDIRQ },
		{ "smp_call_function_single_interrupt$", KMAG_HARDIRQ },
		{ "gic_handle_irq$", KMAG_HARDIRQ },
		{ "do_interrupt_handler$", KMAG_HARDIRQ },
		{ "do_irq_async$", KMAG_HARDIRQ },
		{ "timer_interrupt$", KMAG_HARDIRQ },
		{ "riscv_intc_irq$", KMAG_HARDIRQ },
		{ "default_do_nmi$", KMAG_NMI },
		{ "nmi_handle$", KMAG_NMI },
	};

	for (size_t i = 0; i < ARRAY_SIZE(entry_points); i++)
		if (*name == *entry_points[i].pattern && scan(name, entry_points[i].pattern, NULL))
			return entry_points[i].context;
	return outer;
}
