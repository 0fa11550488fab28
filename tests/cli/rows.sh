# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# --sort and --grep.
. tests/cli-lib.sh
. tests/browser/lib.sh

# names COLUMN VERB ARGUMENT...: print one column of the verb's table on one line.
names()
{
	kmag "${@:2}" --format tsv | tail -n +2 | cut -f "$1" | xargs
}

test_sort()
{
	two_paths >kmag.snap
	same "$(names 2 report --sort function)" "alloc kmalloc read send"
	same "$(names 2 report --sort -inclusive --limit 2)" "alloc send"
	# Equal rows keep their order in both directions.
	same "$(names 2 report --sort calls)" "read send alloc kmalloc"
	same "$(names 2 report --sort -calls)" "kmalloc alloc read send"
	refuses 2 "columns are calls, cpu" kmag report --by cpu --sort line
	refuses 2 "tables of --by" kmag report --tree --sort calls
}

test_sort_by_the_heading_of_samples()
{
	printf '%s\n' "a;b 3" "a;c 1" >folded
	same "$(names 2 report folded --sort samples)" "c b a"
}

test_grep()
{
	two_paths >kmag.snap
	same "$(names 2 report --grep ALLOC)" "kmalloc alloc"
	same "$(names 3 report --by edge --grep net/ --sort callee)" "alloc send"
	same "$(names 2 report --grep 100)" ""
}

test_diff()
{
	two_paths >before
	two_paths_later >after
	same "$(names 1 diff before after --sort -change)" "50 -100 -100 -350"
	same "$(names 1 diff before after --sort change-abs)" "50 -100 -100 -350"
	same "$(names 1 diff after before --sort -change-abs)" "350 100 100 -50"
	exits 0 kmag diff before after --grep write
	has out write
	lacks out kmalloc
}
