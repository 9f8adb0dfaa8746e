/* The attributes of a statement, and the pragmas before a loop. No cursor shows them, so they are
 * read from the tokens between the start of the statement and that of the one it wraps. */
#ifndef FRONTEND_LIBCLANG_STMT_ATTRIBUTES_H
#define FRONTEND_LIBCLANG_STMT_ATTRIBUTES_H

#include "frontend/libclang/importer.h"

/* Returns NULL, or what to call the attribute when refusing it. */
const char *import_stmt_attributes(Importer *im, CXCursor attributed, CXCursor body,
                                   StmtAttributes *attributes);

#endif
