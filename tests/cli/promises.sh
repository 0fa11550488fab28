# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The interfaces that scripts and saved recordings rely on. The expected lines and the saved
# recordings may only be added to.
. tests/cli-lib.sh

RECORDINGS=$TOP/tests/recordings

# columns FILE VERB OPTION...
columns()
{
	echo "columns ${*:2}: $(kmag "$2" --format tsv "$RECORDINGS/$1" "${@:3}" 2>/dev/null | sed -n '1s/\t/ /gp')"
}

interface()
{
	local verb by

	for verb in $(kmag --help | awk '/^  / { print $1 }'); do
		kmag "$verb" --help | sed -nE "s/^  ((-., )?--[a-z-]+)( [^ ]+)?.*/$verb \\1\\3/p" |
			sed -E 's/(--[a-z-]+) .*/\1 VALUE/'
	done
	PATH=$PATH:/sbin modinfo -p "$TOP/build/lab/${SERIES%% *}/kmag/kmag.ko" | sed 's/:.*//; s/^/parameter /'
	for by in function edge site file dir module context cpu; do
		columns 1-chains.snap.xz report --by $by
	done
	columns 1-chains.snap.xz report --tree
	columns 1-chains.snap.xz report --tree --above ip_output
	columns 1-chains.snap.xz report --stack
	cp "$RECORDINGS/1-intervals.snap.xz" after
	columns 1-chains.snap.xz diff after --by function
	columns 1-chains.snap.xz diff after --by edge
	columns 1-chains.snap.xz diff after --by path
	columns 1-durations.snap.xz report --weight time
	columns 1-times.snap.xz report --weight cpu
	columns 1-times.snap.xz report --weight wait
	columns 1-times.snap.xz report --times
	columns 1-times.snap.xz report --by task
	columns 1-flight.snap.xz report --flow
	columns 1-flight.snap.xz report --unusual
}

test_interface()
{
	interface | sort >now
	diff "$TOP/tests/cli/interface.txt" now ||
		fail "'<' breaks scripts. If there is only '>', copy $PWD/now to tests/cli/interface.txt"
}

# sums FILE: add up every kind of count in a snapshot, without using kmag.
sums()
{
	awk '/^[0-9]/ { sum["edge " $3 " " $5] += $1 }
		$1 == "dropped" || $1 == "unchained" { sum[$1 " " $2] += $3 }
		$1 == "interval" || $1 == "chain" || $1 == "handoff" {
			for (i = 4; i <= NF; i++)
				if (split($i, part, ":") > 1)
					sum[$1] += part[2]
		}
		$1 == "cpu-time" || $1 == "wait" { sum[$1] += $4; sum[$1 " ns"] += $5 }
		$1 == "steps" { sum[$1] += NF - 6 }
		$1 == "trigger" { sum[$0] }
		$1 == "account" { sum[$1 " " $2 " " $3] += $4 }
		$1 == "function" || $1 == "site" { sum[$1]++ }
		END { for (kind in sum) print kind, sum[kind] }' "$1" | sort
}

test_saved_recordings_open_whole()
{
	local file nr=0

	for file in "$RECORDINGS"/*.snap.xz; do
		kmag export "$file" --format snapshot -o again 2>/dev/null
		same "$(sums again)" "$(sums <(xz -dc "$file"))"
		holds "$(kmag report "$file" | grep -vc '^#') > 10"
		kmag plot "$file" -o graph.dot
		holds "$(arrows graph.dot | wc -l) > 0"
		nr=$((nr + 1))
	done
	holds "$nr >= 6"
}
