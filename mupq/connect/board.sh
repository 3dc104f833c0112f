# shellcheck shell=sh
# What a board's shell is taught at the start of a session, without these comments.
# rpc.py owns the variables b, c, e, k, n, r, s, t and u.

# Moves into a new directory in which programs may run.
enter() {
    console=$(stty -g)
    trap leave EXIT
    trap exit HUP INT PIPE TERM
    # Noise must not be taken for Ctrl-C, Ctrl-D or Ctrl-S.
    stty -echo -isig -ixon eof undef
    for place in "${TMPDIR:-/tmp}" /var/tmp "$HOME" /; do
        home=$place/pqv8.$t
        mkdir -m 700 "$home" || continue
        cd "$home" && echo >x && chmod +x x && ./x && u=used && return
        rm -rf "$home"
    done
    home=
} 2>/dev/null

leave() {
    [ "$child" ] && kill "$watchdog" && stop
    kill "$holder"
    [ "$home" ] && rm -rf "$home"
    stty "$console"
} 2>/dev/null

# TERM comes first, since a counter may have to restore the system's state.
stop() {
    kill "$child" && sleep 1 && kill -9 "$child"
}

# Takes the lock of lock.py, and sets $locked. It lapses when this shell is gone, or has heard
# nothing for a minute: sshd can take hours to notice that its client has vanished.
hold() {
    locked=yes
    true >used
    [ "$holder" ] && kill -0 "$holder" && return
    holder= lock=${PQV8_LOCK:-/tmp/pqv8.lock}
    mkdir -m 755 "$lock"
    locked=cannot
    [ -r "$lock" ] || return
    {
        if command -v flock; then
            flock -n 9
        elif command -v perl; then
            perl -e 'open(F, "<&=9"); exit !flock(F, 6)'
        else
            return
        fi || { locked=busy; return; }
        locked=yes
        keep &
        holder=$!
    } 9<"$lock"
} >/dev/null 2>&1

keep() {
    idle=0
    while [ $idle -lt 12 ] && sleep 5 9<&- && kill -0 $$; do
        idle=$((idle + 1))
        rm used && idle=0
    done
}

# take LINES CHECKSUM OFFSET: appends the lines that follow, decoded, to the file "part".
take() {
    head -n "$1" >lines
    if [ "$e" = base64 ]; then
        base64 -d
    else
        while read -r line; do printf "$line"; done
    fi <lines >block
    case $($k <block) in "$2"*) [ $(wc -c <part) -eq "$3" ] && cat block >>part ;; esac
} 2>/dev/null

# job TIMEOUT MAX_BYTES COMMAND...: leaves in "result" a line about its end, then stdout and stderr.
# Output above MOST bytes is dropped, since the disk may be the board's memory.
job() {
    timeout=$1 max_bytes=$2
    shift 2
    rm -f hung
    stty isig
    (ulimit -c 0; ulimit -f 65536; exec "$@") </dev/null >out 2>err &
    child=$!
    guard &
    watchdog=$!
    wait $child
    status=$?
    child=
    kill $watchdog
    stty -isig
    [ $status -gt 128 ] && status=$(kill -l $status || echo $status)
    [ -e hung ] && status=hung
    size=$(wc -c <out) said=$(tail -c 2000 err)
    true >err
    [ $size -le $max_bytes ] || true >out
    { echo $status $size; cat out; printf %s "$said"; } >result
} 2>/dev/null

# Tells the other end that the board lives. Stops a program that is silent, has printed too much or
# has no listener.
guard() {
    trap '' PIPE
    quiet=0 size=
    while sleep 1 >/dev/null && echo "@$t!" && kill -0 $child; do
        true >used
        before=$size size=$(wc -c <out) quiet=$((quiet + 1))
        [ $size -le $max_bytes ] || break
        [ "$size" = "$before" ] || quiet=0
        [ $quiet -lt "$timeout" ] || { true >hung; break; }
    done
    stop
}
