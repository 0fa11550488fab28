# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What a trace's values mean: when an object ends, and which results are errnos.
. tests/cli-lib.sh

# Make a trace from lines "point NAME RESULT-TYPE [ARGUMENT...]", "call NAME PARENT CALLER NS TOOK
# VALUE..." and other rows of a snapshot. An argument is a pointer; "skb" is the traced struct.
trace_of()
{
	awk -v OFS='\t' 'function at(name, offset) {
		if (!(name in start))
			start[name] = 256 * ++functions
		return sprintf("vmlinux+0x%x", start[name] + offset)
	}
	BEGIN {
		print "# kmag snapshot 1\n# kernel 6.0.0-test x86_64 #1 SMP\n# anchor start_kernel"
		plan = "struct\tsk_buff\t8\nmember\tlen\tint\tsigned\t32\t0\t0\n"
		class["int"] = "signed\t32"
		class["ssize_t"] = class["s64"] = "signed\t64"
		class["pointer"] = "pointer\t64"
	}
	$1 == "point" {
		point[$2] = ++points
		plan = plan "point\tcall\t" $2 "\t" at($2, 0) "\t0\t" $2 "\t-\t-\n"
		for (i = 4; i <= NF; i++)
			plan = plan "variable\t" ($i == "skb" ? "object" : "variable") "\t" $i "\tp\tpointer\t64\t0\t-\n"
		if ($3 != "void")
			plan = plan "variable\tresult\treturn\t" $3 "\t" class[$3] "\t0\t-\n"
		next
	}
	$1 == "call" {
		calls++
		edge = $4 "+0x8\t" $2 "\t" at($4, 8) "\t" at($2, 0)
		if (!count[edge]++)
			edges++
		pairs = pairs "pair\t" calls "\ttask\t" edge "\nchain\t" calls "\t" $3 "\t" calls "\t0\t0\t" $6 "\t0:1\n"
		origins = origins "origin\t0\t" $4 "+0x8\t" at($4, 8) "\n"
		rows = rows "call\t" point[$2] "\t" $3 "\t1\t" calls "\t0\ttask"
		for (i = 5; i <= NF; i++)
			rows = rows "\t" $i
		rows = rows "\n"
		next
	}
	{ $1 = $1; rest = rest $0 "\n" }
	END {
		for (edge in count)
			print count[edge], 0, "task", edge
		printf "%s%stask\t7\ttest\n%s%s%s", pairs, plan, origins, rows, rest
		print "# end edges " edges " calls " calls " dropped 0"
	}'
}

test_a_freed_object_ends_and_the_next_is_new()
{
	trace_of >snap <<-EOF
		point skb_put void skb
		point consume void skb
		point kfree_skbmem void skb
		point inner void address
		call skb_put 0 main 0 10 #1
		call consume 0 main 100 90 #1
		call kfree_skbmem 2 consume 110 50 #1
		call inner 3 kfree_skbmem 120 10 #1
		call skb_put 0 main 200 10 #1
		call skb_put 0 main 300 10 #2
		change 10 1 sure 1 #1 0 84
		change 110 2 sure 1 #1 84 70
		change 160 3 sure 1 #1 70 999999
		change 200 5 earlier 1 #1 999999 0
		change 210 5 sure 1 #1 0 20
	EOF
	same "$(rows 2,4,5,9 snap | xargs)" "#1 0 84 110 #1 84 70 110 #3 0 20"
	same "$(rows 9 snap --flow | xargs)" "skb=#1 skb=#1 skb=#1 address=#1 skb=#3 skb=#2"
	same "$(rows 1 snap --flow --object 3)" 200
	kmag report snap >text
	grep -qE '^ +0.000 +#1 +\(freed\) .* kfree_skbmem' text

	# Reading what kmag wrote changes nothing more.
	kmag export snap -o once.snap
	kmag export once.snap -o twice.snap
	cmp once.snap twice.snap
	same "$(grep ^free once.snap | xargs)" "free 110 3 #1"
	sed 's/^\(free.*\)#1$/\1\&x/' once.snap >bad
	refuses 1 "can be freed" kmag report bad
}

test_the_argument_that_is_freed_depends_on_the_function()
{
	trace_of >snap <<-EOF
		point kmem_cache_free void cache object
		point alloc pointer
		call kmem_cache_free 0 main 0 10 #1 #2
		call alloc 0 main 20 10 #2
		call kmem_cache_free 0 main 40 10 #1 #2
		call kmem_cache_free 0 main 60 10 #1 #2
	EOF
	same "$(rows 9,10 snap --flow | xargs)" \
		"cache=#1, object=#2 #3 cache=#1, object=#3 cache=#1, object=#4"
}

test_a_result_is_an_errno_only_on_evidence()
{
	trace_of >snap <<-EOF
		point __x64_sys_kill ssize_t
		point check int
		point wake int
		point lookup pointer
		point parse int
		point read ssize_t
		point nice int
		point lag s64
		call __x64_sys_kill 0 entry 0 90 -1
		call check 1 __x64_sys_kill 10 10 -1
		call wake 1 untraced 30 10 -1
		call parse 0 main 100 50 -2
		call lookup 4 parse 110 10 -2
		call parse 0 main 200 10 -22
		call read 0 main 300 10 -11
		call nice 0 main 400 10 -5
		call lag 0 main 500 10 -7
		call lag 0 main 600 10 -70000
	EOF
	same "$(rows 7,10 snap --flow)" "__x64_sys_kill -EPERM
check -EPERM
wake -1 (-EPERM?)
parse -ENOENT
lookup ERR_PTR(-ENOENT)
parse -EINVAL
read -EAGAIN
nice -5 (-EIO?)
lag -7
lag -70000"
	# wake returned -1 last, but was not called by the system call itself.
	same "$(rows 4,6,9 snap --errors | sed -n 's/ syscall$//p' | xargs)" "-EPERM check -EPERM __x64_sys_kill"
	lacks <(rows 6 snap --errors) wake lag
	kmag report snap --errors --under nice,lag,read >text
	has text "nice returned -5 (-EIO?), which arose in nice" "read failed with -EAGAIN"
	lacks text "lag returned"
}

test_errors_are_ranked_by_how_far_they_got()
{
	trace_of >snap <<-EOF
		point __x64_sys_open ssize_t
		point __x64_sys_sendmsg ssize_t
		point netlink_rcv_skb int
		point netlink_ack void err
		point lookup pointer
		point set_mtu int
		point worker ssize_t
		call __x64_sys_open 0 entry 0 90 3
		call lookup 1 __x64_sys_open 10 10 -13
		call worker 0 kthread 100 10 -5
		call __x64_sys_open 0 entry 200 10 -2
		call __x64_sys_open 0 entry 300 10 -22
		call __x64_sys_open 0 entry 400 10 -22
		call __x64_sys_sendmsg 0 entry 500 90 40
		call netlink_rcv_skb 7 __x64_sys_sendmsg 510 70 0
		call set_mtu 8 netlink_rcv_skb 520 10 -22
		call netlink_ack 8 netlink_rcv_skb 540 10 -22
		repeats 1 99
		arose 5 check fs/open.c:10
		arose 6 check fs/open.c:20
		arose 6 __x64_sys_open fs/open.c:30
	EOF
	same "$(rows 2,4,7,9,10 snap --errors)" "1 -EINVAL  netlink set_mtu
1 -EINVAL fs/open.c:10 syscall check
1 -EINVAL fs/open.c:20 or 30 syscall __x64_sys_open
1 -ENOENT  syscall __x64_sys_open
1 -EIO  ended worker
100 -EACCES  handled lookup"
	has <(kmag report snap --errors) "lookup failed with -EACCES, which arose in lookup, and was handled by __x64_sys_open (100 times"
	same "$(rows 6,7 snap --flow --slower 0.08us | xargs)" \
		"0 __x64_sys_open 1 lookup 0 __x64_sys_sendmsg 1 netlink_rcv_skb 2 set_mtu 2 netlink_ack"
	kmag export --format snapshot snap -o again
	same "$(rows 1-11 again --errors)" "$(rows 1-11 snap --errors)"
}

test_a_heading_claims_calls_beneath_only_if_they_were_chosen_so()
{
	trace_of <<<$'point f void\ncall f 0 main 0 1' | sed '3a# duration-ns 9\n# hooked calls beneath f' >snap
	kmag report snap >text
	has text "the functions that ran beneath f, wherever they were called"
	sed '/^task/iunder\t1' snap >rooted
	kmag report rooted >text
	has text "(calls beneath f)"
}
