# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# function_graph: whose call a line is, its context and site, and the calls in order.
. tests/cli-lib.sh

TRACES=$TOP/tests/traces/ftrace

# graph: lay out lines "CPU [DURATION] |TEXT" as the kernel does, and "CPU FROM => TO" as a switch.
graph()
{
	awk -F '|' '{ n = split($1, column, " ") }
	column[3] == "=>" {
		rule = " ------------------------------------------"
		printf "%s\n %d)  %s  =>  %s\n%s\n\n", rule, column[1], column[2], column[4], rule
		next
	}
	$2 ~ /^(=|<=)/ { printf " %d)   %s |\n", column[1], $2; next }
	{ printf " %d) %-14s|  %s\n", column[1], (n > 1 ? "  " column[2] " us" : ""), $2 }'
}

# edges FILE: print "CALLS CALLER CALLEE CONTEXTS", without the calls of unknown callers in tasks.
edges()
{
	rows 1-3,5 "$1" --by edge | awk '/^[0-9]/ && $2 $4 != "[unknown]task"' | sort -k 2
}

# flow FIELD... FILE: print those fields of each call, with commas between the calls.
flow()
{
	kmag report --flow --format tsv "${@: -1}" | awk -F '\t' -v names="${*:1:$#-1}" '
		NR == 1 { n = split(names, name, " "); for (i = 1; i <= NF; i++) at[$i] = i; next }
		{ for (i = 1; i <= n; i++) printf "%s%s", (i > 1 ? " " : NR > 2 ? ", " : ""), $at[name[i]] }'
}

test_a_task_keeps_its_stack_on_another_cpu()
{
	graph >trace <<-EOF
		0 |futex_wait() {
		0 |  schedule() {
		2 1 |    finish_task_switch.isra.0();
		2 80 |  } /* schedule */
		2 90 |} /* futex_wait */
		1 |tcp_recvmsg() {
		1 |  schedule() {
		0 1 |    finish_task_switch.isra.0();
		0 50 |  }
		0 1 |  skb_copy();
		0 60 |} /* tcp_recvmsg */
	EOF
	same "$(edges trace)" "1 futex_wait schedule task
2 schedule finish_task_switch task
1 tcp_recvmsg schedule task
1 tcp_recvmsg skb_copy task"
	same "$(flow took_ns trace)" "90000, 80000, 1000, 60000, 50000, 1000, 1000"
	same "$(kmag report --flow trace | grep -c 'unnamed task')" 1
}

test_migration_in_a_filtered_trace()
{
	printf '%s\n' '0 |vfs_read() {' '1 1 |  touch_atime();' '1 9 |} /* vfs_read */' | graph >trace
	same "$(edges trace)" "1 vfs_read touch_atime task"
}

# A CPU's part of the trace can begin inside a call, at the depth at which another task happens to be.
test_other_tasks_are_not_taken_for_a_migration()
{
	graph >trace <<-EOF
		0 |vfs_read() {
		1 1 |  fsnotify();
		1 9 |} /* vfs_write */
		2 1 |  touch_atime();
		0 1 |  rw_verify_area();
		2 9 |} /* vfs_read */
	EOF
	same "$(edges trace)" "1 vfs_read rw_verify_area task"
}

test_a_later_switch_says_which_sleeper_moved()
{
	graph >trace <<-EOF
		0 |futex_wait() {
		0 |  schedule() {
		0 a-7 => b-8
		0 |pipe_read() {
		0 |  schedule() {
		0 b-8 => c-9
		0 1 |getpid();
		1 1 |    finish_task_switch();
		1 50 |  } /* schedule */
		1 1 |  woken();
	EOF
	exits 0 kmag report trace --by edge
	has out "set the option funcgraph-proc"
	lacks <(edges trace) woken
	echo "1 a-7 => d-10" | graph >>trace
	lacks <(kmag report trace) funcgraph-proc
	has <(edges trace) "1 futex_wait woken"
	same "$(kmag report --flow trace --format tsv | awk '/woken|futex/ { print $2, $3 }' | uniq)" "7 a"
}

test_a_task_is_named_after_many_lines()
{
	{
		echo '0 |vfs_read() {'
		seq 70000 | sed 's/.*/0 1 |  copy();/'
		printf '%s\n' '0 a-7 => b-8' '0 1 |getpid();' '1 1 |getuid();' '1 c-9 => a-7' '1 1 |  woken();'
	} | graph >trace
	same "$(edges trace)" "70000 vfs_read copy task
1 vfs_read woken task"
	same "$(rows 2,3 --flow trace | sort -u | xargs)" "7 a 8 b 9 c"
}

# The handlers have made-up names, so only their place between irq_enter() and irq_exit() tells.
test_interrupts_between_enter_and_exit()
{
	local suffix

	# arm64, s390 and x86 call the _rcu forms from code that is not traced; powerpc the others.
	for suffix in _rcu ""; do
		graph >trace <<-EOF
			0 |vfs_read() {
			0 1 |  irq_enter$suffix();
			0 1 |  account();
			0 |  handler() {
			0 1 |    action();
			0 3 |  }
			0 |  irq_exit$suffix() {
			0 |    handle_softirqs() {
			0 1 |      net_rx_action();
			0 2 |    }
			0 3 |  }
			0 1 |  preempt_schedule_irq();
			0 1 |  rw_verify_area();
			0 20 |}
		EOF
		same "$(edges trace)" "1 [unknown] account hardirq
1 [unknown] handler hardirq
1 [unknown] irq_enter$suffix hardirq
1 [unknown] irq_exit$suffix hardirq
1 handle_softirqs net_rx_action softirq
1 handler action hardirq
1 irq_exit$suffix handle_softirqs hardirq
1 vfs_read rw_verify_area task"
	done
}

test_interrupts_by_the_kernels_mark()
{
	graph >trace <<-EOF
		0 |vfs_read() {
		0 |==========>
		1 1 |getpid();
		0 |  handler() {
		0 1 |    irq_enter();
		0 1 |    action();
		0 1 |    irq_exit();
		0 5 |  }
		0 |<==========
		0 1 |  rw_verify_area();
	EOF
	same "$(edges trace)" "1 [unknown] handler hardirq
1 handler action hardirq
1 handler irq_enter hardirq
1 handler irq_exit hardirq
1 vfs_read rw_verify_area task"
}

test_interrupts_by_the_flags()
{
	cat >trace <<-EOF
		 0)  ..... |               |  vfs_read() {
		 0)  d.h1. |               |    handler() {
		 0)  d.Z1. |   1.000 us    |      watchdog();
		 0)  d.h1. |   1.000 us    |      action();
		 0)  d.h1. |   3.000 us    |    }
		 0)  ..s1. |   1.000 us    |    net_rx_action();
		 0)  ..... |   1.000 us    |    rw_verify_area();
	EOF
	same "$(edges trace)" "1 [unknown] handler hardirq
1 [unknown] net_rx_action softirq
1 [unknown] watchdog nmi
1 handler action hardirq
1 vfs_read rw_verify_area task"
}

# With nofuncgraph-irqs the kernel still shows an interrupt's first call, and its last ones.
test_hidden_interrupts()
{
	printf '%s\n' '0 |vfs_read() {' \
		'0 1 |  '{irq_enter_rcu,__hrtimer_rearm_deferred,idle_cpu,rw_verify_area,idle_cpu}'();' | graph >trace
	same "$(edges trace)" "1 [unknown] __hrtimer_rearm_deferred hardirq
1 [unknown] idle_cpu hardirq
1 [unknown] irq_enter_rcu hardirq
1 vfs_read idle_cpu task
1 vfs_read rw_verify_area task"
}

test_return_addresses_give_sites()
{
	graph >trace <<-EOF
		0 |schedule(a=0x1) { /* <-pipe_read+0x1a/0x90 */
		0 |  pick_next() { /* <-__schedule+0x2b/0x700 */
		0 1 |    tail_called(); /* <-__schedule+0x2b/0x700 ret=0x0 */
		0 1 |    helper [ext4](); /* <-inner+0x3c/0x40 [ext4] */
		0 1 |    nameless(); /* <-0xffffffffc0001000 */
	EOF
	same "$(kmag report trace --by site | awk '/\+0x[1-9]/ { print $2, $3, $4 }' | sort)" "__schedule pick_next __schedule+0x2b
inner helper inner+0x3c
pipe_read schedule pipe_read+0x1a"
	has <(edges trace) "pick_next nameless" "pick_next tail_called"
	same "$(flow depth trace)" "0, 1, 2, 2, 2"
}

test_trace_cmd_layouts()
{
	sed 's/^/  cat-31  [002] .....  7.000010: /' >trace <<-EOF
		fgraph_retaddr_entry:              |  do_open(fd=3) /* <-do_syscall_64 */ {
		fgraph_retaddr_entry:   0.500 us   |    may_open(); /* <-path_openat */ (ret=0xfffffff3)
		funcgraph_exit:         2.000 us   |  } (ret=-13)
	EOF
	same "$(edges trace)" "1 do_syscall_64 do_open task
1 path_openat may_open task"
	same "$(flow task pid took_ns result trace)" "cat 31 2000 -13 (-EACCES?), cat 31 500 -13 (-EACCES?)"

	sed 's/^/  cat-31  [002]  7.000010: funcgraph_/' >raw <<-EOF
		entry:  func=0xffffffff81234560 depth=0
		entry:  func=0xffffffff81234780 depth=1
		exit:   func=0xffffffff81234780 depth=1 overrun=0 calltime=0x100 rettime=0x164
		exit:   func=0xffffffff81234560 calltime=a0 rettime=294 overrun=0 depth=0
	EOF
	kmag export raw -o raw.snap
	lacks raw.snap 81234
	has <(kmag report raw.snap) "2 calls" "leave out -R"
	same "$(flow depth function took_ns raw.snap)" "0 [unknown] 500, 1 [unknown] 100"
	exits 0 kmag report raw.snap --points
}

# vmlinux has a chksum_update too.
test_trace_dat_names_modules_and_tasks()
{
	local dat=$TOP/tests/traces/trace-cmd/graph.dat

	same "$(rows 1-2 "$dat" --module crc32c_generic)" "67 chksum_update"
	same "$(rows 2 "$dat" --module vmlinux)" crypto_shash_update
	same "$(rows 2,3,6,7 "$dat" --flow --limit 3 | xargs)" \
		"217 mkdir 0 ext4_mkdir 217 mkdir 1 crypto_shash_update 217 mkdir 2 chksum_update"
}

test_calls_in_order()
{
	cat >trace <<-EOF
		    5.000010 |   0)    cat-31     |               |  vfs_read() {
		    5.000010 |   0)    cat-31     |   0.700 us    |    first();
		    5.000010 |   0)    cat-31     |   0.200 us    |    second();
		    5.000012 |   1)     sh-30     |               |  vfs_write() {
		    5.000015 |   0)    cat-31     |   0.900 us    |    second();
		    5.000015 |   0)    cat-31     |   5.500 us    |  }
	EOF
	same "$(flow ns task depth function took_ns trace)" \
		"0 cat 0 vfs_read 5500, 0 cat 1 first 700, 700 cat 1 second 200, 2000 sh 0 vfs_write , 4600 cat 1 second 900"
	exits 0 kmag report trace --times --limit 2
	has <(tr -s ' ' <out) "1 5.50 µs 3.70 µs" "2 1.10 µs 1.10 µs 200 ns 900 ns"
	lacks out estimated
	same "$(rows 7 trace --flow --under vfs_read --function 'f*')" first
	kmag plot trace --latency latency.gp
	has latency.gp vfs_read
	kmag plot trace -o page.html
	has page.html "cat/31"
}

test_starts_without_timestamps()
{
	printf '%s\n' '0 |a() {' '0 2 |  b();' '0 3 |  c();' '0 9 |}' '0 1 |d();' | graph >trace
	same "$(flow ns function trace)" "0 a, 0 b, 2000 c, 9000 d"
	has <(kmag report trace --flow) "starts are estimated"
	lacks <(kmag report trace) estimated "wrong caller"
}

test_results_and_errors()
{
	graph >trace <<-EOF
		0 |__x64_sys_mount() {
		0 1 |  kmalloc(); /* = 0xffff888012345678 */
		0 1 |  strlen(); /* ret=0x10 */
		0 |  parse() {
		0 1 |    to_u32(); /* = -22 */
		0 2 |  } /* parse ret=0xffffffea */
		0 1 |  kfree();
		0 9 |} /* __x64_sys_mount = -22 */
	EOF
	same "$(flow result trace)" "-EINVAL, #1, 16, -EINVAL, -EINVAL, "
	has <(kmag report trace --errors) "mount(2) failed with -EINVAL, which arose in to_u32"
	kmag export trace -o errors.snap
	same "$(kmag report errors.snap --flow --errors)" "$(kmag report trace --flow --errors)"
	lacks errors.snap 12345678 "$((0xffff888012345678))"
}

test_a_snapshot_loses_nothing()
{
	local file view

	sed 's/^ *[0-9]*)//' "$TRACES/graph" >no-cpus
	for file in "$TRACES"/{graph,graph-layouts,graph-switch,report-graph} no-cpus; do
		kmag export "$file" --format snapshot >snap
		for view in "" --tree --flow --times; do
			same "$(kmag report snap $view)" "$(kmag report "$file" $view)"
		done
		has <(kmag report snap) "calls  function"
	done
	refuses 1 "has no plan" kmag trace --plan snap --dry-run
}

test_counting_takes_no_more_memory_for_more_calls()
{
	local copies

	awk 'BEGIN { for (i = 0; i < 50000; i++) print "0 |a() {\n0 1 |  b();\n0 2 |}" }' | graph >trace
	for copies in 1 8; do
		seq $copies | sed 's/.*/trace/' | xargs cat |
			/usr/bin/time -o $copies.kib -f %M "$TOP/build/bin/kmag" report - >out 2>err
	done
	has out "800,000 calls"
	holds "$(<8.kib) <= $(<1.kib) + 1024"
}

test_callees_that_outlast_their_caller_keep_their_place()
{
	cat >graph <<-EOF
		# tracer: function_graph
		    1.000000 |   0)               |  outer() {
		    1.000001 |   0) # 5000.000 us |    slow();
		    1.000002 |   0)   1.000 us    |    after();
		    1.000003 |   0) + 10.000 us   |  }
		    1.000020 |   0)   1.000 us    |  next();
	EOF
	same "$(rows 6,7 graph --flow | xargs)" "0 outer 1 slow 1 after 0 next"
}
