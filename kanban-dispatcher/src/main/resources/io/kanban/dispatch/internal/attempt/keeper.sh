# A keeper: the parent of one worker at a time. It lives in its own session, so it outlasts the dispatcher and records
# how the worker ended. It reads these definitions, and then one call a job, from its input, and ends when that closes.
# Only built-ins run between jobs. Names start with kanban_, because assigning to an exported variable would leak.
# shellcheck shell=sh

set -f
# A shutdown signals every process. Surviving that lets the keeper record the worker's end, and why it came.
trap 'kanban_signalled=1' HUP INT TERM
kanban_witness=-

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
  [ -f "$1" ] && command exec 8>>"$1" || exec 8>/dev/null
  # In the foreground, because a shell makes its background jobs ignore INT and QUIT.
  (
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
  ) </dev/null >>"$2" 2>&1 8>&-
  kanban_code=$?
  kanban_uptime=0
  # shellcheck disable=SC2034 # The second field is not needed.
  [ -r /proc/uptime ] && read -r kanban_uptime kanban_idle </proc/uptime
  kanban_exit="exit $kanban_code $kanban_uptime $kanban_signalled $$"
  echo "$kanban_exit" >&8
  # A copy of the board may have taken its place. If that file is another run's, its readers skip this keeper's line.
  # shellcheck disable=SC3013 # Every sh has -ef.
  if [ -f "$kanban_file" ] && ! [ "$kanban_file" -ef /dev/fd/8 ]; then
    echo "$kanban_exit" >>"$kanban_file"
  fi
  exec 8>&-
  echo "$kanban_exit"
}
