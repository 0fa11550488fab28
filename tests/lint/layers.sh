#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# layers.sh OBJECT_DIR SOURCE_DIR FOLDER...
#
# Fail if files under SOURCE_DIR use each other in a circle, or if a file uses one in a
# later FOLDER than its own. A file uses the headers that it includes, and the files that
# define the symbols that its object in OBJECT_DIR needs. A subfolder counts as its folder,
# and a file directly in SOURCE_DIR is listed by its own name.
set -euo pipefail

objects=$(realpath "$1")
cd "$2"
shift 2

# One fact on each line: "FILE exists", "FILE includes HEADER", "FILE needs|defines SYMBOL".
facts()
{
	local file

	find . -name '*.[chS]' -printf '%P\n' | sort | while read -r file; do
		echo "$file exists"
		sed -nE "s|^\s*#\s*include\s*\"([^\"]+)\".*|$file includes \1|p" "$file"
		if [[ $file != *.h && -e $objects/${file%.?}.o ]]; then
			nm -gP "$objects/${file%.?}.o" |
				awk -v file="$file" '{ print file, ($2 == "U" ? "needs" : "defines"), $1 }'
		fi
	done
}

facts | awk -v order="$*" '
	function folder(file) { sub("/.*", "", file); return file }
	function finding(text) { print text; failed = 1 }

	function use(file, used, how) {
		if (used == file || (file, used) in known)
			return
		known[file, used] = how
		uses[file] = uses[file] " " used
		if (rank[folder(used)] > rank[folder(file)])
			finding(file " uses " used " (" how "), which is in a later folder")
	}

	# Depth first. path[] holds the files that lead to this one.
	function visit(file, depth,    n, i, used, circle) {
		path[depth] = file
		if (file in depth_of) {
			for (i = depth_of[file]; i < depth; i++)
				circle = circle path[i] " -(" known[path[i], path[i + 1]] ")-> "
			finding("circle: " circle file)
		} else if (!(file in done)) {
			depth_of[file] = depth
			n = split(uses[file], used, " ")
			for (i = 1; i <= n; i++)
				visit(used[i], depth + 1)
			delete depth_of[file]
			done[file] = 1
		}
	}

	BEGIN { for (i = split(order, folders, " "); i; i--) rank[folders[i]] = i }
	$2 == "exists" { files[++nr_files] = $1; exists[$1] = 1 }
	$2 == "defines" { owner[$3] = $1; has_symbols = 1 }
	$2 == "needs" || $2 == "includes" { wants[++nr_wants] = $0 }

	END {
		if (!has_symbols)
			finding("no object file was found")
		for (i = 1; i <= nr_files; i++)
			if (!rank[folder(files[i])])
				finding(files[i] " is in none of the folders: " order)
		for (i = 1; i <= nr_wants; i++) {
			split(wants[i], want, " ")
			beside = want[1]
			sub("[^/]*$", want[3], beside)
			while (sub("[^/.]+/\\.\\./", "", beside))
				continue
			if (want[2] == "needs" && want[3] in owner)
				use(want[1], owner[want[3]], want[3])
			else if (want[2] == "includes" && (beside in exists || want[3] in exists))
				use(want[1], beside in exists ? beside : want[3], "#include")
		}
		for (i = 1; i <= nr_files; i++)
			visit(files[i], 1)
		exit failed
	}'
