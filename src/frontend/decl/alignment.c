/* libclang has no query for a variable's alignment, so the argument of `aligned` is evaluated from
 * its text: numbers, enumerators, products, shifts, and the sizes and alignments of types. Zero
 * stands for failure throughout. */
#include "frontend/code/code.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/scope.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Importer *im;
    TokenVec tokens;
    size_t next;
} Parser;

static bool accept(Parser *parser, const char *text) {
    bool matches = token_is(&parser->tokens, parser->next, text);
    parser->next += matches;
    return matches;
}

/* The next token as a name at file scope. Inside a function another declaration might hide it. */
static CXCursor look_up(const Parser *parser, bool is_tag) {
    Importer *im = parser->im;
    if (parser->next >= parser->tokens.count || (im->body && im->body->declares_types))
        return clang_getNullCursor();
    const char *name = parser->tokens.items[parser->next].text;
    return isdigit((unsigned char)*name) ? clang_getNullCursor()
                                         : scope_type_name(im, name, is_tag);
}

static const Type *parse_named_type(Parser *parser) {
    CXCursor declaration = look_up(parser, accept(parser, "struct") || accept(parser, "union"));
    if (clang_Cursor_isNull(declaration) || declaration.kind == CXCursor_EnumConstantDecl)
        return NULL;
    parser->next++;
    return import_type(parser->im, clang_getCursorType(declaration));
}

static const Type *parse_type(Parser *parser) {
    static const struct {
        const char *word;
        TypeKind kind;
    } words[] = {
        {"char", TYPE_CHAR}, {"short", TYPE_SHORT},     {"int", TYPE_INT},
        {"long", TYPE_LONG}, {"float", TYPE_FLOAT},     {"double", TYPE_DOUBLE},
        {"void", TYPE_VOID}, {"__int128", TYPE_INT128},
    };
    TypeTable *types = parser->im->types;
    const Type *type = accept(parser, "unsigned") ? type_builtin(types, TYPE_UINT) : NULL;
    if (accept(parser, "id"))
        return type_id(types);
    for (size_t i = 0; i < COUNT(words); i++) {
        if (!accept(parser, words[i].word))
            continue;
        TypeKind kind = words[i].kind;
        if (kind == TYPE_LONG)
            kind = accept(parser, "long")     ? TYPE_LONG_LONG
                   : accept(parser, "double") ? TYPE_LONG_DOUBLE
                                              : kind;
        type = type_builtin(types, kind);
        break;
    }
    if (!type)
        type = parse_named_type(parser);
    while (type && accept(parser, "*"))
        type = type_void_pointer(types);
    return type;
}

static unsigned parse_product(Parser *parser);

static unsigned parse_primary(Parser *parser) {
    if (accept(parser, "(")) {
        unsigned value = parse_product(parser);
        return accept(parser, ")") ? value : 0;
    }
    bool is_size = accept(parser, "sizeof"), is_preferred = accept(parser, "__alignof");
    if (is_size || is_preferred || accept(parser, "_Alignof") || accept(parser, "alignof")) {
        const Type *type = accept(parser, "(") ? parse_type(parser) : NULL;
        if (!type || !accept(parser, ")"))
            return 0;
        return is_size        ? type->size
               : is_preferred ? type_preferred_align(parser->im->types, type)
                              : type->align;
    }
    const Type *type = parse_type(parser);
    if (type)
        return type->align;
    if (parser->next == parser->tokens.count)
        return 0;
    CXCursor enumerator = look_up(parser, false);
    const char *digits = parser->tokens.items[parser->next++].text;
    return clang_Cursor_isNull(enumerator) ? strtoul(digits, NULL, 10)
                                           : clang_getEnumConstantDeclUnsignedValue(enumerator);
}

static unsigned parse_product(Parser *parser) {
    unsigned value = parse_primary(parser);
    while (accept(parser, "*"))
        value *= parse_primary(parser);
    if (accept(parser, "<<")) {
        unsigned shift = parse_primary(parser);
        value = shift && shift < 32 ? value << shift : 0;
    }
    return value;
}

unsigned alignment_from_text(Importer *im, const char *text) {
    if (!*text)
        return im->options->target.arch == ARCH_ARMV7 && !target_is_darwin(&im->options->target)
                   ? 8
                   : 16;
    Parser parser = {im, tokens_from_text(im->scratch, text), 0};
    unsigned value = parse_product(&parser);
    return parser.next == parser.tokens.count ? value : 0;
}

typedef struct {
    Importer *im;
    const char *printed;
    unsigned alignment;
} NamedAlignment;

/* In `alignas(T) char bytes[sizeof(T)]` the second T has a cursor, whatever its scope. */
static enum CXChildVisitResult find_named_alignment(CXCursor cursor, CXCursor parent,
                                                    CXClientData data) {
    (void)parent;
    NamedAlignment *search = data;
    CXCursor named = clang_getCursorReferenced(cursor);
    if (cursor.kind != CXCursor_TypeRef || !cursor_is_record(named))
        return CXChildVisit_Recurse;
    Arena *arena = search->im->scratch;
    const char *wanted = arena_printf(arena, "alignas(%s) ", cursor_name(arena, named));
    if (string_starts_with(search->printed, wanted) && !strstr(search->printed + 1, "align"))
        search->alignment = clang_Type_getAlignOf(clang_getCursorType(named));
    return CXChildVisit_Continue;
}

void import_attributes(Importer *im, CXCursor declaration, Attributes *attributes,
                       const VarVec *params) {
    attributes_read(im, declaration, attributes, params, alignment_from_text);
    /* The layout of a C++ class is libclang's, so it matters only that something is aligned. */
    if (im->options->language != LANGUAGE_OBJCXX || !attributes->unsupported ||
        !(string_equal(attributes->unsupported, "aligned") ||
          string_equal(attributes->unsupported, "alignas")))
        return;
    NamedAlignment search = {im, cursor_print(im->scratch, declaration), 0};
    if (declaration.kind == CXCursor_FieldDecl || cursor_is_record(declaration))
        search.alignment = clang_Type_getAlignOf(clang_getCursorType(declaration));
    else
        clang_visitChildren(declaration, find_named_alignment, &search);
    if (search.alignment) {
        attributes->unsupported = NULL;
        attributes->aligned = search.alignment;
    }
}
