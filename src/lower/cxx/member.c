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
#include "lower/stmt/variable.h"
#include "lower/symbol.h"
#include "lower/types.h"

static FunctionDecl *variant_named(ModuleLowering *ml, const FunctionDecl *structor,
                                   const char *symbol) {
    FunctionDecl *variant = map_get_pointer(&ml->variants, symbol);
    if (!variant) {
        variant = arena_copy(ml->arena, structor, sizeof *structor);
        variant->symbol = symbol;
        map_put_pointer(ml->arena, &ml->variants, symbol, variant);
    }
    return variant;
}

const FunctionDecl *cxx_base_variant(ModuleLowering *ml, const FunctionDecl *structor) {
    FunctionDecl *variant = variant_named(ml, structor, structor->member.base_symbol);
    variant->member.is_base_variant = true;
    return variant;
}

const FunctionDecl *cxx_deleting_variant(ModuleLowering *ml, const FunctionDecl *destructor) {
    FunctionDecl *variant = variant_named(ml, destructor, destructor->member.deleting_symbol);
    FunctionType type = destructor->type->function;
    type.result = type_builtin(ml->unit->types, TYPE_VOID);
    variant->type = type_function(ml->unit->types, type);
    variant->member.is_deleting_variant = true;
    return variant;
}

static LValue object_at(Lowering *lw, IrValue pointer) {
    const Type *type = lw->function->member.parent->type;
    return lvalue_at(lw, address_of_pointee(lw, pointer, type), type);
}

static bool holds(const RecordDecl *record, const FieldDecl *field) {
    for (size_t i = 0; i < record->fields.count; i++)
        if (field_is_anonymous(record->fields.items[i]) &&
            holds(record->fields.items[i]->type->record, field))
            return true;
    return field->parent == record;
}

/* Through any anonymous members. */
static LValue nested_field(Lowering *lw, LValue object, const FieldDecl *field) {
    const FieldVec *fields = &object.type->record->fields;
    for (size_t i = 0; i < fields->count; i++)
        if (field_is_anonymous(fields->items[i]) && holds(fields->items[i]->type->record, field))
            return nested_field(lw, lvalue_field(lw, object, fields->items[i]), field);
    return lvalue_field(lw, object, field);
}

LValue cxx_direct_base(Lowering *lw, LValue object, const FieldDecl *field) {
    Address base = field->offset
                       ? ir_advance_bytes(lw->b, object.address, (int64_t)field->offset / 8, "")
                       : object.address;
    return lvalue_at(lw, ir_address_as(lw->b, base, lower_memory_type(lw->module, field->type)),
                     field->type);
}

static LValue own_part(Lowering *lw, const FieldDecl *field) {
    LValue object = object_at(lw, lw->this_object);
    return field ? (field->is_base ? cxx_direct_base : nested_field)(lw, object, field) : object;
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
    uint64_t start =
        first->is_bit_field ? 8 * field_layout(lw->module, first)->offset : first->offset;
    uint64_t size =
        (last->offset + (last->is_bit_field ? last->bit_width : 8 * last_size) - start + 7) / 8;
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
        if (destroyer_of(field->type) && !(field_is_anonymous(field) && type_is_union(field->type)))
            push_part(lw, field, field->type, destroy_paths(lw, field->type));
    }
}

const FunctionDecl *cxx_equivalent_destructor(ModuleLowering *ml, const FunctionDecl *function) {
    const MemberInfo *member = &function->member;
    if (member->kind != MEMBER_DESTRUCTOR || !member->is_base_variant || !function->body ||
        function->body->compound.body.count || !ml->options->constructor_aliases ||
        !is_optimizing(ml))
        return NULL;
    const FieldDecl *only = NULL;
    for (size_t i = 0; i < member->parent->fields.count; i++) {
        const FieldDecl *field = member->parent->fields.items[i];
        if (!destroyer_of(field->type))
            continue;
        if (only || !field->is_base || field->offset)
            return NULL;
        only = field;
    }
    return only ? cxx_base_variant(ml, cxx_destructor(ml, only->type)) : NULL;
}

/* --- Construction --- */

static void call_inherited(Lowering *lw, const FunctionDecl *constructor, IrValue object) {
    if (!lw->inherited_args) {
        cxx_forward_structor(lw, constructor, object, 1);
        return;
    }
    CallArgs args = *lw->inherited_args;
    args.list.items[0] =
        (CallArg){constructor->params.items[0]->type, rvalue_scalar(object), .is_uncopied = false};
    cxx_call_structor_with(lw, constructor, &args);
}

/* The tail padding of a base may hold other parts, which a plain copy would overwrite. */
void cxx_initialize_base(Lowering *lw, const Expr *whole, LValue target, const FieldDecl *base) {
    const Expr *value = whole->kind == EXPR_CLEANUPS ? whole->cleanups.operand : whole;
    bool constructs = value->kind == EXPR_CONSTRUCT;
    if (constructs && value->construct.is_inherited) {
        call_inherited(lw, cxx_base_variant(lw->module, value->construct.constructor),
                       target.address.pointer);
        return;
    }
    const ClassInfo *info = target.type->record->cxx;
    Slot slot = slot_for(target);
    slot.is_base = true;
    bool has_tail = info->data_size != target.type->size && !info->is_empty;
    if (!info->is_empty && (value->kind == EXPR_ZERO || (constructs && value->construct.zeroes))) {
        ir_memset(lw->b, ir_advance_bytes(lw->b, target.address, 0, ""), ir_const_null(lw->ir->i8),
                  ir_const_int(lw->ir->intptr, (int64_t)info->data_size), false);
        slot.is_zeroed = true;
    } else if (has_tail && !constructs && value->kind != EXPR_INIT_LIST &&
               base->offset / 8 + target.type->size > base->parent->cxx->data_size) {
        if (!expr_is_cast(value, CAST_LOAD))
            refuse(lw->module, value->loc, "this initialiser of a C++ base that has tail padding");
        CleanupScope scope = scope_enter(lw);
        assign_aggregate(lw, target, lower_lvalue(lw, value->cast.operand), target.type);
        scope_exit(lw, &scope);
        return;
    }
    lower_aggregate(lw, whole, slot);
}

static void delegate(Lowering *lw, const Expr *value, LValue target) {
    Slot slot = slot_for(target);
    slot.is_base = lw->function->member.is_base_variant;
    lower_aggregate(lw, value, slot);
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
        initialize_part(lw, init.value, target,
                        BECAUSE_OF(init.field->name, SPEC_STRUCT_FIELDS,
                                   "the first value of a member of the object being constructed"));
    else if (init.field)
        cxx_initialize_base(lw, init.value, target, init.field);
    else
        delegate(lw, init.value, target);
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

/* --- The pointers to vtables, which a destructor sets back to its own class's --- */

static bool has_trivial_destructor_body(const Type *type) {
    type = type_base_element(type);
    if (type->kind != TYPE_RECORD || !type_is_nontrivial(type))
        return true;
    const FunctionDecl *destructor = type->record->cxx->destructor;
    bool is_trivial = destructor && destructor->body && !destructor->body->compound.body.count;
    for (size_t i = 0; is_trivial && i < type->record->fields.count; i++)
        is_trivial = has_trivial_destructor_body(type->record->fields.items[i]->type);
    return is_trivial;
}

static bool can_observe_dynamic_type(const FunctionDecl *destructor) {
    const RecordDecl *record = destructor->member.parent;
    bool runs_code = destructor->body->compound.body.count;
    for (size_t i = 0; i < record->fields.count; i++)
        runs_code |= !record->fields.items[i]->is_base &&
                     !has_trivial_destructor_body(record->fields.items[i]->type);
    return runs_code && !record->cxx->is_final;
}

static void set_vtable_pointers(Lowering *lw) {
    cxx_set_vtable_pointers(lw, lw->function->member.parent,
                            object_at(lw, lw->this_object).address);
}

static void initialize_parts(Lowering *lw) {
    const MemberInfo *member = &lw->function->member;
    size_t next = 0, count = member->initializers.count;
    const MemberInit *initializers = member->initializers.items;
    for (; next < count && (!initializers[next].field || initializers[next].field->is_base); next++)
        run_initializer(lw, initializers[next]);
    if (!count || initializers[0].field)
        set_vtable_pointers(lw);
    for (; next < count; next++)
        run_initializer(lw, initializers[next]);
}

bool cxx_construct_in_place(Lowering *lw, const FunctionDecl *constructor, const CallArgs *args) {
    const MemberInfo *member = &constructor->member;
    bool is_inherited = false;
    for (size_t i = 0; i < member->initializers.count; i++) {
        const Expr *value = member->initializers.items[i].value;
        is_inherited |= value->kind == EXPR_CONSTRUCT && value->construct.is_inherited;
    }
    if (!is_inherited || !constructor->type->function.is_variadic)
        return false;
    const Lowering outer = *lw;
    CleanupScope scope = scope_enter(lw);
    const VarDecl *self = constructor->params.items[0];
    const Type *result = constructor->type->function.result;
    local_bind_parameter(lw, self, args->list.items[0].value);
    Address slot = type_is_void(result) ? NO_ADDRESS : temporary(lw, result, "retval.inhctor");
    lw->function = constructor;
    lw->inherited_args = args;
    lw->this_object = ir_load(lw->b, local_address(lw, self), "this");
    if (slot.pointer.ref)
        ir_store(lw->b, lw->this_object, slot);
    initialize_parts(lw);
    scope_exit(lw, &scope);
    lw->function = outer.function;
    lw->inherited_args = outer.inherited_args;
    lw->this_object = outer.this_object;
    return true;
}

/* Only a derived class can have an object, so the other variants of its destructor never run. */
static void lower_whole_destruction(Lowering *lw) {
    const FunctionDecl *function = lw->function;
    const MemberInfo *member = &function->member;
    if (member->parent->cxx->is_abstract) {
        IrValue trap = ir_call(lw->b, ir_intrinsic(lw->ir, "llvm.trap", NULL, 0), NULL, 0, "");
        ir_add_function_attribute(lw->ir, trap.ref, "noreturn");
        ir_add_function_attribute(lw->ir, trap.ref, "nounwind");
        ir_unreachable(lw->b);
        ir_suspend(lw->b);
    } else if (!member->is_deleting_variant) {
        cxx_forward_structor(lw, cxx_base_variant(lw->module, function), lw->this_object, 1);
    } else {
        cleanup_push(
            lw, cxx_deallocation(lw, member->deallocator, lw->this_object, member->parent->type));
        cxx_forward_structor(lw, cxx_destructor(lw->module, member->parent->type), lw->this_object,
                             1);
        cleanup_pop(lw);
    }
}

static IrValue captured_object(Lowering *lw, LValue field) {
    return field.type->kind == TYPE_RECORD ? field.address.pointer : load_scalar(lw, field);
}

static void lower_structor_body(Lowering *lw, const Stmt *body) {
    const FunctionDecl *function = lw->function;
    CleanupScope scope = scope_enter(lw);
    if (function->member.kind == MEMBER_CONSTRUCTOR) {
        initialize_parts(lw);
    } else {
        push_destruction_of_parts(lw);
        if (can_observe_dynamic_type(function))
            set_vtable_pointers(lw);
    }
    lower_stmt(lw, body);
    scope_exit(lw, &scope);
}

/* The `try` that is the whole function, or NULL. */
static const Stmt *function_try(const FunctionDecl *function) {
    const StmtVec *body = &function->body->compound.body;
    const Stmt *first = body->count ? body->items[0] : NULL;
    return first && first->kind == STMT_TRY && first->try_catch.is_around_function ? first : NULL;
}

void cxx_lower_member_body(Lowering *lw) {
    const FunctionDecl *function = lw->function;
    const MemberInfo *member = &function->member;
    lw->this_object = ir_load(lw->b, local_address(lw, function->params.items[0]), "this");
    if (member->captured_this)
        lw->captured_this = captured_object(lw, own_part(lw, member->captured_this));
    if (member->kind == MEMBER_METHOD) {
        lower_body(lw, function->body);
        return;
    }
    if (lw->return_slot.pointer.ref)
        ir_store(lw->b, lw->this_object, lw->return_slot);
    const Stmt *guarded = function_try(function);
    if (member->kind == MEMBER_DESTRUCTOR && !member->is_base_variant &&
        (!guarded || member->is_deleting_variant || member->parent->cxx->is_abstract)) {
        lower_whole_destruction(lw);
        return;
    }
    bool delegates = member->initializers.count && !member->initializers.items[0].field;
    if (member->kind == MEMBER_CONSTRUCTOR && !member->is_base_variant && !delegates &&
        !function->type->function.is_variadic) {
        cxx_forward_structor(lw, cxx_base_variant(lw->module, function), lw->this_object, 1);
        return;
    }
    if (guarded)
        cxx_lower_try(lw, guarded, lower_structor_body);
    else
        lower_structor_body(lw, function->body);
}
