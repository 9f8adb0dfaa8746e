/* Synthesised getters and setters. The property's attributes and its ivar's type choose a Route,
 * and the route is then emitted. An atomic value takes one load or store if it fits an aligned
 * word, and otherwise goes through the runtime's lock. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/builtin.h"
#include "lower/c_struct.h"
#include "lower/expr.h"
#include "lower/function.h"
#include "lower/local.h"
#include "lower/objc/ivar.h"
#include "lower/objc/method.h"
#include "lower/objc/send.h"
#include "lower/ptrauth.h"
#include "lower/signature.h"
#include "lower/stmt.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "tree/members.h"

/* How an accessor reaches its ivar. */
typedef enum {
    ROUTE_PLAIN,         /* as `return _x;` or `_x = x;` would */
    ROUTE_RUNTIME,       /* objc_getProperty, objc_setProperty */
    ROUTE_ATOMIC_WORD,   /* one unordered load or store */
    ROUTE_LOCKED_COPY,   /* objc_copyStruct */
    ROUTE_HELPER,        /* a non-trivial struct's helper function */
    ROUTE_LOCKED_HELPER, /* the same, called under the runtime's lock */
    ROUTE_CLASS,         /* by a member of its C++ class */
    ROUTE_NOTHING,       /* the ivar has no size */
} Route;

typedef struct {
    Lowering *lw;
    const PropertyDecl *property;
    const IvarDecl *ivar;
} Accessor;

static bool is_atomic(const PropertyDecl *property) {
    return !(property->flags & PROPERTY_NONATOMIC);
}

static Route atomic_value_route(const ModuleLowering *ml, const IvarDecl *ivar) {
    const Type *type = ivar->type;
    if (ivar->is_bit_field || type->qualifiers.ownership > OWNERSHIP_UNRETAINED)
        return ROUTE_PLAIN;
    if (type->size == 0)
        return ROUTE_NOTHING;
    bool is_power_of_two = (type->size & (type->size - 1)) == 0;
    bool is_one_word = type->size <= type->align && type->size <= ml->options->target.pointer_size;
    return is_power_of_two && is_one_word ? ROUTE_ATOMIC_WORD : ROUTE_LOCKED_COPY;
}

static bool setter_takes_ownership(const PropertyDecl *property) {
    SetterKind kind = property_setter_kind(property);
    return kind == SETTER_COPY || kind == SETTER_RETAIN;
}

static Route getter_route(const ModuleLowering *ml, const PropertyImpl *impl) {
    const Type *type = impl->ivar->type;
    if (impl->property->type->reference && is_atomic(impl->property))
        refuse((ModuleLowering *)ml, NO_LOC, "an atomic property that is a C++ reference");
    if (type_is_owning_struct(type))
        return is_atomic(impl->property) ? ROUTE_LOCKED_HELPER : ROUTE_HELPER;
    if (property_setter_kind(impl->property) == SETTER_COPY &&
        ml->edition->gets_copies_through_runtime)
        return ROUTE_RUNTIME;
    if (!is_atomic(impl->property))
        return ROUTE_PLAIN;
    return setter_takes_ownership(impl->property) ? ROUTE_RUNTIME
                                                  : atomic_value_route(ml, impl->ivar);
}

static Route setter_route(const ModuleLowering *ml, const PropertyImpl *impl) {
    if (is_atomic(impl->property) || !setter_takes_ownership(impl->property))
        return getter_route(ml, impl);
    bool assignment_retains = property_setter_kind(impl->property) == SETTER_RETAIN &&
                              impl->ivar->type->qualifiers.ownership == OWNERSHIP_STRONG;
    return assignment_retains ? ROUTE_PLAIN : ROUTE_RUNTIME;
}

/* --- What getters and setters share --- */

static LValue own_ivar(const Accessor *a) {
    return lvalue_of_ivar(a->lw, send_load_self(a->lw), a->ivar, a->ivar->type);
}

static PointerKind stored_kind(const Accessor *a) {
    return a->ivar->is_signed_selector ? POINTER_TO_SELECTOR : POINTER_UNSIGNED;
}

static Address as_word(const Accessor *a, Address address) {
    return ir_address_as(a->lw->b, address, ir_integer(a->lw->ir, a->ivar->type->size * 8));
}

static void add_pointer(Lowering *lw, CallArgs *args, IrValue pointer) {
    IrValue value = ir_bitcast(lw->b, pointer, lw->ir->ptr, "");
    call_add_argument(lw, args, rvalue_scalar(value), type_void_pointer(lw->module->unit->types));
}

static void add_word(Lowering *lw, CallArgs *args, IrValue word) {
    call_add_argument(lw, args, rvalue_scalar(word), type_ptrdiff_t(lw->module->unit->types));
}

static void add_flag(Lowering *lw, CallArgs *args, bool flag) {
    call_add_argument(lw, args, rvalue_scalar(ir_const_int(lw->ir->i1, flag)),
                      type_builtin(lw->module->unit->types, TYPE_BOOL));
}

static IrValue call_runtime(Lowering *lw, ObjcEntry entry, const CallArgs *args,
                            const Type *result) {
    Call call = {.signature =
                     signature_of_call(lw->module, (SignatureRequest){.result = result}, args),
                 .callee = objc_entry(lw->module, entry).pointer,
                 .args = args};
    return call_emit(lw, &call, NULL).scalar;
}

static void call_void_runtime(Lowering *lw, ObjcEntry entry, const CallArgs *args) {
    call_runtime(lw, entry, args, type_builtin(lw->module->unit->types, TYPE_VOID));
}

static void copy_locked(const Accessor *a, ObjcEntry entry, Address to, Address from) {
    CallArgs args = {0};
    add_pointer(a->lw, &args, to.pointer);
    add_pointer(a->lw, &args, from.pointer);
    add_word(a->lw, &args, ir_const_int(a->lw->ir->intptr, (int64_t)a->ivar->type->size));
    add_flag(a->lw, &args, true);  /* atomic */
    add_flag(a->lw, &args, false); /* has collectable members */
    call_void_runtime(a->lw, entry, &args);
}

static void transfer_locked(const Accessor *a, ObjcEntry entry, Address to, Address from,
                            IrCallee helper) {
    if (!entry)
        refuse(a->lw->module, NO_LOC,
               "an atomic property of a struct that owns objects, for this runtime");
    CallArgs args = {0};
    add_pointer(a->lw, &args, to.pointer);
    add_pointer(a->lw, &args, from.pointer);
    add_pointer(a->lw, &args, helper.pointer);
    call_void_runtime(a->lw, entry, &args);
}

/* The properties of one class share each helper. */
static IrCallee class_helper(ModuleLowering *ml, const ClassAccess *access, bool assigns) {
    const Type *types[] = {access->to->type, access->from->type};
    const Type *key = types[assigns];
    const IrCallee *known = map_get_pointer(&ml->property_helpers, key);
    if (known)
        return *known;
    const Type *result = type_builtin(ml->unit->types, TYPE_VOID);
    const Signature *signature =
        signature_get(ml, &(SignatureRequest){.result = result, .parameters = types, .count = 2});
    IrCallee code = symbol_add_function(
        ml, &(GeneratedFunction){.name = assigns ? "__assign_helper_atomic_property_"
                                                 : "__copy_helper_atomic_property_",
                                 .signature = signature,
                                 .linkage = LLVMInternalLinkage});
    const VarDecl *parameters[] = {access->to, access->from};
    Lowering *lw = function_begin(ml, &(FunctionStart){.code = code,
                                                       .signature = signature,
                                                       .result_type = result,
                                                       .parameters = parameters,
                                                       .parameter_count = 2});
    if (assigns)
        lower_ignored(lw, access->code);
    else
        lower_into(lw, access->code,
                   address_of_pointee(lw, load_scalar(lw, lvalue_of_variable(lw, access->to)),
                                      access->to->type->pointee));
    function_end(lw, NO_LOC);
    map_put_pointer(ml->arena, &ml->property_helpers, key,
                    arena_copy(ml->arena, &code, sizeof code));
    return code;
}

static Route class_route(const ClassAccess *access) {
    return access->to ? ROUTE_LOCKED_HELPER : ROUTE_CLASS;
}

/* The first two arguments of objc_getProperty and objc_setProperty. */
static CallArgs self_and_selector(Lowering *lw) {
    IrValue selector = method_is_direct(lw->method)
                           ? ir_const_poison(lw->ir->ptr)
                           : ir_load(lw->b, local_address(lw, lw->method->cmd), "cmd");
    CallArgs args = {0};
    add_pointer(lw, &args, send_load_self(lw));
    add_pointer(lw, &args, selector);
    return args;
}

/* --- Getters --- */

static void return_scalar(Lowering *lw, IrValue value) {
    value = ir_bitcast(lw->b, value, lower_type(lw->module, lw->result_type), "");
    lower_return_of(lw, rvalue_scalar(value), lw->result_type);
}

/* An object that the getter has no retain on. */
static void return_borrowed(const Accessor *a, IrValue value) {
    Lowering *lw = a->lw;
    if (lw->edition->fixes.retains_for_owning_getters && lw->options->arc &&
        signature_returns_retained(lw->signature))
        value = arc_retain(lw, lw->result_type, value,
                           BECAUSE_OF(a->ivar->name, SPEC_RETAINED_RESULTS,
                                      "the result, which the caller will own"))
                    .value;
    return_scalar(lw, value);
    lw->autoreleases_result = false;
}

static void get_through_runtime(const Accessor *a) {
    Lowering *lw = a->lw;
    CallArgs args = self_and_selector(lw);
    add_word(lw, &args, objc_abi(lw->module)->ivar_offset(lw, a->ivar));
    add_flag(lw, &args, is_atomic(a->property));
    IrValue value = call_runtime(lw, ENTRY_GET_PROPERTY, &args, type_id(lw->module->unit->types));
    if (LLVMIsACallInst(value.ref))
        LLVMSetTailCall(value.ref, true);
    return_borrowed(a, value);
}

static void get_atomic_word(const Accessor *a) {
    Lowering *lw = a->lw;
    Address ivar = as_word(a, own_ivar(a).address);
    IrValue word = ir_load(lw->b, ivar, "load");
    LLVMSetOrdering(word.ref, LLVMAtomicOrderingUnordered);
    word = ptrauth_authenticate(lw, stored_kind(a), word, ivar);
    const IrType *result = lower_type(lw->module, lw->result_type);
    uint64_t result_bits = LLVMSizeOfTypeInBits(lw->ir->layout, result->llvm);
    if (result_bits == 1 && lw->edition->tests_loaded_bools && !is_optimizing(lw->module))
        word = ir_test_not_null(lw->b, word, "");
    else if (result_bits < word.type->count)
        word = ir_cast(lw->b, LLVMTrunc, word, ir_integer(lw->ir, result_bits), "");
    ir_store(lw->b, word, ir_address_as(lw->b, lw->return_slot, word.type));
    lw->autoreleases_result = false;
}

static void get_scalar(const Accessor *a, LValue ivar) {
    Lowering *lw = a->lw;
    if (ivar.is_signed_selector) {
        IrValue stored = ir_load(lw->b, ivar.address, "load");
        return_scalar(lw, ptrauth_authenticate(lw, POINTER_TO_SELECTOR, stored, ivar.address));
        return;
    }
    if (a->ivar->type->qualifiers.ownership != OWNERSHIP_WEAK) {
        return_borrowed(a, load_lvalue(lw, ivar)); /* the ivar keeps its object alive */
        return;
    }
    Reason reason = BECAUSE_OF(a->ivar->name, SPEC_PROPERTIES, "the value of a weak property");
    return_scalar(lw, lw->options->arc ? arc_load_weak_retained(lw, ivar.address, reason).value
                                       : arc_load_weak(lw, ivar.address, reason));
}

static void get_plainly(const Accessor *a) {
    Lowering *lw = a->lw;
    const Type *type = a->ivar->type;
    LValue ivar = own_ivar(a);
    if (lw->result_type->reference) {
        return_scalar(lw, ivar.address.pointer);
        return;
    }
    switch (type_evaluation_kind(type)) {
    case EVALUATION_SCALAR: get_scalar(a, ivar); break;
    case EVALUATION_COMPLEX:
        complex_store(lw, complex_load(lw, ivar), lvalue_at(lw, lw->return_slot, type));
        break;
    case EVALUATION_AGGREGATE:
        copy_aggregate(lw, lvalue_at(lw, lw->return_slot, type), ivar, type, false);
        break;
    }
}

static void define_getter(ModuleLowering *ml, const PropertyImpl *impl) {
    Route route = impl->get.code ? class_route(&impl->get) : getter_route(ml, impl);
    const Type *type = impl->ivar->type;
    IrCallee helper = {0};
    if (route == ROUTE_LOCKED_HELPER)
        helper = impl->get.code ? class_helper(ml, &impl->get, false)
                                : struct_transfer_function(ml, STRUCT_COPY_CONSTRUCT, type);
    Lowering *lw = method_begin(ml, impl->getter);
    const Accessor *a = &(Accessor){lw, impl->property, impl->ivar};
    switch (route) {
    case ROUTE_PLAIN: get_plainly(a); break;
    case ROUTE_CLASS:
        lower_stmt(lw, &(Stmt){STMT_RETURN, impl->loc, .ret.value = impl->get.code});
        break;
    case ROUTE_RUNTIME: get_through_runtime(a); break;
    case ROUTE_ATOMIC_WORD: get_atomic_word(a); break;
    case ROUTE_LOCKED_COPY:
        copy_locked(a, objc_abi(ml)->get_struct, lw->return_slot, own_ivar(a).address);
        break;
    case ROUTE_HELPER:
        struct_transfer(lw, STRUCT_COPY_CONSTRUCT, lvalue_at(lw, lw->return_slot, type),
                        own_ivar(a));
        break;
    case ROUTE_LOCKED_HELPER:
        transfer_locked(a, objc_abi(ml)->get_with_helper, lw->return_slot, own_ivar(a).address,
                        helper);
        break;
    case ROUTE_NOTHING: break;
    }
    function_end(lw, impl->loc);
}

/* --- Setters --- */

static void set_through_runtime(const Accessor *a, Address argument) {
    static const ObjcEntry specialised[2][2] = {{ENTRY_SET_NONATOMIC, ENTRY_SET_NONATOMIC_COPY},
                                                {ENTRY_SET_ATOMIC, ENTRY_SET_ATOMIC_COPY}};
    Lowering *lw = a->lw;
    bool copies = property_setter_kind(a->property) == SETTER_COPY;
    CallArgs args = self_and_selector(lw);
    IrValue offset = objc_abi(lw->module)->ivar_offset(lw, a->ivar);
    IrValue value = ir_load(lw->b, argument, "arg");
    if (objc_runtime_has(lw->options->runtime, RUNTIME_HAS_OPTIMIZED_SETTERS)) {
        add_pointer(lw, &args, value);
        add_word(lw, &args, offset);
        call_void_runtime(lw, specialised[is_atomic(a->property)][copies], &args);
        return;
    }
    add_word(lw, &args, offset);
    add_pointer(lw, &args, value);
    add_flag(lw, &args, is_atomic(a->property));
    add_flag(lw, &args, copies);
    call_void_runtime(lw, ENTRY_SET_PROPERTY, &args);
}

static void set_atomic_word(const Accessor *a, Address argument) {
    Address ivar = own_ivar(a).address;
    argument = as_word(a, argument);
    ivar = as_word(a, ivar);
    IrValue word = ptrauth_sign(a->lw, stored_kind(a), ir_load(a->lw->b, argument, ""), ivar);
    LLVMValueRef store = ir_store(a->lw->b, word, ivar);
    LLVMSetOrdering(store, LLVMAtomicOrderingUnordered);
}

static Expr *read_of(Lowering *lw, VarDecl *variable) {
    const Type *type = type_without_qualifiers(lw->module->unit->types, variable->type);
    return expr_cast(lw->arena, CAST_LOAD, type,
                     expr_variable(lw->arena, variable, lw->method->loc));
}

static CastKind conversion_to_ivar(const Type *from, const Type *to) {
    if ((from->kind == TYPE_ATOMIC) != (to->kind == TYPE_ATOMIC))
        return to->kind == TYPE_ATOMIC ? CAST_TO_ATOMIC : CAST_FROM_ATOMIC;
    return type_is_pointer(to) ? CAST_BITCAST : CAST_NO_OP;
}

/* Lowers `self->ivar = argument`. */
static void set_plainly(const Accessor *a, VarDecl *argument) {
    Lowering *lw = a->lw;
    Expr *ivar = expr_new(lw->arena, EXPR_IVAR, a->ivar->type, lw->method->loc);
    ivar->is_lvalue = true;
    ivar->ivar.base = read_of(lw, lw->method->self);
    ivar->ivar.decl = (IvarDecl *)a->ivar;
    ivar->ivar.is_arrow = true;

    const Type *type = type_without_qualifiers(lw->module->unit->types, a->ivar->type);
    Expr *value = read_of(lw, argument);
    if (value->type->reference) {
        Expr *object = expr_new(lw->arena, EXPR_UNARY, value->type->pointee, value->loc);
        object->is_lvalue = true;
        object->unary.op = UNARY_DEREF;
        object->unary.operand = value;
        value = expr_cast(lw->arena, CAST_LOAD, object->type->unqualified, object);
    }
    if (!type_same(value->type, type))
        value = expr_cast(lw->arena, conversion_to_ivar(value->type, type), type, value);

    Expr *assignment = expr_new(lw->arena, EXPR_ASSIGN, type, lw->method->loc);
    assignment->binary.op = BINARY_ASSIGN;
    assignment->binary.left = ivar;
    assignment->binary.right = value;
    lower_ignored(lw, assignment);
}

static void define_setter(ModuleLowering *ml, const PropertyImpl *impl) {
    Route route = impl->set.code ? class_route(&impl->set) : setter_route(ml, impl);
    const Type *type = impl->ivar->type;
    IrCallee helper = {0};
    if (route == ROUTE_LOCKED_HELPER)
        helper = impl->set.code ? class_helper(ml, &impl->set, true)
                                : struct_transfer_function(ml, STRUCT_MOVE_ASSIGN, type);
    Lowering *lw = method_begin(ml, impl->setter);
    const Accessor *a = &(Accessor){lw, impl->property, impl->ivar};
    VarDecl *parameter = impl->setter->params.items[0];
    Address argument = local_address(lw, parameter);
    switch (route) {
    case ROUTE_PLAIN: set_plainly(a, parameter); break;
    case ROUTE_CLASS: lower_ignored(lw, impl->set.code); break;
    case ROUTE_RUNTIME: set_through_runtime(a, argument); break;
    case ROUTE_ATOMIC_WORD: set_atomic_word(a, argument); break;
    case ROUTE_LOCKED_COPY:
        copy_locked(a, objc_abi(ml)->set_struct, own_ivar(a).address, argument);
        break;
    case ROUTE_HELPER:
        struct_transfer(lw, STRUCT_MOVE_ASSIGN, own_ivar(a), lvalue_at(lw, argument, type));
        break;
    case ROUTE_LOCKED_HELPER:
        transfer_locked(a, objc_abi(ml)->set_with_helper, own_ivar(a).address, argument, helper);
        break;
    case ROUTE_NOTHING: break;
    }
    /* A struct that was moved from is not destroyed. Its cleanup is the innermost one. */
    if (!impl->set.code && (route == ROUTE_HELPER || route == ROUTE_LOCKED_HELPER))
        cleanup_deactivate(lw, cleanup_depth(lw), lw->b->alloca_point);
    function_end(lw, impl->loc);
}

void accessors_define(ModuleLowering *ml, const PropertyImpl *property) {
    if (property->getter && method_is_wanted(ml, property->getter))
        define_getter(ml, property);
    if (property->setter && method_is_wanted(ml, property->setter))
        define_setter(ml, property);
}
