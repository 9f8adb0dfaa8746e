/* The bounds of variable-length arrays, each evaluated once where its type is written. */
#include "lower/expr/parts.h"

static void lower_bound(Lowering *lw, const Expr *bound) {
    if (!bound || map_get_pointer(&lw->vla_sizes, bound))
        return;
    IrValue size = ir_int_cast(lw->b, lower_scalar(lw, bound), lw->ir->intptr, false, "");
    map_put_pointer(lw->arena, &lw->vla_sizes, bound, arena_copy(lw->arena, &size, sizeof size));
}

void lower_vla_bounds(Lowering *lw, const Type *type) {
    while (type_is_variably_modified(type)) {
        ir_ensure_block(lw->b);
        if (type->kind == TYPE_VARIABLE_ARRAY)
            lower_bound(lw, type->bound);
        type = type->kind == TYPE_FUNCTION ? type->function.result : type->element;
    }
}

void lower_cast_type(Lowering *lw, const Expr *cast) {
    if (cast->cast.is_explicit)
        lower_vla_bounds(lw, cast->type);
}

IrValue vla_length(Lowering *lw, const Type *array) {
    if (array->kind == TYPE_ARRAY)
        return ir_const_int(lw->ir->intptr, (int64_t)array->count);
    const IrValue *size = map_get_pointer(&lw->vla_sizes, array->bound);
    if (!size)
        refuse(lw->module, NO_LOC, "an array whose bound was not evaluated in this function");
    return *size;
}

IrValue vla_element_count(Lowering *lw, const Type **type) {
    IrValue count = NO_VALUE;
    for (; type_is_variable_size(*type); *type = (*type)->element) {
        IrValue length = vla_length(lw, *type);
        count = count.ref ? ir_binary(lw->b, LLVMMul, IR_NUW, count, length, "") : length;
    }
    return count;
}
