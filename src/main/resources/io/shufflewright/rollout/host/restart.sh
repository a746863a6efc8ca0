# shellcheck shell=sh disable=SC2154,SC2016
# Stops and starts the NodeManager. It runs to its end even if the connection breaks, so that no node is left stopped.
# The daemon inherits this shell's umask and variables, which is why neither is changed.
#
# STOP and START are shell commands, run as USER with ARGUMENT as their $1. Each of the three can be empty.
journal_hash=$1 yarn_site=$2 yarn_site_hash=$3 log=$4 seconds=$5 host=$6 user=$7 stop=$8 start=$9 argument=${10}
TIMED_OUT=13

require_hash() {
    case $(sha256sum <"$1") in
    "$2 "*) ;;
    *) refuse_edited "$1" ;;
    esac
}

# Output goes to a file: a daemon that kept the connection's pipes would keep the connection waiting.
run() {
    set -- env SHUFFLEWRIGHT_HOST="$host" SHUFFLEWRIGHT_CONF_DIR="${yarn_site%/*}" sh -c "$1" sh "$argument"
    [ -z "$user" ] || [ "$user" = "$(id -un)" ] || set -- sudo -n -H -u "$user" -- "$@"
    read_uptime
    [ "$uptime" -le "$ends" ] || return "$TIMED_OUT"
    (cd / && exec timeout -k 2 "$((ends - uptime + 1))" "$@") </dev/null >>"$output" 2>&1
    case $? in
    0) ;;
    124 | 137) return "$TIMED_OUT" ;;
    *) return 1 ;;
    esac
}

# A later run starts a stopped NodeManager only if the ResourceManager has heard from none here since this time.
note_stop() {
    now=$(date +%s%3N) && echo "$now" >"$state/stopped"
}

restart() {
    note_stop
    if [ -n "$stop" ]; then
        run "$stop"
        stopped=$?
        [ "$stopped" -ne "$TIMED_OUT" ] || return "$TIMED_OUT"
        [ "$stopped" -eq 0 ] || [ -n "$start" ] || return 1
        # A second NodeManager beside the first would wipe its folders before it failed.
        while [ -n "$nm_pid" ] && birth_of "$nm_pid"; do
            if [ "$stopped" -ne 0 ]; then
                rm -f -- "$state/stopped"
                return 1
            fi
            read_uptime
            [ "$uptime" -le "$ends" ] || return "$TIMED_OUT"
            sleep 0.1
        done
        note_stop
    fi
    [ -z "$start" ] || run "$start"
}

trap '' HUP PIPE
trap 'rm -f -- "${own_claim-}"' EXIT
lock lock $((seconds + 10))
require_hash "$state/journal" "$journal_hash"
require_hash "$yarn_site" "$yarn_site_hash"
read_uptime
ends=$((uptime + seconds))
# The last daemon may still hold the old file open.
output=$state/restart-output
rm -f -- "$output"
true >"$output" || exit "$NOT_WRITTEN"

find_nodemanager "$yarn_site"
log=${log:-$nm_log}
if [ -d "$log" ]; then
    newest=''
    for candidate in "$log"/*[nN]ode[mM]anager*.log*; do
        # shellcheck disable=SC3013
        if [ -z "$newest" ] || [ "$candidate" -nt "$newest" ]; then newest=$candidate; fi
    done
    log=$newest
fi
# Where this start's lines will begin in the log.
printf '%s\n%s' "$(stat -L -c %s -- "$log" 2>/dev/null || echo 0)" "$log" >"$state/restart-log"

restart
status=$?
tail -c 2000 -- "$output" >&2
exit "$status"
