/* Mark and sweep over declarations. The source is cut into pieces, and each is filed under the
 * names that it seems to declare. The roots are the directives, the definitions that emit code,
 * and the names that literals use implicitly. A kept piece keeps its container, and every piece
 * that declares a name which it mentions. What is unmarked when the work list runs dry is cut
 * out. */
#include "fuzz/prune.h"

#include "fuzz/shape.h"
#include "support/map.h"

#include <ctype.h>
#include <string.h>

/* A declaration at file scope, or a member of an @interface or a @protocol. */
typedef struct Piece {
    Span span;
    size_t own_end;          /* where its members begin, or its end */
    struct Piece *container; /* or NULL */
    bool is_kept;
} Piece;

typedef VEC(Piece *) PieceVec;

typedef struct {
    Arena *arena;
    Tokens tokens;
    PieceVec pieces; /* in source order */
    PieceVec unread; /* kept, but not yet searched for the names that they need */
    Map declarers;   /* name -> the PieceVec of those that seem to declare it */
} Pruner;

/* Literals, subscripts and for-in need these without naming them. */
static const char implied_names[] =
    "NSString NSConstantString numberWithBool numberWithInt numberWithUnsignedInt numberWithLong "
    "numberWithUnsignedLong numberWithInteger numberWithUnsignedInteger numberWithDouble "
    "stringWithUTF8String arrayWithObjects dictionaryWithObjects objectAtIndexedSubscript "
    "objectForKeyedSubscript setObject countByEnumeratingWithState";

static const char keywords[] =
    "struct union enum const volatile void char short int long float double signed unsigned id "
    "__strong __weak __unsafe_unretained __autoreleasing _Nullable _Nonnull __attribute__ __asm__";

static PieceVec *declarers_of(Pruner *p, const char *name) {
    PieceVec *declarers = map_get(&p->declarers, name);
    if (!declarers) {
        declarers = ARENA_NEW(p->arena, PieceVec);
        map_put(p->arena, &p->declarers, name, declarers);
    }
    return declarers;
}

static char *spelling_of(const Pruner *p, const Tokens *tokens, size_t index) {
    SourceToken token = tokens->items[index];
    return arena_strndup(p->arena, tokens->source + token.start, token.end - token.start);
}

static void declare(Pruner *p, Piece *piece, size_t index) {
    if (index >= piece->span.end || token_is(&p->tokens, index, keywords))
        return;
    char *name = spelling_of(p, &p->tokens, index);
    if (isalpha((unsigned char)*name) || *name == '_')
        vec_push(p->arena, declarers_of(p, name), piece);
    if (piece->container && string_starts_with(name, "set")) { /* dot syntax names the property */
        char *property = arena_strdup(p->arena, name + strlen("set"));
        *property = (char)tolower((unsigned char)*property);
        vec_push(p->arena, declarers_of(p, property), piece);
    }
}

/* Enumerators, ivars and `(*name)` are declared within brackets; fields and locals do not count. */
static bool holds_declarators(const Tokens *tokens, size_t index) {
    if (token_is(tokens, index, "("))
        return token_is(tokens, index + 1, "* ^");
    return token_is(tokens, index, "{") && !token_is(tokens, index - 1, "struct union )") &&
           !token_is(tokens, index - 2, "struct union");
}

static void find_declarators(Pruner *p, Piece *piece, Span span) {
    const Tokens *tokens = &p->tokens;
    for (size_t i = span.first; i < span.end; i = after_unit(tokens, i)) {
        if (opens_group(tokens, i) && holds_declarators(tokens, i))
            find_declarators(p, piece, inside(tokens, i));
        else if (i + 1 == span.end || token_is(tokens, i + 1, "; , = : [ { __attribute__") ||
                 token_is(tokens, span.first, "@class") ||
                 (token_is(tokens, i + 1, "(") && !holds_declarators(tokens, i + 1)))
            declare(p, piece, i);
    }
}

static Piece *add_piece(Pruner *p, Span span, Piece *container) {
    Piece *piece = ARENA_BOX(p->arena, Piece, span, span.end, container, false);
    vec_push(p->arena, &p->pieces, piece);
    return piece;
}

static void keep(Pruner *p, Piece *piece) {
    for (; piece && !piece->is_kept; piece = piece->container) {
        piece->is_kept = true;
        vec_push(p->arena, &p->unread, piece);
    }
}

/* A method is known by the first part of its selector, which follows its result. */
static void add_member(Pruner *p, Span span, Piece *container) {
    const Tokens *tokens = &p->tokens;
    Piece *member = add_piece(p, span, container);
    size_t sign = span.first + token_is(tokens, span.first, "@optional @required");
    if (token_is(tokens, sign, "- +"))
        declare(p, member,
                token_is(tokens, sign + 1, "(") ? after_unit(tokens, sign + 1) : sign + 1);
    else
        find_declarators(p, member, span);
}

static void add_container(Pruner *p, Piece *container, size_t keyword) {
    Span members = inside(&p->tokens, keyword);
    container->own_end = members.first;
    declare(p, container, keyword + 1);
    SpanVec items = items_in(p->arena, &p->tokens, members);
    for (size_t i = 0; i < items.count; i++)
        add_member(p, items.items[i], container);
}

/* Code is emitted for a definition whether or not anything names it, unless it is inline. */
static void add_item(Pruner *p, Span span) {
    const Tokens *tokens = &p->tokens;
    Piece *piece = add_piece(p, span, NULL);
    bool is_needed =
        token_is(tokens, span.end - 1, "} @end") || token_is_directive(tokens, span.first);
    for (size_t i = span.first; i < span.end; i = after_unit(tokens, i)) {
        if (token_is(tokens, i, "@interface @protocol") && opens_group(tokens, i)) {
            add_container(p, piece, i);
            return;
        }
        is_needed &= !token_is(tokens, i, "static inline __inline __inline__");
    }
    find_declarators(p, piece, span);
    if (is_needed)
        keep(p, piece);
}

static void keep_declarers(Pruner *p, const Tokens *tokens, Span names) {
    for (size_t i = names.first; i < names.end; i++) {
        PieceVec *declarers = declarers_of(p, spelling_of(p, tokens, i));
        while (declarers->count)
            keep(p, declarers->items[--declarers->count]);
    }
}

const char *prune_declarations(Arena *arena, const char *source) {
    Pruner p = {arena, tokens_scan(arena, source), {0}, {0}, {0}};
    SpanVec items = items_in(arena, &p.tokens, (Span){0, p.tokens.count});
    for (size_t i = 0; i < items.count; i++)
        add_item(&p, items.items[i]);
    Tokens implied = tokens_scan(arena, implied_names);
    keep_declarers(&p, &implied, (Span){0, implied.count});
    while (p.unread.count) {
        const Piece *piece = p.unread.items[--p.unread.count];
        keep_declarers(&p, &p.tokens, (Span){piece->span.first, piece->own_end});
    }

    Text text = text_new(arena);
    size_t copied = 0;
    for (size_t i = 0; i < p.pieces.count; i++) {
        const Piece *piece = p.pieces.items[i];
        if (piece->is_kept || (piece->container && !piece->container->is_kept))
            continue;
        text_append_bytes(&text, source + copied, p.tokens.items[piece->span.first].start - copied);
        copied = p.tokens.items[piece->span.end - 1].end;
    }
    text_append(&text, source + copied);
    return text.data;
}
