/* PQClean's name for PQV8_DECLASSIFY. */
#ifndef PQV8_CRYPTO_DECLASSIFY_H
#define PQV8_CRYPTO_DECLASSIFY_H

#include "secret.h"

#define crypto_declassify(pointer, size) PQV8_DECLASSIFY(pointer, size)

#endif
