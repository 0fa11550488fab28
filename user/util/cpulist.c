// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "util/cpulist.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

void cpu_set_add_all(struct cpu_set *set, const struct cpu_set *more)
{
	for (u32 cpu = 0; cpu < KMAG_CPUS_MAX; cpu++)
		if (cpu_set_has(more, cpu))
			cpu_set_add(set, cpu);
}

/* Removes from @set the CPUs that @wanted lacks. */
void cpu_set_keep(struct cpu_set *set, const struct cpu_set *wanted)
{
	set->nr = 0;
	for (size_t i = 0; i < ARRAY_SIZE(set->bits); i++) {
		set->bits[i] &= wanted->bits[i];
		set->nr += __builtin_popcountll(set->bits[i]);
	}
}

static bool take_cpu(const char **text, unsigned long *cpu)
{
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	*cpu = strtoul(*text, &end, 10);
	*text = end;
	return *cpu < KMAG_CPUS_MAX;
}

/* Adds a list such as 0-3,8 to @set. */
int cpu_set_parse_list(struct cpu_set *set, const char *text)
{
	unsigned long first, last;

	while (take_cpu(&text, &first)) {
		last = first;
		if (*text == '-' && (text++, !take_cpu(&text, &last) || last < first))
			break;
		while (first <= last)
			cpu_set_add(set, first++);
		if (!*text)
			return 0;
		if (*text++ != ',')
			break;
	}
	return fail("expected a list of CPUs below %d, such as 0-3,8", KMAG_CPUS_MAX);
}

/* Adds a hex mask to @set. As in the kernel's cpumasks, commas separate groups of 32 bits. */
int cpu_set_parse_mask(struct cpu_set *set, const char *text)
{
	u32 cpu = 0, group_end = 32;
	bool any = false;

	text += strncasecmp(text, "0x", 2) ? 0 : 2;
	for (const char *at = text + strlen(text); at-- > text;) {
		u64 digit;

		if (*at == ',' && cpu <= group_end) {
			cpu = group_end;
			group_end += 32;
			continue;
		}
		if (cpu >= KMAG_CPUS_MAX || !parse_u64((char[]){ *at, 0 }, 16, &digit))
			return fail("expected a hex mask, such as 1 for CPU 0 or f0 for CPUs 4-7");
		for (u32 bit = 0; bit < 4; bit++)
			if (digit & BIT(bit))
				cpu_set_add(set, cpu + bit);
		any |= digit != 0;
		cpu += 4;
	}
	return any ? 0 : fail("the mask has no CPU in it; 1 is CPU 0");
}

/* Returns @set as an interned list, such as "0-3,8". */
const char *cpu_set_text(const struct cpu_set *set)
{
	__autofree string_list ranges = {};

	for (u32 cpu = 0; cpu < KMAG_CPUS_MAX; cpu++) {
		u32 first = cpu;

		if (!cpu_set_has(set, cpu))
			continue;
		while (cpu + 1 < KMAG_CPUS_MAX && cpu_set_has(set, cpu + 1))
			cpu++;
		vec_push(&ranges, first == cpu ? internf("%u", cpu) : internf("%u-%u", first, cpu));
	}
	return join(&ranges, ",");
}
