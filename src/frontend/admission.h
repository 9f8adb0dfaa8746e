/* Whether a file that was parsed after shared headers means what it does alone. */
#ifndef FRONTEND_ADMISSION_H
#define FRONTEND_ADMISSION_H

#include "frontend/scope.h"

/* Abandons sharing unless it does. Otherwise reports the warnings that the file gives alone, those
 * of the headers among them. */
void admit_to_sharing(Importer *im, const Scan *scan, Diagnostics *diags);

#endif
