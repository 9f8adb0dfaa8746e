/* Runs a script over an input. It prints nothing: what happened is a list of events, which the
 * reports and the input dump each present in their own way. */
#ifndef MATCH_MATCHER_H
#define MATCH_MATCHER_H

#include "match/script.h"

typedef enum {
    /* These three are recorded only under -v or -vv. */
    EVENT_FOUND,
    EVENT_ABSENT,    /* a -NOT found nothing */
    EVENT_DISCARDED, /* a -DAG match overlaps an earlier one */
    /* Failures. */
    EVENT_NOT_FOUND,
    EVENT_EXCLUDED,   /* a -NOT found something */
    EVENT_WRONG_LINE, /* a -NEXT, -SAME or -EMPTY matched too early or too late */
    EVENT_INVALID,    /* a value was missing, or the search too costly */
} EventKind;

/* What a piece stood for, or captured. */
typedef struct {
    const Piece *piece;
    Span text;
} Binding;

typedef VEC(Binding) BindingVec;

typedef struct {
    EventKind kind;
    const Directive *directive;
    unsigned repetition; /* of a -COUNT, from 1 */
    Span range;          /* the match, or else all that was searched */
    Span searched;
    Span overlapped; /* the earlier match, for EVENT_DISCARDED */
    BindingVec substitutions;
    BindingVec captures; /* in the input's order */
    ProblemVec problems; /* for EVENT_INVALID */
} Event;

typedef VEC(Event) EventVec;

typedef struct {
    Source *input;
    EventVec events;
    bool failed;
    bool gave_up; /* a search was past the limit on cost, so there is no verdict */
} Outcome;

Outcome matcher_run(const Script *script, Source *input, const Settings *settings,
                    Variables *variables);

static inline bool event_is_failure(const Event *event) {
    return event->kind >= EVENT_NOT_FOUND;
}

/* How many line breaks there are; CR LF and LF CR are one each. Stops counting at two. */
unsigned matcher_count_line_breaks(Span text);

#endif
