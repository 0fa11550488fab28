# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

test_hot_path_check_can_fail()
{
	local lab=$TOP/build/lab/${SERIES%% *} check=$TOP/tests/lint/hot-path.sh

	exits 0 "$check" "$lab/kmag/kmag.ko" kmag_hook_call
	exits 1 "$check" "$lab/kmag/kmag.ko" kmag_hook_sync
	has out "reaches synchronize_rcu"
	exits 1 "$check" "$lab/fixtures/kmag_fixture.ko" fix_hit
	has out "reaches __fentry__"
	exits 1 "$check" "$lab/kmag/kmag.ko" misspelt
}
