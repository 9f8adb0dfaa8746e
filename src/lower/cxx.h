/* Objective-C++, for the Itanium ABI. tree/cxx.h says how much of it is C to the lowering already.
 */
#ifndef LOWER_CXX_H
#define LOWER_CXX_H

#include "lower/call.h"
#include "lower/destroy.h"

/* Refuses targets and editions for which C++ is lowered only as far as C goes. */
void cxx_require_abi(ModuleLowering *ml);

/* --- Objects (object.c) --- */

/* What a pointer to the type is sure to lead to, in bytes. */
uint64_t cxx_least_size(const Type *type);
void cxx_mark_reference_load(Lowering *lw, IrValue load, const Type *reference);
/* Calls a constructor or a destructor. The arguments, which may be NULL, lack the object. */
void cxx_call_structor(Lowering *lw, const FunctionDecl *function, Address object,
                       const ExprVec *arguments);
/* The same, with the object and the arguments evaluated. */
void cxx_call_structor_with(Lowering *lw, const FunctionDecl *function, const CallArgs *args);
void cxx_lower_construction(Lowering *lw, const Expr *construction, Slot slot);
/* For `count` objects from `begin` on. */
void cxx_construct_elements(Lowering *lw, const Expr *construction, Address begin, IrValue count);
void cxx_copy_array(Lowering *lw, const Expr *copy, Slot slot);
void cxx_lower_ordering(Lowering *lw, const Expr *comparison, Slot slot);
void cxx_lower_list_of_array(Lowering *lw, const Expr *list, Slot slot);
/* Calls a destructor through the vtable. */
void cxx_call_virtual_destructor(Lowering *lw, const FunctionDecl *destructor, Address object);
/* Runs VarDecl.copy. */
void cxx_copy_variable(Lowering *lw, const VarDecl *variable, Address to, Address from);
const FunctionDecl *cxx_destructor(ModuleLowering *ml, const Type *type);
/* False for any type that is no class. */
bool cxx_destructor_may_throw(ModuleLowering *ml, const Type *type);
/* Whether the variable needs no destructor call, as from C++20 clang has run a constexpr one. */
bool cxx_is_destroyed_when_compiled(ModuleLowering *ml, const VarDecl *variable);
Destroyer cxx_destroy;
/* An EXPR_TEMPORARY that holds a scalar or a class, or that a reference keeps alive. */
LValue cxx_materialize_temporary(Lowering *lw, const Expr *expr);
/* The expressions of C++ that give a scalar or nothing. */
IrValue cxx_lower_scalar(Lowering *lw, const Expr *expr);

/* --- Member functions (member.c) --- */

/* The destructor of the one base, if the function does nothing else and the flags let it stand in;
 * or NULL.
 */
const FunctionDecl *cxx_equivalent_destructor(ModuleLowering *ml, const FunctionDecl *function);
/* The constructor or destructor under its symbol for a base subobject. */
const FunctionDecl *cxx_base_variant(ModuleLowering *ml, const FunctionDecl *structor);
/* A virtual destructor under the symbol that also frees the object. */
const FunctionDecl *cxx_deleting_variant(ModuleLowering *ml, const FunctionDecl *destructor);
LValue cxx_direct_base(Lowering *lw, LValue object, const FieldDecl *field);
void cxx_initialize_base(Lowering *lw, const Expr *whole, LValue target, const FieldDecl *base);
/* A variadic constructor cannot pass its arguments on, so one that is inherited runs in place.
 * Returns false for any other. */
bool cxx_construct_in_place(Lowering *lw, const FunctionDecl *constructor, const CallArgs *args);
/* Everything between the parameters and the return. */
void cxx_lower_member_body(Lowering *lw);
void cxx_copy_fields(Lowering *lw, const Expr *copy);

/* --- Functions that only call another (forward.c) --- */

/* Calls it on the object, with this function's parameters from `first` on. */
void cxx_forward_structor(Lowering *lw, const FunctionDecl *callee, IrValue object, size_t first);
/* The body of the function, or of the block, that a lambda converts to. */
void cxx_lower_invoker(Lowering *lw);
/* With `is_owned` the function is defined here, and so must the thunk be. */
IrValue cxx_thunk(ModuleLowering *ml, const FunctionDecl *function, VirtualSlot slot,
                  bool is_owned);

/* --- Virtual functions (vtable.c) --- */

LLVMLinkage cxx_vtable_linkage(const RecordDecl *record);
void cxx_define_vtable(ModuleLowering *ml, const RecordDecl *record);
/* Once all code is emitted: gives the optimiser those of other units that it can have by then. */
void cxx_show_foreign_vtables(ModuleLowering *ml);
void cxx_define_thunks(ModuleLowering *ml, const FunctionDecl *function);
/* What the part of an object at that offset, in bytes, points to. */
IrValue cxx_vtable_pointer(ModuleLowering *ml, const RecordDecl *record, uint64_t offset);
void cxx_set_vtable_pointers(Lowering *lw, const RecordDecl *record, Address object);
void cxx_require_unsigned_code(ModuleLowering *ml);
Address cxx_load_vtable(Lowering *lw, Address object);
IrValue cxx_load_virtual_function(Lowering *lw, const FunctionDecl *function, IrValue object);

/* --- Dynamic types (dynamic.c) --- */

IrValue cxx_lower_class_cast(Lowering *lw, const Expr *cast);
IrValue cxx_lower_dynamic_cast(Lowering *lw, const Expr *expr);
IrValue cxx_lower_type_info(Lowering *lw, const Expr *expr);

/* --- Pointers to members (member_pointer.c) --- */

IrValue cxx_null_member_pointer(ModuleLowering *ml, const Type *type);
/* NO_VALUE unless it is null or names a member. */
IrValue cxx_member_pointer_constant(ModuleLowering *ml, const Expr *expr);
IrValue cxx_test_member_pointer(Lowering *lw, IrValue pointer, const Type *type);
IrValue cxx_compare_member_pointers(Lowering *lw, IrValue left, IrValue right, bool for_equality);
LValue cxx_lower_member_at(Lowering *lw, const Expr *expr);
/* The code that the pointer leads to. The object is moved to where that expects it. */
IrValue cxx_load_method(Lowering *lw, IrValue pointer, Address *object);

/* --- new and delete (allocation.c) --- */

/* Frees an object of the type, which has been destroyed. */
Cleanup cxx_deallocation(Lowering *lw, const FunctionDecl *deallocator, IrValue object,
                         const Type *type);
IrValue cxx_lower_new(Lowering *lw, const Expr *expr);
void cxx_lower_delete(Lowering *lw, const Expr *expr);

/* --- Variables with static storage (static.c) --- */

/* Whether its initialiser runs as code, on memory that starts as zeros. */
bool cxx_is_initialized_dynamically(const ModuleLowering *ml, const VarDecl *variable);
/* Emits whatever must run to initialise it and to have it destroyed at exit. */
void cxx_start_global(ModuleLowering *ml, const VarDecl *variable);
void cxx_start_static_local(Lowering *lw, const VarDecl *variable);
/* For a temporary that a static variable keeps. It holds its value already, if that is constant. */
Address cxx_static_storage(ModuleLowering *ml, const Expr *temporary);
LValue cxx_static_temporary(Lowering *lw, const Expr *temporary);
/* Adds the function that initialises the globals in order. */
void cxx_finish_module(ModuleLowering *ml);

/* --- Exceptions (exception.c) --- */

/* Ends the current block, after which the caller enters another. */
void cxx_lower_throw(Lowering *lw, const Expr *expr);
/* `protected` emits the body. */
void cxx_lower_try(Lowering *lw, const Stmt *stmt, void (*protected)(Lowering *, const Stmt *));
/* The function that ends the program for an exception which may go no further. */
IrCallee cxx_terminate_function(ModuleLowering *ml);

/* --- Type information (type_info.c) --- */

IrValue cxx_type_info(ModuleLowering *ml, const Type *type);
/* That of an EXPR_TYPE_INFO without an object. */
IrValue cxx_static_type_info(ModuleLowering *ml, const Expr *expr);
/* Gives a definition that belongs to a class its linkage, and all that follows from that. */
void cxx_place_class_data(ModuleLowering *ml, LLVMValueRef symbol, LLVMLinkage linkage,
                          DeclaredVisibility visibility);

/* --- Symbols (names.c) --- */

/* Ask in the order in which clang mangles. */
const char *cxx_numbered_name(ModuleLowering *ml, const char *name, const Unnumbered *unnumbered);
const char *cxx_class_name(ModuleLowering *ml, const RecordDecl *record);
const char *cxx_symbol(ModuleLowering *ml, const FunctionDecl *function);

#endif
