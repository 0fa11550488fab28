#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# tools.sh OBJECT_DIR SOURCE_DIR
#
# Check the rules of docs/architecture.md that hold for the tools alone.
set -euo pipefail

objects=$(realpath "$1")
cd "$2"

# Reads "NAME FILE" lines, and reports each NAME that occurs in several files.
report_twins()
{
	awk -v what="$1" '$1 in first { print what, $1, "is in both", first[$1], "and", $2; next }
		{ first[$1] = $2 }'
}

struct_tags()
{
	# shellcheck disable=SC2016 # for awk
	find . -name '*.[ch]' -printf '%P\n' | sort |
		xargs awk 'match($0, /(struct|union|enum) [a-z_0-9]+ \{/) {
			split(substr($0, RSTART), words, " ")
			print words[2], FILENAME
		}'
}

# A file in cmd/ is named after its verb, so it may share that name with a file elsewhere.
file_names()
{
	find . -name '*.[ch]' ! -path './cmd/*' -printf '%f %P\n' | sort
}

# Prints "SOURCE NAME SECTION" for each symbol of each object.
symbols()
{
	local file

	find . -name '*.c' -printf '%P\n' | sort | while read -r file; do
		nm -f sysv "$objects/${file%.c}.o" |
			awk -F ' *[|] *' -v file="$file" 'NF == 7 { print file, $1, $7 }'
	done
}

# A forked child may call _exit().
check_symbols()
{
	awk '$1 ~ /^(cmd|cli)\// {
		if ($3 ~ /^\.(bss|data)/ && $3 !~ /^\.data\.rel\.ro/)
			print $1, "has the mutable global", $2
		next
	}
	$1 != "util/log.c" && $2 ~ /^(stdout|stderr|(__)?v?printf(_chk)?|puts|putchar|perror|exit|_Exit)$/ {
		print $1, "prints or exits, with", $2
	}'
}

findings=$(
	set -e
	struct_tags | report_twins "the tag"
	file_names | report_twins "the name"
	symbols | check_symbols
)
[ -n "$findings" ] || exit 0
echo "$findings"
exit 1
