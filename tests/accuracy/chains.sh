# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Compares kmag's chains with the kernel's unwinder.

# twice NAME WORKLOAD...: run two copies of WORKLOAD at once; the checker's verdicts go to NAME.
twice()
{
	copy "$PARAMETERS/check" /dev/null
	workload "${@:2}" first &
	workload "${@:2}" second
	wait $!
	copy "$PARAMETERS/check" "$1"
}

guest_chains_agree_with_the_unwinder()
{
	local how

	load kmag_check chains=1
	echo 1 >"$PARAMETERS/check_calls"
	twice network tcp 10
	twice file files 20
	twice fork forks 2
	for how in 1 2; do
		echo $how >"$PARAMETERS/check_sabotage"
		copy "$PARAMETERS/check" /dev/null
		copy "$PARAMETERS/check" sabotage$how
	done
	echo 0 >"$PARAMETERS/check_calls"
	echo 0 >"$PARAMETERS/enable"
	holds "$(stat_of 0 counted) > 20000 && $(stat_of 1 counted) > 20000"
	cat "$EDGES" >snap
}

# verdicts FILE CONTEXT-PATTERN: count the chains that agree, lack a frame or have a false frame,
# and all chains.
verdicts()
{
	awk "\$1 ~ /^($2)\$/ { a += \$2; m += \$3; f += \$4; n += \$5 } END { print a, m, f, a + m + f + n }" "$1"
}

host_chains_agree_with_the_unwinder()
{
	local load context agree missing false all

	for load in network file fork; do
		for context in task 'softirq|hardirq'; do
			read -r agree missing false all < <(verdicts $load "$context")
			echo "figure: $load, ${context/*|*/interrupts}: $agree of $all agree; $missing lack a frame, $false have a false one"
			holds "$all >= 2000 && $agree >= 0.995 * $all && $missing + $false == 0" ||
				fail "$(cat $load)"
		done
	done
	read -r _ missing _ all < <(verdicts sabotage1 task)
	holds "$missing > $all / 2"
	read -r _ _ false all < <(verdicts sabotage2 task)
	holds "$false > $all / 2"

	chains_add_up snap
	lacks snap unchained
	# An interrupt's chains have their own root, so no timer tick lies beneath a system call.
	holds "$(calls snap hrtimer_interrupt) > 0"
	refuses 1 "no recorded path leads" with_debug_files kmag report snap --under '*sys_*to,*sys_open*' --above hrtimer_interrupt

	# One picture must show a packet's path from the sender, through a softirq, to the receiver.
	with_debug_files kmag plot snap --filter net --nodes 150 -o packet.dot
	same "$(arrows packet.dot | awk '{ to[$1] = to[$1] " " $2 }
		function visit(name,   n, next_ones) {
			if (!seen[name]++)
				for (n = split(to[name], next_ones, " "); n; n--)
					visit(next_ones[n])
		}
		END { visit("tcp_sendmsg"); print !!seen["tcp_v4_rcv"], !!seen["sk_wait_data"] }')" "1 1"
}
