/* A class's ivars: their order, access and offsets, none of which libclang gives.
 *
 * The order is the @interface's, the extensions' from the newest, the @implementation's, and then
 * the synthesised ones from the smallest. They are placed like a struct's fields, from the end of
 * the superclass's data as it is known at the @implementation. libclang does give a class's size,
 * so the result is checked against that, and a class whose size differs is refused where it is
 * used. */
#include "frontend/cxx/cxx.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/layout.h"
#include "frontend/decl/objc.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/indexer.h"
#include "frontend/libclang/scope.h"
#include "frontend/shared_headers/lookup.h"
#include "support/arithmetic.h"

static IvarDecl *find_ivar(const ClassDecl *interface, const char *name) {
    return map_get(&interface->ivars_by_name, name);
}

static IvarDecl *add_ivar(Importer *im, ClassDecl *interface, CXCursor cursor) {
    IvarDecl *ivar =
        ARENA_BOX(im->arena, IvarDecl, .name = cursor_name(im->arena, cursor),
                  .loc = import_loc(im, cursor), .interface = interface, .access = ACCESS_PRIVATE);
    ivar->type = import_signed_selector(im, clang_getCursorType(cursor));
    ivar->is_signed_selector = ivar->type != NULL;
    if (!ivar->type)
        ivar->type = import_type(im, clang_getCursorType(cursor));
    ivar->is_bit_field = clang_Cursor_isBitField(cursor);
    ivar->bit_width = ivar->is_bit_field ? clang_getFieldDeclBitWidth(cursor) : 0;
    import_attributes(im, cursor, &ivar->attributes, NULL);
    if (ivar->attributes.unsupported && string_equal(ivar->attributes.unsupported, "aligned"))
        interface->unknown = "the alignment of its ivars";
    vec_push(im->arena, &interface->ivars, ivar);
    map_put(im->arena, &interface->ivars_by_name, ivar->name, ivar);
    return ivar;
}

static void add_written_ivars(Importer *im, ClassDecl *interface, CXCursor container) {
    if (shared_decl_lacks_ivars(im, interface->name, container))
        return;
    CursorVec children = cursor_children(im->scratch, container);
    for (size_t i = 0; i < children.count; i++)
        if (children.items[i].kind == CXCursor_ObjCIvarDecl)
            cursor_map_put(im->scratch, &im->decls, children.items[i],
                           add_ivar(im, interface, children.items[i]));
}

CXCursor synthesized_ivar(Importer *im, const ClassDecl *interface, CXCursor synthesize) {
    CXCursor reference = cursor_child_of_kind(synthesize, CXCursor_MemberRef);
    if (!clang_Cursor_isNull(reference))
        return clang_getCursorReferenced(reference);
    return indexer_ivar(im, interface, cursor_name(im->scratch, synthesize));
}

/* They come last, smallest first. */
static void add_synthesized_ivars(Importer *im, ClassDecl *interface, CXCursor implementation) {
    size_t first = interface->ivars.count;
    CursorVec children = property_implementations(im, interface, implementation);
    for (size_t i = 0; i < children.count; i++) {
        if (children.items[i].kind != CXCursor_ObjCSynthesizeDecl)
            continue;
        CXCursor cursor = synthesized_ivar(im, interface, children.items[i]);
        if (clang_getCursorSemanticParent(cursor).kind != CXCursor_ObjCImplementationDecl ||
            find_ivar(interface, cursor_name(im->scratch, cursor)))
            continue;
        IvarDecl *ivar = add_ivar(im, interface, cursor);
        IvarDecl **items = interface->ivars.items;
        size_t place = interface->ivars.count - 1;
        for (; place > first && items[place - 1]->type->size > ivar->type->size; place--)
            items[place] = items[place - 1];
        items[place] = ivar;
    }
}

static uint64_t place_ivar(const Target *target, const IvarDecl *ivar, Extent *extent) {
    Member member = {
        ivar->type->size, ivar->type->align, .is_named = *ivar->name,     ivar->is_bit_field,
        ivar->bit_width,  &ivar->attributes, &ivar->interface->attributes};
    return member_place(target, &member, extent);
}

static CXCursor implementation_of(Importer *im, const ClassDecl *interface) {
    CursorVec containers = scope_class_parts(im, interface->name);
    for (size_t i = 0; i < containers.count; i++)
        if (containers.items[i].kind == CXCursor_ObjCImplementationDecl)
            return containers.items[i];
    return clang_getNullCursor();
}

/* The extent of a class as it is known at `moment`, or with a null cursor at the end of the file.
 */
static Extent extent_at(Importer *im, const ClassDecl *interface, CXCursor moment) {
    if (!interface)
        return (Extent){.align = 1};
    Extent extent = extent_at(im, interface->superclass, moment);
    CXCursor implementation = implementation_of(im, interface);
    bool comes_later = !clang_Cursor_isNull(moment) && !clang_Cursor_isNull(implementation) &&
                       clang_isBeforeInTranslationUnit(clang_getCursorLocation(moment),
                                                       clang_getCursorLocation(implementation));
    for (size_t i = 0; i < interface->ivars.count; i++)
        if (!comes_later || !interface->ivars.items[i]->is_in_implementation)
            place_ivar(&im->options->target, interface->ivars.items[i], &extent);
    extent.end = round_up(extent.end, 8);
    return extent;
}

static void lay_out(Importer *im, ClassDecl *interface, CXCursor definition) {
    Extent extent = extent_at(im, interface->superclass, implementation_of(im, interface));
    interface->inherited_size = round_up(extent.end / 8, extent.align);
    if (is_cxx(im) && interface->superclass && !interface->inherited_size)
        interface->inherited_size = 1;
    for (size_t i = 0; i < interface->ivars.count; i++) {
        interface->ivars.items[i]->index = i;
        interface->ivars.items[i]->offset =
            place_ivar(&im->options->target, interface->ivars.items[i], &extent);
    }
    interface->align = extent.align;
    interface->data_size = round_up(extent.end, 8) / 8;
    interface->size = round_up(interface->data_size, interface->align);

    if (is_cxx(im) && !interface->size)
        interface->size = 1;

    Extent final = extent_at(im, interface, clang_getNullCursor());
    long long size = scope_class_size(im, interface, definition);
    bool is_padded_to_one = is_cxx(im) && !final.end && size == 1;
    if (size >= 0 && (uint64_t)size != round_up(final.end / 8, final.align) && !is_padded_to_one)
        interface->unknown = "the layout of its ivars";
}

/* Clang ends the bit-fields of an interface or extension with a hidden `char : 0`. */
static void close_bit_fields(Importer *im, ClassDecl *interface) {
    const IvarDecl *last = interface->ivars.count ? vec_last(&interface->ivars) : NULL;
    if (last && last->bit_width)
        vec_push(im->arena, &interface->ivars,
                 ARENA_BOX(im->arena, IvarDecl, .name = "", .loc = last->loc,
                           .interface = interface, .type = type_builtin(im->types, TYPE_CHAR),
                           .is_bit_field = true, .access = ACCESS_PRIVATE));
}

void import_class_ivars(Importer *im, ClassDecl *interface) {
    CXCursor definition;
    if (!importer_take_pending(im, interface, &definition))
        return;
    if (interface->superclass)
        import_class_ivars(im, interface->superclass);
    CursorVec containers = scope_class_parts(im, interface->name);
    add_written_ivars(im, interface, definition);
    close_bit_fields(im, interface);
    /* The newest extension comes first. */
    for (size_t i = containers.count; i-- > 0;) {
        if (container_is_extension(im, containers.items[i])) {
            add_written_ivars(im, interface, containers.items[i]);
            close_bit_fields(im, interface);
        }
    }
    CXCursor implementation = implementation_of(im, interface);
    if (!clang_Cursor_isNull(implementation)) {
        size_t first = interface->ivars.count;
        add_written_ivars(im, interface, implementation);
        add_synthesized_ivars(im, interface, implementation);
        for (size_t i = first; i < interface->ivars.count; i++)
            interface->ivars.items[i]->is_in_implementation = true;
    }
    lay_out(im, interface, definition);
    importer_set_pending(im, &interface->ivars, definition);
    if (!clang_Cursor_isNull(implementation))
        import_ivar_access(im, interface);
}

IvarDecl *import_ivar(Importer *im, CXCursor declaration) {
    ClassDecl *interface = import_container_class(im, clang_getCursorSemanticParent(declaration));
    import_class_ivars(im, interface);
    import_ivar_access(im, interface);
    return find_ivar(interface, cursor_name(im->scratch, declaration));
}
