/* The macros that PQClean's schemes expect from a header of this name. */
#ifndef PQV8_COMPAT_H
#define PQV8_COMPAT_H

#define PQCLEAN_VLA(type, name, count) type name[count]

/* A value barrier. Callers leave out the semicolon. */
#define PQCLEAN_PREVENT_BRANCH_HACK(variable) __asm__("" : "+r"(variable));

#endif
