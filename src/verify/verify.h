/* Judges each function of a module by the rules of the ARC and Blocks runtimes, whichever compiler
 * made it. The module need not be valid, and is not changed. Nothing here fails: what cannot be
 * judged is undecided. Results live in the arena, and keep nothing of the module's. */
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "ir/story_line.h"
#include "options/options.h"
#include "support/map.h"
#include "tree/forward.h"
#include "verify/model/finding.h"

/* What a reference module is to the one that is judged. */
typedef enum {
    /* A correct lowering of the source. What it leaves unprotected is the programmer's own risk. */
    REFERENCE_SPECIFICATION,
    /* The same compiler's output before its passes, whose own risks nobody vouches for. */
    REFERENCE_UNOPTIMIZED,
    /* A pass's input. The module is judged only by whether it keeps what this promised. */
    REFERENCE_INPUT,
} ReferenceKind;

typedef struct {
    LLVMModuleRef module;
    const TranslationUnit *unit;   /* the module's source, or NULL */
    const CompileOptions *options; /* its flags, if there is a source */
    /* Optional: where an instruction without debug information comes from. */
    SourceLoc (*locate)(const void *context, LLVMValueRef instruction);
    const void *context;
    LLVMModuleRef reference; /* or NULL. It is not changed, and may have a context of its own */
    ReferenceKind reference_kind;
    bool is_reference_partial; /* it only declares what could not be lowered */
    const Map *unchanged;      /* optional: the names of functions that need no judging */
    bool is_given;             /* nobody vouches that the module was compiled from that source */
} VerifyRequest;

typedef struct {
    FaultKind kind;
    /* Such as "leak: from retain". Alike for faults that come about alike, in any program. */
    const char *cause;
    const char *message;
    SourceLoc loc; /* the function's, if there is no better */
    Story story;
    const struct FaultOrigin *origin; /* who brought it in, if the layer above finds that out */
} Fault;

typedef enum { FUNCTION_SOUND, FUNCTION_FAULTY, FUNCTION_UNDECIDED } Soundness;

typedef struct {
    const char *name;
    SourceLoc loc;
    Soundness soundness;
    const char *reason; /* why it is undecided */
    bool is_in_source;  /* both the module and the source define it */
    bool is_mismatched; /* a given module and the source disagree about it */
    bool lacks_reference;
    bool trusts_storage; /* it is optimised, and begins or ends objects by hand */
    VEC(Fault) faults;
} FunctionVerdict;

typedef struct {
    VEC(FunctionVerdict) functions;
    Status status; /* STATUS_FINDING if one is faulty, or else STATUS_UNDECIDED if one is that */
    bool is_for_other_target; /* than the flags name */
} Verification;

Verification verify_module(Arena *arena, const VerifyRequest *request);
Status verification_status(const Verification *verification);

/* Stable names: "leak", "over-release", ... and "sound", "faulty", "undecided". */
const char *fault_kind_name(FaultKind kind);
const char *fault_kind_summary(FaultKind kind);
const char *soundness_name(Soundness soundness);

#endif
