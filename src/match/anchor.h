/* When an anchor matches. Beyond what POSIX says, FileCheck rations the anchors that one match may
 * pass at one place, and its verdicts depend on that:
 *  - neither ^ nor $ follows a word anchor;
 *  - a small pattern passes one word anchor, and as many of ^ and $ as it has written that hold
 *    there, so the copies that a count makes, as in (^a*){2}, are not paid for. */
#ifndef MATCH_ANCHOR_H
#define MATCH_ANCHOR_H

#include "match/syntax.h"

/* What a pattern's ration is worked out from. */
typedef struct {
    size_t size; /* one for a byte or an anchor; more for operators */
    unsigned line_starts, line_ends;
    bool is_rationed; /* the ration can make a difference */
} Census;

/* The anchors that a match has passed at the place where it stands. */
typedef struct {
    const char *at;
    unsigned line_anchors, word_anchors;
} Trail;

Census census_of(const Syntax *syntax);
void census_add(Census *sum, const Census *part);

/* Both ends of `text` count as the ends of lines. */
bool anchor_holds(Span text, Anchor anchor, const char *at);

/* Whether the anchor holds and is within the ration; if so, it is added to the trail. */
bool anchor_pass(const Census *census, Span text, Anchor anchor, const char *at, Trail *trail);

#endif
