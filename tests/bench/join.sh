# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2154 # run.sh sets series and kernel

# measure warm|cold COMMAND...: the least seconds, and then the least KiB, of five runs.
measure()
{
	for _ in 1 2 3 4 5; do
		[ "$1" = warm ] || find "$kernel/usr/lib/debug" -type f -exec dd if={} iflag=nocache count=0 status=none \;
		/usr/bin/time -o "$out/time" -f '%e %M' "${@:2}" >/dev/null 2>&1
		cat "$out/time"
	done | awk 'NR == 1 || $1 < s { s = $1 } NR == 1 || $2 < k { k = $2 } END { print s, k }'
}

bench_kernel_join()
{
	local out=build/bench/$series object file cache ours our_kib theirs their_kib

	# shellcheck disable=SC2016 # for the guest's shell
	scripts/vm.sh --kernel "$kernel" --out "$out" -- bash -ec '
		insmod "$1/kmag/kmag.ko"
		build/workload tcp 200
		build/workload files 50 /tmp/file
		build/workload forks 20
		cat /sys/kernel/debug/kmag/edges >"$KMAG_OUT/snap"' bash "build/lab/$series"
	for object in $(objects_in "$out/snap"); do
		file=$(debug_file_of "$object" "$kernel/usr/lib/debug")
		[ -z "$file" ] || tests/sites.sh "$out/snap" "$object" "$file" | sed "s|^|$file |; s/\t.*//"
	done >"$out/addresses"

	echo "  the join of $(wc -l <"$out/addresses") sites, with repair, beside llvm-symbolizer on their addresses:"
	for cache in warm cold; do
		read -r ours our_kib < <(measure "$cache" build/bin/kmag report "$out/snap" --by site)
		read -r theirs their_kib < <(measure "$cache" sh -c "exec llvm-symbolizer <$out/addresses")
		echo "    $cache page cache: kmag $ours s and $((our_kib / 1024)) MiB, llvm-symbolizer $theirs s and $((their_kib / 1024)) MiB"
		target "kmag / llvm-symbolizer, time, $cache" "$ours / $theirs" '<=' 0.5
		target "kmag / llvm-symbolizer, memory, $cache" "$our_kib / $their_kib" '<' 1
		read -r ours _ < <(measure "$cache" env -C "$out" "$TOP/build/bin/kmag-plot" snap --filter net)
		echo "    kmag-plot --filter net, to both pictures: $ours s"
		target "kmag-plot / llvm-symbolizer, $cache" "$ours / $theirs" '<' 1
	done

	read -r theirs _ < <(measure warm env -C "$out" "$TOP/build/bin/kmag-plot" snap --filter net)
	read -r ours _ < <(KERNEL=$kernel without_debug_files measure warm env -C "$out" "$TOP/build/bin/kmag-plot" snap --filter net)
	echo "  kmag-plot --filter net: $ours s without debug files, and $theirs s with them"
	target "kmag-plot, without debug files / with them" "$ours / $theirs" '<=' 2

	file=$(debug_file_of vmlinux "$kernel/usr/lib/debug")
	read -r ours our_kib < <(measure warm build/bin/kmag symmap --vmlinux "$file" -o "$out/map")
	theirs=$(/usr/bin/time -f %e dwarfdump --print-info "$file" 2>&1 >/dev/null)
	echo "  symmap $ours s, dwarfdump $theirs s"
	target "dwarfdump / symmap" "$theirs / $ours" '>=' 20
	target "symmap, MiB" "$our_kib / 1024" '<' 500
}
