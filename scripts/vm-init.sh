#!/busybox sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The first process of a guest of vm.sh. If it fails, the kernel panics and QEMU ends.
set -e
/busybox mkdir -p /bin /dev /proc /host /upper /root
/busybox mount -t proc proc /proc
/busybox mount -t devtmpfs devtmpfs /dev
/busybox --install -s /bin
export PATH=/bin

for module in /modules/*.ko; do
	[ ! -e "$module" ] || insmod "$module"
done

options=trans=virtio,version=9p2000.L,msize=512000
if [ -d /carried ]; then
	mount -o bind /carried /root
else
	mount -t 9p -o "$options,ro,cache=loose" host /host
	mount -t tmpfs -o mode=755 tmpfs /upper
	mkdir /upper/files /upper/work
	mount -t overlay -o lowerdir=/host,upperdir=/upper/files,workdir=/upper/work root /root
fi
if [ -L /host-usr ]; then
	mkdir /upper/usr /upper/usr-work
	mount -t overlay -o "lowerdir=/host$(readlink /host-usr),upperdir=/upper/usr,workdir=/upper/usr-work" usr /root/usr
fi

mount -t proc proc /root/proc
mount -t sysfs sysfs /root/sys
mount -t devtmpfs devtmpfs /root/dev
mkdir -p /root/dev/pts /root/dev/shm
mount -t devpts devpts /root/dev/pts
mount -t tmpfs tmpfs /root/dev/shm
mount -t tmpfs tmpfs /root/run
ln -s /proc/self/fd /root/dev/fd
ln -s fd/0 /root/dev/stdin
ln -s fd/1 /root/dev/stdout
ln -s fd/2 /root/dev/stderr
for optional in debugfs:kernel/debug tracefs:kernel/tracing securityfs:kernel/security \
	cgroup2:fs/cgroup; do
	mount -t "${optional%:*}" none "/root/sys/${optional#*:}" || true
done
mkdir /root/run/kmag
[ -d /carried ] || mount -t 9p -o "$options" out /root/run/kmag
cp /command /root/run/command
# shellcheck disable=SC2016 # for the inner shell
chroot /root /bin/sh -c '/bin/mkdir -p /lib/modules && /bin/rm -rf "/lib/modules/${1##*/}" &&
	/bin/ln -s "$1" /lib/modules/' sh "$(readlink /host-modules)"
ip link set lo up

until [ -e /dev/vport0p3 ] || [ -e /dev/vport1p3 ]; do
	sleep 0.1
done
set -- /dev/vport?p1 /dev/vport?p2 /dev/vport?p3
(
	# A sleep of the guest ends the read.
	until read -r _ <"$3"; do
		sleep 1
	done
	# An interrupt may have been waiting since before the boot.
	until [ -s /root/run/command.pid ]; do
		sleep 0.1
	done
	kill "$(cat /root/run/command.pid)"
) 2>/dev/null &

# Through pipes, because a port can be open only once and /dev/stdout opens it again.
mkfifo /stdout /stderr
cat /stdout >"$1" &
readers=$!
cat /stderr >"$2" &
readers="$readers $!"

status=0
chroot /root /bin/bash /run/command </dev/null >/stdout 2>/stderr || status=$?

if [ -d /carried ]; then
	# A sleep resets the devices, and their driver does not notice.
	driver=/root/sys/bus/virtio/drivers/9pnet_virtio
	for device in "$driver"/virtio*; do
		echo "${device##*/}" >$driver/unbind
		echo "${device##*/}" >$driver/bind
	done
	mount -t 9p -o "$options" out /host
	cp -r /root/run/kmag/. /host
	mount -o move /host /root/run/kmag
fi

# Something that the command left running may hold the pipes open.
(sleep 2 && echo $status >/root/run/kmag/.status && reboot -f) &
# shellcheck disable=SC2086 # two words
wait $readers
echo $status >/root/run/kmag/.status
reboot -f
