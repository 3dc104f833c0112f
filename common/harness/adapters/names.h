/* HARNESS_API(name) is a name of api.h. PQClean's are all namespaced, and the build gives their
 * prefix as PQV8_NAMESPACE. */
#ifndef HARNESS_NAMES_H
#define HARNESS_NAMES_H

#ifdef PQV8_NAMESPACE
#define HARNESS_PASTE(prefix, name) prefix##name
#define HARNESS_JOIN(prefix, name) HARNESS_PASTE(prefix, name)
#define HARNESS_API(name) HARNESS_JOIN(PQV8_NAMESPACE, name)
#else
#define HARNESS_API(name) name
#endif

#endif
