#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# guest-run.sh LABEL FILE NAME...: the guest's half of run-file.sh. It stops at the first case that
# fails, since that case leaves the guest in an unknown state.
. tests/lib.sh
. tests/guest-lib.sh

# Reading a locale's files would make each program take half as long again to start.
LC_ALL=C
enter_guest "build/lab/$SERIES_NOW"
[ ! -e /run/lab/kmag.ko ] || load kmag_fixture
# shellcheck disable=SC1090
. "$2"

checked()
{
	local module

	dmesg -C
	"$1"
	for module in kmag kmag_twin kmag_other; do
		[ ! -d /sys/module/$module ] || [ -e "$PINNED" ] || rmmod $module
	done
	dmesg >/run/log
	[ ! -s /run/log ] || kernel_complaints >/run/log
	[ ! -s /run/log ] || fail "$(dmesg | tail -n 35)"
}

for name in "${@:3}"; do
	# Print the verdict after copying the files, so that no case has a verdict but no files.
	run_case "guest $1: $name" "/run/work/$name" checked "guest_$name" >/run/verdict
	find "/run/work/$name" -type p,s -delete
	cp -r "/run/work/$name"{,.log} "$KMAG_OUT"
	echo "$(</run/verdict)"
	[ "$VERDICT" = ok ] || break
done
