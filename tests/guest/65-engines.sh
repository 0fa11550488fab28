# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2153
# Compares the two engines. "make test ENGINE=callback" runs all other tests with the callback.

KNOWN_FUNCTIONS='fix_*,path_*,tail_*,many_*,__task_pid_nr_ns'

# known_edges NAME: make calls that are the same on every run, and save their edges in NAME.
known_edges()
{
	local command

	echo 1 >"$PARAMETERS/reset"
	for command in "calls 1000" "paths 10" "tails 10" "edges 2"; do
		workload tell 1 "$FIXTURE/run" "$command"
	done
	workload getppid 500
	awk '/^[0-9]/ && ($7 ~ /^kmag_fixture/ || $4 ~ /sys_getppid/) { n[$3 " " $4 " " $5] += $1 }
		END { for (edge in n) print n[edge], edge }' "$EDGES" | sort >"$1"
}

# How many functions call one of the direct engine's trampolines.
direct_functions()
{
	grep -cE 'kmag_(direct|chain)_trampoline' "$TRACING/enabled_functions" || true
}

# How many functions are hooked, apart from those by which kmag follows interrupts.
counted_functions()
{
	grep -cvE '^(irq_e(nter|xit)_rcu|__hrtimer_rearm_deferred|raw_irqentry_exit_cond_resched) ' \
		"$TRACING/enabled_functions"
}

# The engine that kmag must choose on this kernel, unless it is told to use the callback.
cheapest_engine()
{
	if kernel_has X86 && ! kernel_has PREEMPT_RT; then
		echo direct
	else
		echo callback
	fi
}

# counted_by ENGINE SNAPSHOT HOOKS: the snapshot names ENGINE, and so does ftrace's list HOOKS.
counted_by()
{
	local own

	same "$(grep '^# engine' "$2")" "# engine $1"
	own=$(grep -A 1 '^fix_leaf ' "$3" | matches -cE 'kmag_(direct|chain)_trampoline')
	same "$((own > 0))" "$([ "$1" = direct ] && echo 1 || echo 0)"
	same "$(calls "$2" fix_leaf)" 10
}

# The default is the cheapest engine. Only a direct engine that was asked for is missed aloud.
guest_the_choice_of_engine()
{
	local ENGINE chains used notes

	for chains in '' 1; do
		for ENGINE in '' direct callback; do
			used=$(cheapest_engine) notes=0
			[ "$ENGINE" != callback ] || used=callback
			[ "${ENGINE:-$used}" = "$used" ] || notes=1

			dmesg >log
			load kmag functions=fix_leaf ${chains:+chains=1}
			fixture 0 calls 10
			counted_by "$used" "$EDGES" "$TRACING/enabled_functions"
			same "$(<"$PARAMETERS/engine") $(stat_of 0 engine) $(stat_of 0 counted)" "$used $used 10"
			same "$(dmesg | tail -n +$(($(wc -l <log) + 1)) | matches -c 'using the callback')" $notes

			echo 0 >"$PARAMETERS/enable"
			exits 0 record --function fix_leaf ${chains:+--chains} -- \
				sh -c "workload tell 1 $FIXTURE/run 'calls 10'; cat $TRACING/enabled_functions"
			counted_by "$used" snap out
			same "$(matches -c 'needs x86-64 without PREEMPT_RT; using the callback' err)" $notes
			rmmod kmag
		done
	done
	refuses 2 "callback, direct" kmag record --engine fast
}

# The paused hook serves larger and smaller tables than its own, and then its own again.
guest_a_borrowed_hook_serves_any_size_of_table()
{
	local entries

	load kmag entries=16384
	echo 0 >"$PARAMETERS/enable"
	for entries in 1048576 4096; do
		record --pairs --entries $entries -- workload getppid 20000
		same "$(getppids snap) $(total snap dropped)" "20000 0"
		# An engine of its own would have unhooked the kernel when it ended.
		holds "$(head -n 100 "$TRACING/enabled_functions" | wc -l) == 100"
	done
	echo 1 >"$PARAMETERS/reset"
	echo 1 >"$PARAMETERS/enable"
	fixture 0 calls 20000
	same "$(calls "$EDGES" fix_leaf)" 20000
}

# The fixture's chains, as lines of "CALLS CALLER CALLEE..." from the outermost call.
known_chains()
{
	awk '$1 == "pair" { pair[$2] = $4 " " $5; known[$2] = $7 ~ /^kmag_fixture/ }
		$1 == "chain" && known[$4] {
			path[$2] = path[$3] " " pair[$4]
			for (i = 8; i <= NF; i++) { split($i, count, ":"); n[path[$2]] += count[2] }
		}
		END { for (chain in n) print n[chain] chain }' "$EDGES" | sort
}

guest_engines_agree_on_chains()
{
	local ENGINE

	needs_direct_engine
	for ENGINE in callback direct; do
		load kmag chains=1 "functions=$KNOWN_FUNCTIONS"
		known_edges $ENGINE.edges
		known_chains >$ENGINE.chains
		rmmod kmag
	done
	holds "$(wc -l <callback.chains) > 300"
	diff callback.edges direct.edges
	diff callback.chains direct.chains
}

guest_engines_agree()
{
	local all tracer

	needs_direct_engine
	load kmag engine=callback "functions=$KNOWN_FUNCTIONS"
	same "$(direct_functions)" 0
	known_edges callback
	rmmod kmag
	holds "$(wc -l <callback) > 300"

	load kmag engine=direct "functions=$KNOWN_FUNCTIONS"
	all=$(counted_functions)
	same "$(direct_functions)" "$all"
	known_edges direct
	diff callback direct

	echo fix_leaf path_middle >"$TRACING/set_ftrace_filter"
	for tracer in function function_graph; do
		echo $tracer >"$TRACING/current_tracer"
		same "$(direct_functions)" $((all - 2))
		known_edges $tracer
		has <(head -n 100 "$TRACING/trace") fix_leaf
		echo nop >"$TRACING/current_tracer"
	done
	echo >"$TRACING/set_ftrace_filter"
	same "$(direct_functions)" "$all"
	diff callback function
	diff callback function_graph
}

guest_direct_engine_in_a_later_module()
{
	needs_direct_engine
	load kmag_twin
	load kmag engine=direct functions=work
	rmmod kmag_twin
	load kmag_twin
	same "$(direct_functions)" "$(counted_functions)"
	same "$(calls "$EDGES" work '$7 ~ /^kmag_twin/')" 7
}

guest_direct_engine_beside_bpf()
{
	local file record=(kmag record --engine direct --no-resolve --function '__task_pid_nr_ns,*sys_getppid')

	load kmag enable=0
	holds "$(fentry __task_pid_nr_ns "${record[@]}" -o before -- workload getppid 500) >= 500"
	holds "$("${record[@]}" -o after -- fentry __task_pid_nr_ns workload getppid 500) >= 500"
	for file in before after; do
		same "$(getppids $file) $(calls $file __task_pid_nr_ns '$4 ~ /sys_getppid/')" "500 500"
	done
}
