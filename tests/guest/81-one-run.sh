# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# shellcheck disable=SC2016
# kmag trace with no function named: the whole kernel, its errors, slow calls and dropped packets.
. tests/trace-lib.sh

has_fprobe()
{
	grep -q register_fprobe_ips "$TOP/build/lab/$SERIES_NOW/kmag/kmag.ko"
}

needs_fprobe()
{
	has_fprobe || skip "the kernel has no fprobe that hooks all functions at once"
}

needs_network_tools()
{
	kernel_has X86 || skip "the guest has no ip, nft and ping"
	modprobe veth || skip "the kernel has no veth"
}

prepare_plans()
{
	local guest=(kmag trace --dry-run --vm --kernel "$SERIES_NOW")

	# --vm knows the kernels that the tests build only by their trees.
	[ ! -e "$KERNEL/build/vmlinux" ] || guest[-1]=$(realpath "$KERNEL/build")
	# Unlike one for a mere vmlinux, this plan has the guest's modules.
	has_fprobe && kernel_has X86 || guest=(plan)
	"${guest[@]}" --names -o whole
	"${guest[@]}" --under "$(syscall mkdirat)" -o mkdir
	plan --drops -o drops
}

# whole ARGUMENT...
whole()
{
	trace --plan "$PREPARED/plans/whole" --module-file /run/lab/kmag_fixture.ko "$@"
}

# origins FILE: for each error that was not handled, print its outcome, system call, errno and origin.
origins()
{
	kmag report --errors --format tsv "$1" --debug-dir "$LAB/fixtures" --debug-dir "$KERNEL" |
		awk -F '\t' '$5 == 0 && $9 != "handled" { print $9, $3, $4, $10, $7, $11 }' | tr -s ' '
}

# has_origin FILE TEXT SOURCE: does a line of origins start with TEXT, and end with one line of SOURCE?
has_origin()
{
	local line=':[0-9]+'

	# Only x86-64's code is searched for the line.
	kernel_has X86 || line='(:[0-9]+)?'
	grep -E "^$2 (after )?$3$line( [A-Za-z].*| )?\$" "$1" || fail "no origin '$2' in $3: $(cat "$1")"
	! kernel_has X86 || lacks <(grep -E "^$2 " "$1" | head -n 1) " after "
}

guest_without_fprobe_there_is_a_recipe()
{
	! has_fprobe || skip "the kernel has fprobe"
	exits 1 whole -- true
	has err "first run kmag record -- COMMAND, and then kmag trace --like kmag.snap -- COMMAND"
}

guest_system_calls_fail_at_a_line()
{
	needs_fprobe
	whole --errors -o snap -- sh -c 'workload bad-mount 1 size=big; workload refused 1'
}

host_system_calls_fail_at_a_line()
{
	origins snap >found
	has_origin found "syscall mount -EINVAL shmem_parse_one" mm/shmem.c
	has_origin found "syscall setsockopt -EINVAL (tcp_sock_set_keepcnt|do_tcp_setsockopt)" net/ipv4/tcp.c
	has_origin found "syscall ioctl -ENOTTY (vfs_ioctl|.*_sys_ioctl)" fs/ioctl.c
	has found "syscall perf_event_open -E2BIG perf_copy_attr " "syscall perf_event_open -EINVAL perf_copy_attr "
	! kernel_has X86 || same "$(grep -F setsockopt found | cut -d ' ' -f 5 | sort -u | wc -l)" 2
	kmag report snap --debug-dir "$KERNEL" >text
	has text "only the outermost calls that met an error were kept" 'dir_name=0x' ' "/mnt", type=' "cmd=0x5415"
	lacks text "regs="
	has_no_address snap
}

guest_a_netlink_request_fails_with_its_message()
{
	needs_fprobe
	needs_network_tools
	ip link add big type veth peer name other
	whole --errors -o snap -- ip link set big mtu 70000
	ip link del big
}

host_a_netlink_request_fails_with_its_message()
{
	origins snap | head -n 1 >found
	has_origin found "netlink -EINVAL (dev_validate_mtu|[a-z]*_set_mtu_ext)" net/core/dev.c
	has found "mtu greater than device maximum"
	has <(view 9 snap --flow --function '*_set_mtu_ext') '"big", new_mtu=70000'
}

# The first load is planned when it comes, and the others beforehand.
guest_a_modules_init_is_traced()
{
	local load='insmod $0 size=0; insmod $0 size=9; insmod $0 size=1; rmmod kmag_picky'

	if has_fprobe; then
		echo "insmod /run/lab/kmag_picky.ko size=9" >script
		whole --errors -o late -- sh script
	fi
	trace --module kmag_picky -o named -- sh -c "$load" /run/lab/kmag_picky.ko
}

host_a_modules_init_is_traced()
{
	local init=picky_init

	# clang keeps only the symbol of the alias.
	! kernel_has CC_IS_CLANG || init=init_module
	same "$(view 7,10 named | xargs)" "$init -34 (-ERANGE?) picky_check -34 (-ERANGE?) \
$init -34 (-ERANGE?) picky_check -34 (-ERANGE?) picky_step \
$init 0 picky_check 0 picky_step picky_step picky_step"
	kernel_has X86 || return 0
	same "$(origins named | sed 's/.*picky.c://' | xargs)" "$(line_of small) $(line_of large)"
	[ ! -e late ] || has <(origins late | sed 's| [./][^ ]*/| |') \
		"syscall finit_module -ERANGE picky_check kmag_picky.c:$(line_of large)"
}

guest_drops_have_a_reason_and_a_place()
{
	needs_network_tools
	modprobe nf_tables || skip "the kernel has no nftables"
	ip netns add far
	ip link add near type veth peer name far netns far
	ip address add 10.0.0.1/24 dev near
	ip address add 10.9.9.9/32 dev near
	ip link set near up
	ip -n far address add 10.0.0.2/24 dev far
	ip -n far link set far up
	ping -c 1 10.0.0.2 >/dev/null

	# The peer has no route back to this source.
	ip netns exec far sh -c 'echo 1 >/proc/sys/net/ipv4/conf/all/rp_filter'
	trace --plan "$PREPARED/plans/drops" -o filtered -- ping -c 1 -W 1 -I 10.9.9.9 10.0.0.2
	ip netns exec far nft 'add table ip t; add chain ip t c { type filter hook input priority 0; }
		add rule ip t c icmp type echo-request drop; add rule ip t c udp dport 53 drop'
	trace --plan "$PREPARED/plans/drops" -o ruled -- bash -c 'ping -c 3 -i 0.2 -W 1 10.0.0.2; echo >/dev/udp/10.0.0.2/53'
	ip link del near
	ip netns del far
}

host_drops_have_a_reason_and_a_place()
{
	view 1-9 filtered | sed 's/\.c:[0-9][0-9]*/.c:LINE/' >found
	has found "1 IP_RPFILTER ip_rcv_finish_core net/ipv4/ip_input.c:LINE far ICMP 10.9.9.9 10.0.0.2 84"
	view 1-9 ruled | sed 's/\.c:[0-9][0-9]*/.c:LINE/; s/10.0.0.1:[0-9]*/10.0.0.1:PORT/' >found
	has found "3 NETFILTER_DROP nft_do_chain net/netfilter/nf_tables_core.c:LINE far ICMP 10.0.0.1 10.0.0.2 252" \
		"1 NETFILTER_DROP nft_do_chain net/netfilter/nf_tables_core.c:LINE far UDP 10.0.0.1:PORT 10.0.0.2:53 29"
	has <(view 11 ruled) ";process_backlog;" ";ip_local_deliver;"
	has_no_address ruled
}

guest_only_the_failed_and_the_slow_read_are_kept()
{
	needs_fprobe
	whole --errors --slower 2s -o snap -- workload odd-reads 100000 3
}

host_only_the_failed_and_the_slow_read_are_kept()
{
	local read

	read=$(syscall read)
	same "$(view 7,10 snap --flow --function "$read" | xargs)" "$read -EISDIR $read 8"
	same "$(origins snap | grep -F ' read ' | cut -d ' ' -f 1-4)" "syscall read -EISDIR generic_read_dir"
	same "$(view 6,7 snap --slower 2s | grep '^0')" "0 $read"
	same "$(view 11 snap --times --function "$read")" "$(view 1 snap --slower 2s | head -n 1)"
	same "$(total snap dropped)" 0
	lacks snap "# warning"
	echo "figure: $(stat -c %s snap) bytes"
	holds "$(stat -c %s snap) < 1048576"
}

guest_a_tree_is_that_of_function_graph()
{
	needs_fprobe
	mkdir /run/ours /run/graph
	trace --plan "$PREPARED/plans/mkdir" --context task -o snap -- workload mkdirs 25 /run/ours
	syscall mkdirat >"$TRACING/set_graph_function"
	echo function_graph >"$TRACING/current_tracer"
	workload mkdirs 25 /run/graph
	cat "$TRACING/trace" >graph
	echo nop >"$TRACING/current_tracer"
	echo >"$TRACING/set_graph_function"
}

# usual_tree ARGUMENT...: print the commonest tree of calls. Others had an interrupt, or refilled a cache.
usual_tree()
{
	view 6,7 "$@" --flow --raw | awk '$1 == 0 { print "" } { printf "%s %s,", $1, $2 }' |
		sort | uniq -c | sort -rn | sed -n 's/^ *[0-9]* //; 1s/,/\n/gp'
}

host_a_tree_is_that_of_function_graph()
{
	usual_tree graph | sed 's/\..*//' >theirs
	usual_tree snap --helpers | sed 's/\..*//' >ours
	diff theirs ours
	echo "figure: $(grep -c . ours) calls, of which $(usual_tree snap | grep -c .) are listed by default"
	holds "$(grep -c . ours) > 100 && 3 * $(usual_tree snap | grep -c .) <= $(grep -c . ours)"
	has <(view 9 snap | head -n 1) "dfd=-100, pathname=0x" "mode=0755"
}

prepare_a_root_may_be_inlined()
{
	plan --function vfs_fsync_range,ext4_sync_file,noop_fsync,vfs_write --under vfs_fsync -o plan
}

guest_a_root_may_be_inlined()
{
	trace --plan "$PREPARED/a_root_may_be_inlined/plan" -o snap -- sh -c 'echo >/run/file; sync /run/file'
}

host_a_root_may_be_inlined()
{
	has <(view 7 snap --inline --under vfs_fsync) noop_fsync
	lacks <(view 7 snap) vfs_write
}

guest_system_calls_have_their_arguments_without_dwarf()
{
	kernel_has DEBUG_INFO_BTF || skip "the kernel has no BTF"
	kernel_has FTRACE_SYSCALLS || skip "the kernel has no trace events for system calls"
	mkdir /run/named
	KMAG_CACHE=/nonexistent trace --function "$(syscall mkdirat)" --names --format tsv -- workload mkdirs 1 /run/named >calls
	same "$(tail -n +2 calls | cut -f 9,10 | sed 's/0x[0-9a-f]*/USER/')" $'dfd=-100, pathname=USER "/run/named/0", mode=0755\t0'
}

guest_lines_go_with_calls()
{
	trace_fixture things --function fix_look --at fix_look \
		--vars 'current->comm,(u8)thing->count,((struct fix_thing *)thing)->negative' -o snap
}

host_lines_go_with_calls()
{
	same "$(view 6,7,9 snap | sed -n '1s/ thing=.*//p; 2p')" '0 fix_look
1 fix_look current->comm="workload", (u8)thing->count=8, ((struct fix_thing *)thing)->negative=-9'
	same "$(total snap calls) $(view 7 snap | wc -l)" "5 10"
	lacks <(kmag report snap --debug-dir "$LAB/fixtures" 2>&1) damaged
}
