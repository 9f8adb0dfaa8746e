# Completion for arcrepro and arcrepro-filecheck. The words come from the program's own help.
_arcrepro() {
    local word=$2 previous=$3 help= choices=
    [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *' -- '* ]] && return
    if [[ $1 == *-filecheck ]]; then
        help=$("$1" --help 2>/dev/null)
    elif ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
        choices=$("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\) .*/\1/p')
    else
        help=$("$1" help "${COMP_WORDS[1]}" 2>/dev/null)
    fi
    if [[ $help && $word == -* ]]; then
        choices=$(sed -nE 's/^  (-[a-zA-Z], )?(--[a-z][a-z0-9-]*).*/\2/p' <<< "$help")
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        choices=$(sed -nE "s/^  (-., )?$previous ([^ ]+\|[^ ]+) .*/\2/p" <<< "$help" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _arcrepro arcrepro arcrepro-filecheck
