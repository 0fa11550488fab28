#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# build-kernel.sh kasan|fp|clang
#
# Build a small kernel from Debian's source package, in the cache, and print its build tree. The
# options are in configs/.
#
#   kasan   has the kernel's checkers on
#   fp      has frame pointers, full preemption and hardening, like Ubuntu's
#   clang   has CFI, and an ftrace whose filters store an address twice if it is added twice, as
#           before Linux 6.1.130, 6.12.17 and 6.14
set -euo pipefail
scripts=$(dirname "$0")
# shellcheck source=scripts/common.sh
. "$scripts/common.sh"
# shellcheck source=scripts/apt.sh
. "$scripts/apt.sh"

name=$1
package=linux-source-6.12
tree=$KMAG_CACHE/trees/$name
fragments=(base distro "$name")
[ "$name" != kasan ] || fragments=(base kasan)
config=$(cd "$scripts/configs" && cat "${fragments[@]/%/.config}")
make=(make -s -C "$tree" LOCALVERSION="-$name")
[ "$name" != clang ] || make+=(CC=clang-19)

allow_duplicate_filter_entries()
{
	local test='else if (__ftrace_lookup_ip(hash, ip) != NULL)'

	grep -qF "$test" "$1" || die "$1 has changed: it lacks '$test'"
	sed -i "s/$test/else if (0)/" "$1"
}

if [ ! -d "$tree" ]; then
	begin_download
	download $package
	dpkg-deb --fsys-tarfile "$work"/*.deb | tar -xO ./usr/src/$package.tar.xz | tar -xJ -C "$work"
	[ "$name" != clang ] || allow_duplicate_filter_entries "$work/$package/kernel/trace/ftrace.c"
	mkdir -p "${tree%/*}"
	mv "$work/$package" "$tree"
fi

if [ "$config" != "$(cat "$tree/.built" 2>/dev/null)" ]; then
	say "building the $name kernel in $tree; this takes some minutes, once"
	export MAKEFLAGS=''
	echo "$config" >"$tree/.wanted"
	"${make[@]}" KCONFIG_ALLCONFIG=.wanted allnoconfig >&2
	! grep ^CONFIG "$tree/.wanted" | grep -vxFf "$tree/.config" >&2 ||
		die "the kernel's configuration did not take the options above"
	"${make[@]}" -j"$(nproc)" bzImage modules >&2
	mv "$tree/.wanted" "$tree/.built"
fi
echo "$tree"
