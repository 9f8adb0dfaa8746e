/* Conversion of the tree's types to IR types. */
#include "lower/cxx.h"
#include "lower/signature.h"
#include "lower/types/record.h"

typedef struct {
    IrType *type;
    const FieldLayout *fields; /* NULL until the body is complete */
    IrType *as_base;           /* without its tail padding, once that is needed */
} LoweredRecord;

struct TypeCache {
    Map records; /* RecordDecl -> LoweredRecord */
    Map classes; /* ClassDecl -> opaque IrType */
};

static struct TypeCache *cache_of(ModuleLowering *ml) {
    if (!ml->types)
        ml->types = ARENA_NEW(ml->arena, struct TypeCache);
    return ml->types;
}

static const char *record_ir_name(Arena *arena, const RecordDecl *record) {
    if (record->cxx)
        return arena_printf(arena, "%s.%s",
                            record->is_union                 ? "union"
                            : record->cxx->has_class_keyword ? "class"
                                                             : "struct",
                            record->cxx->qualified_name);
    const char *name = record->name ? record->name : record->typedef_name;
    return arena_printf(arena, "%s.%s", record->is_union ? "union" : "struct",
                        name ? name : "anon");
}

static LoweredRecord *lower_record(ModuleLowering *ml, const RecordDecl *record) {
    struct TypeCache *cache = cache_of(ml);
    LoweredRecord *lowered = map_get_pointer(&cache->records, record);
    if (lowered)
        return lowered;
    if (record->attributes.unsupported)
        refuse(ml, record->loc, "a record with the attribute '%s'", record->attributes.unsupported);
    if (record->unsupported)
        refuse(ml, record->loc, "%s", record->unsupported);
    if (type_is_cxx_class(record->type))
        cxx_require_abi(ml);
    lowered = ARENA_NEW(ml->arena, LoweredRecord);
    lowered->type = ir_named_struct(ml->ir, record_ir_name(ml->arena, record));
    map_put_pointer(ml->arena, &cache->records, record, lowered);
    if (record->is_complete)
        lowered->fields = record_lay_out(ml, record, lowered->type, record->size);
    return lowered;
}

const IrType *lower_base_type(ModuleLowering *ml, const RecordDecl *record) {
    LoweredRecord *lowered = lower_record(ml, record);
    if (record->cxx->data_size == record->size)
        return lowered->type;
    if (!lowered->as_base) {
        lowered->as_base = ir_named_struct(
            ml->ir, arena_printf(ml->arena, "%s.base", record_ir_name(ml->arena, record)));
        record_lay_out(ml, record, lowered->as_base, record->cxx->data_size);
    }
    return lowered->as_base;
}

const FieldLayout *field_layout(ModuleLowering *ml, const FieldDecl *field) {
    return &lower_record(ml, field->parent)->fields[field->index];
}

static bool lacks_layout(ModuleLowering *ml, const Type *type) {
    if (type->kind != TYPE_RECORD)
        return false;
    const LoweredRecord *lowered = map_get_pointer(&cache_of(ml)->records, type->record);
    return !type->record->is_complete || (lowered && !lowered->fields);
}

/* A function that passes a record of unknown layout has no IR type, and `{}` stands in. */
static const IrType *lower_function_type(ModuleLowering *ml, const FunctionType *function) {
    bool is_unknown = lacks_layout(ml, function->result);
    for (size_t i = 0; i < function->param_count; i++)
        is_unknown |= lacks_layout(ml, function->params[i].type);
    if (is_unknown)
        return ir_struct(ml->ir, &ml->ir->i8, 0, false);
    return signature_ir_type(signature_of_type(ml, function));
}

static const IrType *lower_object_type(ModuleLowering *ml, const ObjectType *object) {
    if (object->base != OBJECT_INTERFACE)
        return ml->ir->i8;
    struct TypeCache *cache = cache_of(ml);
    const IrType *type = map_get_pointer(&cache->classes, object->interface);
    if (!type) {
        type = ir_named_struct(ml->ir, "");
        map_put_pointer(ml->arena, &cache->classes, object->interface, type);
    }
    return type;
}

static const IrType *lower_pointer_type(ModuleLowering *ml, const Type *type) {
    if (!ml->ir->typed_pointers)
        return ml->ir->ptr;
    return ir_pointer_to(ml->ir, lower_memory_type(ml, type->pointee));
}

static const IrType *lower_atomic_type(ModuleLowering *ml, const Type *type) {
    Ir *ir = ml->ir;
    const IrType *value = lower_memory_type(ml, type->element);
    uint64_t padding = type->size - type->element->size;
    return padding ? ir_struct(ir, IR_TYPES(value, ir_array(ir, ir->i8, padding)), false) : value;
}

static LLVMTypeKind long_double_kind(const Target *target) {
    static const LLVMTypeKind kinds[] = {
        [LONG_DOUBLE_IS_DOUBLE] = LLVMDoubleTypeKind,
        [LONG_DOUBLE_X87] = LLVMX86_FP80TypeKind,
        [LONG_DOUBLE_QUAD] = LLVMFP128TypeKind,
    };
    return kinds[target->long_double];
}

const IrType *lower_type(ModuleLowering *ml, const Type *type) {
    Ir *ir = ml->ir;
    switch (type->kind) {
    case TYPE_VOID:
    case TYPE_SELECTOR: return ir->i8;
    case TYPE_BOOL: return ir->i1;
    case TYPE_HALF:
    case TYPE_FLOAT16: return ir_float(ir, LLVMHalfTypeKind);
    case TYPE_FLOAT: return ir_float(ir, LLVMFloatTypeKind);
    case TYPE_DOUBLE: return ir_float(ir, LLVMDoubleTypeKind);
    case TYPE_LONG_DOUBLE: return ir_float(ir, long_double_kind(&ml->options->target));
    case TYPE_ENUM: return type->element ? lower_type(ml, type->element) : ir->i32;
    case TYPE_POINTER:
    case TYPE_BLOCK_POINTER:
    case TYPE_OBJECT_POINTER: return lower_pointer_type(ml, type);
    case TYPE_OBJECT: return lower_object_type(ml, &type->object);
    case TYPE_ARRAY: return ir_array(ir, lower_memory_type(ml, type->element), type->count);
    case TYPE_INCOMPLETE_ARRAY: return ir_array(ir, lower_memory_type(ml, type->element), 0);
    case TYPE_VARIABLE_ARRAY: return lower_memory_type(ml, type->element);
    case TYPE_VECTOR:
        if (type_is_bool(type->element))
            refuse(ml, ml->loc, "a vector of _Bool");
        return ir_vector(ir, lower_type(ml, type->element), type->count);
    case TYPE_COMPLEX: {
        const IrType *part = lower_type(ml, type->element);
        return ir_struct(ir, IR_TYPES(part, part), false);
    }
    case TYPE_ATOMIC: return lower_atomic_type(ml, type);
    case TYPE_RECORD: return lower_record(ml, type->record)->type;
    case TYPE_FUNCTION: return lower_function_type(ml, &type->function);
    case TYPE_MEMBER_POINTER:
        cxx_require_abi(ml);
        return type_is_method_pointer(type) ? ir_struct(ir, IR_TYPES(ir->intptr, ir->intptr), false)
                                            : ir->intptr;
    case TYPE_UNSUPPORTED: refuse(ml, ml->loc, "the type '%s'", type->unsupported);
    default: return ir_integer(ir, (unsigned)(8 * type->size));
    }
}

const IrType *lower_memory_type(ModuleLowering *ml, const Type *type) {
    const IrType *lowered = lower_type(ml, type);
    return lowered == ml->ir->i1 ? ml->ir->i8 : lowered;
}

/* Whether an `aligned` attribute, rather than the target, gives the type its alignment. */
static bool is_alignment_demanded(const Type *type) {
    if (type->sugar.align)
        return true;
    if (type_is_array(type))
        return is_alignment_demanded(type->element);
    return type->kind == TYPE_RECORD && type->record->attributes.aligned;
}

unsigned pointee_alignment(ModuleLowering *ml, const Type *pointee) {
    if (pointee->sugar.align)
        return pointee->sugar.align;
    const Type *element = type_base_element(pointee);
    if (element->kind == TYPE_FUNCTION)
        return 4;
    if (element->kind == TYPE_OBJECT) {
        const ObjectType *object = &element->object;
        if (object->base != OBJECT_INTERFACE)
            return ml->options->target.pointer_size;
        return object->interface->align ? object->interface->align : 1;
    }
    if (!type_is_complete(element) || !element->align)
        return 1;
    unsigned limit = ml->options->max_type_align;
    return limit && element->align > limit && !is_alignment_demanded(pointee) ? limit
                                                                              : element->align;
}
