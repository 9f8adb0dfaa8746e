/* Global variables and functions, with the setters that LLVM-C lacks. */
#ifndef IR_GLOBAL_H
#define IR_GLOBAL_H

#include "ir/instruction.h"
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
/* Removes those that were made ahead and not needed, and puts the rest in the order in which they
 * were asked for. Call it when the module is complete. */
void ir_settle_globals(Ir *ir);

/* Makes `place`, an unused declaration, into the function, which is deleted. Returns false and does
 * nothing for an alias, for another type, or if the place would have to stop being dso_local. */
bool ir_move_function(Ir *ir, LLVMValueRef function, LLVMValueRef place);

/* A variable or function of the module, at its own type; NO_VALUE when there is none. */
IrValue ir_find_symbol(Ir *ir, const char *name);
const IrType *ir_symbol_contents(Ir *ir, LLVMValueRef symbol);

IrValue ir_parameter(IrCallee function, unsigned index);

/* `overloads` are the types that the intrinsic's name is completed with. */
IrCallee ir_intrinsic(Ir *ir, const char *name, const IrType *const *overloads, size_t count);

/* The text and the constraints are in LLVM's syntax. */
IrCallee ir_inline_assembly(Ir *ir, const IrType *type, const char *text, const char *constraints,
                            bool has_effects);

/* Marks a symbol of default visibility as resolved within its image. */
void ir_set_dso_local(Ir *ir, LLVMValueRef symbol);
bool ir_is_dso_local(const Ir *ir, LLVMValueRef symbol);

void ir_set_comdat(Ir *ir, LLVMValueRef symbol, const char *name);
/* Puts the symbol in a COMDAT of its own name. */
void ir_set_own_comdat(Ir *ir, LLVMValueRef symbol);

void ir_set_name(LLVMValueRef value, const char *name);

#endif
