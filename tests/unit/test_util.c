// SPDX-License-Identifier: GPL-2.0-only
#include "unit.h"

#include "debuginfo/source-path.h"
#include "util/child.h"
#include "util/cpulist.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

static void numbers_are_written(void **state)
{
	assert_string_equal(grouped(999).text, "999");
	assert_string_equal(grouped(UINT64_MAX).text, "18,446,744,073,709,551,615");
	assert_string_equal(abbreviated(9999).text, "9,999");
	assert_string_equal(abbreviated(12345).text, "12.3k");
	assert_string_equal(abbreviated(999999).text, "1M");
	assert_string_equal(abbreviated(UINT64_MAX).text, "18.4E");
}

static void numbers_are_read_strictly(void **state)
{
	const char *const bad[] = { "", "-1", "+1", " 1", "1 ", "0x1", "18446744073709551616" };
	u64 value;

	assert_true(parse_u64("18446744073709551615", 10, &value));
	assert_int_equal(value, UINT64_MAX);
	assert_true(parse_u64("fF", 16, &value));
	assert_int_equal(value, 255);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(parse_u64(bad[i], 10, &value));
}

static void sizes_are_read_as_people_write_them(void **state)
{
	static const struct {
		const char *text;
		u64 bytes;
	} good[] = { { "4096", 4096 },	   { "12B", 12 },	{ "64k", 64 << 10 },
		     { "64kB", 64 << 10 }, { "8MiB", 8 << 20 }, { "0.5 GB", 1 << 29 },
		     { "1g", 1 << 30 },	   { "2T", 2ULL << 40 } };
	const char *const bad[] = {
		"", "M", "-1M", "1e3", "0x10", "1iB", "1MM", "1Mbit", "9999999T"
	};
	u64 bytes;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_true(parse_size(good[i].text, &bytes));
		assert_int_equal(bytes, good[i].bytes);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(parse_size(bad[i], &bytes));
}

static void interned_text_is_printable(void **state)
{
	assert_ptr_equal(intern("name"), intern_len("names", 4));
	assert_string_equal(intern("größe→"), "größe→");
	assert_string_equal(intern("a\033b\177"), "a\\x1bb\\x7f");
	/* A C1 control, an overlong slash, a surrogate and a cut character. */
	assert_string_equal(intern("\xc2\x9b"), "\\xc2\\x9b");
	assert_string_equal(intern("\xc0\xaf"), "\\xc0\\xaf");
	assert_string_equal(intern("\xed\xa0\x80"), "\\xed\\xa0\\x80");
	assert_string_equal(intern("\xe2\x86"), "\\xe2\\x86");
}

static void cpu_lists(void **state)
{
	const char *const bad[] = { "", "1,", "-1", "2-1", "1-", "8192", "0 1" };
	struct cpu_set set = {};

	assert_int_equal(cpu_set_parse_list(&set, "8,0-2,3,8191"), 0);
	assert_string_equal(cpu_set_text(&set), "0-3,8,8191");
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(cpu_set_parse_list(&set, bad[i]), -1);
}

static void paths_are_relative_to_the_tree(void **state)
{
	static const char *const cases[][4] = {
		/* a header's directory, the build directory, a file, the result */
		{ "./include/linux", "/home/a/linux", "./net/ipv4/../core/dev.c",
		  "net/core/dev.c" },
		{ "../include/linux", "/home/a/linux/out", "../net/socket.c", "net/socket.c" },
		{ "/b/linux/include/linux/sched", "/b/linux/debian/build", "/b/linux/mm/slub.c",
		  "mm/slub.c" },
		{ "/b/linux/include/linux", "/b/linux/debian/build",
		  "/b/linux/debian/build/lib/crc.h", "lib/crc.h" },
		{ "/usr/src/common/include/linux", "/usr/src/amd64", "/home/a/mod/main.c",
		  "~/mod/main.c" },
		{ "/b/linux/include/linux", "/b/linux", "/b/linux2/x.c", "/b/linux2/x.c" },
		{ "/b/arch/x86", "debian/build", "/b/arch/linux/arch/x86/head.S",
		  "arch/x86/head.S" },
		{ "source_rt/arch/x86", "build_rt", "source_rt/arch/x86/lib/inat.c",
		  "arch/x86/lib/inat.c" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_string_equal(path_in_tree(cases[i][2], path_tree_root(cases[i][0]),
						 cases[i][1]),
				    cases[i][3]);
}

static void slow_children_are_ended(void **state)
{
	const struct child child = { (const char *[]){ "sleep", "100", NULL }, "", 0,
				     "ask for less" };

	assert_int_equal(child_run(&(struct child_process){}, &child, "", 0, stdout), -1);
	assert_string_equal(last_error(), "sleep was not done after 0 s; ask for less");
}

/* Returns what @script prints, or its error, when it is given more input than a socket holds. */
static const char *run_on_much_input(const char *script)
{
	static char input[4 << 20];
	const struct child child = { (const char *[]){ "sh", "-c", script, NULL }, "", 600, "" };
	char output[32] = "";
	FILE *out = fmemopen(output, sizeof(output), "w");
	int err = child_run(&(struct child_process){}, &child, input, sizeof(input), out);

	fclose(out);
	return err ? last_error() : intern(strtok(output, "\n"));
}

static void children_get_all_of_their_input(void **state)
{
	assert_string_equal(run_on_much_input("head -c 1000000 /dev/zero >&2; wc -c"), "4194304");
	assert_string_equal(run_on_much_input("exec 2>&-; wc -c"), "4194304");
	assert_string_equal(run_on_much_input("printf no >&2; exit 3"),
			    "sh failed with status 3: no");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_are_written),
		cmocka_unit_test(numbers_are_read_strictly),
		cmocka_unit_test(sizes_are_read_as_people_write_them),
		cmocka_unit_test(interned_text_is_printable),
		cmocka_unit_test(cpu_lists),
		cmocka_unit_test(paths_are_relative_to_the_tree),
		cmocka_unit_test(slow_children_are_ended),
		cmocka_unit_test(children_get_all_of_their_input),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
