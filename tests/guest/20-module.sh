# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# The module's parameters and files.

# bad_load TEXT PARAMETER...: loading kmag must fail, and log one line that contains TEXT.
bad_load()
{
	dmesg -C
	exits 1 load kmag "${@:2}"
	# Ignore the messages that the kernel may log at any time.
	dmesg | grep -v -e taint -e 'crng init done' -e 'hrtimer: interrupt took' -e clocksource: >log
	has log "$1"
	same "$(wc -l <log)" 1
}

guest_bad_parameters()
{
	bad_load "cpumask=zz" cpumask=zz
	bad_load "cpumask=0" cpumask=0
	bad_load "cpumask=4" cpumask=4
	bad_load "cpus=1-0" cpus=1-0
	bad_load "cpus=9" cpus=9
	bad_load "give only one" cpus=0 cpumask=1
	bad_load "entries=3" entries=3
	bad_load "entries=4000000000" entries=4000000000
	bad_load "entries=16777216: no memory" entries=16777216
	bad_load "entries" entries=many
	bad_load "enable" enable=maybe
	bad_load "engine=fast: expected callback or direct" engine=fast
	bad_load "functions: no traceable function matches 'tcp_sendmgs'" functions=vfs_read,tcp_sendmgs
	bad_load "functions: ''" functions=
	bad_load "functions: '1'" functions=1
	bad_load "functions: '*:mod:ext4'" 'functions=*:mod:ext4'
	bad_load "exclude: no traceable function matches 'nope'" functions=vfs_read exclude=nope
	[ ! -e "$EDGES" ]
}

guest_choice_of_cpus()
{
	local choice

	for choice in cpumask=1:10 cpumask=0x2:20 cpumask=ff:30 cpus=1:20 cpus=0-1:30; do
		load kmag functions=fix_leaf "${choice%:*}"
		fixture 0 calls 10
		fixture 1 calls 20
		same "$(calls "$EDGES" fix_leaf)" "${choice#*:}"
		rmmod kmag
	done
}

guest_functions_and_exclude()
{
	load kmag 'functions=fix_*,s_next' 'exclude=fix_hi?,fix_second'
	fixture 0 rare 2
	fixture 0 names
	same "$(awk '/^[0-9]/ { print $5 }' "$EDGES" | sort -u | xargs)" "fix_leaf fix_rare s_next"
	has "$EDGES" "# hooked functions fix_*,s_next" "# hooked exclude fix_hi?,fix_second"
	rmmod kmag

	# An empty selection must hook nothing, though to ftrace an empty filter means everything.
	load kmag functions=fix_leaf exclude=fix_leaf
	fixture 0 calls 5
	same "$(total "$EDGES" calls)" 0
}

guest_enable_and_reset()
{
	load kmag functions=fix_leaf enable=0 reset=1
	fixture 0 calls 1
	same "$(total "$EDGES" calls)" 0
	echo 1 >"$PARAMETERS/enable"
	fixture 0 calls 10
	echo 0 >"$PARAMETERS/enable"
	fixture 0 calls 100
	echo 1 >"$PARAMETERS/enable"
	fixture 0 calls 1000
	same "$(total "$EDGES" calls) $(stat_of 0 counted) $(stat_of 1 counted)" "1010 1010 0"
	echo 1 >"$PARAMETERS/reset"
	fixture 1 calls 3
	same "$(total "$EDGES" calls) $(stat_of 0 edges)" "3 0"
	same "$(find "$PARAMETERS" -perm /222 -type f -printf '%f\n' | sort | xargs)" "enable reset"
}

guest_65000_edges()
{
	load kmag 'functions=many_*'
	fixture 0 edges 254
	cat "$EDGES" >snap
	same "$(tail -n 1 snap)" "# end edges 65024 calls 65024 dropped 0"
}

host_65000_edges()
{
	same "$(rows 1 snap --by site --debug-dir "$LAB/fixtures" | uniq -c | xargs)" "65024 1"
}

guest_readers_while_counting()
{
	local reader counter

	load kmag 'functions=fix_*,many_*'
	fixture 0 calls 1
	exec 3<"$EDGES"
	fixture 1 calls 20000000 &
	counter=$!
	for reader in a b c; do
		for i in 1 2 3 4; do
			cat "$EDGES" >"$reader$i"
		done &
	done
	fixture 0 edges 20
	wait $counter
	wait
	exits 1 rmmod kmag
	cat <&3 >early
	exec 3<&-
	same "$(calls early fix_leaf) $(calls "$EDGES" fix_leaf)" "1 20000001"
}

host_readers_while_counting()
{
	local reader

	for reader in a b c; do
		for i in 1 2 3 4; do
			rows 1 "$reader$i" --function fix_leaf --debug-dir "$LAB/fixtures"
		done | tee -a all | sort -nc
	done
	holds "$(sort -u all | wc -l) > 1"
}

guest_modules_come_and_go()
{
	local i

	load kmag_twin times=0
	load kmag 'functions=work,twin_*,fix_*' exclude=twin_farewell
	rmmod kmag_twin
	for i in 1 2 3; do
		load kmag_twin times=$i
		rmmod kmag_twin
	done
	fixture 0 names
	cat "$EDGES" >snap
	same "$(calls snap work '$4 ~ /^(twin_init|init_module)\+/ && $6 ~ /^kmag_twin:init\+/ && $7 ~ /^kmag_twin\+/')" 6
	same "$(calls snap work '$7 ~ /^kmag_fixture\+/') $(calls snap twin_farewell)" "2 0"
}

# kmag record unhooks the parameters' recording, whose ftrace filter must then be rebuilt.
guest_the_choice_of_functions_outlasts_a_recorder()
{
	load kmag_twin
	load kmag 'functions=fix_*,work,twin_farewell' exclude=fix_hit
	fixture 0 calls 10
	echo 0 >"$PARAMETERS/enable"
	record --function fix_hit -- true
	rmmod kmag_twin
	echo 1 >"$PARAMETERS/enable"
	fixture 0 calls 100
	load kmag_twin
	cat "$EDGES" >snap
	same "$(calls snap fix_leaf) $(calls snap work) $(total snap calls)" "110 7 117"
}
