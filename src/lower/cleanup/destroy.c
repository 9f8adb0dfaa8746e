/* Destroying objects by their type. A Destroyer ends one strong or weak reference, or one struct.
 * An array of any rank is treated as a flat range of its innermost elements, destroyed from the
 * last:
 *
 *     for (past = end; past != begin; past--)
 *         destroy(past - 1);
 *
 * For an array that is partly initialised, `end` is read from the slot that tracks the progress. */
#include "lower/destroy.h"

#include "lower/access.h"
#include "lower/arc.h"
#include "lower/c_struct.h"
#include "lower/cxx.h"
#include "lower/expr.h"
#include "lower/types.h"
#include "lower/unwind.h"

void destroy_strong_precisely(Lowering *lw, Address object, const Type *type, Reason reason) {
    (void)type;
    arc_destroy_strong(lw, object, LIFETIME_PRECISE, reason);
}

void destroy_strong_imprecisely(Lowering *lw, Address object, const Type *type, Reason reason) {
    (void)type;
    arc_destroy_strong(lw, object, LIFETIME_IMPRECISE, reason);
}

void clear_strong(Lowering *lw, Address object, const Type *type, Reason reason) {
    (void)type;
    arc_call_store_strong(lw, object, ir_const_null(object.element), reason);
}

static void destroy_weak(Lowering *lw, Address object, const Type *type, Reason reason) {
    (void)type;
    arc_destroy_weak(lw, object, reason);
}

void destroy_struct(Lowering *lw, Address object, const Type *type, Reason reason) {
    if (type->record->cxx)
        cxx_destroy(lw, object, type, reason);
    else
        struct_destroy(lw, lvalue_at(lw, object, type));
}

Destroyer *destroyer_of(const Type *type) {
    switch (type->qualifiers.ownership) {
    case OWNERSHIP_STRONG: return destroy_strong_precisely;
    case OWNERSHIP_WEAK: return destroy_weak;
    default: return type_is_nontrivial(type) ? destroy_struct : NULL;
    }
}

CleanupPaths destroy_paths(const Lowering *lw, const Type *type) {
    return type->qualifiers.ownership == OWNERSHIP_STRONG ? arc_cleanup_paths(lw)
                                                          : ON_EXIT_OR_UNWIND;
}

const Type *produced_type(const Lowering *lw, const Type *type) {
    return lw->options->arc && type_is_retainable(type)
               ? type_with_ownership(lw->module->unit->types, type, OWNERSHIP_STRONG)
               : type;
}

/* Steps into constant arrays, multiplying `count` by their lengths. */
static Address first_element(Lowering *lw, Address array, const Type **type, uint64_t *count,
                             const IrType *index_type, const char *name) {
    IrValueVec zeros = {0};
    vec_push(lw->arena, &zeros, ir_const_int(index_type, 0));
    const IrType *whole = lower_memory_type(lw->module, *type);
    for (; (*type)->kind == TYPE_ARRAY; *type = (*type)->element) {
        *count *= (*type)->count;
        vec_push(lw->arena, &zeros, ir_const_int(index_type, 0));
    }
    if (zeros.count > 1)
        array.pointer =
            ir_gep(lw->b, IR_GEP_INBOUNDS, whole, array.pointer, zeros.items, zeros.count, name);
    array.element = lower_memory_type(lw->module, *type);
    return array;
}

IrValue array_flatten(Lowering *lw, Address *address, const Type **type) {
    IrValue variable_count = NO_VALUE;
    if (type_is_variable_size(*type)) {
        variable_count = vla_element_count(lw, type);
        if (!type_is_array(*type))
            return variable_count;
    }
    uint64_t count = 1;
    *address = first_element(lw, *address, type, &count, lw->ir->i32, "array.begin");
    IrValue length = ir_const_int(lw->ir->intptr, (int64_t)count);
    return variable_count.ref ? ir_binary(lw->b, LLVMMul, IR_NUW, variable_count, length, "")
                              : length;
}

static void destroy_range(Lowering *lw, const Cleanup *cleanup, Address begin, IrValue end,
                          const Type *element, bool may_be_empty) {
    IrBuilder *b = lw->b;
    IrBlock body = ir_new_block(b, "arraydestroy.body");
    IrBlock done = ir_new_block(b, "arraydestroy.done");
    if (may_be_empty)
        ir_cond_br(b, ir_icmp(b, LLVMIntEQ, begin.pointer, end, "arraydestroy.isempty"), done,
                   body);
    IrBlock entry = b->block;
    ir_enter_block(b, body);
    IrValue past = ir_phi(b, begin.pointer.type, "arraydestroy.elementPast");
    ir_add_incoming(past, end, entry);

    Address object = ir_advance(b, (Address){past, begin.element, 1}, -1, "arraydestroy.element");
    object.alignment = begin.alignment;
    bool guards_rest = !cleanup->is_unwinding && cxx_destructor_may_throw(lw->module, element);
    if (guards_rest)
        cleanup_push_temporary(
            lw, destroy_range_cleanup(ON_UNWIND, begin, object.pointer, element, cleanup->reason));
    cleanup->destroyer(lw, object, element, cleanup->reason);
    if (guards_rest)
        cleanup_pop(lw);
    ir_cond_br(b, ir_icmp(b, LLVMIntEQ, object.pointer, begin.pointer, "arraydestroy.done"), done,
               body);
    ir_add_incoming(past, object.pointer, b->block);
    ir_enter_block(b, done);
}

static void emit_destroy(Lowering *lw, const Cleanup *cleanup) {
    Address begin = cleanup->address;
    const Type *type = cleanup->type;
    if (!type_is_array(type)) {
        cleanup->destroyer(lw, begin, type, cleanup->reason);
        return;
    }
    IrValue length = array_flatten(lw, &begin, &type);
    if (ir_is_null(length))
        return;
    IrValue end = ir_gep(lw->b, IR_GEP_INBOUNDS, begin.element, begin.pointer, &length, 1, "");
    begin.alignment = ir_alignment_at(begin.alignment, type->size);
    destroy_range(lw, cleanup, begin, end, type, !ir_is_const_int(length));
}

Cleanup destroy_cleanup(CleanupPaths paths, Address object, const Type *type, Destroyer *destroyer,
                        Reason reason) {
    return (Cleanup){.emit = emit_destroy,
                     .paths = paths,
                     .address = object,
                     .type = type,
                     .destroyer = destroyer,
                     .reason = reason};
}

Cleanup destroy_cleanup_for(const Lowering *lw, Address object, const Type *type, Reason reason) {
    return destroy_cleanup(destroy_paths(lw, type), object, type, destroyer_of(type), reason);
}

Cleanup destroy_bypassable_cleanup(Lowering *lw, Address object, const Type *type, Reason reason) {
    IrPosition position = ir_position(lw->b);
    ir_position_before(lw->b, lw->b->alloca_point);
    zero_fill(lw, object, type);
    ir_restore_position(lw->b, position);
    return destroy_cleanup(arc_cleanup_paths(lw), object, type, clear_strong, reason);
}

static void emit_partial_destroy(Lowering *lw, const Cleanup *cleanup) {
    Address begin = cleanup->address, end = begin;
    const IrType *pointer = begin.pointer.type;
    end.pointer = ir_load(
        lw->b, (Address){cleanup->values[0], pointer, ir_alignment_of(lw->ir, pointer)}, "");
    const Type *element = cleanup->type, *same_element = element;
    uint64_t unused_count = 1;
    begin = first_element(lw, begin, &element, &unused_count, lw->ir->intptr, "pad.arraybegin");
    end = first_element(lw, end, &same_element, &unused_count, lw->ir->intptr, "pad.arrayend");
    Cleanup unguarded = *cleanup;
    unguarded.is_unwinding = true; /* clang does not go on if a destructor throws here */
    destroy_range(lw, &unguarded, begin, end.pointer, element, true);
}

Cleanup destroy_partial_array_cleanup(Address begin, Address end_slot, const Type *element,
                                      Reason reason) {
    Cleanup cleanup =
        destroy_cleanup(ON_EXIT_OR_UNWIND, begin, element, destroyer_of(element), reason);
    cleanup.emit = emit_partial_destroy;
    cleanup.values[0] = end_slot.pointer;
    return cleanup;
}

void destroy_track_progress(Lowering *lw, Cleanup cleanup, Address end_slot, LLVMValueRef start) {
    ScopeDepth depth = cleanup_push_partial_from(lw, cleanup, start);
    cleanup_own_scratch(lw, depth, end_slot);
    cleanup_own_guard(lw, depth);
}

static void emit_range_destroy(Lowering *lw, const Cleanup *cleanup) {
    destroy_range(lw, cleanup, cleanup->address, cleanup->values[0], cleanup->type, true);
}

Cleanup destroy_range_cleanup(CleanupPaths paths, Address begin, IrValue end, const Type *element,
                              Reason reason) {
    Cleanup cleanup = destroy_cleanup(paths, begin, element, destroyer_of(element), reason);
    cleanup.emit = emit_range_destroy;
    cleanup.values[0] = end;
    return cleanup;
}
