/* Methods and properties. */
#include "frontend/decl/decls.h"
#include "frontend/decl/objc.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/tokens.h"

static unsigned import_objc_qualifiers(CXCursor declaration) {
    static const struct {
        CXObjCDeclQualifierKind clang;
        ObjcQualifier ours;
    } qualifiers[] = {
        {CXObjCDeclQualifier_In, OBJC_QUALIFIER_IN},
        {CXObjCDeclQualifier_Inout, OBJC_QUALIFIER_INOUT},
        {CXObjCDeclQualifier_Out, OBJC_QUALIFIER_OUT},
        {CXObjCDeclQualifier_Bycopy, OBJC_QUALIFIER_BYCOPY},
        {CXObjCDeclQualifier_Byref, OBJC_QUALIFIER_BYREF},
        {CXObjCDeclQualifier_Oneway, OBJC_QUALIFIER_ONEWAY},
    };
    unsigned written = clang_Cursor_getObjCDeclQualifiers(declaration), result = 0;
    for (size_t i = 0; i < COUNT(qualifiers); i++)
        if (written & qualifiers[i].clang)
            result |= qualifiers[i].ours;
    return result;
}

static bool performs_selector(const MethodDecl *method) {
    size_t count = method->params.count;
    if (!type_is_id(method->result) || count > 3 || !type_is_sel(method->params.items[0]->type))
        return false;
    for (size_t i = 1; i < count; i++)
        if (!type_is_id(method->params.items[i]->type))
            return false;
    return true;
}

/* A selector puts a method in a family only if the signature suits it. */
static bool suits_family(const MethodDecl *method, MethodFamily family) {
    bool returns_object = method->result->kind == TYPE_OBJECT_POINTER;
    switch (family) {
    case FAMILY_INIT: return method->is_instance && returns_object;
    case FAMILY_ALLOC:
    case FAMILY_COPY:
    case FAMILY_MUTABLE_COPY:
    case FAMILY_NEW: return returns_object;
    case FAMILY_INITIALIZE: return !method->is_instance && type_is_void(method->result);
    case FAMILY_PERFORM_SELECTOR: return method->is_instance && performs_selector(method);
    default: return method->is_instance;
    }
}

static MethodFamily method_family(const MethodDecl *method) {
    if (method->attributes.method_family)
        return selector_family(method->attributes.method_family);
    MethodFamily family = selector_family(method->selector);
    return suits_family(method, family) ? family : FAMILY_NONE;
}

static void set_container(Importer *im, MethodDecl *method, CXCursor container) {
    if (container.kind == CXCursor_ObjCProtocolDecl) {
        method->protocol = import_protocol(im, container);
        return;
    }
    method->interface = import_container_class(im, container);
    if (container.kind == CXCursor_ObjCCategoryDecl ||
        container.kind == CXCursor_ObjCCategoryImplDecl)
        method->category_name = cursor_name(im->arena, container);
}

/* An accessor that a property implies is located at the property's name. */
static bool is_implied_by_property(CXCursor declaration) {
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(declaration));
    return clang_equalLocations(start, clang_getCursorLocation(declaration));
}

/* Inherited attributes show as cursors, but their arguments only where they were written. */
static void inherit_arguments(MethodDecl *method, const MethodDecl *earlier) {
    if (!method->attributes.method_family)
        method->attributes.method_family = earlier->attributes.method_family;
    if (!method->attributes.section)
        method->attributes.section = earlier->attributes.section;
    if (earlier->attributes.aligned > method->attributes.aligned)
        method->attributes.aligned = earlier->attributes.aligned;
    if (method_is_direct(earlier))
        attribute_add(&method->attributes, ATTR_OBJC_DIRECT);
    for (size_t i = 0; i < method->params.count && i < earlier->params.count; i++)
        if (attribute_has(&earlier->params.items[i]->attributes, ATTR_NONNULL))
            attribute_add(&method->params.items[i]->attributes, ATTR_NONNULL);
}

static void inherit_from_overridden(Importer *im, MethodDecl *method, CXCursor declaration) {
    CXCursor *overridden;
    unsigned count;
    clang_getOverriddenCursors(declaration, &overridden, &count);
    for (unsigned i = 0; i < count; i++)
        inherit_arguments(method, import_method(im, overridden[i]));
    clang_disposeOverriddenCursors(overridden);
}

/* Clang puts an attribute that it adds at the method's name or at its start. */
static size_t count_added_attributes(Importer *im, CXCursor declaration) {
    CXSourceLocation name = clang_getCursorLocation(declaration);
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(declaration));
    CursorVec children = cursor_children(im->scratch, declaration);
    size_t count = 0;
    for (size_t i = 0; i < children.count; i++) {
        CXSourceLocation location = clang_getCursorLocation(children.items[i]);
        count += children.items[i].kind == CXCursor_UnexposedAttr &&
                 (clang_equalLocations(location, name) || clang_equalLocations(location, start));
    }
    return count;
}

/* Those of the property that declares the accessor. */
static Attributes property_attributes(Importer *im, CXCursor accessor) {
    Attributes attributes = {0};
    CursorVec members = cursor_children(im->scratch, clang_getCursorSemanticParent(accessor));
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_ObjCPropertyDecl &&
            clang_equalLocations(clang_getCursorLocation(members.items[i]),
                                 clang_getCursorLocation(accessor)))
            import_attributes(im, members.items[i], &attributes, NULL);
    return attributes;
}

/* They have no name. One may be a property's section; any other comes from a `direct` property or
 * from objc_direct_members. */
static void import_added_attributes(Importer *im, MethodDecl *method, CXCursor declaration) {
    size_t count = count_added_attributes(im, declaration);
    Attributes property =
        count && method->is_implicit ? property_attributes(im, declaration) : (Attributes){0};
    if (property.section)
        method->attributes.section = property.section;
    else if (property.unsupported && string_equal(property.unsupported, "section"))
        method->attributes.unsupported = property.unsupported;
    if (count > (property.section != NULL))
        attribute_add(&method->attributes, ATTR_OBJC_DIRECT);
}

static void import_signature(Importer *im, MethodDecl *method, CXCursor declaration) {
    method->result = import_type(im, clang_getCursorResultType(declaration));
    method->objc_qualifiers = import_objc_qualifiers(declaration);
    method->is_variadic = clang_Cursor_isVariadic(declaration);
    for (int i = 0; i < clang_Cursor_getNumArguments(declaration); i++) {
        CXCursor cursor = clang_Cursor_getArgument(declaration, i);
        VarDecl *parameter = import_parameter(im, cursor, (CodeOwner){.method = method});
        parameter->objc_qualifiers = import_objc_qualifiers(cursor);
        if (method->is_implicit) {
            parameter->type = import_type(im, clang_getCursorType(cursor));
            parameter->original_type = parameter->type;
        }
        vec_push(im->arena, &method->params, parameter);
    }
}

MethodDecl *import_method(Importer *im, CXCursor declaration) {
    MethodDecl *method = cursor_map_get(&im->decls, declaration);
    if (method)
        return method;
    method = ARENA_BOX(im->arena, MethodDecl, .selector = cursor_name(im->arena, declaration),
                       .loc = import_loc(im, declaration),
                       .is_instance = declaration.kind == CXCursor_ObjCInstanceMethodDecl,
                       .is_optional = clang_Cursor_isObjCOptional(declaration),
                       .is_implicit = is_implied_by_property(declaration));
    cursor_map_put(im->scratch, &im->decls, declaration, method);
    set_container(im, method, clang_getCursorSemanticParent(declaration));
    import_signature(im, method, declaration);
    import_attributes(im, declaration, &method->attributes, &method->params);

    method->canonical = import_method(im, clang_getCanonicalCursor(declaration));
    inherit_arguments(method, method->canonical);
    if (clang_Cursor_hasAttrs(declaration))
        import_added_attributes(im, method, declaration);
    if (attribute_has(&method->attributes, ATTR_NONNULL) ||
        attribute_has(&method->attributes, ATTR_METHOD_FAMILY))
        inherit_from_overridden(im, method, declaration);
    method->family = method_family(method);
    return method;
}

/* Under ARC only a method that owns `self` may assign to it; the others do not retain it. */
static VarDecl *make_self(Importer *im, const MethodDecl *method) {
    const Type *type = method->is_instance ? type_instance_of(im->types, method->interface)
                                           : type_class(im->types);
    bool is_consumed = attribute_has(&method->attributes, ATTR_NS_CONSUMES_SELF);
    bool is_owned = method->is_instance && (is_consumed || method->family == FAMILY_INIT);
    bool is_arc = im->options->arc;
    Qualifiers qualifiers = {
        .is_const = is_arc && !is_owned,
        .ownership = is_arc && method->is_instance ? OWNERSHIP_STRONG : OWNERSHIP_NONE,
    };
    VarDecl *self = variable_new(im, "self", type_qualified(im->types, type, qualifiers),
                                 STORAGE_PARAMETER, method->loc);
    self->is_self = true;
    self->is_pseudo_strong = qualifiers.is_const;
    if (is_arc && method->is_instance && is_consumed)
        attribute_add(&self->attributes, ATTR_NS_CONSUMED);
    return self;
}

void method_define(Importer *im, MethodDecl *method, ImplDecl *impl) {
    method->impl = impl;
    method->self = make_self(im, method);
    method->cmd = variable_new(im, "_cmd", type_sel(im->types), STORAGE_PARAMETER, method->loc);
    method->self->is_implicit = method->cmd->is_implicit = true;
    method->self->owner.method = method->cmd->owner.method = method;
}

/* Only the printed form shows the attributes that are inferred or inherited. */
static unsigned import_property_flags(Importer *im, CXCursor declaration) {
    static const struct {
        const char *word;
        unsigned flags;
    } words[] = {
        {"readonly", PROPERTY_READONLY},
        {"nonatomic", PROPERTY_NONATOMIC},
        {"copy", PROPERTY_COPY},
        {"retain", PROPERTY_RETAIN},
        {"strong", PROPERTY_STRONG},
        {"weak", PROPERTY_WEAK},
        {"getter", PROPERTY_CUSTOM_GETTER},
        {"setter", PROPERTY_CUSTOM_SETTER},
        {"class", PROPERTY_CLASS},
        {"direct", PROPERTY_DIRECT},
        {"readwrite", PROPERTY_READWRITE},
        {"atomic", PROPERTY_ATOMIC},
        {"assign", PROPERTY_ASSIGN},
        {"unsafe_unretained", PROPERTY_UNRETAINED},
        {"nullable", PROPERTY_NULLABILITY},
        {"nonnull", PROPERTY_NULLABILITY},
        {"null_unspecified", PROPERTY_NULLABILITY},
        {"null_resettable", PROPERTY_NULLABILITY | PROPERTY_NULL_RESETTABLE},
    };
    TokenVec tokens = tokens_from_text(im->scratch, cursor_print(im->scratch, declaration));
    unsigned flags = clang_Cursor_isObjCOptional(declaration) ? PROPERTY_OPTIONAL : 0;
    for (size_t i = 1; i < tokens.count && !token_is(&tokens, i, ")"); i++)
        for (size_t j = 0; j < COUNT(words) && !token_is(&tokens, i - 1, "="); j++)
            if (token_is(&tokens, i, words[j].word))
                flags |= words[j].flags;
    return flags;
}

PropertyDecl *import_property(Importer *im, CXCursor declaration) {
    PropertyDecl *property = cursor_map_get(&im->decls, declaration);
    if (property)
        return property;
    Arena *arena = im->arena;
    property = ARENA_BOX(
        arena, PropertyDecl, .name = cursor_name(arena, declaration),
        .loc = import_loc(im, declaration), .flags = import_property_flags(im, declaration),
        .type = import_type(im, clang_getCursorType(declaration)),
        .getter_name = string_take(arena, clang_Cursor_getObjCPropertyGetterName(declaration)),
        .setter_name = string_take(arena, clang_Cursor_getObjCPropertySetterName(declaration)),
        .attributes = import_flag_attributes(im, declaration));
    cursor_map_put(im->scratch, &im->decls, declaration, property);
    return property;
}
