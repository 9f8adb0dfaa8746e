/* Pragmas, and one attribute, that change the IR and leave no trace that libclang shows. */
#ifndef FRONTEND_LIBCLANG_PRAGMAS_H
#define FRONTEND_LIBCLANG_PRAGMAS_H

#include "frontend/libclang/importer.h"

/* Adds an unsupported definition for each use outside the system's headers. */
void refuse_invisible_pragmas(Importer *im);

#endif
