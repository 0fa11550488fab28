# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Where a listing ends, and which calls it shows as never run.
. tests/cli-lib.sh
. tests/browser/lib.sh

# Print how many lines of source "kmag annotate f" shows, if standard input starts f's file.
length_of_f()
{
	{ cat; printf '\nint next(void)\n{\n\treturn 0;\n}\n'; } >"${1-x.c}"
	printf '1 g=y.c f=%s\n' "${1-x.c}" | snapshot | sed 's/:2$/:1/' >kmag.snap
	kmag annotate f --source . | sed '1,/^f, /d' | wc -l
}

test_a_listing_ends_with_its_function()
{
	same "$(length_of_f <<<'static inline int f(void) { return g(); }')" 1
	same "$(length_of_f <<<$'int f(int a,\n      int b)\n{ return a; } /* { */')" 3
	same "$(length_of_f <<<$'int f(void) { // }\n\treturn \'}\' + *"\\"}"; }')" 2
	same "$(length_of_f <<<$'void f(void)\n__acquires(lock)\n{\n\tif (a) {\n\t}\n/*\n}\n*/\n}')" 9
	same "$(length_of_f <<<$'int f(void) {\n#if A\n\tif (a) {\n#else\n\tif (b) {\n#endif\n\t} }')" 7
	same "$(length_of_f <<<$'int f(void)\n{\n\tOPEN_BLOCK\n\t}\n\treturn 0;\n}')" 6
}

test_a_listing_ends_with_the_macro_that_defines_it()
{
	same "$(length_of_f <<<'DEFINE_SHOW_ATTRIBUTE(f);')" 1
	same "$(length_of_f <<<$'BUFFER_FNS(F, f)\n/* more */\nBUFFER_FNS(G, g)')" 1
	same "$(length_of_f <<<$'TRACE_EVENT(f,\n\tTP_fast_assign({ a; }),\n);')" 3
	same "$(length_of_f <<<$'SYSCALL_DEFINE1(f, int, a)\n#else\nSYSCALL_DEFINE0(f)\n#endif\n{\n}')" 6
	same "$(length_of_f x.S <<<$'SYM_FUNC_START(f)\n\tRET\nSYM_FUNC_END(f)')" 3
}

# fates HEADER...: what is shown for f's calls of idle functions: own, own by a jump, notrace, core.
fates()
{
	cat >kmag.snap <<-EOF
		# kmag snapshot 1
		$(printf '# %s\n' "$@")
		2 0 task g+0x8 f vmlinux+0x108 m+0x100
		function g vmlinux+0x100 g.c:1 hookable
		function f m+0x100 m/x.c:1 hookable
		function own m+0x200 m/x.c:20 hookable idle
		function bare m+0x300 m/x.c:30
		function core vmlinux+0x200 g.c:20 hookable idle
		site f+0x8 m+0x108 call own m+0x200 f m/x.c:1 m/x.c:2
		site f+0x10 m+0x110 jump own m+0x200 f m/x.c:1 m/x.c:3
		site f+0x18 m+0x118 call bare m+0x300 f m/x.c:1 m/x.c:4
		site f+0x20 m+0x120 call core vmlinux+0x200 f m/x.c:1 m/x.c:5
		# end edges 1 calls 2 dropped 0
	EOF
	kmag annotate f | awk '/→/ { print $1 }' | paste -sd ' '
}

test_a_hooked_callee_without_calls_never_ran()
{
	same "$(fates 'hooked modules m')" "never never ? ?"
	same "$(fates 'hooked functions f,co*')" "? ? ? never"
	same "$(fates 'hooked modules m,vmlinux' 'hooked exclude own')" "? ? ? never"
	same "$(fates 'hooked paths ./m/')" "never never ? ?"
	same "$(fates 'hooked modules m' 'hooked calls beneath f')" "? ? ? ?"
	same "$(fates 'hooked modules m' 'tracer ftrace')" "? ? ? ?"
}

test_a_call_outside_the_selection_is_not_never()
{
	four_sites 6.0.0 10 "9 0 1" "4 1 2" >kmag.snap
	same "$(kmag annotate send --cpus 1 2>/dev/null | awk '/→/ { print $1 }' | xargs)" "0 4 never never"
}
