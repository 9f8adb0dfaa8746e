/* Editions: whose output we reproduce. There is one lowering; each way in which editions
 * differ is a field here, read at one place. A zeroed field means "as clang 22 does". */
#ifndef OPTIONS_EDITION_H
#define OPTIONS_EDITION_H

#include <stdbool.h>

typedef struct Edition {
    const char *name;
    bool typed_pointers; /* printed by the typed-pointer writer; x86_64, Apple's runtime, -O0 */
} Edition;

const Edition *edition_default(void);
/* NULL when there is no such edition. */
const Edition *edition_find(const char *name);

#endif
