# SPDX-License-Identifier: GPL-2.0-only
#
# Check a BPF program's counts of the loop against kmag's. Print the calls that it saw, its
# functions, EQUAL/CHECKED pairs, and the percentages of calls unattached, recursive and dropped.
# The files are the kernel's symbols, the attached functions, BPF's pairs and kmag's pairs.

function hex(text,    i, value)
{
	for (i = 1; i <= length(text); i++)
		value = 16 * value + index("0123456789abcdef", substr(text, i, 1)) - 1
	return value
}

# The lower half of the address of "symbol" or "symbol+0xoffset".
function address(place,    part)
{
	split(place, part, /\+0x/)
	return hex(substr(symbol[part[1]], 9)) + hex(part[2])
}

# kprobe.multi's callee is the end of the hook, which lies in the function's first 16 bytes.
function pair(site, callee)
{
	return sprintf("%.0f %.0f", site, int(callee / 16))
}

FILENAME == ARGV[1] { symbol[$3] = $1; next }
FILENAME == ARGV[2] { attached[$1]; functions++; next }
FILENAME == ARGV[3] && NF == 2 { lost[$2] = $1; next }
FILENAME == ARGV[3] { counted[pair($2, $3)] += $1; seen += $1; next }

{ calls += $1 }
!($3 in attached) { unattached += $1; next }

# Nothing but the loop uses the network, so these counts are the same in every run. The margin is
# for the calls that a program misses while a task is preempted inside it.
$1 >= loops && $3 ~ /udp|^_*ip_|skb/ {
	checked++
	found = counted[pair(address($2), address($3))] + 0
	equal += found == $1
	if (found < 0.95 * $1 || found > 1.05 * $1) {
		print $2 " calls " $3 " " $1 " times, but BPF counted " found >"/dev/stderr"
		wrong++
	}
}

END {
	if (!checked)
		print "BPF is attached to none of the loop's network functions" >"/dev/stderr"
	if (wrong || !checked)
		exit 1
	percent = 100 / calls
	print seen, functions, equal "/" checked, unattached * percent,
		lost["recursion"] * percent, lost["dropped"] * percent
}
