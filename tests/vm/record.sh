# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# kmag record --vm and kmag trace --vm count right.
. tests/vm-lib.sh

test_command_in_a_guest()
{
	exits 0 "$KMAG" record --vm -- sh -c "echo to-out; echo to-err >&2; touch new; exec $TOP/build/workload family 10"
	same "$(cat out)" to-out
	has err to-err "Linux ${KERNEL##*/}" "recording 'sh'" "looking up source files" "wrote kmag.snap"
	[ ! -e new ]

	# The recording holds its source information, so a report needs no debug files.
	export KMAG_CACHE=/nonexistent
	exits 0 kmag report --format tsv --filter kernel/sys.c --function '*sys_getppid'
	same "$(cat err)" ""
	holds "$(tail -n 1 out | cut -f 1) == 90 + 1"
}

test_image_and_interrupt()
{
	local kernel recorder

	kernel=$("$TOP/scripts/kernel.sh" --debug "${SERIES##* }")
	# Under nohup, kmag would go on ignoring SIGHUP.
	env --default-signal=HUP setsid "$KMAG" record --vm --kernel "$kernel/vmlinuz" \
		--function vfs_write --interval 100ms -- sh -c 'echo running; exec sleep 1000' >out 2>err &
	recorder=$!
	await_output out $recorder
	# Signal kmag's whole process group twice, as happens when a terminal hangs up.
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

# look_and_leave N: make N calls in a guest, and leave changes that the next guest must not see.
look_and_leave()
{
	exits 0 "$KMAG" record --vm -- sh -ec '
		echo /run/disk/* left* /run/left* "$(cat /proc/sys/kernel/panic_print)"
		echo "$(cat /proc/sys/kernel/random/uuid) $(date +%s)"
		echo 1 >/run/disk/left >left >/run/left >/proc/sys/kernel/panic_print
		exec "$0" getppid "$1"' "$WORKLOAD" $(($1 - 1)) # and one of sh
	same "$(head -n 1 out)" "/run/disk/lost+found left* /run/left* 0"
	holds "$(sed -n '2s/.* //p' out) >= $EPOCHSECONDS - 10"
	sed -n '2s/ .*//p' out >>uuids
}

test_ten_runs_in_a_row()
{
	local calls

	for calls in {1..10}00; do
		case $calls in
		100 | 1000) look_and_leave "$calls" ;;
		*) exits 0 "$KMAG" record --vm -- "$WORKLOAD" getppid "$calls" ;;
		esac
		same "$(getppids kmag.snap)" "$calls"
	done
	has err "resuming a saved guest"
	lacks err booting building hooking
	same "$(sort -u uuids | wc -l)" 2
}

test_two_at_once()
{
	"$KMAG" record --vm -o first -- "$WORKLOAD" getppid 111 &
	"$KMAG" record --vm -o second -- "$WORKLOAD" getppid 222
	wait $!
	same "$(getppids first) $(getppids second)" "111 222"
}

test_after_a_killed_run()
{
	local script qemu

	TMPDIR=$PWD "$KMAG" record --vm -- sh -c 'echo running; exec sleep 1000' >out &
	await_output out $!
	script=$(pgrep -P $!)
	qemu=$(pgrep -P "$(pgrep -x -P "$script" timeout)")
	kill -KILL $! "$script"
	wait_until has_ended "$qemu"

	"$KMAG" record --vm -- "$WORKLOAD" getppid 333
	same "$(getppids kmag.snap)" 333
}

# --chains and the callback each have their own saved guest, hooked in that mode. The default's
# serves any size of table.
test_chains_and_the_engines()
{
	local script='"$0" getppid 555; grep -c "$1" /sys/kernel/tracing/enabled_functions'

	"$KMAG" record --vm --chains -o chains -- "$WORKLOAD" getppid 444
	chains_add_up chains
	has chains "# engine direct"
	same "$(rows 1 chains --under '*sys_getppid' --function __task_pid_nr_ns)" 444
	exits 0 "$KMAG" record --vm --pairs --entries 8192 -o direct -- sh -c "$script" "$WORKLOAD" kmag_direct_trampoline
	holds "$(<out) > 30000 && $(getppids direct) == 555 + 1"
	exits 0 "$KMAG" record --vm --engine callback -o callback -- sh -c "$script" "$WORKLOAD" kmag_hook_call
	holds "$(<out) > 30000 && $(getppids callback) == 555 + 1"
	has callback "# engine callback"
}

test_the_disk_is_ext4_on_a_block_device()
{
	exits 0 "$KMAG" record --vm --filter fs/ext4/namei.c,drivers/block -- \
		sh -c 'mkdir /run/disk/a /run/disk/b && sync /run/disk/a'
	lacks err "debug file"
	rows 1-3 kmag.snap >functions
	has functions "2 ext4_mkdir fs/ext4/namei.c" " drivers/block/virtio_blk.c"
	same "$(cut -d ' ' -f 3 functions | matches -v -e ^fs/ext4/namei.c -e ^drivers/block/)" ""
}
