#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# deb.sh VERSION: build Debian packages from the archive of "make dist", beside it.
# Their maintainer is DEBFULLNAME and DEBEMAIL, or else the last commit's author.
set -euo pipefail

version=$1
maintainer="${DEBFULLNAME:-$(git log -1 --format=%an)} <${DEBEMAIL:-$(git log -1 --format=%ae)}>"
date=$(git log -1 --format=%cD)

cd build/dist
rm -rf "kmag-$version"
tar -xzf "kmag-$version.tar.gz"
cd "kmag-$version"
cp -r scripts/debian .
sed -i "1a Maintainer: ${maintainer//\\/\\\\}" debian/control
printf 'kmag (%s) unstable; urgency=medium\n\n  * Build version %s.\n\n -- %s  %s\n' \
	"$version" "$version" "$maintainer" "$date" >debian/changelog

MAKEFLAGS='' dpkg-buildpackage --build=binary --no-sign
lintian --fail-on error,warning ../kmag_"$version"_*.changes
cd ..
rm -rf "kmag-$version"
ls "$PWD"/kmag{,-dkms}_"$version"_*.deb
