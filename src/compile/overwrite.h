/* Keeps a command from writing its result over a source or over anything that it reads. Files are
 * told apart by device and inode, so every spelling and every link leads to the same answer. */
#ifndef COMPILE_OVERWRITE_H
#define COMPILE_OVERWRITE_H

#include "compile/plan.h"

/* Zero is a sound value for every field but the first two. */
typedef struct {
    Arena *arena;
    StringVec outputs; /* "-" is stdout */
    StringVec inputs;  /* besides those of the plan and the options; "-" is stdin */
    Plan *plan;
    const CompileOptions *options; /* of a compilation that has no plan */
    bool is_earlier_result;        /* the output may be replaced though it is named like a source */
    bool is_xml_report;            /* of commands that may read any file, so it replaces only XML */
} OverwriteQuery;

/* Returns false after reporting an output that must not be written. */
bool overwrite_is_safe(const OverwriteQuery *query, Diagnostics *diags);

#endif
