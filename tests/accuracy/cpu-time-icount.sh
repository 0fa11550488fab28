# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Samples of CPU time, against known shares and against perf. A nanosecond is an instruction.

# own_times FILE: print "NANOSECONDS FUNCTION" for the CPU time in each function itself.
own_times()
{
	with_debug_files rows 8,2 "$1" --weight cpu 2>/dev/null | awk 'NF == 2 { print $2, $1 }'
}

# sample_both_ways COMMAND COMMAND: record the fixture's first into "timer", and its second into "tick".
sample_both_ways()
{
	record --module kmag_fixture -- workload tell 1 "$FIXTURE/run" "$1" 2>/dev/null
	mv snap timer
	record --module kmag_fixture --all --times -- workload tell 1 "$FIXTURE/run" "$2" 2>/dev/null
	mv snap tick
}

guest_known_shares()
{
	# Rounds that are shorter than a tick can keep step with it.
	sample_both_ways "spins 4000" "spins 16 0x100"
}

host_known_shares()
{
	local source three one two

	for source in timer tick; do
		read -r three one two < <(own_times $source | awk '{ ns[$2] = $1 }
			END { print ns["spin_three"], ns["spin_one"], ns["spin_unhookable"] }')
		echo "figure: by the $source: $(awk "BEGIN { printf \"%.2f : 1 : %.2f\", $three / $one, $two / $one }") for 3 : 1 : 2"
		holds "$three / $one > 2.7 && $three / $one < 3.3 && $two / $one > 1.8 && $two / $one < 2.2"
	done
	same "$(with_debug_files rows 2,3 timer --by edge --weight cpu --function spin_unhookable 2>/dev/null)" \
		"spin_beneath spin_unhookable"
}

guest_interrupts_off()
{
	sample_both_ways "long-spins 50" "long-spins 50"
}

host_interrupts_off()
{
	local source off on

	for source in timer tick; do
		read -r off on < <(own_times $source | awk '{ ns[$2] = $1 }
			END { print ns["spin_with_irqs_off"], ns["spin_with_irqs_on"] }')
		echo "figure: by the $source: $(awk "BEGIN { printf \"%.2f : 1\", $on / $off }") for 3 : 1, the latter with interrupts off"
		holds "$on / $off > 2.7 && $on / $off < 3.3"
	done
}

guest_shares_agree_with_perf()
{
	local files=(workload files 40000 /run/file)

	kernel_has X86 || skip "the arm64 guest has no perf"
	perf record -q -e cpu-clock:k -c 499000 -o /run/perf.data -- "${files[@]}"
	perf script -i /run/perf.data -F ip,sym | awk '{ print $2 }' >sampled
	record -- "${files[@]}" 2>/dev/null
}

host_shares_agree_with_perf()
{
	own_times snap >own
	# Both as "PERCENT FUNCTION", with clones folded as kmag does.
	awk 'FILENAME == "sampled" { sub(/\..*/, ""); theirs[$1]++; names[$1]; nr++; next }
		{ ours[$2] += $1; names[$2]; ns += $1 }
		END { for (name in names) print 100 * theirs[name] / nr, 100 * ours[name] / ns, name }' sampled own >shares
	{
		sort -grk 1 shares | sed -n 1,10p
		sort -grk 2 shares | sed -n 1,10p
	} >largest
	awk '{ off = $1 > $2 ? $1 - $2 : $2 - $1 } off >= most { most = off; name = $3 } END { print most, name }' largest >worst
	read -r most name <worst
	echo "figure: the ten largest shares differ from perf's by at most $most points, in $name"
	holds "$(wc -l <sampled) > 1000 && $most <= 5"
}

# A task that stays in user mode makes calls only when an interrupt hits it. A sampler's interrupt
# every millisecond would multiply those of the tick.
guest_samples_add_no_call()
{
	local options functions='*_to_user*,*hrtimer*,*irq*,*sys_getppid'

	! kernel_has X86 || functions+=',fpregs_*,*apic*'
	fix_addresses
	for options in "--times" "--chains"; do
		record --engine callback $options --function "$functions" -- workload computes 1000 2>/dev/null
		mv snap "snap$options"
	done
}

host_samples_add_no_call()
{
	local samples with without

	samples=$(awk '$1 == "account" && $2 == "all" { n += $5 } END { print n }' snap--times)
	with=$(total snap--times calls) without=$(total snap--chains calls)
	echo "figure: $with calls with $samples samples, and $without without"
	holds "$samples > 1500 && $with - $without < 0.02 * $samples"
}
