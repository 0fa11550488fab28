# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# A guest that warns or dies gives the calls that led there.
. tests/vm-lib.sh

FIXTURES=$TOP/build/lab/6.12/fixtures

needs_fixtures()
{
	[ -e "$FIXTURES/kmag_fixture.ko" ] || skip "SERIES lacks 6.12, the kernel of --vm"
}

# mishap COMMAND OPTION...: record the fixture's COMMAND, after the shell command $BEFOREHAND, and
# leave its functions and the trigger in "led".
mishap()
{
	needs_fixtures
	exits 0 "$KMAG" record --vm --debug-dir "$FIXTURES" --debug-dir "$KERNEL" "${@:2}" -- sh -c \
		'insmod "$0" && eval "$2" && echo "$1" >/sys/kernel/debug/kmag_fixture/run' \
		"$FIXTURES/kmag_fixture.ko" "$1" "${BEFOREHAND:-}"
	rows 7 kmag.snap --flow | matches -E '^(mishap_|fix_|\[trigger)' | xargs >led
}

test_a_warning()
{
	mishap "warn 7" --until warning
	has err "set off by a warning (WARN at " "mishaps.c:"
	same "$(cat led)" "mishap_prepare mishap_warns [trigger]"
}

test_an_oops()
{
	mishap oops --last 64K
	has err "printed as it died" "set off by an oops"
	same "$(cat led)" "mishap_prepare mishap_oopses [trigger]"
	has <(kmag report kmag.snap --flow) "write()" "[asleep]" "only its last calls are counted"
}

test_a_second_oops_does_not_cut_the_recording_off()
{
	mishap oops-twice --last 64K
	same "$(cat led)" "mishap_prepare mishap_oopses [trigger]"
}

test_a_zero_byte_on_the_console_does_not_hide_the_recording()
{
	BEFOREHAND='head -c 1 /dev/zero >/dev/console' mishap oops --last 64K
	same "$(cat led)" "mishap_prepare mishap_oopses [trigger]"
}

test_a_panic()
{
	mishap panic --last 64K
	has err "set off by a panic (the fixture panics)"
	same "$(cat led)" "mishap_prepare mishap_panics [trigger]"
}

# The system calls before the oops make nearly every call under a chain of its own.
test_dmesg_keeps_both_the_report_and_the_rings()
{
	needs_fixtures
	"$TOP/scripts/vm.sh" --kernel "$KERNEL" --out "$PWD" -- sh -c 'echo 0 >/proc/sys/kernel/panic_on_oops
		insmod "$0/fixtures/kmag_fixture.ko"; insmod "$0/kmag/kmag.ko" last=64K; "$0/bin/workload" tcp 20
		"$0/bin/workload" tell 1 /sys/kernel/debug/kmag_fixture/run oops; dmesg >"$KMAG_OUT/log"' "${FIXTURES%/*}"
	has log "BUG: kernel NULL pointer dereference"
	same "$(rows 7 log --flow --debug-dir "$FIXTURES" --debug-dir "$KERNEL" | grep ^mishap_ | xargs)" \
		"mishap_prepare mishap_oopses"
}

test_a_message_keeps_no_address()
{
	mishap wild --last 64K
	has kmag.snap 'general\x20protection' '0x????????????????'
	lacks kmag.snap dead0000
}
