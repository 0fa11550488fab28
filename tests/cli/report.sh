# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
. tests/cli-lib.sh

# functions_are and edges_are take the expected rows, separated by commas, and then options.
functions_are()
{
	same "$(sample | rows 1,2 - "${@:2}" | paste -sd ,)" "$1"
}

edges_are()
{
	same "$(sample | rows 1-3 - --by edge "${@:2}" | paste -sd ,)" "$1"
}

test_groupings()
{
	functions_are "307 lock,100 tcp_send,100 xmit,5 ext4_read"
	functions_are "307 lock" --limit 1
	functions_are "307 kernel/locking/spin.c,100 drivers/net/lo.c,100 net/ipv4/tcp.c,5 fs/ext4/file.c" --by file
	functions_are "307 kernel/locking,100 drivers/net,100 net/ipv4,5 fs/ext4" --by dir
	functions_are "407 vmlinux,100 lo_dev,5 ext4" --by module
	functions_are "505 task,7 softirq" --by context
	functions_are "465 0,47 1" --by cpu
	same "$(sample | rows 1,6 - --by site --function xmit | xargs)" "60 tcp_send+0x8 40 tcp_send+0x9"
}

test_filter()
{
	functions_are "100 tcp_send,100 xmit" --filter net
	functions_are "100 tcp_send" --filter 'net/*'
	functions_are "100 xmit" --filter /drivers
	functions_are "307 lock,100 tcp_send" --filter tcp.c,kernel/
	edges_are "300 tcp_send lock,100 sys_send tcp_send,100 tcp_send xmit" --filter ipv4
	edges_are "100 sys_send tcp_send,100 tcp_send xmit" --filter net --inside
}

test_other_selections()
{
	functions_are "5 ext4_read.isra.0" --function ext4_read --raw
	functions_are "100 xmit" --module 'lo-*'
	functions_are "100 tcp_send" --filter net --module vmlinux
	functions_are "7 lock" --context softirq,nmi
	functions_are "40 xmit,7 lock" --cpus 1-3
	edges_are "300 tcp_send lock,100 sys_send tcp_send,100 tcp_send xmit" --min-calls 100
	edges_are "300 tcp_send lock,100 sys_send tcp_send" --min-calls 100 --cpus 0
	edges_are "7 rx_action lock" --hide 'tcp_*,sys_*'
	functions_are "307 lock,100 xmit,5 ext4_read" --hide tcp_send
}

test_nothing_matches()
{
	sample >kmag.snap
	refuses 1 "nearest are: net" kmag-plot --filter nte
	refuses 1 "nearest are: tcp_send" kmag-plot --function tcp_sned
	refuses 1 "nearest are: ext4" kmag-plot --module ext3
	refuses 1 "busiest edge has 300 calls" kmag-plot --min-calls 301
	refuses 1 "--context task,softirq and --cpus 0-1" kmag-plot --context nmi
	refuses 1 "leave out one" kmag-plot --filter net --module ext4
	sed -i '3a# hooked functions tcp_*' kmag.snap
	refuses 1 "only part of the kernel was hooked" kmag-plot --function udp_send
	snapshot </dev/null >kmag.snap
	refuses 1 "holds no calls" kmag-plot
	same "$(find . -name '*.svg')" ""
}

test_formats()
{
	sample >kmag.snap
	same "$(kmag report --filter ipv4,spin)" "# Linux 6.0.0-test: 512 calls; --filter ipv4,spin
calls  function  file                   line  module
  307  lock      kernel/locking/spin.c     4  vmlinux
  100  tcp_send  net/ipv4/tcp.c            2  vmlinux"
	same "$(kmag report --by edge --format tsv | head -n 1 | cut -f 1-3)" $'calls\tcaller\tcallee'
	same "$(kmag report --format json | jq -c '[.calls, .dropped, (.rows | map(.calls) | add), .rows[0].function]')" \
		'[512,0,512,"lock"]'
}

test_order_of_rows_is_no_matter()
{
	sample >forward
	{ head -n 3 forward; sed '1,3d; $d' forward | tac; tail -n 1 forward; } >backward
	same "$(kmag report backward --by site)" "$(kmag report forward --by site)"
	same "$(kmag-plot backward -o -)" "$(kmag-plot forward -o -)"
}

test_full_disk()
{
	sample >kmag.snap
	refuses 1 "No space left" kmag report -o /dev/full
	refuses 1 "No space left" sh -c 'kmag report >/dev/full'
}
