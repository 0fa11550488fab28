# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016,SC2153
# Choosing what to hook by an alias or by NAME@FILE, and the callers that kmag top shows.

# Print each group of function symbols that share an address, in the order of kallsyms.
alias_groups()
{
	awk '$2 ~ /^[tTW]$/ && NF == 3 && $3 !~ /^__(pfx|cfi)_|_text_(start|end)$/ {
		if ($1 "" != address) { if (n > 1) print names; n = 0; names = "" }
		address = $1 ""; names = names (n++ ? " " : "") $3
	}' /proc/kallsyms
}

guest_a_system_call_by_its_alias()
{
	local name

	name=$(syscall getppid)
	record --function "${name%pid}*" -- workload getppid 100
	same "$(getppids snap)" 100
	same "$(rows 1 snap --function "$name" --debug-dir .)" 100
	record --function '*sys_getppid' --under "$name" -- workload getppid 100
	same "$(getppids snap)" 100

	load kmag "functions=$name"
	workload getppid 100
	cat "$EDGES" >by-hand
	rmmod kmag
	holds "$(getppids by-hand) >= 100"
	load kmag 'functions=*sys_getppid' "exclude=$name"
	workload getppid 100
	cat "$EDGES" >by-hand
	same "$(getppids by-hand)" 0
}

guest_any_alias_chooses_its_function()
{
	local name alias

	alias_groups >groups
	# A new kernel may bring a system call that the table lacks.
	awk '/^__do_(compat_)?sys_/ { print "(" substr($1, 6) ")" }' groups >calls
	same "$(matches -oFf calls "$TOP/include/kmag/syscall-aliases.h" | sort)" "$(sort calls)"

	kmag record --dry-run >hookable
	read -r name alias _ < <(awk 'NR == FNR { hookable[$1]; next } $1 in hookable && !/sys_|\./' hookable groups)
	same "$(kmag record --dry-run --function "$alias" | awk '{ print $1 }')" "$name"
	record --function "$alias" -- true
}

guest_one_of_two_functions_with_a_name()
{
	local fixture=(--module kmag_fixture --debug-dir /run/lab)

	record "${fixture[@]}" --function s_next@second.c,fix_second --exclude fix_second \
		-- workload tell 1 "$FIXTURE/run" names 2>err
	same "$(calls snap s_next) $(total snap calls)" "5 5"
	has err "--function fix_second hooks nothing"
	kmag trace --ko /run/lab/kmag.ko "${fixture[@]}" --function s_next --exclude s_next@second.c \
		-o snap -- workload tell 1 "$FIXTURE/run" names
	same "$(calls snap s_next) $(total snap calls)" "3 3"
	refuses 1 "no function matches 's_next@tails.c'" record "${fixture[@]}" --function s_next@tails.c -- true
}

guest_top_repairs_tail_calls()
{
	LC_ALL=C.UTF-8
	taskset -p 1 $BASHPID >/dev/null
	nice -n 10 workload tell 100000000 "$FIXTURE/run" "tails 4" &
	BUSY=$!
	trap 'kill $BUSY; terminal kill-server' EXIT
	terminal new-session -d -x 100 -y 24 'kmag top --ko /run/lab/kmag.ko --module kmag_fixture \
		--debug-dir /run/lab --interval 300ms; echo "status $?"; sleep 100'
	wait_until shows 'Callers of'
	terminal send-keys / tail_third Enter
	wait_until shows 'Callers of tail_third'
	wait_until shows '/s  tail_second \[tail\]'
	lacks screen run_tails "not repaired"

	terminal send-keys Escape
	wait_until shows '/ filter *$'
	terminal send-keys / run_write Enter
	wait_until shows 'not repaired: no debug file'
	terminal send-keys q
	wait_until shows 'status 0'
	has screen "there is no debug file for Linux"
}
