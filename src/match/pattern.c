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

static inline bool add_piece(Parser *parser, Piece piece) {
    parser->step_count += (piece.regex ? piece.regex->steps.count : 1) + (piece.group ? 2 : 0);
    if (parser->step_count > SEARCH_MOST_STEPS)
        return fail(parser, parser->rest.start, "pattern has more than the limit of 10000 parts");
    vec_push(parser->context->arena, &parser->context->scratch, piece);
    return true;
}

static bool add_with_regex(Parser *parser, Piece piece, Span source) {
    piece.regex = regex_compile(parser->context->regexes, source, parser->kept);
    if (piece.regex->error)
        return fail(parser, piece.kind == PIECE_NUMERIC ? piece.text.start : source.start,
                    arena_printf(parser->context->arena, "invalid regex: %s", piece.regex->error));
    parser->group_count += piece.regex->group_count;
    return add_piece(parser, piece);
}

static bool add_frame(Parser *parser, const char *source) {
    return !source || add_with_regex(parser, (Piece){.kind = PIECE_REGEX}, span_of(source));
}

static bool parse_regex(Parser *parser) {
    const char *end = span_find(parser->rest, "}}");
    if (!end)
        return fail(parser, parser->rest.start, "found start of regex string with no end '}}'");
    Piece piece = {.kind = PIECE_REGEX, .text = {parser->rest.start + 2, end}};
    /* With a | anywhere ahead, FileCheck adds parentheses, which count among the groups. */
    if (span_find_byte(parser->rest, '|'))
        piece.group = ++parser->group_count;
    parser->rest.start = end + 2;
    return add_with_regex(parser, piece, piece.text);
}

static bool parse_numeric(Parser *parser, Span text, NumericSyntax syntax) {
    PatternContext *context = parser->context;
    Piece piece = {.kind = PIECE_NUMERIC, .text = text};
    piece.numeric = numeric_parse(context->variables, text, syntax, parser->line, parser->problem);
    if (!piece.numeric)
        return fail_as(parser, PATTERN_BAD_OPERAND);
    if (piece.numeric->defined)
        piece.group = ++parser->group_count;
    if (piece.numeric->expression)
        return add_piece(parser, piece);
    return add_with_regex(parser, piece,
                          span_of(number_format_regex(context->arena, piece.numeric->format)));
}

static bool parse_definition(Parser *parser, Span text, Span name) {
    Variables *variables = parser->context->variables;
    if (*name.start == '@' || *name.end != ':')
        return fail(parser, name.start, "invalid name in string variable definition");
    Variable *variable = variable_declare_string(variables, name, parser->problem);
    if (!variable)
        return fail_as(parser, PATTERN_MALFORMED);
    Piece piece = {.kind = PIECE_DEFINITION,
                   .group = ++parser->group_count,
                   .text = text,
                   .variable = variable};
    Span source = {name.end + 1, text.end};
    return span_is_empty(source) ? add_piece(parser, piece) : add_with_regex(parser, piece, source);
}

static bool parse_use(Parser *parser, Span name) {
    Piece piece = {.kind = PIECE_STRING,
                   .text = name,
                   .variable = variable_named(parser->context->variables, name)};
    const PieceVec *earlier = &parser->context->scratch;
    for (size_t i = 0; i < earlier->count; i++) {
        if (earlier->items[i].kind == PIECE_DEFINITION &&
            earlier->items[i].variable == piece.variable) {
            piece.kind = PIECE_BACKREFERENCE;
            piece.group = earlier->items[i].group;
        }
    }
    if (piece.group > LAST_BACKREFERENCE_GROUP)
        return fail(parser, name.start, "Can't back-reference more than 9 variables");
    return add_piece(parser, piece);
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
    return add_piece(parser, (Piece){.kind = PIECE_TEXT, .is_bare = is_bare, .text = text});
}

static void parse_pieces(Parser *parser, PatternMode mode) {
    if (mode == PATTERN_LITERAL) {
        add_piece(parser, (Piece){.kind = PIECE_TEXT, .text = parser->rest});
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
