/* Reads and writes rows of an expanded secret key in place. Its string of nibbles is packed in
 * halves: up to the midpoint it lies in the low nibbles of the body, and then in the high ones. */
#ifndef SNOVA_EXPANDED_KEY_H
#define SNOVA_EXPANDED_KEY_H

#include "layout.h"

/* Positions in the string. A, B, Q1 and Q2 open it, each ESK_COEFFICIENTS long. */
#define ESK_COEFFICIENTS (SNOVA_FAMILIES * TERMS * BLOCK)
#define ESK_T (4 * ESK_COEFFICIENTS)
#define ESK_F11(j) (ESK_T + V * O * BLOCK + (j) * V * V * BLOCK)
#define ESK_F12(j) (ESK_F11(M1) + (j) * V * O * BLOCK)
#define ESK_F21(j) (ESK_F12(M1) + (j) * O * V * BLOCK)
#define ESK_MIDPOINT ((size_t)SNOVA_ESK_NIBBLES / 2)

/* These read and write rows of v blocks ("wide") and of o blocks ("narrow"), in any order. */
#define snova_esk_read_wide SNOVA_NAMESPACE(esk_read_wide)
void snova_esk_read_wide(uint8_t *rows, size_t pitch, const uint8_t *body, size_t position,
                         size_t count);

#define snova_esk_read_narrow SNOVA_NAMESPACE(esk_read_narrow)
void snova_esk_read_narrow(uint8_t *rows, size_t pitch, const uint8_t *body, size_t position,
                           size_t count);

#define snova_esk_write_wide SNOVA_NAMESPACE(esk_write_wide)
void snova_esk_write_wide(uint8_t *body, size_t position, const uint8_t *rows, size_t pitch,
                          size_t count);

#define snova_esk_write_narrow SNOVA_NAMESPACE(esk_write_narrow)
void snova_esk_write_narrow(uint8_t *body, size_t position, const uint8_t *rows, size_t pitch,
                            size_t count);

#endif
