# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# How kmag writes its files. guest/45-files.sh has the tests that need root.
. tests/cli-lib.sh

TRACE=$TOP/tests/traces/snapshot/trace-of-calls

# with_calls N: a snapshot that can be told from others by its total.
with_calls()
{
	echo "$1 caller callee" | snapshot
}

test_an_earlier_recording_is_kept()
{
	with_calls 1 >one
	with_calls 2 >two
	exits 0 kmag merge one -o sum
	lacks err kept
	exits 0 kmag merge two -o sum
	has err "the earlier sum is kept as sum.old"
	same "$(total sum calls) $(total sum.old calls)" "2 1"

	exits 0 kmag merge sum two -o sum
	same "$(total sum calls) $(total sum.old calls)" "4 2"
	exits 0 kmag export one --format snapshot -o sum
	same "$(total sum calls) $(total sum.old calls)" "1 4"

	# A report can be made again, so it is replaced and no .old copy is kept.
	kmag report one -o text
	kmag report two -o text
	same "$(echo text*)" text
}

test_links_stay_links()
{
	with_calls 1 >one
	with_calls 2 >two
	mkdir store links
	ln -s ../store/sum links/first
	ln -s links/first sum
	kmag merge one -o sum
	exits 0 kmag merge two -o sum
	has err "kept as links/../store/sum.old"
	same "$(readlink sum links/first | xargs)" "links/first ../store/sum"
	same "$(total store/sum calls) $(total store/sum.old calls)" "2 1"

	ln -s loop loop
	refuses 1 "Too many levels of symbolic links" kmag merge one -o loop
	refuses 1 "Is a directory" kmag merge one -o store
	refuses 1 "Is a directory" kmag merge one -o store/
}

test_a_failed_save_loses_neither()
{
	with_calls 1 >sum
	with_calls 2 >sum.old
	# shellcheck disable=SC2016 # for the inner shell
	exits 1 bash -c 'trap "" XFSZ; ulimit -f 1; exec kmag merge "$0" -o sum' "$TOP/tests/recordings/1-chains.snap.xz"
	has err "File too large"
	same "$(total sum calls) $(total sum.old calls)" "1 2"

	rm sum.old
	mkdir sum.old
	refuses 1 "cannot write sum.old: Is a directory" kmag merge sum -o sum
	same "$(find . -mindepth 1 | sort | xargs)" "./err ./out ./sum ./sum.old"
}

test_descriptors_are_written_in_place()
{
	local name

	sample >kmag.snap
	ln -s /dev/stdout link
	for name in /dev/stdout /dev/fd/1 /proc/self/fd/1 /dev/fd/3 link; do
		echo before >log
		{
			kmag report -o $name 3>&1
			echo after
		} >>log
		same "$(cat log)" "$(echo before; kmag report; echo after)"
	done

	# Without O_APPEND, kmag shares the shell's file offset, also for recordings and pictures.
	{
		echo before
		kmag merge kmag.snap -o /dev/stdout
		kmag plot -o /dev/stdout
		echo after
	} >log
	same "$(sed -n '1p; $p' log | xargs) $(echo log*)" "before after log"
	has log "# end edges" digraph

	refuses 1 "not open for writing" kmag report -o /dev/fd/9
	refuses 1 "not open for writing" kmag report -o /dev/fd/9 9<log
	has log digraph
}

test_pipes_are_written_in_place()
{
	sample >kmag.snap
	mkfifo pipe
	cat pipe >got &
	kmag merge kmag.snap -o pipe
	wait $!
	same "$(total got calls) $(stat -c %F pipe*)" "512 fifo"
}

test_files_with_values_are_private()
{
	umask 022
	echo public | tee copy.snap flow.txt >calls.trace
	kmag export "$TRACE" -o copy.snap
	kmag export "$TRACE" -o calls.trace
	kmag report "$TRACE" -o flow.txt
	kmag plot "$TRACE" --history history.gp
	kmag plot "$TRACE" -o page.html
	same "$(stat -c %a copy.snap calls.trace flow.txt history.gp page.html | xargs)" "600 600 600 600 600"

	# These outputs hold only counts and times, so they need not be private.
	kmag report "$TRACE" --by function -o counts.txt
	kmag plot "$TRACE" -o graph.svg
	kmag export "$TRACE" -o graph.json
	kmag merge "$TRACE" -o sum
	same "$(stat -c %a counts.txt graph.svg graph.json sum | xargs)" "644 644 644 644"
	has flow.txt SHUT
	cat counts.txt graph.svg graph.json sum >public
	lacks public SHUT

	chmod 640 counts.txt
	kmag report "$TRACE" --by function -o counts.txt
	same "$(stat -c %a counts.txt)" 640
}

test_the_stop_reason_is_kept()
{
	sample | sed '1a # stop-reason kmag got SIGHUP' >kmag.snap
	kmag export -o copy.snap
	has copy.snap "# stop-reason kmag got SIGHUP"
}

test_buffer_sizes()
{
	local size

	for size in 1G 1g 128k 8MiB 1.5M 1024M 1048576; do
		exits 0 kmag trace --buffer $size --help
	done
	for size in 64k 1025M 2G 8 8Q; do
		refuses 2 "from 128K to 1G" kmag trace --buffer $size --help
	done
}
