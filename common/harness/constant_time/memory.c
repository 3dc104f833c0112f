/* Replacements for the C library's memory functions, which the trace links with --wrap. Depending
 * on the CPU, the real ones use dc zva, SVE or FEAT_MOPS, whose accesses QEMU does not report. */
#include <stddef.h>
#include <stdint.h>

/* Volatile, or the compiler would turn these loops into calls of themselves. */
typedef volatile uint64_t chunk __attribute__((vector_size(16), aligned(1), may_alias));

void *pqv8_ct_memmove(void *to, const void *from, size_t size) __asm__("__wrap_memmove");
void *pqv8_ct_memcpy(void *to, const void *from, size_t size) __asm__("__wrap_memcpy");
void *pqv8_ct_memset(void *to, int value, size_t size) __asm__("__wrap_memset");

/* Copies from low addresses to high, which memmove relies on. */
void *pqv8_ct_memcpy(void *to, const void *from, size_t size) {
    volatile uint8_t *out = to;
    const volatile uint8_t *in = from;
    size_t done = 0;

    for (; size - done >= sizeof(chunk); done += sizeof(chunk)) {
        *(chunk *)(out + done) = *(const chunk *)(in + done);
    }
    for (; done < size; done++) {
        out[done] = in[done];
    }
    return to;
}

void *pqv8_ct_memmove(void *to, const void *from, size_t size) {
    if ((uintptr_t)to - (uintptr_t)from >= size) {
        return pqv8_ct_memcpy(to, from, size);
    }
    while (size-- > 0) {
        ((volatile uint8_t *)to)[size] = ((const volatile uint8_t *)from)[size];
    }
    return to;
}

void *pqv8_ct_memset(void *to, int value, size_t size) {
    const uint64_t word = (uint8_t)value * UINT64_C(0x0101010101010101);
    volatile uint8_t *out = to;
    size_t done = 0;

    for (; size - done >= sizeof(chunk); done += sizeof(chunk)) {
        *(chunk *)(out + done) = (chunk){word, word};
    }
    for (; done < size; done++) {
        out[done] = (uint8_t)value;
    }
    return to;
}
