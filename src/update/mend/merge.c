/* Each run has mended the directives that it reads as if it were the only one. Where runs share a
 * directive and their drafts differ, the first of these that works is taken:
 *
 *     the drafts differ only in attributes     one line, with a choice: {{(noundef )?}}
 *     the runs have prefixes of their own      a copy of the line for each draft
 *     they differ only in plain text           one line, with a choice: {{(i32|i64)}}
 *
 * One line has to do without the lines that only some of the runs have gained, so a -NEXT becomes
 * plain, behind a -NOT that keeps ARC's calls out of the gap. If nothing works,
 * the runs ask for a prefix of their own. */
#include "update/mend/merge.h"

/* The runs that have one draft for a directive. */
typedef struct {
    const DraftLines *lines;
    const char *spelled;
    MendRuns runs;
} Version;

typedef VEC(Version) Versions;

static const char *spell(Arena *arena, const DraftLine *line) {
    return phrase_spell(arena, &line->phrase, !line->is_gained && line->host->directive.is_literal);
}

static void append_lines(Arena *arena, const DraftLines *draft, const char *prefix,
                         MendedLines *lines) {
    for (const DraftLine *line = draft->items; line < draft->items + draft->count; line++)
        if (!line->is_gone)
            vec_push(arena, lines,
                     (MendedLine){prefix, line->kind, spell(arena, line), line->is_gained});
}

static void add_version(Arena *arena, Versions *versions, MendRun *run, const DraftLines *lines) {
    Text spelled = text_new(arena);
    for (const DraftLine *line = lines->items; line < lines->items + lines->count; line++)
        if (!line->is_gone)
            text_printf(&spelled, "%d %s\n", (int)line->kind, spell(arena, line));
    size_t index = 0;
    while (index < versions->count && !string_equal(versions->items[index].spelled, spelled.data))
        index++;
    if (index == versions->count)
        vec_push(arena, versions, (Version){lines, .spelled = spelled.data});
    vec_push(arena, &versions->items[index].runs, run);
}

static size_t count_readers(const MendRuns *runs, const char *prefix) {
    size_t count = 0;
    for (size_t i = 0; i < runs->count; i++)
        count += strings_contain(&runs->items[i]->settings.check_prefixes, prefix);
    return count;
}

/* Writes the version under prefixes that reach each of its runs once, and no other. */
static bool write_apart(Arena *arena, const MendRuns *all, const Version *version,
                        MendedLines *lines) {
    for (MendRuns left = version->runs; left.count && *version->spelled;) {
        const StringVec *prefixes = &left.items[0]->settings.check_prefixes;
        const char *widest = NULL;
        for (size_t i = 0; i < prefixes->count; i++) {
            size_t count = count_readers(&left, prefixes->items[i]);
            if (count == count_readers(all, prefixes->items[i]) &&
                (!widest || count > count_readers(&left, widest)))
                widest = prefixes->items[i];
        }
        if (!widest)
            return false;
        append_lines(arena, version->lines, widest, lines);
        MendRuns rest = {0};
        for (size_t i = 0; i < left.count; i++)
            if (!strings_contain(&left.items[i]->settings.check_prefixes, widest))
                vec_push(arena, &rest, left.items[i]);
        left = rest;
    }
    return true;
}

static bool terms_equal(const Term *a, const Term *b) {
    if (a->kind != b->kind)
        return false;
    bool is_variable = a->kind == TERM_DEFINITION || a->kind == TERM_USE;
    return (!is_variable || string_equal(a->value->name, b->value->name)) &&
           (a->kind == TERM_USE || string_equal(a->text, b->text));
}

typedef struct {
    MendRun *run;
    bool only_attributes;
    Phrase joined;
} Joiner;

/* A regex for these terms, or NULL if they cannot be one. */
static const char *regex_for(const Joiner *joiner, const Term *start, const Term *end) {
    Text regex = text_new(joiner->run->arena);
    for (const Term *term = start; term < end; term++) {
        bool is_attribute = term->kind == TERM_REGEX || term->lexeme <= LEXEME_KEYWORD;
        if (term_uses_optional_value(term)) {
            text_append(&regex, term->value->regex_source);
            continue;
        }
        if (term->kind > TERM_REGEX || (joiner->only_attributes && !is_attribute))
            return NULL;
        text_append(&regex, term->kind == TERM_REGEX
                                ? term->text
                                : regex_quote(regex.arena, span_of(term->text)));
    }
    return regex.data;
}

static bool add_choice(Joiner *joiner, const char *one, const char *other) {
    Arena *arena = joiner->run->arena;
    if (one && other && (*one || *other)) {
        const char *source = *one && *other ? arena_printf(arena, "(%s|%s)", one, other)
                                            : arena_printf(arena, "(%s%s)?", one, other);
        vec_push(arena, &joiner->joined, term_of_regex(&joiner->run->regexes, source));
    }
    return one && other;
}

/* Keeps a longest common subsequence, and makes a choice of each stretch between its terms. */
static bool join(Joiner *joiner, const Phrase *a, const Phrase *b) {
    size_t width = b->count + 1;
    unsigned *lengths = ARENA_ARRAY(joiner->run->arena, unsigned, (a->count + 1) * width);
    for (size_t i = a->count; i--;) {
        for (size_t j = b->count; j--;) {
            unsigned *cell = &lengths[(i * width) + j];
            *cell = terms_equal(&a->items[i], &b->items[j]) ? cell[width + 1] + 1
                    : cell[width] > cell[1]                 ? cell[width]
                                                            : cell[1];
        }
    }
    joiner->joined = (Phrase){0};
    for (size_t i = 0, j = 0, a_start = 0, b_start = 0;;) {
        bool is_over = i == a->count && j == b->count;
        if (!is_over &&
            (i == a->count || j == b->count || !terms_equal(&a->items[i], &b->items[j]))) {
            const unsigned *cell = &lengths[(i * width) + j];
            ++*(i == a->count || (j < b->count && cell[1] > cell[width]) ? &j : &i);
            continue;
        }
        if (!add_choice(joiner, regex_for(joiner, a->items + a_start, a->items + i),
                        regex_for(joiner, b->items + b_start, b->items + j)))
            return false;
        if (is_over)
            return true;
        vec_push(joiner->run->arena, &joiner->joined, a->items[i]);
        a_start = ++i;
        b_start = ++j;
    }
}

/* The directive's one line, if it has that and what else it has may be left out. */
static const DraftLine *own_line(const Version *version, bool may_loosen) {
    const DraftLine *own = NULL;
    for (size_t i = 0; i < version->lines->count; i++) {
        const DraftLine *line = &version->lines->items[i];
        if (line->is_gone || (line->is_gained ? !may_loosen : own != NULL))
            return NULL;
        own = line->is_gained ? own : line;
    }
    return own;
}

/* Whether no ARC call can stand between the directive before and the version's own line. */
static bool excludes_arc_calls(Arena *arena, const Version *version, const DraftLine *own,
                               const char *stem) {
    bool is_guarded = own->kind == DIRECTIVE_NEXT;
    for (const DraftLine *line = version->lines->items; line < own; line++) {
        bool has_stem = strstr(spell(arena, line), stem) != NULL;
        if (has_stem && line->kind != DIRECTIVE_NOT)
            return false;
        is_guarded |= has_stem;
    }
    return is_guarded;
}

/* Makes `into` the one line that serves both versions, if there is one. */
static bool unite(Version *into, const Version *other, bool only_attributes) {
    Joiner joiner = {into->runs.items[0], .only_attributes = only_attributes};
    Arena *arena = joiner.run->arena;
    const DraftLine *a = own_line(into, !only_attributes), *b = own_line(other, !only_attributes);
    if (!a || !b || (only_attributes && a->kind != b->kind) ||
        !join(&joiner, &a->phrase, &b->phrase))
        return false;
    bool has_lost_lines = into->lines->count > 1 || other->lines->count > 1;
    bool is_loosened = a->kind != b->kind || (a->kind == DIRECTIVE_NEXT && has_lost_lines);
    DraftLines *lines = ARENA_NEW(arena, DraftLines);
    const char *stem = joiner.run->arc_stem;
    if (stem && a->host->directive.kind == DIRECTIVE_NEXT && (is_loosened || has_lost_lines)) {
        if (!excludes_arc_calls(arena, into, a, stem) || !excludes_arc_calls(arena, other, b, stem))
            return false;
        vec_push(arena, lines, (DraftLine){a->host, DIRECTIVE_NOT, .is_gained = true});
        phrase_append_text(arena, &lines->items[0].phrase, span_of(stem));
    }
    vec_push(
        arena, lines,
        (DraftLine){a->host, is_loosened ? DIRECTIVE_PLAIN : a->kind, .phrase = joiner.joined});
    into->lines = lines;
    for (size_t i = 0; i < other->runs.count; i++)
        vec_push(arena, &into->runs, other->runs.items[i]);
    return true;
}

static void unite_all(Versions *versions, bool only_attributes) {
    size_t count = 0;
    for (size_t i = 0; i < versions->count; i++) {
        size_t j = 0;
        while (j < count && !unite(&versions->items[j], &versions->items[i], only_attributes))
            j++;
        if (j == count)
            versions->items[count++] = versions->items[i];
    }
    versions->count = count;
}

/* One group of runs at a time asks for a prefix, as that may settle other directives too. */
static void ask_for_prefix(const MendRuns *all, const Version *version) {
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i]->lacks_prefix)
            return;
    for (size_t i = 0; i < version->runs.count; i++)
        version->runs.items[i]->lacks_prefix = true;
}

static MendedLines *merge(Arena *arena, const MendRuns *runs, const WrittenCheck *check,
                          Versions *versions) {
    for (int attempt = 0; attempt < 2; attempt++) {
        MendedLines *lines = ARENA_NEW(arena, MendedLines);
        unite_all(versions, attempt == 0);
        if (versions->count == 1) {
            append_lines(arena, versions->items[0].lines, check->prefix, lines);
            return lines;
        }
        size_t apart = 0;
        while (apart < versions->count && write_apart(arena, runs, &versions->items[apart], lines))
            apart++;
        if (apart == versions->count)
            return lines;
        if (attempt)
            ask_for_prefix(runs, &versions->items[apart]);
    }
    mend_run_remark(runs->items[0], REMARK_STUCK, check,
                    "the RUN lines that share this need different lines here: give each a check "
                    "prefix of its own");
    return NULL;
}

static Map group_by_host(Arena *arena, const DraftLines *draft) {
    Map groups = {0};
    for (const DraftLine *line = draft->items; line < draft->items + draft->count; line++) {
        DraftLines *group = map_get_pointer(&groups, line->host);
        if (!group) {
            group = ARENA_NEW(arena, DraftLines);
            map_put_pointer(arena, &groups, line->host, group);
        }
        vec_push(arena, group, *line);
    }
    return groups;
}

Map merge_drafts(Arena *arena, const MendRuns *runs, const WrittenTest *test) {
    Map *groups = ARENA_ARRAY(arena, Map, runs->count), merged = {0};
    for (size_t i = 0; i < runs->count; i++)
        groups[i] = group_by_host(arena, &runs->items[i]->draft);
    for (size_t i = 0; i < test->lines.count; i++) {
        const WrittenCheck *check = test->lines.items[i].check;
        Versions versions = {0};
        for (size_t j = 0; check && j < runs->count; j++)
            if (map_get_pointer(&groups[j], check))
                add_version(arena, &versions, runs->items[j], map_get_pointer(&groups[j], check));
        if (versions.count)
            map_put_pointer(arena, &merged, check, merge(arena, runs, check, &versions));
    }
    return merged;
}
