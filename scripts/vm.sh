#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# vm.sh --kernel DIR [OPTION...] -- COMMAND...
#
# Run COMMAND as root in a throwaway QEMU guest, and exit with its status. The
# guest has no network device. It sees the host's files through an overlay, so
# it can change none of them, except in the directory $KMAG_OUT.
#
# The first interrupt sends COMMAND a SIGTERM, and the second ends the guest. COMMAND
# also gets a SIGTERM if its output cannot be written; that leaves $KMAG_OUT/.output-failed.
#
#   --kernel DIR     a directory from kernel.sh or adopt-kernel.sh
#   --out DIR        what the guest sees as $KMAG_OUT; also gets console.log
#   --cpus N         default 2
#   --memory MIB     default 1024
#   --append TEXT    more for the kernel's command line
#   --timeout S      default 600, 0 for none; exits with 124
#   --icount         one CPU, on which a nanosecond is an instruction
#   --qemu ARGUMENT  one more for QEMU; may be repeated
#   --carry WHAT     a program's name, or a path; may be repeated. The guest then has only
#                    these and their libraries, in memory, and $KMAG_OUT is copied at the
#                    end. This is for a guest that sleeps, which 9p does not survive.
#                    In case it has missed its alarm, it is also woken every minute.
#
# KMAG_QEMU names another QEMU binary for x86-64.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/common.sh
. "$scripts/common.sh"

kernel='' out='' cpus=2 memory=1024 append='' timeout=600 icount=false more=() carried=()

while [ "${1:?usage: vm.sh --kernel DIR [OPTION...] -- COMMAND...}" != -- ]; do
	case $1 in
	--kernel) kernel=$2 ;;
	--out) out=$2 ;;
	--cpus) cpus=$2 ;;
	--memory) memory=$2 ;;
	--append) append=$2 ;;
	--timeout) timeout=$2 ;;
	--qemu) more+=("$2") ;;
	--carry) carried+=("$2") ;;
	--icount)
		icount=true cpus=1
		shift
		continue
		;;
	*) die "vm.sh: unknown option $1" ;;
	esac
	shift 2
done
shift

[ -e "$kernel/vmlinuz" ] || die "vm.sh: $kernel holds no vmlinuz"
kernel=$(realpath "$kernel")
release=$(basename "$kernel"/lib/modules/*)

# An arm64 guest has its own /usr; see kernel.sh.
if [ -e "$kernel/userland" ]; then
	qemu='qemu-system-aarch64' machine=virt cpu=cortex-a72 console=ttyAMA0 packages=arm64
	busybox=$kernel/userland/usr/bin/busybox
else
	qemu=${KMAG_QEMU:-qemu-system-x86_64} machine=pc cpu=qemu64 console=ttyS0 packages=lab
	busybox=busybox
fi

PATH=$PATH:/usr/sbin:/sbin
for tool in "$qemu" "$busybox" cpio modprobe; do
	command -v "$tool" >/dev/null ||
		die "$tool is missing; install it with: $scripts/deps.sh $packages"
done

work=$(mktemp -d)
qemu_pid=
trap '[ -z "$qemu_pid" ] || kill "$qemu_pid" 2>/dev/null || true; rm -rf "$work"' EXIT
out=${out:-$work/out}
mkdir -p "$out"
rm -f "$out/.status" "$out/.output-failed"

# carry DIR WHAT...
carry()
{
	local what paths=()

	for what in "${@:2}"; do
		[[ $what == */* ]] || what=$(type -P "$what") || die "vm.sh: a program to carry is missing"
		paths+=("$(realpath -se "$what")")
	done
	mkdir -p "$1"/{proc,sys,dev,run,tmp}
	{
		printf '%s\n' "${paths[@]}"
		{ find -L "${paths[@]}" -type f -executable -exec ldd {} + 2>/dev/null || true; } |
			sed -n 's|^\t[^/]*\(/.*\) (0x.*|\1|p'
	} | sort -u | xargs -d '\n' cp -rL --parents -t "$1"
}

make_initramfs()
{
	local root=$work/initramfs module n=10

	mkdir -p "$root/modules"
	cp "$(command -v "$busybox")" "$root/busybox"
	cp "$scripts/vm-init.sh" "$root/init"
	modprobe -C /dev/null -d "$kernel" -S "$release" --show-depends -a \
		virtio_pci virtio_console 9pnet_virtio 9p overlay |
		awk '$1 == "insmod" && !seen[$2]++ { print $2 }' |
		while read -r module; do
			case $module in
			*.xz) xz -dc "$module" ;;
			*.zst) zstd -dc "$module" ;;
			*.gz) gzip -dc "$module" ;;
			*) cat "$module" ;;
			esac >"$root/modules/$((n++)).ko"
		done
	ln -s "$kernel/lib/modules/$release" "$root/host-modules"
	[ ${#carried[@]} = 0 ] || carry "$root/carried" /bin/{bash,sh,mkdir,rm,ln} "${carried[@]}"
	[ ! -e "$kernel/userland" ] || ln -s "$(realpath "$kernel/userland/usr")" "$root/host-usr"
	{
		printf 'export KMAG_OUT=/run/kmag KMAG_CACHE=%q PATH=%q HOME=%q\n' \
			"$KMAG_CACHE" "$PATH" "${HOME:-/}"
		printf 'echo $$ >/run/command.pid\ncd %q || cd /\nexec' "$PWD"
		printf ' %q' "$@"
	} >"$root/command"
	(cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$work/initrd"
}

choose_accelerator()
{
	local major

	major=$("$qemu" --version | sed -n '1s/[^0-9]*\([0-9]*\).*/\1/p')
	if $icount; then
		accel=(-accel tcg -cpu "$cpu" -icount "shift=0,sleep=off")
	elif [ $machine = pc ] && [ -w /dev/kvm ] && grep -qwE 'vmx|svm' /proc/cpuinfo; then
		# Without those flags /dev/kvm may open and still not run a guest.
		accel=(-accel kvm -cpu host)
	elif [ $machine = virt ] || [ "$major" -ge 10 ]; then
		accel=(-accel "tcg,thread=multi" -cpu "$cpu")
	else
		# With parallel CPUs, QEMU 7.2 corrupts an x86 kernel's patching of its code.
		accel=(-accel "tcg,thread=single" -cpu "$cpu")
	fi
}

# The guest would block on a port that nobody reads.
relay_stdout()
{
	cat && return
	: >"$out/.output-failed"
	echo 1<>"$work/control"
	cat >/dev/null
}

# QEMU refuses this while the guest is awake.
keep_waking()
{
	local seconds=0

	while kill -0 "$qemu_pid" 2>/dev/null; do
		((++seconds % 60)) || echo system_wakeup 1<>"$work/waker.in"
		sleep 1
	done
}

make_initramfs "$@"
choose_accelerator

# Held open here for writing, so that the readers end even if QEMU never starts.
mkfifo "$work/stdout" "$work/stderr" "$work/control"
(trap '' INT && relay_stdout) <"$work/stdout" &
(trap '' INT && { cat >&2 || cat >/dev/null; }) <"$work/stderr" &
exec 3>"$work/stdout" 4>"$work/stderr" 5<>"$work/control"
trap 'echo >&5; trap "exit 130" INT TERM' INT TERM

if [ ${#carried[@]} -gt 0 ]; then
	mkfifo "$work/waker.in"
	: >"$work/waker.out"
	more+=(-monitor "pipe:$work/waker")
fi

timeout "$timeout" "$qemu" -machine $machine "${accel[@]}" -smp "$cpus" -m "$memory" \
	-nodefaults -display none -no-reboot \
	-kernel "$kernel/vmlinuz" -initrd "$work/initrd" \
	-append "console=$console loglevel=5 panic=-1 oops=panic $append" \
	-chardev "file,id=console,path=${out//,/,,}/console.log" -serial chardev:console \
	-device virtio-serial-pci \
	-chardev "file,id=stdout,path=$work/stdout" -device virtserialport,chardev=stdout,nr=1 \
	-chardev "file,id=stderr,path=$work/stderr" -device virtserialport,chardev=stderr,nr=2 \
	-chardev "pipe,id=control,path=$work/control" -device virtserialport,chardev=control,nr=3 \
	-virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
	-virtfs "local,path=${out//,/,,},mount_tag=out,security_model=none" "${more[@]}" </dev/null &
qemu_pid=$!
[ ${#carried[@]} = 0 ] || keep_waking &
while :; do
	status=0
	wait "$qemu_pid" || status=$?
	# A signal ends the wait too.
	kill -0 "$qemu_pid" 2>/dev/null || break
done
qemu_pid=
exec 3>&- 4>&-
wait

if [ -s "$out/.status" ]; then
	status=$(cat "$out/.status")
	rm "$out/.status"
	exit "$status"
fi
[ ! -e "$out/console.log" ] || tail -n 40 "$out/console.log" >&2
if [ "$status" = 124 ]; then
	say "the guest did not finish in $timeout s; its console ended as above"
	exit 124
fi
code=$(sed -n '/Oops: int3/,$ { /Code:/ { p; q } }' "$out/console.log" 2>/dev/null || true)
if [[ $code && $code != *'cc <'* ]]; then
	die "the guest died of a breakpoint that is not in its memory, which is a race in" \
		"QEMU's parallel emulation. Run it again"
fi
die "the guest died; its console ended as above"
