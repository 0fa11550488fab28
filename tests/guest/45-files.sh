# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# What record and trace write, with whose rights, and which module they load.

LEAF=(--function fix_leaf)
QUICK=(--pairs --no-resolve "${LEAF[@]}")
TRACE_LEAF=(--no-resolve --debug-dir /run/lab --module kmag_fixture --function 'fix_leaf,fix_find')
SAMPLE=$TOP/tests/traces/snapshot/all-rows

# leaves N: set LEAVES to a command that calls fix_leaf N times.
leaves()
{
	LEAVES=(workload tell 1 "$FIXTURE/run" "calls $1")
}

guest_a_second_recording_keeps_the_first()
{
	load kmag enable=0
	leaves 3
	record "${LEAF[@]}" -- "${LEAVES[@]}"
	exits 0 record "${LEAF[@]}" -- sh -c no-such-command
	has err "the earlier snap is kept as snap.old"
	same "$(total snap calls) $(total snap.old calls)" "0 3"

	mv snap.old snap
	leaves 2
	kmag trace "${TRACE_LEAF[@]}" -o snap -- "${LEAVES[@]}"
	same "$(total snap calls) $(total snap.old calls)" "2 3"
}

# The user alice, who is also in the group crew, may run anything with sudo.
add_alice()
{
	local name

	[ -u /usr/bin/sudo ] || skip "the guest's programs have no sudo that is setuid root"
	mkdir etc
	printf '%s\n' root:x:0:0::/root:/bin/sh alice:x:1234:1234::/:/bin/sh >etc/passwd
	printf '%s\n' root:x:0: alice:x:1234: crew:x:777:alice >etc/group
	printf '%s\n' 'Defaults !fqdn, !pam_acct_mgmt, !pam_session, !pam_setcred, !syslog' \
		'alice ALL=(ALL) NOPASSWD: ALL' >etc/sudoers
	chmod 440 etc/sudoers
	trap 'umount /etc/{passwd,group,sudoers}' EXIT
	for name in passwd group sudoers; do
		mount --bind etc/$name /etc/$name
	done
	install -d -o alice -g alice home
	load kmag enable=0
}

alice_sudo()
{
	setpriv --reuid alice --regid alice --init-groups /usr/bin/sudo -n "$@"
}

# sudo_record FILE [COMMAND...]
sudo_record()
{
	alice_sudo /run/lab/kmag record "${QUICK[@]}" -o "$1" -- "${@:2}"
}

guest_sudo_writes_as_the_user()
{
	add_alice
	exits 0 sudo_record home/snap id -u
	same "$(cat out) $(stat -c %U:%G home/snap)" "0 alice:alice"

	install -d -g crew -m 770 shared
	sudo_record shared/snap true
	alice_sudo /run/lab/kmag plot "$SAMPLE" --debug-dir . -o home/graph.dot
	same "$(stat -c %U shared/snap home/graph.dot | xargs)" "alice alice"

	# The user may write to root's file through a descriptor that is already open.
	echo before >log
	sudo_record /dev/stdout true >>log
	same "$(head -n 1 log) $(total log calls) $(stat -c %U log)" "before 0 root"
	same "$(sudo_record /dev/stdout true | tail -n 1)" "# end edges 0 calls 0 dropped 0"
}

guest_sudo_replaces_nothing_of_roots()
{
	local name

	add_alice
	install -d -m 700 secret
	install -d -m 770 wheel
	install -d -o alice secret/inner
	echo precious | tee file home/file home/mine home/mine.old >/dev/null
	chown alice home/mine
	ln -s ../file home/link
	ln -s ../new home/dangling
	ln -s ../secret/inner home/door
	mknod -m 600 /dev/roots-null c 1 3
	ln -s /dev/roots-null home/device
	for name in file new wheel/new home/{file,link,dangling,door/new,device,mine} "/proc/1/root/root$PWD/home/new"; do
		refuses 1 "as alice, the user behind sudo: Permission denied" sudo_record "$name" touch ran
	done
	has err "env -u SUDO_UID"
	[ ! -e ran ]
	exits 1 alice_sudo /run/lab/kmag report "$SAMPLE" --debug-dir . -o file
	has err "cannot write file as alice"
	refuses 1 "cannot write home/link (a link to home/../file) as alice" sudo_record home/link true

	# Root creates a file or a link at the output's path while the recording runs.
	exits 1 sudo_record home/late sh -c 'echo precious >home/late'
	name=$(sed -n 's/.*The recording is in \(.*\) instead/\1/p' err)
	same "$(stat -c '%U %a' "$name")" "alice 600"
	rm "$name"
	sudo_record home/swapped ln -s ../file home/swapped

	same "$(cat file home/{file,mine,mine.old,late} | uniq -c | xargs)" "5 precious"
	same "$(stat -c %U file home/{file,mine.old,late} | uniq)" root
	same "$(find . -name 'new' -o -name '.kmag*')" ""

	alice_sudo env -u SUDO_UID /run/lab/kmag record "${QUICK[@]}" -o secret/snap -- true
	same "$(stat -c %U secret/snap)" root
}

guest_planted_names_are_refused()
{
	local name

	install -d -m 1777 tmp
	echo precious >file
	ln -s ../file tmp/link
	mkfifo tmp/pipe
	chown -h 1234 tmp/{link,pipe}
	exec 3<>tmp/pipe
	for name in link pipe; do
		refuses 1 "Permission denied" kmag merge "$SAMPLE" --debug-dir . -o tmp/$name
	done
	same "$(cat file)" precious
}

# after_crash: print the calls that disk/snap would hold after a power failure at this point.
after_crash()
{
	cp image crashed
	mount_image crashed after
	total after/snap calls
	umount after
}

guest_a_saved_recording_outlasts_a_crash()
{
	local first second

	load kmag enable=0
	mkdir disk after
	truncate -s 8M image
	mkfs.ext4 -q image
	modprobe loop
	# noauto_da_alloc makes ext4 act like file systems that do not make up for a missing fsync.
	mount_image image disk noauto_da_alloc,commit=600
	leaves 3
	kmag record "${QUICK[@]}" -o disk/snap -- "${LEAVES[@]}"
	first=$(after_crash) || true
	leaves 5
	kmag record "${QUICK[@]}" -o disk/snap -- "${LEAVES[@]}"
	# Syncing another file commits the rename, whether or not the data has been written.
	touch disk/other
	sync disk/other
	second=$(after_crash)
	umount disk
	rm image crashed
	same "$first $second" "3 5"
}

guest_values_are_private()
{
	local fails=(workload tell 1 "$FIXTURE/run" fails)

	load kmag enable=0
	umask 022
	record "${LEAF[@]}" -- true
	same "$(stat -c %a snap)" 644
	kmag trace "${TRACE_LEAF[@]}" -o snap -- "${fails[@]}"
	exits 1 env TMPDIR=. kmag trace "${TRACE_LEAF[@]}" -o /dev/full -- "${fails[@]}"
	same "$(stat -c %a snap kmag-*.snap snap.old | xargs)" "600 600 644"
}

guest_the_command_stays_out_of_the_recording()
{
	local name

	load kmag enable=0
	for name in - /dev/stdout /dev/fd/3; do
		kmag record "${QUICK[@]}" -o $name -- echo greeting 2>err 3>&1 | cat >out
		has err greeting
		same "$(head -n 1 out)" "# kmag snapshot 1"
	done
	exits 0 kmag trace "${TRACE_LEAF[@]}" -o - -- echo greeting
	has err greeting
	lacks out greeting
	exits 0 record "${LEAF[@]}" -- echo greeting
	same "$(cat out)" greeting
}

guest_only_the_programs_name_is_kept()
{
	load kmag enable=0
	mkdir hunter2
	ln -s "$(command -v env)" hunter2/env
	record "${LEAF[@]}" -- hunter2/env TOKEN=hunter2 false
	kmag trace "${TRACE_LEAF[@]}" -o trace -- hunter2/env TOKEN=hunter2 false
	cat snap trace >both
	lacks both hunter2
	same "$(grep -c "^# scope 'env' in" both)" 2

	record "${LEAF[@]}" --title $'cold\ncache' -- hunter2/env true
	grep -E '^# (scope|stop-reason) ' snap >texts
	lacks texts env
	has snap "# scope 'cold\\x0acache' in task,softirq context"
	record "${LEAF[@]}" --title idle -d 1ms
	has snap "# scope 'idle': the whole system"
}

prepare_the_installed_module_is_found()
{
	xz -0 --check=crc32 <"$LAB/kmag/kmag.ko" >kmag.ko.xz
}

guest_the_installed_module_is_found()
{
	local dir

	dir=/lib/modules/$(uname -r)/any/folder
	mount -t tmpfs none /lib/modules
	trap 'umount /lib/modules' EXIT
	install -D -t "$dir" "$PREPARED/the_installed_module_is_found/kmag.ko.xz"
	depmod 2>/dev/null
	leaves 3
	kmag record "${QUICK[@]}" -- "${LEAVES[@]}"
	same "$(total kmag.snap calls)" 3
	[ ! -d /sys/module/kmag ]
}

guest_a_trees_module_is_for_its_own_program()
{
	local program copy

	mkdir -p stranger/{build/bin,bin,share/kmag}
	cp /run/lab/kmag.ko stranger
	cp /run/lab/kmag.ko stranger/share/kmag
	for copy in stranger/{build/bin,bin}/kmag; do
		cp /run/lab/kmag "$copy"
		refuses 1 "cannot find kmag.ko" "$copy" record --engine callback "${QUICK[@]}" -- true
	done
	rm -r stranger

	# Changing the source tree is safe here, since a guest's changes never reach the host.
	program=$(realpath "$TOP/build/lab/$SERIES_NOW/bin/kmag")
	TREE_MODULE=${program%/build/bin/kmag}/kmag.ko
	cp --remove-destination /run/lab/kmag.ko "$TREE_MODULE"
	trap 'rm "$TREE_MODULE"' EXIT
	refuses 1 "cannot find kmag.ko" kmag record --engine callback "${QUICK[@]}" -- true
	leaves 3
	"$program" record "${QUICK[@]}" -- "${LEAVES[@]}"
	same "$(total kmag.snap calls)" 3
}

guest_a_strangers_scripts_are_not_run()
{
	kernel_has X86 || skip "the program to install is built for the host only"
	install -D "$TOP/build/install/kmag" bin/kmag
	printf '#!/bin/sh\nexit 3\n' | install -D /dev/stdin share/kmag/scripts/prepare-vm.sh
	exits 3 bin/kmag record --vm -- true
	chown 1234 share
	refuses 1 "needs kmag's scripts" bin/kmag record --vm -- true
	rm -r bin
}
