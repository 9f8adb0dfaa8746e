/* Objective-C's own expressions, statements and definitions, other than for-in. */
#ifndef LOWER_OBJC_H
#define LOWER_OBJC_H

#include "lower/call.h"
#include "tree/encoding.h"

RValue lower_message(Lowering *lw, const Expr *message, Slot result, bool is_result_unused);
/* A send that the compiler makes up. `args` has neither receiver nor selector; `method` may
 * be NULL. */
RValue objc_send(Lowering *lw, IrValue receiver, const char *selector, const CallArgs *args,
                 const Type *result_type, const MethodDecl *method);

/* Sends -copy and then -autorelease. */
IrValue objc_copy_and_autorelease(Lowering *lw, IrValue block);

/* A string, boxed, array or dictionary literal; @selector, @protocol or @available. */
IrValue lower_objc_scalar(Lowering *lw, const Expr *expr);
/* A string literal, or a boxed one that is constant. */
IrValue objc_constant_string(ModuleLowering *ml, const Expr *literal);
/* That, or any other literal that is a constant. */
IrValue objc_constant_object(ModuleLowering *ml, const Expr *literal);
/* A constant CFString. */
IrValue objc_cf_string(ModuleLowering *ml, const StringValue *string);
/* An ivar, or `isa`. */
LValue lower_ivar(Lowering *lw, const Expr *expr);

/* @try, @throw, @synchronized or @autoreleasepool. */
void lower_objc_stmt(Lowering *lw, const Stmt *stmt);

/* For an encoding that is made now. It refuses a type that the tree lacks. */
EncodingSite encoding_site(ModuleLowering *ml);

/* What a method is called in the names of its blocks and static variables. */
const char *objc_method_name(ModuleLowering *ml, const MethodDecl *method);
/* A written method, in its place among the unit's definitions. */
void lower_method(ModuleLowering *ml, const MethodDecl *method);
/* The accessors and metadata of a class or category, and any methods not yet lowered. */
void lower_implementation(ModuleLowering *ml, const ImplDecl *implementation);
/* A protocol's definition, which only some runtimes emit where it stands. */
void lower_protocol(ModuleLowering *ml, const ProtocolDecl *protocol);
/* Before anything else is lowered. */
void objc_begin_module(ModuleLowering *ml);
/* The class lists and the module's Objective-C flags. */
void objc_finish_module(ModuleLowering *ml);

IrCallee objc_enumeration_mutation_function(ModuleLowering *ml);
/* The name of the personality routine for this target and runtime. */
const char *objc_personality_name(ModuleLowering *ml);
/* A new string in the section that holds class names and layout strings. */
IrValue objc_class_name_string(ModuleLowering *ml, const char *bytes, size_t length);

#endif
