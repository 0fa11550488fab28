#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# ftrace-guest.sh LAB: print NAME=NUMBER lines for the ftrace engine and for trace-cmd. Both log
# the whole system, into buffers of one size.
. tests/lib.sh
. tests/guest-lib.sh
. tests/bench/cost-lib.sh
set -e -o pipefail

BUFFER_KIB=4096 ROUND_TRIPS=16000

enter_guest "$1"
cp "$(command -v trace-cmd)" /usr/bin/time /run/lab
cd /run

# peak_kib ROUND-TRIPS: record into "snap", and print kmag's peak memory.
peak_kib()
{
	command time -f %M -o peak kmag record --engine ftrace --buffer ${BUFFER_KIB}K --all --no-resolve \
		-o snap -- workload tcp "$1" >/dev/null 2>&1
	cat peak
}

say short_kib "$(peak_kib $((ROUND_TRIPS / 8)))"
say long_kib "$(peak_kib $ROUND_TRIPS)"
echo "events=$(($(total snap calls) + $(total snap dropped)))"
say kmag_lost "100 * $(total snap dropped) / ($(total snap calls) + $(total snap dropped))"

trace-cmd record -p function -b $BUFFER_KIB -o trace.dat workload tcp $ROUND_TRIPS >/dev/null 2>&1
say trace_cmd_bytes "$(stat -c %s trace.dat)"
trace-cmd dump --options trace.dat | awk -F ': ' '
	/^(overrun|commit overrun|dropped events):/ { lost += $2 }
	/^read events:/ { read += $2 }
	END { print "trace_cmd_lost=" 100 * lost / (lost + read) }'
