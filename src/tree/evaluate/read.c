/* Reading constant objects: a read finds the part of an initialiser that it would see. */
#include "tree/evaluate/evaluator.h"

#include <string.h>

/* A part of an object's value: `offset` bytes into what `source` gives. */
typedef struct {
    const Expr *source;
    uint64_t offset;
} Part;

static bool variable_is_readable(const Evaluator *ev, const VarDecl *variable) {
    for (const Reading *reading = ev->reading; reading; reading = reading->outer)
        if (reading->variable == variable)
            return false;
    const Map *initialized = ev->folding.initialized;
    if (initialized && variable->storage == STORAGE_GLOBAL && !variable->is_named_constant &&
        !map_get_pointer(initialized, variable))
        return false;
    if (ev->folding.limits.reads_no_const_aggregates && type_is_aggregate(variable->type))
        return false;
    const Type *element = type_base_element(variable->type);
    if (type_is_cxx_class(element) &&
        (element->record->cxx->has_mutable_member || element->record->is_nontrivial))
        return false;
    Qualifiers qualifiers = variable->type->qualifiers;
    return qualifiers.is_const && !qualifiers.is_volatile && variable->init &&
           !attribute_has(&variable->attributes, ATTR_WEAK) &&
           !attribute_has(&variable->attributes, ATTR_WEAK_IMPORT);
}

bool is_unfoldable_literal(const Evaluator *ev, const Expr *expr) {
    while (expr->kind == EXPR_CLEANUPS || expr_is_cast(expr, CAST_LOAD) ||
           expr_is_cast(expr, CAST_NO_OP))
        expr = expr->kind == EXPR_CLEANUPS ? expr->cleanups.operand : expr->cast.operand;
    return ev->minds_destruction && expr->kind == EXPR_COMPOUND_LITERAL &&
           !expr->compound_literal.is_file_scope &&
           type_is_owning_struct(type_base_element(expr->type));
}

/* An aggregate that is the operand of another expression. */
static const Expr *find_operand(Evaluator *ev, const Expr *operand) {
    return !operand || is_unfoldable_literal(ev, operand) ? NULL : find_aggregate(ev, operand);
}

/* What gives an object its value, if nothing can change that. */
static const Expr *initializer_of(const Evaluator *ev, const Expr *base) {
    switch (base->kind) {
    case EXPR_STRING:
    case EXPR_PREDEFINED: return base;
    case EXPR_TEMPORARY: {
        const Type *reference = base->extended_by->type;
        return (reference->reference ? reference->pointee : base->type)->qualifiers.is_const
                   ? base->operand
                   : NULL;
    }
    case EXPR_COMPOUND_LITERAL:
        return (base->compound_literal.is_file_scope ||
                ev->folding.limits.reads_no_array_literals) &&
                       type_is_array(base->type) && !base->type->qualifiers.is_const
                   ? NULL
                   : base->compound_literal.init;
    case EXPR_VARIABLE:
        return variable_is_readable(ev, base->variable.decl) ? base->variable.decl->init : NULL;
    default: return NULL;
    }
}

/* The evaluator for an object's initialiser, which was folded by its own rules. */
static Evaluator enter_object(const Evaluator *ev, const Expr *base, Reading *reading) {
    if (base->kind != EXPR_VARIABLE)
        return *ev;
    *reading = (Reading){base->variable.decl, ev->reading};
    FoldMode mode = var_has_local_storage(reading->variable) ? FOLD_ANY : FOLD_INITIALIZER;
    return (Evaluator){{mode, ev->folding.initialized, .limits = ev->folding.limits},
                       reading,
                       ev->lane,
                       ev->used_long_double,
                       .minds_destruction = true};
}

static bool step_into_record(Part *part, uint64_t size) {
    const InitList *list = &part->source->init_list;
    const RecordDecl *record = part->source->type->record;
    size_t next = 0;
    for (size_t i = 0; i < record->fields.count && next < list->items.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        if (record->is_union ? field != list->union_field : field->is_bit_field && !*field->name)
            continue;
        const Expr *item = list->items.items[next++];
        uint64_t start = field->offset / 8;
        if (!field->is_bit_field && start <= part->offset &&
            part->offset + size <= start + item->type->size) {
            *part = (Part){item, part->offset - start};
            return true;
        }
    }
    return false;
}

static bool step_into_array(Part *part) {
    const InitList *list = &part->source->init_list;
    uint64_t step = part->source->type->element->size;
    if (!step)
        return false;
    uint64_t index = part->offset / step;
    *part = (Part){index < list->items.count ? list->items.items[index] : list->filler,
                   part->offset % step};
    return part->source;
}

/* Descends until the part is a whole value of the type, or lies within zeros, a string, a vector
 * or a complex number. */
static bool narrow(Evaluator *ev, Part *part, const Type *type) {
    while (type_is_aggregate(part->source->type)) {
        part->source = find_aggregate(ev, part->source);
        if (!part->source)
            return false;
        if (part->source->kind != EXPR_INIT_LIST || type_same(part->source->type, type))
            return true;
        if (part->source->type->kind == TYPE_RECORD ? !step_into_record(part, type->size)
                                                    : !step_into_array(part))
            return false;
    }
    return true;
}

static bool read_character(StringValue string, uint64_t offset, const Type *type, Constant *out) {
    if (!type_is_integer(type) || type->size != string.unit_size)
        return false;
    uint32_t unit = 0; /* every host is little-endian */
    if (offset < string.length * string.unit_size)
        memcpy(&unit, string.bytes + offset, string.unit_size);
    return yield_integer(type, unit, out);
}

static bool read_part(Evaluator *ev, Part part, const Type *type, Constant *out) {
    if (!narrow(ev, &part, type))
        return false;
    const Expr *source = part.source;
    if (source->kind == EXPR_ZERO)
        return fold_zero(type, out);
    if (source->kind == EXPR_STRING || source->kind == EXPR_PREDEFINED)
        return read_character(source->string, part.offset, type, out);
    if (type_same(source->type, type) || (type_is_pointer(type) && type_is_pointer(source->type)))
        return fold(ev, source, out);
    bool has_elements = source->type->kind == TYPE_VECTOR || source->type->kind == TYPE_COMPLEX;
    if (!has_elements || !type_same(source->type->element, type))
        return false;
    Evaluator inner = *ev;
    Constant whole;
    inner.lane = part.offset / type->size;
    if (!fold(&inner, source, &whole))
        return false;
    fold_zero(type, out);
    out->number = whole.kind == CONSTANT_COMPLEX && inner.lane ? whole.imaginary : whole.number;
    return true;
}

static bool is_within(ConstantAddress place, const Type *type) {
    uint64_t end = place.part_end ? (uint64_t)place.part_end : base_size(place.base);
    return place.base && !place.is_reinterpreted && !type->qualifiers.is_volatile &&
           place.offset >= 0 && (uint64_t)place.offset + type->size <= end;
}

bool fold_read_at(Evaluator *ev, ConstantAddress place, const Type *type, Constant *out) {
    const Expr *init = is_within(place, type) ? initializer_of(ev, place.base) : NULL;
    if (!init)
        return false;
    Reading reading;
    Evaluator inner = enter_object(ev, place.base, &reading);
    if ((type_is_aggregate(init->type) && !aggregate_is_constant(&inner, init)) ||
        !read_part(&inner, (Part){init, (uint64_t)place.offset}, type, out))
        return false;
    ev->used_long_double |= inner.used_long_double;
    return out->kind != CONSTANT_ADDRESS || address_is_static(out->address);
}

static const Expr *find_aggregate_at(Evaluator *ev, ConstantAddress place, const Type *type) {
    const Expr *init = is_within(place, type) ? initializer_of(ev, place.base) : NULL;
    if (!init)
        return NULL;
    Reading reading;
    Evaluator inner = enter_object(ev, place.base, &reading);
    Part part = {init, (uint64_t)place.offset};
    bool is_found = aggregate_is_constant(&inner, init) && narrow(&inner, &part, type);
    return is_found ? part.source : NULL;
}

/* The item that initialises a member of a constant struct or union. */
static const Expr *find_member(Evaluator *ev, const Expr *member) {
    const Expr *base = member->member.base, *list = NULL;
    const FieldDecl *field = member->member.field;
    ConstantAddress place;
    if (!member->member.is_arrow)
        list = find_operand(ev, base);
    else if (fold_pointer(ev, base, &place))
        list = find_aggregate_at(ev, place, base->type->pointee);
    if (!list || list->kind != EXPR_INIT_LIST)
        return list && list->kind == EXPR_ZERO ? list : NULL;
    if (!aggregate_is_constant(ev, list) ||
        (field->parent->is_union && list->init_list.union_field != field))
        return NULL;
    size_t index = 0;
    for (size_t i = 0; i < field->index && !field->parent->is_union; i++) {
        const FieldDecl *earlier = field->parent->fields.items[i];
        index += !earlier->is_bit_field || *earlier->name;
    }
    return index < list->init_list.items.count ? list->init_list.items.items[index] : NULL;
}

static bool read_member(Evaluator *ev, const Expr *member, Constant *out) {
    const FieldDecl *field = member->member.field;
    const Expr *item = member->type->qualifiers.is_volatile ? NULL : find_member(ev, member);
    if (!item || !(item->kind == EXPR_ZERO ? fold_zero(member->type, out) : fold(ev, item, out)))
        return false;
    if (field->is_bit_field)
        out->number.integer =
            wrap_integer(out->number.integer, field->bit_width, type_is_signed(field->type));
    return true;
}

const Expr *designated_operand(Evaluator *ev, const Expr *lvalue) {
    bool truth = false;
    if (!lvalue->is_lvalue)
        return NULL;
    if (lvalue->kind == EXPR_OPAQUE)
        return lvalue->opaque.source;
    if (lvalue->kind == EXPR_BINARY)
        return fold_ignored(ev, lvalue->binary.left) ? lvalue->binary.right : NULL;
    if (!fold_truth(ev, lvalue->conditional.condition, &truth))
        return NULL;
    return truth ? lvalue->conditional.then : lvalue->conditional.otherwise;
}

bool fold_read(Evaluator *ev, const Expr *source, Constant *out) {
    if (source->value)
        return fold(ev, source->value, out);
    if (source->kind == EXPR_MEMBER)
        return read_member(ev, source, out);
    if (source->kind == EXPR_OPAQUE || source->kind == EXPR_BINARY ||
        source->kind == EXPR_CONDITIONAL) { /* it may be a bit-field, which has no address */
        const Expr *operand = designated_operand(ev, source);
        return operand && !source->type->qualifiers.is_volatile && fold_read(ev, operand, out);
    }
    ConstantAddress place;
    return source->type->kind != TYPE_ATOMIC && fold_place(ev, source, &place) &&
           fold_read_at(ev, place, source->type, out);
}

static bool is_braced_copy(const Expr *list) {
    ExprVec items = list->init_list.items;
    if (items.count != 1)
        return false;
    const Expr *item = items.items[0];
    if (item->kind == EXPR_STRING || item->kind == EXPR_ENCODE)
        return type_is_array(list->type) && type_is_integer(list->type->element);
    return type_same(item->type, list->type);
}

const Expr *find_aggregate(Evaluator *ev, const Expr *expr) {
    ConstantAddress place;
    bool truth = false;
    switch (expr->kind) {
    case EXPR_STRING:
    case EXPR_PREDEFINED:
    case EXPR_ENCODE:
    case EXPR_ZERO: return expr;
    case EXPR_INIT_LIST:
        return is_braced_copy(expr) ? find_aggregate(ev, expr->init_list.items.items[0]) : expr;
    case EXPR_COMPOUND_LITERAL: return find_aggregate(ev, expr->compound_literal.init);
    case EXPR_CLEANUPS:
        return expr_ends_owner(expr) ? NULL : find_aggregate(ev, expr->cleanups.operand);
    case EXPR_TEMPORARY:
        if (type_is_cxx_class(expr->type) && type_is_nontrivial(expr->type))
            return NULL; /* what has a destructor is no literal */
        /* From C++14, none is read once an effect has been passed over. */
        return ev->folding.cxx_year >= 2014 && ev->folding.mode == FOLD_VALUE_ONLY &&
                       expr_has_side_effects(expr->operand)
                   ? NULL
                   : find_operand(ev, expr->operand);
    case EXPR_CAST:
        if (expr->cast.kind == CAST_TO_UNION)
            return expr;
        return expr->cast.kind == CAST_LOAD || expr->cast.kind == CAST_NO_OP
                   ? find_aggregate(ev, expr->cast.operand)
                   : NULL;
    case EXPR_CONDITIONAL:
        if (!fold_truth(ev, expr->conditional.condition, &truth))
            return NULL;
        return find_operand(ev, truth ? expr->conditional.then : expr->conditional.otherwise);
    case EXPR_STATEMENT: {
        Evaluator inner = *ev;
        const Expr *value = statement_value(&inner, expr);
        return ev->folding.cxx_year == 1998
                   ? NULL
                   : find_operand(&inner, value); /* a copy is not constexpr */
    }
    case EXPR_BINARY:
        return fold_ignored(ev, expr->binary.left) ? find_operand(ev, expr->binary.right) : NULL;
    case EXPR_MEMBER: {
        const Expr *item = find_member(ev, expr);
        return item ? find_aggregate(ev, item) : NULL;
    }
    default: return fold_place(ev, expr, &place) ? find_aggregate_at(ev, place, expr->type) : NULL;
    }
}

bool value_is_constant(Evaluator *ev, const Expr *item) {
    if (type_is_aggregate(item->type))
        return aggregate_is_constant(ev, item);
    Evaluator inner = *ev;
    uint64_t lanes = item->type->kind == TYPE_VECTOR ? item->type->count : 1;
    for (inner.lane = 0; inner.lane < lanes; inner.lane++) {
        Constant value;
        if (!fold(&inner, item, &value) ||
            (value.kind == CONSTANT_ADDRESS && !address_is_static(value.address)))
            return false;
    }
    return true;
}

bool aggregate_is_constant(Evaluator *ev, const Expr *expr) {
    const Expr *source = find_aggregate(ev, expr);
    if (!source || source->kind != EXPR_INIT_LIST)
        return source && (source->kind != EXPR_CAST || value_is_constant(ev, source->cast.operand));
    for (size_t i = 0; i < source->init_list.items.count; i++)
        if (!value_is_constant(ev, source->init_list.items.items[i]))
            return false;
    return true;
}
