#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# deps.sh GROUP...
#
# Install the Debian packages of each group that are missing, and say so first.
set -eu
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/common.sh"

declare -A groups=(
	[build]="gcc libc6-dev make pkg-config libdw-dev libelf-dev libkmod-dev libarchive-dev libncurses-dev libzydis-dev
		libdebuginfod-dev libtracecmd-dev libtraceevent-dev libtracefs-dev libbpf-dev libmicrohttpd-dev"
	[draw]="graphviz gnuplot-nox fonts-dejavu-core"
	[lab]="qemu-system-x86 busybox-static cpio kmod xz-utils e2fsprogs bsdutils util-linux gcc-12 libelf1 libssl3"
	[arm64]="qemu-system-arm gcc-12-aarch64-linux-gnu libc6-dev-arm64-cross"
	[test]="libcmocka-dev jq llvm binutils libxml2-utils tmux clang debuginfod zstd procps curl time shfmt
		bzip2 lz4 golang-go valgrind zsh groff-base sudo lcov linux-perf iproute2 iputils-ping nftables"
	[browser]="chromium firefox-esr"
	[node]="nodejs npm"
	[bench]="llvm time binutils bpftrace linux-perf trace-cmd dwarfdump mawk clang"
	[fuzz]="clang libclang-rt-dev"
	[stress]="procps bc bison flex libelf-dev libssl-dev pahole python3"
	[machine]="clang-19 kexec-tools util-linux"
	[deb]="build-essential debhelper dh-dkms lintian"
	[release]="debootstrap git"
	[lint]="clang-format clang-tidy shellcheck sparse binutils"
)

if ! command -v dpkg-query >/dev/null; then
	say "not a Debian system; install the equivalents of:" \
		"$(for group; do printf '%s ' "${groups[$group]}"; done)"
	exit 0
fi

installed=" $(dpkg-query -W -f '${db:Status-Status}:${Package} ') "
missing=()
for group; do
	for package in ${groups[$group]:?no such group}; do
		[[ $installed == *" installed:$package "* ]] || missing+=("$package")
	done
done
[ ${#missing[@]} -gt 0 ] || exit 0

say "installing with apt: ${missing[*]}"
as_root apt-get update
as_root env DEBIAN_FRONTEND=noninteractive \
	apt-get install -y --no-install-recommends "${missing[@]}"
