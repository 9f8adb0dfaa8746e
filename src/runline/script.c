#include "runline/script.h"

#include "runline/condition.h"
#include "runline/directive.h"
#include "support/path.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const StringVec *features;
    Substitutions substitutions;
    TestScript *script;
    bool has_retries;
    const ScriptRequest *request;
    size_t command_count; /* read so far */
} Reader;

enum { MOST_CONDITIONS = 8 };

/* Like those below, returns what is wrong, or NULL. */
static const char *read_run_line(Reader *reader, const LitDirective *directive) {
    const ConfiguredScript *configured = reader->request->configured;
    if (configured && reader->command_count == configured->commands.count)
        return "lit does not see this RUN line";
    const char *command =
        configured ? configured->commands.items[reader->command_count++] : directive->text;
    unsigned conditions = 0;
    for (const char *at = command; reader->request->takes_every_branch && (at = strstr(at, "%if "));
         at++)
        conditions++;
    if (conditions > MOST_CONDITIONS)
        return arena_printf(reader->arena, "cannot try every branch of over %d '%%if'",
                            MOST_CONDITIONS);
    for (unsigned inversions = 0; inversions < 1U << conditions; inversions++) {
        RunLine run_line = {.loc = directive->loc, .written = directive->text};
        const char *text = command;
        const char *error = substitutions_apply(reader->arena, &reader->substitutions,
                                                reader->features, inversions, &text);
        error = error ? error : command_line_parse(reader->arena, text, &run_line.line);
        if (error)
            return error;
        vec_push(reader->arena, &reader->script->run_lines, run_line);
    }
    return NULL;
}

/* The commands of a configuration's preamble count as RUN lines at the top of the file. */
static LitDirectives preamble_of(Arena *arena, const ScriptRequest *request) {
    LitDirectives preamble = {0};
    for (size_t i = 0; request->configured && i < request->configured->preamble_count; i++)
        vec_push(
            arena, &preamble,
            (LitDirective){LIT_RUN, {request->name, 1, 1}, request->configured->commands.items[i]});
    return preamble;
}

static const char *read_conditions(Reader *reader, const LitDirective *directive) {
    Arena *arena = reader->arena;
    TestScript *script = reader->script;
    for (const char *at = directive->text, *end; *at; at = end + (*end == ',')) {
        end = strchrnul(at, ',');
        const char *condition = trimmed_copy(arena, at, end);
        if (!*condition)
            continue;
        bool holds = directive->kind == LIT_XFAIL && string_equal(condition, "*");
        const char *error =
            holds ? NULL : condition_evaluate(arena, condition, reader->features, &holds);
        if (error)
            return arena_printf(arena, "%s in the condition '%s'", error, condition);
        if (directive->kind == LIT_XFAIL)
            script->expected_to_fail |= holds;
        else if (directive->kind == LIT_REQUIRES && !holds)
            script->skip_reason = arena_printf(arena, "requires %s", condition);
        else if (directive->kind == LIT_UNSUPPORTED && holds)
            script->skip_reason = arena_printf(arena, "unsupported with %s", condition);
    }
    return NULL;
}

static const char *read_retries(Reader *reader, const LitDirective *directive) {
    if (reader->has_retries)
        return "ALLOW_RETRIES is given twice";
    reader->has_retries = true;
    return string_to_unsigned(directive->text, &reader->script->retries) ? NULL
                                                                         : "expected a number";
}

static const char *read_directive(Reader *reader, const LitDirective *directive) {
    if (reader->request->configured && directive->kind != LIT_RUN)
        return NULL;
    switch (directive->kind) {
    case LIT_RUN: return read_run_line(reader, directive);
    case LIT_DEFINE:
        return substitutions_define(reader->arena, &reader->substitutions, directive->text);
    case LIT_REDEFINE:
        return substitutions_redefine(reader->arena, &reader->substitutions, directive->text);
    case LIT_ALLOW_RETRIES: return read_retries(reader, directive);
    case LIT_REQUIRES:
    case LIT_UNSUPPORTED:
    case LIT_XFAIL: break;
    }
    return read_conditions(reader, directive);
}

/* A skipped test may be written for another shell, so its commands need not make sense. */
static bool skipping_excuses(Arena *arena, const LitDirective *faulty) {
    if (faulty->kind == LIT_DEFINE || faulty->kind == LIT_REDEFINE)
        return !substitutions_define(arena, &(Substitutions){0}, faulty->text);
    return faulty->kind == LIT_RUN;
}

bool script_read(Arena *arena, const ScriptRequest *request, Diagnostics *diags,
                 TestScript *script) {
    *script = (TestScript){0};
    LitDirectives directives = preamble_of(arena, request);
    if (!lit_directives_read(arena, request->name, request->source, request->length, diags,
                             &directives))
        return false;
    Reader reader = {.arena = arena,
                     .features =
                         request->configured ? &request->configured->features : &request->features,
                     .script = script,
                     .request = request};
    for (size_t i = 0; i < request->substitutions.count; i++)
        vec_push(arena, &reader.substitutions, request->substitutions.items[i]);
    substitutions_add_standard(arena, &reader.substitutions, request->path,
                               request->temporary_path);

    const char *first_error = NULL;
    SourceLoc error_loc = NO_LOC;
    bool has_commands = false, is_excusable = true;
    for (size_t i = 0; i < directives.count; i++) {
        const LitDirective *directive = &directives.items[i];
        const char *error = read_directive(&reader, directive);
        has_commands |= directive->kind == LIT_RUN;
        is_excusable &= !error || skipping_excuses(arena, directive);
        if (error && !first_error) {
            first_error = error;
            error_loc = directive->loc;
        }
    }
    if (!has_commands || !is_excusable || request->takes_every_branch)
        script->skip_reason = NULL;
    if (!first_error || script->skip_reason)
        return true;
    diag_report(diags, DIAG_ERROR, error_loc, "%s", first_error);
    return false;
}

static void add_use(Arena *arena, const SimpleCommand *command, const char *name,
                    CommandUses *uses) {
    for (size_t i = 0; i < command->words.count; i++)
        if (string_equal(path_name(command->words.items[i].text), name)) {
            StringVec words = command_words(arena, command);
            vec_push(arena, uses, (StringVec){words.items + i, words.count - i, words.count - i});
            return;
        }
}

CommandUses script_uses_of(Arena *arena, const TestScript *script, const char *name) {
    CommandUses uses = {0};
    for (size_t i = 0; i < script->run_lines.count; i++) {
        const CommandLine *line = &script->run_lines.items[i].line;
        for (size_t j = 0; j < line->count; j++)
            for (size_t k = 0; k < line->items[j].commands.count; k++)
                add_use(arena, &line->items[j].commands.items[k], name, &uses);
    }
    return uses;
}
