#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# root.sh SUITE ARCHITECTURE PACKAGE...
#
# Unpack Debian packages, with their dependencies, into the cache, and print the
# directory. No maintainer script runs, so this needs no root.
set -euo pipefail
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=scripts/apt.sh
. "$(dirname "$0")/apt.sh"

architecture=$2
root=$KMAG_CACHE/roots/$1-$2-$(echo "${*:3}" | cksum | cut -d ' ' -f 1)
mkdir -p "${root%/*}"
exec 9>"$root.lock"
flock 9

if [ ! -d "$root" ]; then
	use_suites "$1"
	say "unpacking Debian $1 for $2 into $root"
	: >"$work/status"
	mkdir -p "$work/archives/partial"
	apt_private apt-get -qq -y --download-only --no-install-recommends \
		-o Dir::State::status="$work/status" install "${@:3}" >&2
	unpack "$work/root" "$work"/archives/*.deb
	# Make the link that mawk's maintainer script would have made.
	[ ! -e "$work/root/usr/bin/mawk" ] || ln -sf mawk "$work/root/usr/bin/awk"
	# Make absolute links relative, since a cross linker follows them from outside this
	# root.
	find "$work/root/usr/lib" -name '*.so' -lname '/*' | while read -r link; do
		ln -sfr "$work/root$(readlink "$link")" "$link"
	done
	mv "$work/root" "$root"
fi
echo "$root"
