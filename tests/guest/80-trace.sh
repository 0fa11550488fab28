# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2016
# kmag trace. The expected values come from tests/modules/traced.c and the workload.
. tests/trace-lib.sh

guest_calls_have_their_values_and_errors()
{
	trace_fixture fails --function 'fix_*,run_*,nonesuch' -o snap 2>err
	has err "no function matches 'nonesuch'"
	trace --plan snap --errors -- workload tell 2 "$FIXTURE/run" fails >errors
}

host_calls_have_their_values_and_errors()
{
	local unused='#'

	! kernel_has CC_IS_CLANG || unused='<optimised out>'
	same "$(view 6,7,9,10 snap | sed 's/#[0-9]*/#/g; s/0x[0-9a-f]*/USER/')" "0 run_write file=$unused, text=USER, size=5, pos=$unused -ERANGE
1 run_fails args=# -ERANGE
2 fix_parse key=1 -ENOENT
3 fix_find key=1 ERR_PTR(-ENOENT)
2 fix_forward key=-7 -ERANGE
3 fix_parse key=-7 -ERANGE
4 fix_find key=-7 ERR_PTR(-ERANGE)
2 fix_hit  
3 fix_leaf  "
	# Expect the returned error's path, not the handled one's. fix_forward makes a tail call.
	same "$(view 4,6,7 snap --errors | sed 's| [./].*/| |' | sed -n 2,4p)" \
		"-ERANGE fix_parse traced.c:$(line_of parse)
-ERANGE fix_forward traced.c:$(line_of forward)
-ERANGE run_fails traced.c:$(line_of fails)"
	has errors "run_write failed with -ERANGE, which arose in fix_find (1 time"
	same "$(view 1-3 snap --by edge --function fix_parse --inside --function fix_forward)" \
		"1 fix_forward fix_parse"
	has_no_address snap
}

# fix_hit runs beneath run_fails, and also beneath run_calls and in the timer's interrupts.
guest_under_keeps_only_the_calls_beneath()
{
	local work='workload tell 1 "$0" "calls 3"; workload tell 1 "$0" fails; workload tell 1 "$0" "descend 2"'

	trace_fixture "calls 1" --function fix_hit,fix_leaf -o hits
	trace_fixture "descend 1" --function fix_descend -o descents
	trace_fixture fails --function 'fix_*,run_*' -o fails
	trace --debug-dir /run/lab --like hits --like descents -o both -- sh -c "$work" "$FIXTURE/run"
	trace --debug-dir /run/lab --like descents --like fails --under run_fails --exclude 'run_*,fix_f*' \
		-o under -- sh -c "$work" "$FIXTURE/run"
	trace --plan under -o again -- sh -c "$work" "$FIXTURE/run"
}

host_under_keeps_only_the_calls_beneath()
{
	same "$(view 1,2 both --by function | sort | xargs)" "2 fix_descend 4 fix_hit 4 fix_leaf"
	same "$(view 6,7 under | xargs)" "0 run_fails 1 fix_parse 1 fix_parse 1 fix_hit 2 fix_leaf"
	same "$(view 6,7 again)" "$(view 6,7 under)"
	same "$(total under calls)" 5
	has under "# hooked like descents,fails" "# hooked calls beneath run_fails"
}

guest_a_nap_is_timed_also_when_it_migrates()
{
	trace_fixture "naps 8" --function fix_nap,fix_timed -o snap
	# The only event of CPU 0, which is read first and is not in the scope, is a return.
	trace --plan snap --cpus 1 --format tsv -- taskset -c 1 workload tell 1 "$FIXTURE/run" "naps 1 1" >moved
	same "$(tail -n +2 moved | cut -f 4,7,10 | xargs)" "1 fix_nap 1"
}

# The fixture's own clock gives an upper bound for each nap.
host_a_nap_is_timed_also_when_it_migrates()
{
	local bucket low high

	view 7,8,9,10 snap >calls
	same "$(awk '$1 == "fix_nap" && $4 == "move=true" { n += $5 } END { print n }' calls)" 4
	same "$(awk '$1 == "fix_nap" { took = $2 }
		$1 == "fix_timed" { n += took >= 1e7 && took <= substr($3, 4) + 0 } END { print n }' calls)" 8

	kmag report --times --function fix_nap --debug-dir "$LAB/fixtures" snap >text
	for bucket in "10 20" "20 50" "50 100" "100 200"; do
		read -r low high <<<"$bucket"
		same "$(awk -v low="$low" '$1 == low && $2 == "ms" && $3 == ".." { n = $6 } END { print n + 0 }' text)" \
			"$(awk "\$1 == \"fix_nap\" && \$2 >= ${low}e6 && \$2 < ${high}e6" calls | wc -l)"
	done
	echo "figure: $(grep -m 1 ' \.\. ' text | tr -s ' ' | cut -d ' ' -f 2-7) of 8 naps"
}

guest_members_change_and_bad_pointers_do_no_harm()
{
	trace_fixture "things 1" --struct fix_thing -o snap
	trace_fixture things --at fix_look --vars 'thing->next->count,thing->negative,label:string' -o hits
}

host_members_change_and_bad_pointers_do_no_harm()
{
	same "$(view 2-7 snap | head -n 10)" "#1 count 0 -3 fix_build sure
#1 colour FIX_RED FIX_GREEN fix_paint sure
#1 small 0 6 fix_build sure
#1 negative 0 -9 fix_build sure
#1 refs 0 1 fix_build sure
#1 pair.b 0 513 fix_build sure
#1 far 0 200 fix_build sure
&fix_static_thing hidden 0 #1 fix_link sure
#1 count -3 8 fix_paint earlier
#1 colour FIX_GREEN FIX_BLACK fix_paint sure"
	same "$(view 7 snap --flow --function fix_look | wc -l)" 6
	same "$(view 3 snap --object fix_static_thing)" hidden

	same "$(view 9 hits | sed 's/thing->[a-z>-]*=//g')" '77, -9, label="a \x22label\x22\x0a\x1b[31m"
<unreadable>, <unreadable>, label=<unreadable>
<unreadable>, <unreadable>, label=""
<unreadable>, <unreadable>, label=<unreadable>
<unreadable>, <unreadable>, label="poison"'
	has_no_address snap
	has_no_address hits
}

needs_statement_marks()
{
	! kernel_has CC_IS_CLANG || skip "clang does not mark the lines that have no instruction of their own"
}

guest_lines_are_hit_in_every_copy()
{
	needs_statement_marks
	trace_fixture "lines 2 7" --at "traced.c:$(line_of inlined),fix_line:$(line_of gone)" \
		--vars twice,gone -o snap
	trace_fixture "lines 4" --at fix_inlined --vars value --when 'value >= 1500' -o when 2>err
	trace_fixture "lines 2" --at "fix_inlined:$(line_of inlined)" --vars twice --when 'twice < -1000' -o signed
}

host_lines_are_hit_in_every_copy()
{
	needs_statement_marks
	same "$(view 5,7,9 snap | head -n 3)" "task fix_inlined twice=1000, gone=<not in scope>
task fix_line twice=<not in scope>, gone=<optimised out>
task fix_inlined twice=-1000, gone=<not in scope>"
	same "$(view 7 snap | wc -l)" 6
	same "$(view 9 when | xargs)" "value=1500 value=2000"
	same "$(view 9 signed)" "twice=-2000"
}

guest_a_duplicated_line_is_hit_each_time_once()
{
	local mark places=fix_small

	needs_statement_marks
	for mark in loop unrolled threaded macro guarded keyed; do
		places+=,repeats.c:$(line_of $mark)
	done
	trace_fixture "duplicates 4" --at "$places" -o snap
}

host_a_duplicated_line_is_hit_each_time_once()
{
	local mark hits

	needs_statement_marks
	view 11 snap --function 'fix_[!s]*' >lines
	while read -r mark hits; do
		same "$mark $(matches -c ":$(line_of "$mark")$" lines)" "$mark $hits"
	done <<-EOF
		loop 4
		unrolled 12
		threaded 4
		macro 4
		guarded 2
		keyed 4
	EOF
	same "$(view 7 snap --function fix_small | wc -l)" 12
	# The compiler did duplicate the line.
	same "$(view 2 snap --points | matches -c ":$(line_of unrolled)$")" 3
}

guest_a_freed_object_ends()
{
	trace --debug-dir /run/lab --module kmag_fixture --struct fix_part -o parts -- \
		taskset -c 1 workload tell 1 "$FIXTURE/run" "reuse 7"
	trace --debug-dir /run/lab --module kmag_fixture --function fix_set,fix_reused -o calls -- \
		taskset -c 1 workload tell 1 "$FIXTURE/run" "reuse 7"
}

host_a_freed_object_ends()
{
	same "$(view 3-7 parts | xargs)" "$(printf 'value 0 %d fix_set sure\n' {1..7} | xargs)"
	same "$(view 2 parts | sort -u | wc -l)" 7
	# A free in bulk has no time, and a worker's free is in no traced call.
	same "$(kmag report parts --debug-dir "$LAB/fixtures" | awk '$3 == "(freed)" { print $6 }' | xargs)" \
		"fix_release - fix_release - fix_release"
	holds "$(view 9 calls --function fix_reused | matches -c true) >= 3"
	same "$(view 9 calls --function fix_set | cut -d , -f 1 | sort -u | wc -l)" 7
}

prepare_watching_the_allocator_adds_no_calls()
{
	plan --function kmem_cache_size,vfs_read -o plan
}

# kmag asks for the size of each object that the allocator handles, and the workload never does.
guest_watching_the_allocator_adds_no_calls()
{
	trace --plan "$PREPARED/watching_the_allocator_adds_no_calls/plan" -o snap -- workload mixed 100
	same "$(matches -c '^point.*kmem_cache_size.*-$' snap) $(calls snap kmem_cache_size)" "1 0"
	holds "$(calls snap vfs_read) >= 100"
	lacks snap "# engine"
}

guest_every_lost_event_is_counted()
{
	local traced

	# The reader is stopped, so the buffer must fill.
	trace --debug-dir /run/lab --module kmag_fixture --function fix_hit,fix_leaf --buffer 128K \
		--context task -o full -- \
		sh -c 'kill -STOP $PPID; workload tell 1 "$0" "calls 20000"; kill -CONT $PPID' "$FIXTURE/run" 2>err
	has err "dropped for lack of room"
	holds "$(total full dropped) > 30000"
	same $(($(grep -c '^call' full) + $(total full dropped))) 40000
	same "$(awk '$1 == "call" && $9 == "-"' full | wc -l)" \
		"$(sed -n 's/^# warning \([0-9]*\) returns* lost.*/\1/p' full | grep . || echo 0)"

	trace_fixture "descend 120" --function fix_descend --max-active 4 -o missed
	traced=$(grep -c '^call' missed)
	has missed "# warning $((120 - traced)) calls, in or out of scope, missed"
	# An fprobe that is built on function_graph has no pool, and is limited by that tracer's stack.
	if kernel_has HAVE_FTRACE_GRAPH_FUNC; then
		echo "figure: $traced nested calls were traced"
	else
		same "$traced" 4
	fi
}

guest_interrupts_are_traced_or_counted()
{
	local name nmis=20

	kernel_has X86 || nmis=0
	for name in hardirqs softirqs nmis; do
		echo 0 >"$FIXTURE/$name"
	done
	trace --debug-dir /run/lab --module kmag_fixture --function fix_leaf --all -o snap -- \
		sh -c 'workload tell 1 "$0" "timer 2000"; [ $1 = 0 ] || taskset -c 1 workload tell 1 "$0" "nmis $1 0"' \
		"$FIXTURE/run" $nmis
	same $(($(grep -c '^call' snap) + $(total snap dropped) +
		$(sed -n 's/^# warning \([0-9,]*\) calls*, in or out.*/\1/p' snap | tr -d , | grep . || echo 0))) \
		$((2000 + $(counter hardirqs) + $(counter softirqs) + $(counter nmis)))
	# A kretprobe misses calls from interrupts that arrive inside a kretprobe handler, so only
	# the task's count is exact.
	same "$(calls snap fix_leaf '$3 == "task"')" 2000
	for name in hardirq softirq nmi; do
		holds "$(calls snap fix_leaf "\$3 == \"$name\"") <= $(counter ${name}s)"
	done
	holds "$(calls snap fix_leaf '$3 == "nmi"') > 0 || $nmis == 0"
}

# kmag_other is likely to load at the address of the unloaded kmag_twin.
guest_a_module_may_go_in_mid_trace()
{
	local what

	for what in --function=work,twin_farewell --at=work,twin_farewell; do
		load kmag_twin
		trace --debug-dir /run/lab --module kmag_twin "$what" -o snap -- \
			sh -c 'rmmod kmag_twin; workload reload 2 /run/lab/kmag_other.ko kmag_other'
		same "$(grep -c '^call' snap) $(calls snap twin_farewell)" "1 1"
		lacks snap "kmag_other+"
	done
	has snap "# warning the module kmag_twin was unloaded"
	exits 1 trace --plan snap -- true
	has err "its module is not loaded"
}

# kmag is stopped until kmag_other lies where kmag_twin was, and only then asks for names. It traces
# lines, since for calls the modules would wait for it.
guest_a_module_that_is_half_loaded_lends_no_names()
{
	local moment

	cat >swap <<-'EOF'
		holder=/sys/module/kmag_holder/parameters
		insmod /run/lab/kmag_holder.ko "$@"
		kill -STOP "$PPID"
		rmmod kmag_twin
		{ insmod /run/lab/kmag_other.ko && rmmod kmag_other; } &
		until grep -q Y "$holder/is_holding"; do sleep 0.1; done
		kill -CONT "$PPID"
		sleep 0.5
		echo 0 >"$holder/$1"
		wait
		rmmod kmag_holder
	EOF
	# kmag stays loaded, so a name that it kept from one round would show in the next.
	load kmag enable=0
	for moment in "coming refuses" "coming refuses unwinding" coming going; do
		load kmag_twin
		# shellcheck disable=SC2086
		trace --debug-dir /run/lab --module kmag_twin --at work,twin_farewell -o snap -- \
			sh swap $moment
		same "$(calls snap twin_farewell)" 1
		lacks snap "kmag_other+"
	done
}

prepare_freed_init_text_lends_no_names()
{
	plan --function do_one_initcall -o plan
}

# Modules may take turns at one address for their init text. kmag is stopped until it is freed.
guest_freed_init_text_lends_no_names()
{
	trace --plan "$PREPARED/freed_init_text_lends_no_names/plan" -o snap -- sh -c 'kill -STOP $PPID
		insmod /run/lab/kmag_holder.ko; sleep 0.2; insmod /run/lab/kmag_twin.ko; kill -CONT $PPID'
	rmmod kmag_holder kmag_twin
}

host_freed_init_text_lends_no_names()
{
	same "$(view 7,9 snap | sed 's/#[0-9]*/#/' | xargs)" "do_one_initcall fn=# do_one_initcall fn=#"
}

guest_a_killed_tracer_leaves_no_hook()
{
	rm -f started
	kmag trace --ko /run/lab/kmag.ko --debug-dir /run/lab --module kmag_fixture --function fix_nap -- \
		sh -c ': >started; exec workload tell 1 "$0" "naps 50"' "$FIXTURE/run" &
	wait_until test -e started
	kill -KILL $!
	wait $! || true
	same "$(wc -l <"$TRACING/enabled_functions")" 0
	# Unload kmag while a traced call is still in progress.
	rmmod kmag
	wait_until sh -c '! pgrep -x workload >/dev/null'
}

guest_a_bad_mount_option_is_traced_to_its_parser()
{
	record --context task -- workload bad-mount 1 mode=abc
	trace --like snap --filter fs/namespace.c,fs/fs_ --errors -o errors -- workload bad-mount 1 mode=abc
}

host_a_bad_mount_option_is_traced_to_its_parser()
{
	local after=

	# Only x86-64's code is searched for the line.
	kernel_has X86 || after='after '
	view 3-7 errors --errors >path
	same "$(head -n 1 path | cut -d : -f 1)" "mount -EINVAL 0 fs_param_is_u32 ${after}fs/fs_parser.c"
	has path "__fs_parse fs/fs_parser.c:" "path_mount fs/namespace.c:"
	has_no_address errors
}

# Without fprobe, hooking each function is slow, so trace fewer of them.
prepare_a_socket_goes_through_its_states()
{
	if nm -u "$LAB/kmag/kmag.ko" | grep -w register_fprobe_ips; then
		plan --struct sock -o plan
	else
		plan --struct sock --function 'tcp_*connect,tcp_*state*,inet_sk_*,tcp_*close,tcp_done' -o plan
	fi
}

guest_a_socket_goes_through_its_states()
{
	trace --plan "$PREPARED/a_socket_goes_through_its_states/plan" -o snap -- workload sends 1 100
}

host_a_socket_goes_through_its_states()
{
	local client

	view 2,5,6,7 snap --members skc_state >states
	client=$(awk '$2 == "TCP_SYN_SENT" { print $1 }' states)
	same "$(grep "^$client " states | grep -v FIN_WAIT | cut -d ' ' -f 2- | tail -n 3)" \
		"TCP_SYN_SENT inet_sk_state_store sure
TCP_ESTABLISHED inet_sk_state_store sure
TCP_CLOSE inet_sk_state_store sure"
	has_no_address snap
}

# values_of PLAN PATTERN: print "FUNCTION VALUE" for each value whose row matches.
values_of()
{
	awk -v pattern="$2" '$1 == "point" { at = $4 } $1 == "variable" && $0 ~ pattern { print at, $3 }' "$1" | sort -u
}

prepare_types_come_from_btf()
{
	local kind image

	for kind in dwarf btf; do
		image=$VMLINUX
		[ $kind = dwarf ] || image=$KERNEL/vmlinuz
		VMLINUX=$image plan --module vmlinux -o mount.$kind \
			--function '*64_sys_mount,path_mount,vfs_parse_*,__fs_parse,fs_param_is_u32,shmem_parse_*'
		VMLINUX=$image plan --module vmlinux -o socket.$kind --struct sock \
			--function 'tcp_*connect,tcp_*state*,inet_sk_*,tcp_*close,tcp_done'
		VMLINUX=$image plan --module vmlinux -o entry.$kind --at tcp_sendmsg --vars 'size,sk->skc_state' --when 'size > 100'
	done
	VMLINUX=$KERNEL/vmlinuz plan --module vmlinux --function '*' -o all.btf
	plan --module vmlinux --function '*' -o all.dwarf
	# What DWARF's paths make secret is not captured without them.
	holds "$(values_of all.dwarf 'secret$' | wc -l) > 10"
	same "$(comm -12 <(values_of all.dwarf 'secret$') <(values_of all.btf 'register:'))" ""
	refuses 1 "Lines, inlined functions and local variables are unknown" \
		kmag trace --dry-run --vmlinux "$KERNEL/vmlinuz" --module vmlinux --at net/ipv4/tcp.c:1000
}

guest_types_come_from_btf()
{
	local kind plans=$PREPARED/types_come_from_btf

	for kind in dwarf btf; do
		trace --plan "$plans/mount.$kind" -o mount.$kind -- workload bad-mount 1 mode=abc
		trace --plan "$plans/socket.$kind" -o socket.$kind -- workload sends 1 100
		trace --plan "$plans/entry.$kind" -o entry.$kind -- workload sends 2 100 200
	done
}

host_types_come_from_btf()
{
	without_debug_files rows 3-6 mount.btf --errors >errors
	same "$(head -n 1 errors)" "mount -EINVAL 0 fs_param_is_u32"
	same "$(cat errors)" "$(view 3-6 mount.dwarf --errors)"
	without_debug_files rows 2,4-7 socket.btf --members skc_state >states
	has states "TCP_SYN_SENT TCP_ESTABLISHED inet_sk_state_store sure"
	same "$(cat states)" "$(view 2,4-7 socket.dwarf --members skc_state)"
	without_debug_files kmag report entry.btf >hits
	has hits "size=200" "TCP_ESTABLISHED"
	lacks hits "size=100"
}

guest_a_module_without_types_has_its_order_and_times()
{
	mkdir stripped
	cp "$PREPARED/a_module_without_types_has_its_order_and_times/kmag_fixture.ko" stripped
	trace --debug-dir stripped --module kmag_fixture --function 'fix_*,run_*' -o snap -- \
		workload tell 1 "$FIXTURE/run" fails 2>err
	has err "no arguments or results are captured in kmag_fixture"
	trace_fixture fails --function 'fix_*,run_*' -o typed
}

prepare_a_module_without_types_has_its_order_and_times()
{
	llvm-objcopy --strip-debug "$LAB/fixtures/kmag_fixture.ko" kmag_fixture.ko
}

host_a_module_without_types_has_its_order_and_times()
{
	rows 1-3 snap --by edge --debug-dir stripped --debug-dir "$KERNEL" >edges
	has edges run_fails
	same "$(cat edges)" "$(view 1-3 typed --by edge)"
	exits 0 kmag report snap --times --debug-dir stripped
	has out run_fails
}

prepare_lines_of_the_kernel_are_hit()
{
	local line

	# Find the first line at which the variable icmph can be read.
	plan --at icmp_rcv --format tsv >lines
	line=$(awk -F '\t' '$7 == "icmph" && $9 == "" { print $2; exit }' lines)
	if kernel_has CC_IS_CLANG; then
		# clang's first such line comes before the assignment.
		plan --at icmp_echo --vars 'skb->len' -o icmp
	elif [ -n "$line" ]; then
		plan --at "$line" --vars 'skb->len' --when 'icmph->type == 8' -o icmp
	else
		# On arm64 no register holds icmph, so probe icmp_echo(), which gets the requests.
		kernel_has ARM64
		has lines "computed from several values"
		plan --at icmp_echo --vars 'skb->len' -o icmp
	fi
	plan --at tcp_sendmsg,do_sys_openat2 --vars size,filename:string -o values
}

guest_lines_of_the_kernel_are_hit()
{
	trace --plan "$PREPARED/lines_of_the_kernel_are_hit/icmp" -o icmp -- workload pings 5
	trace --plan "$PREPARED/lines_of_the_kernel_are_hit/values" -o values -- \
		sh -c 'workload sends 3 17 1500 4000; : >"a name"'
}

host_lines_of_the_kernel_are_hit()
{
	# The replies pass that line too, but are not hits. skb->len lacks the 8-byte ICMP header.
	same "$(view 5,9 icmp | xargs)" "$(printf 'softirq skb->len=%d\n' 92 192 292 392 492 | xargs)"
	kmag report icmp >text
	has text "stack 1: 5 hits"
	grep -qE '^ +ip_local_deliver ' text
	same "$(view 9 values --function tcp_sendmsg | cut -d , -f 1 | xargs)" "size=17 size=1500 size=4000"
	view 9 values --function do_sys_openat2 >names
	has names 'filename="a name"'
}
