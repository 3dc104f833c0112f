# shellcheck shell=sh
# lease.sh CLIENT DIRECTORY FILTER...: holds a labgrid place for as long as its stdin is open.
#
# It reserves, and prints "token TOKEN". Given the place's name on stdin, it acquires that, and
# prints "acquired". At the end of stdin it gives back both. DIRECTORY has a file for each token.
#
# labgrid never takes a place back by itself, so this outlives pqv8, even one that is killed. It
# leaves the family, since pqv8 ends its children at SIGTERM.
client=$1 directory=$2
shift 2
trap '' HUP INT PIPE TERM
exec 3<&0 2>&1

ask() {
    said=$("$client" "$@" 2>&1 </dev/null)
}

# Tries again once the coordinator answers, for which it waits an hour.
insist() {
    ask "$@" && return
    tries=0
    until ask reservations || [ $((tries += 1)) -gt 720 ]; do sleep 5; done
    ask "$@"
}

{
    ask reserve --shell "$@" || { echo "$said"; exit; }
    token=$(echo "$said" | sed -n 's/^export LG_TOKEN=//p')
    mkdir -p "$directory" && true >"$directory/$token"
    echo "token $token"
    if read -r place; then
        if ask --place "$place" acquire; then
            echo acquired
        else
            echo "$said"
            echo refused
        fi
        read -r _
        # By its token, so never a place that has gone to somebody else meanwhile.
        insist --place "+$token" release
    fi
    insist cancel-reservation "$token"
    rm -f "$directory/$token"
} <&3 &
