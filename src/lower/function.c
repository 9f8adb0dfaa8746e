#include "lower/function.h"

#include "lower/block.h"
#include "lower/cxx.h"
#include "lower/expr.h"
#include "lower/objc/outlined_finally.h"
#include "lower/signature.h"
#include "lower/stmt.h"
#include "lower/unwind.h"

static bool stops_exceptions(const Lowering *lw) {
    return lw->function && !lw->block && lw->function->is_noexcept && lw->options->cxx_exceptions;
}

Lowering *function_begin(ModuleLowering *ml, const FunctionStart *start) {
    Lowering *lw =
        ARENA_BOX(ml->arena, Lowering, .module = ml, .arena = ml->arena, .options = ml->options,
                  .edition = ml->edition, .ir = ml->ir, .b = ir_builder_open(ml->ir, start->code),
                  .function = start->function, .method = start->method, .block = start->block,
                  .block_frame = start->block_frame, .signature = start->signature,
                  .result_type = start->result_type, .caller_loc = ml->loc);
    if (start->loc.file)
        ml->loc = start->loc;
    map_put_pointer(ml->arena, &ml->code_records, start->code.pointer.ref,
                    ARENA_BOX(ml->arena, CodeRecord, ml->loc, start->function, start->method,
                              start->block_frame, start->block ? start->block->body : start->body));
    if (!start->block && !start->is_thunk)
        block_restart_numbering(ml);
    cleanups_begin_function(lw);
    /* Clang looks for jumps past declarations only in plain functions. */
    flow_begin_function(lw, start->block || start->method ? NULL : start->body);
    lw->return_target = jump_target(lw, "return");
    if (stops_exceptions(lw)) {
        (lw->function->reports_unexpected ? unwind_push_filter : unwind_push_terminate)(lw);
        lw->parameter_depth = cleanup_depth(lw);
    }
    lw->is_thunk = start->is_thunk;
    lw->lends_structs = start->lends_structs;
    lw->autoreleases_result = ml->options->arc && !start->is_thunk &&
                              type_is_retainable(start->result_type) &&
                              !signature_returns_retained(start->signature);
    frame_enter(lw, start->parameters, start->parameter_count);
    for (size_t i = 0; i < start->parameter_count; i++)
        lower_vla_bounds(lw, start->parameters[i]->original_type);
    return lw;
}

/* The shared return block is avoided where only one path reaches it. */
static void enter_return_block(Lowering *lw) {
    IrBuilder *b = lw->b;
    IrBlock shared = lw->return_target.block;
    if (b->block && (!LLVMGetFirstInstruction(b->block) || !ir_block_is_used(shared))) {
        LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(shared), LLVMBasicBlockAsValue(b->block));
        return;
    }
    LLVMValueRef entry = b->block ? NULL : ir_sole_entry(shared);
    if (entry && LLVMIsABranchInst(entry) && !LLVMIsConditional(entry)) {
        ir_position_at_end(b, LLVMGetInstructionParent(entry));
        LLVMInstructionEraseFromParent(entry);
        return;
    }
    ir_enter_block(b, shared);
}

static void drop_unused_return_parts(Lowering *lw) {
    IrBlock shared = lw->return_target.block;
    if (ir_block_is_placed(shared) && !ir_block_is_used(shared) &&
        !lw->edition->keeps_unreached_return)
        ir_drop_block(shared);
    LLVMValueRef slot = lw->return_slot.pointer.ref;
    if (slot && LLVMIsAAllocaInst(slot) && !LLVMGetFirstUse(slot))
        LLVMInstructionEraseFromParent(slot);
}

void function_end(Lowering *lw, SourceLoc closing_brace) {
    if (closing_brace.file)
        lw->module->loc = closing_brace;
    cleanups_leave_body(lw);
    enter_return_block(lw);
    frame_return(lw);
    if (stops_exceptions(lw))
        (lw->function->reports_unexpected ? unwind_pop_filter : unwind_pop_terminate)(lw);
    flow_finish_function(lw);
    cleanups_finish_function(lw);

    finally_finish_function(lw);
    drop_unused_return_parts(lw);
    ir_builder_close(lw->b);
    lw->module->loc = lw->caller_loc;
}

const VarDecl *function_helper_parameter(ModuleLowering *ml, const Type *type, const char *name) {
    return ARENA_BOX(ml->arena, VarDecl, .name = name, .loc = ml->loc, .type = type,
                     .original_type = type, .storage = STORAGE_PARAMETER, .is_implicit = true,
                     .align = type_preferred_align(ml->unit->types, type));
}

static bool may_throw(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMResume)
        return true;
    if (opcode == LLVMCleanupRet || opcode == LLVMCatchSwitch)
        return !LLVMGetUnwindDest(instruction);
    if (!LLVMIsACallInst(instruction) ||
        ir_has_attribute(instruction, IR_FUNCTION_ATTRIBUTES, "nounwind"))
        return false;
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
    return !callee || !ir_has_attribute(callee, IR_FUNCTION_ATTRIBUTES, "nounwind");
}

static void infer_nounwind(Ir *ir, LLVMValueRef function) {
    LLVMLinkage linkage = LLVMGetLinkage(function);
    if (linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage)
        return; /* another definition may replace this one */
    for (IrBlock block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
             instruction = LLVMGetNextInstruction(instruction))
            if (may_throw(instruction))
                return;
    ir_add_function_attribute(ir, function, "nounwind");
}

/* C++ lets no function but main run off its end without its result, and lets few run for ever. */
static void end_cxx_body(Lowering *lw, const FunctionDecl *function) {
    if (lw->options->finite_loops != FINITE_LOOPS_NONE && !lw->may_spin)
        ir_add_function_attribute(lw->ir, lw->b->function.pointer.ref, "mustprogress");
    if (!is_reachable(lw) || type_is_void(lw->result_type) || function_is_main(function) ||
        function->member.base_symbol)
        return;
    if (!is_optimizing(lw->module))
        ir_call(lw->b, ir_intrinsic(lw->ir, "llvm.trap", NULL, 0), NULL, 0, "");
    ir_unreachable(lw->b);
    ir_suspend(lw->b);
}

void function_define(ModuleLowering *ml, const FunctionDecl *function, IrCallee code) {
    Lowering *lw = function_begin(
        ml, &(FunctionStart){.code = code,
                             .signature = signature_of_function(ml, function),
                             .result_type = function->type->function.result,
                             .parameters = (const VarDecl *const *)function->params.items,
                             .parameter_count = function->params.count,
                             .function = function,
                             .body = function->body,
                             .loc = function->loc});
    if (function->member.invoked)
        cxx_lower_invoker(lw);
    else if (function->member.kind)
        cxx_lower_member_body(lw);
    else
        lower_body(lw, function->body);
    if (is_lowering_cxx(ml))
        end_cxx_body(lw, function);
    function_end(lw, function->body->compound.end);
    infer_nounwind(ml->ir, code.pointer.ref);
}
