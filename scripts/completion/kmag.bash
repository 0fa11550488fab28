# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Completion for bash. "kmag --complete" prints the candidates, or :files, :dirs or :command.

_kmag()
{
	local line=${COMP_LINE:0:COMP_POINT} words i

	# Split the line here, since COMP_WORDS is also split at "=" and ":".
	read -ra words <<<"$line"
	[[ $line != *[[:blank:]] ]] || words+=("")
	mapfile -t COMPREPLY < <("$1" --complete "${words[@]:1}" 2>/dev/null)

	case ${COMPREPLY[0]:-} in
	:files) COMPREPLY=() && compopt -o default ;;
	:dirs) COMPREPLY=() && compopt -o dirnames ;;
	:command)
		COMPREPLY=()
		for i in "${!COMP_WORDS[@]}"; do
			[ "${COMP_WORDS[i]}" != -- ] || break
		done
		if declare -F _command_offset >/dev/null; then
			_command_offset $((i + 1))
		else
			compopt -o default
		fi
		;;
	esac
}

complete -F _kmag kmag kmag-plot
