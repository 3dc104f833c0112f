/* The scheme in a chip, as the harness sees it. */
#ifndef HARNESS_SIMAVR_CIPHERS_H
#define HARNESS_SIMAVR_CIPHERS_H

/* Makes harness_scheme stand for the one in the chip, which has been started. */
void harness_adopt_chips_scheme(void);

#endif
