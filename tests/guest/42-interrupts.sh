# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2153
# Which interrupts a scope holds, and the context of an interrupt's first and last calls.

STEERING=/sys/class/net/lo/queues/rx-0/rps_cpus

# Code that only interrupts run: their entry and exit, the timer storm, and the packets.
ENTRY_AND_EXIT='^(fred_)?sysvec_|^common_interrupt|^do_interrupt_handler|irq_e(nter|xit)|hrtimer_rearm_deferred'
HANDLERS='^fix_storm_|^hrtimer_interrupt|^run_timer_softirq|^net_rx_action|^(tcp_v4|udp)_rcv'

# The command and the interrupts share CPU 0.
start_storm()
{
	taskset -p 1 $BASHPID >/dev/null
	workload tell 1 "$FIXTURE/run" storm &
	NOISE=($!)
	trap stop_noise EXIT
}

# A task on CPU 0 receives its packets itself. With RPS, those of one on CPU 1 interrupt CPU 0.
start_packets()
{
	local cpu

	SENDERS=()
	! kernel_has RPS || echo 1 >$STEERING
	for cpu in 0 1; do
		taskset -c $cpu workload mixed 100000000 &
		SENDERS+=($!)
	done
	NOISE+=("${SENDERS[@]}")
	kill -STOP "${SENDERS[@]}"
}

# record_getppid COUNT OPTION...: the senders run only during the command, or they would slow
# kmag down. The shell makes one call of getppid too.
record_getppid()
{
	record "${@:2}" -- sh -c 'kill -CONT "$@"; workload getppid $0; kill -STOP "$@"' $(($1 - 1)) "${SENDERS[@]}"
	same "$(getppids snap)" "$1"
}

stop_noise()
{
	kill -KILL "${NOISE[@]}"
	wait "${NOISE[@]}" 2>/dev/null || true
	! kernel_has RPS || echo 0 >$STEERING
	trap - EXIT
}

# hook_everything [PARAMETER...]: do it before the noise, which makes it slow under emulation.
# kmag record then borrows the hook.
hook_everything()
{
	load kmag "$@"
	echo 0 >"$PARAMETERS/enable"
}

# edges_of FILE REGEX [AWK-CONDITION]: print the edges whose caller or callee matches.
edges_of()
{
	awk -v names="$2" "/^[0-9]/ && (\$4 ~ names || \$5 ~ names) && (${3:-1}) { print \$1, \$3, \$4, \$5 }" "$1"
}

# has_packets FILE
has_packets()
{
	kernel_has PREEMPT_RT || ! kernel_has RPS || [ "$(calls "$1" udp_rcv)" -gt 0 ]
}

# has_no_interrupts OPTION...
has_no_interrupts()
{
	local count=2500 storm=0

	# Find a command that is long enough to be hit by them all, and far more often than it wakes
	# a task itself. hardirq context asks for them.
	while [ "$storm" -lt 100 ] || ! has_packets snap; do
		count=$((count * 4))
		holds "$count < 1e8"
		record_getppid $count "$@" --context task,softirq,hardirq
		storm=$(calls snap fix_storm_timer)
	done
	mv snap all
	record_getppid $count "$@"
	same "$(edges_of snap "$ENTRY_AND_EXIT|$HANDLERS")" ""

	same "$(edges_of all "$ENTRY_AND_EXIT" '$3 != "hardirq"')" ""
	same "$(calls all irq_enter_rcu)" "$(calls all irq_exit_rcu)"
	holds "$(calls all irq_enter_rcu) > 0"
	# Under PREEMPT_RT, the exit of each interrupt wakes a thread to run its softirqs. The
	# command's own unlocks wake others there too.
	holds "$(calls snap try_to_wake_up) - $(calls snap wake_up_state '$4 ~ /^rt_mutex_/') < $storm / 2"
	kernel_has PREEMPT_RT || holds "$(calls all fix_storm_tasklet) > 0"
}

guest_a_command_holds_no_interrupt()
{
	hook_everything
	start_storm
	start_packets
	has_no_interrupts
	stop_noise
}

guest_nor_do_its_chains()
{
	hook_everything chains=1
	start_storm
	start_packets
	has_no_interrupts --chains
	stop_noise
	chains_add_up all
	chains_add_up snap
}

# With few functions hooked, most of what follows an interrupt is not seen, and it must not be
# taken for part of the interrupt.
guest_few_functions_with_each_engine()
{
	local engine few='*sys_getppid,*idle_cpu,*_softirq*,fix_storm_*'

	load kmag enable=0
	start_storm
	for engine in callback direct; do
		ENGINE=$engine record --function "$few" -- workload getppid 300000
		same "$(getppids snap)" 300000
		same "$(edges_of snap "$ENTRY_AND_EXIT|$HANDLERS")" ""
	done
	stop_noise
}

guest_the_whole_system_has_their_context()
{
	local count=0 preempt=/sys/kernel/debug/sched/preempt model=

	# Only a preemptible kernel checks for a reschedule at the end of an interrupt.
	! grep -qs '(voluntary)' $preempt || model=voluntary
	[ -z "$model" ] || echo full >$preempt
	load kmag 'functions=irq_e*_rcu,*idle_cpu,*resched*,*sys_getppid'
	echo 0 >"$FIXTURE/hardirqs"
	start_storm
	while [ "$(counter hardirqs)" -lt 300 ]; do
		workload getppid 100000
		count=$((count + 100000))
	done
	stop_noise
	cat "$EDGES" >snap
	[ -z "$model" ] || echo $model >$preempt
	same "$(getppids snap '$3 == "task"')" $count
	same "$(edges_of snap "$ENTRY_AND_EXIT" '$3 != "hardirq"')" ""
	holds "$(calls snap irq_enter_rcu) > 0"
	! kernel_has X86 || holds "$(calls snap raw_irqentry_exit_cond_resched '$3 == "hardirq"') > 0"
}

prepare_a_trace_holds_no_interrupt()
{
	kmag trace --dry-run --vmlinux "$VMLINUX" --function 'irq_enter_rcu,*idle_cpu,tasklet_action,icmp_rcv' -o plan
}

guest_a_trace_holds_no_interrupt()
{
	local trace=(kmag trace --no-resolve -o snap --plan "$PREPARED/a_trace_holds_no_interrupt/plan")

	load kmag enable=0
	start_storm
	"${trace[@]}" -- sh -c 'workload getppid 100000; workload pings 10'
	same "$(edges_of snap "$ENTRY_AND_EXIT|^tasklet_action")" ""
	same "$(calls snap icmp_rcv)" 20
	"${trace[@]}" --context task,softirq,hardirq -- workload getppid 100000
	stop_noise
	holds "$(calls snap irq_enter_rcu) > 0"
	same "$(edges_of snap "$ENTRY_AND_EXIT" '$3 != "hardirq"')" ""
}

guest_a_scope_holds_the_softirqs_that_it_raises()
{
	local hooks=(--function 'icmp_rcv,udp_rcv,fix_*_tasklet') chains

	load kmag enable=0
	taskset -p 1 $BASHPID >/dev/null
	for chains in "" --chains; do
		record "${hooks[@]}" $chains -- workload tell 1 "$FIXTURE/run" "tasklets 100"
		same "$(calls snap fix_own_tasklet '$3 == "softirq"') $(total snap calls)" "100 100"
	done
	chains_add_up snap

	start_storm
	workload mixed 100000000 &
	NOISE+=($!)
	kill -STOP $!
	record "${hooks[@]}" -- sh -c 'kill -CONT $0; for i in 1 2 3 4; do workload pings 10; done; kill -STOP $0' $!
	same "$(calls snap icmp_rcv '$3 == "softirq"')" 80
	# Where softirqs wait for a thread, one run of the handler may serve both tasks.
	[ "$(calls snap udp_rcv)" = 0 ] || has snap "also did work for others"

	record "${hooks[@]}" -- workload tell 3 "$FIXTURE/run" tasklets-shared
	stop_noise
	same "$(calls snap fix_own_tasklet) $(calls snap fix_storm_tasklet)" "3 3"
	has snap "# warning 3 of the scope's softirqs also did work for others"
}

guest_ksoftirqd_holds_the_softirqs_that_it_runs()
{
	load kmag enable=0
	start_recording --pid "$(pgrep -x ksoftirqd/0)" --function fix_own_tasklet
	fixture 0 tasklets 100
	stop_recording
	holds "$(calls snap fix_own_tasklet) > 50"
}
