/* Pragmas, and one attribute, that change the IR and leave no trace that libclang shows. */
#ifndef FRONTEND_PRAGMAS_H
#define FRONTEND_PRAGMAS_H

#include "frontend/importer.h"

/* Adds an unsupported definition for each use outside the system's headers. */
void refuse_invisible_pragmas(Importer *im);

#endif
