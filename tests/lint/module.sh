#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# module.sh SERIES: build the modules with W=1 and sparse; any output from either is a finding.
# Then check the order of the module's folders, and that its callback reaches nothing traceable.
set -euo pipefail

kdir=$(scripts/kernel.sh "$1")/build
out=build/lint/$1
rm -rf "$out"

findings=$({
	scripts/kbuild.sh "$kdir" "$out/kmag" Kbuild kmod include -- W=1 C=1 &&
		scripts/kbuild.sh "$kdir" "$out/check" Kbuild kmod include tests/check/* -- KMAG_CHECK=y W=1 C=1 &&
		scripts/kbuild.sh "$kdir" "$out/fixtures" tests/modules/* -- W=1 C=1 ||
		echo "the build failed"
} 2>&1)
if [ -n "$findings" ]; then
	echo "$findings"
	exit 1
fi
tests/lint/layers.sh "$out/kmag/kmod" kmod compat.h base symbols unwind count chains x86 times flight \
	scope intervals trace recording control main.c
tests/lint/hot-path.sh "$out/kmag/kmag.ko" kmag_hook_call
tests/lint/hot-path.sh "$out/kmag/kmag.ko" kmag_direct_trampoline
