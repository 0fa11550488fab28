# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# kmag record --vm, with the kmag that users run: the sanitizers need more than a guest has.

KMAG=$TOP/build/bin/kmag

test_command_in_a_guest()
{
	exits 0 "$KMAG" record --vm -- sh -c "echo to-out; echo to-err >&2; touch new; exec $TOP/build/workload family 10"
	same "$(cat out)" to-out
	has err to-err "wrote kmag.snap"
	[ ! -e new ]

	# The file holds its source information.
	export KMAG_CACHE=/nonexistent
	exits 0 kmag report --format tsv --filter kernel/sys.c --function '*sys_getppid'
	same "$(cat err)" ""
	holds "$(tail -n 1 out | cut -f 1) == 90 + 1"
}

test_image_and_interrupt()
{
	local kernel recorder

	kernel=$("$TOP/scripts/kernel.sh" --debug "${SERIES##* }")
	setsid "$KMAG" record --vm --kernel "$kernel/vmlinuz" --function vfs_write --interval 100ms -- \
		sh -c 'echo running; exec sleep 1000' >out 2>err &
	recorder=$!
	until [ -s out ]; do
		kill -0 $recorder
		sleep 0.2
	done
	# To all of its process group, and twice, as when a terminal hangs up.
	kill -HUP -- -$recorder
	kill -HUP -- -$recorder
	wait $recorder
	has err "stopped by SIGHUP"
	has kmag.snap "# stop-reason kmag got SIGHUP" "# scope 'sh' in" "# kernel ${kernel##*/} " fs/read_write.c
	same "$(calls kmag.snap vfs_write)" 1
	intervals_add_up kmag.snap
}

test_trace_to_standard_output()
{
	exits 0 "$KMAG" trace --vm --function vfs_write --title "a greeting" -o /dev/stdout -- echo hunter2
	has err hunter2
	lacks out hunter2
	has out "# scope 'a greeting' in" "# stop-reason the command exited with status 0"
	same "$(calls out vfs_write)" 1
}

test_closed_pipe()
{
	"$KMAG" record --vm --function vfs_write -- yes 2>err | head -n 1 >out
	same "$(cat out)" y
	has kmag.snap "# stop-reason the command's output could not be written"
	holds "$(calls kmag.snap vfs_write) > 0"
}

test_wrong_kernels()
{
	refuses 1 "is not a bzImage" "$KMAG" record --vm --kernel /bin/sh -- true
	refuses 1 "build the kernel first" "$KMAG" record --vm --kernel . -- true
	refuses 2 "goes with --vm" "$KMAG" record --kernel . -- true
	refuses 2 "only one of" "$KMAG" record --all --pid 1
	refuses 2 "a command goes after --" "$KMAG" record ls
	refuses 2 "1ms to 1h" "$KMAG" record --interval 1us
	[ ! -e kmag.snap ]
}

# The race cannot be brought about, so a script stands in for QEMU and leaves its console.
test_stale_breakpoint_is_told_from_a_real_one()
{
	local vm=("$TOP/scripts/vm.sh" --kernel "$("$TOP/scripts/kernel.sh" "${SERIES##* }")" --out . -- true)

	cat >qemu <<-'END'
		#!/bin/sh
		[ "$1" != --version ] || exec echo "QEMU emulator version 10.0.2"
		printf 'Oops: int3: 0000 [#1] SMP\nCode: 00 00 90 %s <8b> d0 e1 1e\n' "$BYTE" >console.log
	END
	chmod +x qemu
	export KMAG_QEMU=$PWD/qemu
	BYTE=e8 exits 1 "${vm[@]}"
	has err "a race in QEMU"
	BYTE=cc exits 1 "${vm[@]}"
	has err "the guest died; its console"
}
