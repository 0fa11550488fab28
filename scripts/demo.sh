#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# demo.sh SERIES [DIR]: record loopback TCP traffic in a guest, and draw it into DIR. It records
# once with insmod and cat, as the README begins, and once with call chains.
set -eu
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

kernel=$(scripts/kernel.sh "$1")
out=${2:-build/demo}
plot=$PWD/build/bin/kmag-plot

say "booting Linux $(basename "$kernel") in QEMU"
# shellcheck disable=SC2016 # for the guest's shell
scripts/vm.sh --kernel "$kernel" --out "$out" -- bash -ec '
	mkdir /run/demo
	cp "$1" build/workload build/bin/kmag "$(which cat)" /run/demo
	cd /run/demo
	PATH=$PWD:$PATH
	taskset -p 1 $$ >/dev/null
	PS4="guest# "
	set -x
	insmod kmag.ko cpumask=1
	workload tcp 20000
	cat /sys/kernel/debug/kmag/edges >snap
	rmmod kmag
	kmag record --ko kmag.ko --no-resolve --chains -o chains -- workload tcp 2000
	{ set +x; } 2>/dev/null
	cp snap chains "$KMAG_OUT"' bash "build/lab/$1/kmag/kmag.ko"

scripts/kernel.sh --debug "$1" >/dev/null
cd "$out"
echo "host\$ kmag-plot snap --filter net" >&2
"$plot" snap --filter net
echo "host\$ kmag-plot chains --filter net -o kmag-packet.svg --flame kmag-flame.svg" >&2
"$plot" chains --filter net -o kmag-packet.svg --flame kmag-flame.svg
say "open $out/kmag-{graph,histogram,packet,flame}.svg in a browser"
