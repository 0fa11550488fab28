#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# sites.sh RECORDING OBJECT DEBUG-FILE
#
# For each site of OBJECT that ran, print an address for llvm-symbolizer, a tab, and the frames that
# the recording has for it. Of a module, only the sites in .text, its first section, are printed.
set -euo pipefail

if [ "$2" = vmlinux ]; then
	base=$(nm "$3" | awk '$3 == "register_ftrace_function" { print $1 }')
	high=${base:0:8} base=${base:8} size=ffffffff
else
	high=''
	read -r size base < <(objdump -h "$3" | awk '$2 == ".text" { print $3, $4 }')
fi

awk -v object="$2" -v base=$((0x$base)) -v size=$((0x$size)) -v high="$high" '
	function hex(s,    i, n) {
		for (i = 1; i <= length(s); i++)
			n = n * 16 + index("0123456789abcdef", substr(s, i, 1)) - 1
		return n
	}
	/^[0-9]/ && match($6, /[-+]0x/) && substr($6, 1, RSTART - 1) == object {
		address = base + (substr($6, RSTART, 1) "1") * hex(substr($6, RSTART + 3)) - 1
		if (high != "" || address - base < size)
			ran[$6] = sprintf("0x%s%04x%04x", high, int(address / 65536), address % 65536)
	}
	$1 == "site" {
		for (i = 7; i < NF; i += 3)
			frames[$3] = frames[$3] (i > 7 ? " " : "") $i " " $(i + 2)
	}
	END { for (site in ran) print ran[site] "\t" frames[site] }' "$1" | sort
