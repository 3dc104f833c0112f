/* Brackets each public entry of the symmetric primitives, so that the harness can tell their share
 * of an operation. The brackets may nest. Without PQV8_PROFILE_HASHING they leave no trace. */
#ifndef PQV8_HASHING_HOOKS_H
#define PQV8_HASHING_HOOKS_H

#ifdef PQV8_PROFILE_HASHING
void pqv8_hashing_enter(void);
void pqv8_hashing_leave(void);
#define PQV8_HASHING_ENTER() pqv8_hashing_enter()
#define PQV8_HASHING_LEAVE() pqv8_hashing_leave()
#else
#define PQV8_HASHING_ENTER() ((void)0)
#define PQV8_HASHING_LEAVE() ((void)0)
#endif

#endif
