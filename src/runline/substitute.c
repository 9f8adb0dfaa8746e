/* A line is expanded in three passes. Each `%%` is protected, so that nothing later sees it.
 * `%if` and `%else` are resolved by recursive descent, which reads a dead branch but copies
 * nothing of it. Then each substitution in turn replaces every occurrence of its key. DEFINE
 * puts its substitution first, so that its value may use all the earlier ones. */
#include "runline/substitute.h"

#include "runline/condition.h"
#include "runline/directive.h"
#include "runline/literal.h"
#include "support/file.h"
#include "support/path.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_LINE_MIB = 4, DEEPEST_IF = 200 };

static const Substitution constants[] = {
    {"%ProtectFileCheckOutput", "env -u FILECHECK_OPTS"},
    {"%{pathsep}", ":"},
    {"%{fs-src-root}", "/"},
    {"%{fs-tmp-root}", "/"},
    {"%{fs-sep}", "/"},
    {"%shlibext", ".so"},
    {"%exeext", ""},
    {"%python", "python3"},
    {"%errc_ENOENT", "'No such file or directory'"},
    {"%errc_EISDIR", "'Is a directory'"},
    {"%errc_EINVAL", "'Invalid argument'"},
    {"%errc_EACCES", "'Permission denied'"},
};

const char *substitution_apply(Arena *arena, Substitution substitution, const char *text) {
    const char *found = strstr(text, substitution.key);
    if (!found)
        return text;
    Text out = text_new(arena);
    for (; found && out.length >> 20 < LONGEST_LINE_MIB; found = strstr(text, substitution.key)) {
        text_append_bytes(&out, text, (size_t)(found - text));
        text_append(&out, substitution.value);
        text = found + strlen(substitution.key);
    }
    text_append(&out, text);
    return out.data;
}

static void add_path(Arena *arena, Substitutions *list, const char *key, const char *path) {
    vec_push(arena, list, (Substitution){key, literal_protect(arena, path)});
}

/* Each spelling of a path, such as %s, %/s, %:s and %{s:real}. */
static void add_path_family(Arena *arena, Substitutions *list, char letter, const char *path) {
    const char *plain = literal_protect(arena, path);
    const char *real = letter == 's' ? literal_protect(arena, file_real_path(arena, path)) : plain;
    const char *for_sed = substitution_apply(arena, (Substitution){"@", "\\@"}, path);
    for_sed =
        literal_protect(arena, substitution_apply(arena, (Substitution){"&", "\\&"}, for_sed));
    const Substitution family[] = {
        {"%_", plain},       {"%/_", plain},       {"%:_", plain + (*plain == '/')},
        {"%{_:real}", real}, {"%{/_:real}", real}, {"%{/_:regex_replacement}", for_sed},
    };
    for (size_t i = 0; i < COUNT(family); i++) {
        char *key = arena_strdup(arena, family[i].key);
        key[strcspn(key, "_")] = letter;
        vec_push(arena, list, (Substitution){key, family[i].value});
    }
}

void substitutions_add_standard(Arena *arena, Substitutions *list, const char *test_path,
                                const char *temporary_path) {
    for (size_t i = 0; i < COUNT(constants); i++)
        vec_push(arena, list, constants[i]);
    const char *stem = path_with_extension(arena, path_name(temporary_path), "");
    add_path(arena, list, "%{s:basename}", path_name(test_path));
    add_path(arena, list, "%{t:stem}", stem);
    add_path(arena, list, "%basename_t", stem);
    add_path(arena, list, "%/et", temporary_path);
    add_path_family(arena, list, 's', test_path);
    add_path_family(arena, list, 'S', path_directory(arena, test_path));
    add_path_family(arena, list, 'p', path_directory(arena, test_path));
    add_path_family(arena, list, 't', temporary_path);
    add_path_family(arena, list, 'T', path_directory(arena, temporary_path));
}

static bool is_definable_name(const char *key) {
    if (!string_starts_with(key, "%{") || !(isalpha((unsigned char)key[2]) || key[2] == '_'))
        return false;
    for (key += 2; isalnum((unsigned char)*key) || (*key && strchr("-_:", *key));)
        key++;
    return string_equal(key, "}");
}

static const char *parse_definition(Arena *arena, const char *text, Substitution *parsed) {
    const char *equals = strchr(text, '=');
    if (!equals)
        return "expected '%{name} = value'";
    parsed->key = trimmed_copy(arena, text, equals);
    parsed->value =
        literal_protect_percents(arena, trimmed_copy(arena, equals + 1, strchr(equals, '\0')));
    return is_definable_name(parsed->key)
               ? NULL
               : arena_printf(arena, "'%s' is not a name of the form '%%{name}'", parsed->key);
}

static Substitution *find(const Substitutions *list, const char *key) {
    for (size_t i = 0; i < list->count; i++)
        if (string_equal(list->items[i].key, key))
            return &list->items[i];
    return NULL;
}

const char *substitutions_define(Arena *arena, Substitutions *list, const char *definition) {
    Substitution parsed;
    const char *error = parse_definition(arena, definition, &parsed);
    if (error)
        return error;
    if (find(list, parsed.key))
        return arena_printf(arena, "'%s' is already defined; use REDEFINE", parsed.key);
    vec_push(arena, list, parsed);
    memmove(list->items + 1, list->items, (list->count - 1) * sizeof parsed);
    list->items[0] = parsed;
    return NULL;
}

const char *substitutions_redefine(Arena *arena, Substitutions *list, const char *definition) {
    Substitution parsed;
    const char *error = parse_definition(arena, definition, &parsed);
    if (error)
        return error;
    Substitution *existing = find(list, parsed.key);
    if (!existing)
        return arena_printf(arena, "'%s' is not defined yet; use DEFINE", parsed.key);
    *existing = parsed;
    return NULL;
}

typedef struct {
    Text out;
    const StringVec *features;
    const char *at;
    unsigned inversions; /* for the conditions that are still to come */
} IfResolver;

static const char *resolve_text(IfResolver *resolver, bool keep, unsigned depth);

/* The cursor is just after `%if`. */
static const char *resolve_if(IfResolver *resolver, bool keep, unsigned depth) {
    Arena *arena = resolver->out.arena;
    if (depth >= DEEPEST_IF)
        return arena_printf(arena, "more than %d levels of '%%if'", DEEPEST_IF);
    const char *opening = strstr(resolver->at, "%{");
    if (!opening)
        return "expected '%{' after '%if'";
    bool holds = false;
    const char *condition = trimmed_copy(arena, resolver->at, opening);
    const char *error = condition_evaluate(arena, condition, resolver->features, &holds);
    holds ^= resolver->inversions & 1;
    resolver->inversions >>= 1;
    resolver->at = opening + strlen("%{");
    error = error ? error : resolve_text(resolver, keep && holds, depth + 1);
    const char *next = resolver->at + strspn(resolver->at, " \t");
    if (error || !string_starts_with(next, "%else"))
        return error;
    next += strlen("%else");
    next += strspn(next, " \t");
    if (!string_starts_with(next, "%{"))
        return "expected '%{' after '%else'";
    resolver->at = next + strlen("%{");
    return resolve_text(resolver, keep && !holds, depth + 1);
}

/* Reads to the end of the line or, inside a branch, through its `%}`. */
static const char *resolve_text(IfResolver *resolver, bool keep, unsigned depth) {
    while (*resolver->at) {
        if (depth && string_starts_with(resolver->at, "%}")) {
            resolver->at += strlen("%}");
            return NULL;
        }
        if (string_starts_with(resolver->at, "%if ")) {
            resolver->at += strlen("%if");
            const char *error = resolve_if(resolver, keep, depth);
            if (error)
                return error;
            continue;
        }
        if (keep)
            text_append_char(&resolver->out, *resolver->at);
        resolver->at++;
    }
    return depth ? "expected '%}' to close a branch of '%if'" : NULL;
}

const char *substitutions_apply(Arena *arena, const Substitutions *list, const StringVec *features,
                                unsigned inversions, const char **text) {
    IfResolver resolver = {text_new(arena), features, literal_protect_percents(arena, *text),
                           inversions};
    const char *error = resolve_text(&resolver, true, 0);
    *text = resolver.out.data;
    for (size_t i = 0; i < list->count && !error; i++) {
        *text = substitution_apply(arena, list->items[i], *text);
        if (strlen(*text) >> 20 >= LONGEST_LINE_MIB)
            error = arena_printf(arena, "this line expands to over %d MiB", LONGEST_LINE_MIB);
    }
    return error;
}
