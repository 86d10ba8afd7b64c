# Usage: latency.bash ROUNDS
# Prints "NAME MICROSECONDS" from each submit, or parent's exit, to the moment that the job reads the clock.
# shellcheck shell=bash
set -euo pipefail

[[ -p clock ]] || mkfifo clock gate
exec 3<>clock
stamp='date +%s%6N >clock'

# Usage: pause SPREAD. A random pause keeps submits from falling into step with a timer that has this period in ms.
pause() { sleep "$((RANDOM % $1 + 30))e-3"; }

submit() {
  local name=$1 start started
  pause "$2"
  shift 2
  start=${EPOCHREALTIME/[.,]/}
  "$@" >/dev/null
  read -r -t 60 started <&3
  echo "$name $((started - start))"
}

for ((round = 0; round < $1; round++)); do
  submit kanban 100 kanban create --shell "$stamp"
  submit pueue 300 pueue add -- "$stamp"

  parent=$(kanban create --shell "read -r go <gate; exec $stamp")
  kanban create --after "$parent" --shell "$stamp" >/dev/null
  pause 100
  echo go >gate
  read -r -t 60 exited <&3
  read -r -t 60 started <&3
  echo "child $((started - exited))"
done
