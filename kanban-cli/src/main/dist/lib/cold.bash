# Sourced by bin/kanban: replaces the shell with a JVM that runs the command.
# shellcheck shell=bash disable=SC2154 # bin/kanban sets the variables that are not set here

if ! pwd -P >/dev/null 2>&1; then
  echo "kanban: the working directory has been removed. Change to another." >&2
  exit 7
fi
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

# By default the JVM would log to stdout, which is for data, and keep a performance file in /tmp.
k_flags=(-Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData -Dfile.encoding=UTF-8)
read -r -a k_extra <<<"$KANBAN_JAVA_OPTS"
k_options="$KANBAN_JAVA_OPTS $JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS $_JAVA_OPTIONS"
# The JVM refuses to start with two collectors, so choose one only if the user has not.
[[ $k_options == *-XX:+Use*GC* ]] || k_flags+=(-XX:+UseSerialGC)
# Where the flight recorder is available, Jdbi sets it up, which takes a sixth of a short command's time.
# The option is deprecated, so a JVM may warn of it or no longer know it.
[[ $k_options == *FlightRecord* ]] || k_flags+=(-XX:+IgnoreUnrecognizedVMOptions -XX:-PrintWarnings -XX:-FlightRecorder)
# A smaller heap saves little memory, and a long list spends a third of its time collecting it.
# Skip this if the user sets a maximum, since the JVM refuses to start with a minimum above it.
[[ $k_options == *-Xmx* || $k_options == *MaxHeapSize* ]] || k_flags+=(-Xms48m)
case $k_verb in
  # Only these compute for long enough to repay the optimising compiler. A dispatcher mostly makes system calls.
  import | export | copy | recover | reindex) ;;
  # It serves the warm path, whose commands should not wait for their two hundredth call to be compiled.
  dispatch)
    k_flags+=(-XX:TieredStopAtLevel=1)
    [[ $KANBAN_WARM_UP == 0 ]] || k_flags+=(-XX:CompileThresholdScaling=0.1)
    ;;
  run | map | serve | mcp) k_flags+=(-XX:TieredStopAtLevel=1) ;;
  # A short command ends before most of its code repays compiling, and needs the second processor to load Jdbi. The
  # archive holds picocli's classes unverified, because their format is old, so they would be verified at every start.
  *) k_flags+=(-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=5 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote) ;;
esac

k_flags+=("-Dkanban.launcher=$k_home/bin/kanban" "-Dkanban.build=$k_build" "-Dkanban.terminals=$k_terminals")

# The JVM raises its limit on open files. Note the caller's limit, so that workers can get it back. A detached dispatcher
# already has the value from the command that started it.
[[ $k_verb == dispatch || $k_verb == run || $k_verb == map ]] && export KANBAN_OPEN_FILES=${KANBAN_OPEN_FILES:-$(ulimit -Sn)}

# Outside a UTF-8 locale the JVM garbles arguments, paths and the environment. Workers get the caller's LC_ALL back.
k_flags+=("-Dkanban.caller.lc_all=${LC_ALL+=$LC_ALL}")
k_two_bytes=$'\303\251'
for k_locale in C.UTF-8 "${LC_ALL:-${LC_CTYPE:-$LANG}}" en_US.UTF-8; do
  { export LC_ALL=$k_locale; } 2>/dev/null
  ((${#k_two_bytes} == 1)) && break
done

# Sets k_cache to this build's folder in the user's cache, if there can be one.
k_find_cache() {
  local k_base=$XDG_CACHE_HOME k_parent k_key
  [[ $k_base == /* ]] || k_base=$HOME/.cache
  [[ $HOME == /* || $XDG_CACHE_HOME == /* ]] || return
  # Code is loaded from the cache, so it must be our own. Under sudo, HOME may be somebody else's.
  k_parent=$k_base/kanban
  while [[ $k_parent && ! -e $k_parent ]]; do k_parent=${k_parent%/*}; done
  [[ -O $k_parent ]] || return
  # A class-data archive is valid only for one JVM and one location of the jars, so both go into the name.
  k_key=$({
    echo "$k_jar"
    stat -L -c '%s %Y' "$k_java" "$k_jar" || stat -L -f '%z %m' "$k_java" "$k_jar"
  } | cksum) || return
  k_cache=$k_base/kanban/$k_build-${k_key%% *}
  [[ -d $k_cache ]] || (umask 077 && mkdir -p "$k_cache")
}

k_fill_cache() {
  [[ -t 2 ]] && echo "kanban: preparing for quick starts. This takes a few seconds, once." >&2
  "$k_java" -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 -cp "$k_jar" \
    io.kanban.cli.startup.CacheFiller "$k_cache" "$k_jar" </dev/null >/dev/null 2>&1 && return
  if [[ $("$k_java" -version 2>&1) =~ version\ \"([0-9]+) ]] && ((BASH_REMATCH[1] < 17)); then
    echo "kanban: Java 17 or newer is needed, and $k_java is older. Set JAVA_HOME to a newer one." >&2
    exit 7
  fi
}

if k_find_cache 2>/dev/null; then
  # A JVM turns Ctrl-C into an ordinary exit, after which bash would go on to run the command.
  trap 'exit 130' INT
  [[ ! -e $k_cache/filled && -w $k_cache ]] && k_fill_cache
  trap - INT
  [[ -s $k_cache/classes.jsa ]] && k_flags+=("-XX:SharedArchiveFile=$k_cache/classes.jsa")
  # The driver also lists its temporary directory at each start, and /tmp can be huge.
  [[ -d $k_cache/native ]] && k_flags+=("-Dorg.sqlite.lib.path=$k_cache/native" "-Dorg.sqlite.tmpdir=$k_cache/native")
fi

case $k_verb in
  # The JVM opens every jar on its class path, so only the commands that need the servers' many jars get them.
  serve | mcp | help | completion) k_main=(--enable-native-access=ALL-UNNAMED -cp "$k_jar:$k_home/lib/servers/*" io.kanban.cli.Main) ;;
  *) k_main=(-jar "$k_jar") ;;
esac
exec "$k_java" "${k_flags[@]}" "${k_extra[@]}" "${k_main[@]}" "$@"
