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
    ListingLine cut = {.text = line->text, .defined = line->defined};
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

/* The name of the variable that a line loads, if a pattern can go by it; or NULL. */
static const char *loaded_variable(const ListingLine *line) {
    enum { POINTER = 3 }; /* after `%`, the result and the types */
    if (!listing_has_opcode(line, "load") || line->tokens.count <= POINTER)
        return NULL;
    const ListingToken *pointer = &line->tokens.items[POINTER];
    bool is_numbered = pointer->text[listing_stem_length(pointer->text)];
    return pointer->kind == TOKEN_LOCAL && !is_numbered ? pointer->text : NULL;
}

/* The lines are chosen from last to first, so that a use comes before its definition. */
typedef struct {
    Arena *arena;
    ListingLines chosen;
    Map operands;          /* of ARC calls */
    const char *last_load; /* the variable that the latest choice loads, or NULL */
    bool block_has_arc_call;
} Chooser;

static void choose_arc_call(Chooser *chooser, const ListingLine *line) {
    for (size_t i = 0; i < line->tokens.count; i++)
        if (line->tokens.items[i].kind == TOKEN_LOCAL)
            map_put(chooser->arena, &chooser->operands, line->tokens.items[i].text, line);
    chooser->block_has_arc_call = true;
    vec_push(chooser->arena, &chooser->chosen, *line);
}

static void choose_label(Chooser *chooser, const ListingLine *line) {
    Arena *arena = chooser->arena;
    size_t stem = listing_stem_length(line->defined);
    if (chooser->block_has_arc_call && stem && !string_equal(line->defined, "entry")) {
        ListingLine label = {.text = line->text};
        add(arena, &label, TOKEN_TEXT, arena_strndup(arena, line->defined, stem));
        if (line->defined[stem])
            add(arena, &label, TOKEN_REGEX, "[0-9]+");
        add(arena, &label, TOKEN_TEXT, ":");
        vec_push(arena, &chooser->chosen, label);
    }
    chooser->block_has_arc_call = false;
}

static void choose_load(Chooser *chooser, const ListingLine *line, const char *variable) {
    /* An earlier load of the same variable would otherwise be matched in place of the next. */
    bool is_alike = chooser->last_load && string_equal(chooser->last_load, variable);
    if (!is_alike && !map_get(&chooser->operands, line->defined))
        return;
    ListingLine load = first_tokens(chooser->arena, line, 4);
    add(chooser->arena, &load, TOKEN_TEXT, ",");
    vec_push(chooser->arena, &chooser->chosen, load);
}

static void consider(Chooser *chooser, const ListingLine *line) {
    size_t callee = listing_callee(line), count = chooser->chosen.count;
    const char *variable = loaded_variable(line);
    if (skeleton_spellings_in(line))
        choose_arc_call(chooser, line);
    else if (line->is_label)
        choose_label(chooser, line);
    else if (variable)
        choose_load(chooser, line, variable);
    else if (callee && !string_starts_with(line->tokens.items[callee].text, "llvm."))
        vec_push(chooser->arena, &chooser->chosen, shorten_call(chooser->arena, line, callee));
    else if (strstr(line->text, "// marker for objc_") || listing_has_opcode(line, "ret"))
        vec_push(chooser->arena, &chooser->chosen, *line);
    if (chooser->chosen.count > count)
        chooser->last_load = variable;
}

ListingLines skeleton_of(Arena *arena, const ListingFunction *function) {
    Chooser chooser = {.arena = arena};
    for (size_t i = function->lines.count - 1; i-- > 1;)
        consider(&chooser, &function->lines.items[i]);
    ListingLines in_order = {0};
    for (size_t i = chooser.chosen.count; i-- > 0;)
        vec_push(arena, &in_order, chooser.chosen.items[i]);
    return in_order;
}
