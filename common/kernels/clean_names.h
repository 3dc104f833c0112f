/* Lets one source replace functions of PQClean's clean in every scheme of a family. PQClean spells
 * the scheme into each name, and the variant's IMPL.yml defines CLEAN_PREFIX as that part. */
#ifndef CLEAN_NAMES_H
#define CLEAN_NAMES_H

#ifndef CLEAN_PREFIX
#error "define CLEAN_PREFIX in IMPL.yml, such as CLEAN_PREFIX=PQCLEAN_SABER_CLEAN_"
#endif

#define CLEAN_PASTE(prefix, name) prefix##name
#define CLEAN_JOIN(prefix, name) CLEAN_PASTE(prefix, name)

/* The full name of a function of clean, or of one that the variant's files share. */
#define CLEAN(name) CLEAN_JOIN(CLEAN_PREFIX, name)

#endif
