/* Synthesised accessors of an ivar of class type. The getter copies it and the setter assigns it,
 * by the class's own members. For an atomic property that code goes into a helper, which the
 * runtime calls under its lock. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"

static Expr *own_ivar(Importer *im, const MethodDecl *accessor, IvarDecl *ivar) {
    Expr *expr = expr_new(im->arena, EXPR_IVAR, ivar->type, accessor->loc);
    expr->is_lvalue = true;
    expr->ivar.base = load_if_lvalue(im, expr_variable(im->arena, accessor->self, expr->loc));
    expr->ivar.decl = ivar;
    expr->ivar.is_arrow = true;
    return expr;
}

static Expr *pointee_of(Importer *im, VarDecl *pointer) {
    return cxx_base_object(im, load_if_lvalue(im, expr_variable(im->arena, pointer, pointer->loc)),
                           pointer->type->pointee);
}

static void add_helper_parameters(Importer *im, ClassAccess *access, const PropertyImpl *impl) {
    const Type *type = impl->ivar->type;
    const Type *constant = type_qualified(im->types, type, (Qualifiers){.is_const = true});
    access->to =
        variable_new(im, "", type_pointer_to(im->types, type), STORAGE_PARAMETER, impl->loc);
    access->from =
        variable_new(im, "", type_pointer_to(im->types, constant), STORAGE_PARAMETER, impl->loc);
}

static Expr *assignment(Importer *im, Expr *target, Expr *source) {
    CXCursor method = cxx_find_special(im, target->type->record, SPECIAL_COPY_ASSIGN);
    if (clang_Cursor_isNull(method) || clang_CXXMethod_isVirtual(method) ||
        !type_same(target->type, source->type))
        return cxx_unsupported(im, target->type, target->loc,
                               "a setter whose C++ assignment is not plain to see");
    FunctionDecl *function = import_function(im, method);
    const ParamType *params = function->type->function.params;
    if (!params[1].type->reference && target->kind != EXPR_IVAR)
        return cxx_unsupported(
            im, target->type, target->loc,
            "an atomic setter whose C++ assignment takes a copy, which clang miscompiles");
    Expr *call = cxx_call_of(im, function, target->loc);
    call->call.is_right_to_left = true;
    vec_push(im->arena, &call->call.args, cxx_bind(im, target, params[0].type));
    vec_push(im->arena, &call->call.args,
             params[1].type->reference ? cxx_bind(im, source, params[1].type)
                                       : cxx_copy(im, source, params[1].type));
    im->body->needs_cleanups |=
        type_is_nontrivial(params[1].type) || type_is_nontrivial(call->type);
    return call;
}

static Expr *finish(Importer *im, Expr *code) {
    bool needs_cleanups = im->body->needs_cleanups;
    im->body->needs_cleanups = false;
    return needs_cleanups ? wrap_in_cleanups(im, code) : code;
}

static void describe_getter(Importer *im, PropertyImpl *impl, bool is_locked) {
    const Type *result = impl->getter->result;
    Expr *ivar = own_ivar(im, impl->getter, impl->ivar);
    if (result->reference) {
        impl->get.code = cxx_bind(im, cxx_base_object(im, ivar, result->pointee), result);
        return;
    }
    if (cxx_is_trivial(im, ivar->type, SPECIAL_COPY))
        return;
    if (is_locked)
        add_helper_parameters(im, &impl->get, impl);
    impl->get.code =
        finish(im, cxx_copy(im, is_locked ? pointee_of(im, impl->get.from) : ivar, result));
}

static void describe_setter(Importer *im, PropertyImpl *impl, bool is_locked) {
    if (cxx_is_trivial(im, impl->ivar->type, SPECIAL_COPY_ASSIGN))
        return;
    Expr *target = own_ivar(im, impl->setter, impl->ivar);
    Expr *source =
        cxx_referent(im, expr_variable(im->arena, impl->setter->params.items[0], impl->loc));
    if (is_locked) {
        add_helper_parameters(im, &impl->set, impl);
        target = pointee_of(im, impl->set.to);
        source = pointee_of(im, impl->set.from);
    }
    impl->set.code = finish(im, assignment(im, target, source));
}

void cxx_describe_accessors(Importer *im, PropertyImpl *impl) {
    if (!is_cxx(im) || impl->ivar->type->kind != TYPE_RECORD)
        return;
    bool is_locked = !(impl->property->flags & PROPERTY_NONATOMIC);
    Body body = {0};
    body_enter(im, &body);
    if (impl->getter)
        describe_getter(im, impl, is_locked);
    if (impl->setter)
        describe_setter(im, impl, is_locked);
    body_leave(im);
}
