# A keeper is the parent of one worker at a time. It runs in its own session, so it outlives the dispatcher and can
# still record how the worker ended. It begins as a shell, to whose stdin the dispatcher sends this script and then
# either keeper.py or keeper.sh. Jobs follow, and the keeper exits when stdin closes.
# Variable names start with kanban_, because assigning to an exported variable would change the worker's environment.
# shellcheck shell=sh disable=SC2034,SC2153 # The dispatcher sets some variables, and the next script reads others.

# The JVM raises its limit on open files. bin/kanban has noted the one that the user had.
# shellcheck disable=SC3045 # Every sh has these options.
[ -z "$KANBAN_OPEN_FILES" ] || ulimit -S -n "$KANBAN_OPEN_FILES"
unset KANBAN_OPEN_FILES
# If this is set, a job's standard output goes to a file of its own, whose name is the log's and then this.
kanban_stdout_suffix=$KANBAN_STDOUT_SUFFIX
unset KANBAN_STDOUT_SUFFIX
kanban_witness=-

# Usage: kanban_lock_witness FILE. Holds a shared lock on descriptor 9 for as long as this keeper or one of its workers
# lives. A dispatcher in another PID namespace cannot see these processes, but it can test the lock.
kanban_lock_witness() {
  if command exec 9>>"$1" && flock -s 9; then
    kanban_witness=${1##*/}
  fi
} 2>/dev/null
