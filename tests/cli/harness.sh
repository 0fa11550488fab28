# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# The harness itself: a check that cannot see what it checks must fail.

# verdict CODE: print the verdict of a case that runs CODE. It runs in a separate shell, so that its
# failures do not fail this case.
verdict()
{
	rm -rf inner inner.*
	bash -c '. "$TOP/tests/lib.sh"; eval "case_() { $1; true; }"; run_case x inner case_' bash "$1" |
		sed -n '1s/ x.*//p'
}

test_sound_checks_pass()
{
	local code

	for code in 'has <(seq 3) 1 2 3' 'lacks <(seq 3) 4 5' 'same "$(yes | head -n 1)" y' \
		'same "$(matches -c 4 <(seq 3))" 0' 'exits 1 false'; do
		same "$code: $(verdict "$code")" "$code: ok"
	done
}

test_a_death_anywhere_fails_the_case()
{
	local code

	for code in 'lacks <(false) x' 'lacks <(seq 3) 4 2' 'lacks missing x' 'same "$(false)" ""' \
		'same "$(false | cat)" ""' 'local x=$(cat missing)' 'for x in $(false); do :; done' \
		'same "$(matches x missing)" ""' 'f() { same 1 2; true; }; f || true' \
		'f() { false; }; f & wait' 'intervals_add_up missing' ': >empty; intervals_add_up empty' \
		'chains_add_up missing' 'holds "$(calls missing f) + 0 == 0"'; do
		same "$code: $(verdict "$code")" "$code: not ok"
	done
}

# ignored_statuses FILE
ignored_statuses()
{
	shfmt --language-dialect bash --to-json <"$1" | jq -rf "$TOP/tests/lint/ignored-status.jq" | sed "s|^|$1:|"
}

test_no_test_ignores_a_status()
{
	local file

	cat >sample <<-'END'
		f() {
			[ ! -e a ] && [ ! -e b ]
			! grep x file
			! grep x <(cat file) || fail
			same "$(cat file | grep x || true)" ""
			same "$(cd dir && ls)" ""
			if [ -e a ] && [ -e b ]; then ! grep x file || fail; fi
			[ -e a ] && [ -e b ]
		}
	END
	same "$(ignored_statuses sample | cut -d : -f 2 | sort -n | xargs)" "2 3 4 5 6"

	for file in "$TOP"/tests/{*lib,guest-run}.sh "$TOP"/tests/{accuracy,browser,cli,guest,machine,release,stress,vm}/*.sh; do
		same "$(ignored_statuses "$file")" ""
	done
}
