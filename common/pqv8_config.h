/* The one file that `pqv8 export` rewrites. Assembly includes it too, so it holds only macros. */
#ifndef PQV8_CONFIG_H
#define PQV8_CONFIG_H

/* The linker's name for a symbol of this library. */
#ifndef PQV8_COMMON
#define PQV8_COMMON(name) pqv8_##name
#endif

/* Defining PQV8_PORTABLE, here or with -D, makes the whole library plain C. */

#endif
