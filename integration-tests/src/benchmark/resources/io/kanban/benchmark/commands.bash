# Usage: commands.bash ROUNDS all|release-1 PEER_COMMAND...
# Prints "NAME MICROSECONDS" for each of the other everyday commands, and for the peer's. Task 1 must have run.
# With release-1, it leaves out those that release 1 lacks.
# shellcheck shell=bash
set -euo pipefail

timed() {
  local name=$1 start=${EPOCHREALTIME/[.,]/}
  shift
  output=$("$@")
  echo "${name// /_} $((${EPOCHREALTIME/[.,]/} - start))"
}

verb() { timed "$1" kanban "$@"; }

rounds=$1 which=$2
shift 2
printf 'A line of a description.\n%.0s' {1..40} >body.txt
printf '{"title": "imported %s"}\n' {1..10} >tasks.jsonl
for ((round = 0; round < rounds; round++)); do
  timed 'create --body-file' kanban create "task $round" --triage --review --body-file body.txt
  id=$output
  verb edit "$id" --priority 1
  verb link 1 "$id"
  verb unlink 1 "$id"
  verb promote "$id"
  verb why "$id"
  verb context "$id"
  verb list --limit 20
  verb logs 1
  verb wait 1
  timed peer "$@"
  claim=$(kanban claim "$id")
  token=${claim#* }
  if [[ $which == all ]]; then
    own=(--task "$id" --token "$token")
    verb result 1
    verb progress 1/2 "${own[@]}"
    verb step once "${own[@]}" -- echo 'done'
    verb signal "$id" go
    verb await --signal go "${own[@]}"
    verb spawn subtask --triage "${own[@]}"
    timed 'spawn --each' kanban spawn --each --triage "${own[@]}" -- echo <<<$'a\nb\nc'
  fi
  verb attach "$id" body.txt
  timed 'comment --file -' kanban comment "$id" --file - <<<"$(<body.txt)"
  verb block "$id" why --token "$token"
  verb unblock "$id"
  verb cancel "$id"
  verb retry "$id"
  timed peer "$@"
  for verdict in request-changes approve; do
    claim=$(kanban claim "$id")
    kanban complete "$id" --token "${claim#* }"
    if [[ $verdict == approve ]]; then verb approve "$id"; else verb request-changes "$id" again; fi
  done
  verb archive "$id"
  verb import tasks.jsonl
  timed peer "$@"
done
