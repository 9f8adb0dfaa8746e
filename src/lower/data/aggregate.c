/* Constant arrays, structs and unions. Padding is spelled out as zeros and bit-fields as bytes, so
 * a constant has its record's IR type only where the two happen to agree. */
#include "lower/cxx.h"
#include "lower/data/internal.h"
#include "lower/types.h"

/* From this many on, zeros at the end of an array, and the items before them, are grouped. */
enum { LONG_RUN = 8 };

typedef struct {
    Ir *ir;
    IrValueVec pieces;
    uint64_t size; /* the bytes that the pieces cover */
    unsigned alignment;
    bool is_packed;
    bool has_undefined_padding;
    uint64_t origin; /* of the base whose fields are being added, in bits */
} RecordImage;

static RecordImage image_new(const ModuleLowering *ml) {
    return (RecordImage){ml->ir, .alignment = 1,
                         .has_undefined_padding =
                             ml->edition->undefined_constant_padding || is_lowering_cxx(ml)};
}

static void append_piece(RecordImage *image, IrValue piece) {
    unsigned alignment = ir_alignment_of(image->ir, piece.type);
    image->is_packed |= image->size % alignment != 0;
    if (alignment > image->alignment)
        image->alignment = alignment;
    image->size += ir_size_of(image->ir, piece.type);
    vec_push(image->ir->arena, &image->pieces, piece);
}

static void pad_to(RecordImage *image, uint64_t offset) {
    if (offset <= image->size)
        return;
    Ir *ir = image->ir;
    uint64_t gap = offset - image->size;
    const IrType *bytes = gap == 1 ? ir->i8 : ir_array(ir, ir->i8, gap);
    append_piece(image,
                 image->has_undefined_padding ? ir_const_undef(bytes) : ir_const_null(bytes));
}

/* Undefined padding need not be spelled out where the alignment of what follows implies it. */
static void drop_implied_padding(RecordImage *image) {
    IrValue *pieces = image->pieces.items;
    size_t kept = 0, count = image->pieces.count;
    for (size_t i = 0; i < count; i++) {
        unsigned next =
            i + 1 < count ? ir_alignment_of(image->ir, pieces[i + 1].type) : image->alignment;
        if (!LLVMIsUndef(pieces[i].ref) || ir_size_of(image->ir, pieces[i].type) >= next)
            pieces[kept++] = pieces[i];
    }
    image->pieces.count = kept;
}

/* The first byte may be shared with the bit-field before. Every target is little-endian. */
static bool append_bit_field(RecordImage *image, const FieldDecl *field, const Expr *item,
                             Folding folding) {
    Constant value = {0};
    if (item && (!expr_evaluate(item, folding, &value) || value.kind != CONSTANT_INTEGER))
        return false;
    unsigned __int128 bits = (unsigned __int128)value.number.integer;
    pad_to(image, (image->origin + field->offset) / 8);
    for (uint64_t at = image->origin + field->offset, end = at + field->bit_width; at < end;) {
        if (at / 8 == image->size)
            append_piece(image, ir_const_null(image->ir->i8));
        uint64_t room = 8 - (at % 8), taken = room < end - at ? room : end - at;
        uint64_t byte = LLVMConstIntGetZExtValue(vec_last(&image->pieces).ref);
        byte |= ((uint64_t)bits & ((1U << taken) - 1)) << (at % 8);
        vec_last(&image->pieces) = ir_const_int(image->ir->i8, (int64_t)byte);
        bits >>= taken;
        at += taken;
    }
    return true;
}

/* Without an item, the field is zero. */
static bool append_field(const ConstantContext *context, RecordImage *image, const FieldDecl *field,
                         const Expr *item) {
    if (field_takes_no_room(field) && !image->has_undefined_padding)
        return true;
    if (field->is_bit_field)
        return append_bit_field(image, field, item, folding_in(context));
    bool is_flexible = item && field->type->kind == TYPE_INCOMPLETE_ARRAY;
    IrValue value = item ? constant_in_memory(context, item, is_flexible ? item->type : field->type)
                         : ir_const_null(lower_memory_type(context->ml, field->type));
    if (!value.ref)
        return false;
    pad_to(image, (image->origin + field->offset) / 8);
    append_piece(image, value);
    return true;
}

static bool has_layout(const IrType *type, const RecordImage *image) {
    if (type->is_packed != image->is_packed || type->count != image->pieces.count)
        return false;
    for (size_t i = 0; i < type->count; i++)
        if (type->members[i] != image->pieces.items[i].type)
            return false;
    return true;
}

static bool append_record(const ConstantContext *context, RecordImage *image,
                          const RecordDecl *whole, const RecordDecl *record, const InitList *list);

/* The fields of bases count as the class's own, in the order in which the bases lie. */
static bool append_bases(const ConstantContext *context, RecordImage *image,
                         const RecordDecl *whole, const RecordDecl *record, const InitList *list) {
    const FieldVec *fields = &record->fields;
    uint64_t origin = image->origin;
    for (int pass = 0; pass < 2; pass++) { /* only the primary base is out of order */
        for (size_t i = 0; i < fields->count && fields->items[i]->is_base; i++) {
            const FieldDecl *base = fields->items[i];
            if ((base->offset == 0) == pass || base->type->record->cxx->is_empty)
                continue;
            const Expr *source = i < list->items.count ? expr_find_aggregate(list->items.items[i],
                                                                             folding_in(context))
                                                       : NULL;
            if (i < list->items.count && !source)
                return false;
            image->origin = origin + base->offset;
            if (!append_record(context, image, whole, base->type->record,
                               source && source->kind == EXPR_INIT_LIST ? &source->init_list
                                                                        : &(InitList){0}))
                return false;
        }
    }
    image->origin = origin;
    return true;
}

static bool append_record(const ConstantContext *context, RecordImage *image,
                          const RecordDecl *whole, const RecordDecl *record, const InitList *list) {
    if (record->cxx && record->cxx->has_own_vptr) {
        pad_to(image, image->origin / 8);
        append_piece(image, cxx_vtable_pointer(context->ml, whole, image->origin / 8));
    }
    if (!append_bases(context, image, whole, record, list))
        return false;
    size_t next = 0;
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        if (record->is_union ? field != list->union_field : field->is_bit_field && !*field->name)
            continue;
        const Expr *item = next < list->items.count ? list->items.items[next++] : NULL;
        bool is_empty_class = record->cxx && !field->is_bit_field && field_takes_no_room(field);
        if (!field->is_base && !is_empty_class && !append_field(context, image, field, item))
            return false;
    }
    return true;
}

static IrValue record_constant(const ConstantContext *context, const Type *type,
                               const InitList *list) {
    Ir *ir = context->ml->ir;
    const RecordDecl *record = type->record;
    RecordImage image = image_new(context->ml);
    if (!append_record(context, &image, record, record, list))
        return NO_VALUE;
    pad_to(&image, record->size);
    image.is_packed |= image.size % image.alignment != 0;
    if (image.has_undefined_padding && !image.is_packed)
        drop_implied_padding(&image);

    const IrType *natural = lower_memory_type(context->ml, type);
    if (!image.pieces.count && !image.has_undefined_padding)
        return ir_const_undef(natural);
    if (has_layout(natural, &image))
        return ir_const_struct(ir, natural, image.pieces.items, image.pieces.count);
    return ir_const_literal_struct(ir, image.pieces.items, image.pieces.count, image.is_packed);
}

/* NULL if the items differ in type. */
static const IrType *common_type(IrValueVec items) {
    for (size_t i = 1; i < items.count; i++)
        if (items.items[i].type != items.items[0].type)
            return NULL;
    return items.items[0].type;
}

/* Items of different types, or a long run of zeros, make a packed struct of an array. */
static IrValue shape_array(ModuleLowering *ml, const IrType *natural, IrValueVec items) {
    Ir *ir = ml->ir;
    size_t significant = items.count;
    while (significant && ir_is_null(items.items[significant - 1]))
        significant--;
    if (!significant)
        return ir_const_null(natural);

    uint64_t zeros = natural->count - significant;
    const IrType *common = common_type(items);
    if (zeros >= LONG_RUN && !ml->edition->flat_constant_arrays) {
        items.count = significant;
        if (common && significant >= LONG_RUN) {
            items.items[0] = ir_const_array(ir, common, items.items, significant);
            items.count = 1;
        }
        vec_push(ir->arena, &items,
                 ir_const_null(ir_array(ir, common ? common : natural->element, zeros)));
        return ir_const_literal_struct(ir, items.items, items.count, true);
    }
    while (items.count < natural->count)
        vec_push(ir->arena, &items, ir_const_null(natural->element));
    common = common_type(items);
    bool is_array = common && (!ml->edition->flat_constant_arrays || common == natural->element);
    return is_array ? ir_const_array(ir, common, items.items, items.count)
                    : ir_const_literal_struct(ir, items.items, items.count, true);
}

static IrValue array_constant(const ConstantContext *context, const Type *type,
                              const InitList *list) {
    const IrType *natural = lower_memory_type(context->ml, type);
    IrValueVec items = {0};
    for (size_t i = 0; i < list->items.count && i < natural->count; i++) {
        vec_push(context->ml->arena, &items,
                 constant_in_memory(context, list->items.items[i], type->element));
        if (!vec_last(&items).ref)
            return NO_VALUE;
    }
    /* In C++ the rest are lists of their own, in which a union's padding is undefined. */
    IrValue filler = list->filler && list->filler->kind == EXPR_INIT_LIST
                         ? constant_in_memory(context, list->filler, type->element)
                         : NO_VALUE;
    while (filler.ref && !ir_is_null(filler) && items.count < natural->count)
        vec_push(context->ml->arena, &items, filler);
    if (items.count && !list->items.count) /* only written items give clang an element type */
        return ir_const_literal_struct(context->ml->ir, items.items, items.count, true);
    return shape_array(context->ml, natural, items);
}

/* A cast to a union never has the union's own IR type. */
static IrValue union_from_member(const ConstantContext *context, const Type *type,
                                 const Expr *member) {
    RecordImage image = image_new(context->ml);
    IrValue value = constant_in_memory(context, member, member->type);
    if (!value.ref)
        return NO_VALUE;
    append_piece(&image, value);
    pad_to(&image, type->size);
    return ir_const_literal_struct(image.ir, image.pieces.items, image.pieces.count, false);
}

/* Whether the value stands here, and is not chosen or taken out of another. */
static bool is_written_out(const Expr *expr, const Expr *source) {
    if (expr == source)
        return true;
    switch (expr->kind) {
    case EXPR_CAST: return is_written_out(expr->cast.operand, source);
    case EXPR_CLEANUPS: return is_written_out(expr->cleanups.operand, source);
    case EXPR_COMPOUND_LITERAL: return is_written_out(expr->compound_literal.init, source);
    case EXPR_INIT_LIST: return is_written_out(expr->init_list.items.items[0], source);
    default: return false;
    }
}

IrValue constant_aggregate(const ConstantContext *context, const Expr *expr, const Type *type) {

    Folding folding = folding_in(context);
    const Expr *source = expr_find_aggregate(expr, folding);
    if (!source || (folding.limits.chooses_no_constant_aggregates && !is_written_out(expr, source)))
        return NO_VALUE;
    switch (source->kind) {
    case EXPR_ZERO: return ir_const_null(lower_memory_type(context->ml, type));
    case EXPR_CAST: return union_from_member(context, type, source->cast.operand);
    case EXPR_INIT_LIST:
        return (type->kind == TYPE_RECORD ? record_constant : array_constant)(context, type,
                                                                              &source->init_list);
    default: return constant_characters(context->ml, source, type);
    }
}
