# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The harness of the shell tests, on the host and in guests.

TOP=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
export TOP LC_ALL=C.UTF-8
SKIPPED=77
# The tests' directories belong to whoever runs them, also if that is root by way of sudo.
unset SUDO_UID

# The functions of FILE whose names start with PREFIX, without it, in the file's order.
cases_in()
{
	sed -n "s/^$2\([A-Za-z0-9_]*\)()\$/\1/p" "$1"
}

# A command has failed, perhaps in $(...) or <(...), whose status bash ignores. There, as in
# "... | head", a writer may lose its reader.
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
		# The host's half of a test goes the way of the guest's.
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

# The case fails also where the status is ignored, as it is throughout a condition.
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

# kernel_has OPTION: of the guest's kernel.
kernel_has()
{
	grep -q "^CONFIG_$1=" "$KERNEL/build/.config"
}

# syscall NAME: the function by which it is entered there.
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

# terminal TMUX-COMMAND...: with a server that is this case's own.
terminal()
{
	tmux -S tmux.socket -f /dev/null "$@"
}

# shows PATTERN: the terminal does. Leaves what it shows in "screen".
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

# keep_text PIPE: it can be read only once, so $file becomes a copy.
keep_text()
{
	file=${FAILURES:-${TMPDIR:-/tmp}/kmag-test}.text
	cat "$1" >"$file" || fail "cannot read $1"
}

# matches GREP-ARGUMENT...: as grep, but to find nothing is no failure.
matches()
{
	grep "$@" || [ $? = 1 ]
}

# holds EXPRESSION: arithmetic, with fractions.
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

# refuses STATUS TEXT COMMAND...: one line of error, with TEXT in it, and no output.
refuses()
{
	exits "$1" "${@:3}"
	has err "$2"
	same "$(wc -l <err) $(wc -c <out)" "1 0"
}

# calls FILE CALLEE [AWK-CONDITION]: straight from a snapshot's rows, without the tools.
calls()
{
	awk -v callee="$2" "/^[0-9]/ && \$5 == callee && (${3:-1}) { n += \$1 } END { printf \"%.0f\n\", n }" "$1"
}

# objects_in FILE: those with a site that ran, but for init text and the recorder.
objects_in()
{
	awk '/^[0-9]/ { sub(/[-+]0x.*/, "", $6); print $6 }' "$1" | sort -u | grep -vE '^(-|kmag)$|:'
}

# debug_file_of OBJECT DIR...
debug_file_of()
{
	find "${@:2}" -name "$1.ko" -o -name "$1-[0-9]*"
}

# getppids FILE [AWK-CONDITION]: the syscall has several names for one address.
getppids()
{
	awk "/^[0-9]/ && \$5 ~ /sys_getppid\$/ && (${2:-1}) { n += \$1 } END { print n + 0 }" "$1"
}

# intervals_add_up FILE: edge by edge, and without the tools.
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

# chains_add_up FILE: to the edges, pair by pair and CPU by CPU, and without the tools.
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

# rows FIELDS REPORT-ARGUMENT...: those fields of a TSV report, with blanks between them.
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

# with_debug_files COMMAND...: those of the guest's kernel, and of the fixtures.
with_debug_files()
{
	"$@" --debug-dir "$KERNEL" --debug-dir "$LAB/fixtures"
}
