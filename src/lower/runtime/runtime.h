/* The interface between Objective-C's lowering and a runtime's ABI. lower/objc decides what is
 * evaluated, retained and sent, and in which order; an ABI decides which symbols, tables and
 * dispatch functions carry that out. */
#ifndef LOWER_RUNTIME_RUNTIME_H
#define LOWER_RUNTIME_RUNTIME_H

#include "lower/call.h"
#include "lower/runtime/entry.h"

/* A message whose receiver and arguments have been evaluated. */
typedef struct {
    IrValue receiver;
    const ClassDecl *named_class; /* if the receiver is a class, known by name */
    bool is_to_super;             /* the receiver is self, and the search starts above its class */
    bool is_to_class;
    const char *selector;
    const MethodDecl *method; /* or NULL */
    const CallArgs *args;     /* without the receiver and the selector */
    const Type *result_type;
    Slot result;
    bool is_result_unused;
} Send;

/* How a handler that is no funclet gets at the exception, and throws it again. */
typedef struct {
    ObjcEntry begin_catch, end_catch; /* ENTRY_NONE if a landing pad receives the object itself */
    ObjcEntry rethrow;
    bool rethrow_takes_exception; /* and then only @finally uses it: `@throw;` throws the object */
} CatchProtocol;

typedef struct {
    RValue (*send)(Lowering *lw, const Send *send);
    /* `method` gives the selector its types, and may be NULL. */
    IrValue (*selector)(Lowering *lw, const char *selector, const MethodDecl *method);
    IrValue (*class_object)(Lowering *lw, const ClassDecl *interface);
    IrValue (*protocol_object)(Lowering *lw, const ProtocolDecl *protocol, const Type *type);
    /* In bytes, as a `long`. */
    IrValue (*ivar_offset)(Lowering *lw, const IvarDecl *ivar);

    /* Has the class initialised, and returns if it is missing. */
    void (*enter_direct_class_method)(Lowering *lw, IrValue self);

    /* A string literal that is not a CFString. */
    IrValue (*string_object)(ModuleLowering *ml, const StringValue *string);
    IrValue (*layout_string)(ModuleLowering *ml, const char *bytes, size_t length);
    /* What a landing pad matches to catch objects of the type. */
    IrValue (*exception_type)(ModuleLowering *ml, const Type *caught);
    const char *(*method_symbol)(ModuleLowering *ml, const MethodDecl *method);
    const char *(*personality)(const CompileOptions *options);
    CatchProtocol (*catch_protocol)(const CompileOptions *options);
    /* What atomic accessors call to copy a struct, and to run a struct's helper, under a lock.
     * A runtime may lack the last two. */
    ObjcEntry get_struct, set_struct, get_with_helper, set_with_helper;

    void (*begin_module)(ModuleLowering *ml); /* may be NULL */
    /* NULL where a protocol is made on first use. */
    void (*define_protocol)(ModuleLowering *ml, const ProtocolDecl *protocol);
    /* `methods` are all that were emitted for the implementation, the generated ones too. */
    void (*define_class)(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods);
    void (*define_category)(ModuleLowering *ml, const ImplDecl *impl, const MethodVec *methods);
    void (*finish_module)(ModuleLowering *ml);
} RuntimeAbi;

/* Apple's non-fragile ABI. */
const RuntimeAbi *apple_runtime_abi(void);
/* Version 2 of GNUstep's. */
const RuntimeAbi *gnustep_runtime_abi(void);
const RuntimeAbi *objfw_runtime_abi(void);

#endif
