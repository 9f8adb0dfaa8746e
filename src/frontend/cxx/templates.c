/* Explicit instantiations. libclang shows that of a class as the class itself, told from the others
 * by its first tokens. It has no cursor for that of a function, so those are found in the text. */
#include "frontend/cxx/classes.h"

#include <string.h>

static Instantiation instantiation_of_class(Importer *im, CXCursor record) {
    if (!cursor_is_record(record))
        return INSTANTIATION_IMPLICIT;
    TokenVec tokens = tokens_leading(im->scratch, im->source,
                                     clang_getRangeStart(clang_getCursorExtent(record)), 2);
    if (token_is(&tokens, 0, "extern"))
        return INSTANTIATION_EXTERN;
    if (token_is(&tokens, 0, "template") && !token_is(&tokens, 1, "<"))
        return INSTANTIATION_EXPLICIT;
    return instantiation_of_class(im, clang_getCursorSemanticParent(record));
}

static void note_extern_templates(CXFile file, CXSourceLocation *stack, unsigned depth,
                                  CXClientData data) {
    (void)stack, (void)depth;
    static const char opening[] = "extern template";
    Importer *im = data;
    size_t size = 0;
    const char *text = clang_getFileContents(im->source, file, &size), *end = text + size;
    while (text && (text = memmem(text, end - text, opening, strlen(opening)))) {
        const char *stop = memchr(text, ';', end - text);
        if (stop && memchr(text, '(', stop - text))
            text_append_bytes(im->extern_templates, text, stop - text);
        text = stop;
    }
}

/* Whether some `extern template` of a function has the name in it. */
static bool may_be_extern(Importer *im, CXCursor function) {
    if (!im->extern_templates) {
        Text empty = text_new(im->scratch);
        im->extern_templates = arena_copy(im->scratch, &empty, sizeof empty);
        clang_getInclusions(im->source, note_extern_templates, im);
    }
    TokenVec tokens = tokens_from_text(im->scratch, im->extern_templates->data);
    const char *name = cursor_name(im->scratch, function);
    if (string_starts_with(name, "operator"))
        name = "operator";
    for (size_t i = 0; i < tokens.count; i++)
        if (token_is(&tokens, i, name))
            return true;
    return false;
}

Instantiation cxx_instantiation_of(Importer *im, CXCursor function) {
    if (cursor_map_get(&im->instantiated, clang_getCanonicalCursor(function)))
        return INSTANTIATION_EXPLICIT;
    Instantiation with_class =
        clang_getSpecializedCursorTemplate(function).kind == CXCursor_FunctionTemplate
            ? INSTANTIATION_IMPLICIT
            : instantiation_of_class(im, clang_getCursorSemanticParent(function));
    bool is_extern = with_class == INSTANTIATION_IMPLICIT &&
                     clang_Cursor_isFunctionInlined(function) && may_be_extern(im, function);
    return is_extern ? INSTANTIATION_EXTERN : with_class;
}
