/* What the paths through a function are judged against: who owns each argument and result, and
 * what the source says of memory. The explorer asks; whoever knows the declarations answers. */
#ifndef VERIFY_PROGRAM_CONVENTION_H
#define VERIFY_PROGRAM_CONVENTION_H

#include "tree/outline.h"
#include "verify/program/excuses.h"
#include "verify/program/slots.h"

#include <llvm-c/Types.h>

/* One argument of the IR, or its result. */
typedef struct {
    const Type *type; /* as declared, if the value is one scalar; or NULL */
    Slots slots;      /* the retains that go with the value, or with the memory that it points to */
    const Type *object; /* the C++ class that it points to, if it is `this` or a whole value */
    bool is_indirect;   /* the slots are in memory, and the next three say what becomes of them */
    bool enters;        /* the callee takes them over */
    bool leaves;        /* the caller owns them after a return */
    bool is_destroyed;  /* by a destructor, which leaves nothing there */
    bool is_emptied;    /* they are left nil */
    bool is_plain;      /* a part of a struct that owns nothing */
    bool is_open;       /* no declaration settles this, and it may be otherwise */
} Passing;

typedef struct Convention {
    Passing result;
    Passing *arguments; /* those beyond the count pass nothing */
    unsigned argument_count;
    bool has_receiver;          /* a method: the first argument but a struct result's is self */
    bool is_direct;             /* a method that is entered even if the receiver is nil */
    bool returns_inner_pointer; /* the result is valid only while the receiver is alive */
    bool is_block;              /* its first argument but a struct result's is the block itself */
    bool starts_as_copy; /* a block's copy helper: the first argument has the second's bytes */
    bool is_helper;      /* generated, and not expected to unwind */
    const char *doubt;   /* why using this convention leaves a function undecided, or NULL */
    SourceLoc loc;       /* of the call or the definition, if that is known */
    /* If this one is only presumed, the one to judge by should it lead to a fault. */
    const struct Convention *fallback;
} Convention;

/* What the flags and the source allow a function. */
typedef struct {
    bool has_source;          /* all of it */
    bool is_manual;           /* not ARC: the programmer counts */
    bool releases_on_unwind;  /* -fobjc-arc-exceptions */
    bool has_raw_copies;      /* it calls memcpy or its kin */
    bool may_fall_off;        /* it can reach its end without a result, which C allows */
    bool may_read_garbage;    /* as an object, from a C pointer or an unretained variable */
    unsigned bridged_retains; /* on one path, at most; or UNLIMITED */
    unsigned bridged_transfers;
    bool passes_all_retains; /* each such cast is the argument of a call in the IR */
    bool makes_all_retains, makes_all_transfers; /* on each path, exactly that many */
    ManualLifetimes lifetimes;                   /* with those of all that may be inlined in it */
    bool has_cxx; /* so many of its pointers come from classes, without a type */
    bool has_precise_variables, is_coroutine;
    bool lacks_objects; /* its source names none */
    bool has_inlined;   /* any function that the source defines */
} SourceFacts;

typedef struct {
    void *context;
    /* The selector is given for a message that has one. Never NULL. */
    const Convention *(*call)(void *context, LLVMValueRef call, const char *selector);
    Excuses (*excuses)(void *context, const Origin *origin);
    /* These answer NULL for what they do not know. */
    const Type *(*variable_type)(void *context, LLVMValueRef alloca_or_global);
    const IvarDecl *(*ivar)(void *context, const char *class_dot_name);
    const Slots *(*disposed_slots)(void *context, LLVMValueRef dispose_helper);
} Oracle;

#endif
