#include "frontend/decl/types.h"
#include "frontend/libclang/spelling.h"

#include <string.h>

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
        if (!spelling_read_function(spelling, result_spelling, &function, params))
            return type_unsupported(im->types, spelling);
    }
    for (size_t i = 0; im->options->edition->ignores_noescape && i < function.param_count; i++)
        params[i].is_noescape = false;
    return type_function(im->types, function);
}
