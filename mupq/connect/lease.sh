# shellcheck shell=sh
# lease.sh CLIENT FILTER...: holds a labgrid place for as long as its stdin is open.
#
# It reserves, and prints "token TOKEN". Given the place's name on stdin, it acquires that, and
# prints "acquired". At the end of stdin it gives back both, and prints "lapsed" if the reservation
# was gone by then.
#
# labgrid never takes a place back by itself, so this outlives pqv8, even one that is killed. It
# leaves the family, since pqv8 ends its children at SIGTERM.
client=$1
shift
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

# Prints a field of what the client has shown.
field() {
    echo "$said" | sed -n "s/^  $1: //p"
}

# By its token, so never a place that has gone to somebody else meanwhile. Without the reservation,
# only one that is still this user's, and not through another reservation.
release() {
    insist --place "+$token" release || [ ! "$acquired" ] && return
    echo lapsed
    ask --place "$place" show && [ "$(field acquired)" = "$owner" ] && [ ! "$(field reservation)" ] &&
        ask --place "$place" release-from "$owner"
}

{
    ask reserve "$@" || { echo "$said"; exit; }
    token=$(echo "$said" | sed -n "s/^Reservation '\(.*\)':/\1/p") owner=$(field owner) acquired=
    echo "token $token"
    if read -r place; then
        if ask --place "$place" acquire; then
            acquired=yes
            echo acquired
        else
            echo "$said"
            echo refused
        fi
        read -r _
        release
    fi
    insist cancel-reservation "$token"
} <&3 &
