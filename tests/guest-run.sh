#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# guest-run.sh LABEL FILE NAME...: the guest's half of run-file.sh. It ends with the first case
# that fails, since nobody knows what that has left behind.
. tests/lib.sh
. tests/guest-lib.sh

# Reading a locale's files would add half to the start of each program.
LC_ALL=C
enter_guest "build/lab/$SERIES_NOW"
load kmag_fixture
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
	# The verdict comes last, so that the host finds the files of every case that has one.
	run_case "guest $1: $name" "/run/work/$name" checked "guest_$name" >/run/verdict
	find "/run/work/$name" -type p,s -delete
	cp -r "/run/work/$name"{,.log} "$KMAG_OUT"
	echo "$(</run/verdict)"
	[ "$VERDICT" = ok ] || break
done
