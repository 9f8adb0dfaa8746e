/* Expressions that name an object, and pointers with what is known of their target. */
#include "lower/access.h"
#include "lower/block.h"
#include "lower/builtin.h"
#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/destroy.h"
#include "lower/expr/parts.h"
#include "lower/objc.h"
#include "lower/objc/outlined_finally.h"
#include "lower/ptrauth.h"
#include "lower/symbol.h"
#include "lower/tbaa.h"
#include "lower/types.h"
#include "tree/evaluate.h"

static LValue declared_at(Lowering *lw, Address address, const Type *type) {
    LValue lvalue = lvalue_at(lw, address, type);
    lvalue.is_alignment_certain = true;
    return lvalue;
}

static Address this_threads_copy(Lowering *lw, Address variable) {
    if (lw->edition->names_thread_locals_directly)
        return variable;
    IrCallee locate = ir_intrinsic(lw->ir, "llvm.threadlocal.address", IR_TYPES(lw->ir->ptr));
    unsigned alignment = LLVMGetAlignment(variable.pointer.ref);
    variable.pointer = ir_call(lw->b, locate, &variable.pointer, 1, "");
    for (LLVMAttributeIndex index = 0; alignment && index < 2; index++)
        ir_add_attribute(variable.pointer.ref, index, ir_attribute(lw->ir, "align", alignment));
    return variable;
}

LValue lvalue_of_variable(Lowering *lw, const VarDecl *variable) {
    if (!var_has_local_storage(variable)) {
        Address address = data_address_of(lw->module, variable);
        return declared_at(lw, variable->is_thread_local ? this_threads_copy(lw, address) : address,
                           variable->type);
    }
    if (lw->block && block_find_capture(lw->block, variable))
        return declared_at(lw, block_captured_address(lw, variable), variable->type);
    if (variable->closure_field) {
        const Type *closure = variable->closure_field->parent->type;
        return lvalue_field(
            lw, lvalue_at(lw, address_of_pointee(lw, lw->this_object, closure), closure),
            variable->closure_field);
    }
    Address address = lw->finally_captures ? finally_captured_address(lw, variable) : NO_ADDRESS;
    if (address.pointer.ref)
        return declared_at(lw, address, variable->type);
    address = local_address(lw, variable);
    if (!address.pointer.ref)
        refuse(lw->module, NO_LOC, "a use of '%s' outside the code that declares it",
               variable->name);
    if (variable->is_escaping_byref)
        address = byref_forwarded_object(lw, address, variable);
    LValue lvalue = declared_at(lw, address, variable->type);
    lvalue.is_imprecise = !attribute_has(&variable->attributes, ATTR_PRECISE_LIFETIME);
    return lvalue;
}

/* &((T *)0)->field computes an offset, and points into no object. */
static bool is_based_on_null(IrValue pointer) {
    LLVMValueRef base = pointer.ref;
    while (LLVMIsAConstantExpr(base) && LLVMGetConstOpcode(base) == LLVMGetElementPtr)
        base = LLVMGetOperand(base, 0);
    return LLVMIsAConstantPointerNull(base);
}

static Address field_storage(Lowering *lw, Address record, const FieldDecl *field,
                             const FieldLayout *layout) {
    if (field->parent->is_union || (field->is_bit_field && !layout->index))
        return record;
    if (!layout->has_storage)
        return layout->offset ? ir_advance_bytes(lw->b, record, (int64_t)layout->offset, "")
                              : record;
    if (record.element->kind != IR_STRUCT || layout->index >= record.element->count)
        refuse(lw->module, NO_LOC, "an initialiser that clang stores outside its variable");
    if (!lw->options->wrapv_pointer && !is_based_on_null(record.pointer)) {
        Address address = ir_field(lw->b, record, layout->index, field->name);
        if (lw->edition->aligns_fields_by_declaration)
            address.alignment = ir_alignment_at(record.alignment, layout->offset);
        return address;
    }
    const IrType *i32 = lw->ir->i32;
    IrValue pointer =
        ir_gep(lw->b, IR_GEP_PLAIN, record.element, record.pointer,
               IR_VALUES(ir_const_int(i32, 0), ir_const_int(i32, layout->index)), field->name);
    return (Address){pointer, record.element->members[layout->index],
                     ir_alignment_at(record.alignment, layout->offset)};
}

/* Arm's ABI has a volatile bit-field accessed at the width of its declared type. */
static Address volatile_storage(Lowering *lw, Address record, const FieldLayout *layout) {
    unsigned width = layout->bits.storage_width;
    Address unit = ir_address_as(lw->b, record, ir_integer(lw->ir, width));
    return layout->offset ? ir_advance(lw->b, unit, (int64_t)(8 * layout->offset / width), "")
                          : unit;
}

LValue lvalue_field(Lowering *lw, LValue record, const FieldDecl *field) {
    ModuleLowering *ml = lw->module;
    if (field->attributes.unsupported)
        refuse(ml, NO_LOC, "the attribute '%s' of '%s'", field->attributes.unsupported,
               field->name);
    if (field->is_base) {
        Address base = field->offset ? ir_advance_bytes(lw->b, record.address,
                                                        (int64_t)field->offset / 8, "add.ptr")
                                     : record.address;
        LValue part =
            lvalue_at(lw, ir_address_as(lw->b, base, lower_memory_type(ml, field->type)),
                      type_qualified(ml->unit->types, field->type, record.type->qualifiers));
        part.is_alignment_certain = record.is_alignment_certain;
        return part;
    }
    const FieldLayout *layout = field_layout(ml, field);
    Qualifiers qualifiers = field->type->qualifiers;
    qualifiers.is_volatile |= record.type->qualifiers.is_volatile;
    LValue lvalue = {.type = type_qualified(ml->unit->types, field->type, qualifiers),
                     .is_alignment_certain = true};
    FieldLayout whole_unit;
    if (field->is_bit_field && qualifiers.is_volatile &&
        volatile_field_layout(ml, field, &whole_unit)) {
        layout = &whole_unit;
        lvalue.address = volatile_storage(lw, record.address, layout);
    } else {
        lvalue.address = field_storage(lw, record.address, field, layout);
    }
    if (field->is_bit_field) {
        lvalue.kind = LVALUE_BIT_FIELD;
        lvalue.bits = layout->bits;
    } else {
        lvalue.tbaa = tbaa_of_field(ml, record, field);
    }
    const IrType *stored = field->is_bit_field ? ir_integer(lw->ir, layout->bits.storage_width)
                                               : lower_memory_type(ml, field->type);
    lvalue.address = ir_address_as(lw->b, lvalue.address, stored);
    return lvalue;
}

static Address first_element(Lowering *lw, LValue array) {
    Address address = ir_address_as(lw->b, array.address, lower_type(lw->module, array.type));
    IrValue zero =
        ir_const_null(lw->edition->decays_arrays_with_i32 ? lw->ir->i32 : lw->ir->intptr);
    if (!type_is_variable_size(array.type))
        address.pointer = ir_gep(lw->b, IR_GEP_INBOUNDS, address.element, address.pointer,
                                 IR_VALUES(zero, zero), "arraydecay");
    return ir_address_as(lw->b, address, lower_memory_type(lw->module, array.type->element));
}

Address lower_array_decay(Lowering *lw, const Expr *array) {
    return first_element(lw, lower_lvalue(lw, array));
}

static LValue pointee_of_cast(Lowering *lw, const Expr *cast) {
    lower_cast_type(lw, cast);
    LValue lvalue = lower_pointee(lw, cast->cast.operand);
    const Type *pointee = cast->type->pointee;
    if (cast->cast.is_explicit) {
        lvalue.tbaa = tbaa_of_part(lw->module, lvalue.tbaa, pointee);
        if (!lvalue.is_alignment_certain)
            lvalue.address.alignment = pointee_alignment(lw->module, pointee);
    }
    lvalue.address = ir_address_as(lw->b, lvalue.address, lower_memory_type(lw->module, pointee));
    return lvalue;
}

static bool is_cast_of_object_pointer(const Expr *expr) {
    if (!expr_is_cast(expr, CAST_BITCAST) && !expr_is_cast(expr, CAST_NO_OP))
        return false;
    const Type *from = expr->cast.operand->type;
    return from->kind == TYPE_POINTER && !type_is_void(from->pointee);
}

LValue lower_pointee(Lowering *lw, const Expr *expr) {
    const Type *pointee = expr->type->pointee;
    LValue known;
    if (is_cast_of_object_pointer(expr)) {
        known = pointee_of_cast(lw, expr);
    } else if (expr_is_cast(expr, CAST_LVALUE_BITCAST)) {
        known = lower_pointee(lw, expr->cast.operand);
        known.tbaa = tbaa_of_part(lw->module, known.tbaa, pointee);
        known.address = ir_address_as(lw->b, known.address, lower_memory_type(lw->module, pointee));
    } else if (expr_is_cast(expr, CAST_ARRAY_DECAY)) {
        known = lower_lvalue(lw, expr->cast.operand);
        known.address = first_element(lw, known);
        known.tbaa = tbaa_of_type(lw->module, pointee);
    } else if (expr->kind == EXPR_UNARY && expr->unary.op == UNARY_ADDRESS &&
               !expr->type->reference) {
        known = lower_lvalue(lw, expr->unary.operand);
    } else {
        return lvalue_at(lw, address_of_pointee(lw, lower_scalar(lw, expr), pointee), pointee);
    }
    return (LValue){.address = known.address,
                    .type = pointee,
                    .tbaa = known.tbaa,
                    .is_alignment_certain = known.is_alignment_certain};
}

Address lower_pointer(Lowering *lw, const Expr *expr) {
    return lower_pointee(lw, expr).address;
}

/* `early` is the index if it was written first, and so has been evaluated. */
static IrValue lower_index(Lowering *lw, const Expr *index, IrValue early) {
    IrValue value = early.ref ? early : lower_scalar(lw, index);
    return ir_int_cast(lw->b, value, lw->ir->intptr, type_is_signed(index->type), "idxprom");
}

static unsigned element_alignment(unsigned array_alignment, IrValue index, const Type *element) {
    while (type_is_variable_size(element))
        element = element->element;
    uint64_t steps = ir_is_const_int(index) ? LLVMConstIntGetZExtValue(index.ref) : 1;
    return ir_alignment_at(array_alignment, steps * element->size);
}

/* The index may have moved the __block variable that the base lies in. */
static Address base_after_index(Lowering *lw, const Expr *subscript, Address base) {
    bool may_move = lw->edition->fixes.forwards_subscripts &&
                    !subscript->subscript.is_index_first &&
                    expr_has_side_effects(subscript->subscript.index);
    return may_move ? byref_follow(lw, base) : base;
}

static LValue lower_subscript(Lowering *lw, const Expr *expr) {
    const Expr *base = expr->subscript.base, *index_expr = expr->subscript.index;
    IrValue index = expr->subscript.is_index_first ? lower_scalar(lw, index_expr) : NO_VALUE;
    if (base->type->kind == TYPE_VECTOR) {
        LValue vector = lower_lvalue(lw, base);
        if (vector.kind != LVALUE_SIMPLE)
            refuse(lw->module, expr->loc, "a subscript of a swizzle");
        IrValue lane = index.ref ? index : lower_scalar(lw, index_expr);
        return (LValue){.kind = LVALUE_VECTOR_ELEMENT,
                        .address = base_after_index(lw, expr, vector.address),
                        .type = base->type,
                        .selector = lane};
    }

    const Type *element = expr->type;
    bool indexes_array =
        expr_is_cast(base, CAST_ARRAY_DECAY) && !type_is_variable_size(base->cast.operand->type);
    LValue lvalue = indexes_array ? lower_lvalue(lw, base->cast.operand) : lower_pointee(lw, base);
    index = lower_index(lw, index_expr, index);
    if (type_is_variable_size(element)) {
        IrValue count = vla_element_count(lw, &element);
        index = ir_binary(lw->b, LLVMMul, lw->options->wrapv_pointer ? IR_NO_FLAGS : IR_NSW, index,
                          count, "");
    }
    IrValue indices[] = {ir_const_null(lw->ir->intptr), index};
    Address address = base_after_index(lw, expr, lvalue.address);
    if (indexes_array) /* the array may have been completed since */
        address =
            ir_address_as(lw->b, address, lower_memory_type(lw->module, base->cast.operand->type));
    address.pointer =
        ir_gep(lw->b, gep_flags(lw, type_is_signed(index_expr->type)), address.element,
               address.pointer, indices + !indexes_array, 1 + indexes_array, "arrayidx");
    address.element = lower_memory_type(lw->module, element);
    address.alignment = element_alignment(address.alignment, index, element);
    return (LValue){.address = address,
                    .type = expr->type,
                    .tbaa = indexes_array ? tbaa_of_part(lw->module, lvalue.tbaa, element)
                                          : lvalue.tbaa,
                    .is_alignment_certain = lvalue.is_alignment_certain};
}

static LValue lower_compound_literal(Lowering *lw, const Expr *expr) {
    if (expr->compound_literal.is_file_scope)
        return declared_at(lw, data_compound_literal(lw->module, expr), expr->type);
    lower_vla_bounds(lw, expr->type);
    Address address = temporary(lw, expr->type, ".compoundliteral");
    if (type_is_retainable(expr->type) && lw->edition->fixes.initializes_scalar_literals)
        initialize_scalar(lw, expr->compound_literal.init, NULL,
                          lvalue_at(lw, address, expr->type));
    else
        lower_into(lw, expr->compound_literal.init, address);
    Reason reason =
        BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "the compound literal at the end of its scope");
    if (expr->compound_literal.is_made_strong)
        cleanup_push_extended(lw, destroy_bypassable_cleanup(lw, address, expr->type, reason));
    else if (destroyer_of(expr->type) && !lw->edition->abandons_compound_literals)
        cleanup_push_extended(lw, destroy_cleanup_for(lw, address, expr->type, reason));
    return declared_at(lw, address, expr->type);
}

/* Starting the storage's life before any condition spares its end a guard. */
static void start_temporary_lifetime(Lowering *lw, Address address, const Type *type) {
    bool hoists = is_in_conditional(lw) && !destroyer_of(type);
    IrPosition position = ir_position(lw->b);
    const Conditional *conditional = NULL;
    if (hoists) {
        ir_position_before(lw->b, conditional_branch(lw));
        conditional = conditional_exchange(lw, NULL);
    }
    if (lifetime_start(lw, address))
        cleanup_push_temporary(lw, lifetime_end_cleanup(address));
    if (hoists) {
        conditional_exchange(lw, conditional);
        ir_restore_position(lw->b, position);
    }
}

static bool leaves_in_place(const Lowering *lw) {
    return lw->edition->materializes_no_temporaries && !is_lowering_cxx(lw->module);
}

static const Expr *whole_object(const Expr *lvalue) {
    if (lvalue->kind == EXPR_OPAQUE && lvalue->is_lvalue && lvalue->opaque.source)
        lvalue = lvalue->opaque.source;
    while (lvalue->kind == EXPR_MEMBER && !lvalue->member.is_arrow && !lvalue->is_xvalue)
        lvalue = lvalue->member.base;
    return lvalue;
}

bool is_member_of_value(const Lowering *lw, const Expr *lvalue) {
    return leaves_in_place(lw) && whole_object(lvalue)->kind == EXPR_TEMPORARY;
}

bool is_expiring(const Lowering *lw, const Expr *lvalue) {
    const Expr *whole = whole_object(lvalue);
    if (lvalue->may_be_xvalue)
        refuse(lw->module, lvalue->loc,
               "a read through a cast to a C++ reference whose kind does not show");
    return (whole->kind == EXPR_TEMPORARY && !leaves_in_place(lw)) || whole->is_xvalue;
}

const Expr *lower_up_to_last_operand(Lowering *lw, const Expr *value) {
    const Expr *inner = value;
    while (expr_is_cast(inner, CAST_NO_OP) && is_lowering_cxx(lw->module))
        inner = inner->cast.operand;
    if (inner->kind != EXPR_BINARY || inner->binary.op != BINARY_COMMA || inner->is_elided_copy)
        return value;
    lower_ignored(lw, inner->binary.left);
    return lower_up_to_last_operand(lw, inner->binary.right);
}

LValue materialize(Lowering *lw, const Expr *value) {
    value = lower_up_to_last_operand(lw, value);
    Address address = temporary(lw, value->type, "ref.tmp");
    start_temporary_lifetime(lw, address, value->type);
    lower_into(lw, value, address);
    destroy_temporary_later(lw, address, value->type);
    return declared_at(lw, address, value->type);
}

/* An aggregate rvalue is given a place when a part of it is wanted. */
static LValue lower_rvalue_in_memory(Lowering *lw, const Expr *expr) {
    if (type_evaluation_kind(expr->type) != EVALUATION_AGGREGATE)
        refuse_expr(lw, expr, "an lvalue");
    if (expr->kind == EXPR_PSEUDO_OBJECT &&
        (leaves_in_place(lw) || (is_lowering_cxx(lw->module) && !type_is_nontrivial(expr->type))))
        return lower_pseudo_object_in_place(lw, expr);
    RValue value;
    bool is_choice =
        expr->kind == EXPR_CONDITIONAL && !expr->is_elided_copy; /* whose arms own it */
    if (type_is_cxx_class(expr->type) && type_is_nontrivial(expr->type) && !is_choice) {
        value = rvalue_aggregate(temporary(lw, expr->type, "temp.lvalue"));
        lower_into(lw, expr, value.address);
        destroy_temporary_later(lw, value.address, expr->type);
    } else if (expr->kind == EXPR_CALL) {
        value = lower_call(lw, expr, NO_SLOT, false);
    } else if (expr->kind == EXPR_MESSAGE) {
        value = lower_message(lw, expr, NO_SLOT, false);
    } else if (expr->kind == EXPR_STATEMENT) {
        value = lower_to_temporary(lw, expr);
    } else {
        value = lower_any(lw, expr, temporary_slot(lw, expr->type, "tmp"), false);
    }
    return declared_at(lw, value.address, expr->type);
}

/* ARC takes what such a reference names for a local variable. */
static bool is_local_reference(const Expr *pointer) {
    const Expr *name =
        pointer->type->reference && expr_is_cast(pointer, CAST_LOAD) ? pointer->cast.operand : NULL;
    return name && name->kind == EXPR_VARIABLE && !name->variable.is_captured &&
           var_has_local_storage(name->variable.decl) &&
           !attribute_has(&name->variable.decl->attributes, ATTR_PRECISE_LIFETIME);
}

static LValue lower_unary_lvalue(Lowering *lw, const Expr *expr) {
    switch (expr->unary.op) {
    case UNARY_DEREF: {
        LValue object = lower_pointee(lw, expr->unary.operand);
        object.is_imprecise = is_local_reference(expr->unary.operand);
        return object;
    }
    case UNARY_REAL:
    case UNARY_IMAG: return lower_complex_part(lw, expr);
    case UNARY_PRE_INCREMENT:
    case UNARY_PRE_DECREMENT: return lower_changed_object(lw, expr);
    default: refuse_expr(lw, expr, "an lvalue");
    }
}

static LValue lower_lvalue_with_cleanups(Lowering *lw, const Expr *expr) {
    CleanupScope scope = full_expression_enter(lw, expr);
    LValue lvalue = lower_lvalue(lw, expr->cleanups.operand);
    scope_exit_keeping(lw, &scope, &lvalue.address.pointer, 1);
    lvalue.is_imprecise = false; /* clang keeps only the address */
    return lvalue;
}

static LValue lvalue_by_kind(Lowering *lw, const Expr *expr) {
    ModuleLowering *ml = lw->module;
    switch (expr->kind) {
    case EXPR_VARIABLE: return lvalue_of_variable(lw, expr->variable.decl);
    case EXPR_FUNCTION: {
        if (expr->named_through)
            lower_ignored(lw, expr->named_through);
        Address code = {ptrauth_constant(ml, POINTER_TO_FUNCTION, symbol_of_reference(ml, expr)),
                        lower_type(ml, expr->type), 4};
        return (LValue){.address = ir_address_as(lw->b, code, code.element), .type = expr->type};
    }
    case EXPR_STRING:
    case EXPR_PREDEFINED:
    case EXPR_ENCODE: return declared_at(lw, data_string_literal(ml, lw, expr), expr->type);
    case EXPR_UNARY: return lower_unary_lvalue(lw, expr);
    case EXPR_MEMBER: {
        const Expr *base = expr->member.base;
        LValue record = expr->member.is_arrow ? lower_pointee(lw, base) : lower_lvalue(lw, base);
        return lvalue_field(lw, record, expr->member.field);
    }
    case EXPR_MEMBER_AT: return cxx_lower_member_at(lw, expr);
    case EXPR_SUBSCRIPT: return lower_subscript(lw, expr);
    case EXPR_SWIZZLE: return lower_swizzle(lw, expr);
    case EXPR_IVAR:
    case EXPR_ISA: return lower_ivar(lw, expr);
    case EXPR_COMPOUND_LITERAL: return lower_compound_literal(lw, expr);
    case EXPR_TEMPORARY:
        if (expr->is_xvalue || expr->extended_by)
            return cxx_materialize_temporary(lw, expr);
        return leaves_in_place(lw) ? lower_lvalue(lw, expr->operand)
                                   : materialize(lw, expr->operand);
    case EXPR_OPAQUE: return opaque_lvalue(lw, expr);
    case EXPR_PSEUDO_OBJECT:
        if (!expr->is_lvalue)
            break;
        return lower_pseudo_object_in_place(lw, expr);
    case EXPR_CLEANUPS: return lower_lvalue_with_cleanups(lw, expr);
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN:
        if (!expr->is_lvalue)
            break;
        return lower_changed_object(lw, expr);
    case EXPR_CONDITIONAL:
        if (!expr->is_lvalue && expr->type->kind != TYPE_FUNCTION)
            break;
        return lower_chosen_object(lw, expr);
    case EXPR_BINARY:
        if (expr->binary.op != BINARY_COMMA)
            break;
        lower_ignored(lw, expr->binary.left);
        ir_ensure_block(lw->b);
        return lower_lvalue(lw, expr->binary.right);
    case EXPR_CAST:
        if (expr->cast.kind != CAST_LOAD && expr->cast.kind != CAST_NO_OP)
            break;
        return lower_lvalue(lw, expr->cast.operand);
    default: break;
    }
    return lower_rvalue_in_memory(lw, expr);
}

LValue lower_lvalue(Lowering *lw, const Expr *expr) {
    SourceLoc outer = enter_location(lw, expr->loc);
    LValue lvalue = lvalue_by_kind(lw, expr);
    lw->module->loc = outer;
    return lvalue;
}
