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
two_probes()
{
	local sites=(
		"site open+0x8 vmlinux+0x408 call probe vmlinux+0x500 open init/main.c:1 init/main.c:2"
		"site probe+0x8 vmlinux+0x208 call get vmlinux+0x300 probe drivers/a.c:1 drivers/a.c:2"
		"site probe+0x8 vmlinux+0x508 call put vmlinux+0x600 probe fs/b.c:1 fs/b.c:2"
	)

	chains <<-EOF | sed "${sites[@]/#/--expression=\$i }"
		8 init probe=drivers/a.c
		8 init probe get
		3 open probe~2=fs/b.c
		3 open probe~2 put
	EOF
}

# four_sites VERSION LINE EDGE...: a snapshot of the kernel VERSION in which send, at LINE of its
# file, calls lock, xmit, drop and lock again on its next four lines.
# An EDGE is "CALLS CPU 1..4".
four_sites()
{
	printf '%s\n' "${@:3}" | awk -v version="$1" -v line="$2" 'BEGIN {
		print "# kmag snapshot 1\n# kernel " version " x86_64 #1 SMP\n# anchor start_kernel"
		print "function send vmlinux+0x100 net/send.c:" line " hookable"
		split("lock xmit drop lock", callee)
		split("200 300 400 200", entry)
		for (i = 1; i <= 4; i++) {
			if (i < 4)
				print "function", callee[i], "vmlinux+0x" entry[i], "lib/lib.c:" i, "hookable"
			printf "site send+0x%d vmlinux+0x10%d call %s vmlinux+0x%s send net/send.c:%d net/send.c:%d\n",
			       i, i, callee[i], entry[i], line, line + i
		}
	}
	{
		printf "%d %d task send+0x%d %s vmlinux+0x10%d vmlinux+0x%s\n", $1, $2, $3, callee[$3], $3, entry[$3]
		calls += $1
	}
	END { print "# end edges", NR, "calls", calls, "dropped 0" }'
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
