/* Classes, categories and protocols. */
#include "frontend/decl/decls.h"
#include "frontend/decl/objc.h"
#include "frontend/libclang/scope.h"
#include "tree/members.h"

static void complete_class(Importer *im, void *interface) {
    import_class_ivars(im, interface);
}

ClassDecl *import_class(Importer *im, CXCursor declaration) {
    const char *name = cursor_name(im->scratch, declaration);
    ClassDecl *interface = map_get(&im->classes, name);
    if (interface)
        return interface;
    interface = ARENA_BOX(im->arena, ClassDecl, .name = arena_strdup(im->arena, name),
                          .loc = import_loc(im, declaration), .align = 1);
    map_put(im->scratch, &im->classes, name, interface);

    scope_remember(im, declaration);
    CursorVec containers = scope_class_parts(im, name);
    interface->is_defined = containers.count > 0;
    if (interface->is_defined) {
        CXCursor definition = containers.items[0];
        interface->loc = import_loc(im, definition);
        import_attributes(im, definition, &interface->attributes, NULL);
        CXCursor superclass = cursor_child_of_kind(definition, CXCursor_ObjCSuperClassRef);
        if (!clang_Cursor_isNull(superclass))
            interface->superclass = import_class(im, superclass);
        importer_set_pending(im, interface, definition);
        importer_defer(im, complete_class, interface);
    }
    const char *runtime_name = interface->attributes.runtime_name;
    interface->runtime_name = runtime_name ? runtime_name : interface->name;
    return interface;
}

bool container_is_extension(Importer *im, CXCursor container) {
    return container.kind == CXCursor_ObjCCategoryDecl && !*cursor_name(im->scratch, container);
}

ClassDecl *import_container_class(Importer *im, CXCursor container) {
    bool is_category = container.kind == CXCursor_ObjCCategoryDecl ||
                       container.kind == CXCursor_ObjCCategoryImplDecl;
    return import_class(im, is_category ? cursor_child_of_kind(container, CXCursor_ObjCClassRef)
                                        : container);
}

ProtocolDecl *import_protocol(Importer *im, CXCursor declaration) {
    const char *name = cursor_name(im->scratch, declaration);
    ProtocolDecl *protocol = map_get(&im->protocols, name);
    if (protocol)
        return protocol;
    protocol = ARENA_BOX(im->arena, ProtocolDecl, .name = arena_strdup(im->arena, name),
                         .loc = import_loc(im, declaration));
    map_put(im->scratch, &im->protocols, name, protocol);
    scope_remember(im, declaration);
    CXCursor definition = scope_protocol(im, name);
    if (!clang_Cursor_isNull(definition)) {
        protocol->is_defined = true;
        protocol->loc = import_loc(im, definition);
        import_attributes(im, definition, &protocol->attributes, NULL);
    }
    const char *runtime_name = protocol->attributes.runtime_name;
    protocol->runtime_name = runtime_name ? runtime_name : protocol->name;
    return protocol;
}

static void import_members(Importer *im, CXCursor container, Members *members) {
    CursorVec children = cursor_children(im->scratch, container);
    for (size_t i = 0; i < children.count; i++) {
        CXCursor child = children.items[i];
        switch (child.kind) {
        case CXCursor_ObjCProtocolRef:
            vec_push(im->arena, &members->protocols, import_protocol(im, child));
            import_protocol_members(im, vec_last(&members->protocols));
            break;
        case CXCursor_ObjCPropertyDecl:
            vec_push(im->arena, &members->properties, import_property(im, child));
            break;
        case CXCursor_ObjCInstanceMethodDecl:
        case CXCursor_ObjCClassMethodDecl:
            vec_push(im->arena, &members->methods, import_method(im, child));
            break;
        default: break;
        }
    }
    for (size_t i = 0; i < members->properties.count; i++) {
        PropertyDecl *property = members->properties.items[i];
        property->getter = members_find_accessor(members, property, property->getter_name);
        if (!(property->flags & PROPERTY_READONLY))
            property->setter = members_find_accessor(members, property, property->setter_name);
    }
}

void import_protocol_members(Importer *im, ProtocolDecl *protocol) {
    if (protocol->has_members)
        return;
    protocol->has_members = true;
    CXCursor definition = scope_protocol(im, protocol->name);
    if (!clang_Cursor_isNull(definition))
        import_members(im, definition, &protocol->members);
}

static CategoryDecl *import_category(Importer *im, ClassDecl *interface, CXCursor declaration) {
    CategoryDecl *category = cursor_map_get(&im->decls, declaration);
    if (category)
        return category;
    category = ARENA_BOX(im->arena, CategoryDecl, .name = cursor_name(im->arena, declaration),
                         .loc = import_loc(im, declaration), .interface = interface);
    cursor_map_put(im->scratch, &im->decls, declaration, category);
    import_attributes(im, declaration, &category->attributes, NULL);
    import_members(im, declaration, &category->members);
    return category;
}

void import_class_members(Importer *im, ClassDecl *interface) {
    if (interface->has_members)
        return;
    interface->has_members = true;
    CursorVec parts = scope_class_parts(im, interface->name);
    for (size_t i = 0; i < parts.count; i++) {
        CXCursor part = parts.items[i];
        if (part.kind == CXCursor_ObjCInterfaceDecl)
            import_members(im, part, &interface->members);
        else if (container_is_extension(im, part))
            vec_push(im->arena, &interface->categories, import_category(im, interface, part));
    }
}

static CategoryDecl *find_category(Importer *im, ClassDecl *interface, CursorVec containers,
                                   const char *name) {
    for (size_t i = containers.count; i-- > 0;)
        if (containers.items[i].kind == CXCursor_ObjCCategoryDecl &&
            string_equal(cursor_name(im->scratch, containers.items[i]), name))
            return import_category(im, interface, containers.items[i]);
    return NULL;
}

CategoryDecl *import_category_named(Importer *im, ClassDecl *interface, const char *name) {
    CategoryDecl *near = find_category(im, interface, scope_class_parts(im, interface->name), name);
    return near ? near
                : find_category(im, interface, scope_class_containers(im, interface->name), name);
}

MethodDecl *find_method(const MethodVec *methods, const char *selector, bool is_instance) {
    for (size_t i = 0; i < methods->count; i++)
        if (methods->items[i]->is_instance == is_instance &&
            string_equal(methods->items[i]->selector, selector))
            return methods->items[i];
    return NULL;
}

static MethodDecl *find_in_protocols(const Members *members, const char *selector,
                                     bool is_instance) {
    MethodDecl *found = NULL;
    for (size_t i = 0; !found && i < members->protocols.count; i++) {
        const Members *adopted = &members->protocols.items[i]->members;
        found = find_method(&adopted->methods, selector, is_instance);
        if (!found)
            found = find_in_protocols(adopted, selector, is_instance);
    }
    return found;
}

static CategoryVec import_categories(Importer *im, ClassDecl *interface) {
    CategoryVec categories = {0};
    CursorVec containers = scope_class_containers(im, interface->name);
    for (size_t i = 0; i < containers.count; i++)
        if (containers.items[i].kind == CXCursor_ObjCCategoryDecl)
            vec_push(im->scratch, &categories, import_category(im, interface, containers.items[i]));
    return categories;
}

/* A class and its categories come before their protocols, and all those before the superclass. */
MethodDecl *find_declared_method(Importer *im, ClassDecl *interface, const char *selector,
                                 bool is_instance) {
    if (!interface)
        return NULL;
    import_class_members(im, interface);
    MethodDecl *found = find_method(&interface->members.methods, selector, is_instance);
    if (found)
        return found;
    CategoryVec categories = import_categories(im, interface);
    for (size_t i = categories.count; !found && i-- > 0;)
        found = find_method(&categories.items[i]->members.methods, selector, is_instance);
    if (!found)
        found = find_in_protocols(&interface->members, selector, is_instance);
    for (size_t i = categories.count; !found && i-- > 0;)
        found = find_in_protocols(&categories.items[i]->members, selector, is_instance);
    return found ? found : find_declared_method(im, interface->superclass, selector, is_instance);
}

MethodDecl *find_protocol_method(Importer *im, ProtocolDecl *protocol, const char *selector) {
    import_protocol_members(im, protocol);
    MethodDecl *found = find_method(&protocol->members.methods, selector, true);
    return found ? found : find_in_protocols(&protocol->members, selector, true);
}
