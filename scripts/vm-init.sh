#!/busybox sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The first process of a guest of vm.sh. If it fails, the kernel panics and QEMU ends.
#
# On the control port, each message is a line:
#
#   guest: progress to show, any number of times; then "ready", after which it may be saved
#   host:  "go SECONDS-SINCE-1970"
#   guest: "started"
#   host:  "stop" or "size ROWS COLUMNS", any number of times
#   guest: "sent BYTES BYTES", of standard output and standard error, when the command has ended
set -e

NINE_P=trans=virtio,version=9p2000.L,msize=512000
# Where the guest's /proc, /sys, /dev and /run are mounted, until its root is ready for them.
OWN=/own

boot()
{
	/busybox mkdir -p /bin /dev /proc /sys /host /upper /root $OWN/proc $OWN/sys $OWN/dev $OWN/run
	/busybox mount -t proc proc /proc
	/busybox mount -t sysfs sysfs /sys
	/busybox mount -t debugfs debugfs /sys/kernel/debug
	/busybox mount -t devtmpfs devtmpfs /dev
	/busybox --install -s /bin
	export PATH=/bin

	# Ignore failures: ext4 depends on all drivers of a checksum, even those for another
	# CPU.
	for module in /modules/*.ko; do
		insmod "$module" 2>/dev/null || true
	done
	ip link set lo up
	hostname guest

	mount -t proc proc $OWN/proc
	mount -t sysfs sysfs $OWN/sys
	mount -t devtmpfs devtmpfs $OWN/dev
	mount -t tmpfs tmpfs $OWN/run
	mkdir -p $OWN/dev/pts $OWN/dev/shm $OWN/run/kmag $OWN/run/guest
	mount -t devpts devpts $OWN/dev/pts
	mount -t tmpfs tmpfs $OWN/dev/shm
	ln -s /proc/self/fd $OWN/dev/fd
	ln -s fd/0 $OWN/dev/stdin
	ln -s fd/1 $OWN/dev/stdout
	ln -s fd/2 $OWN/dev/stderr
	for optional in debugfs:kernel/debug tracefs:kernel/tracing securityfs:kernel/security \
		cgroup2:fs/cgroup; do
		mount -t "${optional%:*}" none "$OWN/sys/${optional#*:}" || true
	done
	cp /busybox $OWN/run/guest
	# The command writes to pipes, because a virtio port can be open only once, and so could
	# not be reopened as /dev/stdout.
	mkfifo $OWN/run/guest/stdout $OWN/run/guest/stderr
	mount -t tmpfs -o mode=755 tmpfs /upper
	mkdir /upper/files /upper/work /upper/usr /upper/usr-work

	until ls /dev/vport?p4 >/dev/null 2>&1; do
		sleep 0.1
	done
	PORT=$(echo /dev/vport?p4)
	PORT=${PORT%4}
	exec 3<>"${PORT}3"
	[ ! -d /setup ] || (cd /setup && sh ./run >&3)
	rm -rf /setup
}

# Runs only after "go", because QEMU cannot save a guest while a 9p share is mounted.
mount_root()
{
	mount -t 9p -o $NINE_P out $OWN/run/kmag
	cp -a $OWN/run/kmag/.guest/. $OWN/run/guest
	if [ -d /carried ]; then
		umount $OWN/run/kmag
		mount -o bind /carried /root
	else
		mount -t 9p -o $NINE_P,ro,cache=loose host /host
		mount -t overlay -o lowerdir=/host,upperdir=/upper/files,workdir=/upper/work root /root
	fi
	if [ -L $OWN/run/guest/usr ]; then
		mount -t overlay usr /root/usr \
			-o "lowerdir=/host$(readlink $OWN/run/guest/usr),upperdir=/upper/usr,workdir=/upper/usr-work"
	fi
	if [ -b /dev/vda ]; then
		mkdir $OWN/run/disk
		# Before Linux 5.13, ext4 neither prefetches nor knows the option.
		mount -t ext4 -o no_prefetch_block_bitmaps /dev/vda $OWN/run/disk ||
			mount -t ext4 /dev/vda $OWN/run/disk
	fi
	for dir in proc sys dev run; do
		mount -o move $OWN/$dir /root/$dir
	done
	# Mount the guest kernel's modules over any that the host has for that release. That is
	# done inside the root, since /lib may be a link. They are missing with --carry, or if
	# they lie in the host's /run or /dev.
	# shellcheck disable=SC2016 # for the inner shell
	chroot /root /run/guest/busybox sh -ec '
		[ -d /run/guest/modules/ ] || exit 0
		dir=/lib/modules/$(uname -r)
		mkdir -p "$dir"
		mount -o bind /run/guest/modules/ "$dir"'
}

obey_host()
{
	while :; do
		# The read fails when the guest suspends.
		read -r message rows columns <&3 || sleep 1
		until [ -s /root/run/guest/pid ]; do
			sleep 0.1
		done
		case $message in
		stop) kill "$(cat /root/run/guest/pid)" ;;
		size) stty -F /root/dev/pts/0 rows "$rows" cols "$columns" ;;
		esac || true
	done
}

run_command()
{
	if [ -e /root/run/guest/terminal ]; then
		SHELL=/bin/bash chroot /root /usr/bin/script -qec '. /run/guest/command' /dev/null
	else
		chroot /root /bin/bash /run/guest/command
	fi
}

# Processes that the command left running may hold its output open, so kill them.
kill_leftovers()
{
	while sleep 2; do
		for process in /proc/[0-9]*; do
			# shellcheck disable=SC3013 # busybox has it
			[ "$process/root" -ef / ] || kill -KILL "${process#/proc/}" || true
		done
	done
}

# A suspend resets the virtio devices without the 9p driver noticing, so bind them anew.
remount_out()
{
	driver=/sys/bus/virtio/drivers/9pnet_virtio
	for device in "$driver"/virtio*; do
		echo "${device##*/}" >$driver/unbind
		echo "${device##*/}" >$driver/bind
	done
	mount -t 9p -o $NINE_P out /host
	cp -r /root/run/kmag/. /host
	mount -o move /host /root/run/kmag
}

boot
echo ready >&3
until read -r _ now <&3; do
	sleep 0.1
done
echo started >&3
date -s "@$now" >/dev/null
mount_root

obey_host 2>/dev/null &
cat /root/run/guest/stdout >"${PORT}1" &
readers=$!
cat /root/run/guest/stderr >"${PORT}2" &
readers="$readers $!"
mkfifo /stdin
cat "${PORT}4" >/stdin &

status=0
# Use a subshell: in this shell, a SIGCHLD would make opening a pipe fail with EINTR.
(run_command </stdin >/root/run/guest/stdout 2>/root/run/guest/stderr 3>&-) || status=$?

[ ! -d /carried ] || remount_out
echo $status >/root/run/kmag/.status
if [ -d /carried ]; then
	# After a suspend the ports may accept no more data, so do not wait long for the
	# readers.
	(sleep 2 && reboot -f) &
else
	kill_leftovers 2>/dev/null &
fi
# shellcheck disable=SC2086 # two words
wait $readers
[ ! -d /carried ] || reboot -f
# shellcheck disable=SC2046 # two words
echo sent $(sed -n 's/^bytes_sent: //p' /sys/kernel/debug/virtio-ports/vport?p[12]) >&3
# Wait for the host to end QEMU. A reboot would first make kmag spend time removing its probes.
wait
