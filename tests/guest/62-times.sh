# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# Waits, their wakers, and the account of wall time.

# times_of FILE [OPTION...]: leave "report --times" as TSV in the file "times.tsv".
times_of()
{
	with_debug_files kmag report "$1" --times --format tsv "${@:2}" >times.tsv 2>/dev/null
}

# time_in SECTION [AWK-CONDITION]: add up rows of "times.tsv". $3 is the function, and $12 its callers.
time_in()
{
	awk -F '\t' "\$2 == \"$1\" && (${2:-1}) { ns += \$1 } END { printf \"%.0f\n\", ns }" times.tsv
}

# waited AWK-CONDITION
waited()
{
	echo $(($(time_in blocked "$1") + $(time_in runnable "$1")))
}

# near NAME FOUND MEASURED: within 2%.
near()
{
	echo "figure: $1: $(awk "BEGIN { printf \"%.4f\", $2 / $3 }") of what the program measured"
	holds "$2 >= 0.98 * $3 && $2 <= 1.02 * $3"
}

# blocks_for SECONDS [RUNNER...]: run a command, through RUNNER, that is blocked for at least that
# long in wait_for_partner(). A sleep may be blocked for less, since its timer starts beforehand.
blocks_for()
{
	mkfifo fifo
	{
		wait_until test -s pid
		wait_until grep -q wait_for_partner "/proc/$(<pid)/stack"
		sleep "$1"
		: >fifo
	} &
	"${@:2}" sh -c 'echo $$ >pid; : <fifo'
	wait $!
}

guest_five_ways_to_be_slow()
{
	local slow=/sys/fs/cgroup/slow

	if kernel_has BLK_DEV_THROTTLING; then
		echo +io >/sys/fs/cgroup/cgroup.subtree_control
		mkdir $slow
		echo "$(</sys/block/vda/dev) riops=2" >$slow/io.max
		echo $BASHPID >$slow/cgroup.procs
	fi
	record -- workload slow 4000 /run/lock /dev/vda >measured 2>err
	has err "wall time" "longest wait" "kmag report snap --times"
}

host_five_ways_to_be_slow()
{
	local -A took
	local name ns

	while read -r name ns; do
		took[$name]=$ns
	done <measured
	times_of snap
	near sleep "$(waited '$3 == "do_nanosleep"')" "${took[sleep]}"
	near pipe "$(waited '$3 ~ /pipe_read$/')" "${took[pipe]}"
	near lock "$(waited '$12 ~ /sys_flock/')" "${took[lock]}"
	# A disk that is not throttled takes less time than the calls that read it.
	! kernel_has BLK_DEV_THROTTLING || near disk "$(waited '$12 ~ /blkdev_read_iter/')" "${took[disk]}"
	near "wall time" "$(time_in wall)" "${took[all]}"
	holds "$(time_in wall) <= $(sed -n 's/^# duration-ns //p' snap)"

	holds "$(time_in blocked '$3 == "do_nanosleep" && $9 ~ /irq$/ && $11 == "hrtimer_wakeup"') > 0"
	holds "$(time_in blocked '$3 ~ /pipe_read$/ && $10 == "the other" && $11 ~ /pipe_write$/') > 0"
	holds "$(time_in blocked '$12 ~ /sys_flock/ && $10 == "the other" && $11 ~ /^(_*locks|flock)_/') > 0"
	# The program's own figure includes the time of kmag's hooks, which no path does.
	took[copy]=$((took[copy] - $(time_in wall '$3 == "overhead"')))
	# Copying is done by code that ftrace cannot hook, so it has time and no calls.
	holds "$(time_in cpu '$12 ~ /sys_pread/ && $3 ~ /movs|copy/ && $7 == ""') > 0.5 * ${took[copy]}"
	same "$(time_in cpu)" "$(time_in tasks '$3 == "kernel"')"
	same "$(time_in cpu '$3 ~ /^kmag_/ || $12 ~ /kmag_/')" 0

	with_debug_files kmag report snap --times >out 2>/dev/null
	has out do_nanosleep pipe_read sys_flock sys_pread "task the other in"
	with_debug_files kmag export snap --weight wait --format folded -o - >stacks 2>/dev/null
	same "$(awk '{ ns += $NF } END { printf "%.0f\n", ns }' stacks)" "$(waited '$3 !~ /^\[/')"
}

guest_a_process_that_hangs()
{
	local hung

	mkfifo fifo
	cat fifo &
	hung=$!
	wait_until grep -q wait_for_partner /proc/$hung/stack
	record --function '*sys_getppid' --pid $hung -d 500ms 2>/dev/null
	: >fifo
	wait $hung
}

host_a_process_that_hangs()
{
	times_of snap
	same "$(time_in blocked '$3 == "wait_for_partner" && $9 == "open" && $12 ~ /fifo_open/')" \
		"$(time_in wall)"
	holds "$(time_in wall) >= 500e6"
}

guest_waiting_for_a_cpu()
{
	taskset -c 1 workload computes 1000000 &
	record --function 'schedule,*sys_getppid' -- taskset -c 1 timeout 2 workload computes 1000000 \
		2>/dev/null
	kill $!
}

# The two share the CPU evenly, and the command's first thread only waits for its child.
host_waiting_for_a_cpu()
{
	local runnable user

	times_of snap
	runnable=$(time_in tasks '$3 == "runnable"') user=$(time_in tasks '$3 == "user"')
	holds "$runnable > 0.7e9 && $runnable < 1.5e9 && $user > 0.7e9 && $user < 1.3e9"
	holds "$(time_in wall '$3 == "blocked"') > 1.9e9"
}

guest_what_takes_times()
{
	local narrow=(--function '*sys_getppid') options

	load kmag enable=0
	for options in "" --pairs "--engine callback" "--engine callback --chains" --all "--all --times" \
		"--context softirq"; do
		# shellcheck disable=SC2086 # several words
		ENGINE='' record "${narrow[@]}" $options -- workload getppid 5 2>/dev/null
		echo "$options: $(matches -c '^# chain-entries' snap) $(matches -cP '^account\tall\tkernel' snap)"
	done >kinds
	same "$(cat kinds)" ": 1 1
--pairs: 0 0
--engine callback: 0 0
--engine callback --chains: 1 0
--all: 0 0
--all --times: 1 1
--context softirq: 1 0"
}

guest_times_by_parameter()
{
	load kmag times=1 'functions=spin_*,run_spins,wait_for_partner,schedule'
	workload tell 1 "$FIXTURE/run" "spins 2000"
	blocks_for 1
	cat "$EDGES" >live
	echo 0 >"$PARAMETERS/enable"
	echo 1 >"$PARAMETERS/reset"
	cat "$EDGES" >empty
	same "$(matches -cE '^(wait|cpu-time)' empty)" 0
}

host_times_by_parameter()
{
	times_of live
	holds "$(time_in blocked '$3 == "wait_for_partner"') >= 1e9"
	holds "$(time_in cpu '$3 == "spin_three"') > $(time_in cpu '$3 == "spin_one"')"
}

guest_waits_without_room_are_counted()
{
	local blocked

	blocks_for 0.3 record --chain-entries 16 -- 2>err
	has err "lack all or a part of their path" "--chain-entries"
	blocked=$(awk '$1 == "wait" { ns += $5 } END { printf "%.0f\n", ns }' snap)
	holds "$blocked >= 0.3e9"
	same "$blocked" "$(awk '$1 == "account" && $2 == "all" && $3 == "blocked" { print $4 }' snap)"
}

guest_woken_threads_are_followed()
{
	local jobs=(workload tell 1 "$FIXTURE/run" "jobs 20")

	load kmag enable=0
	fixture 0 jobs 1
	record --module kmag_fixture -- "${jobs[@]}" 2>/dev/null
	same "$(calls snap serve_half)" 0
	record --module kmag_fixture --follow --pairs -- "${jobs[@]}" 2>/dev/null
	same "$(calls snap serve_half)" 40

	# What the thread does for somebody else afterwards is not the command's.
	mkfifo served go
	{
		: <served
		fixture 0 jobs 7
		: >go
	} &
	record --module kmag_fixture --follow -- sh -c '"$@"; sleep 0.2; : >served; : <go' sh "${jobs[@]}" 2>/dev/null
	wait $!
	same "$(calls snap serve_half)" 40
}

guest_fsync_has_its_commit()
{
	record --module jbd2 --follow --tasks -- dd if=/dev/zero of=/run/disk/synced count=5 oflag=sync 2>/dev/null
	holds "$(calls snap jbd2_journal_commit_transaction) >= 3"
	same "$(rows 2 snap --by task --function jbd2_journal_commit_transaction 2>/dev/null)" jbd2/vda-8
}
