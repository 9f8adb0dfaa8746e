/* The hand-over of a +0 result. The callee autoreleases it with a call that looks at the code
 * it returns to; if the caller's matching call comes first there, the pool is skipped. */
#include "lower/arc.h"
#include "lower/local.h"
#include "lower/runtime_call.h"
#include "lower/unwind.h"

#include <string.h>

#define MARKER_COMMENT "\t\t// marker for objc_retainAutoreleaseReturnValue"

static const struct {
    const char *marker;    /* the no-op by which the callee knows the caller, if it needs one */
    bool forbids_tail;     /* the callee looks for the call instruction itself */
    bool attaches_to_call; /* when optimising, the back end emits the whole sequence */
} conventions[] = {
    [ARCH_X86_64] = {NULL, true, true},
    [ARCH_I386] = {"movl\t%ebp, %ebp" MARKER_COMMENT, false, false},
    [ARCH_ARM64] = {"mov\tfp, fp" MARKER_COMMENT, false, true},
    [ARCH_ARMV7] = {"mov\tr7, r7" MARKER_COMMENT, false, false},
    [ARCH_ARMV7K] = {"mov\tr7, r7" MARKER_COMMENT, false, false},
};

static const char attached_call[] = "clang.arc.attachedcall";

static void emit_marker(Lowering *lw) {
    static const char flag[] = "clang.arc.retainAutoreleasedReturnValueMarker";
    const char *marker = conventions[lw->options->target.arch].marker;
    Ir *ir = lw->ir;
    if (!marker)
        return;
    if (is_optimizing(lw->module)) { /* a late pass inserts it */
        if (!LLVMGetModuleFlag(ir->module, flag, strlen(flag)))
            ir_add_module_flag(ir, IR_FLAG_ERROR, flag, ir_metadata_string(ir, marker));
        return;
    }
    const IrType *type = ir_function_type(ir, ir->void_type, NULL, 0, false);
    runtime_call(lw, ir_inline_assembly(ir, type, marker, "", true), NULL, 0, "");
}

static bool has_attached_call(LLVMValueRef call) {
    bool found = false;
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(call); i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, i);
        size_t length = 0;
        const char *tag = LLVMGetOperandBundleTag(bundle, &length);
        found |= length == strlen(attached_call) && memcmp(tag, attached_call, length) == 0;
        LLVMDisposeOperandBundle(bundle);
    }
    return found;
}

static IrValue attach(Lowering *lw, IrValue call, ArcOperation operation, Reason reason) {
    LLVMValueRef runtime = arc_function(lw->module, operation).pointer.ref;
    call.ref = ir_add_bundle(lw->b, call.ref, attached_call, runtime);
    arc_record(lw, call.ref, reason);
    arc_call(lw, ARC_NOOP_USE, &call, 1, reason);
    return call;
}

static bool attaches_to_call(const Lowering *lw) {
    const Target *target = &lw->options->target;
    return is_optimizing(lw->module) && conventions[target->arch].attaches_to_call &&
           !(target->pointer_size == 4 && lw->edition->attaches_no_calls_on_arm64_32);
}

/* The position is straight after the call. */
static IrValue accept(Lowering *lw, IrValue call, ArcOperation operation, Reason reason) {
    Arch arch = lw->options->target.arch;
    emit_marker(lw);
    if (attaches_to_call(lw))
        return attach(lw, call, operation, reason);
    IrValue result = arc_apply(lw, operation, call, reason);
    if (conventions[arch].forbids_tail && lw->options->target.os != OS_WINDOWS &&
        !lw->edition->reclaims_without_notail)
        LLVMSetTailCallKind(ir_strip_conversions(result.ref), LLVMTailCallKindNoTail);
    return result;
}

/* A send to a receiver that was tested for nil. */
static bool is_call_or_nil(LLVMValueRef value) {
    return LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 2 &&
           ir_is_call(LLVMGetIncomingValue(value, 0)) &&
           LLVMIsAConstantPointerNull(LLVMGetIncomingValue(value, 1));
}

static IrPosition position_after(LLVMValueRef call) {
    if (LLVMIsAInvokeInst(call))
        return (IrPosition){LLVMGetNormalDest(call),
                            LLVMGetFirstInstruction(LLVMGetNormalDest(call))};
    return (IrPosition){LLVMGetInstructionParent(call), LLVMGetNextInstruction(call)};
}

/* Goes back to the call that made the value, since nothing may come between the two. */
static IrValue accept_at_call(Lowering *lw, IrValue value, ArcOperation operation, Reason reason) {
    IrPosition position = ir_position(lw->b);
    if (ir_is_call(value.ref) && !has_attached_call(value.ref)) {
        ir_restore_position(lw->b, position_after(value.ref));
        value = accept(lw, value, operation, reason);
    } else if (ir_converted_pointer(value.ref) ||
               (is_call_or_nil(value.ref) && !lw->edition->retains_after_nil_test)) {
        ir_position_before(lw->b, value.ref);
        IrValue source = ir_recall(lw->ir, LLVMGetOperand(value.ref, 0));
        LLVMSetOperand(value.ref, 0, accept_at_call(lw, source, operation, reason).ref);
    } else if (operation == ARC_RETAIN_RETURNED) {
        value = arc_retain_object(lw, value, reason).value;
    }
    ir_restore_position(lw->b, position);
    return value;
}

Owned arc_reclaim_result(Lowering *lw, IrValue result) {
    Reason reason = BECAUSE(SPEC_UNRETAINED_RESULTS, "a call's +0 result, to keep it alive");
    return (Owned){accept_at_call(lw, result, ARC_RETAIN_RETURNED, reason)};
}

IrValue arc_claim_result_unsafely(Lowering *lw, IrValue result) {
    Reason reason = BECAUSE(SPEC_UNRETAINED_RESULTS, "a call's +0 result, which nothing keeps");
    return accept_at_call(lw, result, ARC_CLAIM_RETURNED, reason);
}

/* Erases a value's conversions while they are unused, and returns what they converted. */
static LLVMValueRef erase_unused_conversions(LLVMValueRef value) {
    for (LLVMValueRef source; (source = ir_converted_pointer(value)) && !LLVMGetFirstUse(value);
         value = source)
        LLVMInstructionEraseFromParent(value);
    return value;
}

/* Erases the retain that `result` comes from, and returns its operand. */
static IrValue undo_retain(Lowering *lw, LLVMValueRef result) {
    LLVMValueRef retain = erase_unused_conversions(result);
    LLVMValueRef object = LLVMGetOperand(retain, 0);
    LLVMInstructionEraseFromParent(retain);
    return LLVMIsConstant(object) ? (IrValue){object, lw->ir->ptr}
                                  : ir_recall(lw->ir, erase_unused_conversions(object));
}

/* The caller keeps an unchanging self alive, so returning it needs nothing. */
static bool is_retain_of_self(Lowering *lw, LLVMValueRef call) {
    if (!lw->method || lw->block || !lw->method->self->type->qualifiers.is_const ||
        !arc_is_call_to(lw, call, ARC_RETAIN))
        return false;
    LLVMValueRef load = LLVMIsALoadInst(ir_strip_conversions(LLVMGetOperand(call, 0)));
    return load && LLVMGetOperand(load, 0) == local_address(lw, lw->method->self).pointer.ref;
}

static bool was_just_computed(const Lowering *lw, LLVMValueRef value) {
    if (LLVMGetLastInstruction(lw->b->block) != value)
        return false;
    for (LLVMValueRef source; (source = ir_converted_pointer(value)); value = source)
        if (LLVMGetPreviousInstruction(value) != source)
            return false;
    return true;
}

static void erase_marker_before(const Lowering *lw, LLVMValueRef call) {
    if (!conventions[lw->options->target.arch].marker)
        return;
    LLVMValueRef marker = LLVMGetPreviousInstruction(call);
    if (ir_converted_pointer(marker))
        marker = LLVMGetPreviousInstruction(marker);
    LLVMInstructionEraseFromParent(marker);
}

IrValue arc_return_autoreleased(Lowering *lw, Owned result) {
    Reason reason = BECAUSE(SPEC_UNRETAINED_RESULTS, "the result, so that it outlives the return");
    IrValue value = result.value;
    LLVMValueRef source = ir_strip_conversions(value.ref);
    bool can_undo = !LLVMIsConstant(value.ref) && !LLVMGetFirstUse(value.ref);
    /* Without the optimiser, a retain and an autorelease side by side are fused here. */
    bool can_fuse = can_undo && !is_optimizing(lw->module) && was_just_computed(lw, value.ref);
    if (can_undo && !lw->edition->retains_returned_self && is_retain_of_self(lw, value.ref)) {
        value = undo_retain(lw, value.ref);
    } else if (can_fuse && arc_is_call_to(lw, source, ARC_RETAIN)) {
        value = arc_apply(lw, ARC_RETAIN_AUTORELEASE_RETURN, undo_retain(lw, value.ref), reason);
    } else if (can_fuse && arc_is_call_to(lw, source, ARC_RETAIN_RETURNED)) {
        erase_marker_before(lw, source);
        value = undo_retain(lw, value.ref);
    } else {
        value = arc_apply(lw, ARC_AUTORELEASE_RETURN, value, reason);
    }
    return ir_bitcast(lw->b, value, result.value.type, "");
}
