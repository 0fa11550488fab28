#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# kbuild.sh KDIR OUT SOURCE... [-- MAKE-ARGUMENT...]
#
# Build external modules in OUT, from links to the SOURCEs (a Kbuild file among
# them). Kbuild writes beside the sources, so this is what keeps the tree clean
# and the builds for several kernels apart.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

kdir=$1
out=$2
shift 2

[ -e "$kdir/Makefile" ] ||
	die "no kernel headers in $kdir; install linux-headers-$(uname -r), or give KDIR=DIR"

mkdir -p "$out"
find "$out" -type l -delete
while [ $# -gt 0 ] && [ "$1" != -- ]; do
	cp -rs "$(realpath "$1")" "$out"
	shift
done
[ $# = 0 ] || shift

# A kernel from a later Debian comes with that one's compiler; see kernel.sh.
make=(make)
# shellcheck disable=SC2016 # for the inner shell
[ ! -e "$kdir/.kmag-tools" ] ||
	make=(unshare --map-root-user --mount sh -c 'mount --bind "$0" /usr && exec make "$@"' "$kdir/.kmag-tools")

# Our own make's variables, such as CFLAGS, are not meant for the kernel's.
{
	MAKEFLAGS='' "${make[@]}" -s -j"$(nproc)" -C "$kdir" M="$(realpath "$out")" "$@" modules 2>&1 >&3 |
		sed '/^Skipping BTF/d' >&2
} 3>&1
