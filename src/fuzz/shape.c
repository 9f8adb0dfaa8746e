#include "fuzz/shape.h"

static const char containers[] = "@interface @implementation @protocol";

size_t after_unit(const Tokens *tokens, size_t index) {
    return tokens->items[index].last + 1;
}

bool opens_group(const Tokens *tokens, size_t index) {
    return tokens->items[index].last > index;
}

static bool starts_member(const Tokens *tokens, size_t index) {
    bool continues_heading =
        token_is(tokens, index, "< > : , (") || token_is(tokens, index - 1, "< : , @interface");
    return token_is(tokens, index, "- + @property") ||
           (tokens->items[index].starts_line && !continues_heading);
}

Span inside(const Tokens *tokens, size_t open) {
    Span span = {open + 1, tokens->items[open].last};
    if (token_is(tokens, open, containers))
        while (span.first < span.end && !starts_member(tokens, span.first))
            span.first = after_unit(tokens, span.first);
    return span;
}

SpanVec groups_in(Arena *arena, const Tokens *tokens, Span span) {
    SpanVec groups = {0};
    for (size_t i = span.first; i < span.end; i = after_unit(tokens, i))
        if (opens_group(tokens, i))
            vec_push(arena, &groups, (Span){i, after_unit(tokens, i)});
    return groups;
}

bool holds_items(const Tokens *tokens, Span group) {
    return token_is(tokens, group.first, "{") || token_is(tokens, group.first, containers);
}

/* An item ends at a semicolon, or at braces that are a body and not part of a value or type. */
static size_t end_of_item(const Tokens *tokens, Span span) {
    if (token_is_directive(tokens, span.first))
        return span.first + 1;
    bool needs_semicolon = false;
    for (size_t i = span.first, next; i < span.end; i = next) {
        next = after_unit(tokens, i);
        needs_semicolon |= token_is(tokens, i, "= ^ do typedef return enum");
        bool is_body = token_is(tokens, i, "{") && !needs_semicolon &&
                       !token_is(tokens, i - 1, "struct union") &&
                       !token_is(tokens, i - 2, "struct union") && !token_is(tokens, next, "; .");
        if (token_is(tokens, i, containers) ? opens_group(tokens, i)
                                            : (is_body || token_is(tokens, i, ";")) &&
                                                  !token_is(tokens, next, "else @catch @finally"))
            return next;
    }
    return span.end;
}

SpanVec items_in(Arena *arena, const Tokens *tokens, Span span) {
    SpanVec items = {0};
    for (; span.first < span.end; span.first = vec_last(&items).end)
        vec_push(arena, &items, (Span){span.first, end_of_item(tokens, span)});
    return items;
}

SpanVec phrases_in(Arena *arena, const Tokens *tokens, Span span) {
    SpanVec phrases = {0};
    size_t first = span.first;
    for (size_t i = first; i <= span.end; i = i < span.end ? after_unit(tokens, i) : i + 1) {
        if (i < span.end && !token_is(tokens, i, ", ; ? : = == != && || in return @throw"))
            continue;
        if (i > first)
            vec_push(arena, &phrases, (Span){first, i});
        first = i + 1;
    }
    return phrases;
}
