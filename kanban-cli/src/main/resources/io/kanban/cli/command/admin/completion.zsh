#compdef kanban

_kanban_table() {
    case $1 in
# @TABLE@
    esac
}

_kanban() {
    local current=${words[CURRENT]} previous=${words[CURRENT-1]}
    local chosen='' verbs='' flags='' offers='' word i
    _kanban_table ''
    for ((i = 2; i < CURRENT; i++)); do
        word=${words[i]}
        if [[ $word == -- ]]; then
            shift $i words
            ((CURRENT -= i))
            _normal
            return
        elif [[ ${words[i-1]} != --board && " $verbs " == *" $word "* ]]; then
            chosen=${chosen:+$chosen }$word
            _kanban_table "$chosen"
        fi
    done
    case "${chosen}:${previous}:${current}" in
        *:*:-*) offers=$flags ;;
        *:--board:*) ;;
        *:--status:*) offers='@STATUSES@' ;;
        *:--workspace:*) offers='scratch worktree' ;;
        *:--journal-mode:* | journal-mode:journal-mode:*) offers='wal delete' ;;
        graph:--format:*) offers='dot mermaid' ;;
        import:--format:*) offers='jsonl json csv hermes' ;;
        export:--format:*) offers='jsonl csv' ;;
        completion:completion:*) offers='bash zsh' ;;
        *) offers=$verbs ;;
    esac
    if [[ -n $offers ]]; then
        compadd -- ${=offers}
    else
        _files
    fi
}

# Loaded from fpath, this file is the body of _kanban itself.
if [[ ${funcstack[1]} == _kanban ]]; then
    _kanban "$@"
else
    (( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }
    compdef _kanban kanban
fi
