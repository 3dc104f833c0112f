/* How a program asks the counting plugin for its count.
 *
 * A plugin cannot write to its guest's memory, but in user mode the two share their descriptors.
 * So the program reads 8 bytes from an empty, non-blocking pipe, and passes two more arguments than
 * read takes: COUNT_REQUEST and the pipe's other end. The plugin sees the call first and fills the
 * pipe. Without the plugin the read just fails. */
#ifndef PQV8_QEMU_REQUEST_H
#define PQV8_QEMU_REQUEST_H

#define COUNT_SYSCALL 63                  /* read, on AArch64 Linux */
#define COUNT_REQUEST 0x707176385F636E74L /* "pqv8_cnt" */

#endif
