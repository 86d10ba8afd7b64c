# The steps of an attempt or a merge that run a user's script or a repository's hooks. The first argument names the step.
# Variable names start with kanban_, because assigning to an exported variable would change what the worker gets.
# shellcheck shell=sh

# Git's own housekeeping would run on in the background, and be ended with the attempt.
kanban_git() {
  git -c gc.auto=0 -c maintenance.auto=false "$@"
}

# Lets git commit for a user who has configured no name.
kanban_identify() {
  git var GIT_COMMITTER_IDENT >/dev/null 2>&1 ||
    export GIT_AUTHOR_NAME=kanban GIT_AUTHOR_EMAIL=kanban@localhost GIT_COMMITTER_NAME=kanban GIT_COMMITTER_EMAIL=kanban@localhost
}

# Usage: kanban_fail NOTE, right after the command that failed.
kanban_fail() {
  kanban_code=$?
  printf '\n[kanban] %s\n' "$1"
  exit "$kanban_code"
}

# Usage: setup SCRIPT STAMP [ARGV...]
kanban_setup() {
  echo '[kanban] setting up'
  /bin/sh -c "$1" || kanban_fail 'the set-up failed'
  [ -z "$2" ] || : >"$2"
  echo '[kanban] the set-up is done'
  shift 2
  exec "$@"
}

# Usage: commit MESSAGE NOTE ARGV... The note, unless it is empty, is logged before the command.
kanban_commit() {
  (
    # Without this file, git would commit in whatever repository the board lies in.
    [ -f .git ] || { echo 'This is no longer a git worktree.'; exit 1; }
    if [ -n "$(git ls-files --unmerged)" ] && LC_ALL=C git diff --check | grep 'leftover conflict marker'; then
      exit 1
    fi
    kanban_identify
    git add --all || exit
    if ! git diff --cached --quiet || git rev-parse --quiet --verify MERGE_HEAD >/dev/null; then
      kanban_git commit --quiet --message "$1"
    fi
  ) || kanban_fail 'the commit failed'
  [ -z "$2" ] || echo "[kanban] $2"
  shift 2
  exec "$@"
}

# Usage: merge --no-ff|--squash COMMIT. The commit comes later, since its hooks may need the set-up.
kanban_merge() {
  kanban_identify
  kanban_git -c merge.ff=true -c rerere.enabled=false merge --no-commit "$1" "$2"
}

# Usage: conclude MESSAGE. It commits the merge, and leaves exactly that commit in the checkout for the check.
kanban_conclude() {
  kanban_identify
  if git rev-parse --quiet --verify MERGE_HEAD >/dev/null; then
    kanban_hook pre-merge-commit || exit
  elif git diff --cached --quiet; then
    exit 0
  fi
  kanban_git commit --quiet --message "$1" && git reset --quiet --hard --no-recurse-submodules
}

# Usage: kanban_hook NAME [ARGUMENT]
kanban_hook() {
  kanban_file=$(git rev-parse --git-path "hooks/$1") || return
  shift
  [ ! -x "$kanban_file" ] || "$kanban_file" "$@"
}

# Usage: kanban_move REF ONTO RESULT. The compare-and-swap. It waits for a person's commit that has the branch locked.
kanban_move() {
  git -c core.filesRefLockTimeout=5000 update-ref -m 'kanban: merge' "$1" "$3" "$2"
}

# Usage: land REF ONTO RESULT SQUASHED [CHECKOUT GIT_DIRECTORY]. TargetBranch knows the exit codes, and finishes or
# undoes whatever is left if this is killed.
kanban_land() {
  trap '' HUP INT TERM
  if [ $# -gt 4 ]; then
    (kanban_land_with_checkout "$@") || exit
    cd "$5" || exit 0
  else
    kanban_move "$@" || exit 13
  fi
  trap - HUP INT TERM
  kanban_hook post-merge "$4"
}

# It holds the checkout's index.lock throughout, so nobody commits there half-way. The index changes before the branch,
# as in git's own merge: a commit that saw the new branch with the old index would undo the merge.
kanban_land_with_checkout() {
  kanban_lock=$6/index.lock
  kanban_old=$6/kanban-index-$3
  kanban_tries=50
  until (set -C && echo "$3" >"$kanban_lock") 2>/dev/null; do
    kanban_tries=$((kanban_tries - 1))
    [ "$kanban_tries" -gt 0 ] || exit 11
    sleep 0.2
  done
  trap 'rm -f "$kanban_old" "$kanban_lock"' EXIT
  [ "$(git -C "$5" symbolic-ref --quiet HEAD)" = "$1" ] && [ "$(git rev-parse "$1")" = "$2" ] || exit 10
  cp -p "$6/index" "$kanban_old" || exit 12
  GIT_INDEX_FILE=$kanban_old git -C "$5" update-index -q --refresh >/dev/null
  GIT_INDEX_FILE=$kanban_old git -C "$5" read-tree --no-recurse-submodules --dry-run -m -u "$2" "$3" || exit 12
  trap - EXIT
  GIT_INDEX_FILE=$kanban_old git -C "$5" read-tree --index-output="$6/index" -m -i "$2" "$3" || exit 14
  kanban_move "$@" || exit 13
  GIT_INDEX_FILE=$kanban_old git -C "$5" read-tree --no-recurse-submodules -m -u "$2" "$3" || exit 14
  mv "$kanban_old" "$6/index" && rm "$kanban_lock"
}

kanban_step=$1
shift
"kanban_$kanban_step" "$@"
