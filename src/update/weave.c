/* A person's directive that follows a generated line with no code in between is anchored to that
 * line, and takes the comments above it along. Any other comment between two generated lines is
 * anchored to the second. For each function with such an anchor, the old and the fresh lines are
 * aligned by their longest common subsequence. An anchor that is in it has its counterpart; one
 * that is not keeps its distance from the last that is. Whether the result still means what it did
 * is for the matcher to say. */
#include "update/weave.h"

#include <stdint.h>

#define UNMATCHED SIZE_MAX

typedef VEC(size_t) Indices;

/* One function's lines, or the module's. */
typedef struct {
    Indices old, fresh;   /* into the file and into the weave */
    size_t *counterparts; /* for each old line, its place among the fresh ones; NULL until needed */
} Subject;

typedef struct {
    Arena *arena;
    TestFile file;
    WeaveMode mode;
    Weave weave;
    Map subjects;
} Weaver;

static Subject *subject_of(Weaver *weaver, const CheckLine *line) {
    Subject *subject = map_get(&weaver->subjects, check_line_subject(line));
    if (!subject) {
        subject = ARENA_NEW(weaver->arena, Subject);
        map_put(weaver->arena, &weaver->subjects, check_line_subject(line), subject);
    }
    return subject;
}

static WovenLine *fresh_line(const Weaver *weaver, const Subject *subject, size_t place) {
    return &weaver->weave.lines.items[subject->fresh.items[place]];
}

/* Equal lines get the same pointer. */
static const char *intern(Arena *arena, Map *known, const CheckLine *line) {
    const char *key = arena_printf(arena, "%s\n%s", line->prefix, check_line_gist(arena, line));
    if (!map_get(known, key))
        map_put(arena, known, key, key);
    return map_get(known, key);
}

/* For each of `a`, its place in `b` within a longest common subsequence. A common beginning and a
 * common end need no table, and a change is mostly small. */
static void match_subsequence(Arena *scratch, const StringVec *a, const StringVec *b,
                              size_t *places) {
    size_t start = 0, rows = a->count, columns = b->count;
    for (; rows && columns && a->items[start] == b->items[start]; rows--, columns--, start++)
        places[start] = start;
    for (; rows && columns && a->items[start + rows - 1] == b->items[start + columns - 1];
         rows--, columns--)
        places[start + rows - 1] = start + columns - 1;
    size_t width = columns + 1;
    uint32_t *lengths = ARENA_ARRAY(scratch, uint32_t, (rows + 1) * width);
    for (size_t i = rows; i--;) {
        for (size_t j = columns; j--;) {
            uint32_t *cell = &lengths[(i * width) + j];
            *cell = a->items[start + i] == b->items[start + j] ? cell[width + 1] + 1
                    : cell[width] > cell[1]                    ? cell[width]
                                                               : cell[1];
        }
    }
    for (size_t i = 0, j = 0; i < rows;) {
        const uint32_t *cell = &lengths[(i * width) + j];
        if (j < columns && a->items[start + i] == b->items[start + j])
            places[start + i++] = start + j++;
        else if (j < columns && cell[1] > cell[width])
            j++;
        else
            places[start + i++] = UNMATCHED;
    }
}

static void align(Weaver *weaver, Subject *subject) {
    Arena *scratch = arena_create();
    Map known = {0};
    StringVec old = {0}, fresh = {0};
    for (size_t i = 0; i < subject->old.count; i++)
        vec_push(
            scratch, &old,
            intern(scratch, &known, weaver->file.lines.items[subject->old.items[i]].directive));
    for (size_t i = 0; i < subject->fresh.count; i++)
        vec_push(scratch, &fresh, intern(scratch, &known, &fresh_line(weaver, subject, i)->line));
    subject->counterparts = ARENA_ARRAY(weaver->arena, size_t, old.count);
    match_subsequence(scratch, &old, &fresh, subject->counterparts);
    arena_destroy(scratch);
}

/* The fresh lines from `next` to `end` may follow an anchor, and no old line stands for them. */
typedef struct {
    size_t next, end;
} Gap;

static Gap gap_after(const Subject *subject, size_t anchor) {
    const size_t *counterparts = subject->counterparts;
    size_t before = anchor + 1, after = anchor + 1;
    while (before && counterparts[before - 1] == UNMATCHED)
        before--;
    while (after < subject->old.count && counterparts[after] == UNMATCHED)
        after++;
    size_t end = after < subject->old.count ? counterparts[after] : subject->fresh.count;
    size_t next = (before ? counterparts[before - 1] + 1 : 0) + (anchor + 1 - before);
    bool was_last = anchor + 1 == subject->old.count && counterparts[anchor] == UNMATCHED;
    if (next > end || was_last)
        next = end;
    return (Gap){next ? next : 1, end};
}

/* How much the two have in common at their beginnings and their ends. */
static size_t likeness(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b), head = 0, tail = 0;
    size_t shorter = a_length < b_length ? a_length : b_length;
    while (head < shorter && a[head] == b[head])
        head++;
    while (head + tail < shorter && a[a_length - tail - 1] == b[b_length - tail - 1])
        tail++;
    return head + tail;
}

static bool can_stand_for(const CheckLine *own, const CheckLine *fresh) {
    DirectiveKind a = own->check.kind, b = fresh->check.kind;
    return string_equal(own->prefix, fresh->prefix) &&
           (a == b || (a == DIRECTIVE_PLAIN && b == DIRECTIVE_NEXT) ||
            (a == DIRECTIVE_NEXT && b == DIRECTIVE_PLAIN));
}

/* Leaves out the gap's line that is most like the person's, and goes on from there. */
static void take_place(Weaver *weaver, const Subject *subject, const CheckLine *own, Gap *gap) {
    size_t best = UNMATCHED, most = 0;
    for (size_t i = gap->next; i < gap->end; i++) {
        const CheckLine *fresh = &fresh_line(weaver, subject, i)->line;
        size_t score = 1 + likeness(own->check.pattern, fresh->check.pattern);
        if (can_stand_for(own, fresh) && score > most) {
            best = i;
            most = score;
        }
    }
    if (best == UNMATCHED)
        return;
    fresh_line(weaver, subject, best)->is_left_out = true;
    gap->next = best + 1;
}

static bool can_move(const TestLine *line) {
    Span text = span_trim(span_of(line->text));
    return !line->is_generated && !line->is_continuation && !test_line_is_mark(line) &&
           (span_is_empty(text) || (span_starts_with(text, "//") && text.end[-1] != '\\') ||
            (!line->has_code && string_ends_with(line->text, "*/")));
}

/* The end of the lines that are anchored to this one. */
static size_t end_of_followers(const TestFile *file, size_t anchor) {
    size_t end = anchor + 1;
    for (size_t i = end; i < file->lines.count && can_move(&file->lines.items[i]); i++)
        if (file->lines.items[i].directive)
            end = i + 1;
    return end;
}

static void carry_followers(Weaver *weaver, Subject *subject, size_t anchor) {
    size_t index = subject->old.items[anchor], end = end_of_followers(&weaver->file, index);
    if (end == index + 1 || !subject->fresh.count)
        return;
    if (!subject->counterparts)
        align(weaver, subject);
    Gap gap = gap_after(subject, anchor);
    StringVec comments = {0};
    while (++index < end) {
        TestLine *line = &weaver->file.lines.items[index];
        line->is_removed = true;
        vec_push(weaver->arena, &comments, line->text);
        if (!line->directive)
            continue;
        if (weaver->mode == WEAVE_INSTEAD)
            take_place(weaver, subject, line->directive, &gap);
        strings_append(weaver->arena, &fresh_line(weaver, subject, gap.next - 1)->followers,
                       comments.items, comments.count);
        comments.count = 0;
    }
}

/* The followers of the generated line above must have been carried. */
static void carry_leaders(Weaver *weaver, Subject *subject, size_t anchor) {
    TestLine *lines = weaver->file.lines.items;
    size_t index = subject->old.items[anchor], start = index;
    bool has_comment = false;
    for (; start && !lines[start - 1].is_generated && !lines[start - 1].is_removed; start--) {
        const TestLine *line = &lines[start - 1];
        if (line->has_code || line->directive || test_line_is_mark(line))
            return;
        has_comment |= !span_is_empty(span_trim(span_of(line->text)));
    }
    if (!start || !has_comment || !subject->fresh.count || lines[start].is_continuation)
        return;
    if (!subject->counterparts)
        align(weaver, subject);
    size_t place = subject->counterparts[anchor];
    if (place == UNMATCHED)
        place = anchor ? gap_after(subject, anchor - 1).next : 0;
    WovenLine *fresh = fresh_line(weaver, subject, place - (place == subject->fresh.count));
    for (; start < index; start++) {
        lines[start].is_removed = true;
        vec_push(weaver->arena, &fresh->leaders, lines[start].text);
    }
}

static bool introduces(const CheckLine *own, const char *subject) {
    const char *pattern = own->check.pattern;
    size_t length = strlen(subject) - strlen("(");
    const char *name = memmem(pattern, strlen(pattern), subject, length);
    return name && !byte_is_word(name[length]) && name[length] != '.' &&
           (own->check.kind == DIRECTIVE_LABEL ||
            (own->check.kind == DIRECTIVE_PLAIN && string_starts_with(pattern, "define")));
}

/* A function that a person has begun to check, and update has not, is left to them. */
static void yield_function(Weaver *weaver, const CheckLine *own) {
    for (size_t i = 0; i < weaver->weave.lines.count; i++) {
        WovenLine *fresh = &weaver->weave.lines.items[i];
        if (*fresh->line.label && string_equal(fresh->line.prefix, own->prefix) &&
            introduces(own, check_line_subject(&fresh->line)) &&
            !subject_of(weaver, &fresh->line)->old.count)
            fresh->is_left_out = true;
    }
}

Weave weave_lines(Arena *arena, const TestFile *file, const CheckLines *fresh, WeaveMode mode) {
    Weaver weaver = {arena, *file, .mode = mode};
    size_t count = file->lines.count;
    TestLine *lines = arena_copy(arena, file->lines.items, count * sizeof *lines);
    weaver.file.lines.items = lines;
    vec_reserve(arena, &weaver.weave.lines, fresh->count);
    for (size_t i = 0; i < fresh->count; i++) {
        Subject *subject = subject_of(&weaver, &fresh->items[i]);
        vec_push(arena, &weaver.weave.lines, (WovenLine){.line = fresh->items[i]});
        vec_push(arena, &subject->fresh, i);
    }
    size_t *anchors = ARENA_ARRAY(arena, size_t, count); /* each line's place in its subject */
    for (size_t i = 0; i < count; i++) {
        if (!lines[i].is_generated)
            continue;
        Subject *subject = subject_of(&weaver, lines[i].directive);
        anchors[i] = subject->old.count;
        vec_push(arena, &subject->old, i);
    }
    for (size_t i = 0; i < count; i++) {
        if (lines[i].is_generated) {
            Subject *subject = subject_of(&weaver, lines[i].directive);
            carry_leaders(&weaver, subject, anchors[i]);
            carry_followers(&weaver, subject, anchors[i]);
        } else if (lines[i].directive) {
            yield_function(&weaver, lines[i].directive);
        }
    }
    weaver.weave.rest = test_file_remainder(arena, &weaver.file);
    return weaver.weave;
}
