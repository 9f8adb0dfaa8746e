/* A recursive-descent parser. support/words.h undoes the quoting, and each word is built twice:
 * as text, and as a pattern for glob() in which protected bytes are escaped.
 *
 *     line     = pipeline { ( ";" | "&&" | "||" ) pipeline }
 *     pipeline = command { "|" command }
 *     command  = word { word | [ number ] redirection word } */
#include "runline/syntax.h"

#include "runline/literal.h"
#include "support/words.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *at;
    const char *error; /* the first one */
} Parser;

static bool fail(Parser *parser, const char *message) {
    if (!parser->error)
        parser->error = message;
    return false;
}

static void skip_blanks(Parser *parser) {
    while (isspace((unsigned char)*parser->at))
        parser->at++;
}

static bool accept(Parser *parser, const char *token) {
    skip_blanks(parser);
    if (!string_starts_with(parser->at, token))
        return false;
    parser->at += strlen(token);
    return true;
}

static bool parse_word(Parser *parser, Word *word) {
    static const Quoting lit = {" \t\n\v\f\r|&;<>", "", "\"\\$", .joins_lines = false};
    skip_blanks(parser);
    if (!*parser->at || strchr(lit.separators, *parser->at))
        return false;
    Text text = text_new(parser->arena), pattern = text_new(parser->arena);
    bool is_glob = false;
    WordReader reader = {.quoting = &lit, .at = parser->at};
    for (const char *at; (at = words_read_byte(&reader));) {
        char byte = *at;
        bool protected = literal_take(&at, &byte);
        if (protected)
            reader.at = at;
        is_glob |= !reader.is_quoted && !protected && (byte == '*' || byte == '?');
        /* One active wildcard wakes those in quotes too, as under lit. */
        if (byte == '\\' || (protected && strchr("*?[", byte)))
            text_append_char(&pattern, '\\');
        text_append_char(&pattern, byte);
        text_append_char(&text, byte);
    }
    *word = (Word){text.data, is_glob ? pattern.data : NULL};
    parser->at = reader.at;
    return !reader.quote || fail(parser, "a quote is not closed");
}

/* Longer operators come before those that they start with. */
static const char *const redirect_operators[] = {"&>", ">>", ">&", ">", "<&", "<<", "<>", "<"};

static const struct {
    const char *written;
    RedirectKind kind;
    int stream;
    bool with_errors; /* stderr goes to the same file */
} redirections[] = {
    {"<", REDIRECT_READ, 0, false},     {">", REDIRECT_WRITE, 1, false},
    {">>", REDIRECT_APPEND, 1, false},  {"&>", REDIRECT_WRITE, 1, true},
    {">&", REDIRECT_WRITE, 1, true},    {"2>", REDIRECT_WRITE, 2, false},
    {"2>>", REDIRECT_APPEND, 2, false}, {"2>&", REDIRECT_COPY, 2, false},
};

static int stream_number(const char *text) {
    return *text >= '0' && *text <= '2' && !text[1] ? *text - '0' : -1;
}

static void add_redirect(Arena *arena, SimpleCommand *command, const char *written, Word file) {
    for (size_t i = 0; i < COUNT(redirections); i++) {
        Redirect redirect = {redirections[i].kind, redirections[i].stream, file,
                             stream_number(file.text)};
        if (!string_equal(written, redirections[i].written) ||
            (redirect.kind == REDIRECT_COPY && redirect.copied_stream < 0))
            continue;
        vec_push(arena, &command->redirects, redirect);
        if (redirections[i].with_errors)
            vec_push(arena, &command->redirects,
                     (Redirect){.kind = REDIRECT_COPY, .stream = 2, .copied_stream = 1});
        return;
    }
    command->unsupported = arena_printf(arena, "%s%s", written, file.text);
}

/* `number` is what stands right before the operator, as the 2 of `2>` does. */
static bool parse_redirect(Parser *parser, const char *number, SimpleCommand *command) {
    const char *found = NULL;
    for (size_t i = 0; i < COUNT(redirect_operators) && !found; i++)
        if (accept(parser, redirect_operators[i]))
            found = redirect_operators[i];
    if (!found)
        return false;
    if (!command->words.count)
        return fail(parser, arena_printf(parser->arena, "expected a command before '%s'", found));
    Word file;
    if (!parse_word(parser, &file))
        return fail(parser, arena_printf(parser->arena, "expected a file after '%s'", found));
    add_redirect(parser->arena, command, arena_printf(parser->arena, "%s%s", number, found), file);
    return true;
}

static SimpleCommand parse_command(Parser *parser) {
    SimpleCommand command = {0};
    while (!parser->error) {
        Word word;
        if (parse_redirect(parser, "", &command))
            continue;
        if (!parse_word(parser, &word))
            break;
        bool is_number = *word.text && !word.text[strspn(word.text, "0123456789")];
        if (is_number && (*parser->at == '<' || *parser->at == '>'))
            parse_redirect(parser, word.text, &command);
        else
            vec_push(parser->arena, &command.words, word);
    }
    if (!command.words.count)
        fail(parser, *parser->at ? arena_printf(parser->arena, "expected a command before '%c'",
                                                *parser->at)
                                 : "expected a command at the end of the line");
    return command;
}

static Pipeline parse_pipeline(Parser *parser, RunCondition condition) {
    Pipeline pipeline = {.condition = condition};
    do
        vec_push(parser->arena, &pipeline.commands, parse_command(parser));
    while (!parser->error && !string_starts_with(parser->at, "||") && accept(parser, "|"));
    return pipeline;
}

const char *command_line_parse(Arena *arena, const char *text, CommandLine *line) {
    Parser parser = {.arena = arena, .at = text};
    *line = (CommandLine){0};
    skip_blanks(&parser);
    if (!*parser.at)
        return NULL;
    for (RunCondition condition = RUN_ALWAYS; !parser.error;) {
        vec_push(arena, line, parse_pipeline(&parser, condition));
        if (accept(&parser, "&&"))
            condition = RUN_AFTER_SUCCESS;
        else if (accept(&parser, "||"))
            condition = RUN_AFTER_FAILURE;
        else if (accept(&parser, ";"))
            condition = RUN_ALWAYS;
        else if (*parser.at)
            fail(&parser, "a command cannot be run in the background with '&'");
        else
            break;
    }
    return parser.error;
}

StringVec command_words(Arena *arena, const SimpleCommand *command) {
    StringVec words = {0};
    for (size_t i = 0; i < command->words.count; i++)
        vec_push(arena, &words, command->words.items[i].text);
    return words;
}
