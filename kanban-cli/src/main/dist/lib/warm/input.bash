# Sourced by lib/warm.bash when a command needs a file or stdin. This process reads it, because a path such as /dev/stdin
# or /tmp/x may mean something else to the dispatcher, and opening one of the board's files would drop its locks.
# A variable cannot hold a NUL byte, so bytes are kept as the parts between the NULs.
# shellcheck shell=bash disable=SC2154 # the launcher's files share their variables

# Usage: k_read_parts MOST_BYTES. Reads stdin into k_parts, and sets k_length. Sets k_ended if that was all of it.
k_read_parts() {
  local LC_ALL=C k_part k_room
  k_parts=() k_length=0 k_ended=''
  while ((k_length < $1 && ${#k_parts[@]} < 2000)); do
    k_room=$(($1 - k_length))
    unset k_part
    if ! IFS='' read -r -d '' -n "$k_room" k_part; then
      # At the end of the input, read sets the variable. After an error it does not.
      k_ended=${k_part+yes}
      break
    fi
    ((${#k_part} == k_room)) && break
    k_parts+=("$k_part")
    k_length=$((k_length + ${#k_part} + 1))
    k_part=
  done
  k_parts+=("$k_part")
  k_length=$((k_length + ${#k_part}))
}

# Usage: k_keep_parts NAME [DESCRIPTOR]. Adds k_parts to the next request, and notes which descriptor they were taken from.
k_keep_parts() {
  k_inputs+=("$1" "${#k_parts[@]}")
  [[ $2 ]] && k_replays[$2]="${#k_inputs[@]} ${#k_parts[@]} $k_ended"
  k_inputs+=("${k_parts[@]}")
}

# Usage: k_read_input NAME. Fails if a JVM should read it, which also is the one to say what is wrong with it.
k_read_input() {
  local k_descriptor='' k_path=$1 k_own
  case $1 in
    -) k_descriptor=0 k_path=/dev/fd/0 ;;
    /dev/stdin) k_descriptor=0 ;;
    /dev/fd/* | /proc/self/fd/*) k_descriptor=${1##*/} ;;
  esac
  [[ $k_descriptor == *[!0-9]* || $k_descriptor == 0?* || ${#k_inputs[@]} -gt 4000 ]] && return 1
  for k_own in "$k_state"/{*.db,*.db-*,*.lock}; do
    [[ $k_path -ef $k_own ]] && return 1
  done
  if [[ ! $k_descriptor ]]; then
    [[ -f $1 && -r $1 ]] && k_read_parts 262144 <"$1" || return
  elif [[ ! ${k_replays[k_descriptor]} && (-p $k_path || ($1 == - && (-f $k_path || -S $k_path))) ]] && hash cat; then
    # bash reads a pipe one byte at a time.
    k_read_parts 65536 <&"$k_descriptor" || return
  else
    return 1
  fi
  k_keep_parts "$1" "$k_descriptor"
  [[ $k_ended ]]
}

# Usage: k_replay FIRST COUNT [ENDED]. Prints kept parts, and then whatever of stdin was not read.
k_replay() {
  (($2 == 1)) || printf '%s\0' "${k_inputs[@]:$1:$2-1}"
  printf %s "${k_inputs[$1 + $2 - 1]}"
  [[ $3 ]] || exec cat
}

# Puts back what was taken from each descriptor, for the JVM.
k_replay_inputs() {
  local k_descriptor k_rest
  for k_descriptor in "${!k_replays[@]}"; do
    exec {k_rest}<&"$k_descriptor"
    eval "exec $k_descriptor< <(k_replay ${k_replays[k_descriptor]} <&$k_rest 2>/dev/null) $k_rest<&-"
  done
}
