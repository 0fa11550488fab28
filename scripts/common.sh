# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Sourced by the lab's scripts.

KMAG_CACHE=${KMAG_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kmag}

say()
{
	printf 'kmag: %s\n' "$*" >&2
}

die()
{
	say "$@"
	exit 1
}

as_root()
{
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif command -v sudo >/dev/null; then
		sudo "$@"
	else
		die "this needs root, and there is no sudo. As root, run: $*"
	fi
}
