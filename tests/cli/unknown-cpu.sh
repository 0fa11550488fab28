# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Files that do not say on which CPU a call or a sample was.
. tests/cli-lib.sh

# sample_on COLUMN FUNCTION: print a perf sample with this CPU column, which may be empty.
sample_on()
{
	printf 'app 7 %s 1.000000: 1 cycles:\n\tffffffff81000010 %s+0x4 ([kernel.kallsyms])\n\n' "$1" "$2"
}

test_no_cpu_is_not_cpu_0()
{
	local file

	sample_on '' anywhere >perf
	sample_on '[-01]' anywhere >per-task
	echo 'app;anywhere_[k] 3' >folded
	printf '@[\n    anywhere+4\n]: 3\n' >bpftrace
	echo 'anywhere <-caller' >ftrace
	for file in perf per-task folded bpftrace ftrace; do
		kmag export $file -o $file.snap
	done
	for file in {perf,per-task,folded,bpftrace,ftrace}{,.snap}; do
		exits 1 kmag report "$file" --cpus 0
		has err "does not say on which CPU"
		same "$(kmag report "$file" --by cpu | awk '!/^#/ { print $2 }' | xargs)" "cpu unknown"
	done
}

test_unknown_cpus_stay_apart_in_a_merge()
{
	sample_on '' anywhere >unknown
	{ sample_on '[000]' on_0; sample_on '[002]' on_2; } >known
	kmag merge unknown known -o sum.snap
	exits 0 kmag report sum.snap
	has out "3 samples of cycles on CPUs 0,2 and on unknown CPUs" anywhere
	lacks out disagree
	same "$(kmag report sum.snap --by cpu --format json | jq -c '[.rows[].cpu] | sort')" "[null,0,2]"
	same "$(kmag export sum.snap --format folded --cpus 0-1)" "app;on_0_[k] 1"
	kmag export sum.snap --format snapshot | cmp - sum.snap
}
