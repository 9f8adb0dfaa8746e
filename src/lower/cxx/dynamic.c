/* The conversions between classes that take code, and `typeid` (Itanium ABI, section 2.9). A null
 * pointer stays null through each. */
#include "lower/access.h"
#include "lower/cxx.h"
#include "lower/expr.h"
#include "lower/runtime_call.h"
#include "lower/types.h"

static IrValue join_with_null(Lowering *lw, IrValue value, IrBlock from, IrBlock null_from,
                              const char *name) {
    IrValue phi = ir_phi(lw->b, value.type, name);
    ir_add_incoming(phi, value, from);
    ir_add_incoming(phi, ir_const_null(value.type), null_from);
    return phi;
}

static IrValue to_base(Lowering *lw, const Expr *cast) {
    Address object = lower_pointer(lw, cast->cast.operand);
    IrBlock start = lw->b->block, present = ir_new_block(lw->b, "cast.notnull"),
            end = ir_new_block(lw->b, "cast.end");
    ir_cond_br(lw->b, ir_test_null(lw->b, object.pointer, ""), end, present);
    ir_enter_block(lw->b, present);
    IrValue base = ir_advance_bytes(lw->b, object, (int64_t)cast->cast.offset, "add.ptr").pointer;
    ir_enter_block(lw->b, end);
    return join_with_null(lw, base, present, start, "cast.result");
}

static IrValue to_derived(Lowering *lw, const Expr *cast) {
    Address object = lower_pointer(lw, cast->cast.operand);
    int64_t offset = -(int64_t)cast->cast.offset;
    if (!offset || !cast->cast.may_be_null)
        return offset ? ir_advance_bytes(lw->b, object, offset, "sub.ptr").pointer : object.pointer;
    IrBlock absent = ir_new_block(lw->b, "cast.null"),
            present = ir_new_block(lw->b, "cast.notnull"), end = ir_new_block(lw->b, "cast.end");
    ir_cond_br(lw->b, ir_test_null(lw->b, object.pointer, ""), absent, present);
    ir_enter_block(lw->b, present);
    IrValue derived = ir_advance_bytes(lw->b, object, offset, "sub.ptr").pointer;
    ir_jump(lw->b, end);
    ir_enter_block(lw->b, absent);
    ir_enter_block(lw->b, end);
    return join_with_null(lw, derived, present, absent, "");
}

IrValue cxx_lower_class_cast(Lowering *lw, const Expr *cast) {
    return cast->cast.kind == CAST_TO_BASE ? to_base(lw, cast) : to_derived(lw, cast);
}

/* --- dynamic_cast --- */

enum { NOT_A_PUBLIC_BASE = -2, SEVERAL_PUBLIC_BASES = -3 };

/* What the runtime is told of where the source lies in the target. */
static int64_t offset_hint(const Type *target, const Type *source) {
    int64_t hint = type_same(target, source) ? 0 : NOT_A_PUBLIC_BASE;
    for (size_t i = 0; target->kind == TYPE_RECORD && i < target->record->fields.count; i++) {
        const FieldDecl *field = target->record->fields.items[i];
        int64_t inner =
            field->is_public_base ? offset_hint(field->type, source) : NOT_A_PUBLIC_BASE;
        if (inner != NOT_A_PUBLIC_BASE)
            hint = hint != NOT_A_PUBLIC_BASE || inner < 0 ? SEVERAL_PUBLIC_BASES
                                                          : inner + (int64_t)(field->offset / 8);
    }
    return hint;
}

static void throw_unless(Lowering *lw, IrValue pointer, const char *failure, const char *success,
                         const char *thrower) {
    IrBlock bad = ir_new_block(lw->b, failure), good = ir_new_block(lw->b, success);
    ir_cond_br(lw->b, ir_test_null(lw->b, pointer, ""), bad, good);
    ir_enter_block(lw->b, bad);
    IrCallee function = runtime_function(
        lw->module, thrower, ir_function_type(lw->ir, lw->ir->void_type, NULL, 0, false));
    ir_add_function_attribute(lw->ir, runtime_call_or_invoke(lw, function, NULL, 0, "").ref,
                              "noreturn");
    ir_unreachable(lw->b);
    ir_enter_block(lw->b, good);
}

/* One of the words that come before the functions in the object's vtable. */
static IrValue load_vtable_word(Lowering *lw, Address object, const IrType *type, int64_t index,
                                const char *name) {
    Address entry = ir_address_as(lw->b, cxx_load_vtable(lw, object), type);
    entry.pointer = ir_gep(lw->b, IR_GEP_INBOUNDS, type, entry.pointer,
                           IR_VALUES(ir_const_int(lw->ir->i64, index)), "");
    return ir_load(lw->b, entry, name);
}

static IrValue whole_object(Lowering *lw, Address object) {
    IrValue offset = load_vtable_word(lw, object, lw->ir->intptr, -2, "offset.to.top");
    return ir_gep(lw->b, IR_GEP_INBOUNDS, lw->ir->i8, object.pointer, &offset, 1, "");
}

static IrValue search_for_class(Lowering *lw, Address object, const Type *from, const Type *to) {
    Ir *ir = lw->ir;
    if (to->record->cxx->is_final && is_optimizing(lw->module))
        refuse(lw->module, NO_LOC, "an optimised dynamic_cast to a final class");
    IrValue source = cxx_type_info(lw->module, from), target = cxx_type_info(lw->module, to);
    IrCallee search = runtime_function(
        lw->module, "__dynamic_cast",
        ir_function_type(ir, ir->ptr, IR_TYPES(ir->ptr, ir->ptr, ir->ptr, ir->intptr), false));
    ir_add_function_attribute(ir, search.pointer.ref, "nounwind");
    ir_add_function_attribute(ir, search.pointer.ref, "willreturn");
    ir_add_attribute(search.pointer.ref, IR_FUNCTION_ATTRIBUTES,
                     ir_attribute(ir, "memory", IR_MEMORY_READ_ALL));
    return runtime_call_nounwind(
        lw, search,
        IR_VALUES(object.pointer, source, target, ir_const_int(ir->intptr, offset_hint(to, from))),
        "");
}

IrValue cxx_lower_dynamic_cast(Lowering *lw, const Expr *expr) {
    const Type *from = expr->operand->type->pointee->unqualified,
               *to = expr->type->pointee->unqualified;
    if (from->record->cxx->is_final)
        refuse(lw->module, expr->loc, "a dynamic_cast from a final class");
    Address object = lower_pointer(lw, expr->operand);
    if (expr->type->reference) {
        IrValue found = search_for_class(lw, object, from, to);
        throw_unless(lw, found, "dynamic_cast.bad_cast", "dynamic_cast.end", "__cxa_bad_cast");
        return found;
    }
    IrBlock end = ir_new_block(lw->b, "dynamic_cast.end"),
            absent = ir_new_block(lw->b, "dynamic_cast.null"),
            present = ir_new_block(lw->b, "dynamic_cast.notnull");
    ir_cond_br(lw->b, ir_test_null(lw->b, object.pointer, ""), absent, present);
    ir_enter_block(lw->b, present);
    IrValue found =
        type_is_void(to) ? whole_object(lw, object) : search_for_class(lw, object, from, to);
    ir_jump(lw->b, end);
    ir_enter_block(lw->b, absent);
    ir_enter_block(lw->b, end);
    return join_with_null(lw, found, present, absent, "");
}

/* --- typeid --- */

IrValue cxx_lower_type_info(Lowering *lw, const Expr *expr) {
    const Expr *named = expr->type_info.object;
    if (!named)
        return cxx_static_type_info(lw->module, expr);
    bool is_pointee = named->kind == EXPR_UNARY && !named->unary.operand->type->reference;
    if (named->kind != EXPR_UNARY && named->kind != EXPR_MEMBER)
        refuse(lw->module, expr->loc, "a typeid of this expression");
    Address object = lower_lvalue(lw, named).address;
    if (is_pointee)
        throw_unless(lw, object.pointer, "typeid.bad_typeid", "typeid.end", "__cxa_bad_typeid");
    return load_vtable_word(lw, object, lw->ir->ptr, -1, "");
}
