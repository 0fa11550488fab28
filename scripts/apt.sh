# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Downloads Debian packages into $work, and installs nothing. Sourced after common.sh.
# They are for $architecture, unless their name ends in ":amd64".

apt_options=()
architecture=${architecture:-amd64}

# Private package lists: they need no root, and are never stale.
apt_private()
{
	local tool=$1

	shift
	"$tool" -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" \
		-o APT::Architecture="$architecture" -o APT::Architectures="$architecture,amd64" \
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

# use_suites SUITE...: in place of this machine's, from the same mirror.
use_suites()
{
	local suite mirror

	begin_download
	# shellcheck disable=SC2016 # for apt
	mirror=$(apt_private apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
	for suite; do
		echo "deb ${mirror:?apt has no source for Debian 12} $suite main"
	done >"$work/sources.list"
	apt_options=(-o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=-
		-o Debug::NoLocking=1)
	apt_private apt-get -qq update >&2
}

# unpack DIR PACKAGE-FILE...: as a root with a merged /usr. The files are used up.
unpack()
{
	local name deb

	for name in bin sbin lib lib64; do
		mkdir -p "$1/usr/$name"
		ln -s "usr/$name" "$1/$name"
	done
	for deb in "${@:2}"; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$1"
		rm "$deb"
	done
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
