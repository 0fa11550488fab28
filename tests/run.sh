#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# run.sh FOLDERS GLOB: run the test files of those folders whose path below tests/ matches, $JOBS
# at a time; the Makefile builds for it. No file depends on another.
#
#   unit/test_*.c   cmocka
#   cli/*.sh        functions test_NAME, against the sanitized kmag
#   vm/*.sh         likewise, but they start guests
#   guest/*.sh      functions guest_NAME, as root in a guest of the file's own. Then, on the
#                   host, functions host_NAME in the directory that guest_NAME left.
#                   Functions prepare_NAME run on the host beforehand, in $PREPARED.
#                   Files named *-again.sh also run in a second guest, with preempt=full and
#                   the CPU mitigations. In the guest of a file named *-icount.sh, a nanosecond
#                   is an instruction. Without $MATRIX, those named *-matrix.sh are left out,
#                   and only 00-three-lines.sh runs on more than the first of $SERIES.
#   accuracy/*.sh   as guest/*.sh, on every kernel of $SERIES
#   machine/*.sh    as guest/*.sh, but each guest_NAME has a boot of its own, on each of the
#                   file's $RUNS_ON, or of those that a function kernels_NAME prints. A function
#                   "machine" runs on the host before each boot, and may add to the array VM of
#                   options for vm.sh. ON=GLOB chooses among the kernels.
#
# CASE=GLOB chooses among the NAMEs of the shell files.
# The files that took longest last time start first. With SHUFFLE=1 the order is random.
cd "$(dirname "$0")/.." || exit

folders=$1 only=$2
results=build/results
times=build/test-times

# kernels_for FILE: print the kernel series to run FILE on, or "-" if it is not run per kernel.
kernels_for()
{
	case ${MATRIX:+matrix}:$1 in
	:*-matrix.sh) ;;
	matrix:*/guest/* | */accuracy/* | *-three-lines.sh) echo "${SERIES:?}" ;;
	*/guest/*) echo "${SERIES%% *}" ;;
	*) echo - ;;
	esac
}

# A job is a line "FILE SERIES".
list_jobs()
{
	local folder file series

	for folder in $folders; do
		for file in "tests/$folder"/{test_*.c,*.sh}; do
			# shellcheck disable=SC2053 # a glob
			[[ -e $file && ${file#tests/} == $only ]] || continue
			for series in $(kernels_for "$file"); do
				echo "$file $series"
			done
		done
	done
}

order_jobs()
{
	if [ -n "${SHUFFLE:-}" ]; then
		shuf
	else
		# A job that has never been timed may be long, so it starts first.
		awk 'FILENAME != "-" { took[$1, $2] = $3; next }
			{ print (($1, $2) in took ? took[$1, $2] : 9999), $0 }' $times - |
			sort -s -k 1,1rn | cut -d ' ' -f 2-
	fi
}

# run_job FILE SERIES: run one file, and print its verdicts in one piece.
run_job()
{
	local start=$SECONDS output

	output=$(tests/run-file.sh "$@" 2>&1) || output+=$'\n'"not ok $*: the file ran to its end"
	flock $times cat <<<"$output"
	echo "$* $((SECONDS - start))" >>$times
}

# run_jobs N: run the jobs listed on standard input, N at a time.
run_jobs()
{
	local file series running=0

	while read -r file series; do
		((running++ < $1)) || wait -n
		run_job "$file" "$series" </dev/null &
	done
	wait
}

# Guests leave a core idle at times, so a few jobs that need no guest run beside them, at a lower
# priority.
run_all()
{
	local hosts=${JOBS:?} without_guest='^tests/(unit|cli)/'

	list_jobs | order_jobs >$results/jobs
	if grep -qvE "$without_guest" $results/jobs; then
		grep -vE "$without_guest" $results/jobs | run_jobs "$JOBS" &
		hosts=$(((JOBS + 1) / 2))
		renice -n 7 $BASHPID >/dev/null
	fi
	grep -E "$without_guest" $results/jobs | run_jobs "$hosts"
	wait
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

rm -rf $results
mkdir -p $results
# Keep only the latest time of each job.
touch $times
tac $times | sort -su -k 1,2 -o $times
run_all | tee $results/log

passed=$(grep -c '^ok ' $results/log)
failed=$(grep -c '^not ok ' $results/log)
grep '^not ok ' $results/log
[ -z "${MATRIX:-}" ] || print_matrix
echo "$passed passed, $failed failed, $(grep -c '^skip ' $results/log) skipped, in $SECONDS s"
((passed > 0 && failed == 0))
