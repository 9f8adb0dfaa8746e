#include "update/mend/written.h"

WrittenTest written_test_read(Arena *arena, const Text *source) {
    Span rest = span_of_text(source);
    rest.start += byte_order_mark_length(source->data, source->length);
    WrittenTest test = {{source->data, rest.start}, .ending = "\n"};
    for (unsigned number = 1; !span_is_empty(rest);) {
        Span text = span_take_line(&rest), ending = {text.end, rest.start};
        if (!test.lines.count && !span_is_empty(ending))
            test.ending = arena_strndup(arena, ending.start, span_length(ending));
        vec_push(arena, &test.lines, (WrittenLine){text, ending, .number = number});
        number += span_find_byte(ending, '\n') != NULL;
    }
    return test;
}

WrittenCheck *written_check_at(PatternContext *patterns, WrittenLine *line,
                               const StringVec *prefixes, const StringVec *comment_prefixes) {
    FoundDirective found = directive_find(line->text, prefixes, comment_prefixes);
    if (!found.start || line->check)
        return found.start && line->check->name.start == found.start ? line->check : NULL;
    WrittenCheck *check = line->check = ARENA_BOX(
        patterns->arena, WrittenCheck, line->number, {line->text.start, found.start},
        {found.start, found.rest}, span_trim((Span){found.rest, line->text.end}), .prefix = "");
    for (size_t i = 0; i < prefixes->count; i++)
        if (span_starts_with(check->name, prefixes->items[i]) &&
            strlen(prefixes->items[i]) > strlen(check->prefix))
            check->prefix = prefixes->items[i];
    Directive *directive = &check->directive;
    directive_take_suffix(&(Span){found.start + strlen(check->prefix), found.rest}, directive);
    pattern_parse(patterns, check->pattern,
                  directive->is_literal ? PATTERN_LITERAL : PATTERN_ANYWHERE, line->number,
                  &directive->pattern, &(Problem){0});
    check->phrase = phrase_of_pattern(patterns->arena, &directive->pattern);
    return check;
}

bool written_is_comment_opening(Span text) {
    for (const char *at = text.start; at < text.end; at++)
        if (!strchr(" \t/;#*!@", *at))
            return false;
    return !span_find(text, "/*");
}
