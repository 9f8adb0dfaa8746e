/* Tells the harness what a source declares. */
#ifndef REPORT_DECLARATIONS_H
#define REPORT_DECLARATIONS_H

#include "compile/side.h"

/* The source must be compiled with this name for any `main`, which the harness has itself. */
#define TESTED_MAIN "tested_main"

/* Appends the C that harness/harness.h expects. Returns what keeps the source from being played, or
 * NULL. */
const char *declarations_write(ParsedSource source, Text *out);

#endif
