#include "fuzz/constructs.h"

#include "fuzz/tokens.h"

static bool is_block_literal(const Tokens *tokens, size_t index) {
    return !token_is(tokens, index - 1, "(") || token_is(tokens, index + 1, "{") ||
           (token_is(tokens, index + 2, "(") && !token_is(tokens, index + 1, ")"));
}

static bool is_statement_expression(const Tokens *tokens, size_t index) {
    return token_is(tokens, index + 1, "{");
}

/* Braces after a parenthesis that hold something, but no statement. */
static bool is_compound_literal(const Tokens *tokens, size_t index) {
    size_t last = tokens->items[index].last;
    return token_is(tokens, index - 1, ")") && last > index + 1 &&
           !token_is(tokens, last - 1, "; }");
}

/* Only a scalar's type can have an ownership of its own. */
static bool is_scalar_literal(const Tokens *tokens, size_t index) {
    return token_is(tokens, index + 1, "__strong __weak") && token_is(tokens, index + 3, ")") &&
           token_is(tokens, index + 4, "{") && is_compound_literal(tokens, index + 4);
}

static bool is_counted_loop(const Tokens *tokens, size_t index) {
    if (!token_is(tokens, index, "for") || !token_is(tokens, index + 1, "("))
        return true;
    for (size_t i = index + 2; i < tokens->items[index + 1].last; i = tokens->items[i].last + 1)
        if (token_is(tokens, i, "in"))
            return false;
    return true;
}

static bool is_subscript_or_bound(const Tokens *tokens, size_t index) {
    return token_is(tokens, index + 1, "0 1 2 3 ]");
}

static bool is_lambda(const Tokens *tokens, size_t index) {
    return token_is(tokens, index + 1, "= &") || token_is(tokens, index + 2, "=") ||
           (token_is(tokens, index + 1, "]") && token_is(tokens, index + 2, "(") &&
            !token_is(tokens, index - 1, "delete"));
}

/* Not a selector. */
static bool is_cxx_allocation(const Tokens *tokens, size_t index) {
    return !token_is(tokens, index + 1, "] : ; {");
}

static const struct {
    const char *name, *tokens;
    bool (*confirm)(const Tokens *tokens, size_t index); /* or NULL */
} kinds[] = {
    {"__block", "__block", NULL},
    {"__weak", "__weak", NULL},
    {"__autoreleasing", "__autoreleasing", NULL},
    {"struct", "struct", NULL},
    {"array", "[", is_subscript_or_bound},
    {"block", "^", is_block_literal},
    {"compound literal", "{", is_compound_literal},
    {"scalar literal", "(", is_scalar_literal},
    {"statement expression", "(", is_statement_expression},
    {"conditional operator", "? && ||", NULL},
    {"for-in", "in", NULL},
    {"loop", "for while", is_counted_loop},
    {"switch", "switch", NULL},
    {"jump", "return goto break continue", NULL},
    {"@try", "@try", NULL},
    {"@finally", "@finally", NULL},
    {"@throw", "@throw", NULL},
    {"@synchronized", "@synchronized", NULL},
    {"@autoreleasepool", "@autoreleasepool", NULL},
    {"@implementation", "@implementation", NULL},
    {"property", "@property", NULL},
    {"consumed argument", "ns_consumed", NULL},
    {"out-parameter", "&", NULL},
    {"bridged cast", "__bridge_retained __bridge_transfer", NULL},
    {"cleanup attribute", "cleanup", NULL},
    {"@encode", "@encode", NULL},
    {"always_inline", "always_inline", NULL},
    {"constant", "const", NULL},
    {"ivar", "@public", NULL},
    {"precise lifetime", "objc_precise_lifetime", NULL},
    {"inner pointer", "objc_returns_inner_pointer", NULL},
    {"lambda", "[", is_lambda},
    {"destructor", "~", NULL},
    {"template", "template", NULL},
    {"virtual function", "virtual", NULL},
    {"new", "new delete", is_cxx_allocation},
    {"C++ exception", "try throw", NULL},
};

Constructs constructs_in(Arena *arena, const char *source) {
    Tokens tokens = tokens_scan(arena, source);
    Constructs found = 0;
    for (size_t i = 0; i < tokens.count; i++)
        for (size_t kind = 0; kind < COUNT(kinds); kind++)
            if (token_is(&tokens, i, kinds[kind].tokens) &&
                (!kinds[kind].confirm || kinds[kind].confirm(&tokens, i)))
                found |= (Constructs)1 << kind;
    return found;
}

const char *constructs_describe(Arena *arena, Constructs constructs) {
    StringVec names = {0};
    for (size_t kind = 0; kind < COUNT(kinds); kind++)
        if (constructs >> kind & 1)
            vec_push(arena, &names, kinds[kind].name);
    return strings_join(arena, &names, ", ");
}
