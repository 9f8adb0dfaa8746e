/* The attributes that a function's declaration and the calls to it have in common. A `holder` is
 * a function, a call or an invoke. */
#ifndef LOWER_ABI_ATTRIBUTES_H
#define LOWER_ABI_ATTRIBUTES_H

#include "lower/abi/convention.h"

/* Those of the signature, of the compile flags, and of the declaration, which may be NULL. */
void attributes_apply(ModuleLowering *ml, LLVMValueRef holder, const Signature *signature,
                      const Attributes *declared);
/* What is written on the function, and what clang knows of it as part of the C library. */
Attributes attributes_of_function(ModuleLowering *ml, const FunctionDecl *function);
bool attributes_forbid_unwinding(const Attributes *declared);
/* C++ also promises that a result is defined, unless the function is extern "C". `function` is
 * NULL for all that is not a declared function. */
void attributes_apply_cxx(ModuleLowering *ml, LLVMValueRef holder, const Signature *signature,
                          const FunctionDecl *function);
/* Marks a call of a function that -fno-builtin-NAME names. */
void attributes_forbid_builtin(ModuleLowering *ml, LLVMValueRef call, const FunctionDecl *callee);

/* Adds what the C library's function of that name is known to do (library.c). */
void library_add_attributes(const ModuleLowering *ml, const char *name, Attributes *attributes);

/* Whether a function of that name is taken for one of setjmp's kin, even if it is no builtin. */
bool library_name_returns_twice(const char *name);

#endif
