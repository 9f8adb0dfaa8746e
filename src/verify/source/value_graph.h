/* How pointers travel through a function's source, and through what may be inlined in it: from
 * where the function gets them, through variables and memory, to the casts and __unsafe_unretained
 * variables that take them out of ARC's hands. Everything lives in the arena. */
#ifndef VERIFY_SOURCE_VALUE_GRAPH_H
#define VERIFY_SOURCE_VALUE_GRAPH_H

#include "verify/source/source.h"

/* Code that may be skipped or repeated as a whole. Positions count up in order of evaluation. */
typedef struct Region {
    unsigned start, end;
} Region;

typedef struct {
    unsigned position;
    const Region *region; /* the innermost */
    unsigned jumps;       /* how many jumps and labels precede it */
} Point;

typedef enum {
    SOURCE_CONSTANT,
    SOURCE_GARBAGE,
    SOURCE_PARAMETER,
    SOURCE_CALL,
    SOURCE_BLOCK_LITERAL,
    SOURCE_GLOBAL, /* this one and the rest are reads of memory */
    SOURCE_IVAR,
    SOURCE_FIELD,
    SOURCE_OTHER_MEMORY,
    SOURCE_ARITHMETIC, /* the IR shows no more of its origin than of a read's */
} SourceKind;

/* Where a value first appears. */
typedef struct {
    SourceKind kind;
    Point point;
    const Type *type;   /* NULL for memory that is read as something that it is not */
    const char *name;   /* a global's symbol, or a call's symbol or selector; NULL if indirect */
    int64_t offset;     /* of an ivar or a field; a parameter's position among the scalar ones */
    unsigned statement; /* calls with the same number may be made in either order */
    Excuses excuses;
    unsigned mentions; /* of a global, an ivar or a field */
    int plain_casts;   /* that take it to the other side with no change of count */
} ValueSource;

typedef struct Flow Flow;

typedef struct {
    Flow *value;
    Point point;
} Write;

/* A variable, or a field or an ivar of any object. */
typedef struct {
    VEC(Write) writes;
    ValueSource *memory; /* what a read gives that the function has not written; or NULL */
    const Type *type;
    bool is_exposed; /* a pointer or a block may lead to it */
} Place;

/* The value of an expression: any of the parts that are set. */
struct Flow {
    ValueSource *source;
    const Flow *inputs[2];
    const Place *place; /* it is read at `position` */
    unsigned position;
    bool reads_exposed; /* through a pointer to `source->type` */
};

typedef enum {
    ESCAPE_RETAINED,
    ESCAPE_TRANSFER,
    ESCAPE_BRIDGED,
    ESCAPE_LENT, /* bridged only for the time of a call */
    ESCAPE_UNRETAINED,
    ESCAPE_READ_BACK, /* a C pointer or an unretained variable is taken for an object */
} EscapeKind;

typedef struct {
    EscapeKind kind;
    const Flow *value;
    Point point;
    bool is_argument; /* of a callee that stays one, so the IR shows the object being passed */
    bool is_optional; /* the IR need not show it even if it is reached */
} Escape;

typedef struct {
    VEC(ValueSource *) sources;
    VEC(Escape) escapes;
    VEC(Place *) places;
    Place *through_pointers[2]; /* what is written there: not as a __strong object, and as one */
    VEC(const Region *) loops;
    VEC(unsigned) labels; /* their positions, and those of cases */
    const Region *whole;
    bool is_incomplete; /* there was too much to inline */
} ValueGraph;

typedef struct {
    const SourceIndex *index;
    const BodyVec *bodies; /* the function is one of these */
    const Map *called;     /* the symbols and selectors that its IR still calls */
    bool is_optimized;
} ValueGraphRequest;

ValueGraph value_graph_build(Arena *arena, const ValueGraphRequest *request);

/* value_trace.c */

/* Gives each source its excuses, and the facts its totals of casts. */
void value_graph_trace(const ValueGraph *graph, SourceFacts *facts);

#endif
