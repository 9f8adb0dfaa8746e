/* A recursive-descent parser. Case is folded here, into the sets of bytes.
 *
 *     choice     = sequence { "|" sequence }
 *     sequence   = repetition { repetition }
 *     repetition = atom [ "*" | "+" | "?" | "{" least [ "," [ most ] ] "}" ]
 *     atom       = "(" [ choice ] ")" | "[" set "]" | "\" byte | "." | "^" | "$" | byte */
#include "match/syntax.h"

#include "support/words.h"

enum { LARGEST_COUNT = 255, DEEPEST_NESTING = 100 };

static const char bad_parentheses[] = "parentheses not balanced";
static const char bad_brackets[] = "brackets ([ ]) not balanced";
static const char bad_operand[] = "repetition-operator operand invalid";
static const char bad_count[] = "invalid repetition count(s)";
static const char bad_range[] = "invalid character range";
static const char bad_class[] = "invalid character class";
static const char bad_element[] = "invalid collating element";

/* Each class is a list of inclusive ranges. */
static const struct {
    const char *name, *ranges;
} classes[] = {
    {"alnum", "09AZaz"},   {"alpha", "AZaz"},   {"blank", "  \t\t"}, {"cntrl", "\1\37\177\177"},
    {"digit", "09"},       {"graph", "!~"},     {"lower", "az"},     {"print", " ~"},
    {"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"upper", "AZ"},     {"xdigit", "09AFaf"},
};

/* POSIX's names for the characters, in ASCII's order; a bar parts synonyms. */
// clang-format off
static const char *const element_names[] = {
    "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL|alert", "BS|backspace", "HT|tab",
    "LF|newline", "VT|vertical-tab", "FF|form-feed", "CR|carriage-return", "SO", "SI", "DLE", "DC1",
    "DC2", "DC3", "DC4", "NAK", "SYN", "ETB", "CAN", "EM", "SUB", "ESC", "IS4|FS", "IS3|GS", "IS2|RS",
    "IS1|US", "space", "exclamation-mark", "quotation-mark", "number-sign", "dollar-sign",
    "percent-sign", "ampersand", "apostrophe", "left-parenthesis", "right-parenthesis", "asterisk",
    "plus-sign", "comma", "hyphen|hyphen-minus", "period|full-stop", "slash|solidus", "zero", "one",
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "colon", "semicolon",
    "less-than-sign", "equals-sign", "greater-than-sign", "question-mark", "commercial-at",
    ['['] = "left-square-bracket", "backslash|reverse-solidus", "right-square-bracket",
    "circumflex|circumflex-accent", "underscore|low-line", "grave-accent",
    ['{'] = "left-brace|left-curly-bracket", "vertical-line", "right-brace|right-curly-bracket",
    "tilde", "DEL",
};
// clang-format on

typedef struct {
    Arena *arena;
    Span rest;
    bool ignore_case;
    unsigned group_count, depth;
    unsigned open_groups[DEEPEST_NESTING];
    const char *error;
} Parser;

/* Keeps the first error and drops the rest of the text, which ends every loop. */
static void fail(Parser *parser, const char *error) {
    if (!parser->error)
        parser->error = error;
    parser->rest.start = parser->rest.end;
}

static bool at_end(const Parser *parser) {
    return span_is_empty(parser->rest);
}

static bool sees(const Parser *parser, const char *text) {
    return span_starts_with(parser->rest, text);
}

static bool takes(Parser *parser, const char *text) {
    return span_take(&parser->rest, text);
}

static Syntax *new_node(Parser *parser, Syntax node) {
    return arena_copy(parser->arena, &node, sizeof node);
}

static Syntax *new_anchor(Parser *parser, Anchor anchor) {
    return new_node(parser, (Syntax){.kind = SYNTAX_ANCHOR, .anchor = anchor});
}

static Syntax *new_set(Parser *parser, ByteSet set, bool negated) {
    for (char upper = 'A'; parser->ignore_case && upper <= 'Z'; upper++) {
        if (byte_set_has(&set, upper) || byte_set_has(&set, byte_to_lower(upper))) {
            byte_set_add(&set, upper);
            byte_set_add(&set, byte_to_lower(upper));
        }
    }
    if (negated) {
        byte_set_add(&set, '\n');
        for (size_t i = 0; i < COUNT(set.bits); i++)
            set.bits[i] = ~set.bits[i];
    }
    return new_node(parser, (Syntax){.kind = SYNTAX_SET, .set = set});
}

static Syntax *take_literal(Parser *parser) {
    ByteSet set = {0};
    byte_set_add(&set, *parser->rest.start++);
    return new_set(parser, set, false);
}

static void add_range(ByteSet *set, char first, char last) {
    for (int byte = (unsigned char)first;; byte = (byte + 1) & UCHAR_MAX) {
        byte_set_add(set, (char)byte);
        if (byte == (unsigned char)last)
            return;
    }
}

static void parse_class(Parser *parser, ByteSet *set) {
    if (at_end(parser))
        fail(parser, bad_brackets);
    Span name = {parser->rest.start, parser->rest.start};
    while (name.end < parser->rest.end && byte_is_letter(*name.end))
        name.end++;
    parser->rest.start = name.end;
    for (size_t i = 0; i < COUNT(classes); i++) {
        if (!span_equal(name, span_of(classes[i].name)))
            continue;
        for (const char *range = classes[i].ranges; *range; range += 2)
            add_range(set, range[0], range[1]);
        if (!takes(parser, ":]"))
            fail(parser, at_end(parser) ? bad_brackets : bad_class);
        return;
    }
    fail(parser, bad_class);
}

/* The x of [.x.] or [=x=], which may be a character's name. */
static char parse_element(Parser *parser, const char *closer) {
    const char *start = parser->rest.start, *end = span_find(parser->rest, closer);
    if (!end) {
        fail(parser, bad_brackets);
        return 0;
    }
    parser->rest.start = end + strlen(closer);
    if (end == start + 1)
        return *start;
    const char *name = arena_strndup(parser->arena, start, (size_t)(end - start));
    for (size_t code = 0; code < COUNT(element_names); code++)
        if (element_names[code] && words_find_choice(element_names[code], name, NULL))
            return (char)code;
    fail(parser, bad_element);
    return 0;
}

static char parse_endpoint(Parser *parser) {
    if (takes(parser, "[."))
        return parse_element(parser, ".]");
    if (!at_end(parser))
        return *parser->rest.start++;
    fail(parser, bad_brackets);
    return 0;
}

static void parse_bracket_term(Parser *parser, ByteSet *set) {
    if (sees(parser, "-")) {
        fail(parser, bad_range);
    } else if (takes(parser, "[:")) {
        parse_class(parser, set);
    } else if (takes(parser, "[=")) {
        if (sees(parser, "-") || sees(parser, "]"))
            fail(parser, bad_element);
        byte_set_add(set, parse_element(parser, "=]"));
    } else {
        char first = parse_endpoint(parser), last = first;
        if (span_length(parser->rest) > 1 && !sees(parser, "-]") && takes(parser, "-"))
            last = parse_endpoint(parser);
        if ((signed char)first > (signed char)last)
            fail(parser, bad_range);
        add_range(set, first, last);
    }
}

static Syntax *parse_bracket(Parser *parser) {
    if (takes(parser, "[:<:]]"))
        return new_anchor(parser, ANCHOR_WORD_START);
    if (takes(parser, "[:>:]]"))
        return new_anchor(parser, ANCHOR_WORD_END);
    ByteSet set = {0};
    bool negated = takes(parser, "^");
    if (sees(parser, "]") || sees(parser, "-"))
        byte_set_add(&set, *parser->rest.start++);
    while (!at_end(parser) && !sees(parser, "]") && !sees(parser, "-]"))
        parse_bracket_term(parser, &set);
    if (takes(parser, "-"))
        byte_set_add(&set, '-');
    if (!takes(parser, "]"))
        fail(parser, bad_brackets);
    return new_set(parser, set, negated);
}

static Syntax *parse_choice(Parser *parser);

static Syntax *parse_group(Parser *parser) {
    Syntax *group = new_node(parser, (Syntax){.kind = SYNTAX_GROUP});
    group->group = ++parser->group_count;
    if (at_end(parser)) {
        fail(parser, bad_parentheses);
    } else if (parser->depth == DEEPEST_NESTING) {
        fail(parser, "parentheses nest deeper than the limit of 100");
    } else if (sees(parser, ")")) {
        group->child = new_node(parser, (Syntax){.kind = SYNTAX_SEQUENCE});
    } else {
        parser->open_groups[parser->depth++] = group->group;
        group->child = parse_choice(parser);
        parser->depth--;
    }
    if (!takes(parser, ")"))
        fail(parser, bad_parentheses);
    return group;
}

static Syntax *new_backreference(Parser *parser, unsigned group) {
    bool is_closed = group <= parser->group_count;
    for (unsigned i = 0; i < parser->depth; i++)
        is_closed &= parser->open_groups[i] != group;
    if (!is_closed)
        fail(parser, "invalid backreference number");
    return new_node(parser, (Syntax){.kind = SYNTAX_BACKREFERENCE, .group = group});
}

static Syntax *parse_escape(Parser *parser) {
    if (at_end(parser)) {
        fail(parser, "trailing backslash (\\)");
        return new_set(parser, (ByteSet){0}, false);
    }
    if (byte_is_digit(*parser->rest.start) && !sees(parser, "0"))
        return new_backreference(parser, (unsigned)(*parser->rest.start++ - '0'));
    return take_literal(parser);
}

static bool sees_repetition(const Parser *parser) {
    if (sees(parser, "{"))
        return span_length(parser->rest) > 1 && byte_is_digit(parser->rest.start[1]);
    return sees(parser, "*") || sees(parser, "+") || sees(parser, "?");
}

static Syntax *parse_atom(Parser *parser) {
    if (sees_repetition(parser) || sees(parser, ")")) {
        fail(parser, sees(parser, ")") ? bad_parentheses : bad_operand);
        return new_set(parser, (ByteSet){0}, false);
    }
    if (takes(parser, "("))
        return parse_group(parser);
    if (takes(parser, "["))
        return parse_bracket(parser);
    if (takes(parser, "\\"))
        return parse_escape(parser);
    if (takes(parser, "."))
        return new_set(parser, (ByteSet){0}, true);
    if (takes(parser, "$"))
        return new_anchor(parser, ANCHOR_LINE_END);
    if (!takes(parser, "^"))
        return take_literal(parser);
    if (sees_repetition(parser))
        fail(parser, bad_operand);
    return new_anchor(parser, ANCHOR_LINE_START);
}

static void parse_bounds(Parser *parser, Syntax *repeat) {
    size_t least, most;
    span_take_count(&parser->rest, &least);
    most = least;
    bool is_open = takes(parser, ",") && !span_take_count(&parser->rest, &most);
    if (least > LARGEST_COUNT || (!is_open && (most > LARGEST_COUNT || most < least)))
        fail(parser, bad_count);
    if (!takes(parser, "}"))
        fail(parser, span_find_byte(parser->rest, '}') ? bad_count : "braces not balanced");
    repeat->least = (unsigned)least;
    repeat->most = is_open ? UNBOUNDED : (unsigned)most;
}

static Syntax *parse_repetition(Parser *parser) {
    Syntax *atom = parse_atom(parser);
    if (!sees_repetition(parser))
        return atom;
    char symbol = *parser->rest.start++;
    Syntax *repeat = new_node(parser, (Syntax){.kind = SYNTAX_REPEAT,
                                               .child = atom,
                                               .least = symbol == '+',
                                               .most = symbol == '?' ? 1 : UNBOUNDED});
    if (symbol == '{')
        parse_bounds(parser, repeat);
    if (sees_repetition(parser))
        fail(parser, bad_operand);
    return repeat;
}

static Syntax *parse_sequence(Parser *parser) {
    Syntax *sequence = new_node(parser, (Syntax){.kind = SYNTAX_SEQUENCE});
    Syntax **link = &sequence->child;
    while (!at_end(parser) && !sees(parser, "|") && !(parser->depth && sees(parser, ")"))) {
        *link = parse_repetition(parser);
        link = &(*link)->next;
    }
    if (!sequence->child)
        fail(parser, "empty (sub)expression");
    return sequence;
}

static Syntax *parse_choice(Parser *parser) {
    Syntax *first = parse_sequence(parser);
    for (Syntax *last = first; takes(parser, "|"); last = last->next)
        last->next = parse_sequence(parser);
    return first->next ? new_node(parser, (Syntax){.kind = SYNTAX_CHOICE, .child = first}) : first;
}

ParsedSyntax syntax_parse(Arena *arena, Span text, bool ignore_case) {
    Parser parser = {.arena = arena, .rest = text, .ignore_case = ignore_case};
    const Syntax *root = parse_choice(&parser);
    return (ParsedSyntax){parser.error ? NULL : root, parser.group_count, parser.error};
}
