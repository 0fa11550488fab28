#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# kernel.sh [--debug] SERIES
#
# Unpack Debian's kernel of a series into the cache and print its directory.
# Nothing is installed: that would change the boot menu. The directory is a small
# root file system, plus the links "vmlinuz" and "build". --debug adds the debug files.
#
# SERIES is 5.10, 6.1, 6.12, 6.1-rt, 6.12-rt, 6.12-arm64, 6.12-rt-arm64, or 7.x for the newest in
# trixie-backports. For arm64, the link "userland" leads to the programs of its guests. 6.12-fp and
# 6.12-clang are built by build-kernel.sh, and always have their debug files.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=scripts/apt.sh
. "$(dirname "$0")/apt.sh"

kernels=$KMAG_CACHE/kernels

# A debug package unpacks to 6 GB; these are the modules that guests load.
debug_modules=(
	'fs/9p/*' 'fs/netfs/*' 'fs/fscache/*' 'fs/ext4/*' 'fs/jbd2/*' 'fs/mbcache.*'
	'fs/overlayfs/*' 'net/9p/*' 'drivers/virtio/*' 'drivers/block/loop.*'
	'drivers/block/virtio_blk.*' 'drivers/char/virtio_console.*' 'drivers/net/dummy.*'
	'drivers/net/veth.*' 'net/netfilter/nf_tables.*' 'lib/*crc16.*' '*/crc32c*'
)

build_tools=(gcc-14 binutils make libelf1t64 libdw1t64 libssl3t64 bash dash coreutils grep sed mawk
	findutils diffutils pahole)

# For arm64: the programs that tests run in a guest, and the libraries that the tools link with.
userland=(busybox-static bash dash coreutils grep sed mawk findutils diffutils kmod procps util-linux mount bsdutils
	e2fsprogs tmux ncurses-base libc-bin libc6-dev libdw-dev libkmod-dev libarchive-dev libncurses-dev
	libtracefs-dev libtraceevent-dev libbpf-dev)

open_archive()
{
	[ -z "${work:-}" ] || return 0
	begin_download
	case $series in
	5.10) use_suites bullseye ;;
	7.x) use_suites trixie-backports ;;
	esac
}

# parts_of PACKAGE: print PACKAGE and its dependencies that belong to the same kernel.
parts_of()
{
	echo "$1"
	(depends "$1" '^linux-(headers|kbuild|binary|modules|base)-[0-9]') 2>/dev/null |
		sed '/^linux-kbuild/s/\(:.*\)\?$/:amd64/' || true
}

fetch_kernel()
{
	local image release parts root headers

	open_archive
	image=$(depends "$meta" '^linux-image-')
	release=${image#linux-image-}
	mapfile -t parts < <({ parts_of "$image" && parts_of "linux-headers-$release"; } | sort -u)
	download "${parts[@]}"

	root=$work/root
	unpack "$root" "$work"/*.deb
	PATH=$PATH:/sbin depmod -b "$root" "$release"

	headers=usr/src/linux-headers-$release
	sed -i -E "s#([ =])/usr/src/#\1$kernels/$release/usr/src/#" "$root/$headers/Makefile"
	# This vmlinux holds only BTF. With it present, every module build would need pahole.
	rm -f "$root/$headers/vmlinux"
	ln -s "$headers" "$root/build"
	ln -s "$(cd "$root" && find . -name 'vmlinuz*' -type f | sed -n 1p)" "$root/vmlinuz"
	# For 7.x, kbuild.sh uses trixie's build tools in place of the host's.
	[ "$series" != 7.x ] ||
		ln -s "$("$(dirname "$0")/root.sh" trixie amd64 "${build_tools[@]}")/usr" "$root/$headers/.kmag-tools"

	rm -rf "${kernels:?}/$release"
	mv "$root" "$kernels/$release"
	ln -sfn "$release" "$kernels/$series"
}

fetch_debug()
{
	local release=$1 vmlinux

	open_archive
	# If the mirror has dropped the cached release, move to the series' current release.
	if [ "$(depends "$meta" '^linux-image-')" != "linux-image-$release" ]; then
		locked "$series" fetch_kernel
		release=$(readlink "$kernels/$series")
	fi
	download "linux-image-$release-dbg"
	say "unpacking the debug files; on two cores this takes about a minute"
	mkdir "$work/debug"
	# dpkg-deb unpacks the package's xz blocks on all cores.
	dpkg-deb --fsys-tarfile "$work"/*-dbg_*.deb |
		tar -x -C "$work/debug" --wildcards '*/boot/vmlinux-*' '*/vmlinux' \
			"${debug_modules[@]/#/*/kernel/}" 2>"$work/tar.log" ||
		# Not every series has every module of the list.
		! grep -v -e 'Not found in archive' -e 'previous errors' "$work/tar.log" >&2
	vmlinux=$work/debug/usr/lib/debug/boot/vmlinux-$release
	# 7.x keeps vmlinux beside the modules.
	mkdir -p "${vmlinux%/*}"
	[ -e "$vmlinux" ] || ln -sf "../lib/modules/$release/vmlinux" "$vmlinux"
	[ -s "$vmlinux" ] || die "linux-image-$release-dbg holds no vmlinux"
	echo "${debug_modules[*]}" >"$work/debug/usr/lib/debug/.modules"
	rm -rf "$kernels/$release/usr/lib/debug"
	mv "$work/debug/usr/lib/debug" "$kernels/$release/usr/lib/debug"
}

# Lay out a kernel from build-kernel.sh as Debian's packages would.
install_built_kernel()
{
	local tree release root debug

	tree=$("$(dirname "$0")/build-kernel.sh" "${series#*-}")
	release=$(<"$tree/include/config/kernel.release")
	root=$kernels/$release debug=$kernels/$release/usr/lib/debug
	[ "$tree/vmlinux" -nt "$kernels/$series/vmlinuz" ] || return 0

	rm -rf "$root"
	mkdir -p "$root/boot" "$debug/boot"
	export MAKEFLAGS=''
	make -s -C "$tree" INSTALL_MOD_PATH="$debug" DEPMOD=true modules_install
	make -s -C "$tree" INSTALL_MOD_PATH="$root" DEPMOD=true INSTALL_MOD_STRIP=1 modules_install
	rm "$debug/lib/modules/$release/build" "$root/lib/modules/$release/build"
	PATH=$PATH:/sbin depmod -b "$root" "$release"
	cp "$tree/arch/x86/boot/bzImage" "$root/boot/vmlinuz-$release"
	ln "$tree/vmlinux" "$debug/boot/vmlinux-$release"
	ln -s "$tree" "$root/build"
	ln -s "boot/vmlinuz-$release" "$root/vmlinuz"
	ln -sfn "$release" "$kernels/$series"
}

ensure_kernel()
{
	local programs

	[ -e "$kernels/$series/vmlinuz" ] || fetch_kernel
	[ "$architecture" != amd64 ] || return 0
	# Run root.sh every time, since the list of packages may have changed.
	programs=$("$(dirname "$0")/root.sh" bookworm "$architecture" "${userland[@]}")
	[ "$programs" -ef "$kernels/$series/userland" ] || ln -sfn "$programs" "$kernels/$series/userland"
}

# Debug files that were unpacked for another list of modules are fetched again.
ensure_debug()
{
	local dir=$kernels/$series/usr/lib/debug

	if [ ! -d "$dir" ]; then
		fetch_debug "$(readlink "$kernels/$series")"
	elif [ "$(cat "$dir/.modules" 2>/dev/null)" != "${debug_modules[*]}" ]; then
		# Tolerate a failure, since the machine may be offline. "|| true" would turn off
		# errexit inside fetch_debug.
		set +e
		(set -e && fetch_debug "$(readlink "$kernels/$series")")
		# shellcheck disable=SC2181
		[ $? = 0 ] || say "going on with the debug files at hand, which lack some modules"
		set -e
	fi
}

# locked NAME COMMAND...
locked()
{
	local fd

	exec {fd}>"$kernels/.lock-$1"
	flock $fd
	"${@:2}"
	exec {fd}>&-
}

debug=false
if [ "${1:-}" = --debug ]; then
	debug=true
	shift
fi
series=${1:?usage: kernel.sh [--debug] SERIES}
case $series in
5.10 | 6.1 | 7.x) meta=linux-image-amd64 ;;
6.1-rt) meta=linux-image-rt-amd64 ;;
6.12-fp | 6.12-clang) meta='' debug=false ;;
*-arm64) meta=linux-image-$series architecture=arm64 ;;
*) meta=linux-image-$series-amd64 ;;
esac

mkdir -p "$kernels"
if [ -n "$meta" ]; then
	locked "$series" ensure_kernel
else
	locked "$series" install_built_kernel
fi
# The debug files have their own lock, so that a module can be built while they are unpacked.
! $debug || locked "$series-debug" ensure_debug
readlink -f "$kernels/$series"
