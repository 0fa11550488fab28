#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# record-vm.sh DIR INPUT CPUS PARAMETERS KMAG VERB ARGUMENT...
#
# The second step of "kmag VERB --vm", after prepare-vm.sh: build the module, and run KMAG in
# a guest that has loaded it with PARAMETERS and paused it. INPUT and CPUS are vm.sh's --input
# and --cpus. The recording is left in DIR/snap.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/common.sh
. "$scripts/common.sh"

MODULES_MIB=512

top=${scripts%/*}
dir=$1 input=$2 cpus=$3 parameters=$4

kdir=$(realpath "$dir/kernel/build")
module=$KMAG_CACHE/modules/$(echo "$kdir $top" | cksum | cut -d ' ' -f 1)
mkdir -p "$module" "$dir/setup"
# shellcheck disable=SC2094 # the directory is its own lock
(
	flock 9
	touch "$module"
	"$scripts/kbuild.sh" --if-changed "$kdir" "$module" "$top/Kbuild" "$top/kmod" "$top/include" >&2
	cp "$module/kmag.ko" "$dir/setup"
) 9<"$module"
trim_cache "$KMAG_CACHE/modules" $MODULES_MIB

# The guest's set-up script. If insmod fails there, KMAG tries again and explains the failure.
{
	[[ $parameters == *enable=0* ]] || echo "echo hooking all functions"
	echo "insmod kmag.ko $parameters || exit 0"
	echo "echo 0 >/sys/module/kmag/parameters/enable"
} >"$dir/setup/run"

# A dying guest prints more of its last calls than the usual log buffer holds.
append=''
[[ $parameters != *last=* ]] || append=log_buf_len=4M

exec "$scripts/vm.sh" --kernel "$dir/kernel" --out "$dir" --timeout 0 --memory 2048 \
	--cpus "$cpus" --append "$append" --resume --setup "$dir/setup" --input "$input" -- \
	"$5" "$6" --ko /run/kmag/setup/kmag.ko --in-guest -o /run/kmag/snap "${@:7}"
