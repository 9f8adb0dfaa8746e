/* We talk to ask_lit.py over a socket: a request is a verb and an argument that end in NUL, and
 * its answer is one line of JSON. `find PATH` lists and numbers the tests there. `plan NUMBER`
 * says how one is to be run, and is asked later, of the tests that are still to run. `script PATH`
 * gives a file's commands to one who will not run them. After a request without an answer the
 * process is not started again, and its log explains each test that is left undecided. */
#include "runner/lit_library.h"

#include "options/installation.h"
#include "runner/config_file.h"
#include "runner/discover.h"
#include "runner/environment.h"
#include "runner/plan.h"
#include "support/file.h"
#include "support/path.h"
#include "support/process.h"
#include "support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct LitLibrary {
    Arena *arena;
    const LitOptions *options;
    const TestSuite *suite;
    Diagnostics *diags;
    StringVec command; /* Python, our script and lit */
    pid_t process;
    FILE *channel;       /* to its stdin and from its stdout, while it runs */
    int log;             /* its stderr */
    const char *trouble; /* why it cannot be asked, or NULL */
    const char *last_words;
};

LitLibrary *lit_library_new(Arena *arena, const LitOptions *options, const TestSuite *suite,
                            Diagnostics *diags) {
    return ARENA_BOX(arena, LitLibrary, .arena = arena, .options = options, .suite = suite,
                     .diags = diags, .last_words = "");
}

/* lit's first line names the Python that it is installed for. Returns what is wrong, or NULL. */
static const char *build_command(LitLibrary *lit) {
    Arena *arena = lit->arena;
    const char *name = lit->options->program ? lit->options->program
                                             : path_join(arena, installation_llvm_programs, "lit");
    const char *program = process_find(arena, name, NULL);
    Text launcher = text_new(arena);
    if (!program || !file_read(program, &launcher))
        return arena_printf(arena, "there is no %s", name);
    launcher.data[strcspn(launcher.data, "\r\n")] = '\0';
    if (!string_starts_with(launcher.data, "#!") || !strstr(launcher.data, "python") ||
        !words_split(arena, launcher.data + 2, &lit->command))
        return arena_printf(arena, "%s is not a Python script", name);
    const char *script = installation_data(arena, "lit/ask_lit.py");
    if (!script)
        return "arcrepro's ask_lit.py is not installed";
    strings_append(arena, &lit->command, (const char *[]){script, program}, 2);
    return NULL;
}

static void add_settings(Arena *arena, StringVec *words, const char *name,
                         const StringVec *values) {
    for (size_t i = 0; i < values->count; i++)
        strings_append(arena, words, (const char *[]){name, values->items[i]}, 2);
}

static StringVec server_words(const LitLibrary *lit) {
    Arena *arena = lit->arena;
    const LitOptions *options = lit->options;
    StringVec words = {0};
    strings_append(arena, &words, lit->command.items, lit->command.count);
    const char *settings[] = {"serve",
                              "timeout",
                              arena_printf(arena, "%g", options->timeout),
                              "path",
                              environment_get(&lit->suite->environment, "PATH"),
                              "clang",
                              path_join(arena, installation_llvm_programs, "clang")};
    strings_append(arena, &words, settings, COUNT(settings));
    add_settings(arena, &words, "param", &options->parameters);
    add_settings(arena, &words, "feature", &options->features);
    for (size_t i = 0; i < options->substitutions.count; i++) {
        const Substitution *substitution = &options->substitutions.items[i];
        strings_append(arena, &words,
                       (const char *[]){"key", substitution->key, "value", substitution->value}, 4);
    }
    if (options->has_side)
        strings_append(arena, &words, (const char *[]){"side", "chosen"}, 2);
    if (!lit->suite->driver.count)
        strings_append(arena, &words, (const char *[]){"lowering_feature", "edition-3.7"}, 2);
    else
        strings_append(arena, &words, (const char *[]){"overruled", installation_llvm_programs}, 2);
    return words;
}

static const char *start(LitLibrary *lit) {
    const char *trouble = build_command(lit);
    if (trouble)
        return trouble;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return strerror(errno);
    lit->log = anonymous_file_create();
    StringVec words = server_words(lit);
    ProcessRequest request = {.arguments = words.items, .argument_count = words.count};
    lit->process = process_start(lit->arena, &request, (int[]){ends[1], ends[1], lit->log});
    if (lit->process < 0)
        trouble = arena_printf(lit->arena, "cannot start %s: %s", words.items[0], strerror(errno));
    close(ends[1]);
    if (trouble) {
        close(ends[0]);
        close(lit->log);
    } else {
        lit->channel = fdopen(ends[0], "r");
    }
    return trouble;
}

void lit_library_close(LitLibrary *lit) {
    if (!lit->channel)
        return;
    shutdown(fileno(lit->channel), SHUT_RDWR);
    fclose(lit->channel);
    lit->channel = NULL;
    lit->trouble = arena_printf(lit->arena, "lit %s",
                                process_describe(lit->arena, process_wait(lit->process)));
    Text log = text_new(lit->arena);
    anonymous_file_read(lit->log, &log);
    close(lit->log);
    lit->last_words = log.data;
}

/* Returns NULL if there is trouble. */
static json_t *ask(LitLibrary *lit, const char *verb, const char *argument) {
    if (!lit->channel && !lit->trouble)
        lit->trouble = start(lit);
    if (lit->trouble)
        return NULL;
    const char *request = arena_printf(lit->arena, "%s %s", verb, argument);
    char *line = NULL;
    size_t capacity = 0;
    bool answered = descriptor_write(fileno(lit->channel), request, strlen(request) + 1) &&
                    getline(&line, &capacity, lit->channel) > 0;
    json_t *answer = answered ? json_loads(line, 0, NULL) : NULL;
    free(line);
    if (!answer)
        lit_library_close(lit);
    return answer;
}

static const TestPlan *undecided_plan(Arena *arena, const char *config, const char *why,
                                      const char *details) {
    TestOutcome outcome =
        test_outcome_new(VERDICT_UNDECIDED, arena_printf(arena, "cannot read %s: %s", config, why));
    outcome.output =
        arena_printf(arena, "%s--no-config runs the test without its configuration.\n", details);
    return ARENA_BOX(arena, TestPlan, .kind = PLAN_DECIDED, .outcome = outcome);
}

/* For the tests at `path`, which the user knows as `name`. A folder with no likely test in it
 * stands for those that the configuration might have named. */
static void add_undecided(const LitLibrary *lit, const char *name, const char *path,
                          const TestPlan *plan, TestList *found) {
    Arena *arena = lit->arena;
    Diagnostics unreadable = diag_new(arena);
    TestList tests = discover_possible_tests(arena, path, &unreadable);
    if (!tests.count || unreadable.status != STATUS_OK)
        vec_push(arena, &tests, (Test){.name = path, .path = file_real_path(arena, path)});
    TestPlan *brief = arena_copy(arena, plan, sizeof *plan);
    brief->outcome.output = "";
    for (size_t i = 0; i < tests.count; i++) {
        Test test = tests.items[i];
        const char *rest = test.name + strlen(path);
        test.name =
            arena_printf(arena, "%s%s", name, rest + (*rest == '/' && string_ends_with(name, "/")));
        test.plan = i ? brief : plan;
        vec_push(arena, found, test);
    }
}

static void add_found(const LitLibrary *lit, const json_t *entry, TestList *found) {
    Arena *arena = lit->arena;
    const char *name = plan_field(arena, entry, "name");
    const json_t *number = json_object_get(entry, "number");
    if (number) {
        TestPlan plan = {.kind = PLAN_PENDING, .number = (size_t)json_integer_value(number)};
        vec_push(arena, found,
                 (Test){name, plan_field(arena, entry, "path"),
                        plan_field(arena, entry, "identity"),
                        arena_copy(arena, &plan, sizeof plan)});
    } else {
        add_undecided(lit, name, plan_field(arena, entry, "path"),
                      undecided_plan(arena, plan_field(arena, entry, "config"),
                                     plan_field(arena, entry, "reason"),
                                     plan_field(arena, entry, "output")),
                      found);
    }
}

static const TestPlan *unlisted_plan(Arena *arena) {
    TestOutcome outcome = test_outcome_new(VERDICT_UNDECIDED,
                                           "its configuration's suffixes or excludes leave it out");
    return ARENA_BOX(arena, TestPlan, .kind = PLAN_DECIDED, .outcome = outcome);
}

static bool find_tests(void *context, const char *path, bool is_named, TestList *found) {
    LitLibrary *lit = context;
    /* Parameters can make a configuration say anything. */
    bool all = lit->options->parameters.count != 0;
    const char *config = (is_named ? config_file_over : config_file_in)(lit->arena, path, all);
    if (!config)
        return false;
    json_t *answer = ask(lit, "find", path);
    if (!answer)
        add_undecided(lit, path, path,
                      undecided_plan(lit->arena, config, lit->trouble, lit->last_words), found);
    else if (json_is_null(json_array_get(answer, 0)))
        add_undecided(
            lit, path, path,
            undecided_plan(lit->arena, config, "there is no lit.cfg or lit.site.cfg above it", ""),
            found);
    else
        for (size_t i = 0; i < json_array_size(answer); i++)
            add_found(lit, json_array_get(answer, i), found);
    json_decref(answer);
    if (!found->count && file_is_regular(path))
        add_undecided(lit, path, path, unlisted_plan(lit->arena), found);
    /* A build folder has paths for tests that are not in it, so only lit can tell a wrong one. */
    if (!found->count && access(path, F_OK) != 0)
        diag_report(lit->diags, DIAG_ERROR, NO_LOC, "cannot read %s: %s", path, strerror(errno));
    return true;
}

TestList lit_library_discover(LitLibrary *lit, const StringVec *paths) {
    return discover_tests_with(lit->arena, paths, &(DiscoveryHook){lit, find_tests}, lit->diags);
}

void lit_library_plan(LitLibrary *lit, TestList *tests) {
    Arena *arena = lit->arena;
    for (size_t i = 0; i < tests->count; i++) {
        Test *test = &tests->items[i];
        if (!test->plan || test->plan->kind != PLAN_PENDING)
            continue;
        json_t *answer = ask(lit, "plan", arena_printf(arena, "%zu", test->plan->number));
        if (!answer) {
            test->plan = undecided_plan(arena, "its configuration", lit->trouble, lit->last_words);
            continue;
        }
        TestPlan *plan = ARENA_BOX(arena, TestPlan, .command = lit->command);
        plan_read_answer(arena, answer, plan);
        json_decref(answer);
        test->plan = plan;
    }
}

const ConfiguredScript *lit_library_script(LitLibrary *lit, const char *path,
                                           const char **trouble) {
    Arena *arena = lit->arena;
    json_t *answer = ask(lit, "script", path);
    ConfiguredScript *script = NULL;
    if (json_object_get(answer, "commands"))
        script = ARENA_BOX(arena, ConfiguredScript, plan_list(arena, answer, "features"),
                           plan_list(arena, answer, "commands"),
                           (size_t)json_integer_value(json_object_get(answer, "preamble")));
    else
        *trouble = answer ? plan_field(arena, answer, "reason") : lit->trouble;
    json_decref(answer);
    return script;
}
