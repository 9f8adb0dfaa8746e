/* The functions whose generated lines an update writes. */
#ifndef UPDATE_SCOPE_H
#define UPDATE_SCOPE_H

#include "support/map.h"
#include "support/text.h"

typedef struct {
    const char *function; /* that --function names, or NULL */
    /* The file has generated lines for some functions only. So each function's stand alone, and
     * the module has none. */
    bool is_partial;
    Map subjects; /* of a partial file: those that have generated lines (check_line.h) */
} UpdateScope;

bool scope_has(const UpdateScope *scope, const char *subject);

/* Whether the text, which may be a symbol or a pattern, has that function's name as a whole. */
bool text_names_function(const char *text, const char *name);

#endif
