# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # vm.sh sets the variables
# Builds what a guest of vm.sh boots with: its initramfs, its disk and its command. Source this
# after common.sh.

# The kernel options that /run/disk needs. Without them a guest runs, but has no disk.
DISK_OPTIONS=(VIRTIO_BLK EXT4_FS)

# kernel_lacks KERNEL OPTION...: print the options that are not set, each after a space.
kernel_lacks()
{
	local option

	for option in "${@:2}"; do
		grep -q "^CONFIG_$option=" "$1/build/.config" || printf ' %s' "CONFIG_$option"
	done
}

# guest_modules KERNEL: print the files of the modules that a guest loads at boot, in that
# order.
guest_modules()
{
	local names=(virtio_pci virtio_console 9pnet_virtio 9p overlay)

	[ -n "$(kernel_lacks "$1" "${DISK_OPTIONS[@]}")" ] || names+=(virtio_blk ext4)
	modprobe -C /dev/null -d "$1" -S "$(basename "$1"/lib/modules/*)" --show-depends -a "${names[@]}" |
		sed -n 's/^insmod \(.*[^ ]\) *$/\1/p' | awk '!seen[$0]++'
}

# carry DIR WHAT...: copy programs and paths into DIR, with the libraries that they need.
carry()
{
	local what paths=()

	for what in "${@:2}"; do
		[[ $what == */* ]] || what=$(type -P "$what") || die "vm.sh: a program to carry is missing"
		paths+=("$(realpath -se "$what")")
	done
	mkdir -p "$1"/{proc,sys,dev,run,tmp}
	{
		printf '%s\n' "${paths[@]}"
		{ find -L "${paths[@]}" -type f -executable -exec ldd {} + 2>/dev/null || true; } |
			sed -n 's|^\t[^/]*\(/.*\) (0x.*|\1|p'
	} | sort -u | xargs -d '\n' cp -rL --parents -t "$1"
}

# A saved guest includes its initramfs, so the initramfs must not depend on the command.
make_initramfs()
{
	local root=$work/initramfs module n=10

	mkdir -p "$root/modules"
	cp "$(command -v "$busybox")" "$root/busybox"
	cp "$scripts/vm-init.sh" "$root/init"
	for module in "${modules[@]}"; do
		case $module in
		*.xz) xz -dc "$module" ;;
		*.zst) zstd -dc "$module" ;;
		*.gz) gzip -dc "$module" ;;
		*) cat "$module" ;;
		esac >"$root/modules/$((n++)).ko"
	done
	[ -z "$setup" ] || cp -rL "$setup" "$root/setup"
	[ ${#carried[@]} = 0 ] || carry "$root/carried" /bin/{bash,sh} "${carried[@]}"
	(cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$work/initrd"
}

# Turn off lazy initialisation, or a kernel thread would write inode tables during a recording.
make_disk()
{
	truncate -s 1G "$work/disk"
	mkfs.ext4 -q -m 0 -E lazy_itable_init=0,lazy_journal_init=0,root_owner=0:0 "$work/disk"
}

# write_command DIR COMMAND...: write to DIR all that is specific to this run, for vm-init.sh.
write_command()
{
	mkdir -p "$1"
	ln -s "$(realpath "$kernel/lib/modules/$release")" "$1/modules"
	[ ! -e "$kernel/userland" ] || ln -s "$(realpath "$kernel/userland/usr")" "$1/usr"
	{
		printf 'export KMAG_OUT=/run/kmag KMAG_CACHE=%q PATH=%q HOME=%q\n' \
			"$KMAG_CACHE" "$PATH" "${HOME:-/}"
		case $input in
		none) echo 'exec </dev/null' ;;
		# Read through an anonymous pipe: opening /dev/stdin would hang on the guest's
		# named pipe once its writer has gone.
		pipe) echo 'exec < <(exec cat)' ;;
		terminal)
			terminal_size=$(stty size)
			printf 'export TERM=%q\nstty rows %d cols %d\n' "${TERM:-dumb}" \
				"${terminal_size% *}" "${terminal_size#* }"
			[ -t 2 ] || echo 'exec 2>/run/guest/stderr'
			;;
		esac
		printf 'cd %q 2>/dev/null || echo %q >&2\n' "$PWD" \
			"kmag: the guest has a $PWD of its own, or none, so the command starts in /"
		printf 'echo $$ >/run/guest/pid\nexec'
		printf ' %q' "${@:2}"
	} >"$1/command"
	[ "$input" != terminal ] || : >"$1/terminal"
}
