/* The ARC runtime's entry points, and the operations on values and slots. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/runtime_call.h"
#include "lower/unwind.h"

/* Each is a letter for the result and one for each parameter: void, object, slot, varargs. */
static const struct {
    const char *name, *shape;
    bool is_tail_call;
} entry_points[ARC_OPERATION_COUNT] = {
    [ARC_RETAIN] = {"retain", "oo", false},
    [ARC_RETAIN_BLOCK] = {"retainBlock", "oo", false},
    [ARC_RELEASE] = {"release", "vo", false},
    [ARC_AUTORELEASE] = {"autorelease", "oo", false},
    [ARC_RETAIN_AUTORELEASE] = {"retainAutorelease", "oo", false},
    [ARC_AUTORELEASE_RETURN] = {"autoreleaseReturnValue", "oo", true},
    [ARC_RETAIN_AUTORELEASE_RETURN] = {"retainAutoreleaseReturnValue", "oo", true},
    [ARC_RETAIN_RETURNED] = {"retainAutoreleasedReturnValue", "oo", false},
    [ARC_CLAIM_RETURNED] = {"unsafeClaimAutoreleasedReturnValue", "oo", false},
    [ARC_STORE_STRONG] = {"storeStrong", "vso", false},
    [ARC_INIT_WEAK] = {"initWeak", "oso", false},
    [ARC_STORE_WEAK] = {"storeWeak", "oso", false},
    [ARC_LOAD_WEAK] = {"loadWeak", "os", false},
    [ARC_LOAD_WEAK_RETAINED] = {"loadWeakRetained", "os", false},
    [ARC_COPY_WEAK] = {"copyWeak", "vss", false},
    [ARC_MOVE_WEAK] = {"moveWeak", "vss", false},
    [ARC_DESTROY_WEAK] = {"destroyWeak", "vs", false},
    [ARC_POOL_PUSH] = {"autoreleasePoolPush", "o", false},
    [ARC_POOL_POP] = {"autoreleasePoolPop", "vo", false},
    [ARC_USE] = {"clang.arc.use", "v.", false},
    [ARC_NOOP_USE] = {"clang.arc.noop.use", "v.", false},
};

typedef struct ArcFunctions {
    IrCallee declared[ARC_OPERATION_COUNT];
} ArcFunctions;

static const IrType *entry_point_type(Ir *ir, ArcOperation operation) {
    const char *shape = entry_points[operation].shape;
    const IrType *parameters[2];
    size_t count = 0;
    for (const char *letter = shape + 1; *letter && *letter != '.'; letter++)
        parameters[count++] = *letter == 's' ? ir->ptr_ptr : ir->ptr;
    return ir_function_type(ir, shape[0] == 'v' ? ir->void_type : ir->ptr, parameters, count,
                            shape[1] == '.');
}

/* An old runtime gets ARC from a support library, which may be absent. */
static IrCallee import_weakly_if_not_native(ModuleLowering *ml, IrCallee function) {
    if (!objc_runtime_has(ml->options->runtime, RUNTIME_HAS_NATIVE_ARC) &&
        ml->options->target.object_format != OBJECT_COFF && LLVMIsDeclaration(function.pointer.ref))
        LLVMSetLinkage(function.pointer.ref, LLVMExternalWeakLinkage);
    return function;
}

static IrCallee plain_function(ModuleLowering *ml, ArcOperation operation) {
    const char *name = arena_printf(ml->arena, "objc_%s", entry_points[operation].name);
    return import_weakly_if_not_native(
        ml, runtime_function(ml, name, entry_point_type(ml->ir, operation)));
}

/* Before the intrinsics, the declarations said what the optimiser needed to know. */
static IrCallee declare_runtime_function(ModuleLowering *ml, ArcOperation operation) {
    IrCallee function = plain_function(ml, operation);
    LLVMValueRef symbol = function.pointer.ref;
    if (string_equal(entry_points[operation].shape, "oo") && operation != ARC_RETAIN_BLOCK)
        ir_add_attribute(symbol, 1, ir_attribute(ml->ir, "returned", 0));
    if ((operation == ARC_RETAIN || operation == ARC_RELEASE) &&
        LLVMGetLinkage(symbol) != LLVMExternalWeakLinkage)
        ir_add_function_attribute(ml->ir, symbol, "nonlazybind");
    return function;
}

static IrCallee declare(ModuleLowering *ml, ArcOperation operation) {
    if (ml->edition->arc_calls_runtime)
        return operation == ARC_USE
                   ? runtime_function(ml, "clang.arc.use", entry_point_type(ml->ir, operation))
                   : declare_runtime_function(ml, operation);
    const char *name = arena_printf(ml->arena, "llvm.objc.%s", entry_points[operation].name);
    IrCallee intrinsic = ir_intrinsic(ml->ir, name, NULL, 0);
    bool is_only_a_hint = operation == ARC_USE || operation == ARC_NOOP_USE;
    return is_only_a_hint ? intrinsic : import_weakly_if_not_native(ml, intrinsic);
}

IrCallee arc_function(ModuleLowering *ml, ArcOperation operation) {
    if (!ml->arc)
        ml->arc = ARENA_NEW(ml->arena, ArcFunctions);
    if (!ml->arc->declared[operation].type)
        ml->arc->declared[operation] = declare(ml, operation);
    return ml->arc->declared[operation];
}

bool arc_is_call_to(const Lowering *lw, LLVMValueRef instruction, ArcOperation operation) {
    return lw->module->arc && LLVMIsACallInst(instruction) &&
           LLVMGetCalledValue(instruction) == lw->module->arc->declared[operation].pointer.ref;
}

void arc_record(Lowering *lw, LLVMValueRef call, Reason reason) {
    map_put_pointer(lw->arena, &lw->module->arc_records, call,
                    ARENA_BOX(lw->arena, ArcRecord, reason, lw->module->loc));
}

IrValue arc_call(Lowering *lw, ArcOperation operation, const IrValue *arguments, size_t count,
                 Reason reason) {
    ModuleLowering *ml = lw->module;
    IrValue call;
    if (operation != ARC_POOL_POP)
        call = runtime_call_nounwind(lw, arc_function(ml, operation), arguments, count, "");
    else if (unwind_destination(lw)) /* a dealloc may throw, and an intrinsic cannot be invoked */
        call = runtime_call_or_invoke(lw, plain_function(ml, operation), arguments, count, "");
    else
        call = runtime_call(lw, arc_function(ml, operation), arguments, count, "");
    if (entry_points[operation].is_tail_call)
        LLVMSetTailCallKind(call.ref, LLVMTailCallKindTail);
    arc_record(lw, call.ref, reason);
    return call;
}

IrValue arc_apply(Lowering *lw, ArcOperation operation, IrValue object, Reason reason) {
    if (ir_is_null(object))
        return object;
    return ir_bitcast(lw->b, arc_call(lw, operation, &object, 1, reason), object.type, "");
}

Owned arc_retain_object(Lowering *lw, IrValue object, Reason reason) {
    return (Owned){arc_apply(lw, ARC_RETAIN, object, reason)};
}

Owned arc_copy_block(Lowering *lw, IrValue block, Reason reason) {
    return (Owned){arc_apply(lw, ARC_RETAIN_BLOCK, block, reason)};
}

Owned arc_retain(Lowering *lw, const Type *type, IrValue object, Reason reason) {
    if (type->kind != TYPE_BLOCK_POINTER)
        return arc_retain_object(lw, object, reason);
    Owned copy = arc_copy_block(lw, object, reason);
    if (!ir_is_null(object))
        ir_set_metadata(lw->ir, ir_strip_conversions(copy.value.ref), "clang.arc.copy_on_escape",
                        NULL);
    return copy;
}

void arc_release(Lowering *lw, Owned object, Precision precision, Reason reason) {
    if (ir_is_null(object.value))
        return;
    IrValue call = arc_call(lw, ARC_RELEASE, &object.value, 1, reason);
    if (precision == LIFETIME_IMPRECISE)
        ir_set_metadata(lw->ir, call.ref, "clang.imprecise_release", NULL);
}

static void release_temporary(Lowering *lw, const Cleanup *cleanup) {
    arc_release(lw, (Owned){cleanup->values[0]}, LIFETIME_IMPRECISE, cleanup->reason);
}

static Cleanup release_cleanup(const Lowering *lw, Owned object, Reason reason) {
    return (Cleanup){.emit = release_temporary,
                     .paths = arc_cleanup_paths(lw),
                     .values = {object.value},
                     .reason = reason};
}

Guard arc_guard_pending(Lowering *lw, Owned object) {
    Reason reason = BECAUSE(SPEC_OBJECT_OPERANDS, "an operand whose expression is left early");
    return lw->edition->fixes.guards_pending_objects
               ? guard_begin(lw, release_cleanup(lw, object, reason))
               : (Guard){0};
}

IrValue arc_release_later(Lowering *lw, Owned object, Reason reason) {
    cleanup_push_temporary(lw, release_cleanup(lw, object, reason));
    return object.value;
}

IrValue arc_autorelease(Lowering *lw, Owned object, Reason reason) {
    return arc_apply(lw, ARC_AUTORELEASE, object.value, reason);
}

IrValue arc_retain_autorelease(Lowering *lw, const Type *type, IrValue object, Reason reason) {
    if (type->kind != TYPE_BLOCK_POINTER)
        return arc_apply(lw, ARC_RETAIN_AUTORELEASE, object, reason);
    Owned copy = arc_copy_block(lw, ir_bitcast(lw->b, object, lw->ir->ptr, ""), reason);
    return ir_bitcast(lw->b, arc_autorelease(lw, copy, reason), object.type, "");
}

void arc_use(Lowering *lw, const IrValue *objects, size_t count, Reason reason) {
    arc_call(lw, ARC_USE, objects, count, reason);
}

void arc_call_store_strong(Lowering *lw, Address slot, IrValue object, Reason reason) {
    arc_call(lw, ARC_STORE_STRONG, IR_VALUES(slot.pointer, object), reason);
}

void arc_replace_strong(Lowering *lw, LValue target, Owned object, Reason reason) {
    Owned old = {load_scalar(lw, target)};
    store_scalar(lw, object.value, target);
    reason.purpose = "the value that the assignment replaces";
    arc_release(lw, old, target.is_imprecise ? LIFETIME_IMPRECISE : LIFETIME_PRECISE, reason);
}

IrValue arc_store_strong(Lowering *lw, LValue target, IrValue object, Reason reason) {
    if (ir_is_null(object))
        reason.purpose = "the value that the assignment replaces";
    /* The fused call is smaller, but hides the retain and release from the optimiser. */
    if (!is_optimizing(lw->module) && target.type->kind != TYPE_BLOCK_POINTER &&
        target.address.alignment >= lw->options->target.pointer_size) {
        arc_call_store_strong(lw, target.address, object, reason);
        return object;
    }
    Owned retained = arc_retain(lw, target.type, object, reason);
    arc_replace_strong(lw, target, retained, reason);
    return retained.value;
}

void arc_destroy_strong(Lowering *lw, Address slot, Precision precision, Reason reason) {
    if (is_optimizing(lw->module))
        arc_release(lw, (Owned){ir_load(lw->b, slot, "")}, precision, reason);
    else
        arc_call_store_strong(lw, slot, ir_const_null(slot.element), reason);
}

void arc_init_weak(Lowering *lw, Address slot, IrValue object, Reason reason) {
    /* A nil weak slot needs no registration, but the optimiser wants to see every one begin. */
    if (ir_is_null(object) && !is_optimizing(lw->module))
        ir_store(lw->b, object, slot);
    else
        arc_call(lw, ARC_INIT_WEAK, IR_VALUES(slot.pointer, object), reason);
}

IrValue arc_store_weak(Lowering *lw, Address slot, IrValue object, Reason reason) {
    return arc_call(lw, ARC_STORE_WEAK, IR_VALUES(slot.pointer, object), reason);
}

static IrValue load_through(Lowering *lw, ArcOperation operation, Address slot, Reason reason) {
    return ir_bitcast(lw->b, arc_call(lw, operation, &slot.pointer, 1, reason), slot.element, "");
}

IrValue arc_load_weak(Lowering *lw, Address slot, Reason reason) {
    return load_through(lw, ARC_LOAD_WEAK, slot, reason);
}

Owned arc_load_weak_retained(Lowering *lw, Address slot, Reason reason) {
    return (Owned){load_through(lw, ARC_LOAD_WEAK_RETAINED, slot, reason)};
}

void arc_copy_weak(Lowering *lw, Address to, Address from, Reason reason) {
    arc_call(lw, ARC_COPY_WEAK, IR_VALUES(to.pointer, from.pointer), reason);
}

void arc_move_weak(Lowering *lw, Address to, Address from, Reason reason) {
    arc_call(lw, ARC_MOVE_WEAK, IR_VALUES(to.pointer, from.pointer), reason);
}

void arc_destroy_weak(Lowering *lw, Address slot, Reason reason) {
    arc_call(lw, ARC_DESTROY_WEAK, &slot.pointer, 1, reason);
}
