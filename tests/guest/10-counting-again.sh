# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2153
# Counts must be exact. Hooking the whole kernel takes seconds, so a case may check several things.

guest_every_call_on_every_cpu()
{
	local cpu

	load kmag
	for cpu in 0 1; do
		taskset -c $cpu workload getppid 1000000 &
	done
	wait
	cat "$EDGES" >snap
	for cpu in 0 1; do
		same "$(getppids snap "\$2 == $cpu")" 1000000
		same "$(stat_of $cpu dropped)" 0
		holds "$(stat_of $cpu bytes) <= 4 * 1024 * 1024"
	done

	echo 1 >"$PARAMETERS/reset"
	fixture 1 rare 2500000
	cat "$EDGES" >rare
	same "$(calls rare fix_rare) $(calls rare fix_hit) $(calls rare fix_leaf)" "1 5000000 5000000"
	same "$(calls rare fix_rare '$4 ~ /^run_rare\+/ && $2 == 1 && $3 == "task"')" 1

	# kmag record on all functions borrows the parameters' paused hook, but counts separately.
	echo 0 >"$PARAMETERS/enable"
	record --pairs --entries 8192 -- workload tell 1 "$FIXTURE/run" "calls 70"
	same "$(head -n 100 "$TRACING/enabled_functions" | matches -c ' (1) ')" 100
	echo 1 >"$PARAMETERS/enable"
	fixture 1 calls 3
	same "$(calls snap fix_leaf) $(calls "$EDGES" fix_leaf)" "70 5000003"

	# A recording of fewer functions cannot borrow that hook.
	echo 0 >"$PARAMETERS/enable"
	record --function fix_leaf -- workload tell 1 "$FIXTURE/run" "calls 70"
	same "$(total snap calls)" 70
}

guest_smallest_table()
{
	prepare_parking
	load kmag cpus=1 entries=16 'functions=tcp_*,fix_*'
	taskset -c 1 workload tcp 10
	fixture 1 park 50000 &
	wait_parked 1
	copy "$EDGES" before
	release 1
	wait_parked 2
	copy "$EDGES" snap
	release 2
	wait $!

	same $(($(total snap calls) + $(total snap dropped) - $(total before calls) - $(total before dropped))) 100000
	same "$(total snap edges) $(stat_of 1 edges) $(stat_of 1 advised_entries)" "16 16 65536"
	holds "$(total snap dropped) >= 100000 && $(stat_of 1 dropped) >= $(total snap dropped)"
	has snap "use entries=65536"
}

host_smallest_table()
{
	local format file

	for format in table tsv json; do
		kmag report snap --format $format >"both.$format" 2>&1
		has "both.$format" "dropped" "entries=65536"
	done
	kmag-plot snap 2>err
	for file in err kmag-graph.svg kmag-histogram.svg; do
		has $file "dropped because the tables were full" "entries=65536"
	done
}

# range_of FUNCTION: its address and size, in hex.
range_of()
{
	local start next

	read -r start next < <(grep -F '[kmag]' /proc/kallsyms | grep -vE '__(pfx|cfi)_' | sort |
		grep -A 1 -w "$1" | cut -d ' ' -f 1 | xargs)
	printf '%s %x\n' "$start" $((0x$next - 0x$start))
}

# interrupts_inside ENGINE FUNCTION INSTRUCTIONS [PARAMETER]: counts must stay exact when FUNCTION is
# interrupted. Its fast path has at least INSTRUCTIONS instructions.
interrupts_inside()
{
	local start size name least=$3 calls=10000000

	for name in hardirqs softirqs nmis inside unwound; do
		echo 0 >"$FIXTURE/$name"
	done
	# A call gets through the whole fast path of chains only if its caller is hooked too.
	load kmag engine="$1" functions=fix_hit,fix_leaf "${@:4}"
	read -r start size < <(range_of "$2")

	fixture 0 timer $calls "$start" "$size"
	holds "$(counter inside) >= 10"
	echo "figure: $(counter inside) of $(counter hardirqs) interrupts arrived inside $2"

	# Only x86 handles breakpoints as NMIs.
	if kernel_has X86; then
		echo 0 >"$FIXTURE/inside"
		fixture 0 breakpoints 3 "$start" "$size"
		calls=$((calls + 3 * 0x$size))
		holds "$(counter inside) >= $least"
		same "$(counter unwound)" "$(counter nmis)"
		echo "figure: an NMI arrived at each of $(counter inside) instructions of $2"
	fi

	cat "$EDGES" >snap
	same "$(calls snap fix_leaf '$3 == "task"')" $calls
	for name in hardirq softirq nmi; do
		same "$(calls snap fix_leaf "\$3 == \"$name\"")" "$(counter ${name}s)"
	done
}

guest_interrupts_inside_the_callback()
{
	interrupts_inside callback kmag_hook_call 20
}

guest_interrupts_inside_the_trampoline()
{
	needs_direct_engine
	interrupts_inside direct kmag_direct_trampoline 18
}

guest_interrupts_inside_the_callback_for_chains()
{
	interrupts_inside callback kmag_chain_callback 50 chains=1
	chains_add_up snap
}

guest_interrupts_inside_the_trampoline_for_chains()
{
	needs_direct_engine
	interrupts_inside direct kmag_chain_trampoline 50 chains=1
	chains_add_up snap
}

guest_ftrace_switched_off()
{
	workload tell 1 /proc/sys/kernel/ftrace_enabled 0 2>err || {
		has err "not supported"
		skip "this kernel's ftrace cannot be switched off"
	}
	exits 1 load kmag functions=fix_leaf
	echo 1 >/proc/sys/kernel/ftrace_enabled
	dmesg >log
	has log "sysctl kernel.ftrace_enabled=1"

	load kmag functions=fix_leaf
	exits 1 workload tell 1 /proc/sys/kernel/ftrace_enabled 0
	has err "busy"
	fixture 0 calls 100
	same "$(calls "$EDGES" fix_leaf)" 100
}

# Record known calls, for host_second_boot to compare between the two boots.
guest_second_boot()
{
	load kmag functions='tcp_*,s_next'
	workload tcp 3
	fixture 0 names
	cat "$EDGES" >snap
	grep -w register_ftrace_function /proc/kallsyms >anchor
}

# sites_of BOOT OPTION...
sites_of()
{
	rows 2-6 "../../$1/second_boot/snap" --by site --function tcp_sendmsg,tcp_connect,tcp_v4_connect,s_next \
		--debug-dir "$KERNEL" --debug-dir "$LAB/fixtures" --hide 'tcp_send_*,tcp_rate_*' "${@:2}" | sort -u
}

host_second_boot()
{
	local boot

	# Only one boot has retpolines, and without them a call through a pointer is shorter.
	for boot in default full; do
		sites_of $boot --indirect >pointers
		has pointers "__inet_stream_connect tcp_v4_connect net/ipv4/af_inet.c"
		sites_of $boot | grep -vxFf pointers >$boot.sites
		cut -d ' ' -f 1-4 pointers >>$boot.sites
	done
	# KASLR picks from some 500 addresses, so two boots may get the same one by chance.
	echo "figure: the anchor was at $(cut -c 9-16 anchor) and at $(cut -c 9-16 ../../full/second_boot/anchor)"
	has default.sites "tcp_sendmsg_locked net/ipv4/tcp.c" "fix_second s_next"
	same "$(cat full.sites)" "$(cat default.sites)"
}
