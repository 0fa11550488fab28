# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Who made the calls.

# getppids_by_task FILE [OPTION...]
getppids_by_task()
{
	rows 1,2 "$1" --by task --function '*sys_getppid' "${@:2}" 2>/dev/null | sort -k 2
}

guest_each_program_gets_its_own()
{
	local name

	for name in first second third; do
		cp /run/lab/workload $name
	done
	record --all --tasks -- sh -c './first getppid 1000 & ./second threads 700 & ./third family 400; wait' \
		2>/dev/null
	rm first second third
}

host_each_program_gets_its_own()
{
	same "$(getppids_by_task snap | grep -v ' sh$')" "1000 first
2100 second
3600 third"
	same "$(getppids_by_task snap --task 'f*,third')" "1000 first
3600 third"
	chains_add_up snap
	same "$(rows 1 snap --by task --raw 2>/dev/null | awk '{ n += $1 } END { print n }')" "$(total snap calls)"
	with_debug_files kmag export snap --format folded --function '*sys_getppid' -o - >stacks 2>/dev/null
	same "$(awk -F '[; ]' '$1 != "sh" { n[$1] += $NF } END { print n["first"], n["second"], n["third"], length(n) }' stacks)" \
		"1000 2100 3600 3"
}

guest_a_task_that_renames_itself()
{
	load kmag enable=0
	record --tasks --function '*sys_getppid' -- workload renames 10 'Web Content' 'a;b\c' x 2>/dev/null
	mv snap renamed
	record --tasks --function '*sys_getppid,__task_pid_nr_ns' --under '*sys_getppid' -- \
		workload renames 10 one two 2>/dev/null
	mv snap under
	# shellcheck disable=SC2046 # a word for each name
	record --tasks --function '*sys_getppid' -- workload renames 0 $(seq 2100) 2>err
	has err "more than 2047 names"
}

host_a_task_that_renames_itself()
{
	same "$(getppids_by_task renamed)" '10 Web Content
20 a;b\c
30 x'
	same "$(getppids_by_task under)" "10 one
20 two"
}

guest_tasks_by_parameter()
{
	load kmag tasks=1 'functions=*sys_getppid'
	workload renames 5 one two
	cat "$EDGES" >snap
	same "$(getppids_by_task snap --task one,two)" "5 one
10 two"
}
