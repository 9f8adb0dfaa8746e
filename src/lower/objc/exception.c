/* @throw, and @try with its @catch and @finally clauses. A @try is three entries on the cleanup
 * stack, from the outside in: the cleanup that runs @finally, a catch-all that leads exceptions
 * into that cleanup, and the handlers of the @catch clauses. The handlers are popped before their
 * bodies are lowered, so that an exception in a @catch reaches only the @finally. */
#include "lower/objc/exception.h"

#include "lower/arc.h"
#include "lower/expr.h"
#include "lower/local.h"
#include "lower/objc/outlined_finally.h"
#include "lower/runtime_call.h"
#include "lower/stmt.h"
#include "lower/unwind.h"

static CatchProtocol protocol_of(Lowering *lw) {
    return unwind_uses_funclets(lw) ? (CatchProtocol){.rethrow = ENTRY_RETHROW}
                                    : objc_abi(lw->module)->catch_protocol(lw->options);
}

static IrCallee rethrow_function(Lowering *lw) {
    return objc_entry(lw->module, protocol_of(lw).rethrow);
}

void lower_object_throw(Lowering *lw, const Expr *object) {
    IrValue call;
    if (object) {
        Reason reason = BECAUSE(SPEC_EXCEPTIONS, "the exception, to outlive the frames it leaves");
        IrValue exception = lw->options->arc ? arc_lower_autoreleased(lw, object, reason)
                                             : lower_scalar(lw, object);
        call = runtime_call_or_invoke(lw, objc_entry(lw->module, ENTRY_THROW), &exception, 1, "");
    } else if (!protocol_of(lw).rethrow_takes_exception) {
        call = runtime_call_or_invoke(lw, rethrow_function(lw), NULL, 0, "");
    } else {
        call = runtime_call_or_invoke(lw, objc_entry(lw->module, ENTRY_THROW),
                                      &vec_last(&lw->caught), 1, "");
    }
    ir_add_function_attribute(lw->ir, call.ref, "noreturn");
    ir_unreachable(lw->b);
}

void lower_throw(Lowering *lw, const Stmt *stmt) {
    lower_object_throw(lw, stmt->expr);
    ir_position_at_end(lw->b, NULL);
}

static IrValue begin_catch(Lowering *lw, IrValue exception, const char *name) {
    ObjcEntry entry = protocol_of(lw).begin_catch;
    return entry ? runtime_call_nounwind(lw, objc_entry(lw->module, entry), &exception, 1, name)
                 : exception;
}

static void end_catch_of_object(Lowering *lw, const Cleanup *cleanup) {
    (void)cleanup;
    runtime_call_nounwind(lw, objc_entry(lw->module, protocol_of(lw).end_catch), NULL, 0, "");
}

/* A foreign exception may have a destructor that throws. */
static void end_catch_of_anything(Lowering *lw, const Cleanup *cleanup) {
    (void)cleanup;
    runtime_call_or_invoke(lw, objc_entry(lw->module, protocol_of(lw).end_catch), NULL, 0, "");
}

/* --- @finally ---
 *
 * Its body is a cleanup for normal exits only. An exception is caught, sets a flag, leaves through
 * that cleanup like any jump, and is thrown again at the end of the body. */

typedef struct {
    const Stmt *body;
    Address is_for_exception;
    Address exception; /* none if rethrowing needs no operand */
    JumpTarget after_rethrow;
    IrBlock catch_all;
} Finally;

/* Control leaves the body early, so the exception, if there is one, is not thrown again. */
static void abandon_exception(Lowering *lw, const Cleanup *cleanup) {
    IrBlock end_catch = ir_new_block(lw->b, "finally.endcatch");
    IrBlock done = ir_new_block(lw->b, "finally.cleanup.cont");
    ir_cond_br(lw->b, ir_load(lw->b, cleanup->address, "finally.endcatch"), end_catch, done);
    ir_enter_block(lw->b, end_catch);
    end_catch_of_anything(lw, cleanup);
    ir_enter_block(lw->b, done);
}

static void rethrow_if_caught(Lowering *lw, const Finally *finally) {
    IrBlock rethrow = ir_new_block(lw->b, "finally.rethrow");
    IrBlock done = ir_new_block(lw->b, "finally.cont");
    ir_cond_br(lw->b, ir_load(lw->b, finally->is_for_exception, "finally.shouldthrow"), rethrow,
               done);
    ir_enter_block(lw->b, rethrow);
    if (finally->exception.pointer.ref) {
        IrValue exception = ir_load(lw->b, finally->exception, "");
        runtime_call_or_invoke(lw, rethrow_function(lw), &exception, 1, "");
    } else {
        runtime_call_or_invoke(lw, rethrow_function(lw), NULL, 0, "");
    }
    ir_unreachable(lw->b);
    ir_enter_block(lw->b, done);
}

static void run_finally(Lowering *lw, const Cleanup *cleanup) {
    const Finally *finally = cleanup->data;
    bool ends_catch = protocol_of(lw).end_catch != ENTRY_NONE;
    if (ends_catch)
        cleanup_push(lw, (Cleanup){.emit = abandon_exception,
                                   .paths = ON_EXIT_OR_UNWIND,
                                   .address = finally->is_for_exception});
    /* The body's own jumps overwrite the destination of the one that led here. */
    IrValue destination = ir_load(lw->b, cleanup_destination_slot(lw), "cleanup.dest.saved");
    lower_stmt(lw, finally->body);
    if (is_reachable(lw)) {
        rethrow_if_caught(lw, finally);
        ir_store(lw->b, destination, cleanup_destination_slot(lw));
    }
    /* Falling off the end abandons nothing. */
    IrPosition position = ir_suspend(lw->b);
    if (ends_catch)
        cleanup_pop(lw);
    ir_restore_position(lw->b, position);
    ir_ensure_block(lw->b);
}

static const Finally *finally_enter(Lowering *lw, const Stmt *body) {
    Finally *finally = ARENA_BOX(lw->arena, Finally, .body = body);
    if (protocol_of(lw).rethrow_takes_exception)
        finally->exception =
            ir_alloca(lw->b, lw->ir->ptr, lw->options->target.pointer_size, "finally.exn");
    finally->after_rethrow = jump_target_at(lw, unreachable_block(lw));
    finally->is_for_exception = ir_alloca(
        lw->b, lw->ir->i1, ir_preferred_alignment_of(lw->ir, lw->ir->i1), "finally.for-eh");
    finally->is_for_exception.alignment = 1;
    if (lw->edition->omits_control_slot_alignment)
        ir_note_unstated_alignment(lw->ir, finally->is_for_exception.pointer.ref);
    ir_store(lw->b, ir_const_int(lw->ir->i1, false), finally->is_for_exception);
    cleanup_push(lw, (Cleanup){.emit = run_finally, .paths = ON_EXIT, .data = finally});
    finally->catch_all = ir_new_block(lw->b, "finally.catchall");
    unwind_push_catch(lw, &(CatchHandler){.block = finally->catch_all}, 1);
    return finally;
}

static void finally_exit(Lowering *lw, const Finally *finally) {
    unwind_pop_catch(lw);
    if (ir_block_is_used(finally->catch_all)) {
        IrPosition position = ir_suspend(lw->b);
        ir_enter_block(lw->b, finally->catch_all);
        IrValue exception = unwind_exception(lw);
        begin_catch(lw, exception, "");
        if (finally->exception.pointer.ref)
            ir_store(lw->b, exception, finally->exception);
        ir_store(lw->b, ir_const_int(lw->ir->i1, true), finally->is_for_exception);
        jump_through_cleanups(lw, finally->after_rethrow);
        ir_restore_position(lw->b, position);
    }
    cleanup_pop(lw);
}

/* --- @catch --- */

static void bind_caught_object(Lowering *lw, const VarDecl *parameter, IrValue exception) {
    Local local = local_allocate(lw, parameter);
    local_push_cleanups(lw, &local);
    Address address = local_address(lw, parameter);
    exception = ir_bitcast(lw->b, exception, address.element, "");
    Reason reason = BECAUSE_OF(parameter->name, SPEC_EXCEPTIONS, "the exception that was caught");
    Ownership ownership = parameter->type->qualifiers.ownership;
    if (ownership == OWNERSHIP_WEAK) {
        arc_init_weak(lw, address, exception, reason);
        return;
    }
    if (ownership == OWNERSHIP_STRONG)
        exception = arc_retain_object(lw, exception, reason).value;
    ir_store(lw->b, exception, address);
}

static void lower_catch(Lowering *lw, const CatchClause *clause, IrBlock block, JumpTarget done) {
    lw->module->loc = clause->loc;
    ir_enter_block(lw->b, block);
    LexicalScope *scope = lexical_scope_enter(lw);
    LLVMValueRef entered_from = unwind_enter_handler(lw);
    IrValue exception = unwind_exception(lw);
    if (protocol_of(lw).begin_catch) {
        exception = begin_catch(lw, exception, "exn.adjusted");
        cleanup_push(
            lw, (Cleanup){.emit = clause->parameter ? end_catch_of_object : end_catch_of_anything,
                          .paths = ON_EXIT_OR_UNWIND});
    }
    if (clause->parameter)
        bind_caught_object(lw, clause->parameter, exception);
    vec_push(lw->arena, &lw->caught, exception);
    lower_stmt(lw, clause->body);
    lw->caught.count--;
    lexical_scope_exit(lw, scope, clause->body->compound.end);
    unwind_leave_handler(lw, entered_from);
    jump_through_cleanups(lw, done);
}

/* Returns how many there are: clauses after @catch (...) are dropped. */
static size_t make_handlers(Lowering *lw, const Stmt *stmt, CatchHandler *handlers) {
    for (size_t i = 0; i < stmt->try_catch.catches.count; i++) {
        const VarDecl *parameter = stmt->try_catch.catches.items[i].parameter;
        handlers[i].block = ir_new_block(lw->b, "catch");
        if (!parameter)
            return i + 1;
        handlers[i].type_info = objc_abi(lw->module)->exception_type(lw->module, parameter->type);
    }
    return stmt->try_catch.catches.count;
}

static void lower_try_with_catches(Lowering *lw, const Stmt *stmt, JumpTarget done) {
    CatchHandler *handlers = ARENA_ARRAY(lw->arena, CatchHandler, stmt->try_catch.catches.count);
    size_t count = make_handlers(lw, stmt, handlers);
    unwind_push_catch(lw, handlers, count);
    lower_stmt(lw, stmt->try_catch.body);
    unwind_pop_catch(lw);

    IrPosition position = ir_suspend(lw->b);
    for (size_t i = 0; i < count; i++)
        lower_catch(lw, &stmt->try_catch.catches.items[i], handlers[i].block, done);
    ir_restore_position(lw->b, position);
}

/* Any @try declares them all, whichever it comes to use. */
static void declare_handler_functions(Lowering *lw) {
    CatchProtocol protocol = protocol_of(lw);
    if (protocol.begin_catch) {
        objc_entry(lw->module, protocol.begin_catch);
        objc_entry(lw->module, protocol.end_catch);
    }
    rethrow_function(lw);
}

void lower_try(Lowering *lw, const Stmt *stmt) {
    declare_handler_functions(lw);

    bool has_catches = stmt->try_catch.catches.count > 0;
    JumpTarget done = has_catches ? jump_target(lw, "eh.cont") : (JumpTarget){0};
    const Stmt *clause = stmt->try_catch.finally;
    bool is_outlined = clause && unwind_uses_funclets(lw);
    /* clang leaves an outlined one to the end of the enclosing scope, and crashes beside a @catch.
     */
    bool ends_here = lw->edition->fixes.runs_finally_in_place;
    if (is_outlined && has_catches && !ends_here)
        refuse(lw->module, stmt->loc,
               "@catch together with @finally with MSVC, on which clang crashes");
    if (is_outlined)
        finally_push_outlined(lw, clause);
    const Finally *finally = clause && !is_outlined ? finally_enter(lw, clause) : NULL;
    if (has_catches)
        lower_try_with_catches(lw, stmt, done);
    else
        lower_stmt(lw, stmt->try_catch.body);
    if (finally)
        finally_exit(lw, finally);
    if (is_outlined && ends_here)
        cleanup_pop(lw);
    if (has_catches)
        ir_enter_block(lw->b, done.block);
}
