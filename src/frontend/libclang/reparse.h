/* Facts that libclang's cursors leave out, recovered from a second parse. The parse happens once,
 * on first need. Each query fails if the construct's keyword is not spelled out in some file. */
#ifndef FRONTEND_LIBCLANG_REPARSE_H
#define FRONTEND_LIBCLANG_REPARSE_H

#include "frontend/libclang/importer.h"
#include "frontend/libclang/tokens.h"

/* What stands between the parentheses of @selector, @available, @catch, `for` or `switch`, with
 * macros expanded. No second parse is needed where no macro can be involved. */
bool reparse_arguments(Importer *im, CXCursor construct, TokenVec *tokens);

/* An expression that has the type which sizeof names, or that points to the one which @encode
 * names; or a null cursor. */
CXCursor reparse_operand(Importer *im, CXCursor construct);

/* A parameter declared like that of the @catch, or a null cursor. */
CXCursor reparse_catch_parameter(Importer *im, CXCursor clause);

/* Which of its `count` associations a _Generic selects, counting from 1; or 0. */
size_t reparse_generic_choice(Importer *im, CXCursor selection, size_t count);

#endif
