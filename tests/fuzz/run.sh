#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# run.sh MINUTES PARSER...: "make fuzz" builds for it. The corpus grows in build/fuzz/PARSER.
# Once a finding is fixed, put it among the seeds as found-*, where "make test" reads it.
set -euo pipefail
cd "$(dirname "$0")/../.."

for parser in "${@:2}"; do
	out=build/fuzz/$parser
	mkdir -p "$out/corpus"
	# tests/traces holds only formats that kmag reads as a file; other seeds are in tests/fuzz.
	seeds=tests/traces/$parser
	[[ -d $seeds ]] || seeds=tests/fuzz/$parser
	longest=$(find "$seeds" -type f -printf '%s\n' | sort -n | tail -n 1)
	# Interned strings are never freed, so memory grows with the run, not with one input.
	if ! "build/fuzz/bin/$parser" -max_total_time=$(($1 * 60)) -max_len=$((longest + 8192)) -timeout=30 \
		-rss_limit_mb=0 -malloc_limit_mb=1024 -artifact_prefix="$out/" \
		"$out/corpus" "$seeds" 2>"$out/log"; then
		tail -n 60 "$out/log"
		exit 1
	fi
	echo "$parser: $(tail -n 1 "$out/log"), and no finding"
done
