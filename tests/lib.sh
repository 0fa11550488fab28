# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The harness of the shell tests, on the host and in guests.

TOP=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
export TOP LC_ALL=C.UTF-8
SKIPPED=77
# Under sudo the tests' directories are root's, so kmag must not write as the user behind sudo.
unset SUDO_UID

# cases_in FILE PREFIX: print FILE's functions that start with PREFIX, in order and without it.
cases_in()
{
	sed -n "s/^$2\([A-Za-z0-9_]*\)()\$/\1/p" "$1" | while read -r name; do
		# shellcheck disable=SC2053 # a glob
		[[ $name != ${CASE:-*} ]] || echo "$name"
	done
}

# The ERR trap. It also notes failures in $(...) and <(...), whose status bash ignores. SIGPIPE
# (141) in a subshell is no failure: as in "... | head", a writer may lose its reader.
note_failure()
{
	[ "$1" = 141 ] && [ "$BASHPID" != "$CASE_PID" ] ||
		echo "failed: ${BASH_SOURCE[1]##*/}:${BASH_LINENO[0]}: $BASH_COMMAND" >>"$FAILURES"
}

# run_case LABEL DIR COMMAND...: run it in a subshell in DIR, and print "ok", "not ok" or "skip".
# That word is left in $VERDICT. A case fails if the file $FAILURES has been made.
# Never call this in a condition or before ||: bash would then ignore every failed step.
# shellcheck disable=SC2034 # VERDICT
run_case()
{
	local label=$1 dir=$2 status start=$SECONDS

	shift 2
	mkdir -p "$dir"
	[[ $dir == /* ]] || dir=$PWD/$dir
	local log=$dir.log FAILURES=$dir.failures
	(
		CASE_PID=$BASHPID
		set -eE -o pipefail
		shopt -s inherit_errexit
		trap 'note_failure $?' ERR
		cd "$dir"
		# If the guest's half of a test was skipped, skip the host's half too.
		[ ! -e skipped ] || exit $SKIPPED
		"$@"
	) >"$log" 2>&1 </dev/null
	status=$?
	if [ -e "$FAILURES" ]; then
		cat "$FAILURES" >>"$log"
		status=1
	fi
	if [ $status = 0 ]; then
		VERDICT=ok
		echo "ok $label ($((SECONDS - start)) s)"
		sed -n 's/^figure: /#   /p' "$log"
	elif [ $status = $SKIPPED ] && [ -e "$dir/skipped" ]; then
		VERDICT=skip
		echo "skip $label: $(<"$dir/skipped")"
	else
		VERDICT="not ok"
		echo "not ok $label"
		tail -n 40 "$log" | sed 's/^/#   /'
	fi
}

# fail MESSAGE: fail the case, even where bash ignores the status, as inside a condition.
fail()
{
	echo "$*" >&2
	: >>"${FAILURES:-/dev/null}"
	return 1
}

# skip REASON
skip()
{
	echo "$1" >skipped
	exit $SKIPPED
}

# kernel_has OPTION: is CONFIG_OPTION set in the guest's kernel?
kernel_has()
{
	grep -q "^CONFIG_$1=" "$KERNEL/build/.config"
}

# syscall NAME: print the system call's entry function in the guest's kernel.
syscall()
{
	if kernel_has ARM64; then
		echo "__arm64_sys_$1"
	else
		echo "__x64_sys_$1"
	fi
}

# wait_until COMMAND...
wait_until()
{
	local deadline=$((SECONDS + 60))

	until "$@"; do
		[ $SECONDS -lt $deadline ] || fail "waited in vain for: $*" || return
		sleep 0.1
	done
}

# has_ended PID
has_ended()
{
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# terminal TMUX-COMMAND...: run tmux with a server that is private to this case.
terminal()
{
	tmux -S tmux.socket -f /dev/null "$@"
}

# shows PATTERN: does the terminal show PATTERN? Leaves the terminal's text in "screen".
shows()
{
	terminal capture-pane -p >screen
	grep -qE "$1" screen
}

# same ACTUAL EXPECTED
same()
{
	[ "$1" = "$2" ] || fail "$(printf 'expected:\n%s\nbut got:\n%s' "$2" "$1")"
}

# has FILE TEXT... and lacks FILE TEXT...: plain text, not patterns. FILE may be a pipe.
has()
{
	local file=$1 text

	[ -f "$1" ] || keep_text "$1"
	for text in "${@:2}"; do
		grep -qF -- "$text" "$file" || fail "$1 lacks '$text'; it starts: $(head -c 1500 "$file")"
	done
}

lacks()
{
	local file=$1 text

	[ -f "$1" ] || keep_text "$1"
	for text in "${@:2}"; do
		[ "$(grep -cF -- "$text" "$file")" = 0 ] || fail "$1 has '$text': $(grep -F -- "$text" "$file")"
	done
}

# keep_text PIPE: copy PIPE, which can be read only once, and set $file to the copy.
keep_text()
{
	file=${FAILURES:-${TMPDIR:-/tmp}/kmag-test}.text
	cat "$1" >"$file" || fail "cannot read $1"
}

# matches GREP-ARGUMENT...: like grep, but succeeds even if nothing matches.
matches()
{
	grep "$@" || [ $? = 1 ]
}

# holds EXPRESSION: fail unless the awk expression is true. It may use fractions.
holds()
{
	awk "BEGIN { exit !($1) }" || fail "does not hold: $1"
}

# exits STATUS COMMAND...: leaves the command's output in "out" and "err".
exits()
{
	local status=0

	"${@:2}" >out 2>err || status=$?
	[ $status = "$1" ] || fail "status $status, not $1, from: ${*:2}: $(cat err)"
}

# refuses STATUS TEXT COMMAND...: COMMAND must exit with STATUS, and print nothing but one line of
# error that contains TEXT.
refuses()
{
	exits "$1" "${@:3}"
	has err "$2"
	same "$(wc -l <err) $(wc -c <out)" "1 0"
}

# calls FILE CALLEE [AWK-CONDITION]: add up CALLEE's calls in a snapshot, without using kmag.
calls()
{
	awk -v callee="$2" "/^[0-9]/ && \$5 == callee && (${3:-1}) { n += \$1 } END { printf \"%.0f\n\", n }" "$1"
}

# objects_in FILE: print the objects that have a site that ran, except init text and kmag itself.
objects_in()
{
	awk '/^[0-9]/ { sub(/[-+]0x.*/, "", $6); print $6 }' "$1" | sort -u | grep -vE '^(-|kmag)$|:'
}

# debug_file_of OBJECT DIR...
debug_file_of()
{
	find "${@:2}" -name "$1.ko" -o -name "$1-[0-9]*"
}

# getppids FILE [AWK-CONDITION]: count getppid calls, under any of the handler's aliases.
getppids()
{
	awk "/^[0-9]/ && \$5 ~ /sys_getppid\$/ && (${2:-1}) { n += \$1 } END { print n + 0 }" "$1"
}

# intervals_add_up FILE: check, without kmag, that each edge's intervals add up to its count.
intervals_add_up()
{
	same "$(awk '
		/^[0-9]/ { calls = $1; $1 = ""; left[$0] += calls }
		$2 == "interval-ns" { has_intervals = 1 }
		$1 == "series" { id = $2; $1 = $2 = ""; edge[id] = substr($0, 2) }
		$1 == "interval" {
			for (i = 4; i <= NF; i++) {
				split($i, gain, ":")
				left[edge[gain[1]]] -= gain[2]
			}
		}
		END {
			for (e in left)
				if (left[e])
					print e, left[e]
			print has_intervals
		}' "$1" | head -n 5)" 1
}

# chains_add_up FILE: check, without kmag, that the chains add up to each edge's count on each CPU.
chains_add_up()
{
	same "$(awk '
		/^[0-9]/ { left[$2 " " $3 " " $4 " " $5 " " $6 " " $7] += $1 }
		$1 == "pair" { pair[$2] = $3 " " $4 " " $5 " " $6 " " $7 }
		$1 == "unchained" { lost += $3 }
		$1 == "chain" {
			for (i = 8; i <= NF; i++) {
				split($i, share, ":")
				left[share[1] " " pair[$4]] -= share[2]
			}
		}
		END {
			for (e in left) {
				lost -= left[e]
				if (left[e] < 0)
					print e, left[e]
			}
			print lost + 0, (length(pair) > 0)
		}' "$1" | head -n 5)" "0 1"
}

# total FILE edges|calls|dropped
total()
{
	tail -n 1 "$1" | sed -n "s/^# end.* $2 \([0-9]*\).*/\1/p"
}

# rows FIELDS REPORT-ARGUMENT...: print FIELDS of a TSV report, separated by blanks.
rows()
{
	kmag report --format tsv "${@:2}" | tail -n +2 | cut -f "$1" | tr '\t' ' '
}

# arrows FILE.dot: "caller callee style", as Graphviz itself reads the file.
arrows()
{
	gvpr 'BEGIN {
		string name_of(node_t n) {
			string s = substr(n.label, index(n.label, ">") + 1);
			return substr(s, 0, index(s, "<"));
		}
	}
	E { printf("%s %s %s\n", name_of($.tail), name_of($.head),
		   hasAttr($, "style") && $.style != "" ? $.style : "solid") }' "$1" | sort
}

# svg_text FILE: the text that a browser would show, a line for each piece.
svg_text()
{
	local i

	for ((i = $(xmllint --xpath 'count(//*[local-name()="text"])' "$1"); i > 0; i--)); do
		xmllint --xpath "normalize-space((//*[local-name()=\"text\"])[$i])" "$1"
	done
}

# with_debug_files COMMAND...: run COMMAND with the debug files of the guest's kernel and fixtures.
with_debug_files()
{
	"$@" --debug-dir "$KERNEL" --debug-dir "$LAB/fixtures"
}

# without_debug_files COMMAND...: run COMMAND with only the guest's boot image and its stripped modules.
without_debug_files()
{
	local dirs=(--debug-dir "$KERNEL/lib/modules")

	[ ! -d "$KERNEL/boot" ] || dirs+=(--debug-dir "$KERNEL/boot")
	"$@" "${dirs[@]}"
}
