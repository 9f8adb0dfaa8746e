/* The names of a class that the IR and Objective-C's encodings use. Each is printed by clang under
 * a policy that libclang does not offer, so it is pieced together. */
#include "frontend/cxx/classes.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

static const char *full_name(Importer *im, CXCursor record) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(record);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 1);
    const char *name =
        string_take(im->arena, clang_getTypePrettyPrinted(cursor_canonical_type(record), policy));
    clang_PrintingPolicy_dispose(policy);
    return name;
}

static const char *template_argument(Importer *im, CXCursor record, unsigned index) {
    CXType type = clang_getCanonicalType(
        clang_Type_getTemplateArgumentAsType(cursor_canonical_type(record), index));
    if (type.kind == CXType_Invalid)
        return cxx_integer_argument(im, record, index);
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(record);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressStrongLifetime, 1);
    const char *name = string_take(im->scratch, clang_getTypePrettyPrinted(type, policy));
    clang_PrintingPolicy_dispose(policy);
    return name;
}

/* With the defaults, as an encoding has them. */
static const char *template_arguments(Importer *im, CXCursor record) {
    int count = clang_Type_getNumTemplateArguments(cursor_canonical_type(record));
    const char *list = "";
    for (int i = 0; i < count; i++) {
        const char *argument = template_argument(im, record, i);
        if (!argument)
            return NULL;
        list = arena_printf(im->scratch, "%s%s%s", list, i ? ", " : "", argument);
    }
    bool splits = im->options->cxx_year < 2011 && string_ends_with(list, ">");
    return count < 0 ? "" : arena_printf(im->arena, "<%s%s>", list, splits ? " " : "");
}

/* --- Qualified names, which keep the inline namespaces that libclang leaves out --- */

static const char *plain_prefix(Importer *im, CXCursor scope, bool shows_inline) {
    if (scope.kind != CXCursor_Namespace)
        return "";
    const char *outer = plain_prefix(im, cxx_enclosing_scope(scope), shows_inline);
    if (clang_Cursor_isInlineNamespace(scope) && !shows_inline)
        return outer;
    return arena_printf(im->scratch, "%s%s::", outer,
                        clang_Cursor_isAnonymous(scope) ? "(anonymous namespace)"
                                                        : cursor_name(im->scratch, scope));
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static const char *replace_name(Importer *im, const char *text, const char *from, const char *to) {
    Text result = text_new(im->scratch);
    size_t length = strlen(from);
    for (const char *next = text; *next;) {
        bool matches = !strncmp(next, from, length) && !is_name_character(next[length]) &&
                       (next == text || (!is_name_character(next[-1]) && next[-1] != ':'));
        if (matches)
            text_append(&result, to);
        else
            text_append_char(&result, *next);
        next += matches ? length : 1;
    }
    return result.data;
}

/* For each class and enum that the type mentions. */
static const char *restore_namespaces(Importer *im, const char *text, CXType type) {
    if (type.kind == CXType_Invalid)
        return text;
    type = clang_getCanonicalType(type);
    CXType parts[] = {clang_getPointeeType(type), clang_getArrayElementType(type),
                      clang_getResultType(type), clang_Type_getClassType(type)};
    for (size_t i = 0; i < COUNT(parts); i++)
        text = restore_namespaces(im, text, parts[i]);
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        text = restore_namespaces(im, text, clang_getArgType(type, i));
    if (type.kind != CXType_Record && type.kind != CXType_Enum)
        return text;
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
        text = restore_namespaces(im, text, clang_Type_getTemplateArgumentAsType(type, i));
    CXCursor declaration = clang_getTypeDeclaration(type), scope = cxx_enclosing_scope(declaration);
    if (cursor_is_record(scope))
        return restore_namespaces(im, text, clang_getCursorType(scope));
    const char *name = cursor_name(im->scratch, declaration);
    const char *from = plain_prefix(im, scope, false), *to = plain_prefix(im, scope, true);
    return string_equal(from, to)
               ? text
               : replace_name(im, text, arena_printf(im->scratch, "%s%s", from, name),
                              arena_printf(im->scratch, "%s%s", to, name));
}

static const char *scope_prefix(Importer *im, CXCursor declaration) {
    CXCursor scope = cxx_enclosing_scope(declaration);
    if (scope.kind != CXCursor_Namespace && !cursor_is_record(scope))
        return "";
    const char *name = cursor_name(im->scratch, scope);
    if (clang_Cursor_isAnonymous(scope))
        name = "(anonymous namespace)";
    else if (cursor_is_record(scope) &&
             !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(scope)))
        name = restore_namespaces(im, string_take(im->scratch, clang_getCursorDisplayName(scope)),
                                  clang_getCursorType(scope));
    return arena_printf(im->scratch, "%s%s::", scope_prefix(im, scope), name);
}

void cxx_name_class(Importer *im, RecordDecl *record, CXCursor declaration) {
    const char *name = record->name ? record->name : record->typedef_name;
    record->cxx->qualified_name =
        name ? arena_printf(im->arena, "%s%s", scope_prefix(im, declaration), name) : "anon";
    record->cxx->full_name = full_name(im, declaration);
    record->cxx->template_arguments = template_arguments(im, declaration);
}
