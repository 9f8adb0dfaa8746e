/* The exact level: the module's text, less its numbering, its order, comments, local names,
 * the source's name, the compiler's identity, and the attributes from clang's CPU tables. */
#include "compare/outline.h"
#include "ir/spelling.h"

#include <ctype.h>
#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

static const char *const cpu_attributes[] = {"\"target-cpu\"", "\"target-features\"",
                                             "\"tune-cpu\"", "\"min-legal-vector-width\""};

typedef struct {
    ModuleOutline outline;
    StringVec lines;
    Map definitions; /* "%type", "#0", "!0" and "@private" -> what follows the equals sign */
    Map generated;   /* "@function" -> its name, for those that have a role */
    Text key, shown; /* the line so far */
    Text token;      /* the latest */
} Listing;

/* One outline being written. */
typedef struct {
    Listing *listing;
    Outline *outline;
    Serials locals, definitions;
    StringVec undefined; /* referred to, and yet to be spelled out */
} Rewriter;

static const char *next_outside_quotes(const char *at) {
    return *at == '"' ? spelling_skip_quoted(at) : at + 1;
}

static const char *kept_attributes(Arena *arena, const char *group) {
    Text kept = text_new(arena);
    for (const char *at = group + strspn(group, "{ "); *at && *at != '}'; at += strspn(at, " ")) {
        const char *start = at;
        while (*at && *at != ' ')
            at = next_outside_quotes(at);
        bool is_kept = true;
        for (size_t i = 0; i < COUNT(cpu_attributes); i++)
            is_kept &= !string_starts_with(start, cpu_attributes[i]);
        if (is_kept)
            text_printf(&kept, " %.*s", (int)(at - start), start);
    }
    return kept.data;
}

/* A compile unit names the very build that made it, as llvm.ident does. */
static const char *without_producer(Arena *arena, const char *node) {
    static const char field[] = ", producer: ";
    const char *at =
        string_starts_with(node, "distinct !DICompileUnit(") ? strstr(node, field) : NULL;
    return at ? arena_printf(arena, "%.*s%s", (int)(at - node), node,
                             spelling_skip_quoted(at + strlen(field)))
              : node;
}

static void rewrite_token(Rewriter *rewriter, const char *token) {
    Listing *listing = rewriter->listing;
    Arena *arena = listing->outline.arena;
    Text *key = &listing->key, *shown = &listing->shown;
    const char *definition = map_get(&listing->definitions, token);
    const char *generated = *token == '@' ? map_get(&listing->generated, token) : NULL;
    if (*token == '#' && definition) {
        /* Each attribute brings its own space. */
        text_truncate(key, key->length - 1);
        text_truncate(shown, shown->length - 1);
        text_append(key, definition);
        text_append(shown, definition);
        return;
    }
    text_append(shown, token);
    if (definition) {
        bool is_new = false;
        size_t serial = serial_of(arena, &rewriter->definitions, token, strlen(token), &is_new);
        if (is_new)
            vec_push(arena, &rewriter->undefined, arena_strdup(arena, token));
        text_printf(key, "%c%s<%zu>", *token, name_stem(arena, spelling_unquote(arena, token + 1)),
                    serial);
    } else if (generated) {
        text_printf(key, "@%s<%zu>", name_stem(arena, generated),
                    outline_refer(arena, rewriter->outline, generated));
    } else if (*token == '%') {
        text_printf(key, "%%%zu", serial_of(arena, &rewriter->locals, token, strlen(token), NULL));
    } else {
        text_append(key, token);
    }
}

/* Where the line's next name, number of a group or of metadata, or comment starts; or its end. */
static const char *find_token(const char *at) {
    for (;; at = next_outside_quotes(at)) {
        at += strcspn(at, "\"%@!#;");
        if (*at != '"' && ((*at != '!' && *at != '#') || isdigit((unsigned char)at[1])))
            return at;
    }
}

static void rewrite_line(Rewriter *rewriter, const char *line) {
    Listing *listing = rewriter->listing;
    for (;;) {
        const char *token = find_token(line);
        text_append_bytes(&listing->key, line, (size_t)(token - line));
        text_append_bytes(&listing->shown, line, (size_t)(token - line));
        if (!*token || *token == ';')
            break;
        line = spelling_skip_name(token + 1);
        text_truncate(&listing->token, 0);
        text_append_bytes(&listing->token, token, (size_t)(line - token));
        rewrite_token(rewriter, listing->token.data);
    }
    outline_take_line(rewriter->outline, &listing->key, &listing->shown);
}

static void add_line(Rewriter *rewriter, const char *line) {
    Listing *listing = rewriter->listing;
    rewrite_line(rewriter, line);
    for (size_t i = 0; i < rewriter->undefined.count; i++) {
        const char *token = rewriter->undefined.items[i];
        rewrite_line(rewriter, arena_printf(listing->outline.arena, "    where %s = %s", token,
                                            (const char *)map_get(&listing->definitions, token)));
    }
    rewriter->undefined.count = 0;
}

/* The first token of the line that begins with the sigil. */
static const char *first_token(Arena *arena, const char *line, char sigil) {
    while (*line && *line != sigil)
        line = next_outside_quotes(line);
    return *line ? arena_strndup(arena, line, (size_t)(spelling_skip_name(line + 1) - line)) : "";
}

static const char *right_side(const char *line, const char *token) {
    return strstr(line, token) + strlen(token) + strlen(" = ");
}

static bool is_local_symbol(const char *definition) {
    return string_starts_with(definition, "private ") ||
           string_starts_with(definition, "internal ");
}

static void index_line(Listing *listing, const char *line) {
    Arena *arena = listing->outline.arena;
    if (string_starts_with(line, "define ")) {
        const char *token = first_token(arena, line, '@'),
                   *name = spelling_unquote(arena, token + 1);
        if (role_of(name))
            map_put(arena, &listing->generated, token, name);
        return;
    }
    char sigil = string_starts_with(line, "attributes #") ? '#' : *line;
    if (sigil != '#' && sigil != '%' && sigil != '@' &&
        !(sigil == '!' && isdigit((unsigned char)line[1])))
        return;
    const char *token = first_token(arena, line, sigil), *definition = right_side(line, token);
    if (sigil == '#')
        definition = kept_attributes(arena, definition);
    if (sigil == '!')
        definition = without_producer(arena, definition);
    if (sigil != '@' || is_local_symbol(definition))
        map_put(arena, &listing->definitions, token, definition);
}

/* Returns the index of the function's closing brace. */
static size_t outline_function(Listing *listing, size_t first) {
    Arena *arena = listing->outline.arena;
    const char *name =
        spelling_unquote(arena, first_token(arena, listing->lines.items[first], '@') + 1);
    Rewriter rewriter = {listing, .outline = outline_add(&listing->outline, name, true)};
    size_t i = first;
    for (; i < listing->lines.count && !string_equal(listing->lines.items[i], "}"); i++) {
        const char *line = listing->lines.items[i];
        bool is_label = i > first && *line != ' ';
        if (!is_label)
            add_line(&rewriter, line);
        else if (i > first + 1) /* the entry block may or may not have a label */
            add_line(&rewriter,
                     arena_printf(arena, "%%%.*s:", (int)(spelling_skip_name(line) - line), line));
    }
    return i;
}

/* A line, with everything that it refers to, as one of an unordered set. */
static void add_member(Listing *listing, Outline *set, const char *line) {
    Arena *arena = listing->outline.arena;
    Outline parts = {0};
    add_line(&(Rewriter){listing, .outline = &parts}, line);
    Text key = text_new(arena), shown = text_new(arena);
    for (size_t i = 0; i < parts.lines.count; i++) {
        text_append(&key, parts.lines.items[i].key);
        text_printf(&shown, "%s%s", i ? "; " : "",
                    parts.lines.items[i].shown + strspn(parts.lines.items[i].shown, " "));
    }
    vec_push(arena, &set->lines, (Line){key.data, shown.data});
}

static void add_used_members(Listing *listing, Outline *set, const char *list, const char *line) {
    Arena *arena = listing->outline.arena;
    for (const char *member; *(member = first_token(arena, line, '@'));
         line = strstr(line, member) + strlen(member))
        add_member(listing, set, arena_printf(arena, "%s holds %s", list, member));
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const Line *)a)->key, ((const Line *)b)->key);
}

static void outline_top_level_line(Listing *listing, Outline *rest, const char *line) {
    Arena *arena = listing->outline.arena;
    const char *symbol = first_token(arena, line, '@');
    if (*line == '@' && string_ends_with(symbol, ".used") && string_starts_with(symbol, "@llvm.")) {
        add_used_members(listing, rest, symbol, right_side(line, symbol));
    } else if (*line == '@' && map_get(&listing->definitions, symbol)) {
        add_member(listing, rest, symbol);
    } else if (*line == '@' || string_starts_with(line, "declare ")) {
        Outline *item = outline_add(&listing->outline, spelling_unquote(arena, symbol + 1), false);
        add_line(&(Rewriter){listing, .outline = item}, line);
    } else if (string_starts_with(line, "target ") || string_starts_with(line, "module asm") ||
               (*line == '!' && isalpha((unsigned char)line[1]) &&
                !string_starts_with(line, "!llvm.ident "))) {
        add_member(listing, rest, line);
    }
}

ModuleOutline outline_exact(Arena *arena, LLVMModuleRef module) {
    Listing listing = {.outline.arena = arena,
                       .key = text_new(arena),
                       .shown = text_new(arena),
                       .token = text_new(arena)};
    char *printed = LLVMPrintModuleToString(module);
    for (const char *at = printed; *at; at += strspn(at, "\n")) {
        size_t length = strcspn(at, "\n");
        if (*at != ';')
            vec_push(arena, &listing.lines, arena_strndup(arena, at, length));
        at += length;
    }
    LLVMDisposeMessage(printed);

    for (size_t i = 0; i < listing.lines.count; i++)
        index_line(&listing, listing.lines.items[i]);
    Outline rest = {0};
    for (size_t i = 0; i < listing.lines.count; i++) {
        if (string_starts_with(listing.lines.items[i], "define "))
            i = outline_function(&listing, i);
        else
            outline_top_level_line(&listing, &rest, listing.lines.items[i]);
    }
    if (rest.lines.count)
        qsort(rest.lines.items, rest.lines.count, sizeof(Line), compare_keys);
    outline_add(&listing.outline, "the module's flags and private data", false)->lines = rest.lines;
    return listing.outline;
}
