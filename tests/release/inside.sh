#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# inside.sh [STEP...]: the part of run.sh that runs in the new root. Each step_NAME is a step.
# shellcheck source=tests/lib.sh
. /srv/lib.sh
set -eE -o pipefail
trap 'echo "release: failed at line $LINENO: $BASH_COMMAND"' ERR
export DEBIAN_FRONTEND=noninteractive

# Check the commit out in /srv/checkout, keeping what an earlier run built there.
check_out()
{
	rm -rf /srv/kmag.git
	git clone -q --bare /srv/kmag.bundle /srv/kmag.git
	[ -d /srv/checkout ] || git clone -q file:///srv/kmag.git /srv/checkout
	cd /srv/checkout
	git fetch -q origin HEAD
	git -c advice.detachedHead=false checkout -q FETCH_HEAD
}

step_demo()
{
	check_out
	make demo
	has build/demo/kmag-graph.svg tcp_sendmsg
}

step_test()
{
	check_out
	make test
}

# records_and_plots BIN: the programs installed in BIN must work with the checkout gone.
records_and_plots()
{
	cd "$(mktemp -d)"
	[ ! -e /srv/checkout ]
	"$1/kmag" record --vm -- ls
	"$1/kmag-plot"
	has kmag-graph.svg '>iterate_dir<'
	has kmag.snap fs/readdir.c
}

step_build()
{
	check_out
	make deb
	cp build/dist/*.deb /srv
	make -j"$(nproc)" install PREFIX=/opt/kmag
	cd /
	rm -rf /srv/checkout
}

step_installed()
{
	records_and_plots /opt/kmag/bin
}

step_packages()
{
	apt-get install -y --reinstall --no-install-recommends /srv/kmag_*.deb /srv/kmag-dkms_*.deb
	records_and_plots /usr/bin
}

# The guest sees the packages of this root, and its changes are discarded when it ends.
step_dkms()
{
	local scripts=/usr/share/kmag/scripts kernel

	kernel=$($scripts/kernel.sh 6.12)
	cd "$(mktemp -d)"
	# shellcheck disable=SC2016 # for the guest's shell
	$scripts/vm.sh --kernel "$kernel" --out . --memory 2048 --timeout 3600 --append norandmaps -- bash -ec '
		ln -sfn "$0/build" "/lib/modules/$(uname -r)/build"
		dkms autoinstall
		modprobe kmag cpumask=1
		cat /sys/kernel/debug/kmag/edges >"$KMAG_OUT/snap"
		modinfo -n kmag' "$kernel" | tee log
	has log updates/dkms/kmag.ko
	has snap "# cpus 0"
	holds "$(total snap calls) > 0"
}

# shellcheck disable=SC2046 # words
[ $# -gt 0 ] || set -- $(cases_in "$0" step_)
for step; do
	echo "release: $SECONDS s: $step"
	"step_$step"
done
echo "release: passed $* in $SECONDS s"
