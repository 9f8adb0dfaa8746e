/* One FileCheck command while its directives are mended: what it reads, what each directive
 * expects, and what has been found out. */
#ifndef UPDATE_MEND_RUN_H
#define UPDATE_MEND_RUN_H

#include "match/settings.h"
#include "update/mend/fit.h"
#include "update/mend/mend.h"
#include "update/mend/written.h"

typedef enum {
    PLACE_NONE,     /* its instruction is gone */
    PLACE_EXACT,    /* it matches as it is written */
    PLACE_FITTED,   /* it matches after the edits of a fit */
    PLACE_ATTACHED, /* its call has become an operand bundle */
    PLACE_MOVED,    /* it fits, but out of order */
    PLACE_SHARED,   /* another directive checks the same instruction */
} PlaceKind;

typedef struct {
    PlaceKind kind;
    size_t line;
    Span range;
} Place;

/* A directive as this run reads it. One with a count is here that many times. */
typedef struct {
    WrittenCheck *written;
    DirectiveKind kind;
    Phrase original; /* each use has its value */
    Phrase phrase;   /* the same in the output's dialect */
    Meaning meaning;
    bool is_pointer_cast, is_zero_offset;
    bool is_anchor; /* it starts a section */
    const OutputLine *earlier_match;
    Place place;
} Expectation;

typedef enum {
    REMARK_NOTE,
    REMARK_WARNING,
    REMARK_OWNERSHIP, /* needs --accept */
    REMARK_VALUE,     /* likewise, as any flag, count or string may decide who owns an object */
    REMARK_LOSS,      /* needs it too, though ownership is as it was */
    REMARK_STUCK,
} RemarkKind;

typedef struct {
    RemarkKind kind;
    const WrittenCheck *check;
    const char *message;
} Remark;

/* A line of the mended test, as this run would have it. */
typedef struct {
    WrittenCheck *host; /* in whose place it stands */
    DirectiveKind kind;
    Phrase phrase;
    bool is_gained; /* it is not the host's own */
    bool is_gone;   /* it only says that the host's own is no more */
} DraftLine;

typedef VEC(DraftLine) DraftLines;

typedef struct {
    Arena *arena;
    const MendRequest *request;
    Settings settings;
    RegexCache regexes;
    Variables variables; /* only the numeric ones count */
    Output output;
    Fitter fitter;
    Bindings bindings;
    VEC(Expectation) expectations;
    VEC(Phrase) implicit_nots;
    Map news;        /* a word -> whether the output has it and the test does not */
    bool is_thrifty; /* it loosens a -NEXT where it could gain lines */
    const char
        *arc_stem;   /* the text that each of ARC's calls has; NULL if the test is not of ARC */
    Map *new_values; /* those that mending defines, which the runs share */
    DraftLines draft;
    bool lacks_prefix; /* which is to reach just the runs that have this set */
    VEC(Remark) remarks;
} MendRun;

typedef VEC(MendRun *) MendRuns;

/* FileCheck must be able to read the options and the directives. */
MendRun *mend_run_new(Arena *arena, const MendRequest *request, WrittenTest *test,
                      const StringVec *options, const Text *output);

void mend_run_remark(MendRun *run, RemarkKind kind, const WrittenCheck *check, const char *format,
                     ...) PRINTF_LIKE(4, 5);

/* The value that the expectation's instruction defines, or NULL. */
Value *expectation_result(const Expectation *expectation);

/* Whether the name of the line's result shows it to be the one, among others that look the same. */
bool expectation_surely_means(const Expectation *expectation, const OutputLine *line);

static inline const OutputLine *mend_run_line(const MendRun *run, size_t number) {
    return &run->output.lines.items[number];
}

#endif
