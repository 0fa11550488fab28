# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Traces that editors, terminals, mail or compression have changed must read like clean ones.
. tests/cli-lib.sh

TRACES=$TOP/tests/traces
SAMPLES="ftrace/function ftrace/graph ftrace/graph-switch ftrace/stacks ftrace/report perf/clock
	bpf/kstack bpf/profile folded/marked snapshot/all-rows"
# The compressors, with small blocks, so that a truncated file has whole blocks before the cut.
PACKERS=(gzip xz zstd "bzip2 -1" "lz4 -q -B4")

saved()
{
	kmag export - --format snapshot
}

# same_after COMMAND...: each of $SAMPLES gives the same snapshot after passing through COMMAND.
same_after()
{
	local sample

	for sample in $SAMPLES; do
		[ -e "../${sample/\//-}" ] || saved <"$TRACES/$sample" >"../${sample/\//-}"
		"$@" <"$TRACES/$sample" | saved | diff - "../${sample/\//-}" || fail "$sample differs after: $*"
	done
}

between()
{
	printf '%b' "$1" && cat && printf '%b' "$2"
}

as_powershell_saves()
{
	printf '\xff\xfe' && sed 's/$/\r/' | iconv -t UTF-16LE
}

test_from_windows()
{
	same_after sed 's/$/\r/'
	same_after between '\xef\xbb\xbf' ''
	same_after as_powershell_saves
}

test_from_a_terminal()
{
	same_after between 'root@box:~# cat trace\n' 'root@box:~# '
	same_after between 'Slow reads on board 7\n=====================\n\n' ''
}

trimmed()
{
	printf %s "$(cat)"
}

test_from_an_editor()
{
	same_after trimmed
	same_after tr '\n' '\r'
	same_after expand
	SAMPLES=perf/clock same_after head -c -1
}

test_from_mail()
{
	same_after sed -e '1i On Monday, somebody wrote:' -e 's/^/> > /'
}

test_from_a_serial_console()
{
	same_after sed 's/^/[  812.345678] /'
	same_after sed 's/^/[2024-03-01 10:15:02.123] /; s/$/\r/'
}

test_compressed()
{
	local file

	saved <"$TRACES/folded/plain" >clean
	for file in "$TRACES"/folded/plain.*; do
		saved <"$file" | cmp - clean
	done
	same_after zstd -c
	for file in "${PACKERS[@]}"; do
		seq -f 'f%g <-g' 40000 | $file | head -c -500 >part
		exits 0 kmag report part --limit 1
		has out "is cut off"
		seq -f 'f%g <-g' 400 | $file | head -c -20 >part
		refuses 1 "it is cut off" kmag report part
		SAMPLES=ftrace/function same_after packed_from_windows "$file"
	done
}

packed_from_windows()
{
	as_powershell_saves | $1
}

test_concatenated_members_are_read_whole()
{
	local packer

	for packer in "${PACKERS[@]}"; do
		seq -f 'f%g <-g' 20000 | $packer >one
		cat one one one >all
		exits 0 kmag report all --limit 1
		has out "60,000 calls"
		cat one <(head -c 3 one) >part
		kmag report part --limit 1 >out
		has out "is cut off"
		cat one <(printf '?') <(tail -c +2 one) >broken
		refuses 1 "cannot unpack" kmag report broken
	done
}

# A changed gzip file often unpacks without an error, so only its CRC reveals the change.
test_a_changed_byte_in_a_compressed_file_is_noticed()
{
	local packer at

	for packer in "${PACKERS[@]}"; do
		seq -f 'f%g <-g' 20000 | $packer >one
		for at in 500 1000 1500 2000 2500; do
			{ head -c $at one; printf X; tail -c +$((at + 2)) one; } >changed
			exits 1 kmag report changed
			cat changed one >first
			exits 1 kmag report first
		done
	done
}

test_only_a_gzip_members_own_trailer_is_checked()
{
	seq -f 'f%g <-g' 100 | gzip >one
	cat one <(gzip </dev/null) one <(gzip </dev/null) >with-empty
	kmag report with-empty >out
	has out "200 calls"

	# A file name can hold what looks like the start of a member.
	seq -f 'f%g <-g' 100 >$'a name \x1f\x8b\x08\x01....\x02\x03'
	gzip -c 'a name '* >named
	kmag report named >out
	has out "100 calls"

	{ head -c -8 one; printf 1234; tail -c 4 one; echo; } >wrong-crc
	refuses 1 "incorrect data check" kmag report wrong-crc
}

test_odd_lines_are_quoted()
{
	sed '20i what is this?\n\x1b]0;title\x07and this' "$TRACES/ftrace/function" >trace
	exits 0 kmag report trace
	has out "30 calls" "2 lines were not understood; the first is line 20"
	has err "line 20: 'what is this?'"
}

# cut_reads_as SAMPLE TEXT LINES: truncated after its last TEXT, SAMPLE reads like its first LINES.
cut_reads_as()
{
	local whole

	whole=$(<"$TRACES/$1")
	printf %s "${whole%"$2"*}$2" >part
	exits 0 kmag report part --by edge --format tsv
	has err "cut off"
	same "$(<out)" "$({ head -n "$3" "$TRACES/$1"; echo; } | kmag report - --by edge --format tsv)"
}

test_cut_off_in_mid_line()
{
	cut_reads_as ftrace/function "<-tcp_send" 41
	cut_reads_as ftrace/function "__local_bh_en" 41
	cut_reads_as ftrace/function "34.0272" 41
	cut_reads_as ftrace/graph "policy_node" 31
	cut_reads_as ftrace/report "<-- do_sys" 11
	cut_reads_as perf/mixed "dev_xm" 10
	cut_reads_as perf/clock $'(/run/wl)\n' "$(grep -n '^$' "$TRACES/perf/clock" | sed -n '2s/://p')"
	cut_reads_as bpf/kstack "start_sec" 39
	cut_reads_as folded/marked "swap" 3
}
