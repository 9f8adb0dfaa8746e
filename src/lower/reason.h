/* Why an ARC operation is emitted. The reason is written where the decision is made. */
#ifndef LOWER_REASON_H
#define LOWER_REASON_H

#include "tree/forward.h"

/* The part of the ARC specification that calls for an operation. */
typedef enum {
    SPEC_OBJECT_OPERANDS, /* retainable object pointers as operands and arguments */
    SPEC_CONSUMED_PARAMETERS,
    SPEC_RETAINED_RESULTS,
    SPEC_UNRETAINED_RESULTS,
    SPEC_BRIDGED_CASTS,
    SPEC_PROPERTIES,
    SPEC_OWNERSHIP_SEMANTICS, /* reading, assigning, initialising, destroying, moving */
    SPEC_WRITEBACK,
    SPEC_STRUCT_FIELDS,
    SPEC_INIT_FAMILY,
    SPEC_PRECISE_LIFETIME,
    SPEC_DEALLOC,
    SPEC_AUTORELEASEPOOL,
    SPEC_SELF,
    SPEC_FAST_ENUMERATION,
    SPEC_BLOCKS,
    SPEC_EXCEPTIONS,
    SPEC_INTERIOR_POINTERS,
    SPEC_RUNTIME_SUPPORT,
} SpecSection;

typedef struct {
    SpecSection section;
    const char *purpose; /* completes the operation's verb: "retains", "the collection for ..." */
    const char *subject; /* the variable or field acted on, or NULL */
} Reason;

/* BECAUSE(SPEC_FAST_ENUMERATION, "the collection for the length of the loop") */
#define BECAUSE(section, purpose) ((Reason){(section), (purpose), NULL})
#define BECAUSE_OF(subject, section, purpose) ((Reason){(section), (purpose), (subject)})

typedef struct {
    Reason reason;
    SourceLoc loc;
} ArcRecord;

/* What a function of the module was made from. A helper has only a location. */
typedef struct {
    SourceLoc loc;
    const FunctionDecl *function; /* this or `method`: itself, or the one around a block */
    const MethodDecl *method;
    const struct BlockFrame *block_frame;
    const Stmt *body; /* NULL unless it is written in the source */
} CodeRecord;

#endif
