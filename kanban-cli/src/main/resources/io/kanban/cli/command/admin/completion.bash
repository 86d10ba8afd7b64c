# kanban completion for bash

# For a command, sets its subcommands (verbs), its options (flags), those of them that need a value (valued), and what
# its first arguments name on the board (takes), with how many of them do (most).
_kanban_table() {
    case $1 in
# @TABLE@
    esac
}

# Sets typed to the words up to the cursor. bash splits them at : = and @, which the names of batches often hold.
_kanban_words() {
    local rest=${COMP_LINE-} word i
    typed=()
    [[ $rest ]] && rest=${rest:0:${COMP_POINT-${#rest}}}
    for ((i = 0; i <= COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]-}
        if ((i > 0)) && [[ $rest && $rest != [[:space:]]* ]]; then
            typed[${#typed[@]} - 1]+=$word
        else
            typed+=("$word")
        fi
        rest=${rest#*"$word"}
    done
}

# Usage: _kanban_unquoted TEXT. Sets plain.
_kanban_unquoted() {
    plain=${1#[\"\']}
    plain=${plain%[\"\']}
    [[ $1 == [\"\']* ]] || plain=${plain//\\/}
}

# Usage: _kanban_names KIND. Offers names from the board. They are anybody's text, so each is quoted for the shell.
_kanban_names() {
    local plain kept name reply
    # bash replaces only the part of the word after its last separator.
    _kanban_unquoted "${current%"$replaced"}"
    kept=$plain
    _kanban_unquoted "$current"
    while IFS= read -r name; do
        reply=${name#"$kept"}
        if [[ $current == [\"\']* ]]; then
            [[ $reply == *[\"\'\\\$\`!]* ]] && continue
        elif [[ $reply ]]; then
            printf -v reply %q "$reply"
        fi
        COMPREPLY+=("$reply")
    done < <("${typed[0]/#\~/$HOME}" completion --list "$1" "--prefix=$plain" ${board:+"--board=$board"} 2>/dev/null)
}

_kanban() {
    local typed current previous replaced plain
    local chosen='' verbs='' flags='' valued='' takes='' most=0 given=0 board='' offers='' word i last
    COMPREPLY=()
    _kanban_words
    last=$((${#typed[@]} - 1))
    current=${typed[last]} previous=${typed[last - 1]}
    if [[ $current == --*=* ]]; then
        previous=${current%%=*} current=${current#*=}
    fi
    replaced=${2-$current}
    _kanban_table ''
    for ((i = 1; i < last; i++)); do
        word=${typed[i]}
        if [[ $word == -- ]]; then
            return
        elif [[ ${typed[i - 1]} == --board || $word == --board=* ]]; then
            _kanban_unquoted "${word#--board=}"
            board=${plain/#\~/$HOME}
        elif [[ $word == -* || " $valued " == *" ${typed[i - 1]} "* ]]; then
            continue
        elif [[ " $verbs " == *" $word "* ]]; then
            chosen=${chosen:+$chosen }$word
            _kanban_table "$chosen"
        else
            given=$((given + 1))
        fi
    done
    case $chosen:$previous:$current in
        *:*:-*) offers=$flags ;;
        *:--board:*) ;;
        *:--status:*) offers='@STATUSES@' ;;
        *:--workspace:*) offers='scratch worktree worktree:parents' ;;
        *:--journal-mode:* | journal-mode:journal-mode:*) offers='wal delete' ;;
        graph:--format:*) offers='dot mermaid' ;;
        export:--format:*) offers='jsonl csv' ;;
        *:--format:*) offers='@FORMATS@' ;;
        completion:completion:*) offers='bash zsh' ;;
        *:--batch:* | *:--in-batch:*) _kanban_names batches ;;
        *:--lane:* | *:--in-lane:* | *:--to-lane:*) _kanban_names lanes ;;
        *:--after:* | *:--after-any:* | *:--task:*) _kanban_names keys ;;
        *)
            if [[ " $valued " != *" $previous "* ]]; then
                offers=$verbs
                ((given < most)) && _kanban_names "$takes"
            fi
            ;;
    esac
    for word in $offers; do
        if [[ $word == "$current"* ]]; then
            COMPREPLY+=("${word#"${current%"$replaced"}"}")
        fi
    done
}

complete -o default -F _kanban kanban
