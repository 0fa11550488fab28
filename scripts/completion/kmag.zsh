#compdef kmag kmag-plot
# SPDX-License-Identifier: GPL-2.0-only
# Completion for zsh. "kmag --complete" prints the candidates, or :files, :dirs or :command.

local -a found
found=(${(f)"$(${words[1]} --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})

[[ $PREFIX == --*=* ]] && compset -P 1 '*='
case $found[1] in
:files) _files ;;
:dirs) _files -/ ;;
:command)
	local dashes=${words[(i)--]}
	shift $dashes words
	(( CURRENT -= dashes ))
	_normal
	;;
*) compadd -a found ;;
esac
