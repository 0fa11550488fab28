# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Enforcing signatures cannot be undone, so this test has a file, and so a guest, of its own.

guest_unsigned_module()
{
	echo 1 >/sys/module/module/parameters/sig_enforce
	refuses 1 "loads only signed modules" record -- true
	has err sign-file --vm
	exits 1 kmag doctor --debug-dir .
	has out "FAIL  signing"
}
