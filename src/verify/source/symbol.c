#include "verify/source/symbol.h"

#include "ir/operation.h"
#include "support/text.h"

#include <string.h>

const char *plain_symbol(const char *symbol) {
    return symbol + (*symbol == '\01');
}

const char *method_key(Arena *arena, bool is_instance, const char *class_name, const char *category,
                       const char *selector) {
    char *key = arena_printf(arena, "_%c_%s_%s_%s", is_instance ? 'i' : 'c', class_name,
                             category ? category : "", selector);
    for (char *colon = key; (colon = strchr(colon, ':'));)
        *colon = '_';
    return key;
}

/* _i_Class_Category_selector_, where the category may be empty. */
static bool parse_gnu_name(const char *symbol, MethodName *name) {
    bool is_method = string_starts_with(symbol, "_i_") || string_starts_with(symbol, "_c_");
    const char *category = is_method && symbol[3] ? strchr(symbol + 4, '_') : NULL;
    if (!category)
        return false;
    const char *empty = strstr(category, "__");
    const char *selector = empty && empty[2] ? empty + 1 : strchr(category + 1, '_');
    if (selector)
        *name = (MethodName){symbol, selector + 1, symbol[1] == 'i', false};
    return selector != NULL;
}

bool method_name_parse(Arena *arena, const char *symbol, MethodName *name) {
    symbol = plain_symbol(symbol);
    const char *space = strchr(symbol, ' ');
    const char *end = symbol + method_name_length(symbol, &name->is_thunk);
    if (!space || !strchr("+-", *symbol) || symbol[1] != '[' || end <= space)
        return parse_gnu_name(symbol, name);
    size_t length = strcspn(symbol + 2, "( ");
    const char *rest = symbol + 2 + length;
    const char *category =
        *rest == '(' ? arena_strndup(arena, rest + 1, strcspn(rest + 1, ")")) : NULL;
    name->is_instance = *symbol == '-';
    name->selector = arena_strndup(arena, space + 1, (size_t)(end - space) - 2);
    name->key = method_key(arena, name->is_instance, arena_strndup(arena, symbol + 2, length),
                           category, name->selector);
    return true;
}
