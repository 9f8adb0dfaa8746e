/* Each function becomes a group that opens with a -LABEL. At the exact level every line follows
 * as a -NEXT, and each type and global is a -DAG of its own. Otherwise only the function's
 * skeleton is checked, with a -NOT for any ARC operation in each gap, so that an extra retain
 * fails the test as a missing one does. */
#include "update/checks.h"

#include "update/skeleton.h"
#include "update/speller.h"

#include <string.h>

static void add_check(Arena *arena, CheckGroup *group, DirectiveKind kind, const char *pattern) {
    StringVec parts = speller_divide(arena, pattern);
    for (size_t i = 0; i < parts.count; i++)
        vec_push(arena, &group->checks,
                 (Check){i && kind != DIRECTIVE_DAG ? DIRECTIVE_SAME : kind, parts.items[i]});
}

/* Metadata at the end of an ARC call changes its meaning, so none may follow unseen. */
static const char *spell_line(Speller *speller, const ListingLine *line) {
    const char *pattern = speller_spell(speller, line);
    return skeleton_spellings_in(line) ? arena_printf(speller->arena, "%s{{$}}", pattern) : pattern;
}

/* A label cannot hold variables, so the `define` line is cut after the function's name. */
static void split_head(Arena *arena, const ListingLine *head, ListingLine *label,
                       ListingLine *rest) {
    *label = *rest = (ListingLine){.text = head->text};
    size_t i = 0;
    do
        vec_push(arena, &label->tokens, head->tokens.items[i]);
    while (head->tokens.items[i++].kind != TOKEN_GLOBAL);
    vec_push(arena, &label->tokens, (ListingToken){TOKEN_TEXT, "("});
    vec_push(arena, &rest->tokens, (ListingToken){TOKEN_TEXT, head->tokens.items[i++].text + 1});
    while (i < head->tokens.count)
        vec_push(arena, &rest->tokens, head->tokens.items[i++]);
}

static CheckGroup check_every_line(Speller *speller, const ListingFunction *function) {
    Arena *arena = speller->arena;
    CheckGroup group = {.symbol = function->symbol};
    ListingLine label;
    ListingLines lines = function->lines;
    lines.items = arena_copy(arena, lines.items, lines.count * sizeof *lines.items);
    split_head(arena, &function->lines.items[0], &label, &lines.items[0]);
    add_check(arena, &group, DIRECTIVE_LABEL, speller_spell(speller, &label));

    speller_begin_function(speller, &lines);
    DirectiveKind kind = DIRECTIVE_SAME;
    for (size_t i = 0; i < lines.count; i++) {
        const char *pattern = spell_line(speller, &lines.items[i]);
        if (!lines.items[i].is_comment)
            add_check(arena, &group, *pattern ? kind : DIRECTIVE_EMPTY, pattern);
        kind = lines.items[i].is_comment ? DIRECTIVE_PLAIN : DIRECTIVE_NEXT;
    }
    return group;
}

static CheckGroup check_skeleton(Speller *speller, const ListingFunction *function,
                                 ArcSpellings spellings) {
    Arena *arena = speller->arena;
    CheckGroup group = {.symbol = function->symbol};
    ListingToken head[] = {{TOKEN_TEXT, "define "},
                           {TOKEN_REGEX, ".*"},
                           {TOKEN_TEXT, "@"},
                           {TOKEN_GLOBAL, function->spelling},
                           {TOKEN_TEXT, "("}};
    ListingLine label = {.tokens = {head, COUNT(head), COUNT(head)}};
    add_check(arena, &group, DIRECTIVE_LABEL, speller_spell(speller, &label));

    ListingLines lines = skeleton_of(arena, function);
    for (size_t i = 0; i < lines.count; i++)
        spellings |= skeleton_spellings_in(&lines.items[i]);
    const char *any_operation = skeleton_any_operation(arena, spellings);
    speller_begin_function(speller, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        add_check(arena, &group, DIRECTIVE_NOT, any_operation);
        add_check(arena, &group, DIRECTIVE_PLAIN, spell_line(speller, &lines.items[i]));
    }
    add_check(arena, &group, DIRECTIVE_NOT, any_operation);
    add_check(arena, &group, DIRECTIVE_PLAIN, "{{^}}}");
    return group;
}

/* llvm.used and its kin only list other globals. A string that holds the test's own path would tie
 * the test to its folder. */
static bool is_worth_checking(const ListingLine *data, const CheckedRun *run) {
    return !string_starts_with(data->text, "@llvm.used") &&
           !string_starts_with(data->text, "@llvm.compiler.used") &&
           !strstr(data->text, run->job.path);
}

static CheckGroups spell_groups(Arena *arena, const CheckedRun *run, UpdateLevel level,
                                const UpdateScope *scope, const StringVec *prefixes) {
    Listing listing = listing_read(arena, run->ir);
    const Speller blank = {arena, prefixes, .scopes_variables = run->scopes_variables};
    Speller speller = blank;
    speller_name_globals(&speller, &listing.data, run->job.path);

    CheckGroups groups = {0};
    for (size_t i = 0; level == UPDATE_EXACT && !scope->is_partial && i < listing.data.count; i++) {
        const ListingLine *line = &listing.data.items[i];
        if (!is_worth_checking(line, run))
            continue;
        vec_push(arena, &groups, (CheckGroup){0});
        add_check(arena, &vec_last(&groups), DIRECTIVE_DAG, speller_spell(&speller, line));
    }
    ArcSpellings usual = skeleton_usual_spelling(&listing);
    for (size_t i = 0; i < listing.functions.count; i++) {
        const ListingFunction *function = &listing.functions.items[i];
        if (scope->is_partial) {
            speller = blank;
            speller_name_globals(&speller, &listing.data, run->job.path);
        }
        CheckGroup group = level == UPDATE_EXACT ? check_every_line(&speller, function)
                                                 : check_skeleton(&speller, function, usual);
        if (!scope->is_partial || scope_has(scope, strchr(group.checks.items[0].pattern, '@')))
            vec_push(arena, &groups, group);
    }
    return groups;
}

/* The cut-up IR takes several times the room of its checks, and is not kept. */
CheckGroups checks_for_run(Arena *arena, const CheckedRun *run, UpdateLevel level,
                           const UpdateScope *scope, const StringVec *prefixes) {
    Arena *scratch = arena_create();
    CheckGroups spelled = spell_groups(scratch, run, level, scope, prefixes), groups = {0};
    for (size_t i = 0; i < spelled.count; i++) {
        const CheckGroup *group = &spelled.items[i];
        CheckGroup kept = {.symbol = group->symbol ? arena_strdup(arena, group->symbol) : NULL};
        vec_reserve(arena, &kept.checks, group->checks.count);
        for (size_t j = 0; j < group->checks.count; j++)
            vec_push(arena, &kept.checks,
                     (Check){group->checks.items[j].kind,
                             arena_strdup(arena, group->checks.items[j].pattern)});
        vec_push(arena, &groups, kept);
    }
    arena_destroy(scratch);
    return groups;
}

bool check_groups_equal(const CheckGroup *a, const CheckGroup *b) {
    if (a->checks.count != b->checks.count)
        return false;
    for (size_t i = 0; i < a->checks.count; i++)
        if (a->checks.items[i].kind != b->checks.items[i].kind ||
            !string_equal(a->checks.items[i].pattern, b->checks.items[i].pattern))
            return false;
    return true;
}
