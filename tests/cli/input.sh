# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reading snapshots that are malformed or from a newer kmag, and files that are no snapshot.
. tests/cli-lib.sh

test_same_however_it_was_saved()
{
	local file

	sample >clean
	sed 's/$/\r/' clean >crlf
	{ printf '\xef\xbb\xbf'; cat clean; } >bom
	{ echo; sed G clean; } >blank-lines
	expand clean | sed 's/$/  /; s/^/ /' >spaces
	tr '\n' '\r' <clean >cr
	grep --color=always -e lock -e '' clean >colors
	head -c -1 clean >no-last-newline
	{ echo 'root@box:~# cat edges'; cat clean; echo 'root@box:~# '; } >prompt
	sed '3a# colour blue\nlater-keyword 1 2 3' clean >unknown-keys
	for file in crlf cr colors bom blank-lines spaces no-last-newline prompt unknown-keys; do
		same "$(kmag report $file --by site 2>&1)" "$(kmag report clean --by site)"
	done
	same "$(kmag report - <clean)" "$(kmag report clean)"
	cp clean kmag.snap
	same "$(kmag report)" "$(kmag report clean)"
}

test_cut_off_anywhere()
{
	local size

	sample >whole
	for ((size = $(wc -c <whole) - 2; size > 17; size -= 23)); do
		head -c $size whole >part
		refuses 1 "cut off" kmag report part
	done
}

test_empty_and_foreign()
{
	: >empty
	refuses 1 "is empty" kmag-plot empty
	refuses 1 "not a kmag snapshot" kmag-plot "$TOP/LICENSE"
	refuses 1 "ELF" kmag report /bin/sh
	refuses 1 "No such file" kmag report missing
	refuses 1 "Is a directory" kmag report .
	refuses 1 "no kmag.snap here" kmag report
	printf 'PK\3\4' >packed
	refuses 1 "zip archive" kmag report packed
	[ ! -e kmag-graph.svg ]
}

test_from_a_newer_kmag()
{
	sample | sed '1s/1/2/' >newer
	refuses 1 "format version 2" kmag report newer
	sample | sed '3a# requires function holograms' >needy
	refuses 1 "knows 'holograms'" kmag report needy
}

test_damaged()
{
	sample >whole
	sed '/^60/d' whole >short
	refuses 1 "says edges 6, but the rows add up to 5" kmag report short
	sed 's/^60/61/' whole >changed
	refuses 1 "says calls 512" kmag report changed
	sed 's/softirq/sleeping/' whole >context
	refuses 1 "context:13: expected task, softirq, hardirq or nmi, found 'sleeping'" kmag report context
	sed 's/^60/99999999999999999999/' whole >huge
	refuses 1 "expected a number of calls" kmag report huge
	sed '4i%%%' whole >junk
	refuses 1 "junk:4:" kmag report junk
	cat whole whole >twice
	refuses 1 "one snapshot in a file" kmag report twice
	sed '5s/f/\x00/' whole >zero
	refuses 1 "zero byte" kmag report zero
}

test_endless_line()
{
	refuses 1 "longer than 65536 bytes" kmag report <(echo '# kmag snapshot 1'; tr '\0' 7 </dev/zero)
}

test_usage()
{
	sample >kmag.snap
	refuses 2 "nearest are: --filter" kmag report --filt net
	refuses 2 "nearest are: report" kmag reprot
	refuses 2 "needs a value" kmag report --filter
	refuses 2 "takes no value" kmag report --inside=1
	refuses 2 "expected one of: function, edge" kmag report --by colour
	refuses 2 "whole number" kmag report --min-calls -3
	refuses 2 "such as 0-3,8" kmag report --cpus 3-1
	refuses 2 "task, softirq" kmag report --context irq
	refuses 2 "above 0" kmag-plot --nodes 0
	refuses 2 "unexpected 'b'" kmag report a b
	refuses 2 ".svg, .pdf, .png, .html or .dot" kmag-plot -o graph.jpg
	exits 2 kmag
	exits 0 kmag --help
	has out plot report symmap
	exits 0 kmag-plot --help
	has out --filter --histogram --vmlinux
}
