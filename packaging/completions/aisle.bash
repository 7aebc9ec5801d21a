# Completion for bash. The program knows its own commands and options: see `aisle help complete`.

_aisle() {
    local word previous='' words=() answer=()

    # Bash splits `--listen=host:80` at the = and the colon, and the program wants it whole.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ ${#words[@]} -gt 0 && -n $word && ($word == [=:] || $previous == [=:]) ]]; then
            words[-1]+=$word
        else
            words+=("$word")
        fi
        previous=$word
    done

    mapfile -t answer < <(command aisle complete -- "${words[@]}" 2>/dev/null)
    case ${answer[0]-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    esac
    answer=("${answer[@]:1}")
    COMPREPLY=("${answer[@]%%$'\t'*}")
}

complete -F _aisle aisle
