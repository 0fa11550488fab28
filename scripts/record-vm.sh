#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# record-vm.sh KERNEL DIR [KMAG VERB ARGUMENT...]
#
# The outside of "kmag record --vm": get the kernel, build the module for it, and run
# KMAG in a guest. The recording is left in DIR/snap. KERNEL is a series, an image or
# a build tree. Without KMAG, it only gets the kernel, and names it in DIR/release.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/common.sh
. "$scripts/common.sh"

top=${scripts%/*}
given=$1 dir=$2

"$scripts/deps.sh" lab
if [ ! -e "$given" ] && [[ $given =~ ^[0-9]+\.([0-9]+(-rt)?|x)$ ]]; then
	kernel=$("$scripts/kernel.sh" --debug "$given")
else
	kernel=$dir/kernel
	[ -d "$kernel" ] || "$scripts/adopt-kernel.sh" "$given" "$kernel"
fi
basename "$kernel"/lib/modules/* >"$dir/release"
[ $# -gt 2 ] || exit 0

kdir=$(realpath "$kernel/build")
module=$KMAG_CACHE/modules/$(echo "$kdir $top" | cksum | cut -d ' ' -f 1)
mkdir -p "$module"
say "building the module for $(cat "$dir/release"), and booting that in QEMU"
(
	flock 9
	"$scripts/kbuild.sh" "$kdir" "$module" "$top/Kbuild" "$top/kmod" "$top/include" >&2
	cp "$module/kmag.ko" "$dir"
) 9>"$module.lock"

exec "$scripts/vm.sh" --kernel "$kernel" --out "$dir" --timeout 0 --memory 2048 -- \
	"$3" "$4" --ko /run/kmag/kmag.ko --in-guest -o /run/kmag/snap "${@:5}"
