/* Matches the alternations and repetitions that the general engine cannot: those with anchors,
 * which are rationed, those that take part in a back-reference, and those that it could spend too
 * long on. It follows all ways through the tree at once, as a set of states, and counts them. */
#ifndef MATCH_WALK_H
#define MATCH_WALK_H

#include "match/anchor.h"
#include "support/map.h"
#include "support/vec.h"

/* What \1 to \9 stand for. `end` is NULL until the group has matched. */
typedef struct {
    Span groups[LAST_BACKREFERENCE_GROUP + 1];
} Captures;

/* Equal states have equal bytes. */
typedef struct {
    const char *at;
    Trail trail;
    const Captures *captures;
} WalkState;

typedef VEC(WalkState) WalkStates;

typedef struct {
    Arena *arena;
    Span text;
    const Census *census;
    unsigned group_offset;      /* how many of the pattern's groups precede the tree's regex */
    unsigned referenced_groups; /* a bit for each; no other is captured */
    size_t states_left;         /* at 0 the walk has given up */
    Map known_captures;
} Walk;

/* Every state in which a match of `syntax` from `start` ends, the longest first. */
WalkStates walk_ends(Walk *walk, const Syntax *syntax, WalkState start);

#endif
