# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The header that says which engine counted.
. tests/cli-lib.sh

# counted_by TEXT: print a snapshot with the header "engine TEXT".
counted_by()
{
	sample | sed "2a# engine $1"
}

engines_of_sum()
{
	kmag merge "$@" -o sum
	matches '^# engine' sum
}

test_a_sum_names_each_engine_once()
{
	counted_by direct >cheap
	counted_by callback >dear
	sample >silent
	same "$(engines_of_sum cheap cheap)" "# engine direct"
	same "$(engines_of_sum silent dear)" "# engine callback"
	same "$(engines_of_sum silent silent)" ""
	same "$(engines_of_sum cheap dear)" "# engine callback direct"
	mv sum both
	same "$(engines_of_sum both cheap)" "# engine callback direct"
}

test_an_unknown_engine_is_skipped()
{
	counted_by "steam direct" >newer
	counted_by "" >empty
	same "$(engines_of_sum newer empty)" "# engine direct"
}
