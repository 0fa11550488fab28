// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "debuginfo/proc-kallsyms.h"
#include "model/profile.h"
#include "record/ftrace/code-names.h"
#include "record/running-kernel.h"
#include "util/intern.h"
#include "util/text.h"

/* Nothing marks the end of a module's last function. */
#define MAX_FUNCTION_SIZE (1 << 20)

static void add_symbol(const struct kallsyms_line *line, void *context)
{
	struct code_names *names = context;
	bool is_end = streq(line->name, "_etext"), is_code = is_text_symbol(line->type) && !is_end;

	/* Half of the symbols are of the kernel's data, and end no function. */
	if (*line->name == '$' || (!line->module && !is_code && !is_end))
		return;
	if (!line->module && streq(line->name, KMAG_ANCHOR_NAME))
		names->anchor = line->address;
	vec_push(&names->symbols,
		 { line->address, names->symbols.nr, is_code ? intern(line->name) : NULL,
		   line->module ? intern(line->module) : NULL });
}

/* A search finds the last symbol of an address. */
static int code_symbol_cmp(const void *left, const void *right)
{
	const struct code_symbol *a = left, *b = right;

	return CMP(a->address, b->address) ?: CMP(b->order, a->order);
}

/* A line of /proc/modules is "NAME SIZE USERS DEPENDENTS STATE TEXT". */
static void read_modules(struct code_names *names)
{
	FILE *file = fopen("/proc/modules", "re");
	__autofree char *line = NULL;
	size_t room = 0;

	if (!file)
		return;
	while (getline(&line, &room, file) > 0) {
		const char *name = intern_len(line, strcspn(line, " "));
		const char *init = first_line(internf("/sys/module/%s/sections/.init.text", name));

		vec_push(&names->modules, { name, strtoull(strstr(line, " 0x") ?: "", NULL, 16),
					    strtoull(init, NULL, 16) });
	}
	fclose(file);
}

int code_names_read(struct code_names *names)
{
	struct code_names fresh = {};

	if (for_each_kallsyms_line(add_symbol, &fresh)) {
		code_names_free(&fresh);
		return -1;
	}
	read_modules(&fresh);
	vec_sort(&fresh.symbols, code_symbol_cmp);
	code_names_free(names);
	*names = fresh;
	return 0;
}

void code_names_free(struct code_names *names)
{
	vec_free(&names->symbols);
	vec_free(&names->modules);
}

struct named_code name_code(const struct code_names *names, u64 address)
{
	u32 nr = partition_point(i, names->symbols.nr, names->symbols.at[i].address <= address);
	const struct code_symbol *symbol = nr ? &names->symbols.at[nr - 1] : NULL;
	struct named_code code = { KMAG_NAME_UNKNOWN };

	if (!symbol || !symbol->name || address - symbol->address >= MAX_FUNCTION_SIZE)
		return code;
	if (!symbol->module)
		return (struct named_code){ symbol->name, intern(VMLINUX), false,
					    symbol->address - names->anchor,
					    address - symbol->address };
	vec_for_each(module, &names->modules) {
		u64 in_text = symbol->address - module->text;
		u64 in_init = symbol->address - module->init_text;

		if (module->name == symbol->module)
			return (struct named_code){ symbol->name, module->name, in_init < in_text,
						    MIN(in_init, in_text),
						    address - symbol->address };
	}
	if (streq(symbol->module, "bpf"))
		code.name = KMAG_NAME_BPF;
	return code;
}

/* The result's offset is that of @address, though its function is that of the call before it. */
struct named_code name_return_address(const struct code_names *names, u64 address)
{
	static const char *const hooks[] = { "return_to_handler", "*kretprobe_trampoline",
					     "arch_rethook_trampoline" };
	struct named_code code = name_code(names, address);

	if (code.object && !code.offset && matches_any(hooks, ARRAY_SIZE(hooks), code.name))
		return (struct named_code){ KMAG_NAME_RETURN_HOOK };
	code = name_code(names, address - 1);
	code.offset++;
	return code;
}

/* Spells the location of the byte at @offset in the function of @code. */
const char *location_text(const struct named_code *code, u32 offset)
{
	s64 at = code->start + offset;

	if (!code->object)
		return "-";
	return internf("%s%s%c0x%" PRIx64, code->object, code->init ? ":init" : "",
		       at < 0 ? '-' : '+', (u64)imaxabs(at));
}
