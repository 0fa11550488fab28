# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Coverage of the fixture module, against ftrace's list of functions and the function tracer.

# Print the source's name for each symbol on standard input. A part of a function is no function.
source_names()
{
	awk '$1 !~ /\.(part|cold)|^__ftrace_invalid/ { sub(/\..*/, "", $1); print $1 }' | sort
}

guest_fixture_coverage()
{
	grep -F '[kmag_fixture]' "$TRACING/available_filter_functions" >hookable
	echo ':mod:kmag_fixture' >"$TRACING/set_ftrace_filter"
	echo function >"$TRACING/current_tracer"
	record --module kmag_fixture -- sh -c "
		for command in 'calls 7' names 'tails 4' 'edges 1'; do
			echo \$command >$FIXTURE/run
		done"
	cat "$TRACING/trace" >traced
	echo nop >"$TRACING/current_tracer"
	echo >"$TRACING/set_ftrace_filter"
}

# listed CONDITION: the functions of the table whose row meets the awk CONDITION.
listed()
{
	awk -F '\t' "NR > 1 && ($1) { print \$2 }" table | sort
}

# shellcheck disable=SC2016 # for awk
host_fixture_coverage()
{
	local ran missed

	with_debug_files kmag coverage snap --module kmag_fixture --format tsv >table
	awk '!/^#/ { print $(NF - 1) }' traced | source_names >called
	source_names <hookable | uniq | comm -23 - <(uniq called) >left-out
	has left-out never_called fix_rare run_rare many_0001
	lacks left-out fix_leaf many_0000

	# Code that was never called may still have run, where it is inlined into a function that did.
	same "$(listed '$1 == "0" || $7 ~ /^not called, but also inlined/' | uniq)" "$(<left-out)"
	same "$(listed '$1 == "0"')" "$(listed '$6 == "missed"')"
	same "$(awk -F '\t' 'NR > 1 && $1 > 0 { n[$2] += $1 } END { for (f in n) print n[f], f }' table | sort -k 2)" \
		"$(uniq -c called | awk '{ print $1, $2 }' | sort -k 2)"
	same "$(awk -F '\t' '$2 == "s_next" { sub(/.*\//, "", $3); print $1, $3 }' table | xargs)" "3 known.c 5 second.c"
	# clang knows the init function only by its alias.
	same "$(listed '$6 == "unknown" && $1 == ""' | sed 's/^init_module$/fixture_init/' | grep -xE 'unseen|(inner|outer)_inline|fixture_init' | xargs)" \
		"fixture_init inner_inline outer_inline unseen"

	ran=$(listed '$6 == "ran"' | wc -l) missed=$(listed '$6 == "missed"' | wc -l)
	echo "figure: $ran functions of the fixture ran, and $missed were missed"
	has <(with_debug_files kmag coverage snap --module kmag_fixture) "# $ran of $((ran + missed)) functions ran"
	with_debug_files kmag export snap --module kmag_fixture --source "$TOP/tests/modules" \
		--source "$(realpath "$KERNEL/build")" -o fixture.info
	has <(genhtml fixture.info -o html) "($ran of $((ran + missed)) functions)"
	same "$(xmllint --html --xpath '//tr[td="Functions:"]/td[@class="headerCovTableEntry"]/text()' html/index.html | xargs)" \
		"$ran $((ran + missed))"
}

# adding TEXT: a patch that has added the lines with TEXT to tails.c.
adding()
{
	local file=tests/modules/tails.c

	grep -vF -- "$1" "$TOP/$file" | diff -up --label a/$file --label b/$file - "$TOP/$file" || [ $? = 1 ]
}

host_patch_and_annotate()
{
	local snap=../fixture_coverage/snap

	adding 'jumps_through(target_b);' >reached.patch
	exits 0 with_debug_files kmag coverage $snap --patch reached.patch --format tsv
	same "$(tail -n +2 out | cut -f 1,2,5,6 | xargs)" "1 run_tails ran 4 run_tails ran jumps_through"
	adding 'never_called();' >missed.patch
	exits 1 with_debug_files kmag coverage $snap --patch missed.patch --format tsv
	same "$(tail -n +2 out | cut -f 1,2,5,6 | xargs)" "1 run_tails ran 0 run_tails missed never_called"

	adding "the pointer's site" >pointer.patch
	exits 0 with_debug_files kmag coverage $snap --patch pointer.patch --format tsv
	same "$(tail -n +2 out | cut -f 1,6 | xargs)" "4 3 target_a 1 target_b"

	with_debug_files kmag annotate run_rare $snap --source "$TOP/tests/modules" | tr -s ' ' >listing
	has listing ": never ran"
	grep -qE '^ never [0-9]+ fix_rare\(\); → fix_rare$' listing
}
