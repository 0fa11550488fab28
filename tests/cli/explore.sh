# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Tests the explorer's server with curl. pages.sh tests its pages.
. tests/cli-lib.sh
. tests/browser/lib.sh

# serve ARGUMENT...: start kmag explore. Sets URL, and ORIGIN to the URL without the token.
serve()
{
	rm -f address
	kmag explore "$@" >address 2>server.err &
	SERVER=$!
	trap 'kill $SERVER 2>/dev/null' EXIT
	wait_until test -s address
	URL=$(cat address)
	ORIGIN=$(cut -d / -f 1-3 address)
}

# Stop the server, and fail if a sanitizer has found something.
stop()
{
	trap - EXIT
	kill "$SERVER"
	wait "$SERVER"
	lacks server.err Sanitizer "runtime error"
}

# answers STATUS CURL-ARGUMENT...: the reply must have STATUS. Leaves it in "head" and "body".
answers()
{
	same "$(curl -s --noproxy '*' --path-as-is -m 60 -o body -D head -w '%{http_code}' "${@:2}")" "$1"
}

test_listens_on_loopback_only()
{
	sample >kmag.snap
	serve
	same "$(awk -v port="$(printf ':%04X$' "${ORIGIN##*:}")" '$4 == "0A" && $2 ~ port { print $2 }' \
		/proc/net/tcp* | cut -d : -f 1)" 0100007F
	refuses 1 "choose another --port" kmag explore --port "${ORIGIN##*:}"
	stop
}

test_needs_the_token_and_a_local_host()
{
	local path host first

	sample >kmag.snap
	serve
	answers 200 "$URL"
	has head "default-src 'none'" "Referrer-Policy: no-referrer"
	for path in "$ORIGIN/" "$ORIGIN/app.js" "$ORIGIN/ask/table.json" "${URL%?/}/" "${URL%?/}x/" "${URL%/}0/"; do
		answers 403 "$path"
		has body "the whole address"
	done
	for host in kmag.test localhost.kmag.test 127.0.0.1.kmag.test:80 localhost:80@kmag.test ""; do
		answers 403 -H "Host:$host" "${URL}ask/table.json"
		lacks body tcp_send
	done
	answers 200 -H "Host: localhost:8080" "${URL}ask/table.json"
	has body tcp_send
	answers 405 -d text "${URL}ask/table.json"
	stop

	first=${URL#"$ORIGIN"}
	serve
	answers 403 "$ORIGIN$first"
	stop
}

test_token_file()
{
	sample >kmag.snap
	serve --token-file token
	stop
	same "$(stat -c %a token)" 600
	serve --token-file token --filter 'net/*'
	same "$URL" "$ORIGIN/$(cat token)/?filter=net/%2A"
	stop
	chmod 644 token
	refuses 1 "others have access" kmag explore --token-file token
	refuses 1 "holds no token" kmag explore --token-file kmag.snap
}

test_options_of_reading_stay_with_the_server()
{
	serve "$TOP/tests/traces/perf/mixed" --event instructions --symmap "$TOP/tests/traces/symmap/map"
	[[ $URL == */ ]]
	answers 200 "${URL}ask/about.json"
	same "$(jq -r '.words[:3] | join(" ")' body)" "--event instructions --symmap"
	has body "1 sample of instructions"
	answers 400 "${URL}ask/table.json?event=cycles"
	has body "give --event to kmag explore"
	stop
}

test_serves_no_file_outside_the_tree()
{
	local name path

	mkdir -p tree/net tree-beside
	for name in inside dots absolute linked beside; do
		printf 'int %s(void)\n{\n\treturn private;\n}\n' $name >$name.c
	done
	mv inside.c tree/net
	mv beside.c tree-beside
	ln -s ../linked.c tree/linked.c
	chains >kmag.snap <<-EOF
		1 root inside=net/inside.c
		1 root dots=net/../../dots.c
		1 root absolute=$PWD/absolute.c
		1 root linked=linked.c
		1 root beside=../tree-beside/beside.c
	EOF
	serve --source tree
	answers 200 "${URL}ask/source.json?at=inside"
	has body "return private"
	for name in dots absolute linked beside; do
		# kmag annotate may read the source file; only the server must refuse it.
		has <(kmag annotate $name --source tree) "return private"
		answers 200 "${URL}ask/source.json?at=$name"
		has body noSource
		lacks body private
	done
	for path in dots.c ../dots.c %2e%2e/dots.c "$PWD/dots.c" tree/net/inside.c; do
		answers 404 "$URL$path"
	done
	for name in source=. vmlinux=dots.c debug-dir=. output=written.svg base=kmag.snap; do
		answers 400 "${URL}ask/graph.svg?$name"
	done
	[ ! -e written.svg ]
	stop
}

with_endless_layout()
{
	printf '%s\n' "1 root endless" "2 other quick" | chains >kmag.snap
	mock_endless_dot
	serve "$@"
}

test_slow_layout_blocks_nothing_and_ends_with_its_client()
{
	local client

	with_endless_layout --timeout 5m
	curl -s --noproxy '*' "${URL}ask/graph.json" &
	client=$!
	wait_until test -e dot.pid
	answers 200 "${URL}app.js"
	answers 200 "${URL}ask/graph.json?function=quick"
	has body '\u003csvg'
	kill -0 "$(cat dot.pid)"
	kill $client
	wait_until has_ended "$(cat dot.pid)"

	rm dot.pid
	curl -s --noproxy '*' "${URL}ask/graph.json" &
	wait_until test -e dot.pid
	stop
	wait_until has_ended "$(cat dot.pid)"
}

test_slow_layout_is_cancelled()
{
	with_endless_layout --timeout 1s
	answers 503 "${URL}ask/graph.json"
	has body "cancelled after 1" "raise --timeout"
	answers 200 "$URL"
	stop
}

test_nothing_to_serve()
{
	sample >kmag.snap
	refuses 1 "missing.snap" kmag explore missing.snap
	refuses 1 tcp_send kmag explore --function tcp_snd
	refuses 2 65535 kmag explore --port 65536
}
