# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2016
# A flight recording whose times can be worked out by hand, and the options of record for one.
. tests/cli-lib.sh

FLIGHT=$TOP/tests/traces/snapshot/flight

test_the_system_call_of_the_trigger()
{
	same "$(rows 1,4-10 "$FLIGHT" --flow --helpers)" "1020000 0 task 0 __x64_sys_read 8000000  8
1021000 0 task 1 pipe_read 7999000 upper 
1022000 0 task 2 refill 7988000 upper 
1024000 0 task 3 schedule 7986000 upper 
1026000 0 task 4 [asleep] 7974000  
9002000 1 hardirq 2 tick 8000 upper 
9010000 1 task 2 spin_lock 10000 upper "
	kmag report "$FLIGHT" --flow >out
	has out "set off by read() taking 8.00 ms, in my reader/70 on CPU 1 at 9.020 ms" \
		"≤7.99 ms    0      refill()" "[hardirq] tick()" "takes all 11 calls" "left out 1 call "
}

test_all_calls()
{
	kmag report "$FLIGHT" --all >out
	has out "earlier   ≥1.00 µs    0  __x64_sys_read() = 8" "earlier          ?    0    pipe_read()" \
		"3.00 µs    0  __x64_sys_read() = -EAGAIN" writer/71
	same "$(rows 7 "$FLIGHT" --flow --task writer)" __x64_sys_write
	same "$(rows 7 "$FLIGHT" --flow --under refill | xargs)" "refill schedule [asleep]"
	same "$(rows 1 "$FLIGHT" --flow --time 1ms..1.01ms --function pipe_read | tail -n 1)" 1003000
	# An upper bound does not make a call slow.
	same "$(rows 7 "$FLIGHT" --flow --slower 7.98ms --function 'refill,__x64*' | xargs)" "__x64_sys_read refill"
	refuses 1 "no selected call took" kmag report "$FLIGHT" --flow --slower 7.98ms --function refill
}

# The ring of a CPU on which the task ran meanwhile has lost that turn.
test_a_missing_turn_ends_no_call()
{
	sed 's/reader\t6\t/reader\t8\t/' "$FLIGHT" >gap
	same "$(rows 1,7,9 gap --all --function '__x64_sys_read' | tail -n 2)" "1020000 __x64_sys_read lower
 __x64_sys_read lower"
}

test_calls_without_a_chain_are_marked()
{
	sed 's/\t4+1000\t/\tu2+300\tu2+300\t4+400\t/; s/steps 19/steps 21/' "$FLIGHT" >full
	same "$(rows 6,7 full --flow | sed -n 2,4p | xargs)" "1 pipe_read 2 [unchained calls] 2 refill"
}

# Under function_graph, all tail calls have one site, whether a task or an interrupt's exit makes them.
test_a_tail_call_after_an_interrupt_stays_in_its_task()
{
	cat >hooked <<-'END'
		# kmag snapshot 1
		# kernel 6.0.0-test x86_64 #1 SMP
		# chain-entries 64
		# last 1024 only
		pair 1 task do_syscall_64+0x8 __x64_sys_write vmlinux+0x108 vmlinux+0x200
		pair 2 task asm_sysvec_timer+0x8 rearm vmlinux+0x308 vmlinux+0x400
		pair 3 task [return-hook] unlock - vmlinux+0x500
		pair 4 task [return-hook] ksys_write - vmlinux+0x600
		chain 1 0 1 200 0 0
		chain 2 0 2 3000 0 0
		chain 3 0 3 3100 0 0
		chain 4 0 4 216 0 0
		steps 0 70 writer 1 1000 1+0 2+10 3+10 4+10
		# end edges 0 calls 0 dropped 0
	END
	same "$(rows 6,7 hooked --all --helpers | xargs)" "0 __x64_sys_write 1 rearm 2 unlock 1 ksys_write"
}

test_unusual()
{
	same "$(rows 1-6 "$FLIGHT" --unusual | head -n 2)" "rare 7988000 upper 2 0 pipe_read > refill > schedule > [asleep]
asleep 7974000    refill > schedule"
	same "$(rows 1,2 "$FLIGHT" --unusual | awk '$1 != "rare" { n += $2 } END { print n }')" 8000000
	has <(kmag report "$FLIGHT" --unusual) "has 299 more, and the rings time 1 of them: 3.00 µs"
	has <(kmag report "$FLIGHT" --unusual --task writer) "write() in writer/71" "no other to compare"
}

test_other_views_and_files()
{
	refuses 1 "show it with --flow or --unusual" kmag report "$FLIGHT" --errors
	refuses 1 "record with --last" kmag report "${FLIGHT%/*}/trace-of-calls" --unusual
	same "$(rows 1,2 "$FLIGHT" --function pipe_read)" "300 pipe_read"
	kmag export "$FLIGHT" --format snapshot -o again
	same "$(rows 1-10 again --all --helpers)" "$(rows 1-10 "$FLIGHT" --all --helpers)"
	kmag export "$FLIGHT" --format chrome -o chrome.json
	same "$(jq -r '.traceEvents[] | select(.name == "refill") | "\(.dur) \(.args["the duration is"])"' chrome.json)" \
		"7988 an upper bound"
}

test_damaged_rows()
{
	local edit

	for edit in 's/\t5+2000/\t5/' 's/\t5+2000/\t55+2000/' 's/\t5+2000/\tq5+2000/' 's/r-11+/r-x+/' \
		's/\t5+2000/\t5+18446744073709551615/' '/^# last/d' 's/^steps\t1/steps\t99999/'; do
		sed "$edit" "$FLIGHT" >edited
		refuses 1 "edited:" kmag report edited --flow
	done
	sed '/writer/d' "$FLIGHT" >shorter
	refuses 1 "says steps 19, but the rows add up to 15" kmag report shorter --flow
}

# Print the recording as a dying kernel does, with $1 before each line.
last_words()
{
	echo "$1 BUG: kernel NULL pointer dereference"
	awk -v margin="$1 kmag-last:" '/^([0-9]|function)/ { next }
		$1 == "chain" { NF = 7 }
		$2 == "last" { $4 = "only" }
		$2 == "end" { $0 = "# end edges 0 calls 0 dropped 0" }
		{ $1 = $1; print margin, $0 }
		$1 == "steps" { print "[   12.5] another CPU speaks" }' "$FLIGHT"
	echo "$1 Kernel panic - not syncing"
}

test_logs()
{
	local expected log

	expected=$(rows 1-10 "$FLIGHT" --all --helpers --raw)
	last_words '[   12.345678]' >dmesg
	last_words 'Jan  1 02:03:04 host kernel:' >syslog
	last_words '<2>[   12.345678][ T70]' | sed 's/$/\r/; 3s/^/\x00/' >serial
	awk '/kmag-last/ { print substr($0, 1, 30 + NR % 20); print "** replaying previous printk message **" } 1' \
		dmesg >replayed
	gzip -k dmesg
	cat dmesg dmesg >twice
	for log in dmesg syslog serial replayed dmesg.gz twice; do
		same "$(rows 1-10 $log --all --helpers --raw 2>err)" "$expected"
	done
	has err "a later recording starts here"
	has <(kmag report dmesg 2>/dev/null) "11 calls" "only its last calls are counted"
	head -n -3 dmesg >short
	refuses 1 "is cut off" kmag report short
}

test_options_of_record()
{
	refuses 2 "from 1K to 64M" kmag record --dry-run --last 10
	refuses 2 "from 1K to 64M" kmag record --dry-run --last 1G
	refuses 2 "expected slow=TIME[:SYSCALL]" kmag record --dry-run --until late
	refuses 2 "such as slow=5ms" kmag record --dry-run --until slow=0
	refuses 2 "there is no errno 'EGG'" kmag record --dry-run --until errno=EGG
	refuses 2 "there is no system call 'reed'" kmag record --dry-run --until slow=1s:reed
	refuses 2 "at most" kmag record --dry-run --until "$(seq -s , -f errno=%g 20)"
	refuses 2 "add task to --context" kmag record --dry-run --until errno=EIO --context softirq
	refuses 2 "--pairs takes no chains" kmag record --dry-run --until warning --pairs
}
