#!/bin/sh
# Builds and runs the known-answer test: sh run.sh [COMPILER FLAG...]
# The exit status is 0 for a pass, 2 if no answer is known, and otherwise 1.
#
# Among the flags, -DKAT_FULL takes the longest known answer.
# RUN goes before the program, such as RUN=qemu-aarch64. For an AVR the default is simavr. With
# RUN=true the program is only built. It counts as hung after TIMEOUT seconds of silence (60).
[ $# -gt 0 ] || set -- @COMPILER@
kat=$(dirname -- "$0")
log=$kat/kat.log
timeout=${TIMEOUT:-60}

fail() {
    echo "FAILED: $1"
    exit 1
}

case $timeout in
*[!0-9]* | 0*) fail "TIMEOUT must be a whole number of seconds, such as 60" ;;
esac

# The program may hold a key, so it is private, and the compiler's own files stay in this folder.
umask 077
rm -f "$kat/kat"
TMPDIR=$kat "$@" -o "$kat/kat" "$kat"/*.c \
@SOURCES@
    || fail "it does not build"
[ "$RUN" != true ] || exit 0

chip=$("$@" -dM -E -x c /dev/null | sed -n 's/^#define __AVR_DEVICE_NAME__ //p')
if [ -z "$RUN" ] && [ -n "$chip" ]; then
    command -v simavr >/dev/null || fail "simavr is not installed"
    RUN="simavr -v -m $chip -f 16000000" # only with -v does it report a crash
fi

: >"$log"
$RUN "$kat/kat" >"$log" 2>&1 &
program=$!
trap 'kill -9 $program 2>/dev/null; rm -f "$log"; exit 1' HUP INT TERM

# After a crash simavr does not end: it waits for a debugger. A stray jump starts the chip again.
fault='' seen='' tenths=0
while [ -z "$fault" ] && kill -0 $program 2>/dev/null; do
    sleep 0.1
    lines=$(grep -ac 'at [0-9]' "$log")
    [ "$lines" = "$seen" ] || seen=$lines tenths=0
    tenths=$((tenths + 1))
    if grep -aq avr_sadly_crashed "$log"; then
        fault="the chip crashed"
    elif [ "$(grep -ac started "$log")" -gt 1 ]; then
        fault="the chip crashed, and started again"
    elif [ $tenths -gt $((timeout * 10)) ]; then
        fault="it hangs: no progress for $timeout s"
    fi
done
[ -z "$fault" ] || kill -9 $program 2>/dev/null
wait $program 2>/dev/null
status=$?

# simavr colours each line, and ends it with a dot.
output=$(LC_ALL=C sed -e "s/$(printf '\033')\[[0-9]*m//g" -e 's/\.$//' "$log")
rm -f "$log"
printed() {
    printf '%s\n' "$output" | grep -ac "^$1"
}
printf '%s\n' "$output" | grep -av -e '^at [0-9]' -e '^started' -e '^Loaded ' -e '^$' | head -n 20

[ -z "$fault" ] || fail "$fault"
[ "$(printed FAILED)" = 0 ] || exit 1
[ "$(printed started)" -le 1 ] || fail "the chip crashed, and started again"
[ "$(printed 'NOT CHECKED')" = 0 ] || exit 2
[ "$(printed passed)" = 1 ] || fail "it ended with status $status before its verdict"
[ $status = 0 ] || fail "it ended with status $status"
