/* When an anchor matches. Beyond what POSIX says, FileCheck limits the anchors that one match may
 * pass at one place, and its verdicts depend on that:
 *  - neither ^ nor $ follows a word anchor;
 *  - a small pattern has a budget of one word anchor, and of as many of ^ and $ as it has written
 *    that hold there. The copies that a count makes, as in (^a*){2}, add nothing to it. */
#ifndef MATCH_ANCHOR_H
#define MATCH_ANCHOR_H

#include "match/syntax.h"

/* The counts that decide how many anchors a pattern may pass at one place. */
typedef struct {
    size_t size; /* one for a byte or an anchor; more for operators */
    unsigned line_starts, line_ends;
    bool applies; /* the budget can make a difference */
} AnchorBudget;

/* The anchors that a match has passed at the place where it stands. */
typedef struct {
    const char *at;
    unsigned line_anchors, word_anchors;
} PassedAnchors;

AnchorBudget anchor_budget_of(const Syntax *syntax);
void anchor_budget_add(AnchorBudget *sum, const AnchorBudget *part);

/* Both ends of `text` count as the ends of lines. */
bool anchor_holds(Span text, Anchor anchor, const char *at);

/* Whether the anchor holds and is within the budget; if so, it is added to `passed`. */
bool anchor_pass(const AnchorBudget *budget, Span text, Anchor anchor, const char *at,
                 PassedAnchors *passed);

#endif
