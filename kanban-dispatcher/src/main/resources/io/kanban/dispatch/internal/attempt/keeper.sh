# The keeper for systems where keeper.py cannot run. It follows keeper-setup.sh, and each job is a call of kanban_run.
# Descriptors: 6 is the read end of the output pipe, 7 is where the job writes its output, 8 is the job's run file, and
# 9 is the witness lock file.
# shellcheck shell=sh disable=SC2154 # keeper-setup.sh sets the variables that are not set here.

set -f
# A shutdown signals every process. The keeper survives it, to record the worker's exit and that a signal came.
trap 'kanban_signalled=1' HUP INT TERM
kanban_tee=

# Usage: kanban_use_pipe TEE. Takes the pipe that the dispatcher gave us as stderr, and keeps it for jobs' output.
# Jobs write to a pipe because, on Linux, opening /dev/stderr reopens the file behind it, which would empty the log.
# Systems without /proc duplicate the descriptor instead, and need no pipe.
kanban_use_pipe() {
  if [ -n "$1" ] && [ -p /proc/self/fd/2 ] && command exec 6</proc/self/fd/2; then
    kanban_tee=$1
  fi
  exec 2>/dev/null
}

# Points descriptor 7 at the pipe instead of the log, and starts the copier, which appends the pipe to the log and
# depends on neither the dispatcher nor this keeper. It is tee and not cat, because on a full disk tee keeps reading,
# whereas cat would exit and the job would die of SIGPIPE.
kanban_start_copier() {
  exec 5>&7 7>/proc/self/fd/6
  (
    trap '' HUP INT TERM
    export LC_ALL=C
    exec "$kanban_tee" /dev/null
  ) <&6 >&5 5>&- 6<&- 7>&- 8>&- 9>&- &
  kanban_copier=$!
  # Close our read end. If the copier is killed, the job then gets an error instead of blocking for ever.
  exec 5>&- 6<&-
}

# Usage: kanban_await_copier LOG. Waits until all of the job's processes have closed the pipe, so that none of them can
# write into the next job's log.
kanban_await_copier() {
  kanban_signalled=0
  until wait "$kanban_copier"; do
    if [ "$kanban_signalled" = 0 ]; then
      echo '[kanban] output is missing: the log could not be written' >>"$1"
      # The pipe may still hold this job's output, so this keeper must not take another.
      exit
    fi
    kanban_signalled=0
  done
}

# Records the calling subshell in the run file. $$ would be the keeper.
kanban_record() {
  if [ -r /proc/self/stat ]; then
    IFS= read -r kanban_stat </proc/self/stat
    # shellcheck disable=SC2086 # Split into fields.
    set -- $kanban_stat
    echo "process $1 ${22} $kanban_witness" >>"$kanban_file"
  else
    echo "process $(exec /bin/sh -c 'echo "$PPID"') 0 $kanban_witness" >>"$kanban_file"
  fi
}

# Usage: kanban_run RUN_FILE LOG DIRECTORY NAME=VALUE... -- ARGV...
kanban_run() {
  kanban_file=$1
  kanban_signalled=0
  # Kept open, so that the exit reaches the run file even if the project is moved meanwhile.
  { [ -f "$1" ] && command exec 8>>"$1"; } || exec 8>/dev/null
  kanban_copier=0
  # In the foreground, because a shell makes its background jobs ignore INT and QUIT.
  command exec 7>>"$2" && { [ -z "$kanban_tee" ] || kanban_start_copier; } && (
    trap 'echo unstarted >>"$kanban_file"' EXIT
    kanban_record && cd -P "$3" || exit
    unset OLDPWD
    [ -z "$kanban_stdout_suffix" ] || exec >>"$2$kanban_stdout_suffix"
    shift 3
    while [ "$1" != -- ]; do
      export "${1?}"
      shift
    done
    shift
    exec "$@"
  ) </dev/null >&7 2>&1 7>&- 8>&-
  kanban_code=$?
  [ "$kanban_copier" = 0 ] || command exec 6</proc/self/fd/7 || kanban_tee=
  exec 7>&-
  kanban_uptime=0
  # shellcheck disable=SC2034 # The second field is not needed.
  [ -r /proc/uptime ] && read -r kanban_uptime kanban_idle </proc/uptime
  kanban_exit="exit $kanban_code $kanban_uptime $kanban_signalled $$ $kanban_copier"
  echo "$kanban_exit" >&8
  # If a copy of the board has replaced the run file, write there too. Should that file belong to another run, its
  # readers skip the line, which names this keeper.
  # shellcheck disable=SC3013 # Every sh has -ef.
  if [ -f "$kanban_file" ] && ! [ "$kanban_file" -ef /dev/fd/8 ]; then
    echo "$kanban_exit" >>"$kanban_file"
  fi
  exec 8>&-
  echo "$kanban_exit"
  [ "$kanban_copier" = 0 ] || kanban_await_copier "$2"
}
