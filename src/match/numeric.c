/* A recursive-descent parser, which builds a tree to be evaluated each time the pattern is
 * matched. A block that names no format takes the one that its variables agree on.
 *
 *     block   = [ format "," ] [ name ":" ] [ [ "==" ] sum ]
 *     sum     = operand { ( "+" | "-" ) operand }
 *     operand = "(" sum ")" | function "(" sum "," sum ")" | name | literal */
#include "match/numeric.h"

/* Both keep parsing and evaluation within the stack and the memory. */
enum { MOST_OPERANDS = 1000, LARGEST_PRECISION = 10000 };

struct Expression {
    Span text;
    Number literal;
    const Variable *variable;
    Arithmetic operation;
    const Expression *left, *right;
    NumberFormat format; /* of a variable or of @LINE */
};

static const struct {
    const char *name;
    Arithmetic operation;
} functions[] = {
    {"add", ARITHMETIC_ADD},     {"div", ARITHMETIC_DIVIDE},   {"max", ARITHMETIC_MAXIMUM},
    {"min", ARITHMETIC_MINIMUM}, {"mul", ARITHMETIC_MULTIPLY}, {"sub", ARITHMETIC_SUBTRACT},
};

static const NumberFormat default_format = {.conversion = 'u'};

typedef struct {
    Arena *arena;
    Variables *variables;
    Span rest;
    NumericSyntax syntax;
    size_t line, operand_count;
    const char *unconstrained_start; /* where a mistyped constraint would be */
    Problem *problem;
} Parser;

/* Returns NULL, for the caller to pass on. */
PRINTF_LIKE(3, 4) static void *fail(Parser *parser, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *parser->problem = (Problem){at, arena_vprintf(parser->arena, format, arguments)};
    va_end(arguments);
    return NULL;
}

/* These three skip blanks first. */
static bool at_end(Parser *parser) {
    parser->rest = span_trim_left(parser->rest);
    return span_is_empty(parser->rest);
}

static bool sees(Parser *parser, const char *text) {
    return !at_end(parser) && span_starts_with(parser->rest, text);
}

static bool takes(Parser *parser, const char *text) {
    return !at_end(parser) && span_take(&parser->rest, text);
}

static const Expression *new_expression(Parser *parser, const char *start, Expression expression) {
    expression.text = (Span){start, parser->rest.start};
    return arena_copy(parser->arena, &expression, sizeof expression);
}

static const Expression *parse_sum(Parser *parser, const char *closers);

static const Expression *parse_call(Parser *parser, Span name) {
    size_t function = 0, count = 0;
    while (function < COUNT(functions) && !span_equal(name, span_of(functions[function].name)))
        function++;
    if (function == COUNT(functions))
        return fail(parser, name.start, "call to undefined function '%.*s'", SPAN_ARGUMENTS(name));
    const Expression *arguments[2] = {0};
    for (bool more = !at_end(parser) && !sees(parser, ")"); more; count++) {
        if (sees(parser, ",") || sees(parser, ")"))
            return fail(parser, parser->rest.start, "missing argument");
        if (at_end(parser))
            break;
        arguments[count % 2] = parse_sum(parser, ",)");
        if (!arguments[count % 2])
            return NULL;
        more = takes(parser, ",");
    }
    if (!takes(parser, ")"))
        return fail(parser, parser->rest.start, "missing ')' at end of call expression");
    if (count != 2)
        return fail(parser, name.start, "function '%.*s' takes 2 arguments but %zu given",
                    SPAN_ARGUMENTS(name), count);
    return new_expression(parser, name.start,
                          (Expression){.operation = functions[function].operation,
                                       .left = arguments[0],
                                       .right = arguments[1]});
}

static const Expression *parse_use(Parser *parser, Span name) {
    Expression use = {.format = default_format};
    if (*name.start == '@' && !span_equal(name, span_of("@LINE")))
        return fail(parser, name.start, "invalid pseudo numeric variable '%.*s'",
                    SPAN_ARGUMENTS(name));
    if (*name.start == '@' && parser->line) {
        use.literal.decimal = arena_printf(parser->arena, "%zu", parser->line);
        return new_expression(parser, name.start, use);
    }
    Variable *variable = variable_named(parser->variables, name);
    if (!variable->is_numeric)
        variable->format = default_format;
    variable->is_numeric = true;
    if (parser->line && variable->defining_line == parser->line)
        return fail(parser, name.start,
                    "numeric variable '%.*s' defined earlier in the same CHECK directive",
                    SPAN_ARGUMENTS(name));
    use.variable = variable;
    use.format = variable->format;
    return new_expression(parser, name.start, use);
}

static const Expression *parse_parenthesized(Parser *parser) {
    const Expression *inner = parse_sum(parser, ")");
    if (inner && !takes(parser, ")"))
        return fail(parser, parser->rest.start, "missing ')' at end of nested expression");
    return inner;
}

static const Expression *parse_operand(Parser *parser) {
    if (at_end(parser))
        return fail(parser, parser->rest.start, "missing operand in expression");
    const char *start = parser->rest.start;
    if (++parser->operand_count > MOST_OPERANDS)
        return fail(parser, start, "expression has more than the limit of %d operands",
                    MOST_OPERANDS);
    bool is_legacy = parser->syntax == NUMERIC_LEGACY_LINE;
    if (takes(parser, "("))
        return is_legacy ? fail(parser, start, "parenthesized expression not permitted here")
                         : parse_parenthesized(parser);
    bool is_offset = is_legacy && parser->operand_count > 1;
    Span name;
    if (!is_offset && variable_take_name(&parser->rest, &name, &(Problem){0})) {
        if (!span_starts_with(span_trim_left(parser->rest), "("))
            return parse_use(parser, name);
        takes(parser, "(");
        return is_legacy ? fail(parser, start, "unexpected function call")
                         : parse_call(parser, name);
    }
    Number literal = number_take_literal(parser->arena, &parser->rest, is_offset);
    if (!literal.decimal)
        return fail(parser, start, "invalid %soperand format",
                    start == parser->unconstrained_start ? "matching constraint or " : "");
    return new_expression(parser, start, (Expression){.literal = literal});
}

/* Operands joined by + and -, up to the end or one of `closers`. */
static const Expression *parse_sum(Parser *parser, const char *closers) {
    const char *start = span_trim_left(parser->rest).start;
    const Expression *sum = parse_operand(parser);
    while (sum && !at_end(parser) && !span_find_byte(span_of(closers), *parser->rest.start)) {
        const char *symbol = parser->rest.start++;
        if (parser->syntax == NUMERIC_LEGACY_LINE && sum->left)
            return fail(parser, symbol, "unexpected characters at end of expression '%.*s'",
                        (int)(parser->rest.end - symbol), symbol);
        if (*symbol != '+' && *symbol != '-')
            return fail(parser, symbol, "unsupported operation '%c'", *symbol);
        Expression next = {.operation = *symbol == '+' ? ARITHMETIC_ADD : ARITHMETIC_SUBTRACT,
                           .left = sum,
                           .right = parse_operand(parser)};
        sum = next.right ? new_expression(parser, start, next) : NULL;
    }
    return sum;
}

/* The format that an expression's variables agree on. */
static bool infer_format(Parser *parser, const Expression *expression, NumberFormat *format) {
    *format = expression->format;
    if (!expression->left)
        return true;
    NumberFormat left, right;
    if (!infer_format(parser, expression->left, &left) ||
        !infer_format(parser, expression->right, &right))
        return false;
    if (left.conversion && right.conversion && !number_formats_equal(left, right))
        return fail(parser, expression->text.start,
                    "implicit format conflict between '%.*s' (%%%c) and '%.*s' (%%%c), need an "
                    "explicit format specifier",
                    SPAN_ARGUMENTS(expression->left->text), left.conversion,
                    SPAN_ARGUMENTS(expression->right->text), right.conversion);
    *format = left.conversion ? left : right;
    return true;
}

static bool parse_format(Parser *parser, Span text, NumberFormat *format) {
    static const char malformed[] = "invalid matching format specification in expression";
    text = span_trim(text);
    if (!span_take(&text, "%"))
        return fail(parser, text.start, malformed);
    const char *flag = text.start;
    format->has_prefix = span_take(&text, "#");
    size_t precision = 0;
    if (span_take(&text, ".") && !span_take_count(&text, &precision))
        return fail(parser, text.start, "invalid precision in format specifier");
    if (precision > LARGEST_PRECISION)
        return fail(parser, flag, "precision is above the limit of %d", LARGEST_PRECISION);
    format->precision = (unsigned)precision;
    if (!span_is_empty(text)) {
        if (!span_find_byte(span_of("udxX"), *text.start))
            return fail(parser, text.start, "invalid format specifier in expression");
        format->conversion = *text.start++;
    }
    if (format->has_prefix && byte_to_lower(format->conversion) != 'x')
        return fail(parser, flag, "alternate form only supported for hex values");
    return span_is_empty(text) || fail(parser, span_trim_left(text).start, malformed);
}

static Variable *parse_definition(Parser *parser, Span text, NumberFormat format) {
    Span name;
    text = span_trim_left(text);
    if (!variable_take_name(&text, &name, parser->problem))
        return NULL;
    if (*name.start == '@')
        return fail(parser, name.start, "definition of pseudo numeric variable unsupported");
    Variable *variable = variable_named(parser->variables, name);
    if (variable->is_string)
        return fail(parser, name.start, "string variable with name '%.*s' already exists",
                    SPAN_ARGUMENTS(name));
    text = span_trim_left(text);
    if (!span_is_empty(text))
        return fail(parser, text.start, "unexpected characters after numeric variable name");
    if (variable->is_numeric && !number_formats_equal(variable->format, format))
        return fail(parser, text.start, "format different from previous variable definition");
    if (!variable->is_numeric)
        variable->defining_line = parser->line;
    variable->is_numeric = true;
    variable->format = format;
    return variable;
}

/* The constraint and the expression, which settle the format if the block names none. */
static bool parse_value(Parser *parser, NumericBlock *block) {
    bool is_constrained = takes(parser, "==");
    NumberFormat inferred = {0};
    if (!at_end(parser)) {
        parser->rest = span_trim_right(parser->rest);
        parser->unconstrained_start = is_constrained ? NULL : parser->rest.start;
        block->expression = parse_sum(parser, "");
        if (!block->expression)
            return false;
        if (!block->format.conversion && !infer_format(parser, block->expression, &inferred))
            return false;
    } else if (is_constrained) {
        return fail(parser, parser->rest.start,
                    "empty numeric expression should not have a constraint");
    }
    if (inferred.conversion)
        block->format = inferred;
    if (!block->format.conversion)
        block->format.conversion = default_format.conversion;
    return true;
}

const NumericBlock *numeric_parse(Variables *variables, Span text, NumericSyntax syntax,
                                  size_t line, Problem *problem) {
    Parser parser = {.arena = variables->arena,
                     .variables = variables,
                     .syntax = syntax,
                     .line = line,
                     .problem = problem};
    NumericBlock *block = ARENA_NEW(parser.arena, NumericBlock);
    const char *comma = span_find_byte(text, ',');
    if (comma && !span_find_byte((Span){text.start, comma}, '(')) {
        if (!parse_format(&parser, (Span){text.start, comma}, &block->format))
            return NULL;
        text.start = comma + 1;
    }
    const char *colon = span_find_byte(text, ':');
    parser.rest = (Span){colon ? colon + 1 : text.start, text.end};
    if (!parse_value(&parser, block))
        return NULL;
    if (colon)
        block->defined = parse_definition(&parser, (Span){text.start, colon}, block->format);
    return !colon || block->defined ? block : NULL;
}

static Number evaluate(Arena *arena, const Expression *expression, ProblemVec *undefined) {
    if (expression->variable) {
        if (!expression->variable->number.decimal)
            vec_push(arena, undefined, variable_undefined(arena, expression->text));
        return expression->variable->number;
    }
    if (!expression->left)
        return expression->literal;
    Number left = evaluate(arena, expression->left, undefined);
    Number right = evaluate(arena, expression->right, undefined);
    if (!left.decimal || !right.decimal)
        return (Number){0};
    return number_apply(arena, expression->operation, left, right);
}

Number numeric_evaluate(Arena *arena, const NumericBlock *block, ProblemVec *undefined) {
    return evaluate(arena, block->expression, undefined);
}
