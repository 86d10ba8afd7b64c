# Sourced by lib/warm.bash for a board on PostgreSQL. Its state directory is named by an id that only the server knows,
# so this lists those of all boards. The variables in k_login let a dispatcher tell whether its connection is ours.
# shellcheck shell=bash disable=SC2034 # the launcher's files share their variables

k_login=("${!PG@}" SSL_CERT_FILE)
if [[ $KANBAN_STATE_DIR ]]; then
  k_states=("$KANBAN_STATE_DIR" "$KANBAN_STATE_DIR"/boards/*)
elif [[ $XDG_STATE_HOME == /* ]]; then
  k_states=("$XDG_STATE_HOME"/kanban/*)
else
  k_states=("$HOME"/.local/state/kanban/*)
fi
