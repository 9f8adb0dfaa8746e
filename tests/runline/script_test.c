#include "harness.h"
#include "runline/script.h"

#include <string.h>

/* Shows each word in brackets, with a star after a glob. */
static void show_command(const SimpleCommand *command, Text *out) {
    static const char *const arrows[] = {"<", ">", ">>", ">&"};
    for (size_t i = 0; i < command->words.count; i++)
        text_printf(out, "[%s]%s", command->words.items[i].text,
                    command->words.items[i].pattern ? "*" : "");
    for (size_t i = 0; i < command->redirects.count; i++) {
        const Redirect *redirect = &command->redirects.items[i];
        text_printf(out, " %d%s", redirect->stream, arrows[redirect->kind]);
        if (redirect->kind == REDIRECT_COPY)
            text_printf(out, "%d", redirect->copied_stream);
        else
            text_append(out, redirect->file.text);
    }
}

static void show_line(const CommandLine *line, Text *out) {
    static const char *const joints[] = {";", "&&", "||"};
    for (size_t i = 0; i < line->count; i++)
        for (size_t j = 0; j < line->items[i].commands.count; j++) {
            text_append(out, j ? "|" : i ? joints[line->items[i].condition] : "");
            show_command(&line->items[i].commands.items[j], out);
        }
}

static const char *show_script(Arena *arena, const char *path, const char *source) {
    ScriptRequest request = {.name = "t.m",
                             .path = path,
                             .source = source,
                             .length = strlen(source),
                             .temporary_path = "/scratch/t.m.tmp"};
    strings_append(arena, &request.features, (const char *[]){"yes", "target=x86_64-linux"}, 2);
    vec_push(arena, &request.substitutions, (Substitution){"%suite", "tool %s"});
    Diagnostics diags = diag_new(arena);
    TestScript script;
    if (!script_read(arena, &request, &diags, &script))
        return arena_printf(arena, "%u: %s", diags.list.items[0].loc.line,
                            diags.list.items[0].message);
    if (script.skip_reason)
        return script.skip_reason;
    Text out = text_new(arena);
    text_append(&out, script.expected_to_fail ? "xfail" : "");
    for (size_t i = 0; i < script.run_lines.count; i++) {
        text_append(&out, i ? "\n" : "");
        show_line(&script.run_lines.items[i].line, &out);
    }
    return out.data;
}

// clang-format off
static const struct {
    const char *rule, *source, *want;
} cases[] = {
    {"any comment style", "// RUN: a\n; RUN: b\nRUN:c", "[a]\n[b]\n[c]"},
    {"CRLF and a BOM", "\xef\xbb\xbf// RUN: a \\\r\n// RUN: b\r\n", "[a][b]"},
    {"a continuation may skip lines", "RUN: a\\\ntext\nRUN: b", "[a][b]"},
    {"a continuation must come", "\nRUN: a \\\n", "2: this line ends in '\\', but no 'RUN:' line continues it"},
    {"END. ends the directives", "RUN: a\n// END.\nRUN: b", "[a]"},
    {"but only at the end of a line", "END. x\nRUN: b", "[b]"},
    {"the first keyword of a line counts", "RUN: echo XFAIL: x", "[echo][XFAIL:][x]"},

    {"quotes", "RUN: a 'b c'\"d\" '' \\|", "[a][b cd][][|]"},
    {"backslashes in quotes", "RUN: \"a\\\"\\\\\\n\" 'b\\'", "[a\"\\\\n][b\\]"},
    {"no variables or comments", "RUN: $a #b (c) `d`", "[$a][#b][(c)][`d`]"},
    {"globs are unquoted", "RUN: a* 'b*' c? [d]", "[a*]*[b*][c?]*[[d]]"},
    {"operators need no spaces", "RUN: a|b&&c||d;e", "[a]|[b]&&[c]||[d];[e]"},
    {"redirections", "RUN: a <i >o b 2>>e 2>&1", "[a][b] 0<i 1>o 2>>e 2>&1"},
    {"both streams", "RUN: a &>x; a >& y", "[a] 1>x 2>&1;[a] 1>y 2>&1"},
    {"a digit in a word is no stream", "RUN: a2>o", "[a2] 1>o"},
    {"an open quote", "RUN: a 'b", "1: a quote is not closed"},
    {"a pipe to nothing", "RUN: a |", "1: expected a command at the end of the line"},
    {"a redirection to nothing", "RUN: a > | b", "1: expected a file after '>'"},
    {"no background", "RUN: a &", "1: a command cannot be run in the background with '&'"},

    {"paths", "RUN: %s %S %p %t-1 %/s %:s", "[/d/t.m][/d][/d][/scratch/t.m.tmp-1][/d/t.m][d/t.m]"},
    {"names", "RUN: %{s:basename} %basename_t %{t:stem}", "[t.m][t.m][t.m]"},
    {"percent signs", "RUN: %%s %%%s %x", "[%s][%/d/t.m][%x]"},
    {"each line has its own number", "\nRUN: %(line) %(line+2) \\\nRUN: %(line-1)", "[2][4][2]"},
    {"a suite's own come first", "RUN: %suite", "[tool][/d/t.m]"},
    {"%if", "RUN: a %if yes %{b%} %else %{c%} %if no %{d%} %else %{e %if !no %{f%}%}", "[a][b][e][f]"},
    {"an open %if", "RUN: %if yes %{a", "1: expected '%}' to close a branch of '%if'"},
    {"DEFINE expands when used",
     "DEFINE: %{a} = 1\nDEFINE: %{b} = x %{a} %%s\nRUN: %{b}\nREDEFINE: %{a} = 2\nRUN: %{b}",
     "[x][1][%s]\n[x][2][%s]"},
    {"in one pass", "DEFINE: %{b} = %{a}\nDEFINE: %{a} = 1\nRUN: %{b}", "[%{a}]"},
    {"DEFINE once", "DEFINE: %{a} =\nDEFINE: %{a} = 1", "2: '%{a}' is already defined; use REDEFINE"},
    {"REDEFINE after", "REDEFINE: %{a} = 1", "1: '%{a}' is not defined yet; use DEFINE"},
    {"a name has braces", "DEFINE: %a = 1", "1: '%a' is not a name of the form '%{name}'"},

    {"REQUIRES needs all", "REQUIRES: yes, no\nRUN: a", "requires no"},
    {"&& binds before ||", "REQUIRES: yes || no && no, !(yes && no), true\nRUN: a", "[a]"},
    {"UNSUPPORTED needs one", "UNSUPPORTED: no, yes\nRUN: a", "unsupported with yes"},
    {"a regex spans the feature", "XFAIL: target=x86_{{\\d+}}-{{.*}}\nUNSUPPORTED: {{x86}}", "xfail"},
    {"a dot is a dot", "XFAIL: y.s", ""},
    {"XFAIL everywhere", "XFAIL: *", "xfail"},
    {"a broken condition", "REQUIRES: a ||", "1: expected the name of a feature in the condition 'a ||'"},
    {"a costly regex", "XFAIL: {{a+++++++++++}}", "1: too many repetitions in the condition '{{a+++++++++++}}'"},
    {"stars upon stars", "XFAIL: {{.************}}", "1: too many repetitions in the condition '{{.************}}'"},
    {"a skipped test is not parsed", "RUN: a &\nREQUIRES: no", "requires no"},
};
// clang-format on

START_TEST(reads_scripts) {
    Arena *arena = arena_create();
    const char *got = show_script(arena, "/d/t.m", cases[_i].source);
    ck_assert_msg(string_equal(got, cases[_i].want), "%s: got %s", cases[_i].rule, got);
    arena_destroy(arena);
}
END_TEST

START_TEST(a_path_stays_text_whatever_it_holds) {
    Arena *arena = arena_create();
    for (int byte = 1; byte < 256; byte++) {
        const char *path = arena_printf(arena, "/d/%c %%t%%%%%c41", byte, byte);
        ck_assert_str_eq(show_script(arena, path, "RUN: %s '%s' \"%s\""),
                         arena_printf(arena, "[%s][%s][%s]", path, path, path));
    }
    arena_destroy(arena);
}
END_TEST

START_TEST(runaway_expansion_is_refused) {
    Text source = text_new(arena_create());
    text_printf(&source, "DEFINE: %%{a0} = %0100000d\n", 0);
    for (int i = 0; i < 8; i++)
        text_printf(&source, "DEFINE: %%{a%d} = %%{a%d}%%{a%d}\n", i + 1, i, i);
    text_append(&source, "RUN: %{a8}");
    ck_assert_str_eq(show_script(source.arena, "t.m", source.data),
                     "10: this line expands to over 4 MiB");
    arena_destroy(source.arena);
}
END_TEST

TEST_SUITE(runline) {
    tcase_add_loop_test(tests, reads_scripts, 0, COUNT(cases));
    tcase_add_test(tests, a_path_stays_text_whatever_it_holds);
    tcase_add_test(tests, runaway_expansion_is_refused);
}
