/* Says which places in a function correspond to which in its reference, though an optimiser has
 * moved, copied and merged its blocks.
 *
 * An *anchor* is a call that may run unknown code, of a function or selector that both call; the
 * entry and the returns are anchors too. No pass may reorder those. An *interval* is an anchor with
 * all that follows it up to the next, and is known by the anchor's number. */
#ifndef VERIFY_REFERENCE_ALIGNMENT_H
#define VERIFY_REFERENCE_ALIGNMENT_H

#include "ir/cfg.h"

typedef enum { SUBJECT, REFERENCE } Role;

enum { MAX_INTERVALS = 32 };

typedef struct {
    bool is_any; /* there are too many to list */
    unsigned count, items[MAX_INTERVALS];
} Intervals;

typedef struct {
    LLVMValueRef call;
    const char *name;
    Intervals before;       /* those that lead straight to it */
    Intervals counterparts; /* in the reference */
    bool is_in_question;    /* of the reference: the subject lets go of a pinned object by then */
} Anchor;

typedef struct {
    Cfg cfg;
    VEC(Anchor) anchors;
    Map latest;          /* instruction -> the last anchor of its block, up to itself */
    Intervals *at_entry; /* of each block */
} Timeline;

typedef struct {
    Timeline timelines[2]; /* for each Role */
    bool is_exact;         /* the reference can make each of the subject's sequences of anchors */
} Alignment;

Alignment alignment_find(Arena *arena, LLVMValueRef subject, LLVMValueRef reference);

/* The reference's intervals that an instruction or argument of either version may be in. */
Intervals alignment_place(const Alignment *alignment, Role role, LLVMValueRef where);
bool alignment_is_anchor(const Alignment *alignment, Role role, LLVMValueRef instruction);
bool intervals_meet(const Intervals *a, const Intervals *b);

#endif
