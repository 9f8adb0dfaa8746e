/* What libclang's indexer reaches and its cursor walk does not: the message sends behind dot syntax
 * and subscripts, the methods behind literals, and ivars that @synthesize makes. The indexer runs
 * once, on first need. A query that finds nothing returns a null cursor. */
#ifndef FRONTEND_LIBCLANG_INDEXER_H
#define FRONTEND_LIBCLANG_INDEXER_H

#include "frontend/libclang/importer.h"

/* The send with that many arguments which implements a property reference or a subscript.
 * `receiver` is the reference's base expression, or a null cursor if it has none. */
CXCursor indexer_send(Importer *im, CXCursor reference, CXCursor receiver, size_t argument_count);

/* The C++ constructions whose first argument begins with that node, innermost first. */
CursorVec indexer_constructions(Importer *im, CXCursor first);

CXCursor indexer_literal_method(Importer *im, CXCursor literal);
CXCursor indexer_ivar(Importer *im, const ClassDecl *interface, const char *name);

#endif
