/* Included ahead of every source of a build for Valgrind. It includes nothing itself, so that a
 * source can still choose its feature macros. */
#if !defined(PQV8_VALGRIND) && !defined(__ASSEMBLER__)
#define PQV8_VALGRIND

void pqv8_ct_declassify(const void *memory, __SIZE_TYPE__ size);
#define PQV8_DECLASSIFY(pointer, size) pqv8_ct_declassify(pointer, size)

#endif
