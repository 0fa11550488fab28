#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# Print the path of a QEMU that can run CPUs in parallel: the system's, if it is version 10 or
# later, or else that of Debian's backports, unpacked into the cache.
set -euo pipefail
. scripts/common.sh
. scripts/apt.sh

root=$KMAG_CACHE/stress/qemu

if qemu-system-x86_64 --version | grep -qE 'version [1-9][0-9]+\.'; then
	command -v qemu-system-x86_64
	exit
fi

if [ ! -x "$root/qemu" ]; then
	use_suites bookworm bookworm-backports

	say "downloading QEMU from bookworm-backports into $root"
	mkdir -p "$work/archives/partial"
	apt_private apt-get -y --download-only --no-install-recommends -t bookworm-backports \
		install qemu-system-x86 >&2
	for deb in "$work"/archives/*.deb; do
		dpkg-deb -x "$deb" "$work/root"
	done
	cat >"$work/root/qemu" <<-'END'
		#!/bin/sh
		usr=$(dirname "$0")/usr
		export LD_LIBRARY_PATH=$usr/lib/x86_64-linux-gnu
		export QEMU_MODULE_DIR=$LD_LIBRARY_PATH/qemu
		exec "$usr/bin/qemu-system-x86_64" -L "$usr/share/qemu" -L "$usr/share/seabios" \
			-L /usr/share/seabios "$@"
	END
	chmod +x "$work/root/qemu"
	mkdir -p "${root%/*}"
	mv "$work/root" "$root"
fi
echo "$root/qemu"
