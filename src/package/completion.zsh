#compdef arcrepro arcrepro-filecheck
# The words come from the program's own help.
local program=$words[1] help
local -a choices
if [[ $program == *-filecheck ]]; then
    help=$($program --help 2>/dev/null)
elif ((CURRENT == 2)) || [[ $words[CURRENT-1] == help ]]; then
    choices=(${(f)"$($program --help | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\)  */\1:/p')"})
    _describe command choices
    return
else
    help=$($program help $words[2] 2>/dev/null)
fi
if [[ $PREFIX == -* ]]; then
    choices=(${(f)"$(sed -nE 's/^  (-[a-zA-Z], )?(--[a-z][a-z0-9-]*).*  ([^ ].*)/\2:\3/p' <<< $help)"})
elif [[ $words[CURRENT-1] =~ '^--[a-z-]+$' ]]; then
    choices=(${(s:|:)"$(sed -nE "s/^  (-., )?$words[CURRENT-1] ([^ ]+\|[^ ]+) .*/\2/p" <<< $help)"})
fi
if (($#choices)); then _describe option choices; else _files; fi
