#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# adopt-kernel.sh IMAGE-OR-BUILD-TREE DIR
#
# Make a user's own kernel usable by vm.sh: fill DIR with links to its image, modules and
# headers, laid out like a directory from kernel.sh.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

given=$(realpath -m "$1")
dir=$2
PATH=$PATH:/usr/sbin:/sbin

adopt_tree()
{
	image=$given/arch/x86/boot/bzImage
	[ -e "$image" ] || die "$given has no arch/x86/boot/bzImage; build the kernel first"
	release=$(cat "$given/include/config/kernel.release")
	build=$given

	mkdir -p "$dir/lib/modules/$release"
	cp "$given"/modules.builtin* "$given/modules.order" "$dir/lib/modules/$release" 2>/dev/null ||
		die "$given has no modules.order; run 'make modules' there"
	tree=$given awk '{ sub(/\.[^.]*$/, ".ko"); print ENVIRON["tree"] "/" $0 }' "$given/modules.order" |
		xargs -rd '\n' ln -s -t "$dir/lib/modules/$release"
	depmod -b "$dir" "$release" 2>/dev/null
}

adopt_image()
{
	local offset root

	image=$given
	[ "$(dd if="$image" bs=1 skip=514 count=4 status=none | tr -d '\0')" = HdrS ] ||
		die "$image is not a bzImage; give a vmlinuz, or the tree that it was built in"
	# The x86 boot protocol has a pointer to the version string at byte 526.
	offset=$(od -An -tu2 -j526 -N2 "$image")
	release=$(dd if="$image" bs=1 skip=$((offset + 512)) count=128 status=none | tr '\0' ' ')
	release=${release%% *}

	for root in "${image%/*/*}" ""; do
		[ ! -d "$root/lib/modules/$release" ] || break
	done
	for build in "$root/usr/src/linux-headers-$release" "$root/lib/modules/$release/build"; do
		[ ! -e "$build/.config" ] || break
	done
	[ -e "$build/.config" ] ||
		die "no headers for $release; install linux-headers-$release, or give the build tree"
	mkdir -p "$dir/lib/modules"
	ln -s "$root/lib/modules/$release" "$dir/lib/modules/"
}

case $given in
*/arch/x86/boot/bzImage) given=${given%/arch/x86/boot/bzImage} ;;
*/vmlinux) given=${given%/vmlinux} ;;
esac
[ -r "$given" ] || die "cannot read the kernel $given"
if [ -d "$given" ]; then
	adopt_tree
else
	adopt_image
fi

ln -s "$image" "$dir/vmlinuz"
ln -s "$build" "$dir/build"
