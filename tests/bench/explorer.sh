# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

# renamed N <FILE: mimic another kernel's snapshot, by renaming all but the lock functions.
renamed()
{
	awk -v n="$1" 'function rename(i) { if ($i !~ /^(_raw_|-$|\[)/) $i = "k" n "_" $i }
		$2 == "kernel" && $1 == "#" { $0 = $0 " copy " n }
		/^[0-9]/ || $1 == "pair" { rename(4); rename(5) }
		$1 == "function" { rename(2) }
		$1 == "site" { rename(2); rename(5); for (i = 7; i < NF; i += 3) rename(i) }
		{ print }'
}

# time_explorer FILE: sets focus, answer, layout, ready and slowest, in milliseconds.
time_explorer()
{
	local figures

	figures=$(PATH=$PWD/build/bin:$PATH NODE_PATH=build/js/node_modules node tests/browser/bench.js "$1")
	read -r focus answer layout ready slowest <<<"$figures"
	echo "  $(total "$1" edges) edges and $(grep -c '^chain' "$1") chains: the first page after $ready ms, the slowest view $slowest ms;"
	echo "    a change of focus: dot alone $layout ms, the server's answer $answer ms, with the browser's work $focus ms"
}

bench_explorer()
{
	local out=build/bench/explorer first=${SERIES%% *} focus answer layout ready slowest once n

	echo "The explorer, in Chromium"
	# shellcheck disable=SC2016 # for the guest's shell
	scripts/vm.sh --kernel "$(scripts/kernel.sh --debug "$first")" --out "$out" -- bash -ec '
		insmod "$1/kmag/kmag.ko" chains=1
		build/workload tcp 200
		build/workload files 50 /tmp/file
		build/workload forks 20
		cat /sys/kernel/debug/kmag/edges >/run/snap
		cp /run/snap "$KMAG_OUT"' bash "build/lab/$first"
	build/bin/kmag merge "$out/snap" -o "$out/once.snap" 2>/dev/null
	for n in {1..9}; do
		renamed "$n" <"$out/once.snap" >"$out/copy$n.snap"
	done
	build/bin/kmag merge "$out/once.snap" "$out"/copy?.snap -o "$out/tenfold.snap" 2>/dev/null

	time_explorer "$out/once.snap"
	target "the answer to a change of focus / dot" "$answer / $layout" '<=' 1.5
	once=$focus
	time_explorer "$out/tenfold.snap"
	target "in the browser, ten times the edges / once" "$focus / $once" '<=' 3
}
