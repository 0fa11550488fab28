# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Names, files and lines, from a recording of the whole kernel.

WHOLE=../whole_kernel/snap

guest_whole_kernel()
{
	record_whole_kernel
}

# Like rows, with the fixtures' debug files as well as the kernel's.
fixture_rows()
{
	rows "$1" "$WHOLE" "${@:2}" --debug-dir "$KERNEL" --debug-dir "$LAB/fixtures" | sed 's|/[^ ]*/||g'
}

host_no_raw_addresses()
{
	same "$(matches -ciE 'ffff[0-9a-f]{4}|[0-9a-f]{9}\b' <(grep -v '^#' "$WHOLE" | cut -f 3-))" 0
	# kptr_restrict=2 hides only addresses, so functions must still have their names.
	holds "$(calls "$WHOLE" tcp_sendmsg) == 6000"
}

host_statics_with_one_name()
{
	same "$(fixture_rows 1-3 --function s_next --module kmag_fixture)" "5 s_next second.c
3 s_next known.c"
	same "$(rows 1,2 "$WHOLE" --function s_next --module kmag_fixture --debug-dir . | xargs)" "5 s_next 3 s_next"
}

host_modules_with_one_name()
{
	same "$(fixture_rows 1-3,5 --function work)" "7 work kmag_twin.c kmag_twin
2 work known.c kmag_fixture"
	same "$(fixture_rows 1,2 --function work --module kmag-twin)" "7 work"
	same "$(fixture_rows 4,5 --by site --function work --module kmag_twin)" \
		"kmag_twin.c $(grep -n '^		work();' "$TOP/tests/modules/kmag_twin.c" | cut -d : -f 1)"
}

host_call_as_last_instruction()
{
	local size

	size=$(nm -S "$LAB/fixtures/kmag_fixture.ko" | awk '$4 == "fix_last" { print $2 }')
	has "$WHOLE" "$(printf 'fix_last+0x%x\tkthread_complete_and_exit' $((0x$size)))"
	same "$(fixture_rows 2-5 --by site --function fix_last,kthread_complete_and_exit --inside)" \
		"fix_last kthread_complete_and_exit known.c $(grep -n '^	kthread_complete_and_exit' "$TOP/tests/modules/known.c" | cut -d : -f 1)"
}

host_files_of_kernel_and_modules()
{
	rows 2,3,5 "$WHOLE" >functions
	has functions "tcp_sendmsg net/ipv4/tcp.c vmlinux" "loopback_xmit drivers/net/loopback.c vmlinux" \
		"ovl_open fs/overlayfs/file.c overlay"
	same "$(rows 2 "$WHOLE" --by file 2>/dev/null | matches -E '^(/|\.|debian)')" ""
}

host_places_of_debug_files()
{
	local release=${KERNEL##*/} place

	export KMAG_CACHE=/nonexistent
	for place in "usr/lib/debug/boot/vmlinux-$release" "usr/lib/debug/lib/modules/$release/vmlinux" \
		"usr/lib/modules/$release/build/vmlinux" "boot/vmlinux-$release" vmlinux; do
		rm -rf root
		mkdir -p "$(dirname "root/$place")"
		ln -s "$VMLINUX" "root/$place"
		same "$(rows 3 "$WHOLE" --function tcp_sendmsg --debug-dir root)" net/ipv4/tcp.c
	done
	same "$(cd root || fail; rows 3 "../$WHOLE" --function tcp_sendmsg)" net/ipv4/tcp.c
	same "$(rows 3 "$WHOLE" --function tcp_sendmsg --vmlinux "$VMLINUX")" net/ipv4/tcp.c
}

host_vmlinux_of_another_build()
{
	local release=${KERNEL##*/}

	sed "2s/$release/5.10.0-9-amd64/" "$WHOLE" >other-release
	refuses 1 "from another build" kmag report other-release --vmlinux "$VMLINUX"
	has err "$release" 5.10.0-9-amd64
	sed '2s/#[0-9]\+/#99/' "$WHOLE" >other-version
	refuses 1 "from another build" kmag-plot other-version --vmlinux "$VMLINUX"
	has err "$(sed -n '2s/.*\(#[0-9]* SMP\).*/\1/p' "$WHOLE")" "#99 SMP"
	sed 's/\btcp_sendmsg\b/tcp_moved/' "$WHOLE" >other-layout
	refuses 1 "it has no tcp_moved" kmag report other-layout --vmlinux "$VMLINUX"

	exits 0 kmag report other-version
	has err "from another build"
	lacks out net/ipv4/tcp.c
	refuses 1 "is not a kernel" kmag report "$WHOLE" --vmlinux "$TOP/README.md"
	refuses 1 "has neither DWARF nor a table of symbols" kmag report "$WHOLE" --vmlinux /bin/sh
}

host_neither_debug_package_nor_kernel()
{
	export KMAG_CACHE=/nonexistent
	exits 0 kmag-plot "$WHOLE" --function 'tcp_*' -o graph.svg
	same "$(grep -vc wrote err)" 1
	has err "linux-image-${KERNEL##*/}-dbg" "tail calls are not repaired"
	has <(kmag doctor "$WHOLE") "/usr/lib/debug/boot/vmlinux-${KERNEL##*/}"
	has graph.svg ">tcp_sendmsg<"
	refuses 1 "--filter needs source files" kmag report "$WHOLE" --filter tcp --format tsv
	refuses 1 "--filter needs source files" kmag-plot "$WHOLE" --filter tcp
}

host_repair_changes_no_count()
{
	# Leave out functions with clones, since folding adds their counts together.
	rows 1-3 "$WHOLE" --raw | sort >raw
	rows 1-3 "$WHOLE" | awk 'NR == FNR { if (sub(/\..*/, "", $2)) cloned[$2]; next } !($2 in cloned)' raw - | sort >repaired
	holds "$(wc -l <repaired) > 1500"
	same "$(awk '{ n[$2 " " $3] += NR == FNR ? $1 : -$1 } NR > FNR { kept[$2 " " $3] }
		END { for (f in kept) if (n[f]) print f }' raw repaired)" ""
	[ "$SERIES_NOW" != 6.12 ] || same "$(rows 2 "$WHOLE" --by edge --above ip_local_deliver --depth 1)" ip_rcv
}

host_annotate_kernel()
{
	exits 0 kmag annotate tcp_sendmsg "$WHOLE" --source .
	has err "listing file and line only"
	grep -qE '^ +6,000  net/ipv4/tcp.c:[0-9]+  → tcp_sendmsg_locked' out
	mkdir -p net/ipv4
	seq 5000 >net/ipv4/tcp.c
	exits 0 kmag annotate tcp_sendmsg "$WHOLE"
	has err "is of another version"
}
