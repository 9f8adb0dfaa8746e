#include "update/scope.h"

#include "match/span.h"

bool scope_has(const UpdateScope *scope, const char *subject) {
    if (!*subject)
        return !scope->is_partial;
    if (scope->function)
        return text_names_function(subject, scope->function);
    return !scope->is_partial || map_get(&scope->subjects, subject);
}

/* Mach-O's assembly puts an underscore before a name, and IR a \01 before a method's. */
bool text_names_function(const char *text, const char *name) {
    const char *start = strchr(text, '@');
    Span rest = span_of(start ? start + 1 : text);
    span_take(&rest, "\"");
    span_take(&rest, "\\01");
    if (!span_take(&rest, name) && (start || !span_take(&rest, "_") || !span_take(&rest, name)))
        return false;
    return !byte_is_word(*rest.start) && *rest.start != '.';
}
