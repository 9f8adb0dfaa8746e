#include "update/skeleton.h"

#include "ir/runtime_table.h"
#include "support/map.h"

#include <string.h>

enum { SPELLED_INTRINSIC = 1, SPELLED_RUNTIME = 2, SPELLED_BLOCKS = 4 };

/* In the order of the bits. */
static const char *const spelling_regexes[] = {
    "llvm\\.objc\\.",
    "objc_(retain|release|autorelease|unsafeClaim|storeStrong|[a-z]+Weak)",
    "_Block_object_",
};

static ArcSpellings spelling_of(const char *symbol) {
    if (string_starts_with(symbol, "llvm.objc."))
        return SPELLED_INTRINSIC;
    RuntimeCall call = runtime_call_find(symbol);
    if (!operation_is_arc(call.kind))
        return 0;
    return call.traits & CALL_IS_RUNTIME ? SPELLED_RUNTIME : SPELLED_BLOCKS;
}

ArcSpellings skeleton_spellings_in(const ListingLine *line) {
    ArcSpellings spellings = 0;
    for (size_t i = 0; i < line->tokens.count; i++)
        if (line->tokens.items[i].kind == TOKEN_GLOBAL)
            spellings |= spelling_of(line->tokens.items[i].text);
    return spellings;
}

ArcSpellings skeleton_usual_spelling(const Listing *listing) {
    ArcSpellings seen = 0;
    for (size_t i = 0; i < listing->functions.count; i++)
        for (size_t j = 0; j < listing->functions.items[i].lines.count; j++)
            seen |= skeleton_spellings_in(&listing->functions.items[i].lines.items[j]);
    return seen & SPELLED_RUNTIME && !(seen & SPELLED_INTRINSIC) ? SPELLED_RUNTIME
                                                                 : SPELLED_INTRINSIC;
}

const char *skeleton_any_operation(Arena *arena, ArcSpellings spellings) {
    if (spellings == SPELLED_INTRINSIC)
        return "@llvm.objc.";
    StringVec choices = {0};
    for (size_t i = 0; i < COUNT(spelling_regexes); i++)
        if (spellings & 1U << i)
            vec_push(arena, &choices, spelling_regexes[i]);
    return arena_printf(arena, "@{{%s}}", strings_join(arena, &choices, "|"));
}

bool skeleton_is_any_operation(Arena *arena, const char *pattern) {
    for (ArcSpellings spellings = 1; spellings < 1U << COUNT(spelling_regexes); spellings++)
        if (string_equal(pattern, skeleton_any_operation(arena, spellings)))
            return true;
    return false;
}

static void add(Arena *arena, ListingLine *line, ListingTokenKind kind, const char *text) {
    vec_push(arena, &line->tokens, (ListingToken){kind, text});
}

static ListingLine first_tokens(Arena *arena, const ListingLine *line, size_t count) {
    ListingLine cut = {.text = line->text, .defined = line->defined, .is_cut = true};
    for (size_t i = 0; i < count; i++)
        vec_push(arena, &cut.tokens, line->tokens.items[i]);
    return cut;
}

/* `%x = call {{.*}}@f(` */
static ListingLine shorten_call(Arena *arena, const ListingLine *line, size_t callee) {
    const ListingToken *tokens = line->tokens.items;
    ListingLine cut = first_tokens(arena, line, line->defined ? 2 : 0);
    add(arena, &cut, TOKEN_TEXT, line->defined ? " = " : "");
    if (line->defined && strstr(tokens[2].text, "tail call "))
        add(arena, &cut, TOKEN_REGEX, ".*");
    add(arena, &cut, TOKEN_TEXT, listing_has_opcode(line, "call") ? "call " : "invoke ");
    add(arena, &cut, TOKEN_REGEX, ".*");
    add(arena, &cut, TOKEN_TEXT, tokens[callee].kind == TOKEN_GLOBAL ? "@" : "%");
    if (tokens[callee].kind == TOKEN_GLOBAL)
        vec_push(arena, &cut.tokens, tokens[callee]);
    else
        add(arena, &cut, TOKEN_REGEX, "[^ ]+");
    add(arena, &cut, TOKEN_TEXT, *tokens[callee + 1].text == '(' ? "(" : " to");
    return cut;
}

/* A load or a store of a pointer, up to the local that it goes through; or no tokens. */
static ListingLine shorten_access(Arena *arena, const ListingLine *line) {
    const ListingToken *tokens = line->tokens.items;
    bool is_store = listing_has_opcode(line, "store");
    if (!is_store && !listing_has_opcode(line, "load"))
        return (ListingLine){0};
    size_t last = line->tokens.count - 1;
    while (last && tokens[last].kind != TOKEN_LOCAL && tokens[last].kind != TOKEN_GLOBAL)
        last--;
    bool moves_pointer = !is_store || string_starts_with(line->text, "store ptr ") ||
                         (last && string_ends_with(tokens[last - 1].text, "** %"));
    if (tokens[last].kind != TOKEN_LOCAL || tokens[last].text == line->defined || !moves_pointer)
        return (ListingLine){0};
    ListingLine cut = first_tokens(arena, line, last + 1);
    add(arena, &cut, TOKEN_TEXT, ",");
    return cut;
}

static const char *slot_of(const ListingLine *access) {
    return access->tokens.items[access->tokens.count - 2].text;
}

static void note_locals(Arena *arena, Map *locals, const ListingLine *line) {
    for (size_t i = 0; i < line->tokens.count; i++)
        if (line->tokens.items[i].kind == TOKEN_LOCAL)
            map_put(arena, locals, line->tokens.items[i].text, line);
}

typedef struct {
    Arena *arena;
    ListingLines chosen;
    Map operands;        /* of ARC calls, and the slots that those are loaded from */
    Map known;           /* the locals in the lines that are chosen so far */
    ListingLines passed; /* the loads, stores and labels since the latest of those */
} Chooser;

static void find_operands(Chooser *chooser, const ListingLines *lines) {
    for (size_t i = lines->count; i-- > 0;) {
        const ListingLine *line = &lines->items[i];
        if (skeleton_spellings_in(line) ||
            (listing_has_opcode(line, "load") && map_get(&chooser->operands, line->defined)))
            note_locals(chooser->arena, &chooser->operands, line);
    }
}

static void choose(Chooser *chooser, ListingLine line) {
    vec_push(chooser->arena, &chooser->chosen, line);
    note_locals(chooser->arena, &chooser->known, &line);
    chooser->passed.count = 0;
}

/* Whether the pattern for an access would match another. A local that is new matches any. */
static bool would_match(const Chooser *chooser, const ListingLine *access,
                        const ListingLine *other) {
    if (access->tokens.count != other->tokens.count)
        return false;
    for (size_t i = 0; i < access->tokens.count; i++) {
        const ListingToken *token = &access->tokens.items[i];
        if (!string_equal(token->text, other->tokens.items[i].text) &&
            (token->kind != TOKEN_LOCAL || map_get(&chooser->known, token->text)))
            return false;
    }
    return true;
}

/* FileCheck takes the first line that will do, so the earlier ones that would are chosen too. */
static void choose_access(Chooser *chooser, ListingLine access) {
    ListingLines alike = {0};
    for (size_t i = 0; i < chooser->passed.count; i++)
        if (would_match(chooser, &access, &chooser->passed.items[i]))
            vec_push(chooser->arena, &alike, chooser->passed.items[i]);
    for (size_t i = 0; i < alike.count; i++)
        choose(chooser, alike.items[i]);
    choose(chooser, access);
}

/* A slot's first store is what tells it from the other slots. */
static void consider_access(Chooser *chooser, ListingLine access) {
    bool matters = access.defined ? map_get(&chooser->operands, access.defined) != NULL
                                  : map_get(&chooser->operands, slot_of(&access)) &&
                                        !map_get(&chooser->known, slot_of(&access));
    if (matters)
        choose_access(chooser, access);
    else
        vec_push(chooser->arena, &chooser->passed, access);
}

/* The pattern takes the first label that it meets, which may be an earlier one. */
static void choose_label(Chooser *chooser, const ListingLine *line) {
    ListingLine label = {.text = line->text};
    add(chooser->arena, &label, TOKEN_REGEX, "^[^ ]+");
    add(chooser->arena, &label, TOKEN_TEXT, ":");
    vec_push(chooser->arena, &chooser->chosen, label);
    ListingLines *passed = &chooser->passed;
    size_t count = 1;
    while (!passed->items[count - 1].is_label)
        count++;
    passed->count -= count;
    memmove(passed->items, passed->items + count, passed->count * sizeof *passed->items);
}

static bool heads_arc_call(const ListingLine *label, const ListingLine *end) {
    for (const ListingLine *line = label + 1; line < end && !line->is_label; line++)
        if (skeleton_spellings_in(line))
            return true;
    return false;
}

ListingLines skeleton_of(Arena *arena, const ListingFunction *function) {
    const ListingLine *first = function->lines.items + 1, *end = &vec_last(&function->lines);
    Chooser chooser = {.arena = arena};
    find_operands(&chooser, &function->lines);
    for (const ListingLine *line = first; line < end; line++) {
        size_t callee = listing_callee(line);
        ListingLine access = shorten_access(arena, line);
        if (skeleton_spellings_in(line) || listing_has_opcode(line, "ret") ||
            strstr(line->text, "// marker for objc_")) {
            choose(&chooser, *line);
        } else if (callee && !string_starts_with(line->tokens.items[callee].text, "llvm.")) {
            choose(&chooser, shorten_call(arena, line, callee));
        } else if (access.tokens.count) {
            consider_access(&chooser, access);
        } else if (line->is_label && line > first) {
            vec_push(arena, &chooser.passed, *line);
            if (heads_arc_call(line, end))
                choose_label(&chooser, line);
        }
    }
    return chooser.chosen;
}
