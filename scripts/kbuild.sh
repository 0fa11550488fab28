#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# kbuild.sh [--if-changed] KDIR OUT SOURCE... [-- MAKE-ARGUMENT...]
#
# Build external modules in OUT, from links to the SOURCEs (a Kbuild file among
# them). Kbuild writes beside the sources, so this is what keeps the tree clean
# and the builds for several kernels apart.
#
# Kbuild takes seconds to find that it has nothing to do. --if-changed skips it if the
# sources, the arguments, the built kernel and the built modules are all unchanged.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

if_changed=false
if [ "$1" = --if-changed ]; then
	if_changed=true
	shift
fi
kdir=$1
out=$2
shift 2

[ -e "$kdir/Makefile" ] ||
	die "no kernel headers in $kdir; install linux-headers-$(uname -r), or give KDIR=DIR"

sources=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
	sources+=("$1")
	shift
done
[ $# = 0 ] || shift

# fingerprint FILE...: print what identifies the contents of those files, and the kernel's
# build. A kernel tree relinks vmlinux after any change, so its date stands for the whole tree.
fingerprint()
{
	find -L "$@" -type f -exec cksum {} + | sort
	stat -L -c '%n %i %s %y %z' "$kdir"/{.config,Module.symvers,vmlinux} 2>/dev/null || true
}

if $if_changed; then
	# Take the fingerprint before the build, so that an edit during it counts as a change.
	inputs=$(echo "$@" && fingerprint "${sources[@]}")
	! cksum "$out"/*.ko - <<<"$inputs" 2>/dev/null | cmp -s - "$out/.built" || exit 0
	# Kbuild goes by dates, and would miss a source that was replaced by an older file, as a
	# package upgrade does.
	[ -z "$(find -L "${sources[@]}" -type f -cnewer "$out/.built" ! -newer "$out/.built" 2>/dev/null)" ] ||
		find "$out" -name '*.o' -delete
	# Kbuild keeps a module whose BTF refers to an earlier vmlinux, and the kernel then refuses it.
	rm -f "$out"/*.ko
	say "building the kernel module in $out"
fi

mkdir -p "$out"
find "$out" -type l -delete
realpath -z "${sources[@]}" | xargs -0 cp -rs -t "$out"

# A kernel from a later Debian release needs that release's compiler, which kernel.sh unpacks.
make=(make)
# shellcheck disable=SC2016 # for the inner shell
[ ! -e "$kdir/.kmag-tools" ] ||
	make=(unshare --map-root-user --mount sh -c 'mount --bind "$0" /usr && exec make "$@"' "$kdir/.kmag-tools")

# A module must be built by the kernel's compiler. An argument such as CC=... comes later, and wins.
version=$(sed -n 's/^CONFIG_CLANG_VERSION=\([1-9].*\)....$/\1/p' "$kdir/.config" 2>/dev/null || true)
if [ -n "$version" ]; then
	suffix=-$version
	command -v "clang$suffix" >/dev/null || suffix=''
	make+=("CC=clang$suffix")
	! grep -q ^CONFIG_LD_IS_LLD= "$kdir/.config" || make+=("LLVM=${suffix:-1}")
fi

# Clear MAKEFLAGS: the calling make's variables, such as CFLAGS, are not meant for the kernel.
{
	MAKEFLAGS='' "${make[@]}" -s -j"$(nproc)" -C "$kdir" M="$(realpath "$out")" "$@" modules 2>&1 >&3 |
		sed '/^Skipping BTF/d' >&2
} 3>&1
! $if_changed || cksum "$out"/*.ko - <<<"$inputs" >"$out/.built"
