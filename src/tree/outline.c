#include "tree/outline.h"

#include <ctype.h>
#include <string.h>

static const char digits[] = "0123456789";

/* A closure that is private to the unit is "3$_0", and a block around one is "Ub0_". */
const char *symbol_without_closure_numbers(Arena *arena, const char *symbol) {
    if (!strstr(symbol, "$_") && !strstr(symbol, "Ub"))
        return symbol;
    Text text = text_new(arena);
    while (*symbol) {
        size_t length = isdigit((unsigned char)*symbol) ? (size_t)(*symbol - '0') : 0;
        bool is_closure = length > 2 && string_starts_with(symbol + 1, "$_") &&
                          strspn(symbol + 3, digits) >= length - 2;
        bool is_block = string_starts_with(symbol, "Ub");
        size_t kept = is_block ? 2 : 1;
        text_append_bytes(&text, symbol + is_closure, kept);
        symbol += is_closure ? length + 1 : kept + (is_block ? strspn(symbol + 2, digits) : 0);
    }
    return text.data;
}

/* The length of what precedes the next "C1", "C2" or "CI" after `from`; 0 if there is none. */
static size_t next_constructor_prefix(const char *symbol, size_t from) {
    for (const char *at = symbol + from; *at && (at = strchr(at + 1, 'C'));)
        if (at[1] && strchr("12I", at[1]))
            return at - symbol;
    return 0;
}

void outlines_add_symbol(Arena *arena, Outlines *outlines, Outline *function, const char *symbol) {
    vec_push(arena, &function->symbols, symbol);
    const char *key = symbol_without_closure_numbers(arena, symbol);
    if (!map_get(&outlines->by_symbol, key))
        map_put(arena, &outlines->by_symbol, key, ARENA_NEW(arena, OutlineVec));
    OutlineVec *namesakes = map_get(&outlines->by_symbol, key);
    vec_push(arena, namesakes, function);
    if (function->kind == MEMBER_DESTRUCTOR && string_ends_with(symbol, "D2Ev") && key == symbol)
        map_put_bytes(arena, &outlines->classes, symbol, strlen(symbol) - strlen("D2Ev"),
                      function->parent);
}

const OutlineVec *outlines_find(Arena *arena, const Outlines *outlines, const char *symbol) {
    return outlines ? map_get(&outlines->by_symbol, symbol_without_closure_numbers(arena, symbol))
                    : NULL;
}

const Type *outlines_constructed_class(const Outlines *outlines, const char *symbol) {
    const Type *found = NULL;
    for (size_t length = 0;
         outlines && !found && (length = next_constructor_prefix(symbol, length));)
        found = map_get_bytes(&outlines->classes, symbol, length);
    return found;
}

bool symbol_is_thunk(const char *symbol) {
    return string_starts_with(symbol, "_ZT") && symbol[3] && strchr("hvc", symbol[3]);
}
