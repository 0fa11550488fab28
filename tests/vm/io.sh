# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# The input, output and terminal of a command in a guest.
. tests/vm-lib.sh

test_input_arrives_whole()
{
	# This input reaches its end before the command starts.
	same "$(echo short | "$KMAG" record --vm -- cat /dev/stdin)" short
	head -c 1000000 /dev/urandom >data
	"$KMAG" record --vm -- cat /dev/stdin <data >copy
	cmp data copy
}

# The command ends long before its output is read, and leaves a process that holds the output open.
test_a_slow_reader_loses_nothing()
{
	head -c 1000000 /dev/urandom >data
	"$KMAG" record --vm -- sh -c 'sleep 1000 & cat data' | for _ in {1..10}; do
		head -c 100000
		sleep 0.3
	done >copy
	cmp data copy
}

# enter LINE PATTERN: type LINE, and wait until the terminal shows PATTERN.
enter()
{
	terminal send-keys -l "$1"$'\n'
	wait_until shows "$2"
}

start_shell()
{
	trap 'terminal kill-server' EXIT
	# Warm up: a first run may build and boot for longer than wait_until waits.
	"$KMAG" record --vm -o warm -- true
	terminal new-session -d -x 120 -y 50 "env -u BASH_ENV HOME=$PWD KMAG_CACHE=${KERNEL%/*/*} PS1='host$ ' bash --norc"
	wait_until shows '^host\$'
	enter "stty -g >modes; PATH=${KMAG%/*}:\$PATH; echo set-\$?" set-0
}

test_a_shell_in_a_terminal()
{
	local key

	start_shell
	enter 'kmag record --vm -- bash --norc' '^bash-[0-9.]*#'
	enter 'echo "$(hostname) $(tty) $(stty size)"' '^guest /dev/pts/0 50 120$'
	terminal resize-window -x 100 -y 40
	enter 'until [ "$(stty size)" = "40 100" ]; do sleep 0.1; done; echo resized-$?' resized-0
	# Ctrl-C must go to the job of the guest's shell, and not to kmag.
	enter "sh -c 'echo asleep-\$?; exec sleep 1000'" asleep-0
	terminal send-keys C-c
	enter 'mkdir /run/disk/a; exit' "^kmag: wrote kmag.snap"
	has kmag.snap "# stop-reason the command exited with status 0"
	same "$(calls kmag.snap ext4_mkdir)" 1
	enter 'stty -g | cmp - modes; echo restored-$?' restored-0

	# The keys that stop a recording.
	enter "clear; echo cleared-\$?" cleared-0
	for key in C-c:INT "C-\\:QUIT"; do
		enter "kmag record --vm -o ${key#*:} -- sh -c 'echo ${key#*:}-\$?; exec sleep 1000'" "^${key#*:}-0"
		terminal send-keys "${key%:*}"
		wait_until shows "kmag: wrote ${key#*:}"
		has screen "stopped by SIG${key#*:}"
		has "${key#*:}" "# stop-reason kmag got SIG${key#*:}"
	done

	# In the background or a pipeline, kmag must leave the keyboard to the shell or the pager.
	enter 'kmag record --vm -- cat & wait; echo background-$?' background-0
	enter 'kmag record --vm -- cat | cat; echo pipeline-$?' pipeline-0
}
