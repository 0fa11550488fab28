# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # vm.sh sets the variables
# The cache of saved guests, for vm.sh --resume. Source this after common.sh.
#
# A saved guest is QEMU's migration stream, taken after the boot and before the guest has
# seen any file of the host. Its name is KEY.CHECKSUM. It appears by a rename and is never
# written again, so runs share the cache without a lock.

SAVED_GUESTS=$KMAG_CACHE/guests
SAVED_GUESTS_MIB=2048

# guest_key QEMU-ARGUMENT...: print a hash of the arguments, and of everything else that a saved
# guest depends on.
guest_key()
{
	{
		printf '%s\n' "$@"
		"$qemu" --version
		# Under KVM, a saved guest depends on the host's CPU model and features.
		sed -n '/^$/q; /^model name\|^flags/p' /proc/cpuinfo
		stat -L -c '%i %s %y %z' "$kernel/vmlinuz" "${modules[@]}" \
			"$(command -v "$qemu")" "$(command -v "$busybox")"
		cat "$scripts"/vm{,-image,-init,-saved}.sh ${setup:+"$setup"/*}
	} | sha256sum | cut -c 1-32
}

checksum()
{
	cksum <"$1" | tr ' ' -
}

# find_saved_guest KEY: print the file of an undamaged saved guest with that key, if there is
# one.
find_saved_guest()
{
	local file

	for file in "$SAVED_GUESTS/$1".*; do
		[ -e "$file" ] || continue
		if [ "$(checksum "$file" 2>/dev/null)" = "${file##*.}" ]; then
			touch -c "$file" 2>/dev/null || true
			echo "$file"
			return
		fi
		discard_saved_guest "$file" "is damaged"
	done
}

# discard_saved_guest FILE WHY
discard_saved_guest()
{
	say "the saved guest $2; making it anew"
	rm -f "$1" 2>/dev/null || true
}

await_resume()
{
	while qmp query-status; do
		[[ $qmp_reply == *inmigrate* ]] || return 0
		sleep 0.01
	done
	return 1
}

# migrate_to FILE: save the guest's state to FILE, and leave the guest stopped. The state passes
# through $STATE_PIPE, which QEMU has in its environment.
migrate_to()
{
	local written=true

	mkfifo "$STATE_PIPE"
	qmp migrate-set-parameters '{"max-bandwidth": 100000000000, "downtime-limit": 60000}' || return
	# shellcheck disable=SC2016 # for QEMU's shell
	qmp migrate '{"uri": "exec:cat >\"$STATE_PIPE\""}' || return
	cat "$STATE_PIPE" >"$1" || written=false
	while qmp query-migrate && ! [[ $qmp_reply =~ \"status\":\ \"(completed|failed)\" ]]; do
		sleep 0.02
	done
	$written && [[ $qmp_reply == *'"completed"'* ]]
}

# save_guest KEY: add the guest to the cache. The run continues even if that fails.
save_guest()
{
	local new=$SAVED_GUESTS/new.$HOSTNAME.$$

	say "saving the guest, so that later runs need not boot"
	unfinished+=("$new")
	if (umask 077 && mkdir -p "$SAVED_GUESTS" && : >"$new") && migrate_to "$new"; then
		mv "$new" "$SAVED_GUESTS/$1.$(checksum "$new")"
		trim_cache "$SAVED_GUESTS" $SAVED_GUESTS_MIB
	else
		say "the guest could not be saved in $SAVED_GUESTS, so the next run boots too"
		rm -f "$new"
	fi
	qmp cont
}
