# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# All outputs give a function the same number, for random profiles from fixed seeds.
# tests/unit/test_properties.c checks those numbers against their definition, for many more.
. tests/cli-lib.sh

SEEDS=(1 2)
SELECTIONS=("" "--function f1,f2,f3,f4" "--under f1" "--hide f2")

# random_profile SEED calls|samples|time: print a call tree with recursion, as function_graph or as
# folded stacks. Times stay under 1,000 ns, so that pictures give all of their digits.
random_profile()
{
	awk -v seed="$1" -v kind="$2" '
		function below(n) { seed = seed * 16807 % 2147483647; return int(seed / 7) % n }
		function call(path, indent, name,   ns, n) {
			path = path name "_[k]"
			ns = 1 + below(9)
			if (kind == "samples")
				print path, ns
			else
				printf " 0)               |  %s%s() {\n", indent, name
			for (n = length(indent) < 6 ? 1 + below(2) : 0; n; n--)
				ns += call(path ";", indent "  ", "f" below(8))
			if (kind != "samples")
				printf " 0)   %.3f us    |  %s}\n", ns / 1000, indent
			return ns
		}
		BEGIN {
			if (kind != "samples")
				print "# tracer: function_graph"
			for (i = 0; i < 5; i++)
				call("", "", "f" i)
		}'
}

# Each in_* function prints "FUNCTION NUMBER" lines for the selection in "$@".
in_table()
{
	kmag report profile "$@" | awk '!/^#/ && match($0, / f[0-9]/) { print substr($0, RSTART + 1, 2), $1 }'
}

in_json_table()
{
	kmag report profile "$@" --format json | jq -r '.rows[] | "\(.function) \(.time_ns // .calls)"'
}

in_json_export()
{
	kmag export profile "$@" --format json | jq -r '.functions[] | "\(.name) \(.time_ns // .calls)"'
}

in_graph()
{
	kmag plot profile "$@" -o graph.dot
	sed -nE 's/.*>(f[0-9])<.*tooltip="([0-9]+) .*/\1 \2/p' graph.dot
}

in_histogram()
{
	kmag plot profile "$@" --histogram bars.gp
	sed -nE "s/^set label .(f[0-9]|[0-9]+)( ns)?. at .*/\1/p" bars.gp | xargs -n 2
}

# A function's calls are those of its frames. Its samples and time are its outermost frames' widths.
in_flame()
{
	kmag plot profile "$@" --flame flame.svg
	xmllint --xpath 'string(//*[@id="data"])' flame.svg |
		jq -r '.functions as $all | .frames | _nwise(5) | "\(.[0]) \($all[.[1]].name) \(.[2]) \(.[3])"' |
		awk -v kind="$kind" '{
			path[$1] = ($1 ? path[$1 - 1] : "") " " $2
			sum[$2] += kind == "calls" ? $4 : $1 && index(path[$1 - 1], $2) ? 0 : $3
		} END { for (name in sum) print name, sum[name] }'
}

in_pprof()
{
	kmag export profile "$@" -o profile.pb.gz
	HOME=$PWD go tool pprof -top -nodefraction=0 -unit=ns profile.pb.gz |
		awk -v kind="$kind" '$2 ~ /%$/ { print $NF, (kind == "calls" ? $1 : $4) + 0 }'
}

in_explorer()
{
	local query

	query=$(sed -E 's/ ?--([a-z]+) /\&\1=/g' <<<"$*")
	curl -sf --noproxy '*' "$(<address)ask/table.json?${query#&}" | jq -r '.table.rows[] | "\(.[1]) \(.[0])"'
}

agree()
{
	local kind=$1 seed selection output server

	for seed in "${SEEDS[@]}"; do
		random_profile "$seed" "$kind" >profile
		rm -f address
		kmag explore profile >address &
		server=$!
		# shellcheck disable=SC2064 # the variable is gone by then
		trap "kill $server" EXIT
		wait_until test -s address
		for selection in "${SELECTIONS[@]}"; do
			# shellcheck disable=SC2086 # several words
			set -- $selection --weight "${kind/samples/calls}"
			rows 1,2 profile "$@" | awk '{ print $2, $1 }' | sort >expected
			holds "$(wc -l <expected) >= 3"
			for output in table json_table json_export graph histogram flame pprof explorer; do
				"in_$output" "$@" | sort >found
				same "$output $*: $(join found <(cut -d ' ' -f 1 expected))" "$output $*: $(<expected)"
			done
		done
		trap - EXIT
		kill "$server"
		wait "$server"
	done
}

test_calls_agree()
{
	agree calls
}

test_samples_agree()
{
	agree samples
}

test_times_agree()
{
	agree time
}
