#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# run.sh [STEP...]: test the last commit as a new user gets it, in a new Debian 12 root with only
# git and make. With STEPs of inside.sh, the root of the last run is used again.
set -euo pipefail
. scripts/common.sh
. scripts/apt.sh

root=$KMAG_CACHE/release-root

if [ $# = 0 ] || [ ! -d "$root" ]; then
	begin_download
	say "making a Debian 12 root in $root"
	as_root rm -rf --one-file-system "$root"
	as_root /usr/sbin/debootstrap --variant=minbase --include=git,make bookworm "$root" "$mirror" >/dev/null
	# Copy the host's apt settings and certificates, so that the root can reach the mirrors.
	apt-config dump | { grep -iE '^Acquire::(Check-|https?::Proxy)' || true; } |
		as_root tee "$root/etc/apt/apt.conf.d/90outside" >/dev/null
	as_root cp /etc/ssl/certs/ca-certificates.crt "$root/etc/outside.crt"
fi

git bundle create -q - HEAD | as_root tee "$root/srv/kmag.bundle" >/dev/null
as_root cp tests/lib.sh tests/release/inside.sh "$root/srv"

# The mounts, and whatever the steps leave running, end with the namespaces.
# shellcheck disable=SC2016 # for the inner shell
as_root unshare --mount --pid --fork --kill-child sh -ec '
	mount --bind "$0" "$0"
	mount --rbind /dev "$0/dev"
	mount -t proc proc "$0/proc"
	cd "$0"
	pivot_root . mnt
	umount -l /mnt
	exec env -i HOME=/root PATH=/usr/sbin:/usr/bin NODE_EXTRA_CA_CERTS=/etc/outside.crt \
		bash /srv/inside.sh "$@"' "$root" "$@"
