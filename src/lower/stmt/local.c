/* The storage and the cleanups of local variables. */
#include "lower/local.h"

#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/call.h"
#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/destroy.h"
#include "lower/expr.h"
#include "lower/stmt/flow.h"
#include "lower/stmt/variable.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "lower/unwind.h"

void local_set_address(Lowering *lw, const VarDecl *variable, Address address) {
    map_put_pointer(lw->arena, &lw->locals, variable,
                    arena_copy(lw->arena, &address, sizeof address));
}

Address local_address(const Lowering *lw, const VarDecl *variable) {
    const Address *address = map_get_pointer(&lw->locals, variable);
    return address ? *address : NO_ADDRESS;
}

bool is_pseudo_strong(const Lowering *lw, const VarDecl *variable) {
    return variable->is_pseudo_strong &&
           !(variable->is_byref && lw->edition->fixes.owns_byref_elements);
}

static IrCallee stack_intrinsic(Lowering *lw, const char *name) {
    return ir_intrinsic(lw->ir, name, IR_TYPES(lw->ir->ptr));
}

static void restore_stack(Lowering *lw, const Cleanup *cleanup) {
    IrValue saved = ir_load(lw->b, cleanup->address, "");
    ir_call(lw->b, stack_intrinsic(lw, "llvm.stackrestore"), &saved, 1, "");
}

static Address word_slot(Lowering *lw, const IrType *type, const char *name) {
    return ir_alloca(lw->b, type, lw->options->target.pointer_size, name);
}

/* Clang keeps each bound in a variable for the debugger, with or without debug information. */
static void record_bounds(Lowering *lw, const Type *array) {
    for (; type_is_variable_size(array); array = array->element) {
        IrValue length = vla_length(lw, array);
        if (ir_is_constant(length))
            continue;
        const char *name = arena_printf(lw->arena, "__vla_expr%u", lw->flow->vla_count++);
        ir_store(lw->b, length, word_slot(lw, length.type, name));
    }
}

static Address allocate_vla(Lowering *lw, const VarDecl *variable) {
    ir_ensure_block(lw->b);
    if (scope_claim_stack_save(lw)) {
        Address saved = word_slot(lw, lw->ir->ptr, "saved_stack");
        ir_store(lw->b, ir_call(lw->b, stack_intrinsic(lw, "llvm.stacksave"), NULL, 0, ""), saved);
        cleanup_push(lw, (Cleanup){.emit = restore_stack, .paths = ON_EXIT, .address = saved});
    }
    const Type *element = variable->type;
    IrValue count = vla_element_count(lw, &element);
    Address storage = ir_dynamic_alloca(lw->b, lower_memory_type(lw->module, element), count,
                                        variable->align, "vla");
    if (!lw->edition->omits_vla_bound_variables)
        record_bounds(lw, variable->type);
    return storage;
}

static Address allocate_fixed(Lowering *lw, const VarDecl *variable) {
    unsigned alignment = variable->align;
    const IrType *type = variable->is_escaping_byref
                             ? byref_type(lw, variable, &alignment)
                             : lower_memory_type(lw->module, variable->type);
    Address storage = ir_alloca(lw->b, type, alignment, variable->name);
    /* With funclets, a handler's parameter is alive before its first instruction. */
    bool starts_here = !is_declaration_bypassed(lw, variable) &&
                       !(variable->is_catch_parameter && unwind_uses_funclets(lw));
    if (is_reachable(lw) && starts_here && lifetime_start(lw, storage))
        cleanup_push(lw, lifetime_end_cleanup(storage));
    return storage;
}

static Address make_nrvo_flag(Lowering *lw, const VarDecl *variable) {
    Address flag = ir_alloca(lw->b, lw->ir->i1, 1, "nrvo");
    ir_ensure_block(lw->b);
    ir_store(lw->b, ir_const_null(lw->ir->i1), flag);
    map_put_pointer(lw->arena, &lw->nrvo_flags, variable,
                    arena_copy(lw->arena, &flag, sizeof flag));
    return flag;
}

void refuse_unmodelled_attribute(Lowering *lw, const VarDecl *variable) {
    if (variable->attributes.unsupported)
        refuse(lw->module, variable->loc, "the attribute '%s'", variable->attributes.unsupported);
}

Local local_allocate(Lowering *lw, const VarDecl *variable) {
    refuse_unmodelled_attribute(lw, variable);
    Local local = {.variable = variable};
    lower_vla_bounds(lw, variable->type);
    if (type_is_variable_size(variable->type)) {
        local.storage = allocate_vla(lw, variable);
    } else {
        local.is_constant_aggregate = variable->init && constant_initializes_local(lw, variable);
        bool is_result = is_in_return_slot(lw, variable);
        local.storage = is_result ? lw->return_slot : allocate_fixed(lw, variable);
        if (is_result && type_is_nontrivial(variable->type))
            local.nrvo_flag = make_nrvo_flag(lw, variable);
    }
    local_set_address(lw, variable, local.storage);
    return local;
}

Precision precision_of(const VarDecl *variable) {
    return attribute_has(&variable->attributes, ATTR_PRECISE_LIFETIME) ? LIFETIME_PRECISE
                                                                       : LIFETIME_IMPRECISE;
}

/* A variable that was returned in place now belongs to the caller. */
static void destroy_unless_returned(Lowering *lw, const Cleanup *cleanup) {
    IrBlock done = NULL;
    if (!cleanup->is_unwinding) {
        IrBlock destroy = ir_new_block(lw->b, "nrvo.unused");
        done = ir_new_block(lw->b, "nrvo.skipdtor");
        IrValue was_returned =
            ir_load(lw->b, (Address){cleanup->values[0], lw->ir->i1, 1}, "nrvo.val");
        ir_cond_br(lw->b, was_returned, done, destroy);
        ir_enter_block(lw->b, destroy);
    }
    cleanup->destroyer(lw, cleanup->address, cleanup->type, cleanup->reason);
    if (done)
        ir_enter_block(lw->b, done);
}

void push_destruction(Lowering *lw, const VarDecl *variable, Address object, Address nrvo_flag) {
    if (is_pseudo_strong(lw, variable) || cxx_is_destroyed_when_compiled(lw->module, variable))
        return;
    Cleanup cleanup = destroy_cleanup_for(
        lw, object, variable->type,
        BECAUSE_OF(variable->name, SPEC_OWNERSHIP_SEMANTICS, "the variable as its scope ends"));
    if (cleanup.destroyer == destroy_strong_precisely && precision_of(variable) != LIFETIME_PRECISE)
        cleanup.destroyer = destroy_strong_imprecisely;
    if (nrvo_flag.pointer.ref) {
        cleanup.emit = destroy_unless_returned;
        cleanup.values[0] = nrvo_flag.pointer;
    }
    cleanup_push(lw, cleanup);
}

static void call_cleanup_function(Lowering *lw, const Cleanup *cleanup) {
    const VarDecl *variable = cleanup->data;
    const Type *parameter = variable->cleanup->type->function.params[0].type;
    IrValue address = ir_bitcast(lw->b, lvalue_of_variable(lw, variable).address.pointer,
                                 lower_type(lw->module, parameter), "");
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(address), parameter);
    call_emit(lw,
              &(Call){.signature = signature_of_function(lw->module, variable->cleanup),
                      .callee = cleanup->values[0],
                      .args = &args},
              NULL);
}

Address local_object(Lowering *lw, const Local *local) {
    return local->variable->is_escaping_byref
               ? byref_own_object(lw, local->storage, local->variable)
               : local->storage;
}

static void push_cleanups(Lowering *lw, const Local *local, const FunctionDecl *function) {
    const VarDecl *variable = local->variable;
    if (!is_reachable(lw))
        return;
    if (destroyer_of(variable->type))
        push_destruction(lw, variable, local_object(lw, local), local->nrvo_flag);
    bool disposes_last = lw->edition->fixes.disposes_byref_last;
    if (variable->is_escaping_byref && disposes_last)
        cleanup_push(lw, byref_cleanup(local));
    if (function)
        cleanup_push(lw, (Cleanup){.emit = call_cleanup_function,
                                   .paths = ON_EXIT_OR_UNWIND,
                                   .values = {symbol_of_function(lw->module, function)},
                                   .data = variable});
    if (variable->is_escaping_byref && !disposes_last)
        cleanup_push(lw, byref_cleanup(local));
}

void local_push_cleanups(Lowering *lw, const Local *local) {
    push_cleanups(lw, local, local->variable->cleanup);
}

void local_push_destruction(Lowering *lw, const Local *local) {
    push_cleanups(lw, local, NULL);
}

void local_declare(Lowering *lw, const VarDecl *variable) {
    lw->module->loc = variable->loc;
    if (variable->storage == STORAGE_STATIC_LOCAL)
        data_define_static_local(lw, variable);
    if (!var_has_local_storage(variable))
        return;
    Local local = local_allocate(lw, variable);
    const Unfinished *outer = lw->flow->unfinished;
    if (lw->edition->fixes.refuses_skipped_initializers && destroyer_of(variable->type))
        lw->flow->unfinished = ARENA_BOX(lw->arena, Unfinished, variable, lw->flow->scope, outer);
    local_initialize(lw, &local);
    lw->flow->unfinished = outer;
    local_push_cleanups(lw, &local);
}
