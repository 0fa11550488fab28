# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Compares files, lines and inlining with llvm-symbolizer.

WHOLE=../whole_kernel/snap

guest_whole_kernel()
{
	record_whole_kernel
}

# The symbol map must give each function that ftrace lists the same file as llvm-symbolizer does.
host_symmap()
{
	local right all lag=0

	# On arm64, a function's DWARF starts after its hook.
	! kernel_has ARM64 || lag=8
	kmag symmap --vmlinux "$VMLINUX" -o map
	readelf -sW "$VMLINUX" | awk 'NR == FNR { if (NF == 1) traceable[$1]; next }
		$4 == "FUNC" && $8 in traceable { print $8, "0x" $2 }' ../whole_kernel/traceable - | sort -k 2 >symbols
	cut -d ' ' -f 2 symbols | llvm-symbolizer --obj="$VMLINUX" --adjust-vma="$(printf %u -$lag)" --output-style=JSON |
		jq -r '.Symbol[-1].FileName' | xargs -d '\n' realpath -ms --relative-base=. >files
	read -r right all < <(paste -d ' ' symbols files | awk '
		NR == FNR { mapped[$0]; next }
		{ sub(/^((debian\/build\/[^\/]*|\/build\/[^\/]*\/linux[^\/]*|.*\/trees\/[a-z]*)\/)+/, "", $3) }
		($1 "|" $3) in mapped { right++; next }
		{ print >"wrong" }
		END { print right + 0, FNR }' map -)
	echo "figure: $right of $all traceable functions have llvm-symbolizer's file"
	holds "$all > 0.9 * $(awk 'NF == 1' ../whole_kernel/traceable | grep -vc __ftrace_invalid) && $right >= 0.999 * $all"
}

# Link the module, since llvm-symbolizer cannot tell apart sections that all start at 0.
link_module()
{
	local ld=ld

	! kernel_has ARM64 || ld=aarch64-linux-gnu-ld
	$ld -o "$2" -e 0 --unresolved-symbols=ignore-all --noinhibit-exec "$1" 2>/dev/null \
		-T <(echo 'SECTIONS { .text 0x100000 : { *(.text) } }')
}

# Every site that ran must have the frames that llvm-symbolizer gives it.
host_lines_and_inlining()
{
	local object file same all

	kmag merge "$WHOLE" -o resolved --debug-dir "$KERNEL" --debug-dir "$LAB/fixtures"
	for object in $(objects_in resolved); do
		file=$(debug_file_of "$object" "$KERNEL/usr/lib/debug" "$LAB/fixtures")
		[ "$object" = vmlinux ] || { link_module "$file" "$object.elf"; file=$object.elf; }
		"$TOP/tests/sites.sh" resolved "$object" "$file" >"$object.sites"
		cut -f 1 "$object.sites" | llvm-symbolizer --obj="$file" --output-style=JSON --functions=short |
			jq -r '.Symbol | reverse | map("\(.FunctionName) \(.FileName):\(.Line)") | join(" ")' |
			sed -E ':a; s,/[^/ .]+/\.\./,/,; ta; s,/\./,/,g; s,(debian/build/[^/]*/)?(/build/[^/]*/linux[^/]*/)?,,g; s,/[^ ]*(linux-headers-|/trees/)[^/]*/,,g' |
			paste "$object.sites" -
	done | sed -E 's,/[^[:space:]]*/fixtures/,,g' >both
	# In assembly, llvm-symbolizer gives no function's name.
	awk -F '\t' '$3 ~ /^ / { sub(/^[^ ]*/, "", $2) } $2 != $3' both >different
	all=$(wc -l <both)
	same=$((all - $(wc -l <different)))
	echo "figure: $same of $all sites have llvm-symbolizer's files, lines and inlining; $(cat ./*.sites | wc -l | awk -v v="$(wc -l <vmlinux.sites)" '{ print $1 - v }') are in modules"
	holds "$all > 3000 && $same >= 0.999 * $all"
}
