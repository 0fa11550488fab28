#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Build a small kernel with the checkers on, from Debian's source package, in the
# cache. Prints its build tree.
set -euo pipefail
. scripts/common.sh
. scripts/apt.sh

package=linux-source-6.12
tree=$KMAG_CACHE/stress/$package
config=$PWD/tests/stress/kernel.config

if [ ! -d "$tree" ]; then
	begin_download
	download $package
	dpkg-deb --fsys-tarfile "$work"/*.deb | tar -xO ./usr/src/$package.tar.xz | tar -xJ -C "$work"
	mkdir -p "${tree%/*}"
	mv "$work/$package" "$tree"
fi

if ! cmp -s "$config" "$tree/.built"; then
	say "building a kernel with KASAN in $tree; this takes some minutes, once"
	export MAKEFLAGS=''
	make -s -C "$tree" KCONFIG_ALLCONFIG="$config" allnoconfig >&2
	! grep ^CONFIG "$config" | grep -vxFf "$tree/.config" >&2 ||
		die "the kernel's configuration did not take the options above"
	make -s -C "$tree" -j"$(nproc)" bzImage modules >&2
	cp "$config" "$tree/.built"
fi
echo "$tree"
