/* The order in which an @implementation's properties are synthesised, which is that of their ivars
 * and accessors. Those that it names come first. The automatic ones follow their declarations: the
 * @interface's, the extensions' from the newest, then the protocols'. A property that an extension
 * redeclares keeps its first place, except that older editions pass over a readonly declaration
 * whose getter is written, as that one needs nothing. */
#include "frontend/decl/objc.h"
#include "frontend/libclang/scope.h"

static bool defines_getter(Importer *im, const CursorVec *members, CXCursor property) {
    const char *getter = string_take(im->scratch, clang_Cursor_getObjCPropertyGetterName(property));
    for (size_t i = 0; i < members->count; i++)
        if (members->items[i].kind == CXCursor_ObjCInstanceMethodDecl &&
            string_equal(cursor_name(im->scratch, members->items[i]), getter))
            return true;
    return false;
}

static bool needs_nothing(Importer *im, const CursorVec *members, CXCursor property) {
    return clang_Cursor_getObjCPropertyAttributes(property, 0) & CXObjCPropertyAttr_readonly &&
           defines_getter(im, members, property);
}

/* The class's own declarations of properties, in the order in which they are visited. */
static CursorVec declared_properties(Importer *im, const ClassDecl *interface) {
    CursorVec parts = scope_class_parts(im, interface->name), containers = {0}, properties = {0};
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i].kind == CXCursor_ObjCInterfaceDecl)
            vec_push(im->scratch, &containers, parts.items[i]);
    for (size_t i = parts.count; i-- > 0;)
        if (container_is_extension(im, parts.items[i]))
            vec_push(im->scratch, &containers, parts.items[i]);
    for (size_t i = 0; i < containers.count; i++) {
        CursorVec members = cursor_children(im->scratch, containers.items[i]);
        for (size_t j = 0; j < members.count; j++)
            if (members.items[j].kind == CXCursor_ObjCPropertyDecl)
                vec_push(im->scratch, &properties, members.items[j]);
    }
    return properties;
}

/* Moves each automatic synthesis, from `next` on, to the first declaration that needs it. */
static void order_by_need(Importer *im, const ClassDecl *interface, const CursorVec *members,
                          CursorVec *syntheses, size_t next) {
    CursorVec declared = declared_properties(im, interface);
    CXCursor *items = syntheses->items;
    for (size_t i = 0; i < declared.count; i++) {
        const char *name = cursor_name(im->scratch, declared.items[i]);
        size_t place = next;
        while (place < syntheses->count &&
               !string_equal(cursor_name(im->scratch, items[place]), name))
            place++;
        if (place == syntheses->count || needs_nothing(im, members, declared.items[i]))
            continue;
        CXCursor found = items[place];
        for (; place > next; place--)
            items[place] = items[place - 1];
        items[next++] = found;
    }
}

CursorVec property_implementations(Importer *im, const ClassDecl *interface,
                                   CXCursor implementation) {
    CursorVec members = cursor_children(im->scratch, implementation), found = {0};
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_ObjCSynthesizeDecl ||
            members.items[i].kind == CXCursor_ObjCDynamicDecl)
            vec_push(im->scratch, &found, members.items[i]);
    if (im->options->edition->synthesizes_where_needed) {
        size_t written = 0;
        while (written < found.count && import_loc(im, found.items[written]).file)
            written++;
        order_by_need(im, interface, &members, &found, written);
    }
    return found;
}
