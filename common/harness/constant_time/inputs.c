/* Secret and public inputs. They are made inside the regions, so no branch depends on which secret
 * was chosen. */
#include "driver.h"
#include "pqv8_probe.h"

#ifdef PQV8_VALGRIND
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(memory, size) ((void)(memory), (size))
#define VALGRIND_MAKE_MEM_DEFINED(memory, size) ((void)(memory), (size))
#endif

/* A sampler that rejects a constant stream would draw for ever. */
#define MAX_DRAWS 1000000

int randombytes(uint8_t *out, size_t size);
int PQCLEAN_randombytes(uint8_t *out, size_t size);
void randombytes_init(unsigned char *entropy, unsigned char *personalization, int strength);

struct secrets {
    uint64_t state;
    uint64_t density; /* how many bytes in 256 are random; the others are zero */
    uint8_t ones;     /* set in every byte */
};

static struct secrets chosen, shared, *secrets = &chosen;
static uint64_t public_state;
static size_t public_randomness, secret_bytes, draws;

/* Returns the next word of SplitMix64. The secrets that META.yml files name as needing a second
 * signing attempt depend on these very streams. */
static uint64_t next(uint64_t *state) {
    uint64_t x = *state += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

static struct secrets secrets_of(uint64_t number) {
    static const uint64_t densities[PQV8_CT_FIRST_RANDOM_SECRET] = {0, 0, 32};
    uint64_t seed = number;

    return (struct secrets){next(&seed),
                            number < PQV8_CT_FIRST_RANDOM_SECRET ? densities[number] : 256,
                            number == 1 ? 0xff : 0};
}

void pqv8_ct_choose_secret(uint64_t number) {
    chosen = secrets_of(number);
    shared = secrets_of(UINT64_MAX);
    pqv8_ct_rewind_public();
}

void pqv8_ct_share_secrets(bool on) {
    secrets = on ? &shared : &chosen;
}

void pqv8_ct_rewind_public(void) {
    public_state = 0;
}

static uint64_t marked_secret, marked_public;

void pqv8_ct_mark_inputs(void) {
    marked_secret = chosen.state;
    marked_public = public_state;
}

void pqv8_ct_return_to_mark(void) {
    chosen.state = marked_secret;
    public_state = marked_public;
}

void pqv8_probe_secret(void *memory, size_t size) {
    uint8_t *bytes = memory;

    for (size_t i = 0; i < size; i++) {
        const uint64_t random = next(&secrets->state);
        const uint64_t is_kept = ((random >> 56) - secrets->density) >> 8;
        bytes[i] = (uint8_t)((random & is_kept) | secrets->ones);
    }
    secret_bytes += size;
    (void)VALGRIND_MAKE_MEM_UNDEFINED(memory, size);
}

void pqv8_probe_public(void *memory, size_t size) {
    uint8_t *bytes = memory;

    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)next(&public_state);
    }
}

void pqv8_probe_keep(const void *memory) {
    __asm__ volatile("" : : "r"(memory) : "memory");
}

void pqv8_ct_declassify(const void *memory, size_t size) {
    (void)VALGRIND_MAKE_MEM_DEFINED(memory, size);
}

void pqv8_ct_set_public_randomness(size_t size) {
    public_randomness = size;
    draws = 0;
}

size_t pqv8_ct_secret_bytes_drawn(void) {
    const size_t drawn = secret_bytes;

    secret_bytes = 0;
    return drawn;
}

int randombytes(uint8_t *out, size_t size) {
    const size_t public_part = size < public_randomness ? size : public_randomness;

    if (++draws > MAX_DRAWS) {
        pqv8_ct_fail("it calls randombytes without end");
    }
    public_randomness -= public_part;
    pqv8_probe_public(out, public_part);
    pqv8_probe_secret(out + public_part, size - public_part);
    return 0;
}

int PQCLEAN_randombytes(uint8_t *out, size_t size) {
    return randombytes(out, size);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): NIST's prototype */
void randombytes_init(unsigned char *entropy, unsigned char *personalization, int strength) {
    (void)entropy, (void)personalization, (void)strength;
}
