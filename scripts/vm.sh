#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# vm.sh --kernel DIR [OPTION...] -- COMMAND...
#
# Run COMMAND as root in a throwaway QEMU guest, and exit with its status. The
# guest has no network device. It sees the host's files through an overlay, so
# it can change none of them, except in the directory $KMAG_OUT. It has an empty
# ext4 disk at /run/disk.
#
# The first interrupt sends COMMAND a SIGTERM, and the second ends the guest. COMMAND
# also gets a SIGTERM if its output cannot be written; that leaves $KMAG_OUT/.output-failed.
#
#   --kernel DIR     a directory from kernel.sh or adopt-kernel.sh
#   --out DIR        what the guest sees as $KMAG_OUT; also gets console.log
#   --cpus N         default 2
#   --memory MIB     default 1024
#   --append TEXT    add TEXT to the kernel's command line
#   --timeout S      exit with 124 after S seconds; default 600, 0 for no limit
#   --input KIND     what COMMAND reads: "none" (the default); "pipe", this script's standard
#                    input; or "terminal", a terminal that is connected to this script's
#   --resume         resume a saved guest in place of booting; the first run saves one
#   --setup DIR      after the boot, run DIR/run in a copy of DIR, with busybox's shell.
#                    A saved guest has run it before it was saved.
#   --icount         one CPU, whose clock advances by a nanosecond for each instruction
#   --qemu ARGUMENT  pass ARGUMENT to QEMU; may be repeated
#   --carry WHAT     a program's name, or a path; may be repeated. The guest then has only
#                    these and their libraries, in memory, and $KMAG_OUT is copied at the
#                    end. This is for a guest that suspends, which 9p and the disk do not
#                    survive. It is also woken every minute, in case it has missed its alarm.
#
# KMAG_QEMU names another QEMU binary for x86-64.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/common.sh
. "$scripts/common.sh"
# shellcheck source=scripts/vm-image.sh
. "$scripts/vm-image.sh"
# shellcheck source=scripts/vm-io.sh
. "$scripts/vm-io.sh"
# shellcheck source=scripts/vm-saved.sh
. "$scripts/vm-saved.sh"

kernel='' out='' cpus=2 memory=1024 append='' timeout=600 input=none setup=''
icount=false resume=false more=() carried=()

while [ "${1:?usage: vm.sh --kernel DIR [OPTION...] -- COMMAND...}" != -- ]; do
	case $1 in
	--kernel) kernel=$2 && shift ;;
	--out) out=$2 && shift ;;
	--cpus) cpus=$2 && shift ;;
	--memory) memory=$2 && shift ;;
	--append) append=$2 && shift ;;
	--timeout) timeout=$2 && shift ;;
	--input) input=$2 && shift ;;
	--setup) setup=$2 && shift ;;
	--qemu) more+=("$2") && shift ;;
	--carry) carried+=("$2") && shift ;;
	--icount) icount=true cpus=1 ;;
	--resume) resume=true ;;
	*) die "vm.sh: unknown option $1" ;;
	esac
	shift
done
shift

[ -e "$kernel/vmlinuz" ] || die "vm.sh: $kernel holds no vmlinuz"
! $resume || [ ${#carried[@]} = 0 ] || die "vm.sh: a guest that carries files is not saved"
kernel=$(realpath "$kernel")
release=$(basename "$kernel"/lib/modules/*)

# An arm64 guest has its own /usr; see kernel.sh.
if [ -e "$kernel/userland" ]; then
	qemu='qemu-system-aarch64' machine=virt cpu=cortex-a72 console=ttyAMA0 packages=arm64
	busybox=$kernel/userland/usr/bin/busybox
else
	qemu=${KMAG_QEMU:-qemu-system-x86_64} machine=pc cpu=qemu64 console=ttyS0 packages=lab
	busybox=busybox
	# vmgenid makes a resumed kernel reseed its random numbers. Without RDRAND, the first
	# getrandom() would wait for seconds.
	! $resume || more+=(-device vmgenid) cpu+=,+rdrand
fi

PATH=$PATH:/usr/sbin:/sbin
for tool in "$qemu" "$busybox" cpio modprobe mkfs.ext4 setpriv; do
	command -v "$tool" >/dev/null ||
		die "$tool is missing; install it with: $scripts/deps.sh $packages"
done

# shellcheck disable=SC2317 # a trap
clean_up()
{
	restore_terminal
	[ -z "$qemu_pid" ] || kill "$qemu_pid" 2>/dev/null || true
	rm -rf "${unfinished[@]}"
}

choose_accelerator()
{
	local major

	major=$("$qemu" --version | sed -n '1s/[^0-9]*\([0-9]*\).*/\1/p')
	if $icount; then
		accel=(-accel tcg -cpu "$cpu" -icount "shift=0,sleep=off")
	elif [ $machine = pc ] && [ -w /dev/kvm ] && grep -qwE 'vmx|svm' /proc/cpuinfo; then
		# /dev/kvm may open without those CPU flags, but then cannot run a guest.
		accel=(-accel kvm -cpu host)
	elif [ $machine = virt ] || [ "$major" -ge 10 ]; then
		accel=(-accel "tcg,thread=multi" -cpu "$cpu")
	else
		# With a thread for each CPU, QEMU 7.2 corrupts code that an x86 kernel is
		# patching.
		accel=(-accel "tcg,thread=single" -cpu "$cpu")
	fi
}

# start_qemu ARGUMENT...: start QEMU in the background. Until it ends, descriptor 6 reads the
# guest's control port, and descriptor 7 reads QMP.
start_qemu()
{
	local disk=()

	[ ! -e "$work/disk" ] ||
		disk=(-drive "file=${work//,/,,}/disk,format=raw,if=virtio,cache=unsafe,werror=report")
	rm -f "$work"/{control,qmp}.{in,out}
	mkfifo "$work"/{control,qmp}.{in,out}
	setpriv --pdeathsig TERM timeout "$timeout" "$qemu" "${hardware[@]}" \
		-nodefaults -display none -no-reboot -kernel "$kernel/vmlinuz" "${disk[@]}" \
		-chardev "file,id=console,path=${out//,/,,}/console.log" -serial chardev:console \
		-chardev "pipe,id=qmp,path=${work//,/,,}/qmp" -mon qmp,mode=control \
		-chardev "file,id=stdout,path=${work//,/,,}/stdout" \
		-chardev "file,id=stderr,path=${work//,/,,}/stderr" \
		-chardev "pipe,id=control,path=${work//,/,,}/control" \
		-chardev stdio,id=stdin,signal=off -device virtio-serial-pci \
		-device virtserialport,chardev=stdout,nr=1 -device virtserialport,chardev=stderr,nr=2 \
		-device virtserialport,chardev=control,nr=3 -device virtserialport,chardev=stdin,nr=4 \
		-virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
		-virtfs "local,path=${out//,/,,},mount_tag=out,security_model=none" "${more[@]}" "$@" \
		<"$work/stdin" >/dev/null 5>&- 6>"$work/control.out" 7>"$work/qmp.out" &
	qemu_pid=$!
	exec 6<"$work/control.out" 7<"$work/qmp.out"
	# Once QEMU sends its QMP greeting, it has opened all the pipes.
	read -r _ <&7 && qmp qmp_capabilities
}

# Wait for QEMU to end, and set $qemu_status.
await_qemu()
{
	while [ -n "$qemu_pid" ]; do
		qemu_status=0
		wait "$qemu_pid" || qemu_status=$?
		# A signal also ends the wait, so check that QEMU is really gone.
		kill -0 "$qemu_pid" 2>/dev/null || qemu_pid=
	done
}

# qmp COMMAND [JSON-ARGUMENTS]: send a command to QEMU's monitor, and set $qmp_reply.
qmp()
{
	echo "{\"execute\": \"$1\"${2:+, \"arguments\": $2}}" 1<>"$work/qmp.in"
	while read -r qmp_reply; do
		case $qmp_reply in
		'{"return"'*) return 0 ;;
		'{"error"'*) return 1 ;;
		esac
	done <&7
	return 1
}

# Tell the guest to run its command. Fails if the guest does not answer.
start_command()
{
	tell_guest "go $EPOCHSECONDS"
	read -r -t 60 _ <&6
}

resume_guest()
{
	local saved

	saved=$(find_saved_guest "$key")
	[ -n "$saved" ] || return 1
	say "resuming a saved guest of Linux $release"
	# shellcheck disable=SC2016 # for QEMU's shell
	SAVED_GUEST=$saved start_qemu -incoming 'exec:cat "$SAVED_GUEST"' && await_resume && start_command && return
	kill "$qemu_pid" 2>/dev/null || true
	await_qemu
	discard_saved_guest "$saved" "did not resume"
	return 1
}

boot_guest()
{
	local message

	! $resume || say "booting Linux $release in QEMU"
	make_initramfs
	start_qemu -initrd "$work/initrd" || return 0
	while read -r message <&6 && [ "$message" != ready ]; do
		say "$message"
	done
	[ "$message" = ready ] || return 0
	! $resume || save_guest "$key"
	start_command || true
}

# Wake the guest every minute, in case it has missed its alarm. QEMU refuses if it is awake.
keep_waking()
{
	local seconds=0

	while kill -0 "$qemu_pid" 2>/dev/null; do
		((++seconds % 60)) || qmp system_wakeup || true
		sleep 1
	done
}

await_command()
{
	local status message

	while :; do
		status=0
		read -ra message <&6 || status=$?
		# A status above 128 means that a signal interrupted the read.
		[ $status = 0 ] || [ $status -gt 128 ] || break
		case ${message[0]:-} in
		ready) start_command || true ;; # after a kexec
		sent)
			await_output "${message[@]:1}"
			qmp quit || true
			;;
		esac
	done
	await_qemu
}

explain_death()
{
	local code

	[ ! -e "$out/console.log" ] || sed '/kmag-last: /d' "$out/console.log" | tail -n 40 >&2
	if [ "$qemu_status" = 124 ]; then
		say "the guest did not finish in $timeout s; its console ended as above"
		exit 124
	fi
	code=$(sed -n '/Oops: int3/,$ { /Code:/ { p; q } }' "$out/console.log" 2>/dev/null || true)
	if [[ $code && $code != *'cc <'* ]]; then
		die "the guest died of a breakpoint that is not in its memory, which is a race in" \
			"QEMU's parallel emulation. Run it again"
	fi
	die "the guest died; its console ended as above"
}

work=$(mktemp -d)
out=${out:-$work/out}
qemu_pid='' unfinished=("$work" "$out/.guest")
export STATE_PIPE=$work/state
trap clean_up EXIT
trap 'exit 130' INT TERM

rm -rf "$out"/.{status,output-failed,guest}
write_command "$out/.guest" "$@"
[ ${#carried[@]} -gt 0 ] || [ -n "$(kernel_lacks "$kernel" "${DISK_OPTIONS[@]}")" ] || make_disk
mapfile -t modules < <(guest_modules "$kernel")
choose_accelerator
hardware=(-machine "$machine" "${accel[@]}" -smp "$cpus" -m "$memory"
	-append "console=$console loglevel=5 panic=-1 oops=panic $append")

begin_output
mkfifo "$work/stdin"
exec 5<>"$work/stdin"
if $resume; then
	key=$(guest_key "${hardware[@]}" "${more[@]}")
	resume_guest || boot_guest
else
	boot_guest
fi

trap 'tell_guest stop; trap "exit 130" INT TERM' INT TERM
begin_input
[ ${#carried[@]} = 0 ] || keep_waking &
await_command
end_output
restore_terminal

[ -s "$out/.status" ] || explain_death
status=$(<"$out/.status")
rm "$out/.status"
exit "$status"
