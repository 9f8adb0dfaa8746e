/* The bodies of member functions. A constructor or destructor has two symbols. That for a base
 * subobject does the work, and that for a complete object calls it, as no class has virtual bases:
 *
 *     constructor    each initialiser in turn, guarded once it is done; then the body
 *     destructor     a cleanup for each base and field, so that they end in reverse; then the body
 */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/call.h"
#include "lower/cxx.h"
#include "lower/expr.h"
#include "lower/local.h"
#include "lower/stmt.h"
#include "lower/symbol.h"
#include "lower/types.h"

const FunctionDecl *cxx_base_variant(ModuleLowering *ml, const FunctionDecl *structor) {
    FunctionDecl *variant = map_get_pointer(&ml->base_variants, structor);
    if (!variant) {
        variant = arena_copy(ml->arena, structor, sizeof *structor);
        variant->symbol = structor->member.base_symbol;
        variant->member.is_base_variant = true;
        map_put_pointer(ml->arena, &ml->base_variants, structor, variant);
    }
    return variant;
}

static LValue object_at(Lowering *lw, IrValue pointer) {
    const Type *type = lw->function->member.parent->type;
    return lvalue_at(lw, address_of_pointee(lw, pointer, type), type);
}

static LValue own_part(Lowering *lw, const FieldDecl *field) {
    LValue object = object_at(lw, lw->this_object);
    if (!field || !field->is_base)
        return field ? lvalue_field(lw, object, field) : object;
    Address base = field->offset
                       ? ir_advance_bytes(lw->b, object.address, (int64_t)field->offset / 8, "")
                       : object.address;
    return lvalue_at(lw, ir_address_as(lw->b, base, lower_memory_type(lw->module, field->type)),
                     field->type);
}

void cxx_copy_fields(Lowering *lw, const Expr *copy) {
    const FieldDecl *first = copy->fields.first, *last = copy->fields.last;
    Address target = own_part(lw, first).address;
    IrValue other = ir_load(lw->b, local_address(lw, lw->function->params.items[1]), "");
    Address source = lvalue_field(lw, object_at(lw, other), first).address;
    if (first == last) {
        copy_aggregate(lw, lvalue_at(lw, target, first->type), lvalue_at(lw, source, first->type),
                       first->type, first->type->qualifiers.is_volatile);
        return;
    }
    uint64_t last_size =
        last->type->kind == TYPE_RECORD ? last->type->record->cxx->data_size : last->type->size;
    uint64_t size = ((last->offset - first->offset) / 8) + last_size;
    ir_memcpy(lw->b, target, source, ir_const_int(lw->ir->i64, (int64_t)size), false);
}

/* --- Destruction of the parts --- */

static void destroy_part(Lowering *lw, const Cleanup *cleanup) {
    const FieldDecl *field = cleanup->data;
    Address address = own_part(lw, field).address;
    if (field && !field->is_base) {
        Cleanup destroy = destroy_cleanup_for(lw, address, field->type, cleanup->reason);
        destroy.is_unwinding = cleanup->is_unwinding;
        destroy.emit(lw, &destroy);
        return;
    }
    const FunctionDecl *destructor = cxx_destructor(lw->module, cleanup->type);
    bool is_base = field || lw->function->member.is_base_variant;
    cxx_call_structor(lw, is_base ? cxx_base_variant(lw->module, destructor) : destructor, address,
                      NULL);
}

static void push_part(Lowering *lw, const FieldDecl *field, const Type *type, CleanupPaths paths) {
    cleanup_push(lw, (Cleanup){.emit = destroy_part,
                               .paths = paths,
                               .data = field,
                               .type = type,
                               .reason = BECAUSE_OF(field ? field->name : NULL, SPEC_STRUCT_FIELDS,
                                                    "a member of the object being destroyed")});
}

static void push_destruction_of_parts(Lowering *lw) {
    const RecordDecl *record = lw->function->member.parent;
    for (size_t i = 0; i < record->fields.count && !record->is_union; i++) {
        const FieldDecl *field = record->fields.items[i];
        if (destroyer_of(field->type) && !field_is_anonymous(field))
            push_part(lw, field, field->type, destroy_paths(lw, field->type));
    }
}

/* Whether it does nothing but destroy one base, where that lets it share the base's code. */
static bool may_become_alias(const Lowering *lw) {
    const FieldVec *fields = &lw->function->member.parent->fields;
    size_t bases = 0, members = 0;
    for (size_t i = 0; i < fields->count; i++)
        *(fields->items[i]->is_base ? &bases : &members) +=
            destroyer_of(fields->items[i]->type) != NULL;
    return lw->options->constructor_aliases && is_optimizing(lw->module) &&
           !lw->function->body->compound.body.count && bases == 1 && !members;
}

/* --- Construction --- */

static RValue forward_call(Lowering *lw, const FunctionDecl *callee, IrValue object, size_t first,
                           Slot result);

/* The tail padding of a base may hold other parts, which a plain copy would overwrite. */
static void initialize_base(Lowering *lw, MemberInit init, LValue target) {
    const Expr *value =
        init.value->kind == EXPR_CLEANUPS ? init.value->cleanups.operand : init.value;
    const FunctionDecl *constructor =
        value->kind == EXPR_CONSTRUCT ? value->construct.constructor : NULL;
    if (constructor && constructor->params.count >
                           value->construct.args.count + 1) { /* inherited, so it takes ours */
        forward_call(lw, cxx_base_variant(lw->module, constructor), target.address.pointer, 1,
                     NO_SLOT);
        return;
    }
    const ClassInfo *info = target.type->record->cxx;
    if (info->data_size != target.type->size && !info->is_empty &&
        (value->kind != EXPR_CONSTRUCT || value->construct.zeroes))
        refuse(lw->module, value->loc,
               "a copy or zeroing of a C++ base class that has tail padding");
    Slot slot = slot_for(target);
    slot.is_base = init.field || lw->function->member.is_base_variant;
    lower_aggregate(lw, init.value, slot);
}

static void run_initializer(Lowering *lw, MemberInit init) {
    enter_location(lw, init.value->loc);
    if (init.value->kind == EXPR_COPY_FIELDS) {
        cxx_copy_fields(lw, init.value);
        return;
    }
    LValue target = own_part(lw, init.field);
    if (target.type->reference)
        target = lvalue_at(lw, target.address, target.type);
    bool is_member = init.field && !init.field->is_base;
    if (is_member)
        initialize_object(lw, init.value, NULL, target);
    else
        initialize_base(lw, init, target);
    if (!lw->options->exceptions || !destroyer_of(target.type) ||
        !(destroy_paths(lw, target.type) & ON_UNWIND))
        return;
    if (is_member)
        cleanup_push(
            lw, destroy_cleanup(ON_UNWIND, target.address, target.type, destroyer_of(target.type),
                                BECAUSE_OF(init.field->name, SPEC_EXCEPTIONS,
                                           "a member of an object whose constructor throws")));
    else
        push_part(lw, init.field, target.type, ON_UNWIND);
}

/* --- Functions that only call another --- */

/* What the callee consumes is given up here. */
static RValue forwarded_argument(Lowering *lw, const VarDecl *parameter) {
    Address home = local_address(lw, parameter);
    if (parameter->type->reference)
        return rvalue_scalar(ir_load(lw->b, home, ""));
    if (!lw->options->arc || !attribute_has(&parameter->attributes, ATTR_NS_CONSUMED) ||
        !type_is_retainable(parameter->type))
        return load_temporary(lw, home, parameter->type);
    IrValue object = ir_load(lw->b, home, "");
    ir_store(lw->b, ir_const_null(object.type), home);
    return rvalue_scalar(object);
}

/* Calls it on the object, with the parameters from `first` on. */
static RValue forward_call(Lowering *lw, const FunctionDecl *callee, IrValue object, size_t first,
                           Slot result) {
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(object), callee->params.items[0]->type);
    for (size_t i = first; i < lw->function->params.count; i++) {
        const VarDecl *parameter = lw->function->params.items[i];
        call_add_argument(lw, &args, forwarded_argument(lw, parameter), parameter->type);
        const ScopeDepth *cleanup = map_get_pointer(&lw->parameter_cleanups, parameter);
        if (cleanup && type_is_consumed_record(parameter->type))
            call_take_over(lw, &args, *cleanup);
    }
    return call_emit(lw,
                     &(Call){.signature = signature_of_function(lw->module, callee),
                             .callee = symbol_of_function(lw->module, callee),
                             .function = callee,
                             .args = &args,
                             .result = result},
                     NULL);
}

void cxx_lower_invoker(Lowering *lw) {
    const FunctionDecl *callee = lw->function->member.invoked;
    const Type *type = lw->result_type;
    if (type_is_aggregate(type) || callee->type->function.is_variadic)
        refuse(lw->module, NO_LOC,
               "a pointer to a C++ lambda that is variadic or returns a struct");
    RValue result = forward_call(
        lw, callee, temporary(lw, callee->member.parent->type, "unused.capture").pointer, 0,
        NO_SLOT);
    if (lw->options->arc && type_is_retainable(type))
        result.scalar = arc_reclaim_result(lw, result.scalar).value;
    if (type_is_void(type))
        jump_through_cleanups(lw, lw->return_target);
    else
        lower_return_of(lw, result, type);
}

void cxx_lower_member_body(Lowering *lw) {
    const FunctionDecl *function = lw->function;
    const MemberInfo *member = &function->member;
    lw->this_object = ir_load(lw->b, local_address(lw, function->params.items[0]), "this");
    if (member->captured_this)
        lw->captured_this = load_scalar(lw, own_part(lw, member->captured_this));
    if (member->kind == MEMBER_METHOD) {
        lower_body(lw, function->body);
        return;
    }
    if (lw->return_slot.pointer.ref)
        ir_store(lw->b, lw->this_object, lw->return_slot);
    bool delegates = member->initializers.count && !member->initializers.items[0].field;
    if (!member->is_base_variant && !delegates) {
        forward_call(lw, cxx_base_variant(lw->module, function), lw->this_object, 1, NO_SLOT);
        return;
    }
    CleanupScope scope = scope_enter(lw);
    if (member->kind == MEMBER_DESTRUCTOR && may_become_alias(lw))
        refuse(lw->module, function->loc,
               "a destructor that clang may replace with that of its base");
    if (member->kind == MEMBER_DESTRUCTOR)
        push_destruction_of_parts(lw);
    for (size_t i = 0; i < member->initializers.count; i++)
        run_initializer(lw, member->initializers.items[i]);
    lower_stmt(lw, function->body);
    scope_exit(lw, &scope);
}
