/* Parameters: their homes on the stack, and what ARC does with the arguments. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/destroy.h"
#include "lower/stmt/variable.h"
#include "lower/types.h"
#include "lower/unwind.h"

static void release_argument(Lowering *lw, const Cleanup *cleanup) {
    arc_release(lw, (Owned){cleanup->values[0]}, precision_of(cleanup->data), cleanup->reason);
}

static void store_parameter(Lowering *lw, const VarDecl *parameter, IrValue value, LValue home) {
    Ownership ownership =
        parameter->is_pseudo_strong ? OWNERSHIP_UNRETAINED : parameter->type->qualifiers.ownership;
    enter_location(lw, parameter->loc);
    bool is_consumed = attribute_has(&parameter->attributes, ATTR_NS_CONSUMED);
    Reason reason = BECAUSE_OF(parameter->name, SPEC_OBJECT_OPERANDS,
                               "the argument for the length of the function");
    /* A strong parameter takes over a consumed argument; any other must release it. */
    if (is_consumed && ownership != OWNERSHIP_STRONG && ownership != OWNERSHIP_NONE)
        cleanup_push(lw, (Cleanup){.emit = release_argument,
                                   .paths = arc_cleanup_paths(lw),
                                   .values = {value},
                                   .data = parameter,
                                   .reason = BECAUSE_OF(parameter->name, SPEC_CONSUMED_PARAMETERS,
                                                        "the argument that the caller gave up")});
    if (ownership == OWNERSHIP_WEAK) {
        arc_init_weak(lw, home.address, value, reason);
    } else if (ownership != OWNERSHIP_STRONG || is_consumed) {
        store_scalar(lw, value, home);
    } else if (is_optimizing(lw->module)) {
        store_scalar(lw, arc_retain_object(lw, value, reason).value, home);
    } else {
        store_scalar(lw, ir_const_null(value.type), home);
        arc_call_store_strong(lw, home.address, value, reason);
    }
}

void local_bind_parameter(Lowering *lw, const VarDecl *parameter, RValue incoming) {
    refuse_unmodelled_attribute(lw, parameter);
    bool is_in_memory = incoming.kind == RVALUE_AGGREGATE;
    LLVMValueRef arrived = (is_in_memory ? incoming.address.pointer : incoming.scalar).ref;
    if (!LLVMIsConstant(arrived))
        ir_set_name(arrived, parameter->name);
    if (lw->block && parameter->is_implicit) {
        block_bind_self(lw, incoming.scalar);
        return;
    }
    const IrType *type = lower_memory_type(lw->module, parameter->type);
    Address home = is_in_memory ? ir_address_as(lw->b, incoming.address, type)
                                : ir_alloca(lw->b, type, parameter->align,
                                            arena_printf(lw->arena, "%s.addr", parameter->name));
    if (!is_in_memory && lw->is_thunk)
        store_scalar(lw, incoming.scalar, lvalue_at(lw, home, parameter->type));
    else if (!is_in_memory)
        store_parameter(lw, parameter, incoming.scalar, lvalue_at(lw, home, parameter->type));
    bool is_owned = parameter->type->kind == TYPE_RECORD
                        ? type_is_consumed_record(parameter->type) && !lw->lends_structs
                        : destroyer_of(parameter->type) != NULL;
    if (is_owned && !lw->is_thunk) {
        push_destruction(lw, parameter, home, NO_ADDRESS);
        map_put_pointer(
            lw->arena, &lw->parameter_cleanups, parameter,
            arena_copy(lw->arena, &(ScopeDepth){cleanup_depth(lw)}, sizeof(ScopeDepth)));
    }
    local_set_address(lw, parameter, home);
}
