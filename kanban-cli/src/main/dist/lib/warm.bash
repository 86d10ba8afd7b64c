# Sourced by bin/kanban: hands the command to the board's dispatcher, and exits with its answer. If it returns instead,
# nothing was changed, and the caller starts a JVM. Unless the output is a terminal, it starts no process.
# io.kanban.cli.warm.Conversation is the other end of the connection.
# shellcheck shell=bash disable=SC2154 # bin/kanban sets the variables that are not set here

# Sets k_board. A wrong guess is harmless, because the dispatcher declines a command that is for another board.
k_guess_board() {
  local k_arg k_previous k_above
  k_board=$KANBAN_BOARD
  for k_arg; do
    [[ $k_arg == -- ]] && break
    [[ $k_previous == --board ]] && k_board=$k_arg
    [[ $k_arg == --board=* ]] && k_board=${k_arg#*=}
    k_previous=$k_arg
  done
  [[ $k_board ]] && return
  k_above=$PWD
  until [[ -d $k_above/.kanban || $k_above -ef / || ! -d $k_above ]]; do k_above+=/..; done
  k_board=$k_above/.kanban
  [[ -d $k_board ]] || k_board=$HOME/.kanban
}

k_find_dispatcher() {
  local k_file=$k_board/dispatcher.endpoint k_its_build k_stat
  [[ -f $k_file && -O $k_file && -s $k_board/board.db ]] || return
  read -r k_its_build k_pid k_port k_our_secret k_its_secret <"$k_file" || return
  [[ $k_its_build == "$k_build" ]] && kill -0 "$k_pid" || return
  # Skip a suspended dispatcher: the kernel would accept the connection, and we would wait for the whole timeout.
  read -r k_stat <"/proc/$k_pid/stat"
  [[ ${k_stat##*) } != [TtZ]* ]]
}

# Usage: k_receive SECONDS BYTES. Sets k_bytes.
k_receive() {
  if ((BASH_VERSINFO[0] * 10 + BASH_VERSINFO[1] >= 41)); then
    IFS='' read -r -t "$1" -N "$2" k_bytes <&9
  else
    IFS='' read -r -t "$1" -d '' -n "$2" k_bytes <&9
  fi
}

# Talks on descriptor 9, and sets k_outcome to "unsent", "declined", "unknown" or an exit code.
k_converse() {
  local LC_ALL=C k_patience k_name k_variables=() k_kind k_number k_bytes

  printf %s "$k_our_secret" >&9 || return
  k_receive 1 32 && [[ $k_bytes == "$k_its_secret" ]] || return
  read -r -t 1 k_patience <&9 || return

  # bash makes this value up when the caller has no TERM.
  [[ $TERM == dumb ]] && ! compgen -e -X '!TERM' >/dev/null && unset TERM
  for k_name in "${!KANBAN_@}" HOME USER TZ TERM NO_COLOR COLUMNS LINES; do
    [[ ${!k_name} ]] && k_variables+=("$k_name=${!k_name}")
  done
  k_outcome=unknown
  printf '%s\0' "$PWD" "$k_terminals" "$k_window" "${#k_variables[@]}" "${k_variables[@]}" "$#" "$@" >&9

  # Read the whole answer before printing any, so that a slow reader of our output does not hold up the dispatcher.
  while read -r -t "$k_patience" k_kind k_number <&9; do
    if [[ $k_kind == end ]]; then
      k_outcome=$k_number
      return
    fi
    k_bytes=
    ((k_number == 0)) || k_receive "$k_patience" "$k_number" || return
    k_streams+=("$k_kind")
    k_chunks+=("$k_bytes")
  done
}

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

k_print_answer() {
  local k_index k_format
  for k_index in "${!k_chunks[@]}"; do
    # A variable cannot hold a NUL byte, so an empty chunk stands for one.
    k_format=%s
    [[ ${k_chunks[k_index]} ]] || k_format='%s\0'
    # shellcheck disable=SC2059 # the format is one of the two above
    printf "$k_format" "${k_chunks[k_index]}" 1>&"${k_streams[k_index]}" 2>/dev/null || [[ ${k_streams[k_index]} == 2 ]] || return
  done
}

# Releases a claim whose token could not be printed. The task would otherwise wait out its lease and lose an attempt.
k_release_claim() {
  local k_plain='^([0-9]+) ([[:graph:]]+)' k_json='"token":"([^"]+)",[^{]*[{]"id":([0-9]+)'
  if [[ ${k_chunks[0]} =~ $k_plain ]]; then
    "$BASH" "$k_self" release "${BASH_REMATCH[1]}" --token "${BASH_REMATCH[2]}" --board "$k_board"
  elif [[ ${k_chunks[0]} =~ $k_json ]]; then
    "$BASH" "$k_self" release "${BASH_REMATCH[2]}" --token "${BASH_REMATCH[1]}" --board "$k_board"
  fi
}

k_guess_board "$@"
k_find_dispatcher 2>/dev/null || return

k_outcome=unsent k_window='' k_streams=() k_chunks=() k_only_reads=''
[[ $k_verb == show || $k_verb == stats ]] && k_only_reads=1
[[ $k_only_reads && -t 1 ]] && k_window=$(stty size 2>/dev/null </dev/tty)

trap '' PIPE
{ k_converse "$@" 9<>"/dev/tcp/127.0.0.1/$k_port"; } 2>/dev/null
case $k_outcome in
  unsent | declined) ;;
  unknown)
    [[ $k_only_reads ]] || k_give_up 74 outcome_unknown "the dispatcher took this command and did not answer" \
      "The board may have changed: look before repeating this, or repeat it with a --key." "$@"
    ;;
  *)
    k_print_answer && exit "$k_outcome"
    [[ $k_verb == claim ]] && k_release_claim >/dev/null 2>&1
    [[ $k_only_reads ]] || k_give_up 74 output_lost "cannot write to stdout" \
      "The board may have changed: look before repeating this." "$@"
    # The reader closed the pipe early, as head does. That is not an error.
    [[ -p /dev/stdout ]] && exit "$k_outcome"
    k_give_up 75 output_lost "cannot write to stdout" "Nothing was changed." "$@"
    ;;
esac
trap - PIPE
