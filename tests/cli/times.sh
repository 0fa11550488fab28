# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# CPU time, waits and tasks, in a snapshot whose numbers can be added up by hand.
. tests/cli-lib.sh

TIMED=$TOP/tests/traces/snapshot/times

test_the_account_and_the_paths()
{
	kmag report "$TIMED" --times >out 2>/dev/null
	has out "# Wall time of the first thread: 1.00 s" "# The time of all tasks, added up: 1.30 s"
	grep -qE '^ *600 ms +2 +400 ms +2 +300 ms +pipe_read +task my writer in pipe_write +reader > __x64_sys_read$' out
	grep -qE '^ *~120 ms +120 .* memcpy +reader > __x64_sys_read > pipe_read$' out
	same "$(rows 1-3 "$TIMED" --times 2>/dev/null | grep -v ' tasks ')" "50000000 wall user
123456789 wall kernel
26543211 wall overhead
750000000 wall blocked
50000000 wall runnable
600000000 blocked pipe_read
290000000 blocked pipe_write
150000000 blocked [not hooked]
50000000 runnable pipe_read
120456789 cpu memcpy
10000000 cpu pipe_write
3000000 cpu pipe_read
773456789 calls __x64_sys_read
300000000 calls __x64_sys_write"
}

test_few_samples_are_shown_as_few()
{
	kmag report "$TIMED" --times >out 2>/dev/null
	grep -qE '^ *~3 ms +only 3 +2 +- +pipe_read ' out
	grep -qE '^ *~10 ms +10 +5 +~2 ms +pipe_write ' out
	lacks out "3.00 ms" "120.4"
}

test_weights()
{
	same "$(rows 1,2 "$TIMED" --weight cpu --function 'pipe_*,memcpy,schedule' 2>/dev/null)" "123456789 pipe_read
120456789 memcpy
10000000 pipe_write"
	same "$(rows 1,2 "$TIMED" --weight wait --by task 2>/dev/null)" "650000000 reader
290000000 my writer"
	same "$(rows 1,2 "$TIMED" --weight time --by cpu 2>/dev/null)" "773456789 0
300000000 1"
	same "$(kmag export "$TIMED" --weight time --format folded -o - 2>/dev/null | sed 's/_\[k\]//g')" \
		"reader;do_syscall_64;__x64_sys_read;pipe_read 3000000
reader;do_syscall_64;__x64_sys_read;pipe_read;schedule 650000000
reader;do_syscall_64;__x64_sys_read;pipe_read;memcpy 120456789
my writer;do_syscall_64;__x64_sys_write;pipe_write 10000000
my writer;do_syscall_64;__x64_sys_write;pipe_write;schedule 290000000"
	same "$(rows 2,3 "$TIMED" --weight cpu --tree --above memcpy 2>/dev/null | sed -n 2p)" "120456789 pipe_read"
	# A function without calls stays out of the outputs of calls.
	lacks <(kmag report "$TIMED" --by edge 2>/dev/null) memcpy
	refuses 1 "nothing that is selected has a wait" kmag report "$TIMED" --weight wait --function memcpy
}

test_every_output_takes_each_weight()
{
	local weight format

	kmag merge "$TIMED" "$TIMED" -o twice 2>/dev/null
	for weight in cpu wait time; do
		kmag plot "$TIMED" --weight $weight -o graph.dot --histogram bars.gp --flame flame.svg 2>/dev/null
		has graph.dot pipe_read
		has bars.gp pipe_read
		has flame.svg "<title>my writer: "
		for format in pprof callgrind json; do
			kmag export "$TIMED" --weight $weight --format $format -o out 2>err
			has err "wrote out: $(sed -n 's/.*weighed by [a-z]*: \(.*\) in all/\1/p' err)"
		done
		kmag diff "$TIMED" twice --weight $weight --by function --format tsv --flame flame.svg >changes 2>/dev/null
		same "$(awk '$5 == "pipe_read" { print $4 / $3 }' changes)" 2
	done
}

test_times_survive_saving_and_merging()
{
	kmag export "$TIMED" -o again.snap 2>/dev/null
	same "$(rows 1- again.snap --times 2>/dev/null)" "$(rows 1- "$TIMED" --times 2>/dev/null)"
	sed '/^wait.*open/d' again.snap >edited
	refuses 1 "time-ns" kmag report edited

	sample >pairs
	kmag merge "$TIMED" pairs -o sum 2>err
	has err "the sum has no CPU time and no waits"
	refuses 1 "record --times" kmag report sum --times
	refuses 1 "record with --tasks" kmag report pairs --by task
}

test_selecting_tasks()
{
	same "$(rows 1,2 "$TIMED" --by task 2>/dev/null)" "11 my writer
6 reader"
	same "$(rows 1,2 "$TIMED" --task 'my *' --function schedule 2>/dev/null)" "1 schedule"
	same "$(rows 2,3 "$TIMED" --times --task 'my *' 2>/dev/null | grep blocked.pipe)" "blocked pipe_write"
	refuses 1 "the recording has reader, my writer" kmag report "$TIMED" --task raeder
	refuses 2 "--pairs takes no chains" kmag record --pairs --times -- true
	refuses 2 "add task to --context" kmag record --times --context softirq -- true
}

# by_task FILE: print "CALLS TASK" by name.
by_task()
{
	rows 1,2 "$1" --by task --raw 2>/dev/null | sort -k 2
}

test_tasks_of_the_function_tracer()
{
	local i

	# Repeated lines take the importer's fast path.
	for i in {10..49}; do
		echo "     Web Content-10   [000] ..... 1.0000$i: vfs_read <-ksys_read"
		((i % 4)) || echo "  a-1 [002] b-11      [000] ..... 1.0000$i: vfs_read <-ksys_read"
	done >trace
	same "$(by_task trace)" "40 Web Content
10 a-1 [002] b"
	same "$(rows 1,2 trace --task 'Web*' 2>/dev/null)" "40 vfs_read"
	kmag merge trace trace -o sum.snap 2>/dev/null
	same "$(by_task sum.snap)" "80 Web Content
20 a-1 [002] b"
}

test_tasks_of_stacks_and_of_function_graph()
{
	printf '%s\n' 'cat;vfs_read_[k] 3' 'sh;main;vfs_read_[k] 5' 'vfs_read_[k] 1' >folded
	same "$(by_task folded)" "1 
3 cat
5 sh"
	# The first task is named only when it leaves.
	cat >graph <<-EOF
		# tracer: function_graph
		 0)   1.000 us    |  first();
		 0)   1.000 us    |  first();
		 ------------------------------------------
		 0)    cat-10     =>     sh-11
		 ------------------------------------------

		 0)   5.000 us    |  first();
	EOF
	same "$(by_task graph)" "2 cat
1 sh"
	same "$(rows 1,2 graph --by task --weight time 2>/dev/null)" "5000 sh
2000 cat"
	kmag plot graph --flame flame.svg 2>/dev/null
	has flame.svg "<title>cat: 2 calls"
}

# kmag 1.0 named tasks only in a trace's calls.
test_tasks_of_saved_traces()
{
	local file

	for file in "$TOP"/tests/traces/snapshot/trace-of-{calls,lines}; do
		same "$(by_task "$file")" "$(awk '$1 == "task" { gsub(/\\x20/, " ", $3); name[++nr] = $3; next } $1 == "call" { n[name[$4]]++ }
			END { for (task in n) print n[task], task }' "$file" | sort -k 2)"
	done
}
