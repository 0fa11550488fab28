# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2016,SC2034
# A small guest that could grow large, as in a cloud: 1 GiB, 2 CPUs present and 240 possible.

RUNS_ON=6.12
CPUS=/sys/devices/system/cpu

machine()
{
	# Linux 6.12 counts QEMU's absent CPUs as possible only under a hypervisor that it knows, so
	# the emulator poses as VMware.
	VM+=(--qemu -cpu --qemu 'qemu64,-hypervisor' --qemu -smbios --qemu 'type=1,serial=VMware')
	# The guest's second serial port leads to QEMU's monitor.
	mkfifo "$OUT/monitor.in"
	: >"$OUT/monitor.out"
	VM+=(--memory 1024 --cpus '2,maxcpus=240')
	VM+=(--qemu -monitor --qemu "pipe:$OUT/monitor" --qemu -serial --qemu "file:$OUT/monitor.in")
}

could_grow()
{
	same "$(<$CPUS/present) $(<$CPUS/possible)" "0-1 0-239"
}

# Free memory, including the pages on the per-CPU lists.
free_kib()
{
	awk '$1 == "nr_free_pages" || $1 == "count:" { pages += $2 } END { print pages * 4 }' /proc/zoneinfo
}

kernels_the_module_loads_in_little_memory()
{
	echo 6.12 6.1 7.x
}

guest_the_module_loads_in_little_memory()
{
	local before taken

	could_grow
	before=$(free_kib)
	load kmag
	taken=$((before - $(free_kib)))
	echo "figure: insmod takes $taken KiB"
	# Two tables take 4 MiB.
	holds "$taken > 2 * 1024 && $taken < 16 * 1024"
	fixture 1 calls 77
	cat "$EDGES" >snap
	same "$(calls snap fix_hit)" 77
}

kernels_a_wide_trace_fits_or_is_refused_with_its_size()
{
	echo 7.x
}

prepare_a_wide_trace_fits_or_is_refused_with_its_size()
{
	"$TOP/build/bin/kmag" trace --dry-run --vmlinux "$VMLINUX" --function 'tcp*,udp*,inet*,ip_*' -o plan
	holds "$(grep -c '^point.*-$' plan) >= 1000"
}

guest_a_wide_trace_fits_or_is_refused_with_its_size()
{
	local plan=$PREPARED/a_wide_trace_fits_or_is_refused_with_its_size/plan

	could_grow
	if kmag trace --ko /run/lab/kmag.ko --no-resolve -o snap --plan "$plan" -- workload tcp 5 2>err; then
		holds "$(grep -c '^point.*-$' snap) >= 1000"
		same "$(calls snap tcp_sendmsg)" 10
		echo "figure: $(grep -c '^point.*-$' snap) functions fit"
	else
		cat err
		grep -E 'needs [0-9,]+ MiB' err | sed 's/^/figure: /'
	fi
	# With --max-active 4096 the trace cannot fit into memory, and must be refused.
	exits 1 kmag trace --ko /run/lab/kmag.ko --no-resolve -o snap --plan "$plan" --max-active 4096 -- true
	cat err
	grep -E 'needs [0-9,]+ MiB' err | sed 's/^/figure: with --max-active 4096: /'
	same "$(grep oom_kill /proc/vmstat)" "oom_kill 0"
}

# plug CPU: make known calls on CPU 0, hot-plug CPU, and make known calls there.
plug()
{
	fixture 0 calls 1000
	echo "device_add qemu64-x86_64-cpu,socket-id=0,core-id=$1,thread-id=0" >/dev/ttyS1
	wait_until test -e "$CPUS/cpu$1/online"
	echo 1 >"$CPUS/cpu$1/online"
	fixture "$1" calls 77
}

was_counted()
{
	same "$(calls snap fix_hit '$2 == 0') $(calls snap fix_hit "\$2 == $1") $(total snap dropped)" "1000 77 0"
	same "$(grep '^# cpus' snap)" "# cpus 0-$1"
}

# record_a_plug CPU ARGUMENT...
record_a_plug()
{
	start_recording --all --function 'fix_*,*cpu*' "${@:2}"
	plug "$1"
	stop_recording
	was_counted "$1"
}

guest_a_cpu_that_is_plugged_in_is_counted()
{
	could_grow
	load kmag
	plug 2
	cat "$EDGES" >snap
	was_counted 2
	rmmod kmag

	record_a_plug 3
	ENGINE=callback record_a_plug 4
	record_a_plug 5 --chains
	chains_add_up snap
	record_a_plug 6 --interval 100ms
	intervals_add_up snap
}
