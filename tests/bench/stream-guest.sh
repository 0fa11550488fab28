#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# stream-guest.sh LAB: leave "stream", with each call of a varied load; see tests/modules/stream.h.
. tests/lib.sh
. tests/guest-lib.sh
set -e -o pipefail

enter_guest "$1"
cd /run
load kmag_stream
echo 1 >/sys/module/kmag_stream/parameters/enable
workload tcp 300
workload files 300 /run/file
workload forks 10
workload mixed 300 >/dev/null
echo 0 >/sys/module/kmag_stream/parameters/enable
cat /sys/kernel/debug/kmag_stream >stream
cp stream "$KMAG_OUT"
