/* Functions that only pass their parameters on to another: the variants of constructors and
 * destructors, what a lambda converts to, and thunks. */
#include "lower/abi/attributes.h"
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/cxx.h"
#include "lower/function.h"
#include "lower/local.h"
#include "lower/stmt.h"
#include "lower/symbol/table.h"

#include <inttypes.h>

/* What the callee consumes is given up here. */
static RValue forwarded_argument(Lowering *lw, const VarDecl *parameter) {
    Address home = local_address(lw, parameter);
    if (parameter->type->reference)
        return rvalue_scalar(ir_load(lw->b, home, ""));
    if (!lw->options->arc || !attribute_has(&parameter->attributes, ATTR_NS_CONSUMED) ||
        !type_is_retainable(parameter->type))
        return load_temporary(lw, home, parameter->type);
    IrValue object = ir_load(lw->b, home, "");
    ir_store(lw->b, ir_const_null(object.type), home);
    return rvalue_scalar(object);
}

static RValue forward(Lowering *lw, const FunctionDecl *callee, IrValue object, VarVec parameters,
                      Slot result, LLVMValueRef *instruction) {
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(object), callee->params.items[0]->type);
    for (size_t i = 0; i < parameters.count; i++) {
        const VarDecl *parameter = parameters.items[i];
        call_add_argument(lw, &args, forwarded_argument(lw, parameter), parameter->type);
        const ScopeDepth *cleanup = map_get_pointer(&lw->parameter_cleanups, parameter);
        if (cleanup && type_is_consumed_record(parameter->type))
            call_take_over(lw, &args, *cleanup);
    }
    if (callee->type->function.is_variadic)
        refuse(lw->module, NO_LOC, "a thunk or a lambda's conversion that is variadic");
    return call_emit(lw,
                     &(Call){.signature = signature_of_function(lw->module, callee),
                             .callee = symbol_of_function(lw->module, callee),
                             .function = callee,
                             .args = &args,
                             .result = result},
                     instruction);
}

static VarVec parameters_from(const FunctionDecl *function, size_t first) {
    return (VarVec){.items = function->params.items + first,
                    .count = function->params.count - first};
}

void cxx_forward_structor(Lowering *lw, const FunctionDecl *callee, IrValue object, size_t first) {
    forward(lw, callee, object, parameters_from(lw->function, first), NO_SLOT, NULL);
}

/* An aggregate is built in this function's own return slot. */
static Slot own_result(const Lowering *lw, bool is_in_place) {
    return is_in_place ? (Slot){lw->return_slot, .is_destroyed_elsewhere = true} : NO_SLOT;
}

void cxx_lower_invoker(Lowering *lw) {
    const FunctionDecl *callee = lw->block ? lw->block->invoked : lw->function->member.invoked;
    const Type *type = lw->result_type;
    Address closure = lw->block ? block_captured_address(lw, lw->block->captures.items[0].variable)
                                : temporary(lw, callee->member.parent->type, "unused.capture");
    bool is_in_place = type_is_aggregate(type) && signature_returns_in_memory(lw->signature);
    RValue result =
        forward(lw, callee, closure.pointer, lw->block ? lw->block->params : lw->function->params,
                own_result(lw, is_in_place), NULL);
    if (lw->options->arc && type_is_retainable(type))
        result.scalar = arc_reclaim_result(lw, result.scalar).value;
    if (type_is_void(type) || is_in_place)
        jump_through_cleanups(lw, lw->return_target);
    else
        lower_return_of(lw, result, type);
}

/* --- Thunks --- */

/* Its `this` points into the middle of the object, so nothing is promised of that, or of a result.
 */
static const Signature *thunk_signature(ModuleLowering *ml, const FunctionDecl *function) {
    FunctionType type = function->type->function;
    ParamType *params = arena_copy(ml->arena, type.params, type.param_count * sizeof *params);
    params[0].type = type_void_pointer(ml->unit->types);
    type.params = params;
    if (type.result->reference)
        type.result = params[0].type;
    return signature_of_type(ml, &type);
}

/* Unlike the offset of `this`, that of a result has 64 bits on every target. */
static IrValue advance_result(Lowering *lw, IrValue result, uint64_t offset) {
    return ir_gep(lw->b, IR_GEP_INBOUNDS, lw->ir->i8, result,
                  IR_VALUES(ir_const_int(lw->ir->i64, (int64_t)offset)), "");
}

static IrValue adjust_result(Lowering *lw, IrValue result, const Type *type, uint64_t offset) {
    IrBuilder *b = lw->b;
    if (type->reference)
        return advance_result(lw, result, offset);
    IrBlock absent = ir_new_block(b, "adjust.null"), present = ir_new_block(b, "adjust.notnull"),
            end = ir_new_block(b, "adjust.end");
    ir_cond_br(b, ir_test_null(b, result, ""), absent, present);
    ir_enter_block(b, present);
    IrValue moved = advance_result(lw, result, offset);
    ir_br(b, end);
    ir_enter_block(b, absent);
    ir_enter_block(b, end);
    IrValue adjusted = ir_phi(b, result.type, "");
    ir_add_incoming(adjusted, moved, present);
    ir_add_incoming(adjusted, ir_const_null(result.type), absent);
    return adjusted;
}

static void define_thunk(ModuleLowering *ml, const FunctionDecl *function, IrCallee code,
                         VirtualSlot slot) {
    const Type *type = function->type->function.result;
    Lowering *lw = function_begin(
        ml, &(FunctionStart){.code = code,
                             .signature = thunk_signature(ml, function),
                             .result_type = type,
                             .parameters = (const VarDecl *const *)function->params.items,
                             .parameter_count = function->params.count,
                             .loc = function->loc,
                             .is_thunk = ml->edition->thunks_own_nothing,
                             .lends_structs = true});
    lw->autoreleases_result = false;
    Address object = {ir_load(lw->b, local_address(lw, function->params.items[0]), "this"),
                      lw->ir->i8, 1};
    bool returns_object = function->member.kind != MEMBER_METHOD && !type_is_void(type);
    if (returns_object)
        ir_store(lw->b, object.pointer, lw->return_slot);
    bool is_in_place = type_is_aggregate(type);
    LLVMValueRef call;
    if (slot.adjustment)
        object = ir_advance_bytes(lw->b, object, -(int64_t)slot.adjustment, "");
    RValue result = forward(lw, function, object.pointer, parameters_from(function, 1),
                            own_result(lw, is_in_place), &call);
    if (slot.result_adjustment)
        result.scalar = adjust_result(lw, result.scalar, type, slot.result_adjustment);
    else if (LLVMIsACallInst(call))
        LLVMSetTailCall(call, true);
    if (returns_object) /* it would be another part than the caller's */
        result.scalar = ir_const_undef(result.scalar.type);
    if (!type_is_void(type) && !is_in_place)
        lower_return_of(lw, result, type);
    function_end(lw, function->loc);
    symbol_describe_function(ml, code.pointer.ref, function);
}

IrValue cxx_thunk(ModuleLowering *ml, const FunctionDecl *function, VirtualSlot slot,
                  bool is_owned) {
    const char *offsets =
        arena_printf(ml->arena, "h%s%" PRIu64 "_", slot.adjustment ? "n" : "", slot.adjustment);
    if (slot.result_adjustment)
        offsets = arena_printf(ml->arena, "c%sh%" PRIu64 "_", offsets, slot.result_adjustment);
    const char *name = arena_printf(ml->arena, "_ZT%s%s", offsets, linkage_name(ml, function) + 2);
    const Signature *signature = thunk_signature(ml, function);
    IrCallee code = {ir_find_symbol(ml->ir, name), signature_ir_type(signature)};
    if (!code.pointer.ref) {
        Attributes declared = attributes_of_function(ml, function);
        code = ir_add_function(ml->ir, name, code.type);
        symbol_describe(ml, code.pointer.ref, signature, &declared);
        attributes_apply_cxx(ml, code.pointer.ref, signature, NULL);
        LLVMSetUnnamedAddress(code.pointer.ref, LLVMGlobalUnnamedAddr);
        linkage_set_for_declaration(ml, code.pointer.ref, &declared);
        symbol_settle_locality(ml, code.pointer.ref);
    }
    bool is_new = LLVMIsDeclaration(code.pointer.ref);
    if (is_new && (is_owned || is_optimizing(ml)))
        define_thunk(ml, function, code, slot);
    if (is_owned || function->linkage == LINKAGE_INTERNAL)
        linkage_set_for_definition(ml, code.pointer.ref, function);
    else if (is_new && is_optimizing(ml))
        LLVMSetLinkage(code.pointer.ref, LLVMAvailableExternallyLinkage);
    symbol_settle_locality(ml, code.pointer.ref);
    return code.pointer;
}
