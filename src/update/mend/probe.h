/* Asks the real matcher where one phrase matches. */
#ifndef UPDATE_MEND_PROBE_H
#define UPDATE_MEND_PROBE_H

#include "update/mend/run.h"

typedef struct {
    const Phrase *phrase;
    DirectiveKind kind;
    unsigned line; /* of the test, for @LINE */
    const Bindings *bindings;
    bool sets_numbers; /* the numeric variables that it defines keep their new values */
} Probe;

typedef struct {
    Span range;     /* its `start` is NULL if there is no match */
    Span *captures; /* for each term that is a definition */
} ProbeMatch;

/* The first match in that part of the output. A use that has no value matches nowhere. */
ProbeMatch probe_search(MendRun *run, Probe probe, Span text);

/* What a numeric expression comes to now. Its `start` is NULL if it has no value. */
Span probe_evaluate(MendRun *run, const Term *number, unsigned line);

#endif
