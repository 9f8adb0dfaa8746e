/* Judges what only a second version of a function can settle: whether its objects stay alive
 * wherever the source says that they do, and whether a pass has kept what its input promised. */
#ifndef VERIFY_REFERENCE_REFERENCE_H
#define VERIFY_REFERENCE_REFERENCE_H

#include "verify/model/machine.h"
#include "verify/verify.h"

/* A module to compare with, in which callees are inlined as they are in the module that is judged.
 */
typedef struct {
    Arena *arena;
    LLVMModuleRef module; /* NULL if there is none */
    bool has_inlined;     /* and so is a copy, which we own */
    Map counterparts;     /* the subject's function -> the name of the reference's */
} ReferenceModule;

ReferenceModule reference_open(Arena *arena, const VerifyRequest *request);
/* NULL if the reference has no such function. */
LLVMValueRef reference_function(const ReferenceModule *reference, LLVMValueRef function);
void reference_close(ReferenceModule *reference);

typedef struct {
    LLVMValueRef function;
    Explored explored;
} ExploredFunction;

/* These add findings and doubts to the subject. Both were explored as `how` says. If
 * that is with free counts, those are compared too. */
void judge_by_reference(Arena *arena, ReferenceKind kind, const Exploration *how,
                        ExploredFunction *subject, const ExploredFunction *reference);
void judge_without_reference(Arena *arena, Explored *subject);

#endif
