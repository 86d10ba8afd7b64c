#compdef kanban

# For a command, sets its subcommands (verbs), its options (flags), those of them that need a value (valued), and what
# its first arguments name on the board (takes), with how many of them do (most).
_kanban_table() {
    case $1 in
# @TABLE@
    esac
}

# Usage: _kanban_names KIND. Offers names from the board, or files if none fits.
_kanban_names() {
    local -a names
    local program=${${(Q)words[1]}/#\~/$HOME} start=${(Q)PREFIX}
    names=(${(f)"$($program completion --list $1 --prefix=$start ${board:+--board=$board} 2>/dev/null)"})
    compadd -- $names || _files
}

_kanban() {
    local current=${words[CURRENT]} previous=${words[CURRENT-1]}
    local chosen='' verbs='' flags='' valued='' takes='' most=0 given=0 board='' offers='' kind='' word i
    if [[ $current == --*=* ]]; then
        previous=${current%%=*} current=${current#*=}
        compset -P 1 '*='
    fi
    _kanban_table ''
    for ((i = 2; i < CURRENT; i++)); do
        word=${words[i]}
        if [[ $word == -- ]]; then
            shift $i words
            ((CURRENT -= i))
            _normal
            return
        elif [[ ${words[i-1]} == --board || $word == --board=* ]]; then
            board=${${(Q)${word#--board=}}/#\~/$HOME}
        elif [[ $word == -* || " $valued " == *" ${words[i-1]} "* ]]; then
            continue
        elif [[ " $verbs " == *" $word "* ]]; then
            chosen=${chosen:+$chosen }$word
            _kanban_table "$chosen"
        else
            given=$((given + 1))
        fi
    done
    case "${chosen}:${previous}:${current}" in
        *:*:-*) offers=$flags ;;
        *:--board:*) ;;
        *:--status:*) offers='@STATUSES@' ;;
        *:--workspace:*) offers='scratch worktree worktree:parents' ;;
        *:--journal-mode:* | journal-mode:journal-mode:*) offers='wal delete' ;;
        graph:--format:*) offers='dot mermaid' ;;
        export:--format:*) offers='jsonl csv' ;;
        *:--format:*) offers='@FORMATS@' ;;
        completion:completion:*) offers='bash zsh' ;;
        *:--batch:* | *:--in-batch:*) kind=batches ;;
        *:--lane:* | *:--in-lane:* | *:--to-lane:*) kind=lanes ;;
        *:--after:* | *:--after-any:* | *:--task:*) kind=keys ;;
        *)
            if [[ " $valued " != *" $previous "* ]]; then
                offers=$verbs
                ((given < most)) && kind=$takes
            fi
            ;;
    esac
    if [[ -n $kind ]]; then
        _kanban_names $kind
    elif [[ -n $offers ]]; then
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
