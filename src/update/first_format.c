/* Under each prefix, update wrote lines of these kinds, in this order and with its own spacing:
 *
 *     exact:  DAG*  (LABEL SAME (NEXT | EMPTY PLAIN?)* NEXT"}")*
 *     arc:    (LABEL (NOT PLAIN)* NOT PLAIN"}")*
 *
 * A line is update's if it continues that sequence, and if it is either among the fresh lines or a
 * pattern that update could have spelled. In a file that passes nothing is stale, so there only the
 * former counts. Any other line is a person's, and leaves the sequence where it was. */
#include "update/first_format.h"

#include "support/words.h"
#include "update/skeleton.h"

typedef struct {
    Arena *arena;
    UpdateLevel level;
    bool is_current;
    Map fresh;    /* by gist */
    Map previous; /* prefix -> update's latest Check, while its function is open */
} Recognizer;

static bool has_only_own_regexes(Arena *arena, const char *pattern, UpdateLevel level) {
    const char *own =
        level == UPDATE_ARC ? "[0-9]+|$|:|\\[|\\{|\\.|.*|[^ ]+|^" : "[0-9]+|$|:|\\[|\\{|\\.";
    for (const char *open = pattern, *close; (open = strstr(open, "{{")); open = close) {
        close = strstr(open, "}}");
        if (!close || !words_find_choice(
                          own, arena_strndup(arena, open + 2, (size_t)(close - open - 2)), NULL))
            return false;
    }
    return true;
}

static bool is_skeleton_line(const char *pattern) {
    bool is_call = strstr(pattern, "call {{.*}}") || strstr(pattern, "invoke {{.*}}");
    return string_ends_with(pattern, "{{$}}") || string_ends_with(pattern, ":") ||
           string_starts_with(pattern, "ret ") || strstr(pattern, "// marker for objc_") ||
           (is_call && (string_ends_with(pattern, "(") || string_ends_with(pattern, " to"))) ||
           (strstr(pattern, "]] = load ") && string_ends_with(pattern, ","));
}

static bool closes_function(Check check) {
    return string_equal(check.pattern, check.kind == DIRECTIVE_NEXT ? "}" : "{{^}}}");
}

static bool could_be_spelled(const Recognizer *recognizer, Check check) {
    const char *pattern = check.pattern;
    if (!has_only_own_regexes(recognizer->arena, pattern, recognizer->level))
        return false;
    switch (check.kind) {
    case DIRECTIVE_DAG: return (*pattern == '@' || *pattern == '%') && strstr(pattern, " = ");
    case DIRECTIVE_LABEL:
        return string_starts_with(pattern, "define ") && string_ends_with(pattern, "(");
    case DIRECTIVE_SAME: return string_ends_with(pattern, " {");
    default:
        return recognizer->level == UPDATE_EXACT || closes_function(check) ||
               is_skeleton_line(pattern);
    }
}

/* `previous` is NULL outside a function. */
static bool may_follow(UpdateLevel level, const Check *previous, DirectiveKind kind) {
    if (kind == DIRECTIVE_LABEL)
        return true;
    if (!previous)
        return level == UPDATE_EXACT && kind == DIRECTIVE_DAG;
    if (level == UPDATE_ARC)
        return kind == DIRECTIVE_NOT ||
               (kind == DIRECTIVE_PLAIN && previous->kind == DIRECTIVE_NOT);
    return kind == DIRECTIVE_NEXT || kind == DIRECTIVE_EMPTY ||
           (kind == DIRECTIVE_SAME && previous->kind == DIRECTIVE_LABEL) ||
           (kind == DIRECTIVE_PLAIN && previous->kind == DIRECTIVE_EMPTY);
}

/* A person's label looks like update's, but has none of update's lines under it. */
static bool heads_own_lines(const Recognizer *recognizer, const TestFile *file, size_t index) {
    const CheckLine *label = file->lines.items[index].directive;
    for (size_t i = index + 1; i < file->lines.count && !file->lines.items[i].has_code; i++) {
        const TestLine *line = &file->lines.items[i];
        if (!test_line_has_own_spacing(recognizer->arena, line))
            continue;
        Check check = line->directive->check;
        if (line->directive->label != label->label)
            return false;
        if (recognizer->level == UPDATE_ARC
                ? check.kind == DIRECTIVE_NOT &&
                      skeleton_is_any_operation(recognizer->arena, check.pattern)
                : check.kind == DIRECTIVE_NEXT && closes_function(check))
            return true;
    }
    return false;
}

static bool is_own(const Recognizer *recognizer, const TestFile *file, size_t index,
                   bool is_fresh) {
    const CheckLine *line = file->lines.items[index].directive;
    Check check = line->check;
    if (check.kind == DIRECTIVE_NOT && string_equal(check.pattern, NO_MORE_FUNCTIONS))
        return is_fresh || !recognizer->is_current;
    if (!may_follow(recognizer->level, map_get(&recognizer->previous, line->prefix), check.kind) ||
        (check.kind == DIRECTIVE_LABEL && !heads_own_lines(recognizer, file, index)))
        return false;
    if (check.kind == DIRECTIVE_NOT)
        return skeleton_is_any_operation(recognizer->arena, check.pattern);
    return is_fresh || (!recognizer->is_current && could_be_spelled(recognizer, check));
}

size_t first_format_recognize(Arena *arena, TestFile *file, UpdateLevel level, bool is_current,
                              const CheckLines *fresh) {
    Recognizer recognizer = {arena, level, .is_current = is_current};
    for (size_t i = 0; i < fresh->count; i++)
        map_put(arena, &recognizer.fresh, check_line_gist(arena, &fresh->items[i]), fresh);
    size_t doubtful_count = 0;
    for (size_t i = 0; i < file->lines.count; i++) {
        TestLine *line = &file->lines.items[i];
        if (!test_line_has_own_spacing(arena, line))
            continue;
        const CheckLine *directive = line->directive;
        bool is_fresh = map_get(&recognizer.fresh, check_line_gist(arena, directive));
        line->is_generated = is_own(&recognizer, file, i, is_fresh);
        if (!line->is_generated)
            continue;
        doubtful_count += !is_fresh;
        bool is_open = *directive->label && !closes_function(directive->check);
        map_put(arena, &recognizer.previous, directive->prefix, is_open ? &directive->check : NULL);
    }
    return doubtful_count;
}
