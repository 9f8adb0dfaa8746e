#include "runline/syntax.h"

#include "runline/literal.h"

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

static bool ends_word(char byte) {
    return !byte || isspace((unsigned char)byte) || strchr("|&;<>", byte);
}

/* Between double quotes, a backslash before anything else stands for itself. */
static bool is_escape(const char *at, char quote) {
    return at[0] == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1])));
}

static bool parse_word(Parser *parser, Word *word) {
    skip_blanks(parser);
    if (ends_word(*parser->at))
        return false;
    Text text = text_new(parser->arena), pattern = text_new(parser->arena);
    bool is_glob = false;
    char quote = 0;
    while (quote ? *parser->at : !ends_word(*parser->at)) {
        char byte = *parser->at;
        if (quote ? byte == quote : byte == '"' || byte == '\'') {
            quote = quote ? 0 : byte;
            parser->at++;
            continue;
        }
        bool escaped = is_escape(parser->at, quote);
        parser->at += escaped;
        bool protected = literal_take(&parser->at, &byte);
        if (!protected)
            byte = *parser->at++;
        bool active = !quote && !escaped && !protected;
        is_glob |= active && (byte == '*' || byte == '?');
        if (!active && strchr("*?[\\", byte))
            text_append_char(&pattern, '\\');
        text_append_char(&pattern, byte);
        text_append_char(&text, byte);
    }
    *word = (Word){text.data, is_glob ? pattern.data : NULL};
    return !quote || fail(parser, "a quote is not closed");
}

typedef struct {
    const char *token;
    RedirectKind kind;
    int stream;
    bool with_errors; /* stderr goes to the same file */
} RedirectOperator;

static const RedirectOperator redirect_operators[] = {
    {"&>>", REDIRECT_APPEND, 1, true}, {"&>", REDIRECT_WRITE, 1, true},
    {">>", REDIRECT_APPEND, 1, false}, {">&", REDIRECT_COPY, 1, false},
    {">", REDIRECT_WRITE, 1, false},   {"<", REDIRECT_READ, 0, false},
};

static int stream_number(char digit) {
    return digit >= '0' && digit <= '2' ? digit - '0' : -1;
}

static bool parse_redirect(Parser *parser, SimpleCommand *command) {
    skip_blanks(parser);
    bool numbered =
        isdigit((unsigned char)parser->at[0]) && (parser->at[1] == '<' || parser->at[1] == '>');
    int stream = numbered ? stream_number(*parser->at++) : 0;
    if (stream < 0)
        return fail(parser, "only streams 0, 1 and 2 can be redirected");
    const RedirectOperator *found = NULL;
    for (size_t i = 0; i < COUNT(redirect_operators) && !found; i++)
        if (accept(parser, redirect_operators[i].token))
            found = &redirect_operators[i];
    if (!found)
        return false;

    Redirect redirect = {.kind = found->kind, .stream = numbered ? stream : found->stream};
    if (!parse_word(parser, &redirect.file))
        return fail(parser,
                    arena_printf(parser->arena, "expected a file after '%s'", found->token));
    bool with_errors = found->with_errors;
    if (redirect.kind == REDIRECT_COPY) {
        const char *target = redirect.file.text;
        redirect.copied_stream = strlen(target) == 1 ? stream_number(*target) : -1;
        if (redirect.copied_stream < 0 && numbered)
            return fail(parser, "expected 0, 1 or 2 after '>&'");
        if (redirect.copied_stream < 0) {
            redirect.kind = REDIRECT_WRITE;
            with_errors = true;
        }
    }
    vec_push(parser->arena, &command->redirects, redirect);
    if (with_errors)
        vec_push(parser->arena, &command->redirects,
                 (Redirect){.kind = REDIRECT_COPY, .stream = 2, .copied_stream = 1});
    return true;
}

static SimpleCommand parse_command(Parser *parser) {
    SimpleCommand command = {0};
    while (!parser->error) {
        Word word;
        if (parse_redirect(parser, &command))
            continue;
        if (!parse_word(parser, &word))
            break;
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
