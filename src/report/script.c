/* run.sh holds the reduced source, the harness and the declarations that join them, and makes one
 * play. To find it we run the same script on many plays, with the faulty compiler and with a right
 * one, and keep a play that only the first fails: a hazard of the source's own fails with both.
 * The finished script is then run with the faulty compiler, and with every right one. */
#include "compile/build_command.h"
#include "report/declarations.h"
#include "report/subject.h"
#include "support/file.h"
#include "support/path.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

enum { PLAY_COUNT = 256, SCRIPT_FAULT = 1 };

#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"src/report/harness/" file "\"\n"          \
            ".byte 0\n.popsection")

EMBED(harness_header, "harness.h");
EMBED(harness_runtime, "runtime.c");
EMBED(harness_player, "player.c");
__attribute__((visibility("hidden"))) extern const char harness_header[], harness_runtime[],
    harness_player[];

static const char host_triple[] = "x86_64-unknown-linux-gnu";

typedef struct {
    const Subject *subject;
    CompileJob job;  /* for this machine */
    StringVec flags; /* likewise */
    const char *level;
    Text declarations;
} Script;

/* Only the object format changes. The runtime that the flags name is still the one that is called.
 */
static StringVec flags_for_host(Arena *arena, const StringVec *flags) {
    StringVec kept = {0};
    strings_append(arena, &kept, (const char *[]){"-triple", host_triple}, 2);
    for (size_t i = 0; i < flags->count; i++)
        if (string_equal(flags->items[i], "-triple"))
            i++;
        else if (!string_starts_with(flags->items[i], "-triple="))
            vec_push(arena, &kept, flags->items[i]);
    return kept;
}

static void append_file(const char *name, const char *contents, Text *out) {
    const char *end = "END_OF_FILE";
    for (unsigned i = 2; strstr(contents, end); i++)
        end = arena_printf(out->arena, "END_OF_FILE_%u", i);
    text_printf(out, "\ncat > \"$work/%s\" <<'%s' || stop 'cannot write %s'\n%s%s%s\n", name, end,
                name, contents, string_ends_with(contents, "\n") ? "" : "\n", end);
}

static const char opening[] =
    "#!/bin/sh\n"
    "# usage: run.sh COMPILER\n"
    "#\n"
    "# Compiles case.m, which is below, with that clang, and runs it on a small checking "
    "runtime.\n"
    "# It needs x86_64 Linux, and $CC or cc to build the runtime and to link.\n"
    "#\n"
    "# The status is 1 if the fault shows, and 0 if it does not. It is 125 if that cannot be "
    "told,\n"
    "# which makes `git bisect run` skip the commit.\n"
    "stop() { echo \"run.sh: $1\" >&2; exit 125; }\n"
    "[ $# -gt 0 ] || stop 'usage: run.sh COMPILER'\n"
    "[ \"$(uname -sm)\" = 'Linux x86_64' ] || stop 'this needs x86_64 Linux'\n"
    "work=$(mktemp -d) || stop 'cannot make a folder'\n"
    "trap 'rm -rf \"$work\"' EXIT\n"
    "trap 'exit 130' HUP INT TERM\n";

static const char *compose(const Script *script, const char *plays) {
    Arena *arena = script->subject->arena;
    Text out = text_new(arena);
    text_append(&out, opening);
    append_file("case.m", script->job.text, &out);
    append_file("declarations.c", script->declarations.data, &out);
    append_file("harness.h", harness_header, &out);
    append_file("runtime.c", harness_runtime, &out);
    append_file("player.c", harness_player, &out);
    text_printf(
        &out,
        "\n\"$@\" -cc1 %s -w -Dmain=" TESTED_MAIN " \\\n"
        "    -emit-llvm -o - \"$work/case.m\" > \"$work/case.ll\" &&\n"
        "    [ -s \"$work/case.ll\" ] || stop 'the compiler does not compile case.m'\n"
        "\"$@\" -cc1 -triple %s %s -disable-llvm-passes -w \\\n"
        "    -emit-obj -o \"$work/case.o\" \"$work/case.ll\" || stop 'its IR gives no code'\n"
        "${CC:-cc} -w -fexceptions -no-pie -Wl,-z,now -o \"$work/program\" \"$work/case.o\" \\\n"
        "    \"$work/declarations.c\" \"$work/runtime.c\" \"$work/player.c\" ||\n"
        "    stop 'the program cannot be linked'\n"
        "(cd \"$work\" || exit 125; exec ./program %s)\n"
        "case $? in 0) exit 0 ;; 1) exit 1 ;; *) stop 'the program gave no verdict' ;; esac\n",
        words_join(arena, &script->flags), host_triple, script->level, plays);
    return out.data;
}

static bool put(const Subject *subject, const char *name, const char *text, const char **path) {
    *path = path_join(subject->arena, subject->scratch, name);
    return text && file_write(*path, text, strlen(text));
}

/* An edition is a compiler that prints its IR, and leaves the rest to our LLVM's clang. */
static bool append_compiler(const Script *script, const Side *side, StringVec *command) {
    const Subject *subject = script->subject;
    Arena *arena = subject->arena;
    StringVec words = {0};
    if (side->compiler) {
        if (!external_split_command(arena, side->name, &words))
            return false;
        strings_append(arena, command, words.items, build_command_find_compiler(&words) + 1);
        return true;
    }
    CompileJob job = job_copy(arena, &script->job);
    vec_push(arena, &job.flags, "-Dmain=" TESTED_MAIN);
    const char *ir;
    if (!put(subject, "edition.ll", subject_ir(subject, side, &job), &ir))
        return false;
    const char *stand_in[] = {
        "sh", "-c", "ir=$1; shift; case $* in *-emit-obj*) exec \"$0\" \"$@\" ;; esac; cat \"$ir\"",
        (LLVM_BINDIR "/clang"), ir};
    strings_append(arena, command, stand_in, COUNT(stand_in));
    return true;
}

static ProcessResult run(const Script *script, const char *text, const Side *side) {
    Arena *arena = script->subject->arena;
    const char *path;
    bool is_put = put(script->subject, "run.sh", text, &path);
    StringVec command = {0};
    strings_append(arena, &command, (const char *[]){"sh", path}, 2);
    if (!is_put || !append_compiler(script, side, &command))
        return (ProcessResult){{PROCESS_NOT_STARTED, 0}, text_new(arena), text_new(arena)};
    return process_run(
        arena, &(ProcessRequest){command.items, command.count, .timeout = external_timeout()});
}

static bool shows_fault(const ProcessResult *result) {
    return result->end.kind == PROCESS_EXITED && result->end.code == SCRIPT_FAULT;
}

/* Each line of the output is a play's number and its outcome. */
static const char *outcome_of(const ProcessResult *result, unsigned play) {
    Arena *arena = result->out.arena;
    const char *lines = arena_printf(arena, "\n%s", result->out.data);
    const char *start = arena_printf(arena, "\n%u ", play), *line = strstr(lines, start);
    line = line ? line + strlen(start) : "";
    return arena_strndup(arena, line, strcspn(line, "\n"));
}

/* The first play that tells the two apart. A crash says least, so it is the last resort. */
static int choose_play(const ProcessResult *faulty, const ProcessResult *right) {
    int crashing = -1;
    for (int play = 0; play < PLAY_COUNT; play++) {
        const char *outcome = outcome_of(faulty, play);
        if (!string_starts_with(outcome, "FAULT") ||
            !string_equal(outcome_of(right, play), "passed"))
            continue;
        if (!strstr(outcome, "crashes"))
            return play;
        crashing = crashing < 0 ? play : crashing;
    }
    return crashing;
}

static Artifact left_out(const char *reason) {
    return (Artifact){.note = reason};
}

static Artifact unbuilt(Arena *arena, const ProcessResult *result, const Side *side) {
    const char *missing = strstr(result->err.data, "undefined reference to ");
    return left_out(arena_printf(arena, "the program cannot be built here with %s%s%.*s",
                                 side_title(arena, side), missing ? ": there is an " : "",
                                 missing ? (int)strcspn(missing, "\n") : 0,
                                 missing ? missing : ""));
}

static Artifact confirm(const Script *script, int play) {
    const Subject *subject = script->subject;
    Arena *arena = subject->arena;
    const char *text = compose(script, arena_printf(arena, "%d", play));
    ProcessResult faulty = run(script, text, &subject->side);
    if (!shows_fault(&faulty))
        return left_out("the program does not show the fault every time");
    StringVec passing = {0};
    for (size_t i = 0; i < subject->right_sides.count; i++) {
        const Side *side = &subject->right_sides.items[i];
        ProcessResult result = run(script, text, side);
        if (shows_fault(&result))
            return left_out(arena_printf(arena, "the program also fails with %s, which is sound",
                                         side_title(arena, side)));
        if (process_succeeded(result.end))
            vec_push(arena, &passing, side_title(arena, side));
    }
    if (!passing.count)
        return left_out("the program passes with no compiler");
    return (Artifact){text,
                      arena_printf(arena, "fails with %s, and passes with %s", subject->side.name,
                                   strings_join(arena, &passing, ", ")),
                      .output = faulty.out.data};
}

static Artifact search(const Script *script) {
    const Subject *subject = script->subject;
    Arena *arena = subject->arena;
    Text plays = text_new(arena);
    for (int play = 0; play < PLAY_COUNT; play++)
        text_printf(&plays, " %d", play);
    const char *text = compose(script, plays.data);
    ProcessResult faulty = run(script, text, &subject->side);
    if (!faulty.out.length)
        return unbuilt(arena, &faulty, &subject->side);
    const Side *control = &vec_last(&subject->right_sides);
    ProcessResult right = run(script, text, control);
    if (!right.out.length)
        return unbuilt(arena, &right, control);
    int play = choose_play(&faulty, &right);
    if (play >= 0)
        return confirm(script, play);
    return (Artifact){
        .note = arena_printf(arena, "none of %d runs goes wrong with %s and right with %s",
                             PLAY_COUNT, subject->side.name, side_title(arena, control)),
        .wants_other_source = true};
}

static bool can_run_here(const Target *target) {
    struct utsname host;
    return target->arch == ARCH_X86_64 && target->object_format != OBJECT_COFF && !uname(&host) &&
           string_equal(host.sysname, "Linux") && string_equal(host.machine, "x86_64");
}

Artifact script_write(const Subject *subject) {
    Arena *arena = subject->arena;
    if (subject->finding.kind != FINDING_UNSOUND)
        return left_out("the compiler gives no valid code to run");
    Diagnostics unwanted = diag_new(arena);
    CompileOptions options;
    if (!plan_options_for_reading(arena, subject->plan, &subject->job, &unwanted, &options))
        return left_out("the flags cannot be read");
    if (!can_run_here(&options.target))
        return left_out(
            arena_printf(arena, "code for %s cannot run on this machine", options.target.triple));
    if (subject->job.dialect != FLAGS_OF_CC1)
        return left_out("the fault needs flags of clang's driver");
    if (!subject->right_sides.count)
        return left_out("there is no right compiler to check it with");

    Script script = {subject, subject->job, flags_for_host(arena, &subject->flags),
                     arena_printf(arena, "-O%u", options.opt_level), text_new(arena)};
    script.job.flags = flags_for_host(arena, &subject->job.flags);
    ParsedSource source = {compile_tree(arena, &options, &unwanted), &options};
    const char *obstacle = source.unit ? declarations_write(source, &script.declarations)
                                       : "the declarations cannot be read";
    return obstacle ? left_out(obstacle) : search(&script);
}
