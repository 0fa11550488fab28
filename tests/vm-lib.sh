# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034 # used by the files that source this
# For the tests in tests/vm.

# Use the build without sanitizers, which need more than a guest has.
KMAG=$TOP/build/bin/kmag
WORKLOAD=$TOP/build/workload
# The default kernel of --vm.
KERNEL=$("$TOP/scripts/kernel.sh" 6.12)

# await_output FILE PID: wait until PID writes to FILE. It may first have to build and boot.
await_output()
{
	until [ -s "$1" ]; do
		kill -0 "$2"
		sleep 0.1
	done
}
