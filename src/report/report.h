/* Turns a compiler's fault into the files that a bug report needs. A test or a script is written
 * only after it has been seen to fail with that compiler, and to pass with a right one. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "compile/side.h"

typedef struct {
    Plan *plan; /* of one file. The first of its configurations that has a fault is reported */
    Side side;  /* a compiler */
    const char *folder;
    StringVec releases; /* the compilers to try too; none means each clang-N on the PATH */
    unsigned worker_count;
} ReportRequest;

/* Appends a line about the fault, and one about each file. Returns false after reporting why there
 * is no report. */
bool report_write(Arena *arena, const ReportRequest *request, Diagnostics *diags, Text *summary);

#endif
