#include "update/check_line.h"

#include "ir/spelling.h"

CheckLines check_lines_of(Arena *arena, const Sharing *sharing) {
    CheckLines lines = {0};
    for (size_t i = 0; i < sharing->groups.count; i++) {
        const SharedGroup *shared = &sharing->groups.items[i];
        const CheckGroup *group = shared->group;
        const char *label = group->symbol ? group->checks.items[0].pattern : "";
        for (size_t j = 0; j < shared->prefixes.count; j++)
            for (size_t k = 0; k < group->checks.count; k++)
                vec_push(arena, &lines,
                         (CheckLine){shared->prefixes.items[j], group->checks.items[k], label, i});
    }
    /* FileCheck wants a line for every prefix. */
    for (size_t i = 0; i < sharing->unused_prefixes.count; i++)
        vec_push(arena, &lines,
                 (CheckLine){sharing->unused_prefixes.items[i],
                             {DIRECTIVE_NOT, NO_MORE_FUNCTIONS},
                             "",
                             sharing->groups.count});
    return lines;
}

void check_line_spell(const CheckLine *line, Text *out) {
    const char *suffix = directive_suffix(line->check.kind), *pattern = line->check.pattern;
    int padding = *pattern ? (int)(strlen("-LABEL ") - strlen(suffix)) - (*suffix != '\0') : 0;
    text_printf(out, "// %s%s%s:%*s%s", line->prefix, *suffix ? "-" : "", suffix, padding, "",
                pattern);
}

const char *check_line_subject(const CheckLine *line) {
    const char *symbol = strchr(line->label, '@');
    return symbol ? symbol : line->label;
}

static void skip_local(Span *rest) {
    if (span_starts_with(*rest, "[[") && span_find(*rest, "]]"))
        rest->start = span_find(*rest, "]]") + 2;
    else
        rest->start = spelling_skip_name(rest->start);
}

/* The skeleton of format 1 spelled out the names of slots and blocks. */
const char *check_line_gist(Arena *arena, const CheckLine *line) {
    Text gist = text_new(arena);
    text_printf(&gist, "%s\n%s\n", check_line_subject(line), directive_suffix(line->check.kind));
    bool is_plain = line->check.kind == DIRECTIVE_PLAIN;
    if (is_plain && string_ends_with(line->check.pattern, ":"))
        return gist.data;
    for (Span rest = span_of(line->check.pattern); !span_is_empty(rest);) {
        if (!span_take(&rest, "[[")) {
            text_append_char(&gist, *rest.start++);
            if (is_plain && rest.start[-1] == '%')
                skip_local(&rest);
            continue;
        }
        text_append(&gist, "[[");
        while (byte_is_word(*rest.start) || *rest.start == '$')
            rest.start++;
    }
    return gist.data;
}
