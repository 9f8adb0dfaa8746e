/* Binds a module's functions and calls to the source's declarations, and answers what the explorer
 * asks. A binding that is ambiguous, where that matters, carries a doubt. */
#ifndef VERIFY_BIND_BIND_H
#define VERIFY_BIND_BIND_H

#include "verify/explore/explore.h"
#include "verify/source/value_graph.h"
#include "verify/verify.h"

/* Which of several lambdas a symbol is taken for, while one function is judged. */
typedef struct {
    const char *symbol;
    size_t index, count;
} LambdaChoice;

typedef VEC(LambdaChoice) LambdaChoices;

typedef struct {
    Arena *arena;
    const VerifyRequest *request;
    LambdaChoices *lambdas; /* shared with the reference's binder */
    SourceIndex source;
    Map disposed;     /* dispose helper -> Slots */
    Map block_places; /* the function of a block -> where it comes among its like */
    Map partners;     /* copy helper -> dispose helper */
    bool has_inlined; /* in code that is otherwise not optimised */
} ModuleBinder;

/* Empty unless the source takes objects out of ARC's hands. */
typedef struct {
    ValueGraph graph;
    bool may_count;          /* some cast or call moves a retain, even if the graph is incomplete */
    Map calls, call_sources; /* the IR's and the graph's, by symbol or selector */
    Map answers;             /* Origin -> Excuses */
} Origins;

typedef struct {
    Arena *arena;
    ModuleBinder *module;
    LLVMValueRef function;
    const Body *body;        /* if it is known which */
    BodyVec own_bodies;      /* those that it may be */
    const Body *likely_body; /* of those, by its place in the module; or NULL */
    BodyVec scope;           /* all that its code may have come from */
    const Convention *convention;
    SourceFacts facts;
    Origins origins;
    bool is_copy_helper, is_outlined;
    bool is_optimized;
    bool is_mismatched; /* the IR is not of the source, which then does not tell all */
    bool has_presumed, avoids_presuming; /* see Convention.fallback */
    Map calls;                           /* its calls, and the scope's, by callee */
    Map variables;                       /* the scope's, by name; those that are alike only once */
} Binder;

ModuleBinder binder_for_module(Arena *arena, const VerifyRequest *request);
/* For another module of the same source. */
ModuleBinder binder_for_reference(const ModuleBinder *subject, const VerifyRequest *request,
                                  bool has_inlined);
Binder binder_for_function(Arena *arena, ModuleBinder *module, const Program *program);
/* Whether the module is a pass's input or output. Both must get the same conventions. */
bool binder_is_validating(const Binder *binder);
/* The binder must stay where it is for as long as this is used. */
Oracle binder_oracle(Binder *binder);
/* The convention, or its fallback if the binder avoids presuming. */
const Convention *binder_choose(Binder *binder, const Convention *convention);
/* Where an instruction comes from, or NO_LOC. */
SourceLoc binder_locate(Binder *binder, LLVMValueRef instruction);

/* With a doubt if it does not fit, and that matters. */
Convention *bind_prototype(Binder *binder, const Prototype *prototype, LLVMValueRef subject);
/* The convention of a function of the module, laid over the function itself or over a call of it.
 * `bodies` gets those that it may be. NULL if none of them fits. */
Convention *bind_definition(Binder *binder, LLVMValueRef function, LLVMValueRef subject,
                            BodyVec *bodies);

/* cxx.c */

extern const char lambdas_differ[];
/* Goes on to the next combination. After the last it returns false, and is back at the first. */
bool lambdas_choose_next(LambdaChoices *choices);
/* As bind_definition, for a function that has an outline or is a constructor; otherwise NULL. */
Convention *bind_outlined_symbol(Binder *binder, LLVMValueRef function, LLVMValueRef subject,
                                 BodyVec *bodies);
/* Whether a compiler adds it for statics, ivars, properties or coroutines. It passes no retain. */
bool is_added_for_cxx(Arena *arena, const char *symbol);
/* For such a function; otherwise NULL. */
Convention *bind_initializer(Binder *binder);
/* The body that a block in the function of that symbol may be in, or NULL. */
const Body *find_outlined_owner(Binder *binder, const char *symbol);
/* Completes the facts, once the scope is known. */
void bind_lifetimes(Binder *binder);

/* call.c */

const Convention *bind_call(Binder *binder, LLVMValueRef call, const char *selector);

/* origin.c */

/* Traces the source's casts, and completes the facts. To be done again if the binder is to avoid
 * presuming. */
void bind_origins(Binder *binder);
Excuses bind_origin(Binder *binder, const Origin *origin);

/* variable.c */

/* The declared type of an alloca or a global, if its memory is as that says; or NULL. */
const Type *bind_variable(Binder *binder, LLVMValueRef variable);

/* correspondence.c: whether the module was compiled from the source. */

/* Why the function cannot be the source's, or NULL. `reference` is another compilation, or NULL. */
const char *find_mismatch(const Binder *binder, LLVMValueRef reference);
/* The name of a call that the body cannot skip and that is not among the function's; or NULL. */
const char *find_missing_call(const Binder *binder, const Body *body, const Map *calls);
/* Adds an undecided verdict for each function that the module should define and does not. */
void add_missing_functions(Arena *arena, const ModuleBinder *module, Verification *verification);

/* helper.c: the functions that a compiler generates. */

/* A helper, or the function of a block. */
bool is_generated_function(Arena *arena, LLVMValueRef function);
void helpers_pair_up(ModuleBinder *module);
/* NULL if the function is no helper. */
const Convention *helper_convention(Binder *binder);
const Slots *helper_disposed_slots(ModuleBinder *module, LLVMValueRef dispose);

#endif
