#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# trace-guest.sh LAB PLAN FUNCTIONS: print NAME=FIGURE lines. PLAN-under adds a root that never runs.
# There is one CPU, so the time of a loop includes what the tracer's own process does meanwhile.
. tests/lib.sh
. tests/guest-lib.sh
set -e -o pipefail

enter_guest "$1"
cd /run
LOOPS=20000
calls=$((LOOPS * $(tr , '\n' <<<"$3" | wc -l)))

report()
{
	awk "BEGIN { print \"$1=\" ($2 - $plain) / $calls }"
}

fix_addresses
sleep 3
workload mixed 100 >/dev/null
plain=$(workload mixed $LOOPS)

took=$(kmag trace --ko /run/lab/kmag.ko --no-resolve --plan "$2" -o snap -- workload mixed $LOOPS 2>/dev/null)
holds "$(total snap calls) >= $calls && $(total snap calls) < $calls + 20 && $(total snap dropped) == 0"
report kmag_trace "$took"

took=$(kmag trace --ko /run/lab/kmag.ko --no-resolve --plan "$2-under" -o snap -- workload mixed $LOOPS 2>/dev/null)
same "$(total snap calls) $(total snap dropped)" "0 0"
report kmag_outside "$took"

took=$(bpftrace -q -c "/run/lab/workload mixed $LOOPS" -e "
	kprobe:${3//,/,kprobe:} { @start[tid] = nsecs; }
	kretprobe:${3//,/,kretprobe:} { @ns = hist(nsecs - @start[tid]); delete(@start[tid]); }" |
	grep -x '[0-9][0-9]*')
report bpftrace "$took"

load kmag_fixture
kmag trace --ko /run/lab/kmag.ko --no-resolve --debug-dir /run/lab --module kmag_fixture \
	--function fix_nap --times -- workload tell 100 "$FIXTURE/run" "naps 1" |
	awk '$1 == 10 && $2 == "ms" && $3 == ".." { n = $6 } END { print "naps_in_bucket=" n + 0 }'
