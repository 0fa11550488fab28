#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# stream-guest.sh LAB: leave "stream", with the callee and the site of each call of a varied load.
. tests/lib.sh
. tests/guest-lib.sh
set -e -o pipefail

enter_guest "$1"
cd /run
echo 65536 >"$TRACING/buffer_size_kb"
echo 1 >"$TRACING/options/raw"
echo 0 >"$TRACING/options/context-info"
echo function >"$TRACING/current_tracer"
echo >"$TRACING/trace"
workload tcp 300
workload files 300 /run/file
workload forks 10
workload mixed 300 >/dev/null
echo 0 >"$TRACING/tracing_on"
cat "$TRACING/trace" >stream
cp stream "$KMAG_OUT"
