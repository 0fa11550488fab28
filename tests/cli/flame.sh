# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
. tests/cli-lib.sh
. tests/browser/lib.sh

# frames FILE: print "ROW FROM..TO TITLE" for each frame, as a viewer without scripts shows it. FROM
# and TO are in per cent of the width.
frames()
{
	xmllint --xpath '//*[@id="frames"]/*' "$1" |
		sed -E 's|<g><title>(.*)</title><rect x="([^"]*)" y="([^"]*)" width="([^"]*)".*|\2 \3 \4 \1|' |
		awk '{ at = sprintf("%d %.0f..%.0f", $2 / 18, $1 / 13.76, ($1 + $3) / 13.76)
		       $1 = $2 = $3 = ""; print at, substr($0, 4) }'
}

# meaning_of FILE TITLE: print the legend's text for the colour of the frame with TITLE.
meaning_of()
{
	local fill

	fill=$(xmllint --xpath "string(//*[*[1]='$2']/*[2]/@fill)" "$1")
	xmllint --xpath "string(//*[@id='heading']/*[@fill='$fill']/following-sibling::*[1])" "$1"
}

test_widths_are_inclusive_counts()
{
	two_paths >kmag.snap
	exits 0 kmag plot --flame f.svg
	has err "wrote f.svg: the flame graph, with 7 frames"
	same "$(frames f.svg)" "0 0..100 entry: 1,000 calls
1 0..70 send: 700 calls
2 0..60 alloc: 600 calls
3 0..50 kmalloc: 500 calls
1 70..100 read: 300 calls
2 70..90 alloc: 200 calls
3 70..80 kmalloc: 100 calls"
	same "$(meaning_of f.svg 'send: 700 calls')" net
	same "$(meaning_of f.svg 'kmalloc: 100 calls')" mm
	[ ! -e kmag-graph.svg ]
	kmag plot --flame - | cmp - f.svg
}

test_selection()
{
	two_paths >kmag.snap
	kmag plot --flame f.svg --under read
	frames f.svg >drawn
	has drawn "0..100 read: 300 calls" "0..33 kmalloc: 100 calls"
	lacks f.svg '"send"'
	kmag plot --flame f.svg --hide alloc
	has <(frames f.svg) "2 0..62 kmalloc: 500 calls"
	refuses 1 "kmalloc" kmag plot --flame none.svg --under kmaloc
	[ ! -e none.svg ]
}

test_zoom_and_highlight()
{
	two_paths >kmag.snap
	kmag plot --flame f.svg --zoom alloc
	same "$(frames f.svg | tail -n 1)" "3 0..83 kmalloc: 500 calls"
	kmag plot --flame f.svg --zoom 'alloc#2' --highlight KMAL
	same "$(frames f.svg)" "0 0..100 entry: 1,000 calls
1 0..100 read: 300 calls
2 0..100 alloc: 200 calls
3 0..50 kmalloc: 100 calls"
	same "$(xmllint --xpath '//*[@id="frames"]/*[not(*/@fill-opacity)]/*[1]/text()' f.svg)" \
		"kmalloc: 100 calls"
	refuses 1 "no frame is named all" kmag plot --flame f.svg --zoom all
	refuses 1 "only 2 frames" kmag plot --flame f.svg --zoom 'alloc#3'
	refuses 2 "go with --flame" kmag plot --zoom alloc
	refuses 2 "go with --flame" kmag diff kmag.snap kmag.snap --highlight alloc
	kmag plot --flame f.svg --highlight $'<b>]]>&\001\377'
	xmllint --noout f.svg
}

test_difference()
{
	two_paths >before
	two_paths_later >after
	exits 0 kmag diff before after --flame f.svg
	has out "functions changed"
	same "$(meaning_of f.svg 'kmalloc: 500 → 250 calls')" fewer
	same "$(meaning_of f.svg 'kmalloc: 100 → 0 calls')" gone
	same "$(meaning_of f.svg 'write: 0 → 50 calls')" new
	has <(frames f.svg) "1 77..97 read: 300 → 0 calls"

	kmag diff before after --normalize --flame f.svg
	same "$(meaning_of f.svg 'kmalloc: 500 → 500 calls')" unchanged
	same "$(meaning_of f.svg 'send: 700 → 900 calls')" more
}

test_refusals()
{
	sample >pairs
	two_paths >chained
	refuses 1 "--chains" kmag plot pairs --flame f.svg
	refuses 1 "--chains" kmag diff pairs chained --flame f.svg
	refuses 1 "--chains" kmag diff chained pairs --flame f.svg
	refuses 2 "end the name in .svg" kmag plot chained --flame f.png
	refuses 2 "a file of its own" kmag plot chained --flame f.svg -o f.svg
	[ ! -e f.svg ]
}

test_names_stay_text_and_loss_shows()
{
	markup_names >kmag.snap
	kmag plot --flame f.svg
	svg_text f.svg >text
	# shellcheck disable=SC2016
	has text '<script>' '</script><b>' '<img src>' ']]>&amp;' '"a"\`b`' "7 calls"
	same "$(xmllint --xpath 'count(//*[local-name()="script"])' f.svg)" 1
}
