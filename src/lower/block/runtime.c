#include "lower/block/runtime.h"

#include "lower/arc.h"
#include "lower/block/cache.h"
#include "lower/runtime_call.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "lower/unwind.h"

static const IrType *descriptor_type(ModuleLowering *ml) {
    BlockCache *cache = block_cache(ml);
    if (!cache->descriptor_type) {
        const IrType *word = lower_type(ml, type_builtin(ml->unit->types, TYPE_ULONG));
        IrType *type = ir_named_struct(ml->ir, "struct.__block_descriptor");
        ir_set_body(ml->ir, type, IR_TYPES(word, word), false);
        cache->descriptor_type = type;
    }
    return cache->descriptor_type;
}

const IrType *const *block_header_types(ModuleLowering *ml) {
    Ir *ir = ml->ir;
    const IrType *types[BLOCK_HEADER_FIELD_COUNT] = {
        [BLOCK_ISA] = ir->ptr,
        [BLOCK_FLAGS] = ir->i32,
        [BLOCK_RESERVED] = ir->i32,
        [BLOCK_INVOKE] = ir->ptr,
        [BLOCK_DESCRIPTOR] = ir_pointer_to(ir, descriptor_type(ml)),
    };
    return (const IrType *const *)arena_copy(ml->arena, (const void *)types, sizeof types);
}

const IrType *block_generic_literal_type(ModuleLowering *ml) {
    BlockCache *cache = block_cache(ml);
    if (!cache->generic_literal_type) {
        const IrType *const *header = block_header_types(ml);
        IrType *type = ir_named_struct(ml->ir, "struct.__block_literal_generic");
        ir_set_body(ml->ir, type, header, BLOCK_HEADER_FIELD_COUNT, false);
        cache->generic_literal_type = type;
    }
    return cache->generic_literal_type;
}

static void settle_runtime_symbol(ModuleLowering *ml, LLVMValueRef symbol) {
    if (block_runtime_is_dll(ml)) {
        if (!LLVMIsDeclaration(symbol))
            refuse(ml, ml->loc, "a block in the file that defines '%s' on Windows",
                   value_name(symbol));
        LLVMSetDLLStorageClass(symbol, LLVMDLLImportStorageClass);
    }
    if (ml->options->blocks_runtime_optional && LLVMIsDeclaration(symbol) &&
        LLVMGetLinkage(symbol) == LLVMExternalLinkage)
        LLVMSetLinkage(symbol, LLVMExternalWeakLinkage);
    symbol_settle_locality(ml, symbol);
}

static IrValue runtime_class(ModuleLowering *ml, const char *name) {
    IrValue symbol = ir_find_symbol(ml->ir, name);
    if (!symbol.ref)
        symbol = ir_add_global(ml->ir, name, ml->ir->ptr);
    settle_runtime_symbol(ml, symbol.ref);
    return ir_const_cast(symbol, ml->ir->ptr_ptr);
}

IrValue block_stack_class(ModuleLowering *ml) {
    return runtime_class(ml, "_NSConcreteStackBlock");
}

IrValue block_global_class(ModuleLowering *ml) {
    return runtime_class(ml, "_NSConcreteGlobalBlock");
}

/* As the source would declare it, so that it has a C function's attributes. */
static IrValue declare_entry_point(ModuleLowering *ml, const char *name, const Type *type) {
    FunctionDecl *function = ARENA_BOX(ml->arena, FunctionDecl, .name = name, .symbol = name,
                                       .type = type, .linkage = LINKAGE_EXTERNAL);
    if (block_runtime_is_dll(ml))
        attribute_add(&function->attributes, ATTR_DLLIMPORT);
    return symbol_of_function(ml, function);
}

/* Both entry points take some pointers and then the flags. */
static void call_entry_point(Lowering *lw, const char *name, const IrValue *arguments, size_t count,
                             bool may_throw, Reason reason) {
    ModuleLowering *ml = lw->module;
    TypeTable *types = ml->unit->types;
    ParamType *params = ARENA_ARRAY(lw->arena, ParamType, count);
    for (size_t i = 0; i < count; i++)
        params[i].type = i + 1 < count ? type_void_pointer(types) : type_builtin(types, TYPE_INT);
    const Type *type = type_function(types, (FunctionType){.result = type_builtin(types, TYPE_VOID),
                                                           .params = params,
                                                           .param_count = count,
                                                           .has_prototype = true});
    IrCallee callee = {ir_find_symbol(ml->ir, name), lower_type(ml, type)};
    if (lw->edition->bare_block_entry_points && block_runtime_is_dll(ml) && !callee.pointer.ref)
        callee = ir_add_function(lw->ir, name, callee.type);
    else if (lw->edition->bare_block_entry_points)
        callee = runtime_function(ml, name, callee.type);
    else if (!callee.pointer.ref)
        callee.pointer = declare_entry_point(ml, name, type);
    settle_runtime_symbol(ml, callee.pointer.ref);
    arc_record(lw,
               (may_throw ? runtime_call_or_invoke : runtime_call_nounwind)(lw, callee, arguments,
                                                                            count, "")
                   .ref,
               reason);
}

void block_object_assign(Lowering *lw, Address to, IrValue object, unsigned flags, bool may_throw,
                         Reason reason) {
    object = ir_bitcast(lw->b, object, lw->ir->ptr, "");
    call_entry_point(lw, "_Block_object_assign",
                     IR_VALUES(to.pointer, object, ir_const_int(lw->ir->i32, flags)), may_throw,
                     reason);
}

void block_object_dispose(Lowering *lw, IrValue object, unsigned flags, bool may_throw,
                          Reason reason) {
    call_entry_point(lw, "_Block_object_dispose",
                     IR_VALUES(object, ir_const_int(lw->ir->i32, flags)), may_throw, reason);
}

void block_share_symbol(ModuleLowering *ml, LLVMValueRef symbol) {
    LLVMSetLinkage(symbol, LLVMLinkOnceODRLinkage);
    LLVMSetVisibility(symbol, LLVMHiddenVisibility);
    LLVMSetUnnamedAddress(symbol, LLVMGlobalUnnamedAddr);
    if (!target_is_darwin(&ml->options->target))
        ir_set_own_comdat(ml->ir, symbol);
}
