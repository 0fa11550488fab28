# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The cache of saved guests, and the guests of the tests.
. tests/vm-lib.sh

VM=("$TOP/scripts/vm.sh" --kernel "$KERNEL" --resume --memory 256 --cpus 1 --append mitigations=off)

# Give this case a private cache, with a link to each saved guest of the real cache.
borrow_cache()
{
	local file

	"${VM[@]}" -- true
	mkdir -p cache/guests
	for file in "${KERNEL%/*/*}"/guests/*.*-*; do
		ln -s "$file" cache/guests
	done
	export KMAG_CACHE=$PWD/cache
	exits 0 "${VM[@]}" -- true
	lacks err booting
}

# boots OPTION...: with these options, vm.sh must start to boot a guest and not resume one.
boots()
{
	: >err
	"${VM[@]}" "$@" -- true 2>err &
	wait_until grep -q booting err
	kill $!
	wait $! || [ $? = 130 ]
}

# replace_saved COMMAND...: replace each saved guest by what COMMAND makes of its first 100,000
# bytes, which are in the file "start".
replace_saved()
{
	local file

	for file in cache/guests/*; do
		# Another test may have removed this guest from the real cache.
		head -c 100000 "$file" >start || continue
		rm "$file"
		"$@" "$file"
	done
}

test_a_stale_guest_is_not_resumed()
{
	borrow_cache
	mkdir setup kernel
	echo true >setup/run
	boots --setup setup
	ln -s "$KERNEL"/{lib,build} kernel
	cp "$KERNEL/vmlinuz" kernel
	boots --kernel kernel
	printf '#!/bin/sh\nexec qemu-system-x86_64 "$@"\n' >qemu
	chmod +x qemu
	KMAG_QEMU=$PWD/qemu boots
}

test_a_damaged_guest_is_noticed()
{
	borrow_cache
	replace_saved cp start
	boots
	has err "the saved guest is damaged"
}

# under_its_checksum FILE: save "start" as a guest with FILE's key and a valid checksum.
under_its_checksum()
{
	cp start "${1%.*}.$(cksum <start | tr ' ' -)"
}

test_a_guest_that_does_not_resume_is_made_anew()
{
	borrow_cache
	replace_saved under_its_checksum
	fallocate -l 2G cache/guests/old
	touch -d yesterday cache/guests/old
	exits 3 "${VM[@]}" -- sh -c 'echo ran; exit 3'
	has err "the saved guest did not resume" booting saving
	same "$(<out)" ran
	# The cache's size is limited, so the old file must be gone.
	[ ! -e cache/guests/old ]
	exits 0 "${VM[@]}" -- true
	lacks err booting
}

test_a_failing_case_leaves_a_clean_guest()
{
	mkdir guest
	cat >guest/harness-sample.sh <<-'END'
		guest_fails()
		{
			load kmag functions=fix_leaf
			echo 0 >"$TRACING/tracing_on"
			false
		}
		guest_dies()
		{
			[ ! -d /sys/module/kmag ]
			same "$(<"$TRACING/tracing_on")" 1
			echo c >/proc/sysrq-trigger
		}
		guest_passes()
		{
			true
		}
	END
	"$TOP/tests/run-file.sh" "$PWD/guest/harness-sample.sh" "${SERIES%% *}" >verdicts
	same "$(sed -nE 's/^((not )?ok) guest [^:]*: ([a-z]*)(: .*)?.*/\1 \3\4/p' verdicts)" "not ok fails
not ok dies: the guest ran to its end
ok passes"
}
