# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the tests of pages and flame graphs.

# in_browser NAME: run the tests of tests/browser/NAME.js on the files in this directory.
in_browser()
{
	NODE_PATH=$TOP/build/js/node_modules node --test-reporter=spec "$TOP/tests/browser/$1.js"
}

# Make a snapshot with chains from lines "CALLS FUNCTION FUNCTION...": CALLS calls of the last
# function beneath the others. A function is NAME[=FILE]; NAME~2 is another function of that name.
# $DROPPED is the number of dropped calls.
chains()
{
	awk -v dropped="${DROPPED:-0}" 'function bare(name) { sub(/~.*/, "", name); return name }
	function define(spec,   part) {
		split(spec, part, "=")
		if (!(part[1] in start)) {
			start[part[1]] = 256 * ++functions
			printf "function %s vmlinux+0x%x %s:1\n", bare(part[1]), start[part[1]],
			       part[2] == "" ? "init/main.c" : part[2]
		}
		return part[1]
	}
	function pair_of(caller, callee,   site) {
		if (!((caller, callee) in pair)) {
			site = 8 + sites[caller]++
			pair[caller, callee] = ++pairs
			row[pairs] = sprintf("task %s+0x%x %s vmlinux+0x%x vmlinux+0x%x", bare(caller), site,
					     bare(callee), start[caller] + site, start[callee])
			print "pair", pairs, row[pairs]
		}
		return pair[caller, callee]
	}
	BEGIN { print "# kmag snapshot 1\n# kernel 6.0.0-test x86_64 #1 SMP\n# anchor start_kernel" }
	NF {
		id = 0
		for (i = 3; i <= NF; i++) {
			step = pair_of(define($(i - 1)), define($i))
			if (!((id, step) in chain)) {
				chain[id, step] = ++chains
				print "chain", chains, id, step, "0 0 0" (i == NF ? " 0:" $1 : "")
			}
			id = chain[id, step]
		}
		print $1, 0, row[step]
		edges++
		calls += $1
	}
	END {
		if (dropped)
			print "dropped 0", dropped
		printf "# end edges %d calls %.0f dropped %d\n", edges, calls, dropped
	}'
}

# 1,000 calls. kmalloc is reached by two paths, which edges alone cannot tell apart.
two_paths()
{
	chains <<-EOF
		100 entry send=net/socket.c
		100 entry send alloc=mm/util.c
		500 entry send alloc kmalloc=mm/slub.c
		100 entry read=fs/read.c
		100 entry read alloc
		100 entry read alloc kmalloc
	EOF
}

# Compared with two_paths, send's kmalloc is halved, read is gone, and write is new.
two_paths_later()
{
	chains <<-EOF
		100 entry send=net/socket.c
		100 entry send alloc=mm/util.c
		250 entry send alloc kmalloc=mm/slub.c
		50 entry write=fs/write.c
	EOF
}

# Two functions are named probe, and the one in fs/b.c has fewer calls.
namesakes()
{
	chains <<-EOF
		8 init probe=drivers/a.c
		8 init probe get
		3 open probe~2=fs/b.c
		3 open probe~2 put
	EOF
}

# Names that would be markup, or would end the script or the data that holds them.
markup_names()
{
	local name

	# shellcheck disable=SC2016
	for name in '<script>' '</script><b>' '<img\x20src>' ']]>&amp;' '"a"\x5c`b`' node graph; do
		echo "9 root $name=dir/$name.c"
	done | DROPPED=7 chains
}

# mock_dot FUNCTION COMMANDS: put a dot on the PATH that runs COMMANDS for a graph with FUNCTION.
mock_dot()
{
	mkdir bin
	cat >bin/dot <<-EOF
		#!/bin/bash
		source=\$(cat)
		[[ \$source == *$1* ]] || exec $(command -v dot) "\$@" <<<"\$source"
		$2
	EOF
	chmod +x bin/dot
	PATH=$PWD/bin:$PATH
}

# On a graph with the function "endless", dot writes dot.pid and hangs.
mock_endless_dot()
{
	mock_dot endless "echo \$\$ >'$PWD/dot.new' && mv '$PWD/dot.new' '$PWD/dot.pid'; exec sleep 300"
}
