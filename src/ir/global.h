/* Global variables, functions and attributes, with the setters that LLVM-C lacks. */
#ifndef IR_GLOBAL_H
#define IR_GLOBAL_H

#include "ir/type.h"

/* Something to call: a pointer, and the function type to call it at. */
typedef struct {
    IrValue pointer;
    const IrType *type;
} IrCallee;

/* Each adds a new symbol, external until told otherwise. LLVM numbers a name that is taken. */
IrValue ir_add_global(Ir *ir, const char *name, const IrType *type);
IrCallee ir_add_function(Ir *ir, const char *name, const IrType *type);

/* A global with an attribute such as "objc_arc_inert", which only LLVM's parser can set. */
IrValue ir_add_global_with_attribute(Ir *ir, const char *name, const IrType *type,
                                     const char *attribute);
/* Removes the globals that were made ahead and not needed. Call it when the module is complete. */
void ir_drop_spare_globals(Ir *ir);

/* A variable or function of the module, at its own type; NO_VALUE when there is none. */
IrValue ir_find_symbol(Ir *ir, const char *name);
const IrType *ir_symbol_contents(Ir *ir, LLVMValueRef symbol);

IrValue ir_parameter(IrCallee function, unsigned index);

/* `overloads` are the types that the intrinsic's name is completed with. */
IrCallee ir_intrinsic(Ir *ir, const char *name, const IrType *const *overloads, size_t count);

/* Marks a symbol of default visibility as resolved within its image. */
void ir_set_dso_local(LLVMValueRef symbol);

const char *ir_name_of(LLVMValueRef value);
void ir_set_name(LLVMValueRef value, const char *name);

/* The holder is a function, a call or an invoke. Parameter i has the index i + 1. */
#define IR_FUNCTION_ATTRIBUTES ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)
#define IR_RESULT_ATTRIBUTES ((LLVMAttributeIndex)LLVMAttributeReturnIndex)
LLVMAttributeRef ir_attribute(Ir *ir, const char *name, uint64_t value);
LLVMAttributeRef ir_string_attribute(Ir *ir, const char *key, const char *value);
LLVMAttributeRef ir_type_attribute(Ir *ir, const char *name, const IrType *type);
void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute);
void ir_add_function_attribute(Ir *ir, LLVMValueRef holder, const char *name);
bool ir_has_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void ir_remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);

/* Attaches metadata to an instruction; a NULL node stands for the empty one, `!{}`. */
void ir_set_metadata(Ir *ir, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node);

/* The behaviours of module flags, numbered as in the IR. */
typedef enum { IR_FLAG_ERROR = 1, IR_FLAG_OVERRIDE = 4, IR_FLAG_MAX = 7, IR_FLAG_MIN = 8 } IrFlag;
void ir_add_module_flag(Ir *ir, IrFlag behaviour, const char *key, LLVMMetadataRef value);

#endif
