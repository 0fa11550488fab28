# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# kernel-magnifier's verbs.
. tests/cli-lib.sh

their_files()
{
	printf '  bash-1 [000] ..... 1: %s\n' "tcp_send <-sys_send" "tcp_send <-sys_send" "tcp_send <-sys_send" \
		"lock <-tcp_send" "lock <-tcp_send" "lock <-vfs_read" >kernel-magnifier.data
	printf '%s\n' 'tcp_send|/net/ipv4/tcp.c' 'tcp_send|/include/net/tcp.h' 'sys_send|/kernel/sys.c' \
		'lock|/kernel/spin.c' 'vfs_read|/fs/read.c' >symbol-filepath.map
}

test_default_files()
{
	refuses 1 "no kmag.snap or kernel-magnifier.data" kmag visualize
	their_files
	kmag visualize
	same "$(head -c 4 kernel-magnifier.pdf)" %PDF
	same "$(head -c 4 kernel-function-calls-sorted.png | tail -c 3)" PNG
}

test_filters()
{
	their_files
	kmag visualize --filter-filepath /net,drivers --image-name a.dot
	same "$(arrows a.dot | cut -d ' ' -f 1-2)" "sys_send tcp_send
tcp_send lock"
	has a.dot net/ipv4/tcp.c
	same "$(gvpr 'N { print($.shape) }' a.dot | sort | xargs)" "box plaintext plaintext"
	mv symbol-filepath.map other.map
	kmag visualize --filter-execution-no 2 --symbol-file-path other.map --image-name b.dot
	same "$(arrows b.dot | cut -d ' ' -f 1-2)" "sys_send tcp_send"
	has b.dot kernel/sys.c
	refuses 1 "missing.map" kmag visualize --symbol-file-path missing.map
}

test_newer_recording()
{
	their_files
	sample >kmag.snap
	touch -d '1 hour ago' kmag.snap
	kmag visualize --image-name a.dot
	has a.dot vfs_read
	touch -d '2 hours ago' kernel-magnifier.data
	kmag visualize --image-name a.dot
	has a.dot rx_action
}

test_ambiguous_map()
{
	their_files
	echo 'lock|/fs/lock.c' >>symbol-filepath.map
	exits 0 kmag report kernel-magnifier.data --symmap symbol-filepath.map
	has out "1 name is ambiguous" ": lock"
}
