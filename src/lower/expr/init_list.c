/* Initialiser lists that are not constant, stored member by member.
 *
 * An object of more than 16 bytes that is at least three quarters zeros is cleared first, and its
 * zeros are then skipped. An array stores its written items one by one, and its filler in a loop.
 * Until the list is complete, a partial cleanup guards what is already initialised: one for each
 * field that needs destroying, and for an array one that reads how far the stores have come. */
#include "lower/access.h"
#include "lower/builtin.h"
#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/destroy.h"
#include "lower/expr/parts.h"
#include "lower/local.h"
#include "lower/types.h"

#include <math.h>

/* Up to this many bytes, single stores are no worse than a memset or a memcpy. */
enum { SMALL_AGGREGATE = 16 };

static bool preserves_zero(CastKind kind) {
    switch (kind) {
    case CAST_LOAD:
    case CAST_ARRAY_DECAY:
    case CAST_FUNCTION_DECAY:
    case CAST_NULL_TO_POINTER:
    case CAST_INTEGER_TO_POINTER:
    case CAST_POINTER_TO_INTEGER:
    case CAST_POINTER_TO_BOOL:
    case CAST_POINTER_TO_OBJECT:
    case CAST_BLOCK_TO_OBJECT:
    case CAST_POINTER_TO_BLOCK:
    case CAST_TO_VOID:
    case CAST_ARC_PRODUCE:
    case CAST_ARC_CONSUME:
    case CAST_ARC_RECLAIM:
    case CAST_ARC_EXTEND_BLOCK: return false;
    default: return true;
    }
}

static bool is_plain_zero(const Lowering *lw, const Expr *expr) {
    while (expr->kind == EXPR_CAST && preserves_zero(expr->cast.kind) &&
           !lw->edition->knows_only_literal_zeros)
        expr = expr->cast.operand;
    switch (expr->kind) {
    case EXPR_INTEGER: return expr->integer == 0 && !expr->is_folded;
    case EXPR_FLOAT: return expr->floating.value == 0 && !signbit(expr->floating.value);
    case EXPR_ZERO: return !expr->is_folded;
    default: return expr_is_cast(expr, CAST_NULL_TO_POINTER);
    }
}

/* A list that only wraps a value of its own type: {"text"}. */
static const Expr *sole_value(const Expr *list) {
    const ExprVec *items = &list->init_list.items;
    if (items->count != 1)
        return NULL;
    const Expr *item = items->items[0];
    bool is_string = item->kind == EXPR_STRING && type_is_array(list->type) &&
                     !type_is_array(list->type->element);
    return is_string || type_same(item->type, list->type) ? item : NULL;
}

/* Clang does not count the zeros in these. */
static bool is_opaque_list(const Expr *list) {
    return list->init_list.is_wrapped ||
           (type_is_cxx_class(list->type) && list->type->record->cxx->is_closure);
}

static uint64_t nonzero_bytes(const Lowering *lw, const Expr *expr) {
    if (is_plain_zero(lw, expr))
        return 0;
    if (expr->kind != EXPR_INIT_LIST || is_opaque_list(expr))
        return expr->type->size;
    uint64_t bytes = 0;
    for (size_t i = 0; i < expr->init_list.items.count; i++) {
        const Expr *item = expr->init_list.items.items[i];
        bool is_copied =
            item->kind == EXPR_INIT_LIST &&
            (item->init_list.is_literal || (item->is_written_cast && lw->options->cxx_year < 2017));
        bytes += is_copied ? item->type->size : nonzero_bytes(lw, item);
    }
    return bytes;
}

static void clear_bytes(Lowering *lw, Address address, uint64_t size) {
    ir_memset(lw->b, address, ir_const_null(lw->ir->i8), ir_const_int(lw->ir->i64, (int64_t)size),
              false);
}

Slot zero_if_sparse(Lowering *lw, const Expr *expr, Slot slot) {
    uint64_t size = expr->type->size;
    if (slot.is_zeroed || slot.is_volatile || !slot.address.pointer.ref ||
        (type_is_cxx_class(type_base_element(expr->type)) &&
         type_base_element(expr->type)->record->cxx->has_written_constructor) ||
        size <= SMALL_AGGREGATE || nonzero_bytes(lw, expr) * 4 > size)
        return slot;
    clear_bytes(lw, slot.address, size);
    slot.is_zeroed = true;
    return slot;
}

static void initialize_member(Lowering *lw, const Expr *init, LValue target, bool is_zeroed) {
    if (is_zeroed && is_plain_zero(lw, init))
        return;
    EvaluationKind kind = type_evaluation_kind(target.type);
    bool is_implicit = init->kind == EXPR_ZERO && !init->is_folded;
    if (is_implicit && kind != EVALUATION_SCALAR) {
        zero_fill(lw, target.address, target.type);
    } else if (kind == EVALUATION_AGGREGATE) {
        Slot slot = slot_for(target);
        slot.is_zeroed = is_zeroed;
        lower_aggregate(lw, init, slot);
    } else if (is_implicit && target.kind == LVALUE_SIMPLE) {
        store_scalar(lw, lower_scalar(lw, init), target);
    } else {
        initialize_object(lw, init, NULL, target);
    }
}

static CleanupPaths abandoning_paths(const Lowering *lw, const Type *type) {
    if (!lw->edition->abandons_partial_objects)
        return ON_EXIT_OR_UNWIND;
    return lw->options->exceptions ? destroy_paths(lw, type) & ON_UNWIND : 0;
}

static Reason abandoned(void) {
    return BECAUSE(SPEC_STRUCT_FIELDS, "what was initialised before the list was abandoned");
}

/* --- Structs and unions. C wants their padding zeroed too. --- */

static Address byte_at(Lowering *lw, Address base, uint64_t offset) {
    base = ir_address_as(lw->b, base, lw->ir->i8);
    if (offset)
        base.pointer = ir_gep(lw->b, IR_GEP_PLAIN, lw->ir->i8, base.pointer,
                              IR_VALUES(ir_const_int(lw->ir->intptr, (int64_t)offset)), "");
    base.alignment = ir_alignment_at(base.alignment, offset);
    return base;
}

static bool has_dirty_padding(const Lowering *lw, Slot slot) {
    return !slot.is_zeroed && !lw->edition->leaves_padding_uninitialized &&
           !is_lowering_cxx(lw->module);
}

static void clear_padding(Lowering *lw, Slot slot, uint64_t from, uint64_t to) {
    if (has_dirty_padding(lw, slot) && from < to)
        clear_bytes(lw, byte_at(lw, slot.address, from), to - from);
}

/* Returns the offset up to which the struct is dealt with once the field is stored. */
static uint64_t clear_padding_before(Lowering *lw, Slot slot, uint64_t done,
                                     const FieldDecl *field) {
    const FieldLayout *layout = field_layout(lw->module, field);
    clear_padding(lw, slot, done, layout->offset);
    if (!field->is_bit_field)
        return layout->offset + field->type->size;
    uint64_t end = layout->offset + layout->bits.storage_width / 8;
    if (end <= done)
        return done;
    const IrType *storage = ir_integer(lw->ir, layout->bits.storage_width);
    if (has_dirty_padding(lw, slot))
        ir_store(lw->b, ir_const_null(storage), byte_at(lw, slot.address, layout->offset));
    return end;
}

static void erase_if_unused(LValue member, LValue whole) {
    LLVMValueRef address = member.address.pointer.ref;
    if (member.kind == LVALUE_SIMPLE && address != whole.address.pointer.ref &&
        LLVMIsAGetElementPtrInst(address) && !LLVMGetFirstUse(address))
        LLVMInstructionEraseFromParent(address);
}

static void initialize_struct(Lowering *lw, const Expr *list, Slot slot) {
    const FieldVec *fields = &list->type->record->fields;
    const ExprVec *items = &list->init_list.items;
    LValue whole = lvalue_at(lw, slot.address, list->type);
    if (list->init_list.object)
        bind_opaque_lvalue(lw, list->init_list.object, whole);
    PartialMark partials = partial_begin(lw);
    uint64_t done = 0;
    for (size_t i = 0, next = 0; i < fields->count && next < items->count; i++) {
        const FieldDecl *field = fields->items[i];
        if (field->type->kind == TYPE_INCOMPLETE_ARRAY)
            break;
        if (field->is_bit_field && !*field->name)
            continue;
        done = clear_padding_before(lw, slot, done, field);
        LValue member =
            field->is_base ? cxx_direct_base(lw, whole, field) : lvalue_field(lw, whole, field);
        if (field->type->reference)
            member = lvalue_at(lw, member.address, field->type);
        if (field->is_base)
            cxx_initialize_base(lw, items->items[next++], member, field);
        else if (field_is_capture(field) && type_is_retainable(field->type))
            initialize_part(lw, items->items[next++], member,
                            BECAUSE(SPEC_STRUCT_FIELDS, "what the lambda captures"));
        else
            initialize_member(lw, items->items[next++], member, slot.is_zeroed);
        if (destroyer_of(field->type))
            cleanup_push_partial(lw, destroy_cleanup(abandoning_paths(lw, field->type),
                                                     member.address, field->type,
                                                     destroyer_of(field->type), abandoned()));
        else if (lw->edition->erases_unused_field_addresses)
            erase_if_unused(member, whole);
    }
    clear_padding(lw, slot, done, list->type->size);
    partial_end(lw, partials);
}

static void initialize_union(Lowering *lw, const Expr *list, Slot slot) {
    const FieldDecl *field = list->init_list.union_field;
    if (!field)
        return;
    LValue member = lvalue_field(lw, lvalue_at(lw, slot.address, list->type), field);
    if (!list->init_list.items.count) {
        if (!slot.is_zeroed)
            zero_fill(lw, slot.address, list->type);
        return;
    }
    initialize_member(lw, list->init_list.items.items[0], member, slot.is_zeroed);
    clear_padding(lw, slot, field->type->size, list->type->size);
}

/* --- Arrays --- */

typedef struct {
    const Type *element;
    Address begin;
    Address progress; /* where the initialised part ends, if elements must be destroyed */
    IrValue latest;   /* the element last reached */
    bool is_stepping, is_zeroed;
} ArrayInit;

static IrValue element_pointer(Lowering *lw, const ArrayInit *array, IrValue from, uint64_t count,
                               const char *name) {
    return ir_gep(lw->b, IR_GEP_INBOUNDS, array->begin.element, from,
                  IR_VALUES(ir_const_int(lw->ir->intptr, (int64_t)count)), name);
}

static IrValue advance(Lowering *lw, const ArrayInit *array, IrValue from, uint64_t count,
                       const char *name) {
    if (!count)
        return from;
    IrValue element = element_pointer(lw, array, from, count, name);
    if (array->progress.pointer.ref)
        ir_store(lw->b, element, array->progress);
    return element;
}

static IrValue reach(Lowering *lw, ArrayInit *array, uint64_t index, const char *name) {
    array->latest = array->is_stepping ? advance(lw, array, array->latest, index != 0, name)
                                       : advance(lw, array, array->begin.pointer, index, name);
    return array->latest;
}

static void initialize_element(Lowering *lw, const ArrayInit *array, IrValue pointer,
                               const Expr *init) {
    Address address = {pointer, array->begin.element, array->begin.alignment};
    initialize_member(lw, init, lvalue_at(lw, address, array->element), array->is_zeroed);
}

static void fill_rest(Lowering *lw, ArrayInit *array, const Expr *list) {
    IrBuilder *b = lw->b;
    IrValue begin = array->begin.pointer;
    IrValue start = reach(lw, array, list->init_list.items.count, "arrayinit.start");
    IrValue end = element_pointer(lw, array, begin, list->type->count, "arrayinit.end");
    IrBlock entry = b->block, body = ir_new_block(b, "arrayinit.body");
    ir_enter_block(b, body);
    IrValue current = ir_phi(b, start.type, "arrayinit.cur");
    ir_add_incoming(current, start, entry);

    CleanupScope scope = scope_enter(lw);
    initialize_element(lw, array, current, list->init_list.filler);
    scope_exit(lw, &scope);

    IrValue next = advance(lw, array, current, 1, "arrayinit.next");
    IrBlock done = ir_new_block(b, "arrayinit.end");
    ir_cond_br(b, ir_icmp(b, LLVMIntEQ, next, end, "arrayinit.done"), done, body);
    ir_add_incoming(current, next, b->block);
    ir_enter_block(b, done);
}

static bool copy_if_constant(Lowering *lw, const Expr *list, Slot slot) {
    const Type *type = list->type;
    if (list->init_list.items.count * type->element->size <= SMALL_AGGREGATE ||
        type_is_nontrivial(type) || type->qualifiers.ownership == OWNERSHIP_AUTORELEASING)
        return false;
    IrValue constant = constant_initializer(lw->module, lw, list, type);
    if (!constant.ref) {
        constant_rule_out(lw->module, list);
        return false;
    }
    IrValue global = ir_add_global(lw->ir, "constinit", constant.type);
    LLVMSetLinkage(global.ref, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(global.ref, true);
    LLVMSetInitializer(global.ref, constant.ref);
    LLVMSetAlignment(global.ref, type->align);
    copy_to_slot(lw, slot, lvalue_at(lw, (Address){global, constant.type, type->align}, type), type,
                 false);
    return true;
}

static void track_progress(Lowering *lw, ArrayInit *array) {
    const IrType *pointer = array->begin.pointer.type;
    array->progress =
        ir_alloca(lw->b, pointer, ir_alignment_of(lw->ir, pointer), "arrayinit.endOfInit");
    LLVMValueRef start = cleanup_placeholder(lw);
    ir_store(lw->b, array->begin.pointer, array->progress);
    Cleanup destruction =
        destroy_partial_array_cleanup(array->begin, array->progress, array->element, abandoned());
    destruction.paths = abandoning_paths(lw, array->element);
    destroy_track_progress(lw, destruction, array->progress, start);
}

static void initialize_array(Lowering *lw, const Expr *list, Slot slot) {
    if (type_is_variable_size(list->type)) { /* only {} is allowed */
        zero_fill(lw, slot.address, list->type);
        return;
    }
    ArrayInit array = {.element = list->type->element,
                       .is_stepping = lw->edition->steps_through_array_initializers,
                       .is_zeroed = slot.is_zeroed};
    if (!array.is_stepping && copy_if_constant(lw, list, slot))
        return;
    if (array.is_stepping)
        slot.address = ir_element(lw->b, slot.address, 0, "arrayinit.begin");
    array.begin = ir_address_as(lw->b, slot.address, lower_memory_type(lw->module, array.element));
    array.latest = array.begin.pointer;
    array.begin.alignment = ir_alignment_at(array.begin.alignment, array.element->size);
    PartialMark partials = partial_begin(lw);
    if (destroyer_of(array.element) && abandoning_paths(lw, array.element))
        track_progress(lw, &array);

    const ExprVec *items = &list->init_list.items;
    for (size_t i = 0; i < items->count; i++)
        initialize_element(lw, &array, reach(lw, &array, i, "arrayinit.element"), items->items[i]);
    const Expr *filler = list->init_list.filler;
    if (filler && !(slot.is_zeroed && filler->kind == EXPR_ZERO))
        fill_rest(lw, &array, list);
    partial_end(lw, partials);
}

void lower_init_list(Lowering *lw, const Expr *list, Slot slot) {
    if (sole_value(list))
        fill_aggregate(lw, sole_value(list), slot);
    else if (type_is_array(list->type))
        initialize_array(lw, list, slot);
    else if (type_is_union(list->type))
        initialize_union(lw, list, slot);
    else if (list->type->kind == TYPE_RECORD)
        initialize_struct(lw, list, slot);
    else
        refuse_expr(lw, list, "an aggregate");
}
