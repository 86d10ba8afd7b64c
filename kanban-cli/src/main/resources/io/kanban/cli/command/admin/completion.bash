# kanban completion for bash

_kanban_table() {
    case $1 in
# @TABLE@
    esac
}

_kanban() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}
    local chosen='' verbs='' flags='' offers word i
    COMPREPLY=()
    _kanban_table ''
    for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ $word == -- ]]; then
            return
        elif [[ ${COMP_WORDS[i-1]} != --board && " $verbs " == *" $word "* ]]; then
            chosen=${chosen:+$chosen }$word
            _kanban_table "$chosen"
        fi
    done
    case $chosen:$previous:$current in
        *:*:-*) offers=$flags ;;
        *:--board:*) return ;;
        *:--status:*) offers='@STATUSES@' ;;
        *:--workspace:*) offers='scratch worktree' ;;
        *:--journal-mode:* | journal-mode:journal-mode:*) offers='wal delete' ;;
        graph:--format:*) offers='dot mermaid' ;;
        import:--format:*) offers='jsonl json csv hermes' ;;
        export:--format:*) offers='jsonl csv' ;;
        completion:completion:*) offers='bash zsh' ;;
        *) offers=$verbs ;;
    esac
    for word in $offers; do
        if [[ $word == "$current"* ]]; then
            COMPREPLY+=("$word")
        fi
    done
}

complete -o default -F _kanban kanban
