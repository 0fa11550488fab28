# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Tail calls, inlining and pointers in the fixture, and the difference of two recordings.

guest_fixture_tails()
{
	load kmag 'functions=tail_*,target_*,*_through,*either*,*unseen,static_target,below_*,never_*,run_tails'
	fixture 0 tails 100
	cat "$EDGES" >partial
	# Nothing else in the fixture ran, so this is what hooking everything would have seen.
	grep -v '^# hooked' partial >snap
}

tails()
{
	rows "$1" "${@:2}" --debug-dir "$LAB/fixtures" 2>/dev/null | sed 's|/[^ ]*/||g; s/ *$//'
}

line_of()
{
	grep -n -- "$1" "$TOP/tests/modules/tails.c" | tail -n 1 | cut -d : -f 1
}

host_fixture_tails()
{
	local file static=static

	kernel_has HAVE_STATIC_CALL || static=indirect
	for file in snap partial; do
		tails 1-4 $file --by edge >edges
		has edges "100 run_tails tail_first" "100 tail_first tail_second tail" "100 tail_second tail_third tail" \
			"100 jumps_through target_b tail,indirect" "100 run_tails static_target $static" \
			" run_tails unseen unseen" "100 unseen behind_unseen tail" "50 calls_either target_a indirect,uncertain"
		lacks edges "run_tails tail_third" "either_left target_a" "either_right target_a"
	done
	has <(tails 1-4 snap --by edge --raw) "100 run_tails tail_third"

	same "$(tails 1,3-5,8 snap --by site --indirect --under calls_through)" \
		"75 target_a tails.c $(line_of "the pointer's site") 75.0
25 target_b tails.c $(line_of "the pointer's site") 25.0"

	same "$(tails 1-4 snap --by edge --inline --under outer_inline)" "100 inner_inline below_inlines
 outer_inline inner_inline inlined"
	same "$(tails 1,2,6 snap --inline --function '*_inline' | xargs)" "inner_inline run_tails outer_inline run_tails"
	exits 1 kmag report snap --under outer_inline --debug-dir "$LAB/fixtures"
	has err "add --inline"
}

host_annotate()
{
	kmag annotate run_tails,calls_through ../fixture_tails/snap --debug-dir "$LAB/fixtures" | tr -s ' ' >listing
	has listing "100 $(line_of 'tail_first();') tail_first(); → tail_first" \
		"never $(line_of 'never_called();') never_called(); → never_called" \
		"? $(line_of 'unseen();') unseen(); → unseen" "→ below_inlines, in outer_inline" \
		"→ target_a [indirect]" " 25 → target_b [indirect]"
}

guest_direct_io()
{
	local kind

	# Use a loop device, since the interrupts of the guest's disk would top the diff.
	truncate -s 16M /run/image
	mkfs.ext4 -q /run/image
	modprobe loop
	mkdir /run/mnt
	mount_image /run/image /run/mnt
	head -c 4096 /dev/zero >/run/mnt/file
	sync
	# Keep the shell's own forks off the CPU that counts.
	taskset -p 1 $BASHPID >/dev/null
	load kmag cpus=1
	for kind in "" direct; do
		echo 1 >"$PARAMETERS/reset"
		# shellcheck disable=SC2086 # nothing, or a word
		taskset -c 1 workload reads 300 /run/mnt/file $kind
		cat "$EDGES" >"${kind:-cached}"
	done
	: >"$PINNED"
}

host_direct_io()
{
	kmag diff cached direct -o diff.svg >overview
	kmag diff cached direct --format tsv | sed -n 2,6p | cut -f 2,5 >leaders
	echo "figure: the diff leads with: $(cut -f 2 leaders | xargs)"
	holds "$(head -n 3 leaders | grep -c $'^new\t.*dio') >= 2"
	has overview "functions changed" "edges changed" iomap_dio_rw
	has <(svg_text diff.svg) iomap_dio_rw "0 → 300×"
	has <(kmag diff cached direct --format tsv --function filemap_get_pages) "	filemap_get_pages	mm/filemap.c"
}
