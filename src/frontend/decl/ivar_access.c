/* @private and its kin, which only the tokens of an ivar list show.
 *
 * The tokens between one ivar and the next are scanned for `@` and a keyword, stepping into the
 * body of each macro among them. For an ivar that comes out of a macro, the body is scanned up to
 * the token that declares it. Arguments are not substituted, so where one could supply a keyword
 * the access is unknown, and the class is refused where it is used. */
#include "frontend/decl/objc.h"
#include "frontend/libclang/scope.h"

/* A macro whose body is being read. It does not expand within itself. */
typedef struct Expansion {
    const char *name;
    const struct Expansion *outer;
} Expansion;

typedef struct {
    Importer *im;
    CXFile file;            /* of the ivar list */
    CXSourceLocation place; /* of the token in the list that is being read or expanded */
    const Expansion *expansion;
    IvarAccess access, initial;
    bool has_keyword;
    bool follows_at;
    bool is_unsure; /* a keyword may depend on a macro's arguments, or is only being defined */
} AccessScan;

static bool is_container_keyword(const TokenVec *tokens, size_t index) {
    return token_is(tokens, index, "interface") || token_is(tokens, index, "implementation");
}

static bool read_access_keyword(const TokenVec *tokens, size_t index, IvarAccess *access) {
    static const char *const keywords[] = {
        [ACCESS_PROTECTED] = "protected",
        [ACCESS_PRIVATE] = "private",
        [ACCESS_PUBLIC] = "public",
        [ACCESS_PACKAGE] = "package",
    };
    for (IvarAccess each = 0; each < COUNT(keywords); each++) {
        if (token_is(tokens, index, keywords[each])) {
            *access = each;
            return true;
        }
    }
    return false;
}

static MacroBody find_macro(const AccessScan *scan, const char *name) {
    for (const Expansion *each = scan->expansion; each; each = each->outer)
        if (string_equal(each->name, name))
            return (MacroBody){0};
    return (scan->expansion ? scope_macro_at : scope_macro_written_at)(scan->im, name, scan->place);
}

static void scan_access(AccessScan *scan, const TokenVec *tokens, size_t first);

static void scan_macro(AccessScan *scan, const MacroBody *body) {
    Expansion expansion = {body->tokens.items[0].text, scan->expansion};
    scan->expansion = &expansion;
    scan_access(scan, &body->tokens, 1);
    scan->expansion = expansion.outer;
    scan->is_unsure |= body->is_unsure;
}

/* Reads the word after an `@`. */
static void scan_keyword(AccessScan *scan, const TokenVec *tokens, size_t index, bool is_unsure) {
    if (read_access_keyword(tokens, index, &scan->access)) {
        scan->has_keyword = true;
        scan->is_unsure = is_unsure;
    } else if (is_container_keyword(tokens, index)) {
        scan->access = scan->initial;
        scan->is_unsure = false;
    } else if (scan->expansion) {
        scan->is_unsure = true;
    }
}

/* Follows @private and its kin through the tokens, and through the macros among them. */
static void scan_access(AccessScan *scan, const TokenVec *tokens, size_t first) {
    int parentheses = 0;
    bool follows_definition = false;
    for (size_t i = first; i < tokens->count; i++) {
        parentheses += token_is(tokens, i, "(") - token_is(tokens, i, ")");
        follows_definition |= token_is(tokens, i, "#") && token_is(tokens, i + 1, "define");
        if (!scan->expansion)
            scan->place =
                clang_getLocationForOffset(scan->im->source, scan->file, tokens->items[i].offset);
        MacroBody body = find_macro(scan, tokens->items[i].text);
        if (body.tokens.count) {
            scan_macro(scan, &body);
            continue;
        }
        if (scan->follows_at)
            scan_keyword(scan, tokens, i, parentheses > 0 || follows_definition);
        scan->follows_at = token_is(tokens, i, "@");
    }
}

typedef void LocationQuery(CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *);

static CXSourceLocation place_of(Importer *im, CXCursor cursor, LocationQuery *query) {
    CXFile file;
    unsigned offset;
    query(clang_getCursorLocation(cursor), &file, NULL, NULL, &offset);
    return clang_getLocationForOffset(im->source, file, offset);
}

/* Shortens a macro's body to what precedes the location. Fails if it does not spell that token. */
static bool cut_before(Importer *im, TokenVec *body, CXSourceLocation location) {
    TokenVec spelled = tokens_leading(im->scratch, im->source, location, 1);
    for (size_t i = 0; i < body->count && spelled.count; i++) {
        if (body->items[i].offset == spelled.items[0].offset &&
            token_is(body, i, spelled.items[0].text)) {
            body->count = i;
            return true;
        }
    }
    return false;
}

/* Goes on from where a macro is used to the ivar that comes out of it. */
static AccessScan scan_into_macro(AccessScan scan, const char *macro, CXCursor ivar) {
    Importer *im = scan.im;
    scan.place = place_of(im, ivar, clang_getExpansionLocation);
    MacroBody body = find_macro(&scan, macro);
    if (!body.tokens.count)
        return scan;
    TokenVec arguments =
        tokens_active(im->scratch, im->source, place_of(im, ivar, clang_getExpansionLocation),
                      place_of(im, ivar, clang_getFileLocation));
    AccessScan in_arguments = {.im = im, .file = scan.file};
    scan_access(&in_arguments, &arguments, 1);
    bool is_located =
        cut_before(im, &body.tokens, clang_getCursorLocation(ivar)) ||
        cut_before(im, &body.tokens, clang_getRangeStart(clang_getCursorExtent(ivar)));
    scan.has_keyword = false;
    scan_macro(&scan, &body);
    scan.is_unsure |= in_arguments.has_keyword || (!is_located && scan.has_keyword);
    return scan;
}

static void scan_container(Importer *im, ClassDecl *interface, CXCursor container) {
    IvarAccess initial =
        container.kind == CXCursor_ObjCInterfaceDecl ? ACCESS_PROTECTED : ACCESS_PRIVATE;
    AccessScan scan = {.im = im, .access = initial, .initial = initial};
    CursorVec children = cursor_children(im->scratch, container);
    CXSourceLocation previous = place_of(im, container, clang_getExpansionLocation);
    for (size_t i = 0; i < children.count; i++) {
        CXCursor cursor = children.items[i];
        if (cursor.kind != CXCursor_ObjCIvarDecl)
            continue;
        CXSourceLocation place = place_of(im, cursor, clang_getExpansionLocation);
        clang_getFileLocation(place, &scan.file, NULL, NULL, NULL);
        TokenVec tokens = tokens_active(im->scratch, im->source, previous, place);
        const char *last = tokens.count ? tokens.items[--tokens.count].text : "";
        scan_access(&scan, &tokens, 0);
        AccessScan at_ivar = scan_into_macro(scan, last, cursor);
        if (at_ivar.is_unsure)
            interface->unknown = "the access of its ivars, which macros piece together";
        IvarDecl *ivar = cursor_map_get(&im->decls, cursor);
        ivar->access = at_ivar.access;
        previous = place;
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
