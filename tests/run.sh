#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# run.sh GLOB: run the test files whose path below tests/ matches; "make test" builds for it.
#
#   unit/test_*.c   cmocka
#   cli/*.sh        functions test_NAME, against the sanitized kmag
#   guest/*.sh      functions guest_NAME, as root in a guest of each kernel. Then, on the
#                   host, functions host_NAME in the directory that guest_NAME left.
#                   Functions prepare_NAME run on the host before the boot, in $PREPARED.
#                   Files named *-again.sh also run in a second boot, with preempt=full and
#                   the CPU mitigations, and those named *-second.sh only there. Those named
#                   *-matrix.sh run only if MATRIX is set.
#   machine/*.sh    only if GLOB starts with "machine/". As guest/*.sh, but each guest_NAME has a
#                   boot of its own, on each of the file's $RUNS_ON, or of those that a function
#                   kernels_NAME prints: a series, or "clang". A function "machine" runs on the
#                   host before each boot, and may add to the array VM of options for vm.sh.
#                   CASE=GLOB chooses among the names, and ON=GLOB among the kernels.
cd "$(dirname "$0")/.." || exit
. tests/lib.sh
. tests/machine-lib.sh

only=$1
results=$TOP/build/results
PATH=$TOP/build/san/bin:$PATH

chosen()
{
	local file

	for file; do
		# shellcheck disable=SC2053 # a glob
		[[ ${file#tests/} != $only ]] || [[ $file == *-matrix.sh && -z ${MATRIX:-} ]] || echo "$file"
	done
}

run_unit()
{
	local name

	name=$(basename "$1" .c)
	CMOCKA_MESSAGE_OUTPUT=tap "build/unit/$name" >"$results/$name.log" 2>&1 ||
		grep -q '^not ok' "$results/$name.log" || echo "not ok unit/$name"
	sed -E "/^(1\.\.|# ok)/d; s|^((not )?ok) [0-9]+ - |\1 unit/$name: |" "$results/$name.log"
}

# run_file FILE PREFIX LABEL DIR
run_file()
(
	# shellcheck disable=SC1090
	. "$1"
	for name in $(cases_in "$1" "$2"); do
		run_case "$3: $name" "$4/$name" "$2$name"
	done
)

# boot NAME KERNEL-ARGUMENTS FILE...
# Devices interrupt CPU 0 only, since some tests halt CPU 1. At fixed addresses, the
# emulator need not translate a program anew each time that it starts.
boot()
{
	local out=$results/$SERIES_NOW/$1

	[ $# -gt 2 ] || return 0
	scripts/vm.sh --kernel "$KERNEL" --out "$out" --append "irqaffinity=0 norandmaps $2" --memory 2048 --timeout 3000 -- \
		env ENGINE="$ENGINE" KERNEL="$KERNEL" tests/guest-run.sh "$SERIES_NOW" "$SERIES_NOW $1" "${@:3}" ||
		echo "not ok guest $SERIES_NOW $1: the guest ran to its end"
}

# aside COMMAND...: work for the host, which goes on beside the next guest.
aside()
{
	collect
	"$@" >"$results/aside" 2>&1 &
}

collect()
{
	wait
	[ ! -e "$results/aside" ] || cat "$results/aside"
	rm -f "$results/aside"
}

run_host_halves()
{
	local file

	for file; do
		run_file "$file" host_ "host $SERIES_NOW" "$results/$SERIES_NOW/default"
	done
}

run_guests()
{
	local file files again

	mapfile -t files < <(chosen tests/guest/*.sh | grep -v -e -second.sh)
	mapfile -t again < <(chosen tests/guest/*-{again,second}.sh)
	[ $((${#files[@]} + ${#again[@]})) -gt 0 ] || return 0
	KERNEL=$(scripts/kernel.sh --debug "$SERIES_NOW") || {
		echo "not ok guest $SERIES_NOW: the kernel is there"
		return
	}
	export KERNEL LAB=$TOP/build/lab/$SERIES_NOW
	export VMLINUX=$KERNEL/usr/lib/debug/boot/vmlinux-${KERNEL##*/}
	export PREPARED=$results/$SERIES_NOW/prepared
	for file in "${files[@]}"; do
		run_file "$file" prepare_ "prepare $SERIES_NOW" "$PREPARED"
	done
	boot default mitigations=off "${files[@]}"
	boot full preempt=full "${again[@]}"
	touch "$results/$SERIES_NOW/booted"
	aside run_host_halves "${files[@]}"
}

# use_kernel SERIES: build for it, once.
use_kernel()
{
	export SERIES_NOW=$1 LAB=$TOP/build/lab/$1 PREPARED=$results/$1/prepared KERNEL VMLINUX
	if [ ! -d "$PREPARED" ]; then
		MAKEFLAGS='' make -s "lab-$1" || return
		mkdir -p "$PREPARED"
	fi
	if [ "$1" = clang ]; then
		KERNEL=$LAB/kernel VMLINUX=$LAB/kernel/build/vmlinux
	else
		KERNEL=$(scripts/kernel.sh --debug "$1") || return
		VMLINUX=$KERNEL/usr/lib/debug/boot/vmlinux-${KERNEL##*/}
	fi
}

# run_machine FILE NAME: the file has been read.
run_machine()
(
	local out=$results/$SERIES_NOW/machine/$2 VM=()

	mkdir -p "$out"
	! declare -F "prepare_$2" >/dev/null ||
		run_case "prepare $SERIES_NOW: $2" "$PREPARED/$2" "prepare_$2"
	! declare -F machine >/dev/null || OUT=$out CASE=$2 machine
	# By way of a file, since the guest's output may not survive a sleep.
	# shellcheck disable=SC2015,SC2016
	scripts/vm.sh --kernel "$KERNEL" --out "$out" --append "$QUICK" --timeout 1800 "${VM[@]}" -- \
		env ENGINE="$ENGINE" KERNEL="$KERNEL" CASE="$2" sh -c '"$@" >"$KMAG_OUT/verdict"' sh \
		tests/guest-run.sh "$SERIES_NOW" "$SERIES_NOW" "$1" && grep . "$out/verdict" || {
		echo "not ok guest $SERIES_NOW: $2: the guest ran to its end"
		return
	}
	! declare -F "host_$2" >/dev/null || run_case "host $SERIES_NOW: $2" "$out/$2" "host_$2"
)

run_machines()
(
	local name series kernels

	# shellcheck disable=SC1090
	. "$1"
	# shellcheck disable=SC2053 # globs
	for name in $(cases_in "$1" guest_); do
		[[ $name == ${CASE:-*} ]] || continue
		kernels=${RUNS_ON:?}
		! declare -F "kernels_$name" >/dev/null || kernels=$("kernels_$name")
		for series in $kernels; do
			[[ $series == ${ON:-*} ]] || continue
			if use_kernel "$series"; then
				run_machine "$1" "$name"
			else
				echo "not ok guest $series: $name: the kernel and the modules are there"
			fi
		done
	done
)

run_on_host()
{
	local file

	for file; do
		case $file in
		*.c) run_unit "$file" ;;
		*) run_file "$file" test_ "${file#tests/}" "$results/$(basename "$file" .sh)" ;;
		esac
	done
}

run_all()
{
	local file files

	if [[ $only == machine/* ]]; then
		for file in $(chosen tests/machine/*.sh); do
			run_machines "$file"
		done
		return
	fi
	# One guest runs at a time, and vm.sh boots its own.
	mapfile -t files < <(chosen tests/unit/test_*.c tests/cli/*.sh | grep -v cli/vm.sh)
	aside run_on_host "${files[@]}"
	for SERIES_NOW in ${SERIES:?}; do
		export SERIES_NOW
		run_guests
	done
	mapfile -t files < <(chosen tests/cli/vm.sh)
	run_on_host "${files[@]}"
	collect
}

print_matrix()
{
	local series

	printf '%-12s %-28s %7s %7s %7s\n' series release passed failed skipped
	for series in $SERIES; do
		awk -v series="$series" -v release="$(basename "$(scripts/kernel.sh "$series")")" '
			{ failed = sub(/^not /, "") }
			$3 == series || $3 == series ":" { n[failed ? "not" : $1]++ }
			END { printf "%-12s %-28s %7d %7d %7d\n", series, release, n["ok"], n["not"], n["skip"] }
		' "$results/log"
	done
}

rm -rf "$results"
mkdir -p "$results"
run_all 2>&1 | tee "$results/log"

passed=$(grep -c '^ok ' "$results/log")
failed=$(grep -c '^not ok ' "$results/log")
grep '^not ok ' "$results/log"
[ -z "${MATRIX:-}" ] || print_matrix
echo "$passed passed, $failed failed, $(grep -c '^skip ' "$results/log") skipped"
[ "$passed" -gt 0 ] && [ "$failed" = 0 ]
