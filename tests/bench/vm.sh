# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Times a whole run of --vm, and compares it with a boot that does nothing.

# seconds COMMAND...: the median of five runs, after one that may build, boot and save.
seconds()
{
	local TIMEFORMAT=%R

	"$@" </dev/null >/dev/null 2>build/bench-vm.log || fail "$(<build/bench-vm.log)"
	for _ in 1 2 3 4 5; do
		time "$@" </dev/null >/dev/null 2>&1
	done 2>&1 | sort -n | sed -n 3p
}

# as_if_installed KERNEL COMMAND...: run COMMAND with KERNEL's modules mounted in /lib/modules.
as_if_installed()
{
	# shellcheck disable=SC2016 # for the inner shell
	unshare --map-root-user --mount sh -ec 'mount -t overlay -o "lowerdir=$0/usr/lib:/usr/lib" overlay /usr/lib
		ls "/lib/modules/${0##*/}/kernel" >/dev/null
		exec "$@"' "$@"
}

bench_vm()
{
	local kernel boot record installed trace

	kernel=$(scripts/kernel.sh --debug 6.12)
	boot=$(seconds scripts/vm.sh --kernel "$kernel" --memory 2048 -- /bin/true)
	record=$(seconds build/bin/kmag record --vm -o build/bench-vm.snap -- true)
	installed=$(seconds as_if_installed "$kernel" build/bin/kmag record --vm -o build/bench-vm.snap -- true)
	trace=$(seconds build/bin/kmag trace --vm --function vfs_read -- true)
	echo "Guests, in seconds: a boot to /bin/true $boot, record --vm $record," \
		"with the kernel installed $installed, trace --vm $trace"
	target "record --vm / boot" "$record / $boot" '<=' 1
	target "the same, with the kernel installed" "$installed / $boot" '<=' 1
	target "trace --vm / boot" "$trace / $boot" '<=' 2
}
