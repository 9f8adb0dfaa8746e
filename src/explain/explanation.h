/* What a module's ARC calls are for. The reasons are the lowering's own records; only the pairing
 * of operations is worked out here. The result is plain data that outlives the module. */
#ifndef EXPLAIN_EXPLANATION_H
#define EXPLAIN_EXPLANATION_H

#include "compile/compile.h"
#include "ir/operation.h"

typedef struct {
    const char *symbol; /* without LLVM's leading \01 */
    const char *name;   /* the same, but a helper's is cut short if it is very long */
    const CodeRecord *record;
    unsigned last_line;      /* of its body, or its only line if it has none in the source */
    size_t ir_start, ir_end; /* its lines of the IR */
    bool is_shown;
} ExplainedFunction;

/* Whether the compiler made the function up, for a block, a __block variable or a struct. */
static inline bool code_is_helper(const CodeRecord *record) {
    return record && !record->function && !record->method && !record->block_frame;
}

typedef struct ExplainedOperation ExplainedOperation;
typedef VEC(ExplainedOperation *) OperationVec;

struct ExplainedOperation {
    size_t id; /* its position in the module, from 0 */
    const ExplainedFunction *function;
    OperationKind kind;
    const char *callee; /* or the function that an attached-call bundle names */
    bool is_attached;
    bool is_exceptional; /* it runs only after a throw */
    SourceLoc loc;
    Reason reason;
    const char *sentence; /* "retains the collection for the length of the loop" */
    size_t ir_line;       /* an index */

    OperationVec balanced_by; /* those that end what it begins, on one path or another */
    OperationVec balances;    /* the converse */
    const char *remark;       /* a clause, for a counterpart that is no ARC call; or NULL */
};

typedef struct {
    const char *name, *ownership;
    bool is_stored; /* a constant is not, and has no offset */
    uint64_t offset, size;
} ExplainedCapture;

typedef struct {
    const ExplainedFunction *function; /* its body */
    uint64_t size;
    VEC(ExplainedCapture) captures; /* by offset */
    const char *note;               /* on a strong self that the source does not show, or NULL */
} ExplainedBlock;

typedef struct {
    Arena *arena;
    const char *file;
    const char *directory; /* where the names of files start, or NULL */
    StringVec ir;          /* the module before LLVM's passes, by line */
    VEC(ExplainedFunction *) functions;
    OperationVec operations;
    VEC(ExplainedBlock) blocks;
    const char *narrowed_to; /* the name given to explanation_narrow, or NULL */
    OmissionVec omissions;
} Explanation;

/* Returns false after reporting why the file cannot be lowered. */
bool explanation_create(Arena *arena, const CompileOptions *options, Diagnostics *diags,
                        Explanation *explanation);

/* Keeps the functions with that symbol or selector, and the blocks and helpers that come from
 * their lines. Returns false, and changes nothing, if there is none. */
bool explanation_narrow(Explanation *explanation, const char *name);

#endif
