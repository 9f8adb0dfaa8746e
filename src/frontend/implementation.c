/* An @implementation: its methods' bodies, and the accessors that it synthesises. */
#include "frontend/attributes.h"
#include "frontend/code.h"
#include "frontend/decls.h"
#include "frontend/objc.h"

static MethodDecl *find_instance_method(const MethodVec *methods, const char *selector) {
    for (size_t i = 0; i < methods->count; i++)
        if (methods->items[i]->is_instance && string_equal(methods->items[i]->selector, selector))
            return methods->items[i];
    return NULL;
}

static MethodDecl *find_in_protocols(const Members *members, const char *selector) {
    MethodDecl *found = NULL;
    for (size_t i = 0; !found && i < members->protocols.count; i++) {
        const Members *adopted = &members->protocols.items[i]->members;
        found = find_instance_method(&adopted->methods, selector);
        if (!found)
            found = find_in_protocols(adopted, selector);
    }
    return found;
}

/* A class and its categories come before their protocols, and all those before the superclass. */
static MethodDecl *find_declaration(const ClassDecl *interface, const char *selector) {
    if (!interface)
        return NULL;
    const CategoryVec *categories = &interface->categories;
    MethodDecl *found = find_instance_method(&interface->members.methods, selector);
    for (size_t i = categories->count; !found && i-- > 0;)
        found = find_instance_method(&categories->items[i]->members.methods, selector);
    if (!found)
        found = find_in_protocols(&interface->members, selector);
    for (size_t i = categories->count; !found && i-- > 0;)
        found = find_in_protocols(&categories->items[i]->members, selector);
    return found ? found : find_declaration(interface->superclass, selector);
}

/* NULL if the implementation has written the accessor itself. */
static MethodDecl *synthesize_accessor(Importer *im, ImplDecl *impl, PropertyImpl *property,
                                       const char *selector) {
    const MethodDecl *declaration = find_declaration(impl->interface, selector);
    if (!declaration || find_instance_method(&impl->methods, selector))
        return NULL;
    MethodDecl *accessor = arena_copy(im->arena, declaration, sizeof *declaration);
    accessor->loc = property->loc;
    accessor->interface = impl->interface;
    accessor->protocol = NULL;
    accessor->category_name = NULL;
    accessor->synthesized = property;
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
    return result;
}

static void import_method_definition(Importer *im, ImplDecl *impl, CXCursor definition) {
    MethodDecl *method = import_method(im, definition);
    method_define(im, method, impl);
    Body body = {.owner.method = method, .result = method->result};
    method->body = import_body(im, &body, &method->params, definition);
    vec_push(im->arena, &impl->methods, method);
}

static CategoryDecl *find_category(const ClassDecl *interface, const char *name) {
    for (size_t i = interface->categories.count; i-- > 0;)
        if (string_equal(interface->categories.items[i]->name, name))
            return interface->categories.items[i];
    return NULL;
}

ImplDecl *import_implementation(Importer *im, CXCursor implementation) {
    ImplDecl *impl = ARENA_BOX(im->arena, ImplDecl, .loc = import_loc(im, implementation),
                               .interface = import_container_class(im, implementation));
    import_attributes(im, implementation, &impl->attributes, NULL);
    import_class_members(im, impl->interface);
    if (implementation.kind == CXCursor_ObjCCategoryImplDecl) {
        impl->category_name = cursor_name(im->arena, implementation);
        impl->category = find_category(impl->interface, impl->category_name);
    } else {
        impl->interface->impl = impl;
    }

    CursorVec children = cursor_children(im->scratch, implementation);
    for (size_t i = 0; i < children.count; i++)
        if (cursor_is_method(children.items[i]))
            import_method_definition(im, impl, children.items[i]);
    for (size_t i = 0; i < children.count; i++) {
        enum CXCursorKind kind = children.items[i].kind;
        if (kind == CXCursor_ObjCSynthesizeDecl || kind == CXCursor_ObjCDynamicDecl)
            vec_push(im->arena, &impl->properties,
                     import_property_impl(im, impl, children.items[i]));
    }
    return impl;
}
