/* An @implementation: its methods' bodies, and the accessors that it synthesises. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/objc.h"

/* NULL if the implementation has written the accessor itself. */
static MethodDecl *synthesize_accessor(Importer *im, ImplDecl *impl, PropertyImpl *property,
                                       const char *selector) {
    const MethodDecl *declaration = find_declared_method(im, impl->interface, selector, true);
    if (!declaration || find_method(&impl->methods, selector, true))
        return NULL;
    MethodDecl *accessor = arena_copy(im->arena, declaration, sizeof *declaration);
    accessor->loc = property->loc;
    accessor->interface = impl->interface;
    accessor->protocol = NULL;
    accessor->category_name = NULL;
    accessor->params = (VarVec){0};
    for (size_t i = 0; i < declaration->params.count; i++) {
        VarDecl *parameter = arena_copy(im->arena, declaration->params.items[i], sizeof(VarDecl));
        parameter->owner.method = accessor;
        vec_push(im->arena, &accessor->params, parameter);
    }
    method_define(im, accessor, impl);
    vec_push(im->arena, &impl->methods, accessor);
    return accessor;
}

static PropertyImpl *import_property_impl(Importer *im, ImplDecl *impl, CXCursor cursor) {
    PropertyDecl *property = import_property(im, clang_getCursorReferenced(cursor));
    PropertyImpl *result =
        ARENA_BOX(im->arena, PropertyImpl, .loc = import_loc(im, cursor), .property = property,
                  .is_dynamic = cursor.kind == CXCursor_ObjCDynamicDecl);
    if (!result->loc.file)
        result->loc = property->loc;
    if (result->is_dynamic)
        return result;
    result->ivar = import_ivar(im, synthesized_ivar(im, impl->interface, cursor));
    result->getter = synthesize_accessor(im, impl, result, property->getter_name);
    if (!(property->flags & PROPERTY_READONLY))
        result->setter = synthesize_accessor(im, impl, result, property->setter_name);
    cxx_describe_accessors(im, result);
    return result;
}

static void import_method_definition(Importer *im, ImplDecl *impl, CXCursor definition) {
    MethodDecl *method = import_method(im, definition);
    method_define(im, method, impl);
    Body body = {.owner.method = method, .result = method->result};
    method->body = import_body(im, &body, &method->params, definition);
    vec_push(im->arena, &impl->methods, method);
}

ImplDecl *import_implementation(Importer *im, CXCursor implementation) {
    ImplDecl *impl = ARENA_BOX(im->arena, ImplDecl, .loc = import_loc(im, implementation),
                               .interface = import_container_class(im, implementation));
    import_attributes(im, implementation, &impl->attributes, NULL);
    if (implementation.kind == CXCursor_ObjCCategoryImplDecl) {
        impl->category_name = cursor_name(im->arena, implementation);
        impl->category = import_category_named(im, impl->interface, impl->category_name);
    } else {
        import_class_members(im, impl->interface);
        impl->interface->impl = impl;
    }

    CursorVec children = cursor_children(im->scratch, implementation);
    for (size_t i = 0; i < children.count; i++)
        if (cursor_is_method(children.items[i]))
            import_method_definition(im, impl, children.items[i]);
    CursorVec properties = property_implementations(im, impl->interface, implementation);
    for (size_t i = 0; i < properties.count; i++)
        vec_push(im->arena, &impl->properties, import_property_impl(im, impl, properties.items[i]));
    return impl;
}
