#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# guest-run.sh SERIES LABEL FILE...: the guest's half of run.sh. CASE names the only one to run.
. tests/lib.sh
. tests/guest-lib.sh

label=$2
export SERIES_NOW=$1 PREPARED=$TOP/build/results/$1/prepared
enter_guest "build/lab/$1"
load kmag_fixture
shift 2

checked()
{
	dmesg -C
	"$1"
	[ ! -d /sys/module/kmag ] || [ -e "$PINNED" ] || rmmod kmag
	! kernel_complaints || fail "$(dmesg | tail -n 35)"
}

tidy()
{
	local module

	[ ! -e "$PINNED" ] || return 0
	for module in kmag kmag_twin kmag_other; do
		[ ! -d /sys/module/$module ] || rmmod $module
	done
}

for file; do
	# shellcheck disable=SC1090
	. "$file"
	for name in ${CASE:-$(cases_in "$file" guest_)}; do
		run_case "guest $label: $name" "/run/work/$name" checked "guest_$name"
		tidy
		# At once, since the next test may bring the guest down.
		find "/run/work/$name" -type p -delete
		cp -r "/run/work/$name"{,.log} "$KMAG_OUT"
	done
done
