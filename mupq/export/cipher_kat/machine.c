/* Where the KAT's lines go, and how it ends: on an AVR, and under an operating system. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "kat.h"

#ifdef __AVR__

#ifndef F_CPU
#define F_CPU 16000000UL
#endif
#ifndef BAUD
#define BAUD 9600
#endif

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <util/delay.h>
#include <util/setbaud.h>

#ifndef UDR0
#error "the KAT prints over USART0, which this chip lacks: change machine.c"
#endif

enum { CANARY = 0xC5, CANARY_BYTES = 16 };

extern volatile uint8_t __heap_start[]; /* the linker's: the first byte after the static data */

static int send(char character, FILE *stream) {
    (void)stream;
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)character;
    /* Sits out the frame. simavr sleeps at each poll, and the last byte must leave before exit. */
    _delay_us(12e6 / BAUD);
    return 0;
}

static FILE uart = FDEV_SETUP_STREAM(send, NULL, _FDEV_SETUP_WRITE);

void kat_start(void) {
    UBRR0H = UBRRH_VALUE;
    UBRR0L = UBRRL_VALUE;
    UCSR0A = USE_2X << U2X0;
    UCSR0B = 1 << TXEN0;
    stdout = &uart;
    for (size_t i = 0; i < CANARY_BYTES; i++) {
        __heap_start[i] = CANARY;
    }
}

void kat_check_stack(void) {
    for (size_t i = 0; i < CANARY_BYTES; i++) {
        KAT_EXPECT(__heap_start[i] == CANARY, "the stack or a heap is at the static data's end");
    }
}

/* Puts the chip to sleep with its interrupts off, which ends simavr. run.sh reads the status in the
 * text. */
_Noreturn void kat_exit(int status) {
    (void)status;
    cli();
    sleep_enable();
    for (;;) {
        sleep_cpu();
    }
}

#define PRINT vfprintf_P

#else

void kat_start(void) {}

void kat_check_stack(void) {}

_Noreturn void kat_exit(int status) {
    exit(status);
}

#define PRINT vfprintf

#endif

void kat_say(const char *format, ...) {
    va_list arguments;

    va_start(arguments, format);
    (void)PRINT(stdout, format, arguments);
    va_end(arguments);
    (void)putchar('\n');
    (void)fflush(stdout);
}
