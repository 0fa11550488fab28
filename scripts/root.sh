#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# root.sh SUITE PACKAGE...
#
# Unpack Debian packages, with all that they need, into the cache, and print the
# directory. None of their scripts run, so this needs no root.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=scripts/apt.sh
. "$(dirname "$0")/apt.sh"

root=$KMAG_CACHE/roots/$1-$(echo "${*:2}" | cksum | cut -d ' ' -f 1)
mkdir -p "${root%/*}"
exec 9>"$root.lock"
flock 9

if [ ! -d "$root" ]; then
	use_suites "$1"
	say "unpacking Debian $1 into $root"
	: >"$work/status"
	mkdir -p "$work/archives/partial"
	apt_private apt-get -qq -y --download-only --no-install-recommends \
		-o Dir::State::status="$work/status" install "${@:2}" >&2
	unpack "$work/root" "$work"/archives/*.deb
	# What their scripts would have linked.
	[ ! -e "$work/root/usr/bin/mawk" ] || ln -sf mawk "$work/root/usr/bin/awk"
	mv "$work/root" "$root"
fi
echo "$root"
