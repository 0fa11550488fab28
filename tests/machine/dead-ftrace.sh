# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2034
# Once ftrace has shut itself down it removes no hook, so kmag must stay loaded and free nothing
# that a hook uses.

RUNS_ON=6.12

machine()
{
	# A guest that calls freed code may oops without end.
	VM+=(--timeout 300 --append "$QUICK slub_debug=P")
}

kill_ftrace()
{
	fixture 0 calls 10
	load kmag_killer address="$(address_of ftrace_kill)"
	: >"$PINNED"
}

# Damage one hook site. ftrace shuts down only when it next patches that site, as kmag unhooks.
break_a_hook()
{
	fixture 0 calls 10
	load kmag_killer address="$(address_of text_poke)" function="$(address_of fix_rare)"
	: >"$PINNED"
}

says_why()
{
	dmesg >log
	grep 'kmag: .*ftrace' log
}

stays_for_good()
{
	local remover i

	# rmmod may fail, or never return.
	rmmod kmag >rmmod.out 2>&1 &
	remover=$!
	for ((i = 0; i < 50; i++)); do
		! has_ended $remover || break
		sleep 0.1
	done
	fixture 0 calls 1000
	fixture 1 calls 1000
	[ -d /sys/module/kmag ] || fail "kmag was unloaded"
	wait_until says_why
	echo "figure: $(says_why | sed -n '1s/^[^]]*] //p')"

	# The kernel warns of a broken hook, and of each probe that it cannot take off.
	same "$(kernel_complaints | matches -vE 'Call Trace|WARNING:.*/(kprobes|ftrace)\.c')" ""
	dmesg -C
}

guest_the_parameters_recording_stays()
{
	load kmag 'functions=fix_*'
	kill_ftrace
	stays_for_good
}

guest_rmmod_is_the_first_to_find_ftrace_dead()
{
	load kmag 'functions=fix_*'
	break_a_hook
	stays_for_good
	has log "rmmod will not return"
}

# ends_and_saves [DAMAGE]: whatever its status, the tool must end and save what it has.
ends_and_saves()
{
	"${1:-kill_ftrace}"
	kill -TERM "$RECORDER"
	wait_until has_ended "$RECORDER"
	cat recorder.err
	stays_for_good
	same "$(calls snap fix_hit)" 10
}

guest_a_recording_stays()
{
	start_recording --all --function 'fix_*'
	ends_and_saves
}

# kmag traces with fprobe on 6.12, and with kretprobes on 6.1.
kernels_a_trace_stays()
{
	echo 6.12 6.1
}

guest_a_trace_stays()
{
	start_tracing --debug-dir /run/lab --module kmag_fixture --function 'fix_*'
	ends_and_saves
}

guest_ftrace_dies_while_a_trace_unhooks()
{
	start_tracing --debug-dir /run/lab --module kmag_fixture --function 'fix_*'
	ends_and_saves break_a_hook
}
