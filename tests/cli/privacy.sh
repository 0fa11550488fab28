# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Checks that files do not hold what docs/privacy.md says they leave out.
. tests/cli-lib.sh

unset DEBUGINFOD_URLS

# Build secrets.ko like an out-of-tree module in a user's home directory.
build()
{
	{ echo '#line 1 "/home/alice/toy/secrets.c"'; cat "$TOP/tests/debug-files/secrets.c"; } >secrets.c
	gcc -O2 -g -fno-pic -c secrets.c -o secrets.o
	ld -r --build-id secrets.o -o secrets.ko
}

# plan OPTION...: write a trace's plan to the file "plan".
plan()
{
	exits 0 kmag trace --dry-run --vmlinux /dev/null --debug-dir . --module secrets -o plan "$@"
}

members()
{
	awk '$1 == "member" { print $2 }' plan | xargs
}

# Print the variables that the plan fetches.
captured()
{
	awk '$1 == "variable" && NF > 8 { print $3 }' plan | xargs
}

test_a_structs_secrets_are_left_out()
{
	build
	plan --struct thing
	same "$(members | sed 's/ branch_key.*//')" "state thread.faults cipher.rounds key key_len cookie_len has_secret"
	has err "left out what may be secret: stack_canary, thread.apia, net_cookie, hash_seed, session_key, cipher.key, secret;" --members
	plan --struct thing --members thread
	same "$(members)" thread.faults
	plan --struct thing --members stack_canary,apia,net_cookie,cipher.key
	same "$(members)" "stack_canary apia.lo apia.hi net_cookie cipher.key"
}

test_no_member_is_half_of_an_address()
{
	build
	plan --struct thing
	same "$(members | sed 's/.* branch_key/branch_key/')" "branch_key address"
}

test_secret_variables_are_left_out()
{
	build
	plan --function 'use_*,get_*'
	same "$(captured)" "thing key"
	has err "secret" "the result of get_random_u64"
	kmag report plan --points >text
	has text "u64 secret <left out as secret>"
	plan --at use_thing --vars '*'
	same "$(captured)" "thing key"
	has err "left out what may be secret: secret;" --vars

	plan --at use_thing --vars 'secret,thing->stack_canary'
	same "$(captured)" "secret thing->stack_canary"
	lacks err "left out"
	plan --function get_random_u64
	same "$(captured)" return
}

test_no_users_name_is_in_a_source_path()
{
	build
	plan --at use_thing --vars key
	lacks plan alice
	# shellcheck disable=SC2088 # as it is in the file
	has plan "~/toy/secrets.c"
}

test_source_in_a_home_is_still_found()
{
	mkdir -p home/toy
	printf 'void f(void)\n{\n\tfrom_the_source();\n}\n' >home/toy/a.c
	echo '1 f=~/toy/a.c g' | snapshot >kmag.snap
	HOME=$PWD/home kmag annotate f >text
	has text from_the_source
	HOME=/nonexistent kmag annotate f --source home >text
	has text from_the_source
}

test_no_users_name_is_in_a_diffs_title()
{
	sample >before
	sample | sed 's/^5\t/6\t/; s/calls 512/calls 513/' >after
	unshare -rm true || skip "no mount namespace, in which to make a home"
	unshare -rm sh -ec 'mount -t tmpfs none /home; mkdir /home/alice; cp before after /home/alice
		exec /proc/self/fd/3 diff /home/alice/before /home/alice/after' 3<"$(command -v kmag)" >text
	has text "From ~/before to ~/after"
}

test_imports_keep_no_address_and_no_stray_line()
{
	printf '@[0xffff888012345678,\n    vfs_read+5\n]: 3\n' >keys
	printf 'ffffffff81234567;0xffffffff81234568;vfs_read 3\n' >folded
	sed '20i alice@host: token=hunter2' "$TOP/tests/traces/ftrace/function" >stray
	for name in keys folded stray; do
		kmag export $name -o $name.snap
		lacks $name.snap 12345 alice hunter2
	done
	has keys.snap vfs_read
	has stray.snap "the first is line 20"
}
