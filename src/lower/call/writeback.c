/* Passing by write-back (ARC specification 4.3.4). Where a parameter points to an __autoreleasing
 * object and the argument to a strong or weak one, the callee gets a temporary, which is then
 * assigned to the original. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/call/arguments.h"
#include "lower/expr.h"
#include "lower/types.h"

#include <string.h>

/* A __block variable in an arm of `c ? &a : &b`. */
typedef struct {
    Address address;
    IrValue is_chosen;
} Candidate;

struct Writeback {
    LValue original;
    VEC(Candidate) candidates;
    Address temporary;
    IrValue lent; /* the old object, which the temporary holds unretained; only when optimising */
};

static bool is_never_null(LLVMValueRef pointer);

static bool are_never_null(LLVMValueRef user, int first_operand) {
    for (int i = first_operand; i < LLVMGetNumOperands(user); i++)
        if (!is_never_null(LLVMGetOperand(user, (unsigned)i)))
            return false;
    return true;
}

static bool moves(LLVMValueRef element) {
    for (int i = 1; i < LLVMGetNumOperands(element); i++)
        if (!LLVMIsNull(LLVMGetOperand(element, (unsigned)i)))
            return true;
    return false;
}

static bool is_never_null(LLVMValueRef pointer) {
    pointer = ir_strip_conversions(pointer);
    if (LLVMIsAAllocaInst(pointer))
        return true;
    if (LLVMIsAGetElementPtrInst(pointer))
        return moves(pointer) || is_never_null(LLVMGetOperand(pointer, 0));
    if (LLVMIsALoadInst(pointer)) {
        LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(pointer));
        return LLVMGetMetadata(pointer,
                               LLVMGetMDKindIDInContext(context, "nonnull", strlen("nonnull")));
    }
    if (LLVMIsAPHINode(pointer))
        return are_never_null(pointer, 0);
    if (LLVMIsASelectInst(pointer))
        return are_never_null(pointer, 1);
    return LLVMIsAGlobalValue(pointer) && LLVMGetLinkage(pointer) != LLVMExternalWeakLinkage;
}

static void copy_in(Lowering *lw, struct Writeback *writeback) {
    IrValue object = load_lvalue(lw, writeback->original);
    object = ir_bitcast(lw->b, object, writeback->temporary.element, "icr.cast");
    ir_store(lw->b, object, writeback->temporary);
    if (is_optimizing(lw->module) &&
        writeback->original.type->qualifiers.ownership == OWNERSHIP_STRONG)
        writeback->lent = object;
}

static void copy_in_unless(Lowering *lw, struct Writeback *writeback, IrValue is_null) {
    IrBuilder *b = lw->b;
    Conditional conditional = conditional_new(lw);
    IrBlock origin = b->block;
    IrBlock next = ir_new_block(b, "icr.cont");
    IrBlock copy = ir_new_block(b, "icr.copy");
    ir_cond_br(b, is_null, next, copy);
    ir_enter_block(b, copy);
    conditional_begin(lw, &conditional);
    copy_in(lw, writeback);
    copy = b->block;
    ir_enter_block(b, next);
    if (writeback->lent.ref) {
        IrValue phi = ir_phi(b, writeback->lent.type, "icr.to-use");
        ir_add_incoming(phi, writeback->lent, copy);
        ir_add_incoming(
            phi, (lw->edition->lends_undef ? ir_const_undef : ir_const_poison)(phi.type), origin);
        writeback->lent = phi;
    }
    conditional_end(lw, &conditional);
}

static LValue lower_original(Lowering *lw, const Expr *pointer) {
    if (pointer->kind == EXPR_UNARY && pointer->unary.op == UNARY_ADDRESS)
        return lower_lvalue(lw, pointer->unary.operand);
    return lvalue_at(lw, lower_pointer(lw, pointer), pointer->type->pointee);
}

/* Clang allows only null, the address of a local variable, and casts of and choices between those.
 */
static void note_candidates(Lowering *lw, struct Writeback *writeback, const Expr *pointer) {
    pointer = expr_skip_casts(pointer);
    if (pointer->kind == EXPR_CONDITIONAL) {
        note_candidates(lw, writeback, pointer->conditional.then);
        note_candidates(lw, writeback, pointer->conditional.otherwise);
        return;
    }
    if (pointer->kind != EXPR_UNARY || pointer->unary.op != UNARY_ADDRESS)
        return;
    const Expr *object = pointer->unary.operand;
    if (object->kind != EXPR_VARIABLE || !object->variable.decl->is_escaping_byref)
        return;
    Address address = lower_lvalue(lw, object).address;
    IrValue is_chosen = ir_icmp(lw->b, LLVMIntEQ, writeback->original.address.pointer,
                                address.pointer, "icr.ischosen");
    vec_push(lw->arena, &writeback->candidates, (Candidate){address, is_chosen});
}

IrValue writeback_lower_argument(Lowering *lw, CallArgs *args, const Expr *argument) {
    IrValue null = ir_const_null(lower_type(lw->module, argument->type));
    LValue original = lower_original(lw, argument->writeback.operand);
    if (ir_is_null(original.address.pointer))
        return null;
    Address temporary = ir_alloca(lw->b, lower_memory_type(lw->module, argument->type->pointee),
                                  lw->options->target.pointer_size, "icr.temp");
    struct Writeback *writeback =
        ARENA_BOX(lw->arena, struct Writeback, .original = original, .temporary = temporary);
    if (lw->edition->fixes.forwards_writebacks && LLVMIsAPHINode(original.address.pointer.ref))
        note_candidates(lw, writeback, argument->writeback.operand);
    bool should_copy = argument->writeback.should_copy;
    if (!should_copy)
        ir_store(lw->b, ir_const_null(temporary.element), temporary);

    IrValue passed = temporary.pointer;
    if (!is_never_null(original.address.pointer.ref)) {
        IrValue is_null = ir_test_null(lw->b, original.address.pointer, "icr.isnull");
        passed = ir_select(lw->b, is_null, null, passed, "icr.argument");
        if (should_copy)
            copy_in_unless(lw, writeback, is_null);
    } else if (should_copy) {
        copy_in(lw, writeback);
    }
    vec_push(lw->arena, &args->writebacks, writeback);
    return passed;
}

/* The callee, or another argument, may have moved a __block variable to the heap. */
static Address current_address(Lowering *lw, const struct Writeback *writeback) {
    Address address = byref_follow(lw, writeback->original.address);
    for (size_t i = 0; i < writeback->candidates.count; i++) {
        Candidate candidate = writeback->candidates.items[i];
        IrValue moved = byref_follow(lw, candidate.address).pointer;
        address.pointer =
            ir_select(lw->b, candidate.is_chosen, moved, address.pointer, "icr.original");
    }
    return address;
}

static void copy_out(Lowering *lw, const struct Writeback *writeback) {
    LValue original = writeback->original;
    if (lw->edition->fixes.forwards_writebacks)
        original.address = current_address(lw, writeback);
    IrValue object = ir_load(lw->b, writeback->temporary, "");
    object = ir_bitcast(lw->b, object, original.address.element, "icr.writeback-cast");
    if (!writeback->lent.ref) {
        assign_lvalue(lw, object, original, false);
        return;
    }
    /* The use comes after the retain, as the two objects may be one, and before the release. */
    Owned retained =
        arc_retain_object(lw, object, BECAUSE(SPEC_WRITEBACK, "the object that was passed back"));
    arc_use(lw, &writeback->lent, 1,
            BECAUSE(SPEC_WRITEBACK, "the old object, which the callee borrowed"));
    IrValue old = load_scalar(lw, original);
    store_scalar(lw, retained.value, original);
    arc_release(lw, (Owned){old}, original.is_imprecise ? LIFETIME_IMPRECISE : LIFETIME_PRECISE,
                BECAUSE(SPEC_WRITEBACK, "the object that the one passed back replaces"));
}

static void copy_out_unless_null(Lowering *lw, const struct Writeback *writeback) {
    IrBlock copy = ir_new_block(lw->b, "icr.writeback");
    IrBlock done = ir_new_block(lw->b, "icr.done");
    IrValue is_null = ir_test_null(lw->b, writeback->original.address.pointer, "icr.isnull");
    ir_cond_br(lw->b, is_null, done, copy);
    ir_enter_block(lw->b, copy);
    copy_out(lw, writeback);
    ir_enter_block(lw->b, done);
}

void writeback_finish(Lowering *lw, const CallArgs *args) {
    for (size_t n = 0; n < args->writebacks.count; n++) {
        size_t i =
            signature_nth_in_order(lw->module, n, args->writebacks.count); /* from the left */
        const struct Writeback *writeback = args->writebacks.items[i];
        if (is_never_null(writeback->original.address.pointer.ref))
            copy_out(lw, writeback);
        else
            copy_out_unless_null(lw, writeback);
    }
}
