#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# guest.sh LAB: print NAME=INSTRUCTIONS lines. Under -icount a nanosecond is an instruction.
. tests/lib.sh
. tests/guest-lib.sh
set -e -o pipefail

enter_guest "$1"
cd /run
LOOPS=3000
SWITCHES=20000

# report NAME NANOSECONDS: what that adds to each call of the plain loop.
report()
{
	awk "BEGIN { print \"$1=\" ($2 - $plain) / $calls }"
}

counted()
{
	echo 1 >"$PARAMETERS/reset"
	workload mixed "$1" >/dev/null
	stat_of 0 counted
}

sleep 3
workload mixed 100 >/dev/null
plain=$(workload mixed $LOOPS)

load kmag
took=$(workload mixed $LOOPS)
# The difference leaves out the calls that start a process.
calls=$(($(counted $((2 * LOOPS))) - $(counted $LOOPS)))
rmmod kmag
report kmag "$took"

# The first run of each chain asks the unwinder.
load kmag chains=1
report chains_first "$(workload mixed $LOOPS)"
report chains "$(workload mixed $LOOPS)"
rmmod kmag

report scoped "$(record -- workload mixed $LOOPS 2>/dev/null)"

# With a function that does not run, all that is left is the scope.
switching=$(workload switches $SWITCHES)
scoped=$(record --function __x64_sys_reboot -- workload switches $SWITCHES 2>/dev/null)
awk "BEGIN { print \"switch=\" ($scoped - $switching) / (2 * $SWITCHES) }"

scoped=$(record --function __x64_sys_reboot --chains -- workload switches $SWITCHES 2>/dev/null)
awk "BEGIN { print \"chains_switch=\" ($scoped - $switching) / (2 * $SWITCHES) }"

load kmag_empty
report empty "$(workload mixed $LOOPS)"
rmmod kmag_empty

for tracer in function function_graph; do
	echo $tracer >"$TRACING/current_tracer"
	report $tracer "$(workload mixed $LOOPS)"
done
