# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Helpers for the host, before it boots a guest. VM is an array of options for vm.sh.

# Kernel arguments that spare the emulator work.
# shellcheck disable=SC2034 # used by the scripts that source this
QUICK='norandmaps mitigations=off'

# carry WHAT...
carry()
{
	local what

	for what; do
		VM+=(--carry "$what")
	done
}

# carry_lab LAB KERNEL: put all that a test needs into a guest that will suspend.
carry_lab()
{
	carry awk cat cp cut dirname dmesg env find grep head insmod ln mkdir nproc pkill realpath rm \
		rmmod sed sleep sort tail taskset timeout touch tr true wc /usr/lib/locale/C.utf8
	carry tests/{lib,guest-lib}.sh "$1"/{bin,kmag/kmag.ko} "$1"/fixtures/*.ko "$2/build/.config"
}
