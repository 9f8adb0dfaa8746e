/* The module's functions: their names, linkage and attributes, and when they are emitted. */
#ifndef LOWER_SYMBOL_H
#define LOWER_SYMBOL_H

#include "lower/signature.h"

/* The function's symbol, declared on first use. A static or inline one is then emitted.
 * That of __builtin_X is the library's X. */
IrValue symbol_of_function(ModuleLowering *ml, const FunctionDecl *function);
/* The same for an EXPR_FUNCTION, which knows only the declarations that precede it. */
IrValue symbol_of_reference(ModuleLowering *ml, const Expr *reference);
/* The private copy of an always-inline definition that stands in for a library function, as
 * those of _FORTIFY_SOURCE do; NO_VALUE for any other function. */
IrValue symbol_of_inline_replacement(ModuleLowering *ml, const FunctionDecl *function);
/* True from a use without a prototype until the function's definition is emitted. */
bool symbol_is_provisional(ModuleLowering *ml, const FunctionDecl *function);
/* A definition at the top level: emitted now, or put off until it is used. */
void symbol_define_function(ModuleLowering *ml, const FunctionDecl *function);

/* Puts off a definition until the end of the unit, or of the deferred one being emitted. */
void symbol_defer(ModuleLowering *ml, void (*emit)(ModuleLowering *, const void *),
                  const void *subject);

typedef struct {
    const char *name;
    const Signature *signature;
    LLVMLinkage linkage;        /* a linkonce_odr one is hidden */
    const MethodDecl *method;   /* whose attributes apply, if any: this, */
    const BlockDecl *block;     /* or this, */
    const Attributes *declared; /* or these */
} GeneratedFunction;

/* Adds a method, a block's body or a helper, with the attributes of a definition. It takes
 * over a declaration of the same name and type. */
IrCallee symbol_add_function(ModuleLowering *ml, const GeneratedFunction *function);

/* Starts a function without parameters, in the section for those that run before main. */
Lowering *symbol_begin_initializer(ModuleLowering *ml, const char *name);
/* The same, with one parameter. */
Lowering *symbol_begin_startup_function(ModuleLowering *ml, const char *name,
                                        const VarDecl *parameter);
/* It runs only if the linker keeps `key`, unless that is NO_VALUE. */
void symbol_run_before_main(ModuleLowering *ml, IrValue function, IrValue key);
/* `owner` is the symbol of the variable that is destroyed, or NULL if `destructor` takes nothing.
 */
void symbol_register_at_exit(Lowering *lw, IrValue destructor, IrValue object, const char *owner);

/* The IR name of a declaration with __asm__("label"). */
const char *symbol_name_for_label(ModuleLowering *ml, const char *label);
/* Of an external symbol. Only a definition takes the visibility that -fvisibility gives. */
LLVMVisibility symbol_visibility(const ModuleLowering *ml, const Attributes *declared,
                                 bool is_definition);
/* Honours the `used` and `retain` attributes. */
void symbol_keep_if_asked(ModuleLowering *ml, LLVMValueRef symbol, const Attributes *declared);
/* Sets dso_local where the target and the relocation model allow it. */
void symbol_settle_locality(ModuleLowering *ml, LLVMValueRef symbol);
void symbol_mark_used(ModuleLowering *ml, LLVMValueRef symbol);          /* llvm.used */
void symbol_mark_compiler_used(ModuleLowering *ml, LLVMValueRef symbol); /* llvm.compiler.used */

/* First of all: the module flags that precede Objective-C's. */
void symbol_begin_module(ModuleLowering *ml);
void symbol_emit_deferred(ModuleLowering *ml);
/* Last of all: the used lists, constructors, aliases, and the module's flags. */
void symbol_finish_module(ModuleLowering *ml);

#endif
