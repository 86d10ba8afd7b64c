# A keeper: the parent of one worker at a time. It lives in its own session, so it outlasts the dispatcher and records
# how the worker ended. It reads these definitions, and then one call a job, from its input, and ends when that closes.
# Names start with kanban_, because assigning to an exported variable would leak.
# Descriptors: 6 reads the pipe for jobs' output, 7 takes a job's output, 8 is its run file, and 9 is the witness.
# shellcheck shell=sh

set -f
# A shutdown signals every process. Surviving that lets the keeper record the worker's end, and why it came.
trap 'kanban_signalled=1' HUP INT TERM
kanban_witness=-
kanban_tee=

# The JVM raises its limit on open files. bin/kanban has noted the one that the user had.
# shellcheck disable=SC3045 # Every sh has these options.
[ -z "$KANBAN_OPEN_FILES" ] || ulimit -S -n "$KANBAN_OPEN_FILES"
unset KANBAN_OPEN_FILES

# TEE: takes the pipe that the dispatcher gave as stderr for jobs' output. On Linux a job that opens /dev/stderr opens
# its file anew, and would empty a log that it wrote directly. Systems without /proc only duplicate the descriptor.
kanban_use_pipe() {
  if [ -n "$1" ] && [ -p /proc/self/fd/2 ] && command exec 6</proc/self/fd/2; then
    kanban_tee=$1
  fi
  exec 2>/dev/null
}

# Puts the pipe in the place of the log on descriptor 7, and starts its copier. That needs neither the dispatcher nor
# this keeper. It is tee, because on a full disk tee reads on, where cat would end and take the job with it.
kanban_start_copier() {
  exec 5>&7 7>/proc/self/fd/6
  (
    trap '' HUP INT TERM
    export LC_ALL=C
    exec "$kanban_tee" /dev/null
  ) <&6 >&5 5>&- 6<&- 7>&- 8>&- 9>&- &
  kanban_copier=$!
  # With the copier as the only reader, a job cannot wait for ever on one that was killed.
  exec 5>&- 6<&-
}

# LOG: returns once no process of the job has the pipe, so that none can write into the next job's log.
kanban_await_copier() {
  kanban_signalled=0
  until wait "$kanban_copier"; do
    if [ "$kanban_signalled" = 0 ]; then
      echo '[kanban] output is missing: the log could not be written' >>"$1"
      # The pipe may still hold some of it.
      exit
    fi
    kanban_signalled=0
  done
}

# FILE: locks it for as long as this keeper or a worker of it lives, which shows even from another PID namespace.
kanban_testify() {
  if command exec 9>>"$1" && flock -s 9; then
    kanban_witness=${1##*/}
  fi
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

# RUN_FILE LOG DIRECTORY NAME=VALUE... -- ARGV...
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
  # A copy of the board may have taken its place. If that file is another run's, its readers skip this keeper's line.
  # shellcheck disable=SC3013 # Every sh has -ef.
  if [ -f "$kanban_file" ] && ! [ "$kanban_file" -ef /dev/fd/8 ]; then
    echo "$kanban_exit" >>"$kanban_file"
  fi
  exec 8>&-
  echo "$kanban_exit"
  [ "$kanban_copier" = 0 ] || kanban_await_copier "$2"
}
