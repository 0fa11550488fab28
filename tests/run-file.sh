#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# run-file.sh FILE [SERIES]: run one file of tests for run.sh, and print a verdict for each case.
# The head of run.sh describes the kinds of test file.
cd "$(dirname "$0")/.." || exit
. tests/lib.sh
. tests/machine-lib.sh

file=$1
name=${file##*/}
name=${name%.*}
results=$TOP/build/results
PATH=$TOP/build/san/bin:$PATH

run_unit()
{
	CMOCKA_MESSAGE_OUTPUT=tap "build/unit/$name" >"$results/$name.log" 2>&1 ||
		grep -q '^not ok' "$results/$name.log" || echo "not ok unit/$name"
	sed -E "/^(1\.\.|# ok)/d; s|^((not )?ok) [0-9]+ - |\1 unit/$name: |" "$results/$name.log"
}

# run_cases PREFIX LABEL DIR
run_cases()
{
	local case

	for case in $(cases_in "$file" "$1"); do
		run_case "$2: $case" "$3/$case" "$1$case"
	done
}

# use_kernel SERIES PREPARED-DIR
use_kernel()
{
	export SERIES_NOW=$1 LAB=$TOP/build/lab/$1 PREPARED=$2 KERNEL VMLINUX
	local debug=(--debug)

	# Where the module cannot be built, the test does without debug files too.
	[ -d "$LAB/kmag" ] || debug=()
	KERNEL=$(scripts/kernel.sh "${debug[@]}" "$1") || return
	VMLINUX=$KERNEL/usr/lib/debug/boot/vmlinux-${KERNEL##*/}
	IN_GUEST=(env ENGINE="$ENGINE" KERNEL="$KERNEL" SERIES_NOW="$1" PREPARED="$2")
}

# run_in_guests BOOT KERNEL-ARGUMENTS: after a case that does not pass, the next gets a new guest.
# Devices interrupt CPU 0 only, since some tests halt CPU 1. With norandmaps, the emulator need not
# translate a program again each time that it starts.
run_in_guests()
{
	local out=$dir/$1 start=--resume cpu=() cases ended status

	[[ $name != *-icount ]] || start=--icount
	# A CPU with pointer authentication. The architected cipher, SVE and SME are slow to emulate.
	# So is any such CPU beneath two of the kernel's tracers, which leave it no time for the test.
	[[ $SERIES_NOW != *-rt-arm64 || $name == true-callers ]] || cpu=(--qemu -cpu --qemu "max,pauth-impdef=on,sve=off,sme=off")
	mkdir -p "$out"
	mapfile -t cases < <(cases_in "$file" guest_)
	while [ ${#cases[@]} -gt 0 ]; do
		status=0
		scripts/vm.sh --kernel "$KERNEL" --out "$out" $start "${cpu[@]}" --memory 2048 --timeout 1800 \
			--append "irqaffinity=0 norandmaps $2" -- "${IN_GUEST[@]}" \
			tests/guest-run.sh "$SERIES_NOW $1" "$file" "${cases[@]}" >"$out.verdicts" 2>"$out.log" ||
			status=$?
		cat "$out.verdicts"
		ended=$(matches -cE '^(ok|not ok|skip) ' "$out.verdicts")
		if [ $status != 0 ] || [ "$ended" = 0 ]; then
			echo "not ok guest $SERIES_NOW $1: ${cases[ended]:-$name}: the guest ran to its end"
			sed 's/^/#   /' "$out.log"
			ended=$((ended + 1))
		fi
		cases=("${cases[@]:ended}")
	done
}

run_guest_file()
{
	local dir=$results/$1/$name

	use_kernel "$1" "$dir/prepared" || exit
	run_cases prepare_ "prepare $1" "$PREPARED"
	run_in_guests default "mitigations=off rcupdate.rcu_expedited=1"
	[[ $name != *-again ]] || run_in_guests full preempt=full
	touch "$dir/booted"
	run_cases host_ "host $1" "$dir/default"
}

# run_machine NAME
run_machine()
(
	local out=$results/$SERIES_NOW/machine/$1 VM=()

	mkdir -p "$out" "$PREPARED"
	! declare -F "prepare_$1" >/dev/null ||
		run_case "prepare $SERIES_NOW: $1" "$PREPARED/$1" "prepare_$1"
	! declare -F machine >/dev/null || OUT=$out CASE=$1 machine
	# The verdict goes through a file, since the guest's output may not survive a suspend.
	# shellcheck disable=SC2015,SC2016
	scripts/vm.sh --kernel "$KERNEL" --out "$out" --append "$QUICK" --timeout 1800 "${VM[@]}" -- \
		"${IN_GUEST[@]}" sh -c '"$@" >"$KMAG_OUT/verdict"' sh tests/guest-run.sh "$SERIES_NOW" "$file" "$1" &&
		grep . "$out/verdict" || {
		echo "not ok guest $SERIES_NOW: $1: the guest ran to its end"
		return
	}
	! declare -F "host_$1" >/dev/null || run_case "host $SERIES_NOW: $1" "$out/$1" "host_$1"
)

run_machine_file()
{
	local case series kernels

	# shellcheck disable=SC2053 # a glob
	for case in $(cases_in "$file" guest_); do
		kernels=${RUNS_ON:?}
		! declare -F "kernels_$case" >/dev/null || kernels=$("kernels_$case")
		for series in $kernels; do
			[[ $series == ${ON:-*} ]] || continue
			if MAKEFLAGS='' make -s "lab-$series" && use_kernel "$series" "$results/$series/prepared"; then
				run_machine "$case"
			else
				echo "not ok guest $series: $case: the kernel and the modules are there"
			fi
		done
	done
}

# shellcheck disable=SC1090
[[ $file == *.c ]] || . "$file" || exit
case $file in
*.c) run_unit ;;
*/machine/*) run_machine_file ;;
*/guest/* | */accuracy/*) run_guest_file "$2" ;;
*) run_cases test_ "${file#tests/}" "$results/$name" ;;
esac
exit 0
