# shellcheck shell=sh
# What a board's shell is taught at the start of a session, without these comments.
# rpc.py owns the variables b, c, e, k, n, o, p, r, s, t, u and w, and the functions beat and pulse.

# Moves into a new directory in which programs may run.
enter() {
    trap leave EXIT
    trap exit HUP INT PIPE TERM
    for place in "${TMPDIR:-/tmp}" /var/tmp "$HOME" /; do
        home=$place/pqv8.$t
        mkdir -m 700 "$home" || continue
        cd "$home" && echo >x && chmod +x x && ./x && u=used w=lines && settle && return
        rm -rf "$home"
    done
    home=
} 2>/dev/null

# Finds the directory in which uploads are kept for later sessions. It must be this user's own.
settle() {
    pulse
    for cache in "${XDG_CACHE_HOME:-$HOME/.cache}/pqv8/received" "$place/pqv8-received"; do
        mkdir -p -m 700 "$cache"
        [ -O "$cache" ] && [ ! -L "$cache" ] && true >"$cache/used" && return
    done
    cache=$home
}

leave() {
    [ "$child" ] && kill -9 "$watchdog" && stop
    kill "$holder"
    kill -9 "$p"
    [ "$home" ] && rm -rf "$home"
    stty "$o"
} 2>/dev/null

# TERM comes first, since a counter may have to restore the system's state.
stop() {
    kill "$child" && sleep 1 && kill -9 "$child"
}

# Takes the lock of lock_this_machine, and sets $locked. It lapses when this shell is gone, or has heard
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

# kept ENTRY...: prints those that the cache has.
kept() {
    for entry; do [ -e "$cache/$entry" ] && echo "$entry"; done
}

# store ENTRY: keeps the file "part" under that name, in place of others of the same digest.
store() (
    set +f
    rm -f "$cache/${1%.*}".*
    cat part >"$cache/$1"
) 2>/dev/null

# trim KIB: empties the cache if it is larger.
trim() {
    set -- "$1" $(du -sk "$cache")
    [ "$2" -gt "$1" ] && empty
} 2>/dev/null

empty() (
    set +f
    rm -f "$cache"/????????????????.*
)

# Gives up a cache that is damaged, or whose disk is full.
forget() {
    empty
    cache=$home
} 2>/dev/null

# restore DIGEST SIZE FILE: unpacks a file from the cache, and prints its checksum.
restore() {
    set +f
    set -- "$2" "$3" "$cache/$1".*
    [ -e "$3" ] && read -r parent shared start unpacker <"$3" || return
    stream "${3##*/}" | $unpacker | tail -c +"$start" | head -c "$1" >"$2"
    chmod +x "$2" && $k <"$2"
}

# stream ENTRY: prints the part that it shares with its parent, and then its own.
stream() (
    read -r parent shared rest <"$cache/$1" || exit
    [ "$parent" = - ] || stream "$parent" | head -c "$shared"
    tail -n +2 "$cache/$1"
)

# job TIMEOUT MAX_BYTES COMMAND...: leaves in "result" a line about its end, then stdout and stderr.
# The command is a function, or exec and a program. The guard stands in for the pulse meanwhile.
# Output above MAX_BYTES is dropped, since the disk may be the board's memory.
job() {
    timeout=$1 max_bytes=$2
    shift 2
    rm -f hung
    stty isig
    kill -9 "$p"
    p=
    (ulimit -c 0; ulimit -f 65536; "$@") </dev/null >out 2>err &
    child=$!
    guard &
    watchdog=$!
    wait $child
    status=$?
    child=
    # Not TERM: a subshell that bash has only just forked would run `leave`.
    kill -9 $watchdog
    pulse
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
    quiet=0 size= ticks=0
    while sleep 1 >/dev/null && beat $((ticks += 1)) && kill -0 $child; do
        true >used
        before=$size size=$(wc -c <out) quiet=$((quiet + 1))
        [ $size -le $max_bytes ] || break
        [ "$size" = "$before" ] || quiet=0
        [ $quiet -lt "$timeout" ] || { true >hung; break; }
    done
    stop
}
