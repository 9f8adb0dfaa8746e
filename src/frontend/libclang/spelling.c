#include "frontend/libclang/spelling.h"

#include <stdlib.h>
#include <string.h>

static size_t count_occurrences(const char *text, const char *word) {
    size_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

Ownership spelling_ownership(const char *with, const char *without) {
    static const char *const keywords[] = {
        [OWNERSHIP_UNRETAINED] = "__unsafe_unretained",
        [OWNERSHIP_STRONG] = "__strong",
        [OWNERSHIP_WEAK] = "__weak",
        [OWNERSHIP_AUTORELEASING] = "__autoreleasing",
    };
    for (Ownership ownership = OWNERSHIP_UNRETAINED; ownership < COUNT(keywords); ownership++)
        if (count_occurrences(with, keywords[ownership]) >
            count_occurrences(without, keywords[ownership]))
            return ownership;
    return OWNERSHIP_NONE;
}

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

bool spelling_read_function(const char *spelling, const char *result_spelling,
                            FunctionType *function, ParamType *params) {
    const char *text = find_parameter_list(spelling, result_spelling);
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

const char *spelling_parenthesized(Arena *arena, const TokenVec *tokens, size_t open) {
    Text text = text_new(arena);
    int depth = token_is(tokens, open, "(");
    for (size_t i = open + 1; depth > 0 && i < tokens->count; i++) {
        depth += token_nesting(tokens->items[i]);
        if (depth > 0)
            text_printf(&text, "%s%s", text.length ? " " : "", tokens->items[i].text);
    }
    return text.data;
}

StringVec spelling_attribute_arguments(Arena *arena, const char *declaration, const char *name) {
    bool is_keyword = string_ends_with(name, "lignas");
    TokenVec tokens = tokens_from_text(arena, declaration);
    StringVec found = {0};
    int depth = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        depth += token_nesting(tokens.items[i]);
        bool is_listed =
            depth == 2 && i >= 3 &&
            (token_is(&tokens, i - 3, "__attribute__") || token_is(&tokens, i - 1, ":"));
        if (token_is(&tokens, i, name) && (is_keyword ? depth == 0 : is_listed))
            vec_push(arena, &found, spelling_parenthesized(arena, &tokens, i + 1));
    }
    return found;
}

const char *spelling_word(Arena *arena, const char *text) {
    if (*text != '"')
        return arena_strdup(arena, text);
    const char *end = strchr(text + 1, '"');
    return end && !end[1] ? arena_strndup(arena, text + 1, end - text - 1) : NULL;
}

unsigned spelling_next_number(const char **text) {
    char *end;
    unsigned long number = strtoul(*text + strspn(*text, ", "), &end, 10);
    *text = end;
    return number;
}
