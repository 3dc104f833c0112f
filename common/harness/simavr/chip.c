/* Runs functions on simavr, by avr-gcc's calling convention, and watches each instruction.
 *
 * From the top of the RAM down lie the buffers, as a caller's variables would, then the stack, free
 * memory, the heap and the static data. */
#include "chip.h"

#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../core/protocol.h"

#define ADDRESS_SPACE ((size_t)1 << 16)
#define REGISTERS 32
#define LAST_ARGUMENT_REGISTER 8
#define GAP 4 /* bytes between buffers, which show a write just past one */
#define CALL_BYTES 4
#define OPCODE_CALL 0x940E
#define OPCODE_RET 0x9508
#define OPCODE_OUT_SPL 0xBE0D /* of r0; OUT_MASK hides the register */
#define OPCODE_OUT_SPH 0xBE0E
#define OUT_MASK 0xFE0F
#define MAX_TORN_INSTRUCTIONS 3

static avr_t *avr;
static elf_firmware_t firmware;
static uint16_t about[FIRMWARE_WORDS];
static avr_flashaddr_t call_site; /* at the end of the flash */
static uint8_t shift;
static struct chip_memory_use use;
static int has_complained; /* simavr only logs an invalid opcode, and goes on */

static void on_log(avr_t *source, const int level, const char *format, va_list arguments) {
    (void)source, (void)format, (void)arguments;
    has_complained |= level == LOG_ERROR;
}

const uint8_t *harness_chip_memory(uint16_t address) {
    return avr->data + address;
}

uint16_t harness_chip_word(uint16_t address) {
    return (uint16_t)(avr->data[address] | avr->data[address + 1] << 8);
}

uint16_t harness_chip_about(enum firmware_word word) {
    return about[word];
}

uint64_t harness_chip_cycles(void) {
    return avr->cycle;
}

void harness_chip_shift(uint8_t bytes) {
    shift = bytes;
}

struct chip_memory_use harness_chip_memory_use(void) {
    return use;
}

static void store(uint8_t *memory, uint64_t value, size_t width) {
    for (size_t i = 0; i < width; i++) {
        memory[i] = (uint8_t)(value >> 8 * i);
    }
}

/* Returns the last symbol at or before this address of the flash. */
static const char *function_at(avr_flashaddr_t address) {
    const avr_symbol_t *nearest = NULL;
    for (size_t i = 0; i < firmware.symbolcount && address < firmware.flashsize; i++) {
        const avr_symbol_t *each = firmware.symbol[i];
        const int is_marker = strncmp(each->symbol, "__", 2) == 0; /* as __data_load_start is */
        if (each->addr <= address && !is_marker && (!nearest || each->addr >= nearest->addr)) {
            nearest = each;
        }
    }
    return nearest == NULL ? "no function" : nearest->symbol;
}

/* Returns the little-endian number of `width` bytes, at most 4, at this offset of a file. */
static uint32_t number_at(FILE *file, uint32_t offset, size_t width) {
    uint8_t bytes[4] = {0};
    if (fseek(file, (long)offset, SEEK_SET) != 0 || fread(bytes, 1, width, file) != width) {
        harness_fail_machine(NULL, "cannot read the sections of the chip's program");
    }
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Fails if the program has a section in flash or RAM that avr-gcc's linker script does not name.
 * The linker lays one in RAM over .bss and the heap, and start-up code does not fill it. One in
 * flash simavr does not load. */
static void refuse_orphan_sections(const char *path) {
    /* The offsets in ELF32's file header and section header, by their names in elf(5). */
    enum { E_SHOFF = 32, E_SHENTSIZE = 46, E_SHNUM = 48, E_SHSTRNDX = 50 };
    enum { SH_NAME = 0, SH_FLAGS = 8, SH_ADDR = 12, SH_OFFSET = 16, SH_SIZE = 20 };
    enum { SHF_ALLOC = 2, RAM_ORIGIN = 0x800000, EEPROM_ORIGIN = 0x810000 };
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        harness_fail_machine(NULL, "cannot open %s", path);
    }
    const uint32_t table = number_at(file, E_SHOFF, 4), stride = number_at(file, E_SHENTSIZE, 2);
    const uint32_t names =
        number_at(file, table + stride * number_at(file, E_SHSTRNDX, 2) + SH_OFFSET, 4);
    for (uint32_t i = 0, count = number_at(file, E_SHNUM, 2); i < count; i++) {
        const uint32_t header = table + stride * i, address = number_at(file, header + SH_ADDR, 4);
        if ((number_at(file, header + SH_FLAGS, 4) & SHF_ALLOC) == 0 || address >= EEPROM_ORIGIN ||
            number_at(file, header + SH_SIZE, 4) == 0) {
            continue;
        }
        char name[64] = "";
        const uint32_t start = names + number_at(file, header + SH_NAME, 4);
        for (uint32_t j = 0; j + 1 < sizeof name && (j == 0 || name[j - 1] != '\0'); j++) {
            name[j] = (char)number_at(file, start + j, 1);
        }
        if (strcmp(name, ".text") != 0 && strcmp(name, ".data") != 0 && strcmp(name, ".bss") != 0 &&
            strcmp(name, ".noinit") != 0) {
            const int in_ram = address >= RAM_ORIGIN;
            harness_fail_as(FAULT_SCHEME,
                            in_ram ? "start its name with .data, .bss or .noinit"
                                   : "start its name with .text. or .progmem",
                            "its section %s lies in %s, but the linker script has no place for it",
                            name, in_ram ? "RAM" : "flash");
        }
    }
    (void)fclose(file);
}

void harness_chip_start(const char *path) {
    avr_global_logger_set(on_log);
    if (elf_read_firmware(path, &firmware) != 0) {
        harness_fail_machine(NULL, "simavr cannot read %s", path);
    }
    refuse_orphan_sections(path);
    avr = avr_make_mcu_by_name(firmware.mmcu);
    if (avr == NULL || avr_init(avr) != 0) {
        harness_fail_machine("for those that it has, run: simavr --list-cores",
                             "simavr has no chip named '%s'", firmware.mmcu);
    }
    /* simavr reports a write past the RAM, and then makes it. */
    uint8_t *data = calloc(ADDRESS_SPACE + 1, 1);
    if (data == NULL) {
        harness_fail_machine(NULL, "no memory for the chip");
    }
    memcpy(data, avr->data, avr->ramend + (size_t)1);
    free(avr->data);
    avr->data = data;

    call_site = avr->flashend + 1 - 2 * CALL_BYTES;
    if (firmware.flashsize > call_site) {
        harness_fail("it leaves the harness none of the %s's flash", firmware.mmcu);
    }
    avr_load_firmware(avr, &firmware);
    has_complained = 0;
    while (avr_run(avr) == cpu_Running && !has_complained) {
    }
    if (avr->state != cpu_Done || strcmp(function_at(avr->pc), "main") != 0) {
        harness_fail("it crashed before main, in %s", function_at(avr->pc));
    }
    for (size_t i = 0; i < FIRMWARE_WORDS; i++) {
        about[i] = harness_chip_word((uint16_t)(harness_chip_word(R_ZL) + 2 * i));
    }
    if (harness_chip_word(R_SPL) < about[FIRMWARE_HEAP_START]) {
        harness_fail("its static data leave no room for a stack");
    }
}

/* Returns the first address after the static data and the heap. */
static size_t heap_end(void) {
    const uint16_t end = about[FIRMWARE_HEAP_END] ? harness_chip_word(about[FIRMWARE_HEAP_END]) : 0;
    return end == 0 ? about[FIRMWARE_HEAP_START] : end;
}

/* One call: where its memory is, and what that held beforehand. */
struct call {
    const char *name;
    const struct argument *arguments;
    size_t count;
    size_t addresses[MAX_ARGUMENTS]; /* of the buffers */
    size_t stack_top;                /* the first address after the stack and its arguments */
    size_t stack_bottom, heap_top;   /* as far as each has reached */
    uint8_t before[ADDRESS_SPACE];
};

/* Returns the earlier argument that is the same buffer, as in a call in place; else `index`. */
static size_t first_use(const struct call *call, size_t index) {
    size_t first = 0;
    while (call->arguments[first].bytes != call->arguments[index].bytes) {
        first++;
    }
    return first;
}

/* Gives each buffer its address, and paints the free memory, which no function may rely on. */
static void place_buffers(struct call *call) {
    size_t sizes[MAX_ARGUMENTS] = {0}, needed = 0;
    for (size_t i = 0; i < call->count; i++) {
        if (call->arguments[i].name != NULL) {
            size_t *size = &sizes[first_use(call, i)];
            const size_t more = (size_t)call->arguments[i].number + GAP;
            needed += more > *size ? more - *size : 0;
            *size = more > *size ? more : *size;
        }
    }
    const size_t ram_end = avr->ramend + (size_t)1, room = ram_end - call->heap_top;
    if (needed + REGISTERS > room) {
        harness_fail_as(FAULT_SCHEME, "if that is because of --mlen, choose a shorter message",
                        "the buffers of %s need %zu bytes, and its static data leave %zu of the "
                        "%s's RAM",
                        call->name, needed, room, firmware.mmcu);
    }
    for (size_t address = call->heap_top; address < ram_end; address++) {
        avr->data[address] = (uint8_t)(0xC3 + 29 * address + shift);
    }
    call->stack_top = ram_end - shift % ((room - needed) / 4);
    for (size_t i = 0; i < call->count; i++) {
        const struct argument *each = &call->arguments[i];
        if (each->name != NULL) {
            call->stack_top -= sizes[i];
            call->addresses[i] = sizes[i] ? call->stack_top : call->addresses[first_use(call, i)];
            memcpy(avr->data + call->addresses[i], each->bytes, each->number);
        }
    }
    call->stack_top -= GAP;
}

/* Arguments fill r25 down to r8. From the first that does not fit, they go on the stack. */
static void pass_arguments(struct call *call) {
    for (size_t i = 0; i < REGISTERS; i++) {
        avr->data[i] = i == 1 ? 0 : (uint8_t)(0x5B + 47 * i + shift);
    }
    for (size_t flag = 0; flag < 8; flag++) {
        avr->sreg[flag] = (shift >> flag) & 1;
    }
    uint8_t pushed[8 * MAX_ARGUMENTS];
    size_t next = R_XL, pushed_bytes = 0;
    for (size_t i = 0; i < call->count; i++) {
        const struct argument *each = &call->arguments[i];
        const uint64_t value = each->name == NULL ? each->number : call->addresses[i];
        if (pushed_bytes == 0 && next >= LAST_ARGUMENT_REGISTER + each->width) {
            next -= each->width;
            store(avr->data + next, value, each->width);
        } else {
            store(pushed + pushed_bytes, value, each->width);
            pushed_bytes += each->width;
        }
    }
    call->stack_bottom = call->stack_top - pushed_bytes;
    memcpy(avr->data + call->stack_bottom, pushed, pushed_bytes);
    store(avr->data + R_SPL, call->stack_bottom - 1, 2);
}

/* Runs up to the function's return, and follows the stack and the heap. */
static void run(struct call *call) {
    /* Between the writes of its two halves, the stack pointer may be off by 256. */
    unsigned halves_written = 0, age = 0;
    has_complained = 0;
    avr->state = cpu_Running;
    avr->pc = call_site;
    while (avr->pc != call_site + CALL_BYTES) {
        const avr_flashaddr_t at = avr->pc;
        if (at != call_site && (at == 0 || at >= firmware.flashsize)) {
            harness_fail("%s jumped out of its code, to address %#x", call->name, (unsigned)at);
        }
        const unsigned opcode = avr->flash[at] | (unsigned)avr->flash[at + 1] << 8;
        if (avr_run(avr) != cpu_Running || has_complained) {
            harness_fail("%s %s, in %s", call->name,
                         has_complained ? "met an invalid instruction or address" : "never wakes",
                         function_at(at));
        }
        const unsigned half = (unsigned)((opcode & OUT_MASK) == OPCODE_OUT_SPL) |
                              (unsigned)((opcode & OUT_MASK) == OPCODE_OUT_SPH) << 1;
        halves_written |= half;
        if (halves_written != 0 && halves_written != 3 && age++ < MAX_TORN_INSTRUCTIONS) {
            continue;
        }
        halves_written = age = 0;
        const size_t bottom = harness_chip_word(R_SPL) + (size_t)1;
        const size_t heap = opcode == OPCODE_RET ? heap_end() : 0; /* malloc has written it whole */
        call->stack_bottom = bottom < call->stack_bottom ? bottom : call->stack_bottom;
        call->heap_top = heap > call->heap_top ? heap : call->heap_top;
        if (bottom < call->heap_top || bottom > avr->ramend) {
            harness_fail("the stack of %s reached the %s, in %s: only %zu bytes were free",
                         call->name,
                         call->heap_top > about[FIRMWARE_HEAP_START] ? "heap" : "static data",
                         function_at(at), call->stack_top - call->heap_top);
        }
    }
}

static void check_registers(const struct call *call) {
    char changed[REGISTERS * sizeof " r31" + sizeof " SP I"] = "";
    for (size_t i = 1; i < R_ZL; i++) {
        if ((i <= 17 || i >= R_YL) && avr->data[i] != call->before[i]) {
            (void)snprintf(changed + strlen(changed), sizeof " r31", " r%zu", i);
        }
    }
    (void)snprintf(changed + strlen(changed), sizeof " SP I", "%s%s",
                   memcmp(avr->data + R_SPL, call->before + R_SPL, 2) != 0 ? " SP" : "",
                   avr->sreg[S_I] != ((shift >> S_I) & 1) ? " I" : "");
    if (changed[0] != '\0') {
        harness_fail("%s did not preserve the call-saved registers%s", call->name, changed);
    }
}

/* Copies the outputs back, and fails if anything else has changed that is not the function's. */
static void collect_outputs(struct call *call) {
    for (size_t i = 0; i < call->count; i++) {
        const struct argument *each = &call->arguments[i];
        if (each->output != NULL) {
            memcpy(each->output, avr->data + call->addresses[i], each->number);
            memcpy(call->before + call->addresses[i], each->output, each->number);
        }
    }
    for (size_t at = call->heap_top; at <= avr->ramend; at++) {
        if (avr->data[at] == call->before[at] ||
            (at >= call->stack_bottom && at < call->stack_top)) {
            continue;
        }
        for (size_t i = 0; i < call->count; i++) {
            const struct argument *each = &call->arguments[i];
            const size_t offset = at - call->addresses[i];
            if (each->name != NULL && offset < each->number) {
                harness_fail("%s wrote to the %s, which is const", call->name, each->name);
            }
            if (each->name != NULL && offset < each->number + GAP / 2) {
                harness_fail("%s wrote past the %zu bytes of the %s", call->name,
                             (size_t)each->number, each->name);
            }
        }
        harness_fail("%s wrote %s", call->name,
                     at < call->stack_bottom ? "below its stack pointer" : "outside its buffers");
    }
}

int harness_chip_call(const char *name, uint16_t function,
                      const struct argument arguments[MAX_ARGUMENTS]) {
    static struct call call;
    call.name = name;
    call.arguments = arguments;
    for (call.count = 0; arguments[call.count].width != 0; call.count++) {
    }
    call.heap_top = heap_end();
    place_buffers(&call);
    pass_arguments(&call);
    memcpy(call.before, avr->data, avr->ramend + (size_t)1);
    store(avr->flash + call_site, OPCODE_CALL | (uint32_t)function << 16, CALL_BYTES);
    run(&call);
    check_registers(&call);
    collect_outputs(&call);
    use.stack = call.stack_top - call.stack_bottom;
    use.heap = call.heap_top - about[FIRMWARE_HEAP_START];
    return (int16_t)harness_chip_word(24);
}
