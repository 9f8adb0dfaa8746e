/* Landing pads, and the dispatch from them to cleanups and handlers.
 *
 * A call that can throw unwinds to the landing pad of the innermost scope, which is made on first
 * need. The pad lists what all enclosing handlers catch, saves the exception and its selector in
 * two slots, and branches to that scope's dispatch block. A scope fills in its block when it is
 * popped: a cleanup runs, a catch compares the selector with each of its types, and either goes on
 * to the next scope's block. Past the outermost, unwinding resumes. */
#include "lower/cleanup/stack.h"
#include "lower/cxx.h"
#include "lower/objc.h"
#include "lower/runtime_call.h"

typedef struct UnwindState {
    Address exception_slot, selector_slot;
    IrBlock resume, terminate_pad, terminate_handler;
} UnwindState;

static UnwindState *state_of(Lowering *lw) {
    if (!lw->unwind)
        lw->unwind = ARENA_NEW(lw->arena, UnwindState);
    return lw->unwind;
}

static IrBlock shared_block(Lowering *lw, IrBlock *block, const char *name) {
    if (!*block)
        *block = ir_new_block(lw->b, name);
    return *block;
}

static Address exception_slot(Lowering *lw) {
    return control_slot(lw, &state_of(lw)->exception_slot, lw->ir->ptr, "exn.slot");
}

static Address selector_slot(Lowering *lw) {
    return control_slot(lw, &state_of(lw)->selector_slot, lw->ir->i32, "ehselector.slot");
}

IrValue unwind_exception(Lowering *lw) {
    return ir_load(lw->b, exception_slot(lw), "exn");
}

static const IrType *landing_type(Ir *ir) {
    return ir_struct(ir, IR_TYPES(ir->ptr, ir->i32), false);
}

static IrValue land(Lowering *lw) {
    const IrType *type = landing_type(lw->ir);
    return ir_adopt(lw->b, LLVMBuildLandingPad(lw->b->llvm, type->llvm, NULL, 0, ""), type, NULL,
                    0);
}

static bool catches_all(const CatchHandler *handler) {
    return !handler->type_info.ref;
}

static bool needs_dispatch(const Lowering *lw, const Scope *scope) {
    return unwind_uses_funclets(lw) || !catches_all(&scope->handlers[0]);
}

IrBlock unwind_dispatch(Lowering *lw, ScopeDepth depth) {
    if (!depth)
        return unwind_uses_funclets(lw) ? NULL
                                        : shared_block(lw, &state_of(lw)->resume, "eh.resume");
    Scope *scope = scope_at(lw, depth);
    if (scope->kind == SCOPE_TERMINATE)
        return shared_block(lw, &state_of(lw)->terminate_handler, "terminate.handler");
    if (scope->kind == SCOPE_CATCH && !needs_dispatch(lw, scope))
        scope->dispatch = scope->handlers[0].block;
    return shared_block(lw, &scope->dispatch,
                        scope->kind == SCOPE_CATCH    ? "catch.dispatch"
                        : scope->kind == SCOPE_FILTER ? "filter.dispatch"
                                                      : "ehcleanup");
}

/* Adds the scope's handlers that are new to the pad. Returns whether one catches everything. */
static bool add_catch_clauses(Lowering *lw, LLVMValueRef pad, const Scope *scope, Map *seen) {
    for (size_t i = 0; i < scope->handler_count; i++) {
        if (catches_all(&scope->handlers[i]))
            return true;
        LLVMValueRef type_info = scope->handlers[i].type_info.ref;
        if (!map_get_pointer(seen, type_info))
            LLVMAddClause(pad, type_info);
        map_put_pointer(lw->arena, seen, type_info, scope);
    }
    return scope->kind == SCOPE_TERMINATE;
}

static void add_clauses(Lowering *lw, LLVMValueRef pad) {
    Map seen = {0};
    bool has_cleanup = false;
    for (ScopeDepth depth = lw->cleanups->innermost_unwind; depth;) {
        const Scope *scope = scope_at(lw, depth);
        if (add_catch_clauses(lw, pad, scope, &seen)) {
            LLVMAddClause(pad, ir_const_null(lw->ir->ptr).ref);
            return;
        }
        if (scope->kind == SCOPE_FILTER)
            LLVMAddClause(pad, ir_const_null(ir_array(lw->ir, lw->ir->ptr, 0)).ref);
        has_cleanup |= scope->kind == SCOPE_CLEANUP;
        depth = scope->enclosing_unwind;
    }
    LLVMSetCleanup(pad, has_cleanup);
}

static IrBlock emit_landing_pad(Lowering *lw) {
    IrBuilder *b = lw->b;
    IrPosition position = ir_suspend(b);
    IrBlock block = ir_new_block(b, "lpad");
    ir_enter_block(b, block);
    IrValue pad = land(lw);
    IrValue exception = ir_extract_value(b, pad, 0, "");
    ir_store(b, exception, exception_slot(lw));
    IrValue selector = ir_extract_value(b, pad, 1, "");
    ir_store(b, selector, selector_slot(lw));
    add_clauses(lw, pad.ref);
    ir_br(b, unwind_dispatch(lw, lw->cleanups->innermost_unwind));
    ir_restore_position(b, position);
    return block;
}

static bool needs_landing_pad(const Lowering *lw) {
    ScopeDepth depth = lw->cleanups->innermost_unwind;
    while (depth && scope_at(lw, depth)->action.cleanup.is_lifetime_marker)
        depth = scope_at(lw, depth)->enclosing_unwind;
    return depth != 0;
}

static void set_personality(Lowering *lw) {
    LLVMValueRef function = lw->b->function.pointer.ref;
    if (LLVMHasPersonalityFn(function))
        return;
    IrCallee personality = runtime_function(lw->module, objc_personality_name(lw->module),
                                            ir_function_type(lw->ir, lw->ir->i32, NULL, 0, true));
    LLVMSetPersonalityFn(function, personality.pointer.ref);
}

IrBlock unwind_destination(Lowering *lw) {
    if (!lw->options->exceptions || !needs_landing_pad(lw) ||
        (LLVMIsACleanupPadInst(lw->cleanups->funclet) && !lw->finally_owner))
        return NULL;
    set_personality(lw);
    if (unwind_uses_funclets(lw))
        return unwind_dispatch(lw, lw->cleanups->innermost_unwind);
    Scope *scope = scope_at(lw, lw->cleanups->innermost_unwind);
    if (scope->kind == SCOPE_TERMINATE)
        return shared_block(lw, &state_of(lw)->terminate_pad, "terminate.lpad");
    if (!scope->landing_pad)
        scope->landing_pad = emit_landing_pad(lw);
    return scope->landing_pad;
}

void unwind_push_catch(Lowering *lw, const CatchHandler *handlers, size_t count) {
    Scope *scope = stack_push(lw, SCOPE_CATCH, ON_UNWIND);
    scope->handlers = arena_copy(lw->arena, handlers, count * sizeof *handlers);
    scope->handler_count = count;
}

void unwind_push_terminate(Lowering *lw) {
    stack_push(lw, SCOPE_TERMINATE, ON_UNWIND);
}

void unwind_pop_terminate(Lowering *lw) {
    stack_pop(lw);
}

void unwind_push_filter(Lowering *lw) {
    stack_push(lw, SCOPE_FILTER, ON_UNWIND);
}

void unwind_pop_filter(Lowering *lw) {
    const Scope *scope = vec_last(&lw->cleanups->scopes);
    if (scope_is_unwound_to(scope)) {
        ir_enter_block_after_use(lw->b, scope->dispatch);
        IrValue exception = unwind_exception(lw);
        IrCallee report = runtime_function(
            lw->module, "__cxa_call_unexpected",
            ir_function_type(lw->ir, lw->ir->void_type, IR_TYPES(lw->ir->ptr), false));
        ir_add_function_attribute(lw->ir, runtime_call(lw, report, &exception, 1, "").ref,
                                  "noreturn");
        ir_unreachable(lw->b);
    }
    stack_pop(lw);
}

static void emit_catch_dispatch(Lowering *lw, const Scope *scope) {
    IrBuilder *b = lw->b;
    IrPosition position = ir_position(b);
    ir_enter_block_after_use(b, scope->dispatch);
    IrCallee type_id = ir_intrinsic(lw->ir, "llvm.eh.typeid.for", IR_TYPES(lw->ir->ptr));
    IrValue selector = ir_load(b, selector_slot(lw), "sel");
    for (const CatchHandler *handler = scope->handlers;; handler++) {
        bool is_last = handler + 1 == scope->handlers + scope->handler_count;
        bool ends_tests = is_last || catches_all(handler + 1);
        IrBlock next = is_last      ? unwind_dispatch(lw, scope->enclosing_unwind)
                       : ends_tests ? handler[1].block
                                    : ir_new_block(b, "catch.fallthrough");
        IrValue wanted = runtime_call_nounwind(lw, type_id, &handler->type_info, 1, "");
        ir_cond_br(b, ir_icmp(b, LLVMIntEQ, selector, wanted, "matches"), handler->block, next);
        if (ends_tests)
            break;
        ir_enter_block(b, next);
    }
    ir_restore_position(b, position);
}

void unwind_pop_catch(Lowering *lw) {
    const Scope *scope = vec_last(&lw->cleanups->scopes);
    if (scope_is_unwound_to(scope) && unwind_uses_funclets(lw))
        funclet_emit_dispatch(lw, scope, exception_slot(lw));
    else if (scope_is_unwound_to(scope) && needs_dispatch(lw, scope))
        emit_catch_dispatch(lw, scope);
    stack_pop(lw);
}

static bool enter_if_used(Lowering *lw, IrBlock block) {
    if (!block || !ir_block_is_used(block))
        return false;
    ir_suspend(lw->b);
    ir_enter_block(lw->b, block);
    return true;
}

static void emit_resume(Lowering *lw) {
    IrValue exception = unwind_exception(lw);
    IrValue selector = ir_load(lw->b, selector_slot(lw), "sel");
    IrValue pair = ir_const_poison(landing_type(lw->ir));
    pair = ir_insert_value(lw->b, pair, exception, 0, "lpad.val");
    pair = ir_insert_value(lw->b, pair, selector, 1, "lpad.val");
    ir_adopt(lw->b, LLVMBuildResume(lw->b->llvm, pair.ref), lw->ir->void_type, &pair, 1);
}

static IrCallee objc_terminate_function(Lowering *lw) {
    bool has_terminate = lw->options->language != LANGUAGE_C &&
                         objc_runtime_has(lw->options->runtime, RUNTIME_HAS_TERMINATE);
    return runtime_function(lw->module, has_terminate ? "objc_terminate" : "abort",
                            ir_function_type(lw->ir, lw->ir->void_type, NULL, 0, false));
}

/* `pad` has just landed, or is NO_VALUE if the exception is in its slot. */
static void emit_terminate(Lowering *lw, IrValue pad) {
    IrValue call;
    if (is_lowering_cxx(lw->module)) {
        IrValue exception = pad.ref ? ir_extract_value(lw->b, pad, 0, "") : unwind_exception(lw);
        call = runtime_call_nounwind(lw, cxx_terminate_function(lw->module), &exception, 1, "");
    } else {
        call = runtime_call_nounwind(lw, objc_terminate_function(lw), NULL, 0, "");
    }
    ir_add_function_attribute(lw->ir, call.ref, "noreturn");
    ir_unreachable(lw->b);
}

void unwind_finish_function(Lowering *lw) {
    const UnwindState *state = lw->unwind;
    if (!state)
        return;
    if (enter_if_used(lw, state->resume))
        emit_resume(lw);
    if (enter_if_used(lw, state->terminate_pad)) {
        IrValue pad = land(lw);
        LLVMAddClause(pad.ref, ir_const_null(lw->ir->ptr).ref);
        emit_terminate(lw, pad);
    }
    if (enter_if_used(lw, state->terminate_handler))
        emit_terminate(lw, NO_VALUE);
}
