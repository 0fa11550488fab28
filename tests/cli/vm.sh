# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What --vm refuses before it starts a guest. tests/vm has the tests that start one.

forbid_qemu()
{
	export KMAG_QEMU=/bin/false
}

test_wrong_commands()
{
	forbid_qemu
	: >data
	refuses 1 "cannot run no-such-command: No such file" kmag record --vm -- no-such-command
	refuses 1 "cannot run ./data: Permission denied" kmag trace --vm --function vfs_read -- ./data
	refuses 1 "a guest has only CPUs 0-1" kmag record --vm --cpus 2-5 -- true
	refuses 1 "cannot write nowhere/snap" kmag record --vm -o nowhere/snap -- true
}

test_wrong_names()
{
	# Fetch the kernel first, since a download would print more than the one expected line.
	"$TOP/scripts/kernel.sh" --debug 6.12
	forbid_qemu
	refuses 1 "the nearest are: tcp_sendmsg" kmag record --vm --function vfs_read,tcp_sendmgs -- true
	refuses 1 "the nearest are: ext4_mkdir" kmag record --vm --module ext4 --under ext4_mkdri -- true
	refuses 1 "no loaded module matches 'ext5'" kmag record --vm --module ext5
	refuses 1 "source path that matches 'nett'" kmag record --vm --filter nett -- true
	# The command may load that module, so this gets as far as QEMU.
	exits 1 kmag record --vm --module veth --function veth_xmit -- true
	lacks err "matches"
}

# tree_with SED-SCRIPT: make this directory a build tree of the lab's kernel, with .config edited.
tree_with()
{
	local kernel

	kernel=$("$TOP/scripts/kernel.sh" "${SERIES%% *}")
	mkdir -p arch/x86/boot include/config
	ln -sf "$kernel/vmlinuz" arch/x86/boot/bzImage
	echo 6.0.0-test >include/config/kernel.release
	touch modules.builtin modules.order
	sed "$1" "$kernel/build/.config" >.config
}

test_kernels_that_cannot_work()
{
	forbid_qemu
	tree_with '/CONFIG_\(RELAY\|9P_FS\)=/d'
	refuses 1 "build 6.0.0-test with: CONFIG_RELAY CONFIG_9P_FS" kmag record --vm --kernel . -- true
	tree_with /CONFIG_KPROBES=/d
	refuses 1 "to trace in a guest, build 6.0.0-test with: CONFIG_KPROBES" \
		kmag trace --vm --kernel . --function vfs_read -- true
	tree_with "\$a CONFIG_MODULE_SIG_FORCE=y"
	refuses 1 "loads only signed modules" kmag record --vm --kernel . -- true
}

test_wrong_kernels_and_options()
{
	forbid_qemu
	refuses 1 "is not a bzImage" kmag record --vm --kernel /bin/sh -- true
	refuses 1 "build the kernel first" kmag record --vm --kernel . -- true
	refuses 2 "goes with --vm" kmag record --kernel . -- true
	refuses 2 "only one of" kmag record --all --pid 1
	refuses 2 "a command goes after --" kmag record ls
	refuses 2 "1ms to 1h" kmag record --interval 1us
	[ ! -e kmag.snap ]
}

# QEMU's race cannot be provoked, so a script stands in for QEMU and writes the console log.
test_stale_breakpoint_is_told_from_a_real_one()
{
	local vm=("$TOP/scripts/vm.sh" --kernel "$("$TOP/scripts/kernel.sh" "${SERIES##* }")" --out . -- true)

	cat >qemu <<-'END'
		#!/bin/sh
		[ "$1" != --version ] || exec echo "QEMU emulator version 10.0.2"
		printf 'Oops: int3: 0000 [#1] SMP\nCode: 00 00 90 %s <8b> d0 e1 1e\n' "$BYTE" >console.log
	END
	chmod +x qemu
	export KMAG_QEMU=$PWD/qemu
	BYTE=e8 exits 1 "${vm[@]}"
	has err "a race in QEMU"
	BYTE=cc exits 1 "${vm[@]}"
	has err "the guest died; its console"
}

# build_answer: a module whose description is ANSWER, from answer.h.
build_answer()
{
	exits 0 "$TOP/scripts/kbuild.sh" --if-changed "$("$TOP/scripts/kernel.sh" "${SERIES%% *}")/build" module Kbuild m.c answer.h
}

test_kbuild_runs_only_after_a_change()
{
	echo 'obj-m := m.o' >Kbuild
	printf '%s\n' '#include <linux/module.h>' 'MODULE_LICENSE("GPL");' '#include "answer.h"' 'MODULE_DESCRIPTION(ANSWER);' >m.c
	echo '#define ANSWER "first"' >answer.h
	build_answer
	has err building
	build_answer
	lacks err building

	echo '#define ANSWER "second"' >answer.h
	touch -d 2001-01-01 answer.h
	build_answer
	has module/m.ko description=second
}
