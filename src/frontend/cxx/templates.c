/* Explicit instantiations. libclang shows that of a class as the class itself, told from the others
 * by its first tokens. It has no cursor for that of a function, so the file is parsed again with a
 * friend declaration of the same function after each:
 *
 *     template void f<int>(int); struct __arcrepro_instance_7 { friend void f<int>(int); };
 */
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
        if (token_is(&tokens, i, name) &&
            (function.kind == CXCursor_FunctionDecl || token_is(&tokens, i - 1, "::") ||
             token_is(&tokens, i - 1, ":")))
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

/* --- Those of the main file --- */

static const char probe_name[] = "__arcrepro_instance_";

/* Empty if the file cannot have any. */
static TokenVec main_tokens(Importer *im, const char **text, size_t *size) {
    *text = is_cxx(im) ? clang_getFileContents(im->source, im->main_file, size) : NULL;
    if (!*text || !memmem(*text, *size, "template", strlen("template")))
        return (TokenVec){0};
    return tokens_active(im->scratch, im->source,
                         clang_getLocationForOffset(im->source, im->main_file, 0),
                         clang_getLocationForOffset(im->source, im->main_file, *size));
}

static bool instantiates_other_than_class(const TokenVec *tokens, size_t i) {
    static const char *const before[] = {"extern", ".", "->", "::"};
    for (size_t j = 0; j < COUNT(before); j++)
        if (token_is(tokens, i - 1, before[j]))
            return false;
    size_t end = i;
    while (end < tokens->count && !token_is(tokens, end, ";"))
        end++;
    bool is_class = token_is(tokens, end - 1, ">") || token_is(tokens, end - 1, ">>");
    return token_is(tokens, i, "template") && !token_is(tokens, i + 1, "<") && !is_class;
}

/* Returns the index of the semicolon. A friend that is an instance must have template arguments. */
static size_t write_probe(Text *out, const TokenVec *tokens, size_t i) {
    text_printf(out, " struct %s%zu { friend", probe_name, i);
    bool has_arguments = false;
    for (i++; i < tokens->count && !token_is(tokens, i, ";"); i++) {
        if (!has_arguments && token_is(tokens, i, "(")) {
            if (tokens->items[i - 1].text[0] != '>' && !token_is(tokens, i - 2, "::"))
                text_append(out, "<>");
            has_arguments = true;
        }
        text_printf(out, " %s", tokens->items[i].text);
    }
    text_append(out, "; };");
    return i;
}

static bool has_errors(CXTranslationUnit unit) {
    bool found = false;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        found |= clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
}

/* Inline assembly records offsets into the file, which would move. */
void cxx_show_instantiations(Importer *im) {
    const char *text;
    size_t size = 0, copied = 0;
    TokenVec tokens = main_tokens(im, &text, &size);
    Text copy = text_new(im->scratch);
    for (size_t i = 0; i < tokens.count; i++) {
        if (token_is(&tokens, i, "asm") || string_starts_with(tokens.items[i].text, "__asm"))
            return;
        if (!token_is(&tokens, i, "template") || !instantiates_other_than_class(&tokens, i))
            continue;
        Text probe = text_new(im->scratch);
        i = write_probe(&probe, &tokens, i);
        if (i == tokens.count)
            return;
        text_append_bytes(&copy, text + copied, tokens.items[i].offset + 1 - copied);
        text_append(&copy, probe.data);
        copied = tokens.items[i].offset + 1;
    }
    if (!copied)
        return;
    text_append_bytes(&copy, text + copied, size - copied);
    const char *name = parse_input_name(im->options);
    ParseOverrides overrides = {0};
    vec_push(im->scratch, &overrides.files, (struct CXUnsavedFile){name, copy.data, copy.length});
    CXTranslationUnit unit = parse_source(im->scratch, im->index, im->options, overrides);
    im->shows_instantiations = unit && !has_errors(unit);
    clang_disposeTranslationUnit(im->shows_instantiations ? im->source : unit);
    if (im->shows_instantiations) {
        im->source = unit;
        im->main_file = clang_getFile(unit, name);
    }
}

SourceLoc cxx_find_hidden_instantiation(Importer *im) {
    const char *text;
    size_t size = 0;
    TokenVec tokens = im->shows_instantiations ? (TokenVec){0} : main_tokens(im, &text, &size);
    for (size_t i = 0; i < tokens.count; i++)
        if (token_is(&tokens, i, "template") && instantiates_other_than_class(&tokens, i))
            return import_location(
                im, clang_getLocationForOffset(im->source, im->main_file, tokens.items[i].offset));
    return NO_LOC;
}

CursorVec cxx_explicit_instances(Importer *im, CXCursor declaration) {
    CursorVec found = {0};
    if (!is_cxx(im) || !cursor_is_record(declaration))
        return found;
    if (im->shows_instantiations &&
        string_starts_with(cursor_name(im->scratch, declaration), probe_name))
        return cursor_children(im->scratch, cursor_child_of_kind(declaration, CXCursor_FriendDecl));
    if (!cxx_is_explicit_instance(im, declaration))
        return found;
    CursorVec methods = cxx_methods(im, declaration);
    for (size_t i = 0; i < methods.count; i++)
        if (cxx_is_user_provided(methods.items[i]) &&
            !clang_Cursor_isNull(clang_getCursorDefinition(methods.items[i])))
            vec_push(im->scratch, &found, methods.items[i]);
    return found;
}

bool cxx_is_explicit_instance(Importer *im, CXCursor record) {
    return !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(record)) &&
           instantiation_of_class(im, record) == INSTANTIATION_EXPLICIT;
}

bool cxx_instantiates_more_than_methods(Importer *im, CXCursor record) {
    CursorVec members =
        cxx_is_explicit_instance(im, record) ? cxx_written_members(im, record) : (CursorVec){0};
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_VarDecl || cursor_is_record(members.items[i]))
            return true;
    return false;
}
