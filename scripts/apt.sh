# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Downloads Debian packages into $work, and installs nothing. Sourced after common.sh.

apt_options=()

# Private package lists: they need no root, and are never stale.
apt_private()
{
	local tool=$1

	shift
	"$tool" -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" \
		-o APT::Sandbox::User="$(id -un)" "${apt_options[@]}" "$@"
}

begin_download()
{
	[ -z "${work:-}" ] || return 0
	command -v apt-get >/dev/null ||
		die "fetching Debian's packages needs apt"
	mkdir -p "$KMAG_CACHE"
	work=$(mktemp -d "$KMAG_CACHE/.work.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	mkdir -p "$work/lists/partial"
	apt_private apt-get -qq update >&2
}

# depends PACKAGE PATTERN: the dependencies of PACKAGE that match.
depends()
{
	apt_private apt-cache depends "$1" | awk -v want="$2" '
		/Depends:/ && $NF ~ want { print $NF; found = 1 }
		END { exit !found }' ||
		die "apt has no $1; is Debian 12's security archive among its sources?"
}

download()
{
	say "downloading $* into $KMAG_CACHE"
	(cd "$work" && apt_private apt-get download "$@" >&2)
}
