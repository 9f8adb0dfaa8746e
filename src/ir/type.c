#include "ir/type.h"

#include "options/edition.h"

#include <string.h>

static LLVMTypeRef *llvm_types(Ir *ir, const IrType *const *types, size_t count) {
    LLVMTypeRef *refs = ARENA_ARRAY(ir->arena, LLVMTypeRef, count);
    for (size_t i = 0; i < count; i++)
        refs[i] = types[i]->llvm;
    return refs;
}

static LLVMTypeRef make_llvm_type(Ir *ir, const IrType *type) {
    unsigned count = (unsigned)type->count;
    switch (type->kind) {
    case IR_VOID: return LLVMVoidTypeInContext(ir->context);
    case IR_TOKEN: return LLVMTokenTypeInContext(ir->context);
    case IR_INTEGER: return LLVMIntTypeInContext(ir->context, count);
    case IR_POINTER: return LLVMPointerTypeInContext(ir->context, 0);
    case IR_ARRAY: return LLVMArrayType2(type->element->llvm, type->count);
    case IR_VECTOR: return LLVMVectorType(type->element->llvm, count);
    case IR_STRUCT:
        return LLVMStructTypeInContext(ir->context, llvm_types(ir, type->members, count), count,
                                       type->is_packed);
    case IR_FUNCTION:
        return LLVMFunctionType(type->element->llvm, llvm_types(ir, type->members, count), count,
                                type->is_variadic);
    case IR_FLOAT: break;
    }
    return type->llvm;
}

static const IrType *intern(Ir *ir, IrType shape) {
    enum { HEADER_WORDS = 4, SMALL_WORDS = 32 };
    bool has_members = shape.kind == IR_STRUCT || shape.kind == IR_FUNCTION;
    size_t member_count = has_members ? shape.count : 0, words = HEADER_WORDS + member_count;
    uint64_t small[SMALL_WORDS];
    uint64_t *key = words <= SMALL_WORDS ? small : ARENA_ARRAY(ir->arena, uint64_t, words);
    key[0] = (uint64_t)shape.kind << 2 | (uint64_t)shape.is_packed << 1 | shape.is_variadic;
    key[1] = (uintptr_t)shape.element;
    key[2] = shape.count;
    key[3] = (uintptr_t)shape.llvm;
    for (size_t i = 0; i < member_count; i++)
        key[HEADER_WORDS + i] = (uintptr_t)shape.members[i];

    IrType *type = map_get_bytes(&ir->types, key, words * sizeof *key);
    if (type)
        return type;
    type = arena_copy(ir->arena, &shape, sizeof shape);
    if (has_members)
        type->members = arena_copy(ir->arena, shape.members, member_count * sizeof *shape.members);
    type->llvm = make_llvm_type(ir, type);
    map_put_bytes(ir->arena, &ir->types, key, words * sizeof *key, type);
    return type;
}

Ir *ir_create(Arena *arena, LLVMModuleRef module, const Edition *edition) {
    Ir *ir = ARENA_BOX(arena, Ir, .arena = arena, .context = LLVMGetModuleContext(module),
                       .module = module, .layout = LLVMGetModuleDataLayout(module),
                       .edition = edition, .typed_pointers = edition->typed_pointers);
    ir->void_type = intern(ir, (IrType){.kind = IR_VOID});
    ir->token = intern(ir, (IrType){.kind = IR_TOKEN});
    ir->i1 = ir_integer(ir, 1);
    ir->i8 = ir_integer(ir, 8);
    ir->i16 = ir_integer(ir, 16);
    ir->i32 = ir_integer(ir, 32);
    ir->i64 = ir_integer(ir, 64);
    ir->ptr = intern(ir, (IrType){.kind = IR_POINTER, .element = ir->i8});
    ir->ptr_ptr = ir_pointer_to(ir, ir->ptr);
    ir->intptr = ir_integer(ir, 8 * LLVMPointerSize(ir->layout));
    ir->first_global = LLVMAddGlobal(module, ir->i8->llvm, "");
    return ir;
}

const IrType *ir_integer(Ir *ir, unsigned bits) {
    return intern(ir, (IrType){.kind = IR_INTEGER, .count = bits});
}

const IrType *ir_float(Ir *ir, LLVMTypeKind kind) {
    LLVMTypeRef llvm = kind == LLVMHalfTypeKind       ? LLVMHalfTypeInContext(ir->context)
                       : kind == LLVMBFloatTypeKind   ? LLVMBFloatTypeInContext(ir->context)
                       : kind == LLVMFloatTypeKind    ? LLVMFloatTypeInContext(ir->context)
                       : kind == LLVMX86_FP80TypeKind ? LLVMX86FP80TypeInContext(ir->context)
                       : kind == LLVMFP128TypeKind    ? LLVMFP128TypeInContext(ir->context)
                                                      : LLVMDoubleTypeInContext(ir->context);
    return intern(
        ir,
        (IrType){.kind = IR_FLOAT, .llvm = llvm, .count = LLVMSizeOfTypeInBits(ir->layout, llvm)});
}

const IrType *ir_pointer_to(Ir *ir, const IrType *pointee) {
    if (!ir->typed_pointers || pointee->kind == IR_VOID)
        return ir->ptr;
    return intern(ir, (IrType){.kind = IR_POINTER, .element = pointee});
}

const IrType *ir_array(Ir *ir, const IrType *element, uint64_t count) {
    return intern(ir, (IrType){.kind = IR_ARRAY, .element = element, .count = count});
}

const IrType *ir_vector(Ir *ir, const IrType *element, uint64_t count) {
    return intern(ir, (IrType){.kind = IR_VECTOR, .element = element, .count = count});
}

const IrType *ir_struct(Ir *ir, const IrType *const *fields, size_t count, bool is_packed) {
    return intern(ir, (IrType){.kind = IR_STRUCT,
                               .members = fields,
                               .count = count,
                               .is_packed = is_packed,
                               .has_body = true});
}

const IrType *ir_function_type(Ir *ir, const IrType *result, const IrType *const *parameters,
                               size_t count, bool is_variadic) {
    return intern(ir, (IrType){.kind = IR_FUNCTION,
                               .element = result,
                               .members = parameters,
                               .count = count,
                               .is_variadic = is_variadic});
}

IrType *ir_named_struct(Ir *ir, const char *name) {
    IrType *type = ARENA_BOX(ir->arena, IrType, .kind = IR_STRUCT, .is_named = true,
                             .llvm = LLVMStructCreateNamed(ir->context, name));
    map_put_pointer(ir->arena, &ir->named_structs, type->llvm, type);
    return type;
}

void ir_set_body(Ir *ir, IrType *named, const IrType *const *fields, size_t count, bool is_packed) {
    named->members = arena_copy(ir->arena, fields, count * sizeof *fields);
    named->count = count;
    named->is_packed = is_packed;
    named->has_body = true;
    LLVMStructSetBody(named->llvm, llvm_types(ir, fields, count), (unsigned)count, is_packed);
}

static const IrType **members_from_llvm(Ir *ir, LLVMTypeRef type, unsigned count,
                                        void (*list)(LLVMTypeRef, LLVMTypeRef *)) {
    LLVMTypeRef *refs = ARENA_ARRAY(ir->arena, LLVMTypeRef, count);
    const IrType **members = ARENA_ARRAY(ir->arena, const IrType *, count);
    list(type, refs);
    for (unsigned i = 0; i < count; i++)
        members[i] = ir_type_from_llvm(ir, refs[i]);
    return members;
}

const IrType *ir_type_from_llvm(Ir *ir, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    switch (kind) {
    case LLVMVoidTypeKind: return ir->void_type;
    case LLVMPointerTypeKind: return ir->ptr;
    case LLVMIntegerTypeKind: return ir_integer(ir, LLVMGetIntTypeWidth(type));
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
    case LLVMX86_FP80TypeKind:
    case LLVMFP128TypeKind: return ir_float(ir, kind);
    case LLVMArrayTypeKind:
        return ir_array(ir, ir_type_from_llvm(ir, LLVMGetElementType(type)),
                        LLVMGetArrayLength2(type));
    case LLVMVectorTypeKind:
        return ir_vector(ir, ir_type_from_llvm(ir, LLVMGetElementType(type)),
                         LLVMGetVectorSize(type));
    case LLVMStructTypeKind: {
        const IrType *named = map_get_pointer(&ir->named_structs, type);
        if (named)
            return named;
        unsigned count = LLVMCountStructElementTypes(type);
        return ir_struct(ir, members_from_llvm(ir, type, count, LLVMGetStructElementTypes), count,
                         LLVMIsPackedStruct(type));
    }
    case LLVMFunctionTypeKind: {
        unsigned count = LLVMCountParamTypes(type);
        return ir_function_type(ir, ir_type_from_llvm(ir, LLVMGetReturnType(type)),
                                members_from_llvm(ir, type, count, LLVMGetParamTypes), count,
                                LLVMIsFunctionVarArg(type));
    }
    default: return ir->token;
    }
}

const IrType *ir_member_type(const IrType *aggregate, uint64_t index) {
    return aggregate->kind == IR_STRUCT ? aggregate->members[index] : aggregate->element;
}

uint64_t ir_size_of(const Ir *ir, const IrType *type) {
    return LLVMABISizeOfType(ir->layout, type->llvm);
}

uint64_t ir_store_size_of(const Ir *ir, const IrType *type) {
    return LLVMStoreSizeOfType(ir->layout, type->llvm);
}

unsigned ir_alignment_of(const Ir *ir, const IrType *type) {
    return LLVMABIAlignmentOfType(ir->layout, type->llvm);
}

unsigned ir_preferred_alignment_of(const Ir *ir, const IrType *type) {
    return LLVMPreferredAlignmentOfType(ir->layout, type->llvm);
}

uint64_t ir_field_offset(const Ir *ir, const IrType *record, unsigned index) {
    return LLVMOffsetOfElement(ir->layout, record->llvm, index);
}

LLVMValueRef *ir_value_refs(Ir *ir, const IrValue *values, size_t count) {
    LLVMValueRef *refs = ARENA_ARRAY(ir->arena, LLVMValueRef, count);
    for (size_t i = 0; i < count; i++)
        refs[i] = values[i].ref;
    return refs;
}

void ir_note(Ir *ir, IrValue value, const IrType *subject, const IrValue *operands, size_t count) {
    if (!ir->typed_pointers)
        return;
    const IrType **types = ARENA_ARRAY(ir->arena, const IrType *, count);
    for (size_t i = 0; i < count; i++)
        types[i] = operands[i].type;
    map_put_pointer(ir->arena, &ir->notes, value.ref,
                    ARENA_BOX(ir->arena, IrTypeNote, value.type, subject, types, count, false,
                              LLVMGetValueKind(value.ref)));
}

/* A constant may lie where an erased instruction or global did, and must not get its note. */
IrTypeNote *ir_find_note(const Ir *ir, LLVMValueRef value) {
    IrTypeNote *note = map_get_pointer(&ir->notes, value);
    return note && note->kind == LLVMGetValueKind(value) ? note : NULL;
}

void ir_note_unstated_alignment(Ir *ir, LLVMValueRef instruction) {
    IrTypeNote *note = ir_find_note(ir, instruction);
    if (note)
        note->is_alignment_unstated = true;
}
