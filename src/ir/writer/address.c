/* Constant addresses, folded as LLVM folded them while pointers had types:
 *
 * - A conversion to a first field or element is indexing by zeros, and any other is a bitcast.
 * - A conversion of a GEP whose indices are all zero converts its base.
 * - A GEP of a GEP is one GEP if the outer one starts with zero, or if it moves along the array
 *   that the inner one ends in by less than that array's length.
 * - An index beyond its array is carried into the index before it, unless that selects a field.
 * - A GEP that stays within its global is inbounds. */
#include "ir/writer/parts.h"

/* `base` alone if there are no indices. */
typedef struct {
    IrValue base;
    VEC(IrValue) indices;
    bool is_in_bounds;
} Path;

static bool is_gep(LLVMValueRef constant) {
    return LLVMIsAConstantExpr(constant) && LLVMGetConstOpcode(constant) == LLVMGetElementPtr;
}

static const IrType *gep_source(Writer *w, LLVMValueRef gep) {
    const IrTypeNote *note = ir_find_note(w->ir, gep);
    LLVMTypeRef actual = LLVMGetGEPSourceElementType(gep);
    if (ir_is_idle_gep(gep))
        actual = LLVMGetElementType(actual);
    return note && note->subject && note->subject->llvm == actual
               ? note->subject
               : ir_type_from_llvm(w->ir, actual);
}

/* The GEP as the lowering made it. */
static Path path_as_built(Writer *w, LLVMValueRef gep) {
    Path path = {.base = {LLVMGetOperand(gep, 0), ir_pointer_to(w->ir, gep_source(w, gep))},
                 .is_in_bounds = LLVMIsInBounds(gep)};
    for (int i = ir_is_idle_gep(gep) ? 2 : 1; i < LLVMGetNumOperands(gep); i++)
        vec_push(w->arena, &path.indices, at_own_type(w, LLVMGetOperand(gep, (unsigned)i)));
    return path;
}

static int64_t number_in(IrValue index) {
    return LLVMConstIntGetSExtValue(index.ref);
}

/* What the first `count` indices select. */
static const IrType *reached_by(const Path *path, size_t count) {
    const IrType *type = path->base.type->element;
    for (size_t i = 1; i < count; i++)
        type = ir_member_type(
            type, type->kind == IR_STRUCT ? (uint64_t)number_in(path->indices.items[i]) : 0);
    return type;
}

IrValue at_own_type(Writer *w, LLVMValueRef constant) {
    if (!w->dialect->typed_pointers)
        return (IrValue){constant, type_of(w, constant)};
    if (LLVMIsAGlobalValue(constant))
        return (IrValue){constant, ir_pointer_to(w->ir, symbol_contents(w, constant))};
    if (!is_gep(constant))
        return (IrValue){constant, ir_type_from_llvm(w->ir, LLVMTypeOf(constant))};
    Path path = path_as_built(w, constant);
    return (IrValue){constant, ir_pointer_to(w->ir, reached_by(&path, path.indices.count))};
}

static bool is_converted(Writer *w, IrValue value) {
    bool has_own_pointee =
        LLVMIsAGlobalValue(value.ref) || is_gep(value.ref) || LLVMIsABlockAddress(value.ref);
    return has_own_pointee && at_own_type(w, value.ref).type != value.type;
}

static IrValue add_indices(Writer *w, IrValue index, IrValue step) {
    return ir_const_int(index.type == step.type ? index.type : w->ir->i64,
                        number_in(index) + number_in(step));
}

/* Whether the index at `place` counts things of one size, and does not select a field. */
static bool is_counting(const Path *path, size_t place) {
    return ir_is_const_int(path->indices.items[place]) &&
           (!place || reached_by(path, place)->kind == IR_ARRAY);
}

static bool can_move_along(const Path *path, IrValue step) {
    size_t last = path->indices.count - 1;
    if (!ir_is_const_int(step) || !is_counting(path, last))
        return false;
    uint64_t length = last ? reached_by(path, last)->count : 0;
    return !last || (number_in(step) >= 0 && (!length || (uint64_t)number_in(step) < length));
}

static void carry_overflows(Writer *w, Path *path) {
    IrValue *indices = path->indices.items;
    for (size_t i = path->indices.count; i-- > 1;) {
        int64_t length = (int64_t)reached_by(path, i)->count;
        if (!is_counting(path, i) || !is_counting(path, i - 1) || !length ||
            number_in(indices[i]) < length)
            continue;
        IrValue carry = ir_const_int(w->ir->i64, number_in(indices[i]) / length);
        indices[i - 1] = add_indices(w, indices[i - 1], carry);
        indices[i] = ir_const_int(indices[i].type, number_in(indices[i]) % length);
    }
}

/* At most to just past its end. */
static bool stays_in_global(Writer *w, const Path *path) {
    const IrValue *indices = path->indices.items;
    if (!LLVMIsAGlobalVariable(path->base.ref) || is_converted(w, path->base) ||
        LLVMGetLinkage(path->base.ref) == LLVMExternalWeakLinkage || !ir_is_const_int(indices[0]) ||
        (uint64_t)number_in(indices[0]) > 1)
        return false;
    for (size_t i = 1; i < path->indices.count; i++) {
        uint64_t limit = ir_is_null(indices[0]) ? reached_by(path, i)->count : 1;
        if (!ir_is_const_int(indices[i]) || (limit && (uint64_t)number_in(indices[i]) >= limit))
            return false;
    }
    return true;
}

/* The conversion as indexing by zeros, or with no indices if it must be a bitcast. */
static Path path_of_conversion(Writer *w, IrValue value) {
    while (ir_is_idle_gep(value.ref))
        value.ref = LLVMGetOperand(value.ref, 0);
    Path path = {.base = at_own_type(w, value.ref), .is_in_bounds = true};
    const IrType *reached = path.base.type->element;
    IrValue zero = ir_const_null(w->ir->i32);
    vec_push(w->arena, &path.indices, zero);
    while (reached != value.type->element &&
           (reached->kind == IR_ARRAY || (reached->kind == IR_STRUCT && reached->count))) {
        reached = ir_member_type(reached, 0);
        vec_push(w->arena, &path.indices, zero);
    }
    return reached == value.type->element && path.indices.count > 1 ? path : (Path){.base = value};
}

static Path fold(Writer *w, IrValue value) {
    if (!is_derived_address(w, value))
        return (Path){.base = value};
    Path path = is_converted(w, value) ? path_of_conversion(w, value) : path_as_built(w, value.ref);
    if (!path.indices.count)
        return is_converted(w, path.base) ? path : fold(w, path.base);
    Path inner = fold(w, path.base);
    IrValue first = path.indices.items[0];
    if (inner.indices.count && (ir_is_null(first) || can_move_along(&inner, first))) {
        if (!ir_is_null(first))
            vec_last(&inner.indices) = add_indices(w, vec_last(&inner.indices), first);
        for (size_t i = 1; i < path.indices.count; i++)
            vec_push(w->arena, &inner.indices, path.indices.items[i]);
        inner.is_in_bounds &= path.is_in_bounds;
        path = inner;
    }
    carry_overflows(w, &path);
    path.is_in_bounds |= stays_in_global(w, &path);
    return path;
}

bool is_derived_address(Writer *w, IrValue constant) {
    return w->dialect->typed_pointers && (is_gep(constant.ref) || is_converted(w, constant));
}

void write_derived_address(Writer *w, IrValue constant) {
    Path path = fold(w, constant);
    if (path.indices.count) {
        put(w, path.is_in_bounds ? "getelementptr inbounds (" : "getelementptr (");
        write_type(w, path.base.type->element);
        put(w, ", ");
        write_typed_value(w, path.base);
        for (size_t i = 0; i < path.indices.count; i++) {
            put(w, ", ");
            write_typed_value(w, path.indices.items[i]);
        }
        put(w, ")");
    } else if (is_converted(w, path.base)) {
        put(w, "bitcast (");
        write_typed_value(w, at_own_type(w, path.base.ref));
        put(w, " to ");
        write_type(w, constant.type);
        put(w, ")");
    } else {
        write_value(w, path.base);
    }
}
