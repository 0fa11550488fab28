#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# run.sh MINUTES ROUND: the host's half of "make stress".
set -euo pipefail
. tests/machine-lib.sh

minutes=$1
out=build/lab/stress
tree=$(scripts/build-kernel.sh kasan)
KMAG_QEMU=$(tests/stress/qemu.sh)
export KMAG_QEMU

rm -rf $out/kernel $out/results
scripts/adopt-kernel.sh "$tree" $out/kernel
scripts/kbuild.sh "$tree" $out/kmag Kbuild kmod include
scripts/kbuild.sh "$tree" $out/fixtures tests/modules/*

# plan NAME ARGUMENT...: plan a trace on the host, since the guest reads debug files slowly.
plan()
{
	build/bin/kmag trace --dry-run --vmlinux "$tree/vmlinux" --debug-dir $out/fixtures \
		--module vmlinux,kmag_fixture -o "$out/plans/$1" "${@:2}"
}

mkdir -p $out/plans
plan calls --function 'fix_*,tcp_*,*cpu_up*,*cpu_down*,*cpuhp*,schedule*,__switch_to,do_exit,*module*,relay_*,*_nofault*,*suspend*'
plan sock --struct sock
plan lines --at fix_look,fix_inlined,tcp_sendmsg,do_sys_openat2 \
	--vars 'thing->next->count,label:string,filename:string,sk->sk_socket->file'

whole=(build/bin/kmag trace --dry-run --vmlinux "$tree/vmlinux")
"${whole[@]}" --names --drops --flow -o $out/plans/whole
"${whole[@]}" --under vfs_write,'*sys_*init_module' -o $out/plans/under

carry_lab $out $out/kernel
carry tests/stress/guest.sh $out/plans
scripts/vm.sh --kernel $out/kernel --out $out/results --cpus 4 --memory 4096 --append norandmaps \
	--timeout $((minutes * 60 + 7200)) "${VM[@]}" -- tests/stress/guest.sh $out "$minutes" "$2"

# Check that --vm can record a kernel straight from its build tree, as a developer would.
build/bin/kmag record --vm --kernel "$tree" -o $out/results/tree.snap --function '*sys_getppid' \
	-- build/workload getppid 77
build/bin/kmag report $out/results/tree.snap --format tsv 2>/dev/null | grep -q '^77	'
echo "stress: passed"
