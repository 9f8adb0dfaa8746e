#include "verify/program/slots.h"

#include "tree/objc.h"

#include <stdlib.h>
#include <string.h>

void slots_add(Arena *arena, Slots *slots, int64_t offset, SlotKind kind) {
    if (slots->list.count == MAX_SLOTS)
        slots->is_truncated = true;
    else
        vec_push(arena, &slots->list, (Slot){offset, kind});
}

bool is_subobject_type(const Type *type) {
    return type_is_cxx_class(type) && type_is_nontrivial(type) && !type->record->cxx->is_empty &&
           type->align >= sizeof(uint32_t) && type->size >= sizeof(uint32_t);
}

void slots_add_parts(Arena *arena, Slots *slots, const Type *type, int64_t offset) {
    for (size_t i = 0; !type->record->is_union && i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        if (!type_is_union(field->type) || !field_is_anonymous(field))
            slots_add_type(arena, slots, field->type, offset + field->offset / 8);
    }
}

void slots_add_type(Arena *arena, Slots *slots, const Type *type, int64_t offset) {
    if (!type_is_nontrivial(type))
        return;
    if (type_is_array(type)) {
        for (uint64_t i = 0; i < type->count && !slots->is_truncated; i++)
            slots_add_type(arena, slots, type->element, offset + i * type->element->size);
    } else if (type->kind != TYPE_RECORD) {
        slots_add(arena, slots, offset, slot_kind_of(type));
    } else {
        size_t outer_count = slots->objects.count;
        slots_add_parts(arena, slots, type, offset);
        slots->objects.count = outer_count;
        slots->is_truncated |= outer_count == MAX_SLOTS;
        if (is_subobject_type(type) && !slots->is_truncated)
            vec_push(arena, &slots->objects, (Subobject){offset, type});
    }
}

SlotKind slots_kind_at(const Slots *slots, int64_t offset) {
    for (size_t i = 0; i < slots->list.count; i++)
        if (slots->list.items[i].offset == offset)
            return slots->list.items[i].kind;
    return SLOT_PLAIN;
}

static const Type *member_scalar_at(const Type *member, uint64_t start_bits, int64_t offset) {
    offset -= (int64_t)(start_bits / 8);
    return offset >= 0 && (uint64_t)offset < member->size ? scalar_at(member, offset) : NULL;
}

const Type *scalar_at(const Type *type, int64_t offset) {
    /* What follows a class may be the rest of one that is derived from it. */
    if (type->kind == TYPE_RECORD && type->record->cxx && offset >= (int64_t)type->size)
        return NULL;
    type = type_base_element(type);
    if (!type->size || offset < 0 || type_is_union(type))
        return NULL;
    offset %= (int64_t)type->size;
    if (type->kind != TYPE_RECORD)
        return offset ? NULL : type;
    const Type *found = NULL;
    for (size_t i = 0; !found && i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        if (!field->is_bit_field)
            found = member_scalar_at(field->type, field->offset, offset);
    }
    return found;
}

const Type *ivar_scalar_at(const ClassDecl *interface, int64_t offset) {
    const Type *found = NULL;
    for (; interface; interface = interface->superclass)
        for (size_t i = 0; !found && i < interface->ivars.count; i++) {
            const IvarDecl *ivar = interface->ivars.items[i];
            if (!ivar->is_bit_field)
                found = member_scalar_at(ivar->type, ivar->offset, offset);
        }
    return found;
}

/* Memory that is declared as something else may still be used for objects, through a cast. */
SlotKind slot_kind_of(const Type *scalar) {
    static const SlotKind kinds[] = {
        [OWNERSHIP_NONE] = SLOT_UNKNOWN,
        [OWNERSHIP_UNRETAINED] = SLOT_PLAIN,
        [OWNERSHIP_STRONG] = SLOT_STRONG,
        [OWNERSHIP_WEAK] = SLOT_WEAK,
        [OWNERSHIP_AUTORELEASING] = SLOT_AUTORELEASING,
    };
    return scalar ? kinds[scalar->qualifiers.ownership] : SLOT_UNKNOWN;
}

static int64_t read_number(const char **cursor) {
    *cursor += strcspn(*cursor, "0123456789_");
    char *end = NULL;
    int64_t number = **cursor == '_' ? 0 : strtoll(*cursor, &end, 10);
    *cursor = end ? end : *cursor;
    return number & INT32_MAX;
}

/* Reads up to the end of the name or of an array. The fields are s8 (strong at offset 8), w8
 * (weak), and AB8s16n3 ... AE (three elements of 16 bytes, of which the first is spelled out). */
static const char *read_fields(Arena *arena, const char *cursor, Slots *slots) {
    while ((cursor = strchr(cursor, '_'))) {
        char letter = *++cursor;
        if (string_starts_with(cursor, "AE"))
            break;
        if (letter == 's' || letter == 'w') {
            slots_add(arena, slots, read_number(&cursor), letter == 's' ? SLOT_STRONG : SLOT_WEAK);
        } else if (string_starts_with(cursor, "AB")) {
            read_number(&cursor);
            int64_t size = read_number(&cursor), count = read_number(&cursor);
            Slots first = {0};
            cursor = read_fields(arena, cursor, &first);
            for (int64_t i = 0; i < count && first.list.count && !slots->is_truncated; i++)
                for (size_t j = 0; j < first.list.count; j++)
                    slots_add(arena, slots, first.list.items[j].offset + i * size,
                              first.list.items[j].kind);
            slots->is_truncated |= first.is_truncated;
        }
    }
    return cursor ? cursor : "";
}

const StructHelper *struct_helper_parse(Arena *arena, const char *name) {
    static const char *const prefixes[] = {
        [STRUCT_DEFAULT_CONSTRUCTOR] = "__default_constructor_",
        [STRUCT_DESTRUCTOR] = "__destructor_",
        [STRUCT_COPY_CONSTRUCTOR] = "__copy_constructor_",
        [STRUCT_MOVE_CONSTRUCTOR] = "__move_constructor_",
        [STRUCT_COPY_ASSIGNMENT] = "__copy_assignment_",
        [STRUCT_MOVE_ASSIGNMENT] = "__move_assignment_",
    };
    for (size_t i = 0; i < COUNT(prefixes); i++) {
        if (!string_starts_with(name, prefixes[i]) ||
            !strspn(name + strlen(prefixes[i]), "0123456789"))
            continue;
        StructHelper *helper = ARENA_BOX(arena, StructHelper, .operation = (StructOperation)i);
        read_fields(arena, name + strlen(prefixes[i]), &helper->slots);
        const char *last = strrchr(name, '_');
        if (last[1] == 't' && last[2] != 'v') { /* t24w4 is four plain bytes at offset 24 */
            last++;
            helper->size = read_number(&last);
            helper->size += read_number(&last);
        }
        return helper;
    }
    return NULL;
}
