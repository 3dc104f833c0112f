description: ATmega128 under simavr (8-bit AVR, 128 KiB of flash, 4 KiB of RAM)
architecture: avr
cflags: -mmcu=atmega128
