# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# An output whose name ends in .zst or the like is compressed.
. tests/cli-lib.sh

CHAINS=$TOP/tests/recordings/1-chains.snap.xz
declare -gA PROGRAMS=([zst]=zstd [xz]=xz [gz]=gzip [bz2]=bzip2 [lz4]=lz4)

# unpacked FILE: what the format's own program makes of it. zstd would also take other formats.
unpacked()
{
	local program=${PROGRAMS[${1##*.}]}

	same "$(head -c 2 "$1" | od -An -tx1)" "$("$program" -c </dev/null | od -An -tx1 -N2)"
	"$program" -dc "$1"
}

test_the_real_programs_read_the_snapshots()
{
	local suffix

	kmag merge "$TOP/tests/recordings/1-intervals.snap.xz" -o plain.snap
	for suffix in "${!PROGRAMS[@]}"; do
		kmag merge "$TOP/tests/recordings/1-intervals.snap.xz" -o "sum.snap.$suffix"
		unpacked "sum.snap.$suffix" >text
		cmp text plain.snap
		same "$(kmag report "sum.snap.$suffix")" "$(kmag report plain.snap)"

		kmag merge "$TOP/tests/recordings/1-intervals.snap.xz" -o "sum.snap.$suffix"
		cmp "sum.snap.$suffix" "sum.snap.$suffix.old"
	done
	# Bytes 4 to 7 of gzip's header are its timestamp.
	same "$(od -An -tu4 -j4 -N4 sum.snap.gz | xargs)" 0
}

test_other_outputs_are_compressed_once()
{
	local name

	for name in a.snap.zst a.json.gz a.folded.xz a.callgrind.gz; do
		kmag export "$CHAINS" -o $name
		kmag export "$CHAINS" -o "${name%.*}"
		unpacked $name >text
		cmp text "${name%.*}"
	done
	kmag report "$CHAINS" --format tsv -o rows.tsv.gz
	same "$(unpacked rows.tsv.gz)" "$(kmag report "$CHAINS" --format tsv)"

	kmag export "$CHAINS" -o a.pb.gz
	kmag export "$CHAINS" --format pprof | cmp - a.pb.gz
	refuses 2 "cannot tell the format of 'a.svg.gz'" kmag plot "$CHAINS" -o a.svg.gz
}

test_a_failed_write_leaves_the_old_file()
{
	local suffix

	for suffix in zst xz gz; do
		sample >"sum.$suffix"
		# shellcheck disable=SC2016 # for the inner shell
		exits 1 bash -c 'trap "" XFSZ; ulimit -f 1; exec kmag merge "$0" -o "$1"' "$CHAINS" "sum.$suffix"
		has err "cannot write sum.$suffix: File too large"
		same "$(cat "sum.$suffix")" "$(sample)"

		# So little text reaches the file only when the compressor is closed.
		ln -s /dev/full "full.$suffix"
		refuses 1 "No space left on device" kmag report "sum.$suffix" -o "full.$suffix"
	done
	same "$(echo sum*)" "sum.gz sum.xz sum.zst"
}

# Equal rows shrink far more than kmag accepts of a compressed file.
test_kmag_reads_what_it_wrote_however_repetitive()
{
	awk -v edge="0 task f+0x8 f vmlinux+0x8 vmlinux+0x0" 'BEGIN {
		print "# kmag snapshot 1\n# interval-ns 1000000000\n500000", edge "\nseries 1", edge
		for (i = 0; i < 500000; i++)
			print "interval 1000000000000000000 1000000001000000000 1:1"
		print "# end edges 1 calls 500000 dropped 0"
	}' >kmag.snap
	zstd -q kmag.snap
	refuses 1 "more than 1,000 times its size" kmag report kmag.snap.zst

	kmag export -o saved.snap.zst
	same "$(rows 1 saved.snap.zst)" 500000
	same "$(zstd -dc saved.snap.zst | tail -n 1)" "$(tail -n 1 kmag.snap)"
}
