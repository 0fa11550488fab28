# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What "make install" leaves: files, man pages and completion.

# The real cache of kernels, which cli-lib.sh hides from the tests.
LAB_CACHE=${KMAG_CACHE:-}
. tests/cli-lib.sh

# in_tree TARGET...: run make with a PREFIX that has a blank in it, staged beneath this directory.
in_tree()
{
	MAKEFLAGS='' make -s -C "$TOP" -o build/bin/kmag -o build/bin/kmag-plot -o build/install/kmag "$@" \
		DESTDIR="$PWD/root" PREFIX="/opt/k mag" >/dev/null
}

verbs()
{
	kmag --help | awk '/^  / { print $1 }'
}

test_install_and_uninstall()
{
	local prefix="root/opt/k mag"

	in_tree install install-dkms
	sample >kmag.snap
	"$prefix/bin/kmag-plot" --filter net
	has kmag-graph.svg tcp_send
	same "$("$prefix/bin/kmag" --version)" "kmag $(sed -n 's/^PACKAGE_VERSION=//p' root/usr/src/kmag-*/dkms.conf)"
	diff -r "$TOP/kmod" "$prefix/share/kmag/kmod"
	diff -r "$TOP/kmod" root/usr/src/kmag-*/kmod
	# The installed kmag runs the installed scripts.
	# shellcheck disable=SC2016
	printf '#!/bin/sh\necho "installed: $1" >&2; exit 3\n' >"$prefix/share/kmag/scripts/prepare-vm.sh"
	exits 3 "$prefix/bin/kmag" record --vm -- true
	has err "installed: 6.12"

	in_tree uninstall uninstall-dkms
	same "$(find root ! -type d)" ""
}

# plant DIR: create another user's files at the paths where kmag looks for its own.
plant()
{
	mkdir -p "$1/scripts"
	echo 'not a module' >"$1/kmag.ko"
	printf '#!/bin/sh\necho planted >&2; exit 3\n' >"$1/scripts/prepare-vm.sh"
	chmod +x "$1/scripts/prepare-vm.sh"
}

test_copies_trust_no_tree()
{
	local program

	in_tree install
	plant elsewhere
	mkdir -p elsewhere/build/bin
	for program in "$TOP/build/bin/kmag" "root/opt/k mag/bin/kmag"; do
		cp "$program" elsewhere/build/bin/kmag
		elsewhere/build/bin/kmag doctor --debug-dir . >out 2>&1 || true
		has out " module "
		lacks out elsewhere "$TOP/kmag.ko"
		refuses 1 "needs kmag's scripts" elsewhere/build/bin/kmag record --vm -- true
	done
	strip -o stripped "root/opt/k mag/bin/kmag"
	lacks stripped "$TOP"
}

test_man_pages()
{
	local verb page option

	in_tree install
	cd "root/opt/k mag/share/man" || return
	for page in man*/*; do
		same "$(groff -man -ww -z "$page" 2>&1)" ""
		groff -man -Tascii -P-cbou "$page" >"$page.txt"
		has "$page.txt" EXAMPLES
	done
	for verb in $(verbs); do
		has man1/kmag.1.txt "$verb"
		for option in $(kmag "$verb" --help | grep -oE '^  (-., )?--[a-z-]+' | sed 's/.* //'); do
			has "man1/kmag-$verb.1.txt" "$option"
		done
	done
	for option in $(PATH=$PATH:/sbin modinfo -p "$TOP/build/lab/${SERIES%% *}/kmag/kmag.ko" | cut -d : -f 1); do
		has man4/kmag.4.txt "$option="
	done
}

# The man pages' examples that need a kernel, root or a browser are only parsed.
test_examples_work()
{
	local line ran=0

	for line in kmag before after; do
		cp "$TOP/tests/recordings/1-chains.snap.xz" $line.snap
	done
	cp "$TOP/tests/recordings/1-intervals.snap.xz" before.snap
	cp kmag.snap snap
	while IFS= read -r line; do
		case $line in
		sudo\ kmag* | *--vm* | *\ explore\ * | *\ trace\ * | *~*)
			line=${line#sudo }
			bash -c "${line%% -- *} --help" >/dev/null
			;;
		kmag*)
			bash -c "$line" >/dev/null || fail "$line"
			ran=$((ran + 1))
			;;
		esac
	done < <(sed -n '/^\.EX/,/^\.EE/p' "$TOP"/docs/man/*)
	holds "$ran >= 12"
}

# completes SHELL: test completion by pressing Tab in a real SHELL.
completes()
{
	local tmux=(tmux -S "$PWD/socket") typed wanted deadline

	sample >kmag.snap
	# shellcheck disable=SC2016 # a name that must stay text
	echo '1 main other$(touch${IFS}ran)
		2 main otherwise' | snapshot >second.snap
	mkdir -p sources
	"${tmux[@]}" new-session -d -x 200 -y 50 "$1"
	# shellcheck disable=SC2064 # the socket is known now
	trap "tmux -S '$PWD/socket' kill-server" EXIT
	"${tmux[@]}" send-keys "$2" Enter
	while IFS='|' read -r typed wanted; do
		"${tmux[@]}" send-keys C-u "$typed" Tab
		deadline=$((SECONDS + 30))
		until "${tmux[@]}" capture-pane -p | grep -qF -- "$wanted"; do
			[ $SECONDS -lt $deadline ] || fail "'$typed' gave: $("${tmux[@]}" capture-pane -p)"
			sleep 0.1
		done
	done <<-EOF
		kmag anno|kmag annotate
		kmag-plot --histog|kmag-plot --histogram
		kmag report --by=ed|kmag report --by=edge
		kmag report --under lock,tcp|--under lock,tcp_send
		kmag report --module ext|--module ext4
		kmag report sec|kmag report second.snap
		kmag report second.snap --above oth|--above otherwise
		kmag annotate --source so|--source sources/
	EOF
	[ ! -e ran ]
}

test_completion_in_bash()
{
	completes "bash --norc" ". '$TOP/scripts/completion/kmag.bash'"
}

test_completion_in_zsh()
{
	mkdir functions
	cp "$TOP/scripts/completion/kmag.zsh" functions/_kmag
	# shellcheck disable=SC2016 # for zsh
	completes "zsh -f" 'bindkey -e; fpath=($PWD/functions $fpath); autoload compinit; compinit -uD'
}

# stops_build DIRECTIVE PATTERN
stops_build()
{
	local kdir

	kdir=$(KMAG_CACHE=$LAB_CACHE "$TOP/scripts/kernel.sh" "${SERIES%% *}")/build
	echo "$1" >lack.h
	exits 2 "$TOP/scripts/kbuild.sh" "$kdir" module "$TOP"/{Kbuild,kmod,include} -- \
		KCFLAGS="-include $PWD/lack.h"
	grep -qE "kmag needs a kernel $2" err
}

test_unsupported_kernels()
{
	local option

	for option in DYNAMIC_FTRACE DEBUG_FS RELAY; do
		stops_build "#undef CONFIG_$option" "with .*CONFIG_$option"
	done
	stops_build "#undef KMAG_HAVE_FILTER_IPS" "with ftrace_set_filter_ips"
}

# build_for_changed_kernel FILE SED-SCRIPT [FIRST-TARGET]: build the module against the lab's
# headers with FILE edited, and expect the build to fail.
build_for_changed_kernel()
{
	local kernel file

	kernel=$(KMAG_CACHE=$LAB_CACHE "$TOP/scripts/kernel.sh" "${SERIES%% *}")
	file=$(find "$kernel/usr/src" -path "*/$1" -type f)
	sed "$2" "$file" >changed
	! cmp -s changed "$file" || fail "$2 changes nothing in $file"
	# shellcheck disable=SC2016 # for the inner shell
	exits 2 unshare --map-root-user --mount sh -c 'mount --bind changed "$0" && exec "$@"' "$file" \
		"$TOP/scripts/kbuild.sh" "$kernel/build" module "$TOP"/{Kbuild,kmod,include} -- "${@:3}"
}

test_a_kernel_without_an_export_is_named()
{
	build_for_changed_kernel Module.symvers '/\bftrace_free_filter\b/d'
	has err "kmag needs a kernel that exports ftrace_free_filter()"
}

test_a_changed_tracepoint_stops_the_build()
{
	build_for_changed_kernel include/trace/events/irq.h 's/TP_PROTO(unsigned int vec_nr)/TP_PROTO(u64 vec_nr)/' \
		kmod/chains/handoff-probes.o
	has err check_trace_callback_type_softirq_raise
}
