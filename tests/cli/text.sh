# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# No output may interpret a name from a trace as markup or code.
. tests/cli-lib.sh

# Quotes, markup, a format, a command, an escape of dot's, and the separator of folded stacks.
# shellcheck disable=SC2016 # nothing here is to be expanded
ODD='"'\''\N</script>]]>&lt;%s%n`touch${IFS}ran`;{_^@'

# The sample trace, with ODD at the end of each name.
odd_trace()
{
	local text name

	text=$(<"$TOP/tests/traces/snapshot/trace-of-calls")
	for name in lookup $'\tname' state OPEN $'\tfile' namei.c swapper root optimised; do
		text=${text//"$name"/"$name${ODD//\\/\\x5c}"}
	done
	printf '%s\n' "${text/"# duration"/"# scope scope$ODD"$'\n'"# warning warning$ODD"$'\n# duration'}"
}

json_text()
{
	jq -r '.. | (strings, (objects | keys[]))' "$1"
}

test_chrome_keys_and_values()
{
	odd_trace >kmag.snap
	kmag export -o out.trace
	json_text out.trace >text
	has text {lookup,name,state,OPEN,file,swapper,root,optimised,scope,warning}"$ODD"
	same "$(jq -r --arg key "name$ODD" '.traceEvents[].args[$key] // empty' out.trace)" '"/a b"'
}

test_chrome_keeps_variables_of_one_name()
{
	sed 's/^variable\tvariable\tflags/variable\tvariable\tfile/; s/\tvariable\tname\t/\tvariable\ton\\x20CPU\t/' \
		"$TOP/tests/traces/snapshot/trace-of-calls" >kmag.snap
	kmag export -o out.trace
	same "$(jq -c '[.traceEvents[] | select(.ph == "X") | .args][:2][]' out.trace)" \
		'{"on CPU":0,"on CPU (1)":"\"/a b\"","return":"-ENOENT"}
{"on CPU":0,"file":"#1","file (2)":"<optimised out>","return":"-EACCES"}'
}

test_tables_and_exports()
{
	local view

	odd_trace >kmag.snap
	for view in --flow --times --errors --changes --points --tree --by=site; do
		kmag report "$view" --format json >out.json
		json_text out.json >text
		has text "lookup$ODD" "scope$ODD"
		kmag report "$view" --format tsv >out.tsv
		has out.tsv "lookup$ODD"
		same "$(awk -F '\t' '{ print NF }' out.tsv | sort -u | wc -l)" 1
	done
	kmag export -o out.json
	json_text out.json >text
	has text {lookup,namei.c,scope,warning}"$ODD"
	kmag export -o out.callgrind
	has out.callgrind {lookup,namei.c,scope}"$ODD"
	kmag export -o out.pb.gz
	gzip -dc out.pb.gz | tr -c '[:print:]' '\n' >text
	has text {lookup,namei.c,scope}"$ODD"
	kmag export -o out.folded
	same "$(awk -F ';' '{ print NF }' out.folded | sort -n | tail -n 1)" 4
	kmag export -o again.snap
	same "$(kmag report again.snap --flow --changes)" "$(kmag report --flow --changes)"
}

# gnuplot's charts write the ">" of "]]>" as \x3e, like an unprintable byte.
test_pictures_and_the_page()
{
	local name

	odd_trace >kmag.snap
	kmag plot -o graph.svg --histogram bars.svg --flame flame.svg --latency latency.svg --history history.svg
	for name in graph bars flame latency; do
		svg_text $name.svg | sed 's/]]\\x3e/]]>/g' >text
		has text {lookup,scope,warning}"$ODD"
	done
	svg_text history.svg | sed 's/]]\\x3e/]]>/g' >text
	has text {state,OPEN,file,root}"$ODD"
	kmag plot -o page.html
	same "$(grep -o '</script>' page.html | wc -l)" 2
	sed -n 's|^<script id="data"[^>]*>\(.*\)</script>$|\1|p' page.html >data.json
	json_text data.json >text
	has text {lookup,namei.c,scope}"$ODD"
	[ ! -e ran ]
}

test_a_kernels_name_survives_a_snapshot()
{
	sample | sed 's/6.0.0-test/6.0\\x20beta/; s/anchor start_kernel/anchor start\\x20here/' >first
	kmag export first -o second.snap
	same "$(kmag report second.snap --format json | jq -r .kernel)" "6.0 beta"
	has second.snap '# anchor start\x20here'
}

# In folded stacks "_[k]" marks the kernel's frames, and a lone dash divides two stacks.
test_a_programs_frame_is_no_mark_in_folded_stacks()
{
	printf 'sh 1 1.0: cycles:\n\tffffffff81000010 f ([kernel.kallsyms])\n\t10 g_[k] (/bin/sh)\n\t10 - (/bin/sh)\n\n' >trace
	same "$(kmag export trace --format folded)" 'sh;\x2d;g_[k\x5d;f_[k] 1'
}
