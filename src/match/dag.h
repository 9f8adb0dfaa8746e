/* The text that the matches of one run of -DAGs have taken. */
#ifndef MATCH_DAG_H
#define MATCH_DAG_H

#include "match/span.h"

typedef VEC(Span) SpanVec;

/* Set `arena`; zero the rest. */
typedef struct {
    Arena *arena;
    SpanVec taken; /* in the input's order */
    /* The text, less each line that is one whole match. A search that keeps to these stays linear
     * when a long run takes line after line. */
    SpanVec open;
} DagRun;

void dag_begin(DagRun *run, Span text);

/* The first match, from that index on, which ends after the place; or else their number. */
size_t dag_first_after(const DagRun *run, size_t index, const char *at);

/* The match overlaps no other, and comes just before that index. */
void dag_take(DagRun *run, size_t index, Span match);

/* With overlap allowed, one span covers all the matches. */
void dag_widen(DagRun *run, Span match);

#endif
