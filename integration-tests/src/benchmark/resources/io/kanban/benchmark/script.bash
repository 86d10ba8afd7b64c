# Usage: script.bash ROUNDS PEER_COMMAND...
# Prints "NAME MICROSECONDS" for a create, a claim, a complete and the peer's command, in turn.
# shellcheck shell=bash
set -euo pipefail

timed() {
  local name=$1 start=${EPOCHREALTIME/[.,]/}
  shift
  output=$("$@")
  echo "$name $((${EPOCHREALTIME/[.,]/} - start))"
}

rounds=$1
shift
for ((round = 0; round < rounds; round++)); do
  timed create kanban create "task $round"
  timed claim kanban claim
  timed complete kanban complete "${output% *}" --token "${output#* }"
  timed peer "$@"
done
