/* Type-based alias analysis, in LangRef's struct-path format. Scalar types form a tree under
 * `char`, which aliases everything, and a struct's node lists its fields with their offsets. An
 * access is tagged with the outermost struct that it goes through, the type that it reads or
 * writes, and the offset between them. Each step into a field adds to that offset; a step into a
 * union, or through may_alias, makes it an access of `char`. */
#include "lower/tbaa.h"

#include "lower/types.h"
#include "lower/types/mangle.h"

struct TbaaCache {
    LLVMMetadataRef root;
    LLVMMetadataRef character; /* aliases everything */
    Map nodes;                 /* unqualified Type -> its scalar node */
    Map paths;                 /* RecordDecl -> its struct node */
};

/* An unsigned type shares the node of its signed twin. */
static const char *const scalar_names[] = {
    [TYPE_BOOL] = "_Bool",
    [TYPE_CHAR] = "omnipotent char",
    [TYPE_SCHAR] = "omnipotent char",
    [TYPE_UCHAR] = "omnipotent char",
    [TYPE_SHORT] = "short",
    [TYPE_USHORT] = "short",
    [TYPE_INT] = "int",
    [TYPE_UINT] = "int",
    [TYPE_LONG] = "long",
    [TYPE_ULONG] = "long",
    [TYPE_LONG_LONG] = "long long",
    [TYPE_ULONG_LONG] = "long long",
    [TYPE_INT128] = "__int128",
    [TYPE_UINT128] = "__int128",
    [TYPE_HALF] = "__fp16",
    [TYPE_FLOAT16] = "_Float16",
    [TYPE_FLOAT] = "float",
    [TYPE_DOUBLE] = "double",
    [TYPE_LONG_DOUBLE] = "long double",
    [TYPE_SELECTOR] = "SEL",
};

static const char *scalar_name(ModuleLowering *ml, const Type *type) {
    if (type->kind == TYPE_UNSUPPORTED)
        refuse(ml, ml->loc, "alias information for the type '%s'", type->unsupported);
    if (type->is_nullptr)
        return "std::nullptr_t";
    if (type->kind == TYPE_ENUM && type->enumeration->is_character)
        return type->enumeration->name;
    if (type->kind == TYPE_BOOL && (is_lowering_cxx(ml) || ml->options->standard >= C_23))
        return "bool";
    return type->kind < COUNT(scalar_names) ? scalar_names[type->kind] : NULL;
}

static LLVMMetadataRef number(ModuleLowering *ml, uint64_t value) {
    return ir_metadata_int(ml->ir->i64, (int64_t)value);
}

static LLVMMetadataRef triple(ModuleLowering *ml, LLVMMetadataRef first, LLVMMetadataRef second,
                              uint64_t offset) {
    LLVMMetadataRef operands[] = {first, second, number(ml, offset)};
    return ir_metadata_node(ml->ir, operands, COUNT(operands));
}

static LLVMMetadataRef child_node(ModuleLowering *ml, const char *name, LLVMMetadataRef parent) {
    return triple(ml, ir_metadata_string(ml->ir, name), parent, 0);
}

static struct TbaaCache *cache_of(ModuleLowering *ml) {
    if (!ml->tbaa) {
        LLVMMetadataRef name = ir_metadata_string(
            ml->ir, is_lowering_cxx(ml) ? "Simple C++ TBAA" : "Simple C/C++ TBAA");
        LLVMMetadataRef root = ir_metadata_node(ml->ir, &name, 1);
        ml->tbaa = ARENA_NEW(ml->arena, struct TbaaCache);
        ml->tbaa->root = root;
        ml->tbaa->character = child_node(ml, scalar_names[TYPE_CHAR], root);
    }
    return ml->tbaa;
}

static bool may_alias(const Type *type) {
    return type->sugar.may_alias ||
           (type->kind == TYPE_RECORD && attribute_has(&type->record->attributes, ATTR_MAY_ALIAS));
}

static LLVMMetadataRef any_pointer_node(ModuleLowering *ml, unsigned depth) {
    if (depth == 1 || ml->edition->merges_pointer_depths)
        return child_node(ml, "any pointer", cache_of(ml)->character);
    return child_node(ml, arena_printf(ml->arena, "any p%u pointer", depth),
                      any_pointer_node(ml, depth - 1));
}

/* Pointers are told apart by their depth and by what they finally lead to, if that has a name. */
static LLVMMetadataRef pointer_node(ModuleLowering *ml, const Type *type) {
    if (!ml->options->pointer_tbaa || ml->edition->merges_pointer_types)
        return any_pointer_node(ml, 1);
    unsigned depth = 0;
    for (; type->kind == TYPE_POINTER && !type->is_nullptr; depth++)
        type = type_base_element(type->pointee);
    const char *name = scalar_name(ml, type);
    if (type->kind == TYPE_RECORD && type->record->name)
        name = mangle_record(ml, type->record);
    LLVMMetadataRef any = any_pointer_node(ml, depth);
    return name ? child_node(ml, arena_printf(ml->arena, "p%u %s", depth, name), any) : any;
}

static LLVMMetadataRef type_node(ModuleLowering *ml, const Type *type) {
    struct TbaaCache *cache = cache_of(ml);
    bool is_byte = type->kind == TYPE_ENUM && type->enumeration->mangled_name &&
                   string_equal(type->enumeration->mangled_name, "St4byte");
    if (may_alias(type) || is_byte || (type->kind >= TYPE_CHAR && type->kind <= TYPE_UCHAR))
        return cache->character;
    LLVMMetadataRef node = map_get_pointer(&cache->nodes, type->unqualified);
    if (node)
        return node;
    if (scalar_name(ml, type))
        node = child_node(ml, scalar_name(ml, type), cache->character);
    else if (type->kind == TYPE_ENUM && is_lowering_cxx(ml))
        node = type->enumeration->is_internal
                   ? cache->character
                   : child_node(ml, mangle_enum(ml, type->enumeration), cache->character);
    else if (type->kind == TYPE_ENUM && type->element)
        node = type_node(ml, type->element);
    else if (type->kind == TYPE_POINTER)
        node = pointer_node(ml, type);
    else
        node = cache->character;
    map_put_pointer(ml->arena, &cache->nodes, type->unqualified, node);
    return node;
}

/* The node that lists a struct's fields; NULL for a type that cannot begin a path. */
static LLVMMetadataRef path_node(ModuleLowering *ml, const Type *type) {
    if (type->kind != TYPE_RECORD)
        return NULL;
    const RecordDecl *record = type->record;
    if (!record->is_complete || record->is_union || record->has_flexible_array)
        return NULL;
    LLVMMetadataRef node = map_get_pointer(&cache_of(ml)->paths, record);
    if (node)
        return node;

    IrMetadataVec operands = {0};
    vec_push(ml->arena, &operands,
             ir_metadata_string(ml->ir, is_lowering_cxx(ml) ? mangle_record(ml, record)
                                        : record->name      ? record->name
                                                            : ""));
    FieldVec fields = fields_by_offset(ml, record);
    for (size_t i = 0; i < fields.count; i++) {
        const FieldDecl *field = fields.items[i];
        if ((field->is_bit_field && !field->name[0]) ||
            ((field->is_base || field->may_overlap) && field->type->record->cxx->is_empty))
            continue;
        LLVMMetadataRef path = path_node(ml, field->type);
        vec_push(ml->arena, &operands, path ? path : type_node(ml, field->type));
        vec_push(ml->arena, &operands, number(ml, field->offset / 8));
    }
    node = ir_metadata_node(ml->ir, operands.items, operands.count);
    map_put_pointer(ml->arena, &cache_of(ml)->paths, record, node);
    return node;
}

static LLVMMetadataRef access_node(ModuleLowering *ml, const Type *type) {
    LLVMMetadataRef path = may_alias(type) ? NULL : path_node(ml, type);
    return path ? path : type_node(ml, type);
}

static const TbaaAccess untagged = {0}, aliases_all = {.may_alias = true};

TbaaAccess tbaa_of_type(ModuleLowering *ml, const Type *type) {
    if (!ml->options->strict_aliasing || !type_is_complete(type))
        return untagged;
    return may_alias(type) ? aliases_all : (TbaaAccess){.access = access_node(ml, type)};
}

TbaaAccess tbaa_of_field(ModuleLowering *ml, LValue record, const FieldDecl *field) {
    const RecordDecl *parent = field->parent;
    if (!ml->options->strict_aliasing || field->is_bit_field)
        return untagged;
    if (record.tbaa.may_alias || parent->is_union || may_alias(parent->type) ||
        field->type->kind == TYPE_VECTOR)
        return aliases_all;
    TbaaAccess access = record.tbaa;
    if (!access.base)
        access.base = path_node(ml, parent->type);
    if (access.base)
        access.offset += field->offset / 8;
    access.access = access_node(ml, field->type);
    return access;
}

TbaaAccess tbaa_of_vtable_pointer(ModuleLowering *ml) {
    if (!ml->options->strict_aliasing)
        return untagged;
    return (TbaaAccess){.access = child_node(ml, "vtable pointer", cache_of(ml)->root)};
}

TbaaAccess tbaa_of_part(ModuleLowering *ml, TbaaAccess whole, const Type *part) {
    return whole.may_alias ? whole : tbaa_of_type(ml, part);
}

static LLVMMetadataRef scalar_tag(ModuleLowering *ml, LLVMMetadataRef node) {
    return triple(ml, node, node, 0);
}

void tbaa_tag(ModuleLowering *ml, LLVMValueRef load_or_store, TbaaAccess access) {
    if (!ml->options->strict_aliasing || (!access.access && !access.may_alias))
        return;
    LLVMMetadataRef tag = access.may_alias ? scalar_tag(ml, cache_of(ml)->character)
                          : access.base    ? triple(ml, access.base, access.access, access.offset)
                                           : scalar_tag(ml, access.access);
    ir_set_metadata(ml->ir, load_or_store, "tbaa", tag);
}

/* --- Copies of aggregates: the offset, size and tag of each part --- */

static void add_part(ModuleLowering *ml, IrMetadataVec *parts, uint64_t offset, uint64_t size,
                     LLVMMetadataRef node) {
    vec_push(ml->arena, parts, number(ml, offset));
    vec_push(ml->arena, parts, number(ml, size));
    vec_push(ml->arena, parts, scalar_tag(ml, node));
}

/* Returns false if the type has a part of unknown size. */
static bool list_parts(ModuleLowering *ml, IrMetadataVec *parts, const Type *type, uint64_t offset,
                       bool is_aliased) {
    LLVMMetadataRef character = cache_of(ml)->character;
    is_aliased |= may_alias(type);
    if (type->kind != TYPE_RECORD || type->record->is_union) {
        add_part(ml, parts, offset, type->size, is_aliased ? character : type_node(ml, type));
        return true;
    }
    if (type->record->has_flexible_array)
        return false;
    for (size_t i = 0; i < type->record->fields.count; i++) {
        const FieldDecl *field = type->record->fields.items[i];
        if (field->is_base)
            return false;
        if (field_takes_no_room(field))
            continue;
        const FieldLayout *layout = field_layout(ml, field);
        if (!field->is_bit_field) {
            if (!list_parts(ml, parts, field->type, offset + layout->offset, is_aliased))
                return false;
        } else if (layout->bits.offset == 0) {
            add_part(ml, parts, offset + layout->offset, layout->bits.storage_width / 8, character);
        }
    }
    return true;
}

void tbaa_tag_copy(ModuleLowering *ml, LLVMValueRef memcpy_call, const Type *type) {
    IrMetadataVec parts = {0};
    if (ml->options->strict_aliasing && list_parts(ml, &parts, type, 0, false))
        ir_set_metadata(ml->ir, memcpy_call, "tbaa.struct",
                        ir_metadata_node(ml->ir, parts.items, parts.count));
}

void tbaa_finish_module(ModuleLowering *ml) {
    if (!ml->options->strict_aliasing || ml->edition->omits_errno_aliasing)
        return;
    LLVMMetadataRef integer = type_node(ml, type_builtin(ml->unit->types, TYPE_INT));
    LLVMMetadataRef base =
        ml->edition->gives_errno_a_struct ? child_node(ml, "__libc_errno", integer) : integer;
    ir_add_named_metadata(ml->ir, "llvm.errno.tbaa", triple(ml, base, integer, 0));
}
