# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Functions that download Debian packages into $work, without installing them. Source this after
# common.sh. Packages are for $architecture, unless their name ends in ":amd64".

apt_options=()
architecture=${architecture:-amd64}

# apt_private TOOL ARGUMENT...: run an apt tool with package lists of its own in $work, which
# need no root and are never stale.
apt_private()
{
	local tool=$1

	shift
	"$tool" -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" \
		-o APT::Architecture="$architecture" -o APT::Architectures="$architecture,amd64" \
		-o APT::Sandbox::User="$(id -un)" "${apt_options[@]}" "$@"
}

# mirror_of CODENAME: print the URL that apt's sources have for that release, if any.
mirror_of()
{
	# shellcheck disable=SC2016 # for apt
	apt_private apt-get indextargets --format '$(REPO_URI)' "Codename: $1" | sed -n '1s,/$,,p'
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

	mirror=$(mirror_of bookworm)
	[ -n "$mirror" ] || die "the lab takes its kernels from Debian 12, for which apt has no source"
	# Linux 6.12 is only in bookworm-security, which a system from debootstrap does not
	# list.
	[ -n "$(mirror_of bookworm-security)" ] || use_suites bookworm bookworm-security
}

# use_suites SUITE...: use these suites instead of this machine's, from the same mirror.
use_suites()
{
	local suite

	begin_download
	for suite; do
		case $suite in
		*-security) echo "deb $mirror-security $suite main" ;;
		*) echo "deb $mirror $suite main" ;;
		esac
	done >"$work/sources.list"
	apt_options=(-o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=-
		-o Debug::NoLocking=1)
	apt_private apt-get -qq update >&2
}

# unpack DIR PACKAGE-FILE...: unpack into DIR, as a root with a merged /usr, and delete the
# files.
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

# depends PACKAGE PATTERN: print the dependencies of PACKAGE that match PATTERN.
depends()
{
	apt_private apt-cache depends "$1" | awk -v want="$2" '
		/Depends:/ && $NF ~ want { print $NF; found = 1 }
		END { exit !found }' ||
		die "Debian has no package $1; the series are 6.1, 6.12, 6.1-rt, 6.12-rt and 7.x"
}

download()
{
	say "downloading $* into $KMAG_CACHE"
	(cd "$work" && apt_private apt-get download "$@" >&2)
}
