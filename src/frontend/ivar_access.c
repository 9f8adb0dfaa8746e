/* @private and its kin, which only the tokens of an ivar list show. */
#include "frontend/objc.h"
#include "frontend/scope.h"

typedef struct {
    Importer *im;
    IvarAccess access;
    bool has_keyword;
    int macro_depth;
} AccessScan;

/* Follows @private and its kin through the tokens, and through the macros among them. */
static void scan_access(AccessScan *scan, const TokenVec *tokens, size_t first) {
    enum { MACRO_DEPTH_LIMIT = 3 };
    static const char *const keywords[] = {
        [ACCESS_PROTECTED] = "protected",
        [ACCESS_PRIVATE] = "private",
        [ACCESS_PUBLIC] = "public",
        [ACCESS_PACKAGE] = "package",
    };
    Importer *im = scan->im;
    for (size_t i = first; i < tokens->count; i++) {
        for (IvarAccess each = 0; token_is(tokens, i, "@") && each < COUNT(keywords); each++) {
            if (token_is(tokens, i + 1, keywords[each])) {
                scan->access = each;
                scan->has_keyword = true;
            }
        }
        if (scan->macro_depth == MACRO_DEPTH_LIMIT)
            continue;
        TokenVec body = scope_macro_tokens(im, tokens->items[i].text);
        scan->macro_depth++;
        scan_access(scan, &body, 1);
        scan->macro_depth--;
    }
}

static CXSourceLocation expansion_of(Importer *im, CXCursor cursor) {
    CXFile file;
    unsigned offset;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, &offset);
    return clang_getLocationForOffset(im->source, file, offset);
}

/* Returns false if the ivar comes from a macro that also changes the access. */
static bool scan_to_ivar(AccessScan *scan, CXCursor previous, CXCursor ivar) {
    Importer *im = scan->im;
    TokenVec tokens =
        tokens_active(im->scratch, im->source, expansion_of(im, previous), expansion_of(im, ivar));
    scan_access(scan, &tokens, 0);
    AccessScan last = {.im = im};
    if (tokens.count)
        scan_access(&last, &tokens, tokens.count - 1);
    return !last.has_keyword;
}

static void scan_container(Importer *im, ClassDecl *interface, CXCursor container) {
    bool is_interface = container.kind == CXCursor_ObjCInterfaceDecl;
    AccessScan scan = {.im = im, .access = is_interface ? ACCESS_PROTECTED : ACCESS_PRIVATE};
    CursorVec children = cursor_children(im->scratch, container);
    CXCursor previous = container;
    for (size_t i = 0; i < children.count; i++) {
        if (children.items[i].kind != CXCursor_ObjCIvarDecl)
            continue;
        if (!scan_to_ivar(&scan, previous, children.items[i]))
            interface->attributes.unsupported = "ivar access set inside a macro";
        IvarDecl *ivar = cursor_map_get(&im->decls, children.items[i]);
        ivar->access = scan.access;
        previous = children.items[i];
    }
}

void import_ivar_access(Importer *im, ClassDecl *interface) {
    CXCursor definition;
    if (!importer_take_pending(im, &interface->ivars, &definition))
        return;
    CursorVec parts = scope_class_parts(im, interface->name);
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i].kind != CXCursor_ObjCCategoryDecl ||
            container_is_extension(im, parts.items[i]))
            scan_container(im, interface, parts.items[i]);
}
