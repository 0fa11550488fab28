# SPDX-License-Identifier: GPL-2.0-only
#
# awk -v header=TEXT -f function-graph.awk anchor sites graph second_pass=1 graph
#
# From one run under both the function tracer ("sites") and function_graph, write for each
# workload what kmag's hook would have seen (NAME.snap) and who really called (NAME.truth).
#
# function_graph nests a tail callee under the function that jumped. The callee's site then reads
# return_to_handler; without function_graph it would be the site of the function that jumped.

# Parse an address's low 32 bits, which is as much as awk holds exactly.
function hex(s,    i, n) {
	sub(/^0x/, "", s)
	for (i = length(s) > 8 ? length(s) - 7 : 1; i <= length(s); i++)
		n = n * 16 + index("0123456789abcdef", substr(s, i, 1)) - 1
	return n
}

function location(address,    distance) {
	distance = (address - anchor + 3 * 2 ^ 31) % 2 ^ 32 - 2 ^ 31
	return sprintf("vmlinux%s0x%x", distance < 0 ? "-" : "+", distance < 0 ? -distance : distance)
}

function source_name(name) {
	sub(/\..*/, "", name)
	return name
}

FILENAME == "anchor" { anchor = hex($2); next }
/^#/ { next }

# ... 12.345678: callee+0x4/0x20 <address> <-caller+0x1b/0x40 <address>
FILENAME == "sites" {
	at = index($0, ": ")
	time = substr($0, 1, at - 1)
	sub(/.* /, "", time)
	$0 = substr($0, at + 2)
	split($1, callee, /[+\/]/)
	n = ++seen[callee[1]]
	times[callee[1], n] = time + 0
	# Modules are left out.
	if (NF != 4)
		next
	gsub(/<-|[<>]/, "")
	split($3, caller, /[+\/]/)
	entries[callee[1], n] = location(hex($2) - hex(callee[2]))
	sites[callee[1], n] = caller[1] == "return_to_handler" ? "tail" : caller[1] "+" caller[2] "\t" location(hex($4))
	# After a call that never returns, the tracer names the next function.
	if (caller[1] != "return_to_handler" && (caller[2] == "0x0" || caller[1] ~ /^__(pfx|cfi)_/))
		sites[callee[1], n] = ""
	next
}

# 12.345678 |  1)  task-123  |  duration  |    callee() {
/\(\)|\]\(\)/ && split($0, column, "|") == 4 && column[4] !~ /^ *}/ {
	task = column[2]
	gsub(/.*-| /, "", task)
	depth = match(column[4], /[^ ]/)
	name = substr(column[4], depth)
	sub(/[ (].*/, "", name)

	# The first pass learns which tracer writes first, from the functions that ran once.
	time = column[1] + 0
	if (!second_pass) {
		if (seen[name] == 1)
			sites_later += (times[name, 1] > time) - (times[name, 1] < time)
		next
	}
	# That order says whether the same call in the other trace is the next or the previous one
	# of that name. The clock stands still in an interrupt that arrives while an event is
	# written.
	n = used[name] ? used[name] + (time == used_at[name]) : 1
	while (n < seen[name] && (sites_later > 0 ? times[name, n] < time : times[name, n + 1] <= time))
		n++
	used[name] = n
	used_at[name] = time

	site = sites[name, n] == "tail" ? site_at[task, depth - 2] : sites[name, n]
	parent = name_at[task, depth - 2]
	site_at[task, depth] = site
	name_at[task, depth] = name

	if (name == "fix_rare")
		marks++
	if (marks < 1 || marks > 3 || site == "")
		next
	split(site, part, /[+\t]/)
	if (parent == "")
		parent = part[1]
	split(site, part, "\t")
	rows[marks, "0\ttask\t" part[1] "\t" name "\t" part[2] "\t" entries[name, n]]++
	if (name !~ /\.part\./ || source_name(name) != source_name(parent))
		truth[marks, source_name(parent) "\t" source_name(name)]++
}

END {
	split("tcp files forks", loads, " ")
	for (i = 1; i <= 3; i++)
		print header >(loads[i] ".snap")
	for (key in rows) {
		split(key, part, SUBSEP)
		print rows[key] "\t" part[2] >(loads[part[1]] ".snap")
		edges[part[1]]++
		calls[part[1]] += rows[key]
	}
	for (i = 1; i <= 3; i++)
		print "# end edges", edges[i] + 0, "calls", calls[i] + 0, "dropped 0" >(loads[i] ".snap")
	for (key in truth) {
		split(key, part, SUBSEP)
		print part[2] "\t" truth[key] >(loads[part[1]] ".truth")
	}
}
