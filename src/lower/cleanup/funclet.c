/* Unwinding on Windows. Each cleanup and handler is a funclet: it begins with a pad, its calls
 * name that pad, and it is left by an instruction of its own. */
#include "lower/cleanup/stack.h"

/* The flag of a handler that takes any exception. */
enum { HANDLER_CATCHES_ALL = 64 };

LLVMValueRef unwind_current_funclet(const Lowering *lw) {
    return lw->cleanups->funclet;
}

LLVMValueRef funclet_enter_cleanup(Lowering *lw) {
    LLVMValueRef parent = lw->cleanups->funclet;
    lw->cleanups->funclet = LLVMBuildCleanupPad(lw->b->llvm, parent, NULL, 0, "");
    return parent;
}

void funclet_leave_cleanup(Lowering *lw, LLVMValueRef parent, IrBlock onward) {
    LLVMBuildCleanupRet(lw->b->llvm, lw->cleanups->funclet, onward);
    lw->cleanups->funclet = parent;
}

void funclet_emit_dispatch(Lowering *lw, const Scope *scope, Address exception_slot) {
    IrBuilder *b = lw->b;
    IrPosition position = ir_position(b);
    ir_enter_block_after_use(b, scope->dispatch);
    LLVMValueRef dispatch = LLVMBuildCatchSwitch(b->llvm, lw->cleanups->funclet,
                                                 unwind_dispatch(lw, scope->enclosing_unwind),
                                                 (unsigned)scope->handler_count, "");
    for (size_t i = 0; i < scope->handler_count; i++) {
        LLVMValueRef type_info = scope->handlers[i].type_info.ref;
        LLVMValueRef arguments[] = {
            type_info ? type_info : ir_const_null(lw->ir->ptr).ref,
            ir_const_int(lw->ir->i32, type_info ? 0 : HANDLER_CATCHES_ALL).ref,
            exception_slot.pointer.ref};
        ir_position_at_end(b, scope->handlers[i].block);
        LLVMBuildCatchPad(b->llvm, dispatch, arguments, COUNT(arguments), "");
        LLVMAddHandler(dispatch, scope->handlers[i].block);
    }
    ir_restore_position(b, position);
}

static void return_from_handler(Lowering *lw, const Cleanup *cleanup) {
    IrBlock onward = ir_new_block(lw->b, "catchret.dest");
    LLVMBuildCatchRet(lw->b->llvm, cleanup->values[0].ref, onward);
    lw->cleanups->funclet = cleanup->values[1].ref;
    ir_enter_block(lw->b, onward);
}

LLVMValueRef unwind_enter_handler(Lowering *lw) {
    LLVMValueRef parent = lw->cleanups->funclet;
    LLVMValueRef pad = LLVMIsACatchPadInst(LLVMGetFirstInstruction(lw->b->block));
    if (pad) {
        lw->cleanups->funclet = pad;
        cleanup_push(lw, (Cleanup){.emit = return_from_handler,
                                   .paths = ON_EXIT,
                                   .values = {{pad, lw->ir->token}, {parent, lw->ir->token}}});
    }
    return parent;
}

void unwind_leave_handler(Lowering *lw, LLVMValueRef parent) {
    lw->cleanups->funclet = parent;
}
