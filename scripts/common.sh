# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The cache directory and the helper functions that kmag's scripts share. They source this file.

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

# trim_cache DIR MIB: delete the least recently used entries of DIR, until the rest fit into MIB
# or only one is left. Whoever uses an entry must touch it.
trim_cache()
(
	cd "$1" || exit
	# shellcheck disable=SC2011 # the names are kmag's own
	ls -t | xargs -r du -sk 2>/dev/null |
		awk -v most=$(($2 * 1024)) '(kib += $1) > most && NR > 1 { print $2 }' | xargs rm -rf || true
)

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
