/* C's initialisation algorithm (C17 6.7.9). libclang shows a list as it was written; the tree has
 * it with every designator resolved, every omitted brace restored and every hole filled.
 *
 * First the written items are imported, in source order. Then they are dealt out to the subobjects.
 * An item with braces, or of the subobject's own type, takes the whole subobject. Any other opens
 * it, and its members take as many of the following items as they have room for. A designator moves
 * the position, and dealing goes on from there. Last, what got no item is given a zero. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/cxx/cxx.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/tokens.h"
#include "tree/encoding.h"
#include "tree/walk.h"

#include <string.h>

/* A field, or else a range of elements. */
typedef struct {
    FieldDecl *field;
    uint64_t first, last;
} Designator;

typedef struct WrittenList WrittenList;

/* Its value is an expression or else a list. */
typedef struct {
    VEC(Designator) designators;
    Expr *value;
    Expr *object;    /* the value, before any load */
    CXCursor cursor; /* of the value */
    WrittenList *list;
} Item;

/* A list in braces. Its expressions are imported, but what they initialise is not yet known. */
struct WrittenList {
    VEC(Item) items;
    SourceLoc loc;
    bool is_implicit;
};

typedef struct {
    Importer *im;
    const WrittenList *written;
    size_t next;
    const char **unsupported; /* shared by nested lists */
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

static bool import_designators(Importer *im, Item *item, CXCursor designated,
                               const CursorVec *parts) {
    size_t index_count = 0;
    bool has_adjacent_indices = false;
    for (size_t i = 0; i < parts->count; i++) {
        bool is_index = clang_isExpression(parts->items[i].kind);
        has_adjacent_indices |= is_index && i && clang_isExpression(parts->items[i - 1].kind);
        index_count += is_index;
    }
    int64_t ranges = has_adjacent_indices ? find_ranges(im, designated, index_count) : 0;
    if (ranges < 0)
        return false;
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
    return true;
}

static WrittenList *import_written_list(Importer *im, CXCursor cursor);

static bool import_item(Importer *im, CXCursor cursor, Item *item) {
    if (cursor.kind == CXCursor_UnexposedExpr && clang_getCursorType(cursor).kind == CXType_Void) {
        CursorVec parts = cursor_children(im->scratch, cursor);
        CXCursor value = parts.items[--parts.count];
        if (!import_designators(im, item, cursor, &parts))
            return false;
        cursor = value;
    }
    if (cursor.kind == CXCursor_InitListExpr) {
        item->list = import_written_list(im, cursor);
        return item->list != NULL;
    }
    item->cursor = cursor;
    size_t unevaluated = im->unevaluated_count;
    item->value = item->object = import_expr(im, cursor, USE_OPERAND);
    if (is_cxx(im))
        vec_push(im->scratch, &im->body->bindings, (Binding){cursor, item->value});
    /* The written form has the conversions of scalars only. */
    if (!type_is_array(item->value->type))
        item->value = load_if_lvalue(im, item->value);
    if (im->unevaluated_count != unevaluated && item->object->kind == EXPR_MEMBER)
        cxx_evaluate(im, item->value, cursor);
    return true;
}

/* NULL if a designator cannot be read. */
static WrittenList *import_written_list(Importer *im, CXCursor cursor) {
    WrittenList *written = ARENA_BOX(im->scratch, WrittenList, .loc = import_loc(im, cursor));
    CursorVec operands = cursor_operands(im->scratch, cursor);
    for (size_t i = 0; i < operands.count; i++) {
        Item item = {0};
        if (!import_item(im, operands.items[i], &item))
            return NULL;
        vec_push(im->scratch, &written->items, item);
    }
    return written;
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

/* Fails for a wide string, and for an encoding that needs a definition which may be pending. */
static bool read_characters(const Importer *im, const Expr *value, StringValue *string) {
    if (value->kind == EXPR_STRING) {
        *string = value->string;
        return string->unit_size == 1;
    }
    if (value->kind != EXPR_ENCODE)
        return false;
    const Type *type = value->encoded;
    while (type->kind == TYPE_POINTER)
        type = type->pointee;
    if (!type_is_void(type) && !type_is_scalar(type))
        return false;
    const char *text = encoding_of_type(
        (EncodingSite){im->arena, im->options, .definitions_seen = SIZE_MAX}, value->encoded);
    *string = (StringValue){.bytes = text, .length = strlen(text), .unit_size = 1};
    return true;
}

/* A string becomes the list of its characters, so that a designator can replace one. In code,
 * clang copies the string and then stores over it, which no list expresses. */
static bool spell_out(const Importer *im, const Expr *value, Expr *list) {
    StringValue string;
    CodeOwner owner = im->body->owner;
    if (owner.function || owner.method || owner.block)
        return false;
    if (list->type->kind != TYPE_ARRAY || !read_characters(im, value, &string))
        return false;
    const Type *element = list->type->element;
    for (size_t i = 0; i < string.length && i < list->type->count; i++) {
        Expr *character = expr_new(im->arena, EXPR_INTEGER, element, value->loc);
        character->integer = type_is_signed(element) ? (uint64_t)(signed char)string.bytes[i]
                                                     : (unsigned char)string.bytes[i];
        vec_push(im->arena, &list->init_list.items, character);
    }
    return true;
}

static Expr *open_list(Filling *filling, const Type *type, Expr **slot) {
    if (*slot && (*slot)->kind == EXPR_INIT_LIST)
        return *slot;
    complete_type(filling->im, type);
    Expr *list = expr_new(filling->im->arena, EXPR_INIT_LIST, type, filling->written->loc);
    if (*slot && (*slot)->kind != EXPR_ZERO && !spell_out(filling->im, *slot, list))
        *filling->unsupported = "a designator that changes part of an earlier initialiser";
    return *slot = list;
}

static bool is_string_for(const Expr *value, const Type *type) {
    return value && type_is_array(type) && type_is_array(value->type) &&
           type_is_integer(type->element) && value->kind != EXPR_INIT_LIST;
}

/* Whether the value is for the whole subobject, and not just for its first scalar. */
static bool initializes_whole(const Expr *value, const Type *type) {
    if (is_string_for(value, type))
        return true;
    if (cxx_is_constructed(type))
        return true;
    if (type->kind == TYPE_RECORD || type->kind == TYPE_VECTOR)
        return type_same(value->type, type) ||
               (type->kind == TYPE_VECTOR && value->type->kind == TYPE_VECTOR);
    return !type_is_array(type);
}

static const Item *next_item(const Filling *filling) {
    const WrittenList *written = filling->written;
    return filling->next < written->items.count ? &written->items.items[filling->next] : NULL;
}

static bool has_plain_item(const Filling *filling) {
    const Item *item = next_item(filling);
    return item && !item->designators.count;
}

static Expr *resolve_list(const Filling *outer, const WrittenList *written, const Type *type);
static void fill_subobject(Filling *filling, Expr *list, uint64_t position);

/* An item that a constructor takes, or that is bound or copied. NULL if it is none of these. */
static Expr *cxx_item_value(Importer *im, const Item *item, const Type *type) {
    if (type->reference)
        return item->list
                   ? cxx_unsupported(im, type, item->list->loc, "a C++ reference bound to a list")
                   : cxx_bind_item(im, item->object, item->cursor, type);
    const Item *only = item->list && item->list->items.count == 1 ? item->list->items.items : NULL;
    if (is_cxx(im) && !type_is_cxx_class(type) && type->kind == TYPE_RECORD && only &&
        only->object && type_same(only->object->type, type))
        return load_if_lvalue(im, only->object);
    if (!type_is_cxx_class(type))
        return NULL;
    if (!item->list)
        return cxx_construct_item(im, item->object, item->cursor, type);
    const WrittenList *list = item->list;
    if (list->items.count == 1 && list->items.items[0].object &&
        type_same(list->items.items[0].object->type, type))
        return cxx_item_value(im, list->items.items, type);
    if (!cxx_is_constructed(type))
        return NULL;
    if (!list->items.count)
        return cxx_value_initialization(im, type, list->loc);
    while (item->list && item->list->items.count)
        item = item->list->items.items;
    return item->list
               ? cxx_unsupported(im, type, list->loc, "a C++ list that begins with empty braces")
               : cxx_construct_item(im, NULL, item->cursor, type);
}

static void fill_holes(Importer *im, Expr *list);

static Expr *item_value(const Filling *filling, const Item *item, const Type *type) {
    const Type *element =
        item->list && item->list->items.count ? cxx_listed_type(filling->im, type) : NULL;
    if (element) {
        Expr *array =
            resolve_list(filling, item->list,
                         type_array_of(filling->im->types, element, item->list->items.count));
        fill_holes(filling->im, array);
        return cxx_list_of_array(filling->im, array, type);
    }
    Expr *value = cxx_item_value(filling->im, item, type);
    if (value)
        return value;
    /* Braces around a subobject's string leave no trace. */
    const WrittenList *list = item->list;
    if (list && list->items.count == 1 && !list->items.items[0].designators.count &&
        is_string_for(list->items.items[0].value, type))
        item = &list->items.items[0];
    if (item->list)
        return resolve_list(filling, item->list, type);
    if (type->kind == TYPE_ARRAY && is_string_for(item->value, type))
        item->value->type = type;
    /* In C++ the written form has no conversions at all. */
    if (is_cxx(filling->im) && !type_is_aggregate(type))
        return convert_implicitly(filling->im, item->value, item->cursor, type);
    return item->value;
}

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
    const Item *item = next_item(filling);
    complete_type(filling->im, type);
    if (item->list || initializes_whole(item->value, type)) {
        bool is_base =
            list->type->kind == TYPE_RECORD && field_at(list->type->record, position)->is_base;
        /* A base may share its padding, so no value is built in its place. */
        *slot = is_base && !item->list && type_same(item->object->type, type)
                    ? cxx_construct_item(filling->im, cxx_materialize(filling->im, item->object),
                                         item->cursor, type)
                    : item_value(filling, item, type);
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
    const Item *item = next_item(filling);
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

/* C++ initialises what is left out as if from empty braces, which shows where it holds structs. */
Expr *omitted_value(Importer *im, const Type *type, SourceLoc loc) {
    if (!is_cxx(im) || type_base_element(type)->kind != TYPE_RECORD)
        return expr_new(im->arena, EXPR_ZERO, type, loc);
    complete_type(im, type);
    if (cxx_is_constructed(type) || (type->kind == TYPE_RECORD && im->options->cxx_year < 2011))
        return cxx_value_initialization(im, type, loc);
    Expr *list = expr_new(im->arena, EXPR_INIT_LIST, type, loc);
    fill_holes(im, list);
    return list;
}

static void fill_holes(Importer *im, Expr *list) {
    InitList *init = &list->init_list;
    bool is_string = init->items.count == 1 && is_string_for(init->items.items[0], list->type);
    if (list->type->kind == TYPE_INCOMPLETE_ARRAY)
        list->type = is_string ? init->items.items[0]->type
                               : type_array_of(im->types, list->type->element, init->items.count);
    const Type *type = list->type;
    if (type_is_union(type) && !init->union_field)
        init->union_field = field_at(type->record, 0);
    if (is_cxx(im) && init->union_field && !init->items.count)
        vec_push(im->arena, &init->items, NULL);
    if (type->kind == TYPE_RECORD && !type->record->is_union)
        for (const Type *rest; (rest = subobject_type(type, init->items.count)) &&
                               rest->kind != TYPE_INCOMPLETE_ARRAY;)
            vec_push(im->arena, &init->items, NULL);

    for (size_t i = 0; i < init->items.count; i++) {
        Expr **slot = &init->items.items[i];
        if (!*slot && type_is_cxx_class(type) && !type_is_union(type))
            *slot = cxx_default_member(im, list, field_at(type->record, i));
        else if (*slot && (*slot)->kind == EXPR_INIT_LIST)
            fill_holes(im, *slot);
        if (!*slot)
            *slot = omitted_value(im, subobject_type(type, i), list->loc);
    }

    init->filler = type->kind == TYPE_ARRAY && init->items.count < type->count && !is_string
                       ? omitted_value(im, type->element, list->loc)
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
    return has_plain_item(filling) && is_string_for(next_item(filling)->value, type);
}

static void fill_plainly(Filling *filling, Expr *list, size_t capacity) {
    const Type *type = list->type;
    bool has_elements = type->kind == TYPE_VECTOR ||
                        (type->kind == TYPE_COMPLEX && filling->written->items.count > 1);
    for (const Item *item; filling->next < capacity && (item = next_item(filling)); filling->next++)
        vec_push(filling->im->arena, &list->init_list.items,
                 item_value(filling, item, has_elements ? type->element : type));
}

/* Clang wraps an argument for a transparent union in a list of its own. */
static void fill_transparent_union(Filling *filling, Expr *list) {
    for (uint64_t position = 0; subobject_type(list->type, position); position++) {
        if (type_same(subobject_type(list->type, position), next_item(filling)->value->type)) {
            fill_subobject(filling, list, position);
            return;
        }
    }
}

static Expr *resolve_list(const Filling *outer, const WrittenList *written, const Type *type) {
    Filling filling = {outer->im, written, 0, outer->unsupported};
    Expr *list = NULL;
    open_list(&filling, type, &list);
    size_t capacity = plain_capacity(&filling, type);
    if (capacity) {
        fill_plainly(&filling, list, capacity);
        return list;
    }
    if (written->is_implicit)
        fill_transparent_union(&filling, list);
    fill_onwards(&filling, list, 0);
    while (next_item(&filling)) {
        if (has_plain_item(&filling))
            filling.next++; /* an excess item */
        else
            fill_designated(&filling, list, 0);
    }
    return list;
}

bool is_transparent_argument(Importer *im, CXCursor list) {
    const Type *type = import_type(im, clang_getCursorType(list));
    return type_is_union(type) &&
           attribute_has(&type->record->attributes, ATTR_TRANSPARENT_UNION) &&
           !string_equal(token_at(im->scratch, list), "{");
}

static bool is_beyond_us(const Expr *expr, void *unused) {
    if (expr->kind != EXPR_INIT_LIST)
        return false;
    const RecordDecl *record = type_is_cxx_class(expr->type) ? expr->type->record : NULL;
    if (record && record->cxx->is_closure)
        return false;
    if (record &&
        (!record->cxx->is_aggregate || (record->is_union && record->cxx->has_default_members)))
        return true;
    return walk_expr_children(expr, &(Walker){is_beyond_us, NULL, unused});
}

static Expr *import_list_as(Importer *im, CXCursor cursor, const Type *type) {
    WrittenList *written = import_written_list(im, cursor);
    if (!written)
        return node_unsupported(im, cursor, "a designator that macros piece together");
    written->is_implicit = is_transparent_argument(im, cursor);
    complete_type(im, type);
    Expr *object = cxx_item_value(im, &(Item){.list = written}, type);
    if (object)
        return object;
    const char *unsupported = NULL;
    Expr *list = resolve_list(&(Filling){.im = im, .unsupported = &unsupported}, written, type);
    if (unsupported)
        return node_unsupported(im, cursor, unsupported);
    fill_holes(im, list);
    return is_cxx(im) && is_beyond_us(list, NULL)
               ? node_unsupported(im, cursor, "a C++ list for a union with defaults")
               : list;
}

Expr *import_init_list(Importer *im, CXCursor cursor) {
    size_t outer_bindings = im->body->bindings.count;
    Expr *list = import_list_as(im, cursor, import_type(im, clang_getCursorType(cursor)));
    im->body->bindings.count = outer_bindings;
    /* Its destructor may be constexpr. */
    im->unevaluated_count += im->options->cxx_year >= 2020 && type_is_cxx_class(list->type) &&
                             type_is_nontrivial(list->type);
    return list;
}
