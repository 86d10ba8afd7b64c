# Sourced by lib/warm.bash for `kanban step`, on bash 4.4 and later. The dispatcher begins the step, this process runs
# the program, and the command is then offered again with the outcome. If the dispatcher has gone, a JVM stores it.
# io.kanban.cli.command.flow.StepOutcome reads that outcome.
# shellcheck shell=bash disable=SC2154,SC2034 source-path=SCRIPTDIR/.. # the launcher's files share their variables

source "$k_lib/warm/input.bash"

# Sets k_program and k_words. It is called before the step is begun, and fails if a JVM should do all of it.
k_find_program() {
  local k_folder k_folders=$PATH:
  while (($#)) && [[ $1 != -- ]]; do shift; done
  k_words=("${@:3}")
  [[ $2 && ${PATH@a} == *x* && ! -o posix && -e /dev/fd/0 && -e /dev/fd/1 && -e /dev/fd/2 ]] || return
  hash tee head base64 wc 2>/dev/null || return
  [[ $2 == */* ]] && k_folders=:
  while [[ $k_folders ]]; do
    k_folder=${k_folders%%:*} k_folders=${k_folders#*:}
    k_program=${k_folder:+$k_folder/}$2
    [[ $k_program == /* ]] || k_program=$PWD/$k_program
    [[ -f $k_program && -x $k_program ]] && return
  done
  k_program=
  return 1
}

# Usage: k_wait PID. Sets k_status. A signal that is caught ends a wait early.
k_wait() {
  k_signalled=1
  while [[ $k_signalled ]]; do
    k_signalled=
    wait "$1"
    k_status=$?
  done
}

# Prints the rest of a long output: as much as can be stored, in Base64, then a colon and the number of bytes left over.
# An empty line comes first, once no signal can end it.
k_encode_rest() {
  trap '' HUP INT TERM
  echo
  set -o pipefail
  head -c 1048576 | base64 && echo : && wc -c
}

# Runs the program, and copies its output to k_out. Sets k_exit, k_parts and k_rest, and k_status to that of the copying.
k_run_program() {
  local k_to_tee k_from_tee k_tee_pid k_child='' k_stopping=''
  # This process must outlast the program, to store a success. A terminal sends Ctrl-C to both.
  trap 'k_signalled=1' INT
  trap 'k_signalled=1 k_stopping=1; kill "$k_child"' HUP TERM
  # tee goes on after the reader of stdout has left, so that the work is finished and stored.
  coproc k_tee {
    trap '' HUP INT TERM PIPE
    echo
    exec tee /dev/fd/7 7>&1 >&"$k_out"
  }
  k_tee_pid=$!
  # A subshell does not get a coprocess's own descriptors.
  exec {k_to_tee}>&"${k_tee[1]}" {k_from_tee}<&"${k_tee[0]}"
  eval "exec ${k_tee[1]}>&-"
  # The program must not start before tee ignores signals, which its empty line tells.
  read -r _ <&"$k_from_tee"
  {
    # bash would have a background command ignore these.
    trap - INT QUIT
    KANBAN_STEP_KEY=$1 exec "$k_program" "${k_words[@]}"
  } <&0 >&"$k_to_tee" 2>&"$k_err" {k_to_tee}>&- {k_from_tee}<&- {k_out}>&- {k_err}>&- &
  k_child=$!
  [[ $k_stopping ]] && kill "$k_child"
  exec {k_to_tee}>&-
  k_read_parts 4096 <&"$k_from_tee"
  k_rest=
  # A signal can end the encoder as it starts. It has then printed nothing and read nothing, so it can start again.
  for _ in 1 2 3; do
    [[ $k_ended || $k_rest ]] || IFS='' read -r -N 2000000 k_rest < <(k_encode_rest <&"$k_from_tee")
  done
  k_wait "$k_child"
  k_exit=$k_status k_child=
  k_wait "$k_tee_pid"
  exec {k_from_tee}<&-
  trap '' HUP INT TERM
}

# Usage: k_run_step KEY KIND ARGUMENT... The kind is q if the output is not to be passed on.
k_run_step() {
  local k_out k_err k_exit k_rest k_status k_lost=false
  exec {k_err}>&2
  if [[ $2 == q ]]; then exec {k_out}>/dev/null; else exec {k_out}>&1; fi
  # bash would report a program that a signal has ended.
  k_run_program "$1" 2>/dev/null
  exec {k_out}>&- {k_err}>&-
  if ((k_status > 1)) || [[ ! $k_ended && $k_rest != *:*[0-9]* ]]; then
    source "$k_lib/warm/failure.bash"
    k_give_up 74 output_lost "the step has run, but its output could not be read" "It was not stored." "${@:3}"
  fi
  ((k_status == 1)) && [[ ! -p /dev/stdout && ! -S /dev/stdout ]] && k_lost=true
  k_parts[-1]+=$k_rest k_ended=yes
  k_keep_parts - 0
  export KANBAN_LAUNCHER_STEP="$1 $k_exit $k_lost $k_length"
}
