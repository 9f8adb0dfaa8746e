/* The lives of C++ objects: construction, temporaries and destruction. An array is built from its
 * first element on, under a cleanup that destroys the finished ones if an exception passes. */
#include "lower/abi/attributes.h"
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/call.h"
#include "lower/cxx.h"
#include "lower/expr/parts.h"
#include "lower/local.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "tree/evaluate.h"
#include "tree/walk.h"

void cxx_require_abi(ModuleLowering *ml) {
    if (target_is_msvc(&ml->options->target))
        refuse(ml, NO_LOC, "C++ references, classes and initialisers in Microsoft's C++ ABI");
    if (ml->edition->typed_pointers)
        refuse(ml, NO_LOC, "C++ references, classes and initialisers in edition %s",
               ml->edition->name);
}

uint64_t cxx_least_size(const Type *type) {
    const ClassInfo *info = type->kind == TYPE_RECORD ? type->record->cxx : NULL;
    if (!info || info->is_final || type->record->is_union || !type->size)
        return type->size;
    return info->data_size ? info->data_size : 1;
}

void cxx_mark_reference_load(Lowering *lw, IrValue load, const Type *reference) {
    if (reference->reference)
        cxx_require_abi(lw->module);
    if (!type_is_complete(reference->pointee) || lw->edition->omits_reference_metadata)
        return;
    ir_set_metadata(lw->ir, load.ref, "nonnull", NULL);
    unsigned alignment = pointee_alignment(lw->module, reference->pointee);
    if (alignment > 1 && reference->pointee->kind != TYPE_FUNCTION)
        ir_set_metadata(
            lw->ir, load.ref, "align",
            ir_metadata_node(lw->ir, IR_METADATA(ir_metadata_int(lw->ir->i64, alignment))));
}

void cxx_call_structor(Lowering *lw, const FunctionDecl *function, Address object,
                       const ExprVec *arguments) {
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(object.pointer), function->params.items[0]->type);
    if (arguments)
        call_lower_arguments(lw, &args, (const Expr *const *)arguments->items, arguments->count);
    cxx_call_structor_with(lw, function, &args);
}

void cxx_call_structor_with(Lowering *lw, const FunctionDecl *function, const CallArgs *args) {
    attributes_of_function(lw->module, function); /* which refuses those that we lack */
    if (cxx_construct_in_place(lw, function, args))
        return;
    const FunctionType *type = &function->type->function;
    SignatureRequest variadic = {
        .result = type->result, .is_variadic = true, .fixed_count = type->param_count};
    call_emit(lw,
              &(Call){.signature = type->is_variadic ? signature_of_call(lw->module, variadic, args)
                                                     : signature_of_function(lw->module, function),
                      .callee = symbol_of_function(lw->module, function),
                      .function = function,
                      .args = args},
              NULL);
}

/* --- Construction --- */

static Reason unfinished_array(void) {
    return BECAUSE(SPEC_EXCEPTIONS, "an element of an array whose construction throws");
}

static void guard_elements(Lowering *lw, Address begin, IrValue end, const Type *element) {
    if (lw->options->exceptions && destroyer_of(element) &&
        (destroy_paths(lw, element) & ON_UNWIND))
        cleanup_push_temporary(
            lw, destroy_range_cleanup(ON_UNWIND, begin, end, element, unfinished_array()));
}

void cxx_construct_elements(Lowering *lw, const Expr *construction, Address begin, IrValue count) {
    IrBuilder *b = lw->b;
    const Type *element = type_base_element(construction->type);
    if (ir_is_null(count))
        return;
    LLVMValueRef skip = NULL;
    if (!ir_is_constant(count)) {
        IrBlock start = ir_new_block(b, "new.ctorloop");
        skip = ir_cond_br(b, ir_test_null(b, count, "isempty"), start, start);
        ir_enter_block(b, start);
    }
    IrValue end =
        ir_gep(b, IR_GEP_INBOUNDS, begin.element, begin.pointer, &count, 1, "arrayctor.end");
    IrBlock entry = b->block, loop = ir_new_block(b, "arrayctor.loop");
    ir_enter_block(b, loop);
    Address current = {ir_phi(b, begin.pointer.type, "arrayctor.cur"), begin.element,
                       ir_alignment_at(begin.alignment, element->size)};
    ir_add_incoming(current.pointer, begin.pointer, entry);
    if (construction->construct.zeroes)
        zero_fill(lw, current, element);
    CleanupScope scope = scope_enter(lw);
    guard_elements(lw, begin, current.pointer, element);
    if (construction->construct.constructor)
        cxx_call_structor(lw, construction->construct.constructor, current,
                          &construction->construct.args);
    scope_exit(lw, &scope);
    IrValue next = ir_advance(b, current, 1, "arrayctor.next").pointer;
    ir_add_incoming(current.pointer, next, b->block);
    IrValue is_done = ir_icmp(b, LLVMIntEQ, next, end, "arrayctor.done");
    IrBlock done = ir_new_block(b, "arrayctor.cont");
    ir_cond_br(b, is_done, done, loop);
    if (skip)
        LLVMSetSuccessor(skip, 0, done);
    ir_enter_block(b, done);
}

void cxx_lower_construction(Lowering *lw, const Expr *construction, Slot slot) {
    const FunctionDecl *constructor = construction->construct.constructor;
    const Type *type = construction->type;
    if (construction->construct.zeroes && !slot.is_zeroed && !type_is_array(type))
        zero_fill(lw, slot.address, type);
    if (!constructor)
        return;
    if (type_is_array(type)) {
        IrValue count = array_flatten(lw, &slot.address, &type);
        cxx_construct_elements(lw, construction, slot.address, count);
        return;
    }
    cxx_call_structor(lw, slot.is_base ? cxx_base_variant(lw->module, constructor) : constructor,
                      slot.address, &construction->construct.args);
}

/* `whole` is the first element of the outermost array, or none if this is that array. */
static void copy_elements(Lowering *lw, const Expr *copy, Address array, Address whole) {
    IrBuilder *b = lw->b;
    const Type *element = copy->type->element;
    const Expr *value = copy->array_copy.element;
    bind_opaque_value(lw, copy->array_copy.source);
    if (!copy->type->count)
        return;
    Address begin = ir_element(b, array, 0, "arrayinit.begin");
    if (!whole.pointer.ref)
        whole = begin;
    IrBlock entry = b->block, body = ir_new_block(b, "arrayinit.body");
    ir_enter_block(b, body);
    IrValue index = ir_phi(b, lw->ir->intptr, "arrayinit.index");
    ir_add_incoming(index, ir_const_null(index.type), entry);
    Address current = {ir_gep(b, IR_GEP_INBOUNDS, begin.element, begin.pointer, &index, 1, ""),
                       begin.element, ir_alignment_at(array.alignment, element->size)};
    ScopeDepth depth = cleanup_depth(lw);
    if (value->kind != EXPR_ARRAY_COPY)
        guard_elements(lw, (Address){whole.pointer, current.element, current.alignment},
                       current.pointer, element);
    CleanupScope scope = scope_enter(lw);
    bind_opaque_rvalue(lw, copy->array_copy.index, rvalue_scalar(index));
    if (value->kind == EXPR_ARRAY_COPY)
        copy_elements(lw, value, current, whole);
    else
        initialize_object(lw, value, NULL, lvalue_at(lw, current, element));
    scope_exit(lw, &scope);
    IrValue next =
        ir_binary(b, LLVMAdd, IR_NUW, index, ir_const_int(index.type, 1), "arrayinit.next");
    ir_add_incoming(index, next, b->block);
    IrValue is_done = ir_icmp(
        b, LLVMIntEQ, next, ir_const_int(index.type, (int64_t)copy->type->count), "arrayinit.done");
    IrBlock done = ir_new_block(b, "arrayinit.end");
    ir_cond_br(b, is_done, done, body);
    ir_enter_block(b, done);
    if (cleanup_depth(lw) > depth)
        cleanup_pop(lw);
}

void cxx_copy_array(Lowering *lw, const Expr *copy, Slot slot) {
    copy_elements(lw, copy, slot.address, NO_ADDRESS);
}

/* The library's class holds the first element, and then their number or their end. */
void cxx_lower_list_of_array(Lowering *lw, const Expr *list, Slot slot) {
    const FieldVec *fields = &list->type->record->fields;
    LValue array = lower_lvalue(lw, list->operand);
    if (!slot.address.pointer.ref)
        slot = temporary_slot(lw, list->type, "agg.tmp.ensured");
    LValue whole = lvalue_at(lw, slot.address, list->type);
    store_scalar(lw, array.address.pointer, lvalue_field(lw, whole, fields->items[0]));
    LValue extent = lvalue_field(lw, whole, fields->items[1]);
    IrValue count = ir_const_int(lw->ir->intptr, (int64_t)list->operand->type->count);
    if (type_is_pointer(extent.type))
        count = ir_gep(lw->b, IR_GEP_INBOUNDS, array.address.element, array.address.pointer,
                       IR_VALUES(ir_const_null(count.type), count), "arrayend");
    store_scalar(lw, count, extent);
}

/* The library's std::strong_ordering holds the sign of the difference. */
void cxx_lower_ordering(Lowering *lw, const Expr *comparison, Slot slot) {
    const FieldDecl *field = comparison->type->record->fields.items[0];
    const IrType *type = lower_type(lw->module, field->type);
    IrValue left = lower_scalar(lw, comparison->binary.left);
    IrValue right = lower_scalar(lw, comparison->binary.right);
    IrValue is_less =
        ir_icmp(lw->b, type_is_signed(comparison->binary.left->type) ? LLVMIntSLT : LLVMIntULT,
                left, right, "cmp.lt");
    IrValue sign = ir_select(lw->b, is_less, ir_const_ones(type), ir_const_int(type, 1), "sel.lt");
    sign = ir_select(lw->b, ir_icmp(lw->b, LLVMIntEQ, left, right, "cmp.eq"), ir_const_null(type),
                     sign, "sel.eq");
    store_scalar(lw, sign, lvalue_field(lw, lvalue_at(lw, slot.address, comparison->type), field));
}

void cxx_copy_variable(Lowering *lw, const VarDecl *variable, Address to, Address from) {
    bind_opaque_lvalue(
        lw, variable->copy_source,
        lvalue_at(lw, address_of_pointee(lw, from.pointer, variable->type), variable->type));
    LValue target = lvalue_at(lw, to, variable->type);
    if (expr_is_cast(variable->copy, CAST_LOAD)) /* without the tail padding */
        assign_aggregate(lw, target, lower_lvalue(lw, variable->copy->cast.operand),
                         variable->type);
    else
        lower_aggregate(lw, variable->copy, slot_for(target));
}

/* --- Destruction --- */

const FunctionDecl *cxx_destructor(ModuleLowering *ml, const Type *type) {
    if (!type->record->cxx->destructor)
        refuse(ml, NO_LOC, "the destructor of '%s', which clang has not declared",
               type->record->cxx->full_name);
    return type->record->cxx->destructor;
}

bool cxx_destructor_may_throw(ModuleLowering *ml, const Type *type) {
    return type_is_cxx_class(type) && type_is_nontrivial(type) &&
           !cxx_destructor(ml, type)->is_noexcept;
}

typedef enum {
    DESTRUCTION_EMPTY,
    DESTRUCTION_UNKNOWN,
    DESTRUCTION_READS,
    DESTRUCTION_RUNS
} Destruction;

static Destruction destruction_of(const Type *type) {
    type = type_base_element(type);
    if (!type_is_nontrivial(type))
        return DESTRUCTION_EMPTY;
    const FunctionDecl *destructor = type_is_cxx_class(type) ? type->record->cxx->destructor : NULL;
    if (!destructor || !destructor->is_constexpr || !destructor->body)
        return DESTRUCTION_RUNS;
    Destruction worst = !destructor->body->compound.body.count ? DESTRUCTION_EMPTY
                        : stmt_mentions_this(destructor->body) ? DESTRUCTION_READS
                                                               : DESTRUCTION_UNKNOWN;
    for (size_t i = 0; i < type->record->fields.count && !type->record->is_union; i++) {
        Destruction part = destruction_of(type->record->fields.items[i]->type);
        worst = part > worst ? part : worst;
    }
    return worst;
}

/* A destructor can read its object at compile time only if that is a constant. */
bool cxx_is_destroyed_when_compiled(ModuleLowering *ml, const VarDecl *variable) {
    if (ml->options->cxx_year < 2020 || variable->storage == STORAGE_PARAMETER ||
        !type_is_nontrivial(variable->type) ||
        type_is_retainable(type_base_element(variable->type)))
        return false;
    Destruction destruction = destruction_of(variable->type);
    if (variable->is_constexpr)
        return true;
    if (destruction == DESTRUCTION_UNKNOWN ||
        (destruction == DESTRUCTION_READS && variable->type->qualifiers.is_const &&
         !expr_needs_run_time(variable->init)))
        refuse(ml, variable->loc, "a constexpr destructor that clang may run as it compiles");
    return destruction == DESTRUCTION_EMPTY;
}

void cxx_destroy(Lowering *lw, Address object, const Type *type, Reason reason) {
    (void)reason;
    cxx_call_structor(lw, cxx_destructor(lw->module, type), object, NULL);
}

void cxx_call_virtual_destructor(Lowering *lw, const FunctionDecl *destructor, Address object) {
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(object.pointer), destructor->params.items[0]->type);
    call_emit(lw,
              &(Call){.signature = signature_of_function(lw->module, destructor),
                      .function = destructor,
                      .args = &args,
                      .is_virtual = true},
              NULL);
}

static void call_pseudo_destructor(Lowering *lw, const Expr *object) {
    LValue lvalue = lower_lvalue(lw, object);
    Reason reason =
        BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "the object whose pseudo-destructor is called");
    Ownership ownership = object->type->qualifiers.ownership;
    if (ownership == OWNERSHIP_WEAK)
        arc_destroy_weak(lw, lvalue.address, reason);
    else if (ownership == OWNERSHIP_STRONG)
        arc_release(lw, (Owned){ir_load(lw->b, lvalue.address, "")}, LIFETIME_PRECISE, reason);
}

/* --- Temporaries --- */

/* ARC marks no lifetime for a temporary that it manages. */
static LValue materialize_owner(Lowering *lw, const Expr *expr) {
    const VarDecl *reference = expr->extended_by;
    LValue object = lvalue_at(lw, temporary(lw, expr->type, "ref.tmp"), expr->type);
    initialize_part(
        lw, expr->operand, object,
        BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "the temporary that a reference is bound to"));
    if (!destroyer_of(expr->type))
        return object;
    Cleanup cleanup =
        destroy_cleanup_for(lw, object.address, expr->type,
                            reference ? BECAUSE_OF(reference->name, SPEC_OWNERSHIP_SEMANTICS,
                                                   "the reference's temporary as its scope ends")
                                      : BECAUSE(SPEC_OWNERSHIP_SEMANTICS,
                                                "the temporary at the end of the full expression"));
    if (cleanup.destroyer == destroy_strong_precisely &&
        !(reference && attribute_has(&reference->attributes, ATTR_PRECISE_LIFETIME)))
        cleanup.destroyer = destroy_strong_imprecisely;
    if (reference)
        cleanup_push_extended(lw, cleanup);
    else
        cleanup_push_temporary(lw, cleanup);
    return object;
}

LValue cxx_materialize_temporary(Lowering *lw, const Expr *expr) {
    const VarDecl *reference = expr->extended_by;
    if (reference && !var_has_local_storage(reference))
        return cxx_static_temporary(lw, expr);
    if (expr->type->qualifiers.ownership > OWNERSHIP_UNRETAINED)
        return materialize_owner(lw, expr);
    if (expr->operand->kind == EXPR_OPAQUE && expr->type->kind == TYPE_RECORD)
        return opaque_lvalue(lw, expr->operand);
    if (!reference)
        return materialize(lw, expr->operand);
    const Expr *value = lower_up_to_last_operand(lw, expr->operand);
    Address address = temporary(lw, expr->type, "ref.tmp");
    if (lifetime_start(lw, address))
        cleanup_push_deferred(lw, lifetime_end_cleanup(address));
    lower_into(lw, value, address);
    if (destroyer_of(expr->type))
        cleanup_push_extended(
            lw, destroy_cleanup_for(lw, address, expr->type,
                                    BECAUSE_OF(reference->name, SPEC_OWNERSHIP_SEMANTICS,
                                               "the reference's temporary as its scope ends")));
    return lvalue_at(lw, address, expr->type);
}

IrValue cxx_lower_scalar(Lowering *lw, const Expr *expr) {
    cxx_require_abi(lw->module);
    switch (expr->kind) {
    case EXPR_THIS:
        return lw->captured_this.ref && expr->type->pointee->record != lw->function->member.parent
                   ? lw->captured_this
                   : lw->this_object;
    case EXPR_THROW:
        cxx_lower_throw(lw, expr);
        ir_enter_block(lw->b, ir_new_block(lw->b, "throw.cont"));
        break;
    case EXPR_MEMBER_POINTER: return cxx_member_pointer_constant(lw->module, expr);
    case EXPR_DYNAMIC_CAST: return cxx_lower_dynamic_cast(lw, expr);
    case EXPR_TYPE_INFO: return cxx_lower_type_info(lw, expr);
    case EXPR_NEW: return cxx_lower_new(lw, expr);
    case EXPR_DELETE: cxx_lower_delete(lw, expr); break;
    case EXPR_COPY_FIELDS: cxx_copy_fields(lw, expr); break;
    default: call_pseudo_destructor(lw, expr->operand);
    }
    return NO_VALUE;
}
