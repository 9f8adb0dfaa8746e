/* The layout of a block literal: the header, and then the captures in a packed struct. A const
 * variable with a constant value takes no field. The others are sorted by falling alignment and
 * then by kind, with ties left in order of first use. If the first of them cannot follow the header
 * directly, less aligned ones fill the gap. All padding is explicit. */
#include "lower/block/layout.h"

#include "lower/block/cache.h"
#include "lower/block/runtime.h"
#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/local.h"
#include "lower/types.h"
#include "tree/evaluate.h"

#include <string.h>

/* Among equally aligned fields, those of one sort stay together, so that the layout string can
 * describe them in few runs. */
typedef enum { RANK_OBJECT, RANK_BLOCK, RANK_BYREF, RANK_WEAK, RANK_OTHER } FieldRank;

static const FieldRank field_ranks[CAPTURE_KIND_COUNT] = {
    [CAPTURE_STRONG] = RANK_OBJECT,      [CAPTURE_OBJECT] = RANK_OBJECT,
    [CAPTURE_STRONG_BLOCK] = RANK_BLOCK, [CAPTURE_BLOCK] = RANK_BLOCK,
    [CAPTURE_BYREF] = RANK_BYREF,        [CAPTURE_WEAK] = RANK_WEAK,
    [CAPTURE_STRUCT] = RANK_OTHER,       [CAPTURE_BITS] = RANK_OTHER,
    [CAPTURE_REFERENCE] = RANK_OTHER,    [CAPTURE_CLASS] = RANK_OTHER,
};

typedef struct {
    ModuleLowering *ml;
    BlockLayout *layout;
    VEC(BlockCapture *) waiting; /* the fields still to be placed, most aligned first */
    IrTypeVec members;
} Packing;

CaptureKind capture_kind_of_type(const ModuleLowering *ml, const Type *type) {

    bool is_block = type->kind == TYPE_BLOCK_POINTER;
    if (type->kind == TYPE_RECORD && type->record->cxx)
        return CAPTURE_CLASS;
    if (type->kind == TYPE_RECORD)
        return type_is_nontrivial(type) ? CAPTURE_STRUCT : CAPTURE_BITS;
    if (!type_is_retainable(type))
        return CAPTURE_BITS;
    if (type->qualifiers.ownership == OWNERSHIP_WEAK)
        return CAPTURE_WEAK;
    if (type->qualifiers.ownership == OWNERSHIP_STRONG)
        return is_block ? CAPTURE_STRONG_BLOCK : CAPTURE_STRONG;
    if (ml->options->arc)
        return CAPTURE_BITS;
    return is_block ? CAPTURE_BLOCK : CAPTURE_OBJECT;
}

static IrValue captured_constant(Lowering *lw, const VarDecl *variable) {
    if (variable->storage == STORAGE_PARAMETER || !variable->type->qualifiers.is_const ||
        !variable->init || variable->copy || type_needs_cxx_copy(variable->type))
        return NO_VALUE;
    return constant_initializer(lw->module, lw, variable->init, variable->type);
}

static BlockCapture describe_capture(Lowering *lw, const Capture *source) {
    ModuleLowering *ml = lw->module;
    const VarDecl *variable = source->variable;
    BlockCapture capture = {.variable = variable,
                            .is_nested = source->is_nested,
                            .size = ml->options->target.pointer_size,
                            .alignment = variable->align};
    if (variable->type->reference && variable->init && !expr_binds_temporary(variable->init))
        constant_rule_out(ml, variable->init);
    if (variable->is_escaping_byref) {
        capture.kind = CAPTURE_BYREF;
        capture.type = ml->ir->ptr;
        capture.alignment = ml->options->target.pointer_size;
        return capture;
    }
    capture.constant = captured_constant(lw, variable);
    if (capture.constant.ref) {
        capture.kind = CAPTURE_CONSTANT;
        return capture;
    }
    capture.type = lower_memory_type(ml, variable->type);
    if (variable->is_byref) {
        capture.kind = CAPTURE_REFERENCE;
        capture.type = ir_pointer_to(ml->ir, capture.type);
        return capture;
    }
    bool is_unretained =
        variable->type->sugar.is_inert_unretained && !ml->edition->retains_unretained_captures;
    capture.kind = is_unretained ? CAPTURE_BITS : capture_kind_of_type(ml, variable->type);
    if (capture.kind == CAPTURE_CLASS && !variable->copy && !type_is_nontrivial(variable->type))
        capture.kind = CAPTURE_BITS;
    capture.size = variable->type->size;
    return capture;
}

/* Under ARC only self in a class method has no ownership. Nothing retains it, but old editions
 * lay the block out as if something did. */
static bool poses_as_object(const Edition *edition, const BlockCapture *capture) {
    return edition->class_self_gets_helpers && capture->kind == CAPTURE_BITS &&
           capture->variable->is_self &&
           capture->variable->type->qualifiers.ownership == OWNERSHIP_NONE;
}

static FieldRank field_rank(const Edition *edition, const BlockCapture *field) {
    FieldRank rank = poses_as_object(edition, field) ? RANK_OBJECT : field_ranks[field->kind];
    return rank == RANK_BLOCK && edition->blocks_sort_as_objects ? RANK_OBJECT : rank;
}

static bool goes_before(const Edition *edition, const BlockCapture *a, const BlockCapture *b) {
    if (a->alignment != b->alignment)
        return a->alignment > b->alignment;
    return field_rank(edition, a) < field_rank(edition, b);
}

/* Inserts the field in order, after its equals. */
static void add_waiting(Packing *packing, BlockCapture *field) {
    vec_push(packing->ml->arena, &packing->waiting, field);
    BlockCapture **items = packing->waiting.items;
    size_t place = packing->waiting.count - 1;
    for (; place && goes_before(packing->ml->edition, field, items[place - 1]); place--)
        items[place] = items[place - 1];
    items[place] = field;
}

static bool end_is_aligned(const Packing *packing, unsigned alignment) {
    return packing->layout->size % alignment == 0;
}

static uint64_t pad_to(Packing *packing, unsigned alignment) {
    uint64_t padding = -packing->layout->size % alignment;
    if (padding) {
        Ir *ir = packing->ml->ir;
        vec_push(ir->arena, &packing->members, ir_array(ir, ir->i8, padding));
        packing->layout->size += padding;
    }
    return padding;
}

static void place_field(Packing *packing, size_t waiting_index) {
    Arena *arena = packing->ml->arena;
    BlockLayout *layout = packing->layout;
    BlockCapture **slot = &packing->waiting.items[waiting_index], *field = *slot;
    packing->waiting.count--;
    memmove((void *)slot, (const void *)(slot + 1),
            (packing->waiting.count - waiting_index) * sizeof *slot);

    field->offset = layout->size;
    field->index = (unsigned)packing->members.count;
    vec_push(arena, &packing->members, field->type);
    vec_push(arena, &layout->fields, field);
    layout->size += field->size;
}

/* The most aligned field comes first, unless it cannot follow the header directly: then less
 * aligned ones are used to fill the gap. */
static void fill_after_header(Packing *packing) {
    unsigned wanted = packing->waiting.items[0]->alignment;
    size_t filler = 1;
    while (filler < packing->waiting.count &&
           !end_is_aligned(packing, packing->waiting.items[filler]->alignment))
        filler++;
    while (filler < packing->waiting.count && !end_is_aligned(packing, wanted))
        place_field(packing, filler);

    bool follows_header = packing->layout->size == packing->layout->header_size;
    uint64_t padding = pad_to(packing, wanted);
    if (follows_header)
        packing->layout->header_padding = padding;
    if (wanted > packing->layout->alignment)
        packing->layout->alignment = wanted;
}

static void place_header(Packing *packing) {
    const IrType *const *header = block_header_types(packing->ml);
    BlockLayout *layout = packing->layout;
    for (size_t i = 0; i < BLOCK_HEADER_FIELD_COUNT; i++) {
        vec_push(packing->ml->arena, &packing->members, header[i]);
        layout->size += ir_size_of(packing->ml->ir, header[i]);
    }
    layout->header_size = layout->size;
    layout->alignment = packing->ml->options->target.pointer_size;
}

const BlockLayout *block_layout(ModuleLowering *ml, Lowering *lw, const BlockDecl *block) {
    BlockLayout *layout = ARENA_BOX(ml->arena, BlockLayout, .block = block);
    Packing packing = {.ml = ml, .layout = layout};
    place_header(&packing);

    for (size_t i = 0; i < block->captures.count; i++)
        vec_push(ml->arena, &layout->captures, describe_capture(lw, &block->captures.items[i]));
    for (size_t i = 0; i < layout->captures.count; i++) {
        BlockCapture *capture = &layout->captures.items[i];
        if (capture->kind != CAPTURE_CONSTANT)
            add_waiting(&packing, capture);
        if ((capture_is_managed(capture) || poses_as_object(ml->edition, capture)) &&
            !block->is_noescape)
            layout->has_helpers = true;
        const Type *type = capture->variable->type;
        layout->has_class |= capture->kind == CAPTURE_CLASS;
        layout->has_internal_class |=
            capture->kind == CAPTURE_CLASS && type->record->cxx->is_internal;
    }

    if (packing.waiting.count)
        fill_after_header(&packing);
    while (packing.waiting.count) {
        pad_to(&packing, packing.waiting.items[0]->alignment);
        place_field(&packing, 0);
    }
    layout->type = ir_struct(ml->ir, packing.members.items, packing.members.count, true);
    return layout;
}

const BlockCapture *block_layout_find(const BlockLayout *layout, const VarDecl *variable) {
    for (size_t i = 0; i < layout->captures.count; i++)
        if (layout->captures.items[i].variable == variable)
            return &layout->captures.items[i];
    return NULL;
}
