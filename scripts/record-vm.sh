#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# record-vm.sh KERNEL DIR KMAG RECORD-ARGUMENT...
#
# The outside of "kmag record --vm": get the kernel, build the module for it, and run
# KMAG in a guest. The recording is left in DIR/snap. KERNEL is a series, an image or
# a build tree.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/common.sh
. "$scripts/common.sh"

top=${scripts%/*}
given=$1 dir=$2 kmag=$3
shift 3

"$scripts/deps.sh" lab
if [ ! -e "$given" ] && [[ $given =~ ^[0-9]+\.[0-9]+$ ]]; then
	kernel=$("$scripts/kernel.sh" --debug "$given")
else
	kernel=$dir/kernel
	"$scripts/adopt-kernel.sh" "$given" "$kernel"
fi

kdir=$(realpath "$kernel/build")
module=$KMAG_CACHE/modules/$(echo "$kdir $top" | cksum | cut -d ' ' -f 1)
mkdir -p "$module"
say "building the module for $(basename "$kernel"/lib/modules/*), and booting that in QEMU"
(
	flock 9
	"$scripts/kbuild.sh" "$kdir" "$module" "$top/Kbuild" "$top/kmod" "$top/include" >&2
	cp "$module/kmag.ko" "$dir"
) 9>"$module.lock"

exec "$scripts/vm.sh" --kernel "$kernel" --out "$dir" --timeout 0 --memory 2048 -- \
	"$kmag" record --ko /run/kmag/kmag.ko --in-guest -o /run/kmag/snap "$@"
