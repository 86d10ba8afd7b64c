# Sourced by bin/kanban: replaces the shell with a JVM that runs the command.
# shellcheck shell=bash disable=SC2154 # bin/kanban sets the variables that are not set here

k_home=$(CDPATH='' cd -P "$k_lib/.." && pwd)
k_jar=$k_home/lib/kanban-cli.jar

if [[ $JAVA_HOME ]]; then
  k_java=$JAVA_HOME/bin/java
else
  k_java=$(type -P java)
fi
if [[ ! -x $k_java ]]; then
  echo "kanban: Java 17 or newer is needed, and ${k_java:-java} was not found. Put java on PATH, or set JAVA_HOME." >&2
  exit 7
fi

# The JVM logs to stdout, which is for data, and keeps a performance file in /tmp.
k_flags=(-Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData -Dfile.encoding=UTF-8)
read -r -a k_extra <<<"$KANBAN_JAVA_OPTS"
# Naming two collectors is fatal.
[[ "$KANBAN_JAVA_OPTS $JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS $_JAVA_OPTIONS" == *-XX:+Use*GC* ]] || k_flags+=(-XX:+UseSerialGC)
case $k_verb in
  # These can run long enough for the optimising compiler to pay.
  dispatch | run | serve | import | export | copy | recover | reindex) k_flags+=(-Xms32m) ;;
  *) k_flags+=(-Xms8m -XX:TieredStopAtLevel=1) ;;
esac

k_flags+=("-Dkanban.launcher=$k_home/bin/kanban" "-Dkanban.build=$k_build" "-Dkanban.terminals=$k_terminals")

# Outside a UTF-8 locale the JVM garbles arguments, paths and the environment. Workers get the caller's LC_ALL back.
k_flags+=("-Dkanban.caller.lc_all=${LC_ALL+=$LC_ALL}")
k_two_bytes=$'\303\251'
for k_locale in C.UTF-8 "${LC_ALL:-${LC_CTYPE:-$LANG}}" en_US.UTF-8; do
  { export LC_ALL=$k_locale; } 2>/dev/null
  ((${#k_two_bytes} == 1)) && break
done

exec "$k_java" "${k_flags[@]}" "${k_extra[@]}" -jar "$k_jar" "$@"
