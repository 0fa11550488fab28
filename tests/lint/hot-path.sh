#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# hot-path.sh MODULE FUNCTION
#
# Prove, from the machine code, that FUNCTION reaches nothing that ftrace can hook:
# no call or jump leaves the module or goes through a pointer, and nothing on the
# way has a hook site. The only exception is the scheduler's notrace entry, which is made for
# tracers and runs after the count.
set -euo pipefail

objdump -dr --no-show-raw-insn "$1" | awk -v root="$2" '
	function reach(name) { calls[current] = calls[current] " " name }
	function flush() { if (target != "") reach(target); target = ""; branch = 0 }

	/^[0-9a-f]+ <.*>:$/ { flush(); current = $2; gsub(/[<>:]/, "", current); defined[current] = 1; next }
	# A relocation holds the real target of the instruction above it.
	$2 ~ /^R_X86_64/ { if (branch) { target = $3; sub(/[-+]0x.*/, "", target) } next }
	{ flush() }
	{ sub(/\t(cs|notrack) /, "\t") }
	$2 ~ /^(call|j)/ {
		branch = 1
		target = $3 ~ /^\*/ ? "a-pointer" : $NF
		gsub(/[<>]|\+0x.*/, "", target)
	}

	function check(name,    n, i, callees) {
		if (seen[name]++ || name ~ /^(__x86_return_thunk|__SCT__preempt_schedule_notrace)$/)
			return
		if (!defined[name]) {
			print "the hot path reaches " name
			bad = 1
		}
		n = split(calls[name], callees, " ")
		for (i = 1; i <= n; i++)
			check(callees[i])
	}
	END { flush(); check(root); exit bad }'
