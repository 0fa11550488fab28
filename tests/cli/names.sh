# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# How patterns name functions and source files.
. tests/cli-lib.sh

# Two functions named "setup", in files whose paths end alike.
twins()
{
	snapshot <<-EOF | sed 's/setup2/setup/g'
		3 boot=init/main.c setup=mm/init.c
		5 probe=drivers/a[1],b.c setup2=arch/x86/mm/init.c
		7 setup zero=mm/init.cpp
		9 setup2 map=mm/sub/map.c
		2 boot probe
	EOF
}

# selects 'CALLS FUNCTION...' OPTION...
selects()
{
	same "$(rows 1,2 snap "${@:2}" | xargs)" "$1"
}

test_a_path_from_the_root_is_one_file_or_directory()
{
	twins >snap
	selects "7 zero 5 setup 3 setup" --filter mm/init.c
	selects "3 setup" --filter ./mm/init.c
	selects "9 map 7 zero 3 setup" --filter ./mm/
	selects "9 map" --filter ./mm/sub
	selects "2 probe" --filter './drivers/a[1]\,b.c'
	refuses 1 "no source path" kmag report snap --filter ./mm/su
	refuses 1 "no source path" kmag report snap --filter './mm/*'
}

test_a_file_tells_functions_of_one_name_apart()
{
	twins >snap
	selects "3 setup" --function setup@mm/init.c
	selects "5 setup" --function 's*@./arch/'
	selects "5 setup 3 setup" --function setup@init.c
	selects "7 zero 3 setup" --under setup@mm/init.c
	selects "5 setup 2 probe" --above setup@arch/x86/mm/init.c
	selects "3 setup" --function setup --hide setup@arch/x86/mm/init.c

	kmag plot snap --function boot --callees setup@mm/init.c -o out.dot
	has out.dot zero
	lacks out.dot '"map'
	kmag annotate setup@mm/init.c snap >out
	has out "setup, mm/init.c"
	lacks out arch/x86

	sed 's/^3\t/4\t/; s/^5\t/4\t/' snap >after
	kmag diff snap after --by function --function setup@mm/init.c >out
	has out mm/init.c
	lacks out arch/x86
}

test_a_file_names_a_function_of_a_trace()
{
	local trace=$TOP/tests/traces/snapshot/trace-of-calls

	same "$(rows 1 "$trace" --flow --above '*@fs/open.c')" 0
	same "$(rows 1 "$trace" --flow --hide 'lookup@fs/namei.c')" 0
	exits 1 kmag report "$trace" --flow --function lookup@fs/open.c
}

test_a_name_may_hold_an_at_sign()
{
	echo 'main;memcpy@plt 4' >snap
	selects "4 memcpy@plt" --function memcpy@plt
}

test_a_system_call_without_arguments_has_three_names()
{
	snapshot <<-EOF | grep -v ^function >snap
		100 x64_sys_call __do_sys_getppid
		7 x64_sys_call __x64_sys_getcwd
		3 x64_sys_call __do_sys_getrusage
	EOF
	selects "100 __do_sys_getppid 7 __x64_sys_getcwd" --function '__x64_sys_get*'
	selects "100 __do_sys_getppid" --under __ia32_sys_getppid
	selects "3 __do_sys_getrusage" --hide '__x64_*'
}
