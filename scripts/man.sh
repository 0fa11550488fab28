#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
#
# man.sh KMAG PAGE: print the man page for docs/man/PAGE. That file has the prose and the
# examples; the name, synopsis and options come from the --help of the program KMAG.
set -euo pipefail

kmag=$1
page=$2
name=${page%.*}
verb=${name#kmag-}
text=docs/man/$page
version=$("$kmag" --version)

# Escape plain text for roff, in which a bare "-" is a hyphen and not a minus sign.
quote()
{
	sed 's/\\/\\e/g; s/-/\\-/g; s/^[.'\'']/\\\&&/'
}

verb_head()
{
	local usage summary

	{ read -r _ usage && read -r _ && read -r summary; } <<<"$help"
	printf '.SH NAME\n%s \\- %s\n' "$name" "$(quote <<<"${summary,}" | sed 's/\.$//')"
	printf '.SH SYNOPSIS\n\\fBkmag %s\\fR%s\n' "$verb" "$(quote <<<"${usage#kmag "$verb"}")"
}

# Convert --help output to roff. Each of its lines is a title, an item, an item with its text,
# or the text of the previous item.
items()
{
	quote | sed -E '
		/^$/d
		s/^([A-Z].*):$/.SS \1/
		s/^  ([^ ]+( [^ ]+)*)  +(.*)/.TP\n\\fB\1\\fR\n\3/
		s/^  ([^ ].*)/.TP\n\\fB\1\\fR/
		s/^ +//'
}

echo ".TH ${name^^} ${page##*.} $(date -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}" +%F) \"$version\""
echo .ad l
echo .nh
if [ "$name" != kmag ]; then
	help=$("$kmag" "$verb" --help)
	verb_head
fi
while IFS= read -r line; do
	case $line in
	.EX)
		printf '.PP\n.RS 4\n.EX\n'
		sed '/^\.EE$/Q' | quote
		printf '.EE\n.RE\n.PP\n'
		;;
	'.SH EXAMPLES')
		if [ "$name" != kmag ]; then
			echo .SH OPTIONS
			tail -n +4 <<<"$help" | items
		elif [ "$page" = kmag.1 ]; then
			echo .SH VERBS
			"$kmag" --help | grep '^  ' | items
		fi
		echo "$line"
		;;
	*) echo "${line//--/\\-\\-}" ;;
	esac
done <"$text"
printf '.SH SEE ALSO\n'
[ "$page" = kmag.1 ] || echo '.BR kmag (1),'
[ "$page" = kmag.4 ] || echo '.BR kmag (4),'
printf '%s\n' 'and the manual in the directory \fIshare/doc/kmag\fR.'
