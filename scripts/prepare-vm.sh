#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# prepare-vm.sh KERNEL DIR VERB [PROGRAM]
#
# The first step of "kmag VERB --vm -- PROGRAM": get QEMU and the kernel, and refuse what
# cannot work. KERNEL is a series, an image or a build tree. It leaves in DIR:
#
#   kernel    the directory for vm.sh's --kernel
#   release   the guest's "uname -r"
#   modules   the names of the modules that the guest starts with
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/common.sh
. "$scripts/common.sh"
# shellcheck source=scripts/vm-image.sh
. "$scripts/vm-image.sh"

given=$1 dir=$2 verb=$3
PATH=$PATH:/usr/sbin:/sbin

check_program()
{
	local path

	if ! path=$(type -P -- "$1"); then
		[[ $1 != */* || ! -e $1 ]] || die "cannot run $1: Permission denied"
		die "cannot run $1: No such file or directory"
	fi
	case $(realpath "$path") in
	/run/* | /dev/*) die "cannot run $1: the guest has its own /run and /dev; move it elsewhere" ;;
	esac
}

check_kernel()
{
	local lacking options=(MODULES DYNAMIC_FTRACE DEBUG_FS RELAY CGROUPS BLK_DEV_INITRD DEVTMPFS TMPFS
		VIRTIO_PCI VIRTIO_CONSOLE NET_9P_VIRTIO 9P_FS OVERLAY_FS)

	[ "$verb" != trace ] || options+=(KPROBES)
	lacking=$(kernel_lacks "$dir/kernel" "${options[@]}")
	[ -z "$lacking" ] || die "to $verb in a guest, build $release with:$lacking"
	[ -n "$(kernel_lacks "$dir/kernel" MODULE_SIG_FORCE)" ] ||
		die "$release loads only signed modules; build it without CONFIG_MODULE_SIG_FORCE"
	lacking=$(kernel_lacks "$dir/kernel" "${DISK_OPTIONS[@]}")
	[ -z "$lacking" ] || say "the guest has no disk at /run/disk; for one, build $release with:$lacking"
}

[ $# -lt 4 ] || check_program "$4"
"$scripts/deps.sh" lab
if [ ! -e "$given" ] && [[ $given =~ ^[0-9]+\.([0-9]+(-rt)?|x)$ ]]; then
	kernel=$("$scripts/kernel.sh" --debug "$given")
	ln -s "$kernel" "$dir/kernel"
else
	"$scripts/adopt-kernel.sh" "$given" "$dir/kernel"
fi
release=$(basename "$dir"/kernel/lib/modules/*)
check_kernel
echo "$release" >"$dir/release"
guest_modules "$dir/kernel" | sed 's,.*/,,; s/\.ko.*//; y/-/_/' | xargs >"$dir/modules"
