# Bash completion for cnc. Commands and options are read from its help, so they are never stale.
_cnc() {
    local cnc=$1 word=$2 command=${COMP_WORDS[1]} choices
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$cnc" --help | awk '/^  / { print $1 }')"
    elif [[ $word == -* ]]; then
        choices="--help $("$cnc" "$command" --help 2>/dev/null | awk '/^  -/ { print $1 }')"
    elif ((COMP_CWORD == 2)) && [[ $command != new ]]; then
        compopt -o filenames -o plusdirs 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -f -X '!*.cnc' -- "$word")
        return
    else
        return 0
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _cnc cnc
