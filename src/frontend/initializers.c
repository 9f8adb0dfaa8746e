/* C's initialisation algorithm. libclang shows a list as it was written; the tree has it with every
 * designator resolved, every omitted brace restored and every hole filled. */
#include "frontend/code.h"
#include "frontend/tokens.h"
#include "frontend/types.h"

/* A field, or else a range of elements. */
typedef struct {
    FieldDecl *field;
    uint64_t first, last;
} Designator;

typedef struct {
    VEC(Designator) designators;
    Expr *value;
} Item;

typedef struct {
    Importer *im;
    VEC(Item) items;
    size_t next;
    SourceLoc loc;
    const char *unsupported;
} Filling;

/* `[1][2]` and `[1 ... 2]` have the same children. Returns, as bits, which index expressions begin
 * a range, or -1 if the tokens do not account for them all. */
static int64_t find_ranges(Importer *im, CXCursor designated, size_t index_count) {
    TokenVec tokens = tokens_through(im->scratch, designated, "=");
    int64_t ranges = 0;
    size_t count = 0;
    int depth = 0;
    for (size_t i = 0; i < tokens.count && count < 62; i++) {
        count += depth == 0 && token_is(&tokens, i, "[");
        depth += token_nesting(tokens.items[i]);
        if (depth == 1 && token_is(&tokens, i, "...") && count)
            ranges |= INT64_C(1) << (count++ - 1);
    }
    return count == index_count ? ranges : -1;
}

static void import_designators(Filling *filling, Item *item, CXCursor designated,
                               const CursorVec *parts) {
    Importer *im = filling->im;
    size_t index_count = 0;
    bool has_adjacent_indices = false;
    for (size_t i = 0; i < parts->count; i++) {
        bool is_index = clang_isExpression(parts->items[i].kind);
        has_adjacent_indices |= is_index && i && clang_isExpression(parts->items[i - 1].kind);
        index_count += is_index;
    }
    int64_t ranges = has_adjacent_indices ? find_ranges(im, designated, index_count) : 0;
    if (ranges < 0) {
        filling->unsupported = "a designator that macros piece together";
        return;
    }
    for (size_t i = 0, index = 0; i < parts->count; i++) {
        Designator designator = {0};
        if (clang_isExpression(parts->items[i].kind)) {
            size_t is_range = ranges >> index & 1;
            cursor_integer_value(parts->items[i], &designator.first);
            cursor_integer_value(parts->items[i += is_range], &designator.last);
            index += 1 + is_range;
        } else {
            designator.field = import_field(im, clang_getCursorReferenced(parts->items[i]));
        }
        vec_push(im->scratch, &item->designators, designator);
    }
}

static void import_item(Filling *filling, CXCursor cursor) {
    Importer *im = filling->im;
    Item item = {0};
    if (cursor.kind == CXCursor_UnexposedExpr && clang_getCursorType(cursor).kind == CXType_Void) {
        CursorVec parts = cursor_children(im->scratch, cursor);
        CXCursor value = parts.items[--parts.count];
        import_designators(filling, &item, cursor, &parts);
        cursor = value;
    }
    item.value = import_expr(im, cursor, USE_OPERAND);
    /* The written form has the conversions of scalars only. */
    if (!type_is_array(item.value->type))
        item.value = load_if_lvalue(im, item.value);
    vec_push(im->scratch, &filling->items, item);
}

/* The fields that take an initialiser: all but nameless bit-fields. */
static FieldDecl *field_at(const RecordDecl *record, uint64_t position) {
    for (size_t i = 0; i < record->fields.count; i++) {
        FieldDecl *field = record->fields.items[i];
        if (!(field->is_bit_field && !*field->name) && position-- == 0)
            return field;
    }
    return NULL;
}

static uint64_t position_of(const FieldDecl *field) {
    uint64_t position = 0;
    for (size_t i = 0; i < field->index; i++) {
        const FieldDecl *earlier = field->parent->fields.items[i];
        position += !(earlier->is_bit_field && !*earlier->name);
    }
    return position;
}

/* The type of the subobject at that position, or NULL past the end. */
static const Type *subobject_type(const Type *type, uint64_t position) {
    if (type->kind == TYPE_RECORD) {
        const FieldDecl *field = field_at(type->record, position);
        return field ? field->type : NULL;
    }
    return type->kind == TYPE_INCOMPLETE_ARRAY || position < type->count ? type->element : NULL;
}

static Expr **subobject_slot(Filling *filling, Expr *list, uint64_t position) {
    InitList *init = &list->init_list;
    if (type_is_union(list->type)) {
        FieldDecl *field = field_at(list->type->record, position);
        if (init->union_field != field)
            init->items.count = 0;
        init->union_field = field;
        position = 0;
    }
    while (init->items.count <= position)
        vec_push(filling->im->arena, &init->items, NULL);
    return &init->items.items[position];
}

static Expr *open_list(Filling *filling, const Type *type, Expr **slot) {
    if (*slot && (*slot)->kind == EXPR_INIT_LIST)
        return *slot;
    if (*slot && (*slot)->kind != EXPR_ZERO)
        filling->unsupported = "a designator that changes part of an earlier initialiser";
    complete_type(filling->im, type);
    return *slot = expr_new(filling->im->arena, EXPR_INIT_LIST, type, filling->loc);
}

static bool is_string_for(const Expr *value, const Type *type) {
    return type_is_array(type) && type_is_array(value->type) && type_is_integer(type->element) &&
           value->kind != EXPR_INIT_LIST;
}

/* Whether the value is for the whole subobject, and not just for its first scalar. */
static bool initializes_whole(const Expr *value, const Type *type) {
    if (value->kind == EXPR_INIT_LIST || is_string_for(value, type))
        return true;
    if (type->kind == TYPE_RECORD || type->kind == TYPE_VECTOR)
        return type_same(value->type, type) ||
               (type->kind == TYPE_VECTOR && value->type->kind == TYPE_VECTOR);
    return !type_is_array(type);
}

/* A range designator uses its value several times, and later designators may change one use. */
static Expr *copy_lists(Arena *arena, Expr *value) {
    if (value->kind != EXPR_INIT_LIST)
        return value;
    Expr *copy = arena_copy(arena, value, sizeof *value);
    copy->init_list.items = (ExprVec){0};
    for (size_t i = 0; i < value->init_list.items.count; i++)
        vec_push(arena, &copy->init_list.items, copy_lists(arena, value->init_list.items.items[i]));
    return copy;
}

static bool has_plain_item(const Filling *filling) {
    return filling->next < filling->items.count &&
           !filling->items.items[filling->next].designators.count;
}

static void fill_subobject(Filling *filling, Expr *list, uint64_t position);

/* Gives the items that have no designator to the subobjects from `position` on. */
static void fill_onwards(Filling *filling, Expr *list, uint64_t position) {
    if (type_is_union(list->type) && position > 0)
        return;
    for (; has_plain_item(filling) && subobject_type(list->type, position); position++) {
        fill_subobject(filling, list, position);
        if (type_is_union(list->type))
            return;
    }
}

/* Uses the next item, and any more that a subobject without braces takes. */
static void fill_subobject(Filling *filling, Expr *list, uint64_t position) {
    const Type *type = subobject_type(list->type, position);
    Expr **slot = subobject_slot(filling, list, position);
    Expr *value = filling->items.items[filling->next].value;
    if (initializes_whole(value, type)) {
        *slot = copy_lists(filling->im->arena, value);
        filling->next++;
        return;
    }
    Expr *inner = open_list(filling, type, slot);
    if (!subobject_type(type, 0)) {
        filling->next++;
        return;
    }
    fill_subobject(filling, inner, 0);
    fill_onwards(filling, inner, 1);
}

static void fill_designated(Filling *filling, Expr *list, size_t depth) {
    size_t start = filling->next;
    const Item *item = &filling->items.items[start];
    Designator designator = item->designators.items[depth];
    if (designator.field)
        designator.first = designator.last = position_of(designator.field);
    for (uint64_t position = designator.first; position <= designator.last; position++) {
        filling->next = start;
        if (depth + 1 == item->designators.count) {
            fill_subobject(filling, list, position);
        } else {
            const Type *type = subobject_type(list->type, position);
            Expr **slot = subobject_slot(filling, list, position);
            fill_designated(filling, open_list(filling, type, slot), depth + 1);
        }
    }
    fill_onwards(filling, list, designator.last + 1);
}

static void fill_holes(Importer *im, Expr *list) {
    InitList *init = &list->init_list;
    if (list->type->kind == TYPE_INCOMPLETE_ARRAY)
        list->type = type_array_of(im->types, list->type->element, init->items.count);
    const Type *type = list->type;
    if (type_is_union(type) && !init->union_field)
        init->union_field = field_at(type->record, 0);
    if (type->kind == TYPE_RECORD && !type->record->is_union)
        for (const Type *rest; (rest = subobject_type(type, init->items.count)) &&
                               rest->kind != TYPE_INCOMPLETE_ARRAY;)
            vec_push(im->arena, &init->items, NULL);

    for (size_t i = 0; i < init->items.count; i++) {
        Expr **slot = &init->items.items[i];
        if (!*slot)
            *slot = expr_new(im->arena, EXPR_ZERO, subobject_type(type, i), list->loc);
        else if ((*slot)->kind == EXPR_INIT_LIST)
            fill_holes(im, *slot);
    }
    bool is_string = init->items.count == 1 && is_string_for(init->items.items[0], type);
    init->filler = type->kind == TYPE_ARRAY && init->items.count < type->count && !is_string
                       ? expr_new(im->arena, EXPR_ZERO, type->element, list->loc)
                       : NULL;
}

/* Scalars, vectors, complex numbers and strings take their items as they stand. */
static size_t plain_capacity(const Filling *filling, const Type *type) {
    if (type->kind == TYPE_VECTOR)
        return type->count;
    if (type->kind == TYPE_COMPLEX)
        return 2;
    if (type->kind != TYPE_RECORD && !type_is_array(type))
        return 1;
    return has_plain_item(filling) && is_string_for(filling->items.items[0].value, type);
}

/* Clang wraps an argument for a transparent union in a list that has no location. */
static void fill_transparent_union(Filling *filling, Expr *list) {
    const Expr *value = filling->items.items[0].value;
    for (uint64_t position = 0; subobject_type(list->type, position); position++) {
        if (type_same(subobject_type(list->type, position), value->type)) {
            fill_subobject(filling, list, position);
            return;
        }
    }
}

Expr *import_init_list(Importer *im, CXCursor cursor) {
    Filling filling = {.im = im, .loc = import_loc(im, cursor)};
    CursorVec operands = cursor_operands(im->scratch, cursor);
    for (size_t i = 0; i < operands.count; i++)
        import_item(&filling, operands.items[i]);

    Expr *list = NULL;
    open_list(&filling, import_type(im, clang_getCursorType(cursor)), &list);
    size_t capacity = plain_capacity(&filling, list->type);
    for (size_t i = 0; i < capacity && i < filling.items.count; i++)
        vec_push(im->arena, &list->init_list.items, filling.items.items[i].value);
    if (!capacity && !filling.unsupported) {
        if (!filling.loc.file && filling.items.count && type_is_union(list->type))
            fill_transparent_union(&filling, list);
        fill_onwards(&filling, list, 0);
        while (filling.next < filling.items.count) {
            if (has_plain_item(&filling))
                filling.next++; /* an excess item */
            else
                fill_designated(&filling, list, 0);
        }
    }
    if (filling.unsupported)
        return node_unsupported(im, cursor, filling.unsupported);
    fill_holes(im, list);
    return list;
}
