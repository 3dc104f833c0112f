/* Follows the main thread's calls, for the plugins that profile. It counts each function's calls,
 * and their cost with all that they call.
 *
 * The option functions=FILE gives the addresses at which functions start, in decimal and in rising
 * order. A function reaches to the next of them. A jump into another function is a tail call, which
 * ends when its caller's call does. */
#ifndef PQV8_QEMU_CALLS_H
#define PQV8_QEMU_CALLS_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include "plugin.h"

struct cost {
    uint64_t instructions, cycles;
};

struct function {
    uint64_t start, calls;
    uint64_t depth; /* its open frames; only the outermost counts, or recursion would count twice */
    struct cost entered, inclusive;
};

enum ending { ENDS_OTHERWISE, ENDS_IN_CALL, ENDS_IN_INDIRECT_JUMP /* RET is one */ };

/* What the tracking needs to know of a block. */
struct place {
    uint64_t start, end;
    struct function *function;
    enum ending ending;
};

struct frame {
    struct function *function;
    uint64_t returns_to; /* 0 after a tail call */
};

static struct {
    struct function *functions;
    size_t function_count;
    struct frame *frames;
    size_t depth, room;
    const struct place *last;
} calls;

static _Noreturn void fail(const char *what) {
    perror(what);
    _Exit(1);
}

/* Makes room in an array for one more than `count` items. */
static void *with_room(void *items, size_t count, size_t *room, size_t item_bytes) {
    if (count < *room) {
        return items;
    }
    *room = 2 * *room + 64;
    void *larger = realloc(items, *room * item_bytes);
    if (larger == NULL) {
        fail("cannot follow the calls");
    }
    return larger;
}

/* Reads the starts of the functions. What lies before the first counts as one more. */
static void calls_start(const char *path) {
    FILE *file = path == NULL ? NULL : fopen(path, "r");
    char line[32] = "0";
    size_t room = 0;

    if (file == NULL) {
        fail("cannot read the file of functions=");
    }
    do {
        calls.functions =
            with_room(calls.functions, calls.function_count, &room, sizeof *calls.functions);
        calls.functions[calls.function_count++] =
            (struct function){.start = strtoull(line, NULL, 10)};
    } while (fgets(line, sizeof line, file) != NULL);
    (void)fclose(file);
}

static struct place place_of(const struct qemu_plugin_tb *block) {
    const size_t length = qemu_plugin_tb_n_insns(block);
    const uint64_t start = qemu_plugin_tb_vaddr(block);
    size_t low = 0;
    uint32_t last = 0;

    for (size_t high = calls.function_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(calls.functions[middle].start <= start ? &low : &high) = middle;
    }
    memcpy(&last, qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(block, length - 1)), sizeof last);
    const bool is_indirect = (last & 0xfe000000) == 0xd6000000;
    const bool links = (last & 0xfc000000) == 0x94000000 || (is_indirect && (last >> 21 & 1));
    return (struct place){start, start + 4 * length, &calls.functions[low],
                          links         ? ENDS_IN_CALL
                          : is_indirect ? ENDS_IN_INDIRECT_JUMP
                                        : ENDS_OTHERWISE};
}

static void open_frame(struct function *function, uint64_t returns_to, struct cost now) {
    calls.frames = with_room(calls.frames, calls.depth, &calls.room, sizeof *calls.frames);
    calls.frames[calls.depth++] = (struct frame){function, returns_to};
    if (function->depth++ == 0) {
        function->entered = now;
    }
}

/* Closes all frames but the outermost `kept`. */
static void close_frames(size_t kept, struct cost now) {
    while (calls.depth > kept) {
        struct function *function = calls.frames[--calls.depth].function;
        if (--function->depth == 0) {
            function->inclusive.instructions += now.instructions - function->entered.instructions;
            function->inclusive.cycles += now.cycles - function->entered.cycles;
        }
    }
}

/* Returns how many frames stay open if control goes on in `function`; all, if it has none to go
 * back to. A jump to its start can only go back along the latest tail calls. One into its middle
 * may be a longjmp. */
static size_t frames_up_to(const struct function *function, bool at_start) {
    for (size_t kept = calls.depth; kept > 0; kept--) {
        if (calls.frames[kept - 1].function == function) {
            return kept;
        }
        if (at_start && calls.frames[kept - 1].returns_to != 0) {
            break;
        }
    }
    return calls.depth;
}

/* Notes that a block starts to run, when `now` has been spent. */
static void calls_step(const struct place *place, struct cost now) {
    const struct place *last = calls.last;
    struct function *function = place->function;
    const bool at_start = place->start == function->start;

    calls.last = place;
    if (last != NULL && last->ending == ENDS_IN_CALL) {
        function->calls += at_start;
        open_frame(function, last->end, now);
        return;
    }
    if (last != NULL && last->ending == ENDS_IN_INDIRECT_JUMP) {
        size_t called = calls.depth;
        while (called > 0 && calls.frames[called - 1].returns_to == 0) {
            called--;
        }
        if (called > 0 && calls.frames[called - 1].returns_to == place->start) {
            close_frames(called - 1, now);
        }
    }
    if (calls.depth == 0 || calls.frames[calls.depth - 1].function != function) {
        function->calls += at_start;
        close_frames(frames_up_to(function, at_start), now);
        if (calls.depth == 0 || calls.frames[calls.depth - 1].function != function) {
            open_frame(function, 0, now);
        }
    }
}

/* Writes a semicolon and then START:CALLS:INSTRUCTIONS:CYCLES for each function that ran, and
 * starts anew. */
static void calls_write(FILE *file, struct cost now) {
    close_frames(0, now);
    calls.last = NULL;
    (void)fputc(';', file);
    for (size_t i = 0; i < calls.function_count; i++) {
        struct function *function = &calls.functions[i];
        if (function->inclusive.instructions != 0) {
            (void)fprintf(file, " %" PRIu64 ":%" PRIu64 ":%" PRIu64 ":%" PRIu64, function->start,
                          function->calls, function->inclusive.instructions,
                          function->inclusive.cycles);
        }
        *function = (struct function){.start = function->start};
    }
}

#endif
