/* The attributes of a function type show only in its spelling:
 *     id (__attribute__((ns_consumed)) id, int) __attribute__((ns_returns_retained)) */
#include "frontend/types.h"

#include <string.h>

/* Skips `__attribute__((name))`, and any space before it, if it comes next. */
static bool skip_attribute(const char **text, const char *name) {
    static const char opening[] = "__attribute__((";
    const char *next = *text + strspn(*text, " ");
    if (!string_starts_with(next, opening))
        return false;
    next += strlen(opening);
    if (!string_starts_with(next, name) || !string_starts_with(next + strlen(name), "))"))
        return false;
    *text = next + strlen(name) + 2;
    return true;
}

static const char *skip_to_parameter_end(const char *text) {
    for (int depth = 0; *text && (depth > 0 || (*text != ',' && *text != ')')); text++)
        depth += (*text == '(' || *text == '<') - (*text == ')' || *text == '>');
    return text;
}

/* The parameter list begins where the spelling parts from that of the result type. */
static const char *find_parameter_list(const char *function, const char *result) {
    while (*function && *function == *result)
        function++, result++;
    return function + strcspn(function, "(");
}

/* Returns false if the type has an attribute that the tree lacks, such as a calling convention. */
static bool read_attributes(const char *text, FunctionType *function, ParamType *params) {
    for (size_t i = 0; *text && *text != ')'; i++) {
        text++;
        while (i < function->param_count) {
            if (skip_attribute(&text, "ns_consumed"))
                params[i].is_consumed = true;
            else if (skip_attribute(&text, "noescape"))
                params[i].is_noescape = true;
            else
                break;
        }
        text = skip_to_parameter_end(text);
    }
    text += *text == ')';
    function->is_noreturn = skip_attribute(&text, "noreturn");
    function->returns_retained = skip_attribute(&text, "ns_returns_retained");
    return !string_starts_with(text, " __attribute__((") || function->result->kind == TYPE_VECTOR;
}

/* A parameter has its written type's sugar, unless it was written as an array or a function. */
static const Type *import_parameter_type(Importer *im, CXType written, CXType canonical) {
    if (written.kind == CXType_Invalid || clang_getCanonicalType(written).kind != canonical.kind)
        written = canonical;
    return import_written_type(im, written, canonical);
}

const Type *import_function_type(Importer *im, CXType written, CXType canonical) {
    CXType result = clang_getCanonicalType(clang_getResultType(canonical));
    FunctionType function = {
        .result = import_written_type(im, clang_getResultType(written), result),
        .has_prototype = canonical.kind == CXType_FunctionProto,
        .param_count = clang_getNumArgTypes(canonical),
    };
    function.is_variadic = function.has_prototype && clang_isFunctionTypeVariadic(canonical);
    ParamType *params = ARENA_ARRAY(im->scratch, ParamType, function.param_count);
    for (size_t i = 0; i < function.param_count; i++)
        params[i].type =
            import_parameter_type(im, clang_getArgType(written, i),
                                  clang_getCanonicalType(clang_getArgType(canonical, i)));
    function.params = params;

    const char *spelling = string_take(im->scratch, clang_getTypeSpelling(canonical));
    if (strstr(spelling, "__attribute__")) {
        const char *result_spelling = string_take(im->scratch, clang_getTypeSpelling(result));
        if (!read_attributes(find_parameter_list(spelling, result_spelling), &function, params))
            return type_unsupported(im->types, spelling);
    }
    for (size_t i = 0; im->options->edition->blocks_always_escape && i < function.param_count; i++)
        params[i].is_noescape = false;
    return type_function(im->types, function);
}
