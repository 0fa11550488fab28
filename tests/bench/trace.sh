# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2154 # the guest's figures

# Each of these runs once in a loop of "workload mixed", and none calls another.
TRACED=vfs_read,vfs_write,udp_sendmsg,udp_recvmsg,do_mmap,do_sys_openat2

# Print "FUNCTION VARIABLE" for the scalars and pointers that perf lists on entry. perf shows arrays
# as pointers; of those, only __func__ is left out here.
perf_variables()
{
	local name

	for name in "${@:2}"; do
		perf probe -m "$1" -V "$name" 2>/dev/null || true
	done | awk -F '\t' '
		/^Available variables at / { name = $0; sub(/.* /, "", name) }
		NF == 4 && $4 != "__func__" && ($3 ~ /\*$/ || $3 !~ /^(struct|union) /) { print name, $4 }' | sort -u
}

# Compare on ext4.ko: perf reads the whole debug file for each function, a second each for vmlinux.
compare_variables()
{
	local vmlinux=$1 work=$2 ext4 name names

	ext4=$(find "${vmlinux%/boot/*}" -name ext4.ko)
	# Take 200 functions, evenly spread over those with a unique name.
	mapfile -t names < <(objdump -t -j .text "$ext4" | awk '$3 == "F" { print $NF }' | sort |
		uniq -u | grep -vE '^_|\.' | awk '{ all[NR] = $0 } END { for (i = 1; i <= 200; i++) print all[int(i * NR / 201)] }')
	perf_variables "$ext4" "${names[@]}" >"$work/perf"
	for name in "${names[@]}"; do
		build/bin/kmag trace --dry-run --vmlinux "$vmlinux" --debug-dir "${ext4%/*}" --module ext4 \
			--at "$name" --vars '*' --format tsv 2>/dev/null || true
	done | awk -F '\t' '$9 == "" { print $1, $7 }' | sort -u >"$work/kmag"
	echo "  perf probe -V lists $(wc -l <"$work/perf") scalars and pointers in ${#names[@]} functions"
	target "per cent of those that kmag can read" \
		"100 * $(comm -12 "$work/perf" "$work/kmag" | wc -l) / $(wc -l <"$work/perf")" '>=' 90
}

bench_kernel_trace()
{
	local vmlinux=$kernel/usr/lib/debug/boot/vmlinux-${kernel##*/} work=$TOP/build/bench/trace

	mkdir -p "$work"
	compare_variables "$vmlinux" "$work"

	build/bin/kmag trace --dry-run --vmlinux "$vmlinux" --function $TRACED -o "$work/plan" 2>/dev/null
	build/bin/kmag trace --dry-run --vmlinux "$vmlinux" --function $TRACED --under vfs_fsync \
		-o "$work/plan-under" 2>/dev/null
	eval "$(scripts/vm.sh --kernel "$kernel" --icount -- \
		tests/bench/trace-guest.sh "build/lab/$series" "$work/plan" $TRACED)"
	echo "  guest instructions added to each traced call:"
	printf '    %-50s %7.1f\n' "kmag trace, with arguments and result" "$kmag_trace" \
		"kmag trace, outside the function of --under" "$kmag_outside" \
		"bpftrace, kprobe and kretprobe into a histogram" "$bpftrace"
	target "bpftrace / kmag trace" "$bpftrace / $kmag_trace" '>' 1
	target "a call outside --under / a traced one" "$kmag_outside / $kmag_trace" '<=' 0.333
	target "per cent of 10 ms naps in the bucket from 10 ms" "$naps_in_bucket" '>=' 100
}
