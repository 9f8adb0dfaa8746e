/* Facts that libclang's cursors leave out, recovered from a second parse. In that parse the
 * keyword of each construct concerned is overwritten with a macro, which keeps the construct and
 * puts what was missing where a cursor shows it. The parse happens once, on first need.
 * Each query fails if the construct's keyword is not spelled out in some file. */
#ifndef FRONTEND_PROBE_H
#define FRONTEND_PROBE_H

#include "frontend/importer.h"
#include "frontend/tokens.h"

/* What stands between the parentheses of @selector, @available, @catch, `for` or `switch`, with
 * macros expanded. No second parse is needed where no macro can be involved. */
bool probe_arguments(Importer *im, CXCursor construct, TokenVec *tokens);

/* The type that @encode or sizeof names, or NULL. */
const Type *probe_type(Importer *im, CXCursor construct);

/* A parameter declared like that of the @catch, or a null cursor. */
CXCursor probe_catch_parameter(Importer *im, CXCursor clause);

/* Which of its `count` associations a _Generic selects, counting from 1; or 0. */
size_t probe_generic_choice(Importer *im, CXCursor selection, size_t count);

#endif
