/* Exception specifications. From C++17 the canonical type says what the condition of a `noexcept`
 * came to. Before that libclang has only its text, so edit.c has each condition rewritten to one
 * that means the same, and whose text shows its value:
 *
 *     noexcept(C)    becomes    noexcept(sizeof(char[1 + bool(C)]) == 2)
 */
#include "frontend/cxx/classes.h"

#include <string.h>

typedef struct {
    Importer *im;
    Edits *edits;
} Search;

/* The keyword, or a macro that passes its arguments to that and does nothing else. */
static bool is_noexcept_word(Importer *im, CXCursor function, const char *word) {
    TokenVec body = scope_macro_at(im, word, clang_getCursorLocation(function)).tokens;
    return string_equal(word, "noexcept") ||
           (body.count == 8 && token_is(&body, 1, "(") && token_is(&body, 4, "noexcept") &&
            token_is(&body, 5, "("));
}

static void rewrite_condition(const Search *search, CXCursor function) {
    Importer *im = search->im;
    TokenVec tokens = tokens_of(im->scratch, function);
    CXFile file;
    clang_getSpellingLocation(clang_getCursorLocation(function), &file, NULL, NULL, NULL);
    size_t open = 0;
    int depth = 0;
    for (size_t i = 0; file && i < tokens.count && (depth || !token_is(&tokens, i, "{")); i++) {
        if (!depth && !open && token_is(&tokens, i + 1, "(") &&
            tokens.items[i].offset > cursor_offset(function) &&
            is_noexcept_word(im, function, tokens.items[i].text))
            open = i + 1;
        depth += token_nesting(tokens.items[i]);
        if (!open || i <= open || depth)
            continue;
        vec_push(im->scratch, search->edits,
                 (Edit){file, tokens.items[open].offset + 1, .text = "sizeof(char[1 + bool("});
        vec_push(im->scratch, search->edits,
                 (Edit){file, tokens.items[i].offset, .text = ")]) == 2"});
        return;
    }
}

static enum CXChildVisitResult search_declaration(CXCursor cursor, CXCursor parent,
                                                  CXClientData search) {
    (void)parent;
    if (!cursor_is_function(cursor) && cursor.kind != CXCursor_FunctionTemplate)
        return clang_isDeclaration(cursor.kind) ? CXChildVisit_Recurse : CXChildVisit_Continue;
    if (clang_getCursorExceptionSpecificationType(cursor) ==
        CXCursor_ExceptionSpecificationKind_ComputedNoexcept)
        rewrite_condition(search, cursor);
    return CXChildVisit_Continue;
}

/* A computed specification that shows its value is made a plain one. */
static int specification_of(Importer *im, CXType function) {
    int kind = clang_getExceptionSpecificationType(function);
    if (kind != CXCursor_ExceptionSpecificationKind_ComputedNoexcept)
        return kind;
    if (im->options->cxx_year >= 2017)
        return clang_getExceptionSpecificationType(clang_getCanonicalType(function));
    const char *text = string_take(im->scratch, clang_getTypeSpelling(function));
    if (string_ends_with(text, "noexcept(false)") || strstr(text, "noexcept(sizeof(char[1]) == 2)"))
        return CXCursor_ExceptionSpecificationKind_None;
    return string_ends_with(text, "noexcept(true)") ||
                   strstr(text, "noexcept(sizeof(char[2]) == 2)")
               ? CXCursor_ExceptionSpecificationKind_BasicNoexcept
               : kind;
}

void cxx_probe_exception_specifications(Importer *im, Edits *edits) {
    if (im->options->cxx_year < 2011 || im->options->cxx_year >= 2017)
        return;
    scope_scan(im); /* for the macros */
    clang_visitChildren(clang_getTranslationUnitCursor(im->source), search_declaration,
                        &(Search){im, edits});
    im->functions = (CursorVec){0};
}

void cxx_read_exception_specification(Importer *im, FunctionDecl *function, CXCursor chief) {
    switch (specification_of(im, clang_getCursorType(chief))) {
    case CXCursor_ExceptionSpecificationKind_None: return;
    case CXCursor_ExceptionSpecificationKind_DynamicNone:
        function->reports_unexpected = im->options->cxx_year < 2017;
        break;
    case CXCursor_ExceptionSpecificationKind_BasicNoexcept:
    case CXCursor_ExceptionSpecificationKind_NoThrow: break;
    case CXCursor_ExceptionSpecificationKind_Dynamic:
        if (im->options->cxx_exceptions && !clang_Cursor_isNull(clang_getCursorDefinition(chief)))
            function->unsupported = "an exception specification that lists types";
        return;
    default: function->unsupported = "an exception specification whose condition does not show";
    }
    function->is_noexcept = true;
    attribute_add(&function->attributes, ATTR_NOTHROW);
}

bool cxx_read_noexcept(Importer *im, CXCursor pointer, bool *is_noexcept) {
    if (!is_cxx(im))
        return true;
    /* Before C++17 it is no part of the canonical type. */
    CXType type = clang_getCursorType(pointer), pointee = clang_getPointeeType(type);
    if (pointee.kind == CXType_Invalid || im->options->cxx_year >= 2017)
        pointee = clang_getPointeeType(clang_getCanonicalType(type));
    int kind = specification_of(im, pointee.kind == CXType_Invalid ? type : pointee);
    *is_noexcept = kind == CXCursor_ExceptionSpecificationKind_BasicNoexcept ||
                   kind == CXCursor_ExceptionSpecificationKind_DynamicNone;
    return kind != CXCursor_ExceptionSpecificationKind_ComputedNoexcept;
}
