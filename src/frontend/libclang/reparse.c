/* The second parse. For `@selector(NAME)`, where NAME is a macro, no cursor or token gives the
 * selector. So:
 *
 *     1. walk the first parse, and list the sites: the constructs of the kinds in `rewrites`
 *     2. in a copy of each file, overwrite each site's keyword with the name of a macro:
 *            @selector(NAME)   becomes   _Q1(NAME), which expands to
 *            ((void)("arcrepro probe:" "count"), @selector(count))
 *     3. parse the copies, and list the sites again, each with the facts that were put before it
 *     4. pair the sites of the two parses by kind, line and order on the line
 *
 * The macros keep each construct, so the program means the same and has the same sites. Where a
 * line's two counts differ all the same, its queries fail and the construct is refused. */
#include "frontend/libclang/reparse.h"

#include "frontend/libclang/scope.h"
#include "frontend/shared_headers/manifest.h"

#include <string.h>

/* The macro's name is no longer than what it overwrites, so every offset stays as it was. */
typedef struct {
    enum CXCursorKind kind;
    const char *keyword;
    const char *macro, *expansion;
} Rewrite;

/* In the second parse, a string that starts with this is the text of the next construct. */
#define TEXT_MARK "arcrepro probe:"
#define MARKED_TEXT "(void)(\"" TEXT_MARK "\" _Q0(__VA_ARGS__))"

static const Rewrite rewrites[] = {
    {CXCursor_ObjCSelectorExpr, "selector", "_Q1", "(" MARKED_TEXT ", @selector(__VA_ARGS__))"},
    {CXCursor_ObjCAvailabilityCheckExpr, "available", "_Q2",
     "(" MARKED_TEXT ", @available(__VA_ARGS__))"},
    {CXCursor_ObjCAvailabilityCheckExpr, "__builtin_available", "_Q3",
     "(" MARKED_TEXT ", __builtin_available(__VA_ARGS__))"},
    {CXCursor_ForStmt, "for", "_Q4", "if (" MARKED_TEXT ", 0); else for (__VA_ARGS__)"},
    {CXCursor_SwitchStmt, "switch", "_Q8", "if (" MARKED_TEXT ", 0); else switch (__VA_ARGS__)"},
    {CXCursor_ObjCAtCatchStmt, "catch", "_Q5",
     "@catch (id _Q0_added) { " MARKED_TEXT "; (void (*)(int _Q0_first, __VA_ARGS__))0; } "
     "@catch (__VA_ARGS__)"},
    {CXCursor_ObjCEncodeExpr, "encode", "_Q6",
     "@encode(__typeof__((__typeof__(__VA_ARGS__) *)_Q0_zero(__VA_ARGS__)))"},
    {CXCursor_UnaryExpr, "sizeof", "_Q7", "sizeof(*(__typeof__(__VA_ARGS__) *)0)"},
    {CXCursor_UnaryExpr, "_Countof", "_Q9", "_Countof(*(__typeof__(__VA_ARGS__) *)0)"},
    {CXCursor_CXXTypeidExpr, "typeid", "_QA", "typeid((__typeof__(__VA_ARGS__) *)0)"},
    {CXCursor_GenericSelectionExpr, "_Generic", NULL, NULL}, /* each has a macro of its own */
};

/* A construct of a kind in the table, and what the second parse tells about it. */
typedef struct {
    CXCursor cursor;
    const char *text;   /* or NULL */
    CXCursor parameter; /* or a null cursor */
    uint64_t choice;    /* of a _Generic, from 1; or 0 */
} Site;

typedef VEC(Site) SiteVec;

/* The constructs of one kind on one line. They correspond in order, if there are as many. */
typedef struct {
    VEC(const Site *) originals, copies;
} Line;

struct Reparse {
    Map lines; /* by line_of's key */
};

static bool is_site(CXCursor cursor) {
    uint64_t size;
    if (cursor.kind == CXCursor_UnaryExpr)
        return !cursor_integer_value(cursor, &size);
    for (size_t i = 0; i < COUNT(rewrites); i++)
        if (rewrites[i].kind == cursor.kind)
            return true;
    return false;
}

typedef struct {
    Arena *arena;
    SiteVec sites;
    Site next; /* what has been seen for the coming construct */
    Map seen;  /* libclang visits some expressions several times */
    bool after_first_parameter, is_second_parse;
} SiteSearch;

static bool is_new(SiteSearch *search, CXCursor cursor) {
    uint64_t key = (uint64_t)clang_hashCursor(cursor) << 32 | cursor_offset(cursor);
    if (map_get_bytes(&search->seen, &key, sizeof key))
        return false;
    map_put_bytes(search->arena, &search->seen, &key, sizeof key, search);
    return true;
}

static void note_marked_text(SiteSearch *search, CXCursor literal) {
    const char *spelling = cursor_name(search->arena, literal);
    if (!string_starts_with(spelling, "\"" TEXT_MARK))
        return;
    Text text = text_new(search->arena);
    for (const char *next = spelling + strlen("\"" TEXT_MARK); next[1]; next++)
        text_append_char(&text, *next == '\\' ? *++next : *next);
    search->next.text = text.data;
}

static CXFile spelling_file(CXCursor cursor) {
    CXFile file;
    clang_getSpellingLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return file;
}

/* The macros put a @catch or a _Generic of their own before the one that they keep. */
static bool is_added(const SiteSearch *search, CXCursor cursor) {
    if (cursor.kind != CXCursor_ObjCAtCatchStmt && cursor.kind != CXCursor_GenericSelectionExpr)
        return false;
    return search->is_second_parse && !spelling_file(cursor) && !search->next.text &&
           !search->next.choice;
}

static enum CXChildVisitResult search_node(CXCursor cursor, CXCursor parent, CXClientData data) {
    SiteSearch *search = data;
    if (cursor.kind == CXCursor_ParmDecl && parent.kind == CXCursor_CStyleCastExpr) {
        if (search->after_first_parameter)
            search->next.parameter = cursor;
        search->after_first_parameter =
            string_equal(cursor_name(search->arena, cursor), "_Q0_first");
    }
    if (clang_isPreprocessing(cursor.kind) || cursor.kind == CXCursor_ObjCInterfaceDecl ||
        cursor.kind == CXCursor_ObjCCategoryDecl || cursor.kind == CXCursor_ObjCProtocolDecl ||
        cursor.kind == CXCursor_EnumDecl)
        return CXChildVisit_Continue;
    bool may_repeat = parent.kind == CXCursor_UnexposedExpr && clang_isExpression(cursor.kind);
    bool added = is_added(search, cursor), site = !added && is_site(cursor);
    if (added && cursor.kind == CXCursor_GenericSelectionExpr) {
        if (!cursor_integer_value(cursor, &search->next.choice))
            search->next.choice = UINT64_MAX;
        return CXChildVisit_Continue;
    }
    if ((may_repeat || site) && !is_new(search, cursor))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_StringLiteral)
        note_marked_text(search, cursor);
    if (site) {
        search->next.cursor = cursor;
        vec_push(search->arena, &search->sites, search->next);
        search->next = (Site){.parameter = clang_getNullCursor()};
        search->after_first_parameter = false;
    }
    return CXChildVisit_Recurse;
}

static SiteVec find_sites(const Importer *im, CXTranslationUnit unit) {
    SiteSearch search = {.arena = im->scratch,
                         .is_second_parse = unit != im->source,
                         .next.parameter = clang_getNullCursor()};
    clang_visitChildren(clang_getTranslationUnitCursor(unit), search_node, &search);
    return search.sites;
}

/* The position of the construct's keyword among its tokens, which may start with `@`. */
static size_t keyword_index(const TokenVec *tokens) {
    return token_is(tokens, 0, "@");
}

static const Rewrite *find_rewrite(CXCursor cursor, const TokenVec *tokens) {
    size_t keyword = keyword_index(tokens);
    for (size_t i = 0; i < COUNT(rewrites); i++)
        if (rewrites[i].kind == cursor.kind && token_is(tokens, keyword, rewrites[i].keyword) &&
            token_is(tokens, keyword + 1, "("))
            return &rewrites[i];
    return NULL;
}

static char *editable_contents(Importer *im, UnsavedFiles *files, CXFile file) {
    const char *name = string_take(im->scratch, clang_getFileName(file));
    for (size_t i = 0; i < files->count; i++)
        if (string_equal(files->items[i].Filename, name))
            return (char *)files->items[i].Contents;
    size_t size;
    const char *contents = clang_getFileContents(im->source, file, &size);
    char *copy = arena_strndup(im->scratch, contents, size);
    vec_push(im->scratch, files, (struct CXUnsavedFile){name, copy, size});
    return copy;
}

/* Defines a macro that also makes the same selection among the numbers 1, 2, 3... */
static const char *define_generic_macro(Arena *arena, StringVec *words, const TokenVec *tokens) {
    const char *name = arena_printf(arena, "_R%zu", words->count);
    Text text = text_new(arena);
    text_printf(&text, "-D%s(_Q0_value, ...)=__builtin_choose_expr(0, _Generic(_Q0_value", name);
    bool is_in_type = false;
    int depth = 0, count = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        depth += token_nesting(tokens->items[i]);
        is_in_type |= depth == 1 && token_is(tokens, i, ",");
        if (is_in_type)
            text_printf(&text, " %s", tokens->items[i].text);
        if (is_in_type && depth == 1 && token_is(tokens, i, ":")) {
            text_printf(&text, " %d", ++count);
            is_in_type = false;
        }
    }
    text_append(&text, "), _Generic(_Q0_value, __VA_ARGS__))");
    vec_push(arena, words, text.data);
    return name;
}

static void overwrite_keyword(Importer *im, ParseOverrides *overrides, CXCursor cursor) {
    CXFile file = spelling_file(cursor);
    if (manifest_file_name(im->shared, file))
        return;
    TokenVec tokens = tokens_through(im->scratch, cursor, ")");
    const Rewrite *rewrite = find_rewrite(cursor, &tokens);
    if (!rewrite)
        return;
    char *contents = editable_contents(im, &overrides->files, file);
    char *keyword = contents + tokens.items[keyword_index(&tokens)].offset;
    keyword += strspn(keyword, "\\ \t\r\n");
    if (!string_starts_with(keyword, rewrite->keyword))
        return; /* a macro's body is overwritten once, however often it is used */
    if (keyword_index(&tokens))
        *strchr(contents + tokens.items[0].offset, '@') = ' ';
    memset(keyword, ' ', strlen(rewrite->keyword));
    const char *macro = rewrite->macro
                            ? rewrite->macro
                            : define_generic_macro(im->scratch, &overrides->words, &tokens);
    for (size_t i = 0; macro[i]; i++)
        keyword[i] = macro[i];
}

static Line *line_of(Arena *arena, Reparse *reparse, CXCursor construct) {
    unsigned key[2] = {construct.kind};
    clang_getFileLocation(clang_getCursorLocation(construct), NULL, &key[1], NULL, NULL);
    Line *line = map_get_bytes(&reparse->lines, key, sizeof key);
    if (!line) {
        line = ARENA_NEW(arena, Line);
        map_put_bytes(arena, &reparse->lines, key, sizeof key, line);
    }
    return line;
}

static Reparse *run_reparse(Importer *im) {
    Arena *arena = im->scratch;
    SiteVec originals = find_sites(im, im->source);
    ParseOverrides overrides = {.shared = im->shared};
    for (size_t i = im->edited.count; i-- > 0;)
        editable_contents(im, &overrides.files,
                          clang_getFile(im->source, im->edited.items[i].Filename));
    vec_push(arena, &overrides.words, "-w");
    /* C++ must be made to instantiate the type. */
    vec_push(arena, &overrides.words,
             im->options->language == LANGUAGE_OBJCXX ? "-D_Q0_zero(...)=__is_pod(__VA_ARGS__)"
                                                      : "-D_Q0_zero(...)=0");
    vec_push(arena, &overrides.words, "-D_Q0(...)=#__VA_ARGS__");
    for (size_t i = 0; i < COUNT(rewrites); i++)
        if (rewrites[i].macro)
            vec_push(arena, &overrides.words,
                     arena_printf(arena, "-D%s(...)=%s", rewrites[i].macro, rewrites[i].expansion));
    for (size_t i = 0; i < originals.count; i++)
        overwrite_keyword(im, &overrides, originals.items[i].cursor);

    im->second_source = parse_source(arena, im->index, im->options, overrides);
    SiteVec copies = im->second_source ? find_sites(im, im->second_source) : (SiteVec){0};

    Reparse *reparse = ARENA_NEW(arena, Reparse);
    for (size_t i = 0; i < originals.count; i++) {
        Line *line = line_of(arena, reparse, originals.items[i].cursor);
        vec_push(arena, &line->originals, &originals.items[i]);
    }
    for (size_t i = 0; i < copies.count; i++) {
        Line *line = line_of(arena, reparse, copies.items[i].cursor);
        vec_push(arena, &line->copies, &copies.items[i]);
    }
    return reparse;
}

static const Site *find_copy(Importer *im, CXCursor construct) {
    if (manifest_file_name(im->shared, spelling_file(construct)))
        importer_abandon_sharing(im, "one of their macros or functions needs a second parse");
    if (!im->reparse)
        im->reparse = run_reparse(im);
    const Line *line = line_of(im->scratch, im->reparse, construct);
    if (line->copies.count != line->originals.count)
        return NULL;
    for (size_t i = line->originals.count; i-- > 0;)
        if (cursor_same_node(construct, line->originals.items[i]->cursor))
            return line->copies.items[i];
    return NULL;
}

/* An instance of a template has the text of its pattern. */
static const char *find_text(Importer *im, CXCursor construct) {
    const Site *site = find_copy(im, construct);
    if (!site || site->text)
        return site ? site->text : NULL;
    const Line *line = line_of(im->scratch, im->reparse, construct);
    for (size_t i = 0; i < line->originals.count; i++)
        if (line->copies.items[i]->text &&
            clang_equalLocations(clang_getCursorLocation(construct),
                                 clang_getCursorLocation(line->originals.items[i]->cursor)))
            return line->copies.items[i]->text;
    return NULL;
}

bool reparse_arguments(Importer *im, CXCursor construct, TokenVec *tokens) {
    *tokens = tokens_through(im->scratch, construct, ")");
    if (!find_rewrite(construct, tokens))
        return false;
    size_t skipped = keyword_index(tokens) + 2;
    *tokens = (TokenVec){.items = tokens->items + skipped, .count = tokens->count - skipped - 1};
    if (!scope_may_expand(im, construct, tokens))
        return true;
    const char *text = find_text(im, construct);
    if (text)
        *tokens = tokens_from_text(im->scratch, text);
    return text;
}

CXCursor reparse_operand(Importer *im, CXCursor construct) {
    TokenVec tokens = tokens_through(im->scratch, construct, ")");
    const Site *site = find_rewrite(construct, &tokens) ? find_copy(im, construct) : NULL;
    CursorVec operands = site ? cursor_operands(im->scratch, site->cursor) : (CursorVec){0};
    return operands.count ? vec_last(&operands) : clang_getNullCursor();
}

CXCursor reparse_catch_parameter(Importer *im, CXCursor clause) {
    const Site *site = find_copy(im, clause);
    return site ? site->parameter : clang_getNullCursor();
}

static size_t spelled_association_count(Importer *im, CXCursor selection) {
    TokenVec tokens = tokens_through(im->scratch, selection, ")");
    size_t count = 0;
    int depth = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        depth += token_nesting(tokens.items[i]);
        count += depth == 1 && token_is(&tokens, i, ",");
    }
    return count;
}

size_t reparse_generic_choice(Importer *im, CXCursor selection, size_t count) {
    const Site *site = find_copy(im, selection);
    /* A macro among the associations may stand for several. */
    return site && site->choice <= count && spelled_association_count(im, selection) == count
               ? site->choice
               : 0;
}
