# Sourced by lib/warm.bash when the dispatcher's answer did not come, or could not be printed.
# shellcheck shell=bash disable=SC2154 # the launcher's files share their variables

# Usage: k_give_up EXIT CODE MESSAGE HINT ARGUMENT...
k_give_up() {
  local k_arg
  for k_arg in "${@:5}"; do
    [[ $k_arg == -- ]] && break
    if [[ $k_arg == --json ]]; then
      printf '{"error":{"code":"%s","message":"%s","hint":"%s"}}\n' "$2" "$3" "$4" >&2
      exit "$1"
    fi
  done
  printf 'kanban: %s\n%s\n' "$3" "$4" >&2
  exit "$1"
}

# Releases a claim whose token could not be printed. The task would otherwise wait out its lease and lose an attempt.
k_release_claim() {
  local k_plain='^([0-9]+) ([[:graph:]]+)' k_json='"token":"([^"]+)",[^{]*[{]"id":([0-9]+)'
  if [[ ${k_chunks[0]} =~ $k_plain ]]; then
    KANBAN_BOARD=$k_board "$BASH" "$k_self" release "${BASH_REMATCH[1]}" --token "${BASH_REMATCH[2]}"
  elif [[ ${k_chunks[0]} =~ $k_json ]]; then
    KANBAN_BOARD=$k_board "$BASH" "$k_self" release "${BASH_REMATCH[2]}" --token "${BASH_REMATCH[1]}"
  fi
}

# Returns only if a JVM can safely repeat the command: it only reads, or it stores a step that has run.
k_fail() {
  if [[ $k_outcome == unknown ]]; then
    [[ $k_only_reads || $KANBAN_LAUNCHER_STEP ]] && return
    k_give_up 74 outcome_unknown "the dispatcher took this command and did not answer" \
      "The board may have changed: look before repeating this, or repeat it with a --key." "$@"
  fi
  [[ $k_verb == claim ]] && k_release_claim >/dev/null 2>&1
  # The reader closed the pipe early, as head does. That is not an error.
  [[ ($k_only_reads || $k_verb == step) && -p /dev/stdout ]] && exit "$k_text"
  [[ $k_only_reads ]] && k_give_up 75 output_lost "cannot write to stdout" "Nothing was changed." "$@"
  k_give_up 74 output_lost "cannot write to stdout" "The board may have changed: look before repeating this." "$@"
}
