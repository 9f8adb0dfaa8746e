#include "lower/objc/direct.h"

#include "lower/access.h"
#include "lower/cleanup.h"
#include "lower/local.h"
#include "lower/objc/send.h"

static bool stmt_names_variable(const Stmt *stmt, void *variable);

static bool expr_names_variable(const Expr *expr, void *variable) {
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable.decl == variable;
    if (expr->kind == EXPR_BLOCK)
        return block_find_capture(expr->block, variable) != NULL;
    return walk_expr_children(expr, &(Walker){expr_names_variable, stmt_names_variable, variable});
}

static bool stmt_names_variable(const Stmt *stmt, void *variable) {
    return walk_stmt_children(stmt, &(Walker){expr_names_variable, stmt_names_variable, variable});
}

void direct_return_if_nil(Lowering *lw, IrValue self) {
    if (!lw->method->is_instance && !class_is_weakly_linked(lw->method->interface))
        return;
    IrBlock if_nil = ir_new_block(lw->b, "objc_direct_method.self_is_nil");
    IrBlock otherwise = ir_new_block(lw->b, "objc_direct_method.cont");
    ir_cond_br_rarely(lw->b, ir_test_null(lw->b, self, ""), if_nil, otherwise);
    ir_enter_block(lw->b, if_nil);
    if (!type_is_void(lw->result_type))
        zero_fill(lw, lw->return_slot, lw->result_type);
    jump_through_cleanups(lw, lw->return_target);
    ir_enter_block(lw->b, otherwise);
}

void direct_check_preconditions(Lowering *lw) {
    const MethodDecl *method = lw->method;
    IrValue self = ir_load(lw->b, local_address(lw, method->self), "");
    if (method->is_instance)
        direct_return_if_nil(lw, self);
    else
        objc_abi(lw->module)->enter_direct_class_method(lw, self);
}

void direct_method_prologue(Lowering *lw) {
    const MethodDecl *method = lw->method;
    if (!direct_methods_have_thunks(lw->module))
        direct_check_preconditions(lw);
    if (method->body && stmt_names_variable(method->body, method->cmd)) {
        local_declare(lw, method->cmd);
        IrValue selector = objc_abi(lw->module)->selector(lw, method->selector, method);
        ir_store(lw->b, selector, local_address(lw, method->cmd));
    }
}

IrValue direct_initialized_class(Lowering *lw, IrValue class_object, const ClassDecl *interface) {
    CallArgs none = {0};
    return send_dispatch(lw, &(Send){.receiver = class_object,
                                     .named_class = interface,
                                     .selector = "self",
                                     .args = &none,
                                     .result_type = type_id(lw->module->unit->types)})
        .scalar;
}

void direct_initialize_by_message(Lowering *lw, IrValue self) {
    IrValue initialized = direct_initialized_class(lw, self, lw->method->interface);
    ir_store(lw->b, initialized, send_self_address(lw));
    direct_return_if_nil(lw, self);
}
