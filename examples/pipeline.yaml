# yaml-language-server: $schema=../kanban-cli/src/main/dist/share/pipeline.schema.json
#
# Counts prime numbers in slices, side by side, and adds up the counts.
#   kanban run examples/pipeline.yaml --env SLICES=8
params:
  SLICES: 4
  SIZE: 25000
defaults:
  timeout: 1m
tasks:
  # Adds one subtask for each line. What a task writes to $KANBAN_RESULT_FILE is its result.
  split:
    env:
      COUNT: |
        seq $((($1 - 1) * SIZE + 1)) $(($1 * SIZE)) |
          awk '$1 > 1 {for (d = 2; d * d <= $1; d++) if ($1 % d == 0) next; n++} END {print n + 0}' > "$KANBAN_RESULT_FILE"
    run: seq "$SLICES" | kanban spawn --each "count slice {}" -- bash -c "$COUNT" count {}

  # Waits for split and for every subtask that it added.
  total:
    after: split
    run: |
      primes=$(kanban result --parents | awk '{n += $1} END {print n}')
      echo "$primes primes up to $((SLICES * SIZE))" | tee "$KANBAN_RESULT_FILE"
