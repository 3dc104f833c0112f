/* What an adapter tells the rest of the harness, which knows no scheme at compile time.
 * Every external name of the harness starts with harness_, so that it meets none of a scheme's. */
#ifndef HARNESS_SCHEME_H
#define HARNESS_SCHEME_H

struct kind;

struct scheme {
    const struct kind *kind;
    const void *api; /* of a type that the kind chooses; the core never reads it */
};

/* Defined by the adapter. Hidden, so that a measured operation reaches it without the GOT. */
extern const struct scheme harness_scheme __attribute__((visibility("hidden")));

#endif
