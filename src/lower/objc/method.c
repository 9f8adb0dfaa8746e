#include "lower/objc/method.h"

#include "lower/access.h"
#include "lower/arc.h"
#include "lower/destroy.h"
#include "lower/expr.h"
#include "lower/function.h"
#include "lower/objc/direct.h"
#include "lower/objc/ivar.h"
#include "lower/objc/send.h"
#include "lower/runtime_call.h"
#include "lower/stmt.h"
#include "lower/symbol.h"
#include "lower/unwind.h"

/* --- Symbols --- */

const char *objc_method_name(ModuleLowering *ml, const MethodDecl *method) {
    /* Unlike a direct method's symbol, it always names the category. */
    MethodDecl with_category = *method;
    with_category.attributes = (Attributes){0};
    const char *symbol = objc_abi(ml)->method_symbol(ml, &with_category);
    return symbol[0] == '\01' ? symbol + 1 : symbol;
}

IrValue method_function(ModuleLowering *ml, const MethodDecl *definition) {
    const IrCallee *function = map_get_pointer(&objc_module(ml)->method_functions, definition);
    if (function)
        return function->pointer;
    const char *name = objc_abi(ml)->method_symbol(ml, definition); /* of one that is left out */
    return runtime_function(ml, name, ir_function_type(ml->ir, ml->ir->void_type, NULL, 0, false))
        .pointer;
}

bool method_is_wanted(ModuleLowering *ml, const MethodDecl *method) {
    return begin_definition(ml, method, method_full_name(ml->arena, method));
}

IrValue method_direct_function(ModuleLowering *ml, const MethodDecl *method) {
    const char *name = objc_abi(ml)->method_symbol(ml, method);
    IrValue existing = ir_find_symbol(ml->ir, name);
    if (existing.ref)
        return existing;
    const IrType *type = signature_ir_type(signature_of_method(ml, method));
    return ir_add_function(ml->ir, name, type).pointer;
}

static IrCallee add_method_function(ModuleLowering *ml, const MethodDecl *method,
                                    const Signature *signature) {
    bool is_direct = method_is_direct(method);
    IrCallee function = symbol_add_function(
        ml, &(GeneratedFunction){.name = objc_abi(ml)->method_symbol(ml, method),
                                 .signature = signature,
                                 .linkage = is_direct ? LLVMExternalLinkage : LLVMInternalLinkage,
                                 .method = method});
    if (is_direct) {
        LLVMSetVisibility(function.pointer.ref, LLVMHiddenVisibility);
        if (direct_methods_have_thunks(ml) && method->attributes.visibility) {
            LLVMSetVisibility(function.pointer.ref,
                              symbol_visibility(ml, &method->attributes, true));
            ir_set_dso_local(ml->ir, function.pointer.ref);
        }
        LLVMSetSection(function.pointer.ref, ""); /* clang ignores a direct method's */
    }
    if (method->attributes.aligned)
        LLVMSetAlignment(function.pointer.ref, method->attributes.aligned);
    map_put_pointer(ml->arena, &objc_module(ml)->method_functions, method,
                    arena_copy(ml->arena, &function, sizeof function));
    return function;
}

/* --- Definitions --- */

static void send_super_dealloc(Lowering *lw, const Cleanup *cleanup) {
    (void)cleanup;
    if (!lw->method->interface->superclass)
        return;
    send_dispatch(lw, &(Send){.receiver = send_load_self(lw),
                              .is_to_super = true,
                              .selector = "dealloc",
                              .method = lw->method,
                              .args = &(CallArgs){.list = {0}},
                              .result_type = type_builtin(lw->module->unit->types, TYPE_VOID)});
}

static void note_implementation(ModuleLowering *ml, const ImplDecl *impl) {
    map_put_pointer(ml->arena, &objc_module(ml)->begun, impl, impl);
}

Lowering *method_begin(ModuleLowering *ml, const MethodDecl *method) {
    ml->loc = method->loc;
    VEC(const VarDecl *) parameters = {0};
    vec_push(ml->arena, &parameters, method->self);
    if (!method_is_direct(method))
        vec_push(ml->arena, &parameters, method->cmd);
    for (size_t i = 0; i < method->params.count; i++)
        vec_push(ml->arena, &parameters, method->params.items[i]);

    const Signature *signature = signature_of_method(ml, method);
    FunctionStart start = {.code = add_method_function(ml, method, signature),
                           .signature = signature,
                           .result_type = method->result,
                           .parameters = parameters.items,
                           .parameter_count = parameters.count,
                           .method = method,
                           .body = method->body,
                           .loc = method->loc};
    Lowering *lw = function_begin(ml, &start);
    if (method_is_direct(method))
        direct_method_prologue(lw);
    if (ml->options->arc && method->is_instance && string_equal(method->selector, "dealloc"))
        cleanup_push(lw, (Cleanup){.emit = send_super_dealloc, .paths = arc_cleanup_paths(lw)});
    return lw;
}

void lower_method(ModuleLowering *ml, const MethodDecl *method) {
    if (map_get_pointer(&objc_module(ml)->method_functions, method))
        return;
    note_implementation(ml, method->impl);
    if (!method_is_wanted(ml, method))
        return;
    Lowering *lw = method_begin(ml, method);
    lower_body(lw, method->body);
    function_end(lw, method->body->compound.end);
}

/* --- .cxx_destruct, which the runtime calls after dealloc --- */

bool class_needs_destructor(const ClassDecl *interface) {
    for (size_t i = 0; i < interface->ivars.count; i++)
        if (destroyer_of(interface->ivars.items[i]->type))
            return true;
    return false;
}

/* A strong ivar is left nil, since a later destructor may still read it. */
static void destroy_ivar(Lowering *lw, const Cleanup *cleanup) {
    const IvarDecl *ivar = cleanup->data;
    Reason reason = BECAUSE_OF(ivar->name, SPEC_DEALLOC, "an ivar of the object being deallocated");
    Destroyer *destroyer = type_base_element(ivar->type)->qualifiers.ownership == OWNERSHIP_STRONG
                               ? clear_strong
                               : destroyer_of(ivar->type);
    CleanupPaths paths = cleanup->paths;
    bool is_unwinding = cleanup->is_unwinding;
    Address address = lvalue_of_ivar(lw, cleanup->values[0], ivar, ivar->type).address;
    Cleanup destroy = destroy_cleanup(paths, address, ivar->type, destroyer, reason);
    destroy.is_unwinding = is_unwinding;
    destroy.emit(lw, &destroy);
}

static MethodDecl *structor_declaration(ModuleLowering *ml, const ImplDecl *impl,
                                        const char *selector, TypeKind result) {
    TypeTable *types = ml->unit->types;
    const Type *self_type = type_instance_of(types, impl->interface);
    return ARENA_BOX(ml->arena, MethodDecl, .selector = selector, .loc = impl->loc,
                     .result =
                         result == TYPE_VOID ? type_builtin(types, TYPE_VOID) : type_id(types),
                     .self = (VarDecl *)function_helper_parameter(ml, self_type, "self"),
                     .cmd = (VarDecl *)function_helper_parameter(ml, type_sel(types), "_cmd"),
                     .interface = impl->interface, .impl = (ImplDecl *)impl, .is_instance = true,
                     .is_implicit = true);
}

static MethodDecl *define_destructor(ModuleLowering *ml, const ImplDecl *impl) {
    MethodDecl *method = structor_declaration(ml, impl, ".cxx_destruct", TYPE_VOID);
    if (!begin_definition(ml, &impl->methods, method_full_name(ml->arena, method)))
        return method;
    Lowering *lw = method_begin(ml, method);
    CleanupScope scope = scope_enter(lw);
    IrValue self = send_load_self(lw);
    const IvarVec *ivars = &impl->interface->ivars;
    for (size_t i = 0; i < ivars->count; i++) {
        const IvarDecl *ivar = ivars->items[i];
        if (destroyer_of(ivar->type))
            cleanup_push(lw, (Cleanup){.emit = destroy_ivar,
                                       .paths = destroy_paths(lw, ivar->type),
                                       .values = {self},
                                       .data = ivar});
    }
    scope_exit(lw, &scope);
    function_end(lw, impl->loc);
    return method;
}

/* --- .cxx_construct, which the runtime calls before init --- */

bool class_needs_constructor(const ClassDecl *interface) {
    for (size_t i = 0; i < interface->ivars.count; i++)
        if (interface->ivars.items[i]->construction)
            return true;
    return false;
}

/* Even an ivar whose constructor is trivial has its address computed. */
static MethodDecl *define_constructor(ModuleLowering *ml, const ImplDecl *impl) {
    MethodDecl *method = structor_declaration(ml, impl, ".cxx_construct", TYPE_OBJECT_POINTER);
    if (!begin_definition(ml, &impl->properties, method_full_name(ml->arena, method)))
        return method;
    Lowering *lw = method_begin(ml, method);
    lw->autoreleases_result = false;
    for (size_t i = 0; i < impl->interface->ivars.count; i++) {
        const IvarDecl *ivar = impl->interface->ivars.items[i];
        if (type_base_element(ivar->type)->kind != TYPE_RECORD)
            continue;
        LValue object = lvalue_of_ivar(lw, send_load_self(lw), ivar, ivar->type);
        if (ivar->construction)
            lower_aggregate(lw, ivar->construction, slot_for(object));
    }
    lower_return_of(lw, rvalue_scalar(send_load_self(lw)), method->result);
    function_end(lw, impl->loc);
    return method;
}

static void insert_method(ModuleLowering *ml, MethodVec *methods, size_t place,
                          MethodDecl *method) {
    vec_push(ml->arena, methods, method);
    for (size_t i = methods->count - 1; i > place; i--)
        methods->items[i] = methods->items[i - 1];
    methods->items[place] = method;
}

void lower_implementation(ModuleLowering *ml, const ImplDecl *implementation) {
    const char *name =
        arena_printf(ml->arena, "the metadata of %s", implementation->interface->name);
    if (!implementation->category_name && begin_definition(ml, implementation, name))
        objc_require_known_class(ml, implementation->interface);
    note_implementation(ml, implementation);
    MethodVec methods = {0};
    size_t written = 0;
    for (size_t i = 0; i < implementation->methods.count; i++) {
        MethodDecl *method = implementation->methods.items[i];
        vec_push(ml->arena, &methods, method);
        if (method->body) {
            lower_method(ml, method);
            written++;
        }
    }
    ml->loc = implementation->loc;
    if (implementation->category_name) {
        if (begin_definition(ml, implementation, name))
            objc_abi(ml)->define_category(ml, implementation, &methods);
        return;
    }
    for (size_t i = 0; i < implementation->properties.count; i++)
        accessors_define(ml, implementation->properties.items[i]);
    if (class_needs_destructor(implementation->interface))
        insert_method(ml, &methods, ml->edition->lists_accessors_last ? written : methods.count,
                      define_destructor(ml, implementation));
    if (class_needs_constructor(implementation->interface))
        vec_push(ml->arena, &methods, define_constructor(ml, implementation));
    ml->loc = implementation->loc;
    if (begin_definition(ml, implementation, name))
        objc_abi(ml)->define_class(ml, implementation, &methods);
}
