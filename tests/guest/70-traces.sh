# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Imports the output of the kernel's tracers for one workload, under each option that changes it.

# Each item is a list of tracer options to set, or with "no" to clear. Older kernels lack
# funcgraph-retval.
FUNCTION_OPTIONS="print-parent latency-format latency-format,verbose nocontext-info noirq-info record-tgid
	sym-offset sym-addr sym-offset,sym-addr noannotate"
GRAPH_OPTIONS="funcgraph-cpu nofuncgraph-cpu nofuncgraph-duration nofuncgraph-overhead funcgraph-proc
	funcgraph-abstime funcgraph-tail funcgraph-overrun latency-format nocontext-info sym-offset
	funcgraph-proc,funcgraph-abstime,latency-format funcgraph-retval"

# with OPTIONS COMMAND...
with()
{
	local option

	for option in ${1//,/ }; do
		[ -e "$TRACING/options/${option#no}" ] || return 0
		read -r "was[$option]" <"$TRACING/options/${option#no}"
		echo "$option" >"$TRACING/trace_options"
	done
	"${@:2}"
	for option in ${1//,/ }; do
		echo "${was[$option]}" >"$TRACING/options/${option#no}"
	done
}

# save FILE: copy the trace with builtins, since starting a program is slow here.
save()
{
	echo "$(<"$TRACING/trace")" >"$1"
}

# trace FILE
trace()
{
	echo >"$TRACING/trace"
	echo "calls 7" >"$FIXTURE/run"
	echo names >"$FIXTURE/run"
	save "$1"
}

restore_tracing()
{
	echo nop >"$TRACING/current_tracer"
	echo >"$TRACING/set_ftrace_filter"
	echo local >"$TRACING/trace_clock"
}

guest_tracer_options()
{
	local -A was
	local options

	trap restore_tracing EXIT
	echo 'run_write run_calls run_names fix_hit fix_second' >"$TRACING/set_ftrace_filter"
	echo 's_next:mod:kmag_fixture' >>"$TRACING/set_ftrace_filter"
	echo function >"$TRACING/current_tracer"
	for options in $FUNCTION_OPTIONS func_stack_trace func-no-repeats; do
		with "$options" trace "function-$options"
	done
	echo counter >"$TRACING/trace_clock"
	trace function-counter
	with latency-format trace function-counter,latency-format
	echo local >"$TRACING/trace_clock"
	echo function_graph >"$TRACING/current_tracer"
	for options in $GRAPH_OPTIONS; do
		with "$options" trace "graph-$options"
	done
}

host_tracer_options()
{
	local file files=(function-* graph-*)

	holds "${#files[@]} >= 26"
	for file in "${files[@]}"; do
		# Only the function tracer knows the caller of the outermost function.
		exits 0 kmag report "$file" --by edge --format tsv --debug-dir .
		lacks err "not understood"
		same "$file $(awk -F '\t' 'NR > 1 && $1 && $3 != "run_write" { print $1, $2, $3 }' out | sort | xargs)" \
			"$file 1 run_names fix_second 1 run_write run_calls 1 run_write run_names 3 run_names s_next 5 fix_second s_next 7 run_calls fix_hit"
	done
	has function-func-no-repeats "repeats: "
	has function-func_stack_trace "<stack trace>"
}

host_join_by_name()
{
	local debug=(--vmlinux "$VMLINUX" --debug-dir "$LAB/fixtures") trace=../tracer_options/function-print-parent

	exits 0 kmag report $trace "${debug[@]}" --by edge
	has out fs/debugfs/file.c known.c
	printf '%s\n' 'tcp_sendmsg <-sock_sendmsg' 'c_next <-seq_read_iter' 'no_such_name <-tcp_sendmsg' >trace
	exits 0 kmag report trace "${debug[@]}"
	has out net/ipv4/tcp.c "1 name is ambiguous" "c_next (" "1 name is in no debug file: no_such_name"
}

host_symbol_map()
{
	kmag generate-symbol-map -k "$VMLINUX"
	grep -qx 'tcp_sendmsg|/net/ipv4/tcp.c' symbol-filepath.map
	echo 'tcp_sendmsg <-vfs_write' >kernel-magnifier.data
	kmag visualize --filter-filepath net/ipv4 --image-name map.dot
	kmag visualize --filter-filepath net/ipv4 --image-name debug.dot --debug-kernel-path "$VMLINUX"
	has map.dot net/ipv4/tcp.c fs/read_write.c
	has debug.dot net/ipv4/tcp.c fs/read_write.c
}
