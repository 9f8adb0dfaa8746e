/* The source lines to show, each with what the explanation has to say of it: all of the main file,
 * unless the explanation is narrowed, and of a header only the functions that it defines. */
#ifndef EXPLAIN_EXCERPT_H
#define EXPLAIN_EXCERPT_H

#include "explain/explanation.h"

typedef struct {
    const char *text; /* "" if the file cannot be read */
    unsigned number;
    bool is_shown;
    OperationVec operations;
    VEC(const ExplainedBlock *) blocks;
} ExcerptLine;

typedef struct {
    const char *file;
    VEC(ExcerptLine) lines;
} Excerpt;

typedef VEC(Excerpt *) Excerpts;

/* The main file comes first. */
Excerpts excerpts_create(const Explanation *explanation, const CompileOptions *options);

/* Whether this operation of the line is the first of a function that the source does not spell
 * out, such as a block's helper or an accessor. */
bool excerpt_enters_helper(const ExcerptLine *line, size_t index);

#endif
