#include "match/pattern.h"

#include "match/lanes.h"
#include "match/search.h"

static const struct {
    const char *before, *after;
} frames[] = {
    [PATTERN_WHOLE_LINE] = {"^", "$"},
    [PATTERN_PADDED_LINE] = {"^ *", " *$"},
    [PATTERN_EMPTY_LINE] = {"(\n$)", NULL},
};

typedef struct {
    PatternContext *context;
    Span rest;
    size_t line, step_count;
    unsigned group_count;
    KeptGroups kept;
    PatternOutcome outcome;
    Problem *problem;
} Parser;

static bool fail_as(Parser *parser, PatternOutcome outcome) {
    parser->outcome = outcome;
    return false;
}

static bool fail(Parser *parser, const char *at, const char *message) {
    *parser->problem = (Problem){at, message};
    return fail_as(parser, PATTERN_MALFORMED);
}

/* Pieces are filled in where they stay. Each of these returns NULL after a failure. */
static inline Piece *add_piece(Parser *parser, PieceKind kind, Span text, unsigned group,
                               const Regex *regex) {
    parser->step_count += (regex ? regex->steps.count : 1) + (group ? 2 : 0);
    if (parser->step_count > SEARCH_MOST_STEPS) {
        fail(parser, parser->rest.start, "pattern has more than the limit of 10000 parts");
        return NULL;
    }
    PieceVec *pieces = &parser->context->scratch;
    if (pieces->count == pieces->capacity)
        pieces->items =
            vec_grow(parser->context->arena, pieces->items, &pieces->capacity, sizeof(Piece));
    Piece *piece = &pieces->items[pieces->count++];
    *piece = (Piece){kind, group, text, .regex = regex};
    return piece;
}

static Piece *add_with_regex(Parser *parser, PieceKind kind, Span text, unsigned group,
                             Span source) {
    const Regex *regex = regex_compile(parser->context->regexes, source, parser->kept);
    if (regex->error) {
        fail(parser, kind == PIECE_NUMERIC ? text.start : source.start,
             arena_printf(parser->context->arena, "invalid regex: %s", regex->error));
        return NULL;
    }
    parser->group_count += regex->group_count;
    return add_piece(parser, kind, text, group, regex);
}

static bool add_frame(Parser *parser, const char *source) {
    return !source || add_with_regex(parser, PIECE_REGEX, (Span){0}, 0, span_of(source));
}

static bool parse_regex(Parser *parser) {
    const char *end = span_find(parser->rest, "}}");
    if (!end)
        return fail(parser, parser->rest.start, "found start of regex string with no end '}}'");
    Span source = {parser->rest.start + 2, end};
    /* With a | anywhere ahead, FileCheck adds parentheses, which count among the groups. */
    unsigned group = span_find_byte(parser->rest, '|') ? ++parser->group_count : 0;
    parser->rest.start = end + 2;
    return add_with_regex(parser, PIECE_REGEX, source, group, source);
}

static bool parse_numeric(Parser *parser, Span text, NumericSyntax syntax) {
    PatternContext *context = parser->context;
    const NumericBlock *numeric =
        numeric_parse(context->variables, text, syntax, parser->line, parser->problem);
    if (!numeric)
        return fail_as(parser, PATTERN_BAD_OPERAND);
    unsigned group = numeric->defined ? ++parser->group_count : 0;
    Piece *piece =
        numeric->expression
            ? add_piece(parser, PIECE_NUMERIC, text, group, NULL)
            : add_with_regex(parser, PIECE_NUMERIC, text, group,
                             span_of(number_format_regex(context->arena, numeric->format)));
    if (piece)
        piece->numeric = numeric;
    return piece;
}

static bool parse_definition(Parser *parser, Span text, Span name) {
    if (*name.start == '@' || *name.end != ':')
        return fail(parser, name.start, "invalid name in string variable definition");
    Variable *variable = variable_declare_string(parser->context->variables, name, parser->problem);
    if (!variable)
        return fail_as(parser, PATTERN_MALFORMED);
    unsigned group = ++parser->group_count;
    Span source = {name.end + 1, text.end};
    Piece *piece = span_is_empty(source)
                       ? add_piece(parser, PIECE_DEFINITION, text, group, NULL)
                       : add_with_regex(parser, PIECE_DEFINITION, text, group, source);
    if (piece)
        piece->variable = variable;
    return piece;
}

static bool parse_use(Parser *parser, Span name) {
    Variable *variable = variable_named(parser->context->variables, name);
    const PieceVec *earlier = &parser->context->scratch;
    unsigned group = 0;
    for (size_t i = 0; i < earlier->count; i++)
        if (earlier->items[i].kind == PIECE_DEFINITION && earlier->items[i].variable == variable)
            group = earlier->items[i].group;
    if (group > LAST_BACKREFERENCE_GROUP)
        return fail(parser, name.start, "Can't back-reference more than 9 variables");
    Piece *piece = add_piece(parser, group ? PIECE_BACKREFERENCE : PIECE_STRING, name, group, NULL);
    if (piece)
        piece->variable = variable;
    return piece;
}

static bool parse_string_block(Parser *parser, Span text) {
    const char *colon = text.start;
    for (; colon < text.end && *colon != ':'; colon++)
        if (byte_is_blank(*colon))
            return fail(parser, colon, "unexpected whitespace");
    Span rest = text, name;
    if (!variable_take_name(&rest, &name, parser->problem))
        return fail_as(parser, PATTERN_BAD_OPERAND);
    if (colon < text.end)
        return parse_definition(parser, text, name);
    if (*name.start == '@')
        return parse_numeric(parser, text, NUMERIC_LEGACY_LINE);
    if (!span_is_empty(rest))
        return fail(parser, name.start, "invalid name in string variable use");
    return parse_use(parser, name);
}

/* A block ends at the first ]] outside the brackets of its regex. */
static bool parse_block(Parser *parser) {
    Span text = {parser->rest.start + 2, parser->rest.start + 2};
    for (size_t depth = 0;; text.end++) {
        if (text.end >= parser->rest.end)
            return fail(parser, parser->rest.start, "Invalid substitution block, no ]] found");
        if (!depth && span_starts_with((Span){text.end, parser->rest.end}, "]]"))
            break;
        if (*text.end == ']' && !depth) {
            fail(parser, text.end, "missing closing \"]\" for regex variable");
            return fail_as(parser, PATTERN_STRAY_BRACKET);
        }
        if (*text.end == '\\')
            text.end++;
        else
            depth += (size_t)((*text.end == '[') - (*text.end == ']'));
    }
    parser->rest.start = text.end + 2;
    if (span_take(&text, "#"))
        return parse_numeric(parser, text, NUMERIC_FULL);
    return parse_string_block(parser, text);
}

/* In [[[ the first bracket is text. */
static bool opens_block(const char *at, const char *end) {
    return (*at == '{' || *at == '[') && end - at >= 2 && at[1] == *at &&
           (*at == '{' || end - at == 2 || at[2] != '[');
}

static bool parse_piece(Parser *parser) {
    Span text = {parser->rest.start, parser->rest.start};
    const char *end = parser->rest.end;
    bool is_bare = true;
    for (; (text.end = lanes_find_any(text.end, end, '{', '[', '\n')) < end &&
           !opens_block(text.end, end);
         text.end++)
        is_bare = false;
    if (span_is_empty(text))
        return *text.start == '{' ? parse_regex(parser) : parse_block(parser);
    parser->rest.start = text.end;
    Piece *piece = add_piece(parser, PIECE_TEXT, text, 0, NULL);
    if (piece)
        piece->is_bare = is_bare;
    return piece;
}

static void parse_pieces(Parser *parser, PatternMode mode) {
    if (mode == PATTERN_LITERAL) {
        add_piece(parser, PIECE_TEXT, parser->rest, 0, NULL);
        return;
    }
    add_frame(parser, frames[mode].before);
    while (!span_is_empty(parser->rest))
        if (!parse_piece(parser))
            return;
    add_frame(parser, frames[mode].after);
}

static KeptGroups groups_to_keep(Span text) {
    for (const char *slash; (slash = span_find_byte(text, '\\')); text.start = slash + 1)
        if (slash + 1 < text.end && slash[1] != '0' && byte_is_digit(slash[1]))
            return GROUPS_ALL;
    return GROUPS_OUTERMOST;
}

PatternOutcome pattern_parse(PatternContext *context, Span text, PatternMode mode, size_t line,
                             Pattern *pattern, Problem *problem) {
    Parser parser = {.context = context,
                     .rest = text,
                     .line = line,
                     .kept = groups_to_keep(text),
                     .problem = problem};
    PieceVec *pieces = &context->scratch;
    pieces->count = 0;
    parse_pieces(&parser, mode);
    *pattern = (Pattern){
        .text = text,
        .pieces = arena_copy(context->arena, pieces->items, pieces->count * sizeof(Piece)),
        .count = (unsigned)pieces->count,
        .group_count = parser.group_count};
    return parser.outcome;
}

bool pattern_has_variables(const Pattern *pattern) {
    for (unsigned i = 0; i < pattern->count; i++)
        if (pattern->pieces[i].kind == PIECE_DEFINITION ||
            piece_is_substituted(&pattern->pieces[i]))
            return true;
    return false;
}

Span piece_value(Arena *arena, const Piece *piece, ProblemVec *problems) {
    if (piece->kind == PIECE_STRING) {
        if (!piece->variable->string.start)
            vec_push(arena, problems, variable_undefined(arena, piece->text));
        return piece->variable->string;
    }
    size_t known = problems->count;
    Number value = numeric_evaluate(arena, piece->numeric, problems);
    const char *text = value.decimal ? number_write(arena, value, piece->numeric->format) : NULL;
    if (text)
        return span_of(text);
    if (problems->count == known)
        vec_push(arena, problems,
                 (Problem){piece->text.start,
                           "unable to substitute variable or numeric expression: overflow error"});
    return (Span){0};
}
