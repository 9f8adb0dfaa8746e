#include "update/test_file.h"

#include "match/directive.h"

typedef enum { IN_CODE, IN_LINE_COMMENT, IN_BLOCK_COMMENT } Context;

static const char *skip_literal(const char *quote, const char *end) {
    const char *at = quote + 1;
    while (at < end && *at != *quote)
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end ? at + 1 : end;
}

/* Returns the context at the end of the text, which starts in `context`. */
static Context scan(Span text, Context context, bool *has_code) {
    while (!span_is_empty(text) && context != IN_LINE_COMMENT) {
        if (context == IN_BLOCK_COMMENT) {
            if (span_take(&text, "*/"))
                context = IN_CODE;
            else
                text.start++;
        } else if (span_take(&text, "//")) {
            context = IN_LINE_COMMENT;
        } else if (span_take(&text, "/*")) {
            context = IN_BLOCK_COMMENT;
        } else {
            *has_code |= !byte_is_blank(*text.start);
            text.start =
                strchr("\"'", *text.start) ? skip_literal(text.start, text.end) : text.start + 1;
        }
    }
    return context;
}

/* What is left of a line without its directive, or NULL if that is nothing. */
static const char *cut_directive(Arena *arena, const char *line, const char *directive,
                                 Context context) {
    Span before = span_trim_right((Span){line, directive});
    const char *closing = context == IN_BLOCK_COMMENT ? strstr(directive, "*/") : NULL;
    const char *kept = arena_strndup(arena, line, span_length(before));
    if (closing && !string_ends_with(kept, "/*"))
        return arena_printf(arena, "%s %s", kept, closing);
    if (closing || string_ends_with(kept, "//"))
        before.end -= 2;
    while (context == IN_LINE_COMMENT && before.end > line && before.end[-1] == '/')
        before.end--;
    kept = arena_printf(arena, "%.*s%s", SPAN_ARGUMENTS(span_trim_right(before)),
                        closing ? closing + 2 : "");
    return kept[strspn(kept, context == IN_BLOCK_COMMENT ? " \t*" : " \t")] ? kept : NULL;
}

static bool is_blank(const TestLine *line) {
    return span_is_empty(span_trim(span_of(line->text)));
}

static const char *prefix_at(const char *directive, const StringVec *prefixes) {
    const char *longest = "";
    for (size_t i = 0; i < prefixes->count; i++)
        if (string_starts_with(directive, prefixes->items[i]) &&
            strlen(prefixes->items[i]) > strlen(longest))
            longest = prefixes->items[i];
    return longest;
}

static bool is_bare(Arena *arena, const TestLine *line, FoundDirective found) {
    const char *suffix = directive_suffix(found.kind);
    const char *name =
        arena_printf(arena, "%s%s%s:", line->directive->prefix, *suffix ? "-" : "", suffix);
    return span_equal(span_trim((Span){line->text, found.start}), span_of("//")) &&
           span_equal((Span){found.start, found.rest}, span_of(name));
}

/* `labels` has each prefix's latest LABEL. */
static void read_directive(Arena *arena, const CheckedRuns *runs, Context context, Map *labels,
                           TestLine *line) {
    FoundDirective found =
        directive_find(span_of(line->text), &runs->prefixes, &runs->comment_prefixes);
    if (found.start)
        context = scan((Span){line->text, found.start}, context, &(bool){false});
    if (!found.start || context == IN_CODE)
        return;
    Span rest = span_trim(span_of(found.rest));
    const char *prefix = prefix_at(found.start, &runs->prefixes);
    const char *pattern = arena_strndup(arena, rest.start, span_length(rest));
    if (found.kind == DIRECTIVE_LABEL)
        map_put(arena, labels, prefix, pattern);
    const char *label = map_get(labels, prefix);
    if (!label || found.kind == DIRECTIVE_DAG || string_equal(pattern, NO_MORE_FUNCTIONS))
        label = "";
    line->directive = ARENA_BOX(arena, CheckLine, prefix, {found.kind, pattern}, .label = label);
    line->remainder = cut_directive(arena, line->text, found.start, context);
    line->is_bare = is_bare(arena, line, found);
}

static TestLine take_line(Arena *arena, Span *rest, unsigned number) {
    Span text = span_take_line(rest);
    return (TestLine){.text = arena_strndup(arena, text.start, span_length(text)),
                      .ending = arena_strndup(arena, text.end, (size_t)(rest->start - text.end)),
                      .number = number};
}

TestFile test_file_read(Arena *arena, const Text *source, const CheckedRuns *runs) {
    size_t mark_length = byte_order_mark_length(source->data, source->length);
    Span rest = {source->data + mark_length, source->data + source->length};
    TestFile file = {.byte_order_mark = arena_strndup(arena, source->data, mark_length),
                     .ending = "\n"};
    Context context = IN_CODE;
    Map labels = {0};
    bool is_spliced = false;
    for (unsigned number = 1; !span_is_empty(rest); number++) {
        TestLine line = take_line(arena, &rest, number);
        if (number == 1 && *line.ending)
            file.ending = line.ending;
        Context start = context;
        context = scan(span_of(line.text), start, &line.has_code);
        line.is_continuation = is_spliced || start != IN_CODE;
        is_spliced = string_ends_with(line.text, "\\");
        if (context == IN_LINE_COMMENT && !is_spliced)
            context = IN_CODE;
        read_directive(arena, runs, start, &labels, &line);
        vec_push(arena, &file.lines, line);
    }
    return file;
}

/* A function's directives run from the one that names it to the next that is not about a body. */
static bool is_for_function(Arena *arena, Map *open, const CheckLine *line, const char *function) {
    const char *pattern = line->check.pattern;
    bool starts = line->check.kind == DIRECTIVE_LABEL ||
                  (line->check.kind != DIRECTIVE_NOT && string_starts_with(pattern, "define"));
    if (starts || string_starts_with(pattern, "declare") ||
        string_starts_with(pattern, "attributes"))
        map_put(arena, open, line->prefix,
                starts && text_names_function(pattern, function) ? line : NULL);
    return map_get(open, line->prefix) != NULL;
}

size_t test_file_strip(Arena *arena, TestFile *file, const char *function) {
    size_t count = 0;
    Map open = {0};
    for (size_t i = 0; i < file->lines.count; i++) {
        TestLine *line = &file->lines.items[i];
        if (!line->directive || line->is_generated ||
            (function && !is_for_function(arena, &open, line->directive, function)))
            continue;
        count++;
        line->directive = NULL;
        line->is_removed = !line->remainder;
        line->text = line->remainder ? line->remainder : "";
    }
    return count;
}

TestFile test_file_remainder(Arena *arena, const TestFile *file) {
    TestFile rest = {file->byte_order_mark, .ending = file->ending};
    bool follows_removal = false, is_below_checks = false;
    for (size_t i = 0; i < file->lines.count; i++) {
        const TestLine *line = &file->lines.items[i];
        bool is_kept = !line->is_generated && !line->is_removed;
        /* A paragraph of directives takes one of the blank lines around it along. */
        bool doubles_gap = is_kept && follows_removal && is_blank(line) && rest.lines.count &&
                           is_blank(&vec_last(&rest.lines));
        is_below_checks =
            line->is_generated || (is_below_checks && !line->has_code &&
                                   (!is_kept || (!is_blank(line) && !line->directive)));
        if (is_kept && !doubles_gap) {
            vec_push(arena, &rest.lines, *line);
            vec_last(&rest.lines).is_below_checks = is_below_checks;
        }
        follows_removal = !is_kept;
    }
    return rest;
}

bool test_line_has_own_spacing(Arena *arena, const TestLine *line) {
    Text own = text_new(arena);
    if (line->is_bare)
        check_line_spell(line->directive, &own);
    return line->is_bare && span_equal(span_trim(span_of(line->text)), span_of_text(&own));
}

bool test_line_is_mark(const TestLine *line) {
    return span_starts_with(span_trim_left(span_of(line->text)), UPDATE_MARK);
}

/* Whether the declaration or statement on the next line starts on this one, or sooner. */
static bool leads_on(const TestLine *line) {
    Span code = span_trim(span_of(line->text));
    if (span_find(code, "expected-") && span_find(code, "@+")) /* -verify counts lines from it */
        return true;
    if (!line->has_code || span_find(code, "//") || span_find(code, "/*"))
        return false;
    return !line->is_continuation && !strchr("#@", *code.start) && !strchr(";{}:", code.end[-1]);
}

size_t test_file_place_for(const TestFile *file, unsigned line_number) {
    const TestLine *lines = file->lines.items;
    size_t index = 0;
    for (size_t last = file->lines.count - 1; index < last;) {
        size_t middle = index + (last - index) / 2;
        if (lines[middle].number < line_number)
            index = middle + 1;
        else
            last = middle;
    }
    while (index && (lines[index].is_continuation || leads_on(&lines[index - 1]) ||
                     lines[index - 1].is_below_checks))
        index--;
    return index;
}

const char *test_file_new_prefix(Arena *arena, const Text *source, size_t number) {
    const char *prefix;
    do
        prefix = arena_printf(arena, "CHECK%zu", number++);
    while (strstr(source->data, prefix));
    return prefix;
}

static bool stands_alone(const char *start, Span word) {
    return word.start > start && strchr(" \t|;&", word.start[-1]) && strchr(" \t\\", *word.end);
}

bool test_file_add_prefix(const Text *source, const CheckedRun *run, const char *prefix,
                          Text *edited) {
    Arena *arena = edited->arena;
    Span rest = span_of_text(source);
    unsigned skipped = 0;
    for (unsigned number = 1; !span_is_empty(rest); number++) {
        const char *start = rest.start;
        const char *line = take_line(arena, &rest, number).text;
        if (number < run->loc.line || !strstr(line, "RUN:"))
            continue;
        for (const char *at = line; (at = strstr(at, "FileCheck")); at++) {
            Span word = {at, at + strlen("FileCheck")};
            if (!stands_alone(line, word) || skipped++ != run->occurrence)
                continue;
            const char *end = start + (word.end - line);
            text_printf(edited, "%.*s --check-prefix%s%s%s", (int)(end - source->data),
                        source->data, run->has_default_prefix ? "es=CHECK," : "=", prefix, end);
            return true;
        }
        if (!string_ends_with(line, "\\"))
            break;
    }
    return false;
}
