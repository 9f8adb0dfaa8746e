/* No command writes its result over a source or over anything that it reads. */
#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "echo 'int one(void) { return 1; }' > a.m\n"
    "printf '#include \"table\"\\nvoid f(id x) { (void)(__strong id){x}; }\\n' > b.m\n"
    "echo 'extern int row;' > table\n"
    "echo '// RUN: true' > t.m\n"
    "database() { echo -DX > flags; printf '[{\"directory\": \"%s\", \"file\": \"a.m\", "
    "\"command\": \"clang @flags a.m\"}]' \"$PWD\" > compile_commands.json; }\n"
    "spares() { file=$1; shift; cp \"$file\" saved; status=0; arcrepro \"$@\" || status=$?\n"
    "    cmp \"$file\" saved || exit 9; return $status; }\n";

// clang-format off
static const Scenario scenarios[] = {
    {"a glob after -o", "rm t.m; spares a.m lower -o *.m", 2, NULL, "writing a.m would overwrite a source"},
    {"the same for explain", "spares a.m explain -o a.m b.m", 2, NULL, "would overwrite a source"},
    {"for reduce", "spares a.m reduce -o a.m b.m --with clang", 2, NULL, "would overwrite a source"},
    {"for cc1", "spares a.m cc1 -emit-llvm -o a.m t.m", 1, NULL, "would overwrite a source"},
    {"and for a baseline", "spares a.m verify --update-baseline --baseline a.m b.m", 2, NULL, "a.m"},
    {"a symbolic link to a source", "ln -s a.m out.ll; spares a.m lower b.m -o out.ll", 2, NULL, "would overwrite a source"},
    {"a hard link to the input", "ln a.m out.ll; spares out.ll lower a.m -o out.ll", 2, NULL, "would overwrite a source, a.m"},
    {"an input that is read as stdin", "cp a.m text; spares text lower - -o text < text", 2, NULL, "read as stdin"},
    {"a header, whatever its name", "spares table lower b.m -o table", 2, NULL, "would overwrite a header"},
    {"one that another compiler reads", "spares table lower b.m --with clang -o table", 2, NULL, "would overwrite a header"},
    {"one that a flag includes", "spares table cc1 -emit-llvm -include table a.m -o table", 1, NULL, "would overwrite a header"},
    {"one that stdin includes", "echo '#include \"table\"' | spares table cc1 -x c -emit-llvm - -o table", 1, NULL, "would overwrite a header"},
    {"one behind a link in the output folder", "mkdir ir; ln table ir/a.ll; spares ir/a.ll lower a.m b.m -o ir", 2, NULL, "would overwrite a header"},
    {"a file that is embedded", "cp table 'a $#b'; printf 'char c[] = {\\n#embed \"a $#b\"\\n};' > e.m\n"
     "spares 'a $#b' lower e.m -o 'a $#b' -- -std=c23", 2, NULL, "would overwrite a header"},
    {"the driver's configuration", "echo -DX > setup; spares setup lower a.m -o setup -- --config ./setup", 2, NULL, "would overwrite an input"},
    {"a file that it includes", "mkdir c; echo @more > c/setup; echo -DX > c/more; spares c/more lower a.m -o c/more -- --config=c/setup",
     2, NULL, "would overwrite an input"},
    {"explain's header", "spares table explain b.m -o table", 2, NULL, "would overwrite a header"},
    {"reduce's header", "spares table reduce b.m --with clang -o table", 2, NULL, "would overwrite a header"},
    {"reduce's test", "printf '#!/bin/sh\\n' > judge; chmod +x judge; spares judge reduce a.m --with clang --test ./judge -o judge",
     2, NULL, "would overwrite an input"},
    {"a response file within another", "echo -DX > inner; echo @inner > outer; spares inner lower a.m -o inner -- @outer", 2, NULL, "would overwrite an input"},
    {"cc1's", "echo -emit-llvm > flags; spares flags cc1 @flags a.m -o flags", 1, NULL, "would overwrite an input"},
    {"the database", "database; spares compile_commands.json lower -p . a.m -o compile_commands.json", 2, NULL, "would overwrite an input"},
    {"its response file", "database; spares flags explain -p . a.m -o flags", 2, NULL, "would overwrite an input"},
    {"the IR that verify reads", "arcrepro lower a.m -o a.ll; spares a.ll verify a.ll --update-baseline --baseline a.ll", 2, NULL, "a.ll"},
    {"what a test may read", "spares table check t.m --junit table", 2, NULL, "something other than a report"},
    {"a read-only file", "echo old > a.ll; chmod a-w a.ll; spares a.ll lower a.m -o a.ll", 2, NULL, "Permission denied"},
    {"earlier results are replaced",
     "for i in 1 2; do arcrepro lower a.m -o a.s; arcrepro explain b.m -o notes; arcrepro check t.m --junit report > log\n"
     "    arcrepro reduce b.m --with clang -o small.m; done; head -1 small.m", 0, "from b.m", NULL},
    {"but not another file's finding", "arcrepro reduce b.m --with clang -o small.m; cp b.m c.m; spares small.m reduce c.m --with clang -o small.m",
     2, NULL, "would overwrite a source"},
};
// clang-format on

START_TEST(scenario) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(overwrite) {
    tcase_add_loop_test(tests, scenario, 0, COUNT(scenarios));
}
