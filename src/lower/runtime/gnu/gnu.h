/* What GNUstep's ABI and ObjFW's have from their ancestor, GCC's: a message is a lookup and then a
 * call, selectors carry their types, and methods have names that C could link to. */
#ifndef LOWER_RUNTIME_GNU_GNU_H
#define LOWER_RUNTIME_GNU_GNU_H

#include "lower/objc/module.h"
#include "lower/runtime/variable.h"
#include "tree/members.h"

/* --- Messages (send.c) --- */

/* Where the runtimes differ in a send. `signature` is the method's. */
typedef struct {
    /* May put another receiver in place of the one that it is given. */
    IrValue (*look_up)(Lowering *lw, const Send *send, const Signature *signature, IrValue selector,
                       IrValue *receiver);
    /* The class or metaclass in which the search for a message to super starts. */
    IrValue (*super_start)(Lowering *lw, const Send *send);
    ObjcEntry look_up_super_stret; /* for a result in memory */
} GnuDispatch;

RValue gnu_send(Lowering *lw, const GnuDispatch *dispatch, const Send *send);
/* Says on a call what is sent to what, for passes that cache lookups. */
void gnu_describe_send(Lowering *lw, LLVMValueRef call, const Send *send);
void gnu_begin_module(ModuleLowering *ml);

/* --- Symbols and constants (symbol.c) --- */

const char *gnu_method_symbol(ModuleLowering *ml, const MethodDecl *method);
IrValue gnu_c_string(ModuleLowering *ml, const char *string);
/* A string under a name of its own, of which the linker keeps one copy. */
IrValue gnu_shared_string(ModuleLowering *ml, const char *name, const char *string);
IrValue gnu_long(ModuleLowering *ml, int64_t value);
IrValue gnu_record(ModuleLowering *ml, const IrValue *fields, size_t count);
/* A new internal variable that holds such a record. */
IrValue gnu_add_record(ModuleLowering *ml, const char *name, const IrValue *fields, size_t count);
/* Gives a variable its contents, in place of any declaration of that name. It has no alignment. */
IrValue gnu_define(ModuleLowering *ml, const char *name, IrValue initializer);
/* These runtimes know a class that is caught by its name, and have no use for layouts. */
IrValue gnu_exception_type(ModuleLowering *ml, const Type *caught);
IrValue gnu_layout_string(ModuleLowering *ml, const char *bytes, size_t length);

#endif
