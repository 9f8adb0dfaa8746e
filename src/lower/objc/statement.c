/* @synchronized and @autoreleasepool: a body, with something to undo on the way out. */
#include "lower/arc.h"
#include "lower/expr.h"
#include "lower/objc/exception.h"
#include "lower/objc/send.h"
#include "lower/runtime_call.h"
#include "lower/stmt.h"
#include "lower/unwind.h"

static void unlock(Lowering *lw, const Cleanup *cleanup) {
    runtime_call_nounwind(lw, objc_entry(lw->module, ENTRY_SYNC_EXIT), cleanup->values, 1, "");
}

static IrValue lower_lock(Lowering *lw, const Expr *expr) {
    if (!lw->options->arc)
        return lower_scalar(lw, expr);
    Reason reason = BECAUSE(SPEC_OBJECT_OPERANDS, "the lock for the length of @synchronized");
    return arc_release_later(lw, arc_lower_retained(lw, expr, reason), reason);
}

static void lower_synchronized(Lowering *lw, const Stmt *stmt) {
    IrCallee enter = objc_entry(lw->module, ENTRY_SYNC_ENTER);
    objc_entry(lw->module, ENTRY_SYNC_EXIT);
    CleanupScope scope = scope_enter(lw);
    IrValue lock = ir_bitcast(lw->b, lower_lock(lw, stmt->synchronized.lock), lw->ir->ptr, "");
    /* clang leaves out the funclet bundle, so in a handler LLVM takes the call for unreachable. */
    if (lw->edition->fixes.bundles_sync_enter)
        runtime_call_nounwind(lw, enter, &lock, 1, "");
    else
        ir_add_function_attribute(lw->ir, ir_call(lw->b, enter, &lock, 1, "").ref, "nounwind");
    cleanup_push(lw, (Cleanup){.emit = unlock, .paths = ON_EXIT_OR_UNWIND, .values = {lock}});
    lower_stmt(lw, stmt->synchronized.body);
    scope_exit(lw, &scope);
}

/* --- Pools. An exception leaves one alone: the thrown object may be in it. --- */

/* Popping runs dealloc methods, which may throw; the intrinsic cannot be invoked. */
static void pop_pool(Lowering *lw, const Cleanup *cleanup) {
    IrValue call =
        unwind_destination(lw)
            ? runtime_call_or_invoke(lw, objc_entry(lw->module, ENTRY_POOL_POP), cleanup->values, 1,
                                     "")
            : runtime_call(lw, arc_function(lw->module, ARC_POOL_POP), cleanup->values, 1, "");
    arc_record(lw, call.ref, BECAUSE(SPEC_AUTORELEASEPOOL, "the pool, as its block is left"));
}

static void push_native_pool(Lowering *lw) {
    IrValue token = arc_call(lw, ARC_POOL_PUSH, NULL, 0,
                             BECAUSE(SPEC_AUTORELEASEPOOL, "a pool for the block that follows"));
    cleanup_push(lw, (Cleanup){.emit = pop_pool, .paths = ON_EXIT, .values = {token}});
}

static void drain_pool(Lowering *lw, const Cleanup *cleanup) {
    send_unary(lw, cleanup->values[0], "drain", type_builtin(lw->module->unit->types, TYPE_VOID));
}

static void push_pool_object(Lowering *lw) {
    static const ClassDecl pool_class = {.name = "NSAutoreleasePool",
                                         .runtime_name = "NSAutoreleasePool"};
    const Type *id = type_id(lw->module->unit->types);
    IrValue pool = objc_abi(lw->module)->class_object(lw, &pool_class);
    pool = send_unary(lw, pool, "alloc", id);
    pool = send_unary(lw, pool, "init", id);
    cleanup_push(lw, (Cleanup){.emit = drain_pool, .paths = ON_EXIT, .values = {pool}});
}

static void lower_autorelease_pool(Lowering *lw, const Stmt *stmt) {
    CleanupScope scope = scope_enter(lw);
    if (objc_runtime_has(lw->options->runtime, RUNTIME_HAS_NATIVE_ARC))
        push_native_pool(lw);
    else
        push_pool_object(lw);
    const StmtVec *body = &stmt->body->compound.body;
    for (size_t i = 0; i < body->count; i++)
        lower_stmt(lw, body->items[i]);
    lw->module->loc = stmt->body->compound.end;
    scope_exit(lw, &scope);
}

void lower_objc_stmt(Lowering *lw, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_TRY: lower_try(lw, stmt); break;
    case STMT_THROW: lower_throw(lw, stmt); break;
    case STMT_SYNCHRONIZED: lower_synchronized(lw, stmt); break;
    default: lower_autorelease_pool(lw, stmt);
    }
}
