#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# demo.sh SERIES: kmag's three lines around loopback TCP traffic. The first two run in a guest.
set -eu
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

kernel=$(scripts/kernel.sh --debug "$1")
out=${2:-build/demo}
plot=$PWD/build/bin/kmag-plot

say "booting Linux $(basename "$kernel") in QEMU"
# shellcheck disable=SC2016 # for the guest's shell
scripts/vm.sh --kernel "$kernel" --out "$out" -- bash -ec '
	cp "$1" build/workload "$(which cat)" /run
	cd /run
	PATH=/run:$PATH
	taskset -p 1 $$ >/dev/null
	PS4="guest# "
	set -x
	insmod kmag.ko cpumask=1
	workload tcp 20000
	cat /sys/kernel/debug/kmag/edges >snap
	{ set +x; } 2>/dev/null
	cp snap "$KMAG_OUT"' bash "build/lab/$1/kmag/kmag.ko"

cd "$out"
echo "host\$ kmag-plot snap --filter net" >&2
"$plot" snap --filter net
say "open $out/kmag-graph.svg and $out/kmag-histogram.svg in a browser"
