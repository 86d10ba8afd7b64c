# Sourced by bin/kanban: hands the command to the board's dispatcher, and exits with its answer. If it returns instead,
# the caller starts a JVM. bash reads every line of this at each command, so what few commands need is in lib/warm/.
# io.kanban.cli.warm.Conversation is the other end of the connection.
# shellcheck shell=bash disable=SC2154,SC2034 source-path=SCRIPTDIR # the launcher's files share their variables

# Sets k_states to the folders where the board's dispatcher may be. It declines a command that is for another board.
k_guess_board() {
  local k_arg k_previous k_above
  k_board=$KANBAN_BOARD
  for k_arg; do
    [[ $k_arg == -- ]] && break
    [[ $k_previous == --board ]] && k_board=$k_arg
    [[ $k_arg == --board=* ]] && k_board=${k_arg#*=}
    k_previous=$k_arg
  done
  if [[ $k_board == *://* ]]; then
    source "$k_lib/warm/postgres.bash"
    return
  elif [[ ! $k_board ]]; then
    k_above=$PWD
    until [[ -d $k_above/.kanban || $k_above -ef / || ! -d $k_above ]]; do k_above+=/..; done
    k_board=$k_above/.kanban
    [[ -d $k_board ]] || k_board=$HOME/.kanban
  fi
  [[ -s $k_board/board.db ]] && k_states=("$k_board")
}

k_find_dispatcher() {
  local k_file=$k_state/dispatcher.endpoint k_its_build k_stat
  [[ -f $k_file && -O $k_file ]] || return
  read -r k_its_build k_pid k_port k_our_secret k_its_secret <"$k_file" || return
  [[ $k_its_build == "$k_build" ]] && kill -0 "$k_pid" || return
  # Skip a suspended dispatcher: the kernel would accept the connection, and we would wait for the whole timeout.
  read -r k_stat <"/proc/$k_pid/stat"
  [[ $k_stat != *') '[TtZ]' '* ]]
}

# Talks on descriptor 9, and sets k_outcome to "unsent", "unknown" or the kind of the last frame, whose text is k_text.
k_converse() {
  local LC_ALL=C k_patience k_name k_variables=() k_head k_exactly=(-N)
  ((k_bash >= 401)) || k_exactly=(-d '' -n)

  printf %s "$k_our_secret" >&9 || return
  read -r -t 1 "${k_exactly[@]}" 41 k_head <&9 && [[ ${k_head:0:32} == "$k_its_secret" ]] || return
  k_patience=$((10#${k_head:32}))
  [[ $k_only_reads ]] && k_patience=3

  # bash makes this value up when the caller has no TERM.
  [[ $TERM == dumb ]] && ! compgen -e -X '!TERM' >/dev/null && unset TERM
  for k_name in "${!KANBAN_@}" HOME USER TMPDIR TZ TZDIR TERM NO_COLOR COLUMNS LINES "${k_login[@]}"; do
    [[ ${!k_name+set} ]] && k_variables+=("$k_name=${!k_name}")
  done
  k_outcome=unknown
  printf '%s\0' "$PWD" "$k_terminals" "$k_window" "${#k_variables[@]}" "${k_variables[@]}" "$#" "$@" \
    "${#k_inputs[@]}" "${k_inputs[@]}" >&9

  # Read the whole answer before printing any, so that a slow reader of our output does not hold up the dispatcher.
  while read -r -t "$k_patience" "${k_exactly[@]}" 10 k_head <&9; do
    # The text was sent with its head. A timeout here would cost bash two system calls for each byte.
    IFS='' read -r "${k_exactly[@]}" "$((10#${k_head:1}))" k_text <&9 || return
    case $k_head in
      [12]*) k_streams+=("${k_head:0:1}") k_chunks+=("$k_text") ;;
      w*) k_print_answer 2>&8 && k_chunks=() k_streams=() ;;
      *) k_outcome=${k_head:0:1} && return ;;
    esac
  done
}

k_print_answer() {
  local k_index
  for k_index in "${!k_chunks[@]}"; do
    printf %b "${k_chunks[k_index]}" 1>&"${k_streams[k_index]}" 2>/dev/null || [[ ${k_streams[k_index]} == 2 ]] || return
  done
}

# Offers the command to the dispatcher in k_state, and again each time that it has asked this process for something.
k_offer() {
  while k_find_dispatcher 2>/dev/null; do
    k_outcome=unsent k_streams=() k_chunks=()
    if [[ $k_verb == step && ! $k_program ]]; then
      ((k_bash >= 404)) && source "$k_lib/warm/step.bash" && k_find_program "$@" || return
    fi
    trap '' PIPE
    { k_converse "$@" 9<>"/dev/tcp/127.0.0.1/$k_port"; } 8>&2 2>/dev/null
    [[ $k_outcome == x ]] && k_print_answer && exit "$k_text"
    [[ $k_outcome == x || $k_outcome == unknown ]] && source "$k_lib/warm/failure.bash" && k_fail "$@"
    trap - PIPE
    case $k_outcome in
      i) ((k_bash >= 404)) && source "$k_lib/warm/input.bash" && k_read_input "$k_text" 2>/dev/null || return ;;
      r | q) k_run_step "$k_text" "$k_outcome" "$@" ;;
      h) PATH=$PATH:/usr/bin:/bin exec sleep 2147483647 ;;
      *) return ;;
    esac
  done
}

k_states=() k_login=() k_inputs=() k_replays=() k_window='' k_only_reads='' k_program='' k_began=$SECONDS
k_bash=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
case $k_verb in
  show | stats | list | why | context | logs | result | wait) k_only_reads=1 ;;
esac
k_guess_board "$@"
for k_state in "${k_states[@]}"; do
  [[ -t 1 && -f $k_state/dispatcher.endpoint && ($k_verb == show || $k_verb == stats || $k_verb == list) ]] &&
    k_window="$(stty size 2>/dev/null </dev/tty) "
  k_offer "$@"
  # Only a JVM can go on with an input that was read in part.
  ((${#k_inputs[@]})) && [[ ! $k_ended ]] && break
done

# A JVM takes over from here. SECONDS may have counted up to one second too many.
[[ $k_verb == wait ]] && ((SECONDS - k_began > 1)) && export KANBAN_LAUNCHER_WAITED=$((SECONDS - k_began - 1))
((${#k_replays[@]} == 0)) || k_replay_inputs
