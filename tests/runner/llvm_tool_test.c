/* opt and llc in process, against the programs. The dynamic loader notes when one is run. */
#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "export XDG_CACHE_HOME=\"$PWD/.cache\"\n"
    "cat > in.ll <<'END'\n"
    "@total = global i64 0\n"
    "define i64 @add(ptr %from, i64 %n) {\n"
    "  %slot = alloca i64\n"
    "  store i64 %n, ptr %slot\n"
    "  %a = load i64, ptr %slot\n"
    "  %b = load i64, ptr %from\n"
    "  %bits = call i64 @llvm.ctpop.i64(i64 %b)\n"
    "  %sum = add i64 %a, %bits\n"
    "  store i64 %sum, ptr @total\n"
    "  ret i64 %sum\n"
    "}\n"
    "END\n"
    "same() {\n"
    "  tool=$1; shift\n"
    "  echo \"RUN: env LD_DEBUG=files LD_DEBUG_OUTPUT=%S/ran $tool $* < %S/in.ll > %t\" > t.test\n"
    "  echo \"RUN: nice $tool $* < %S/in.ll | cmp - %t\" >> t.test\n"
    "  arcrepro check t.test\n"
    "  if ls | grep -q ^ran; then echo by the program; else echo in process; fi\n"
    "}\n";

#define IN_PROCESS 0, "in process", NULL
#define BY_THE_PROGRAM 0, "by the program", NULL

// clang-format off
static const Scenario scenarios[] = {
    {"no target", "same opt -S -passes=instcombine", IN_PROCESS},
    {"the target's layout gives the alignments", "same opt -S --mtriple i686-pc-win32", IN_PROCESS},
    {"a whole pipeline for a processor", "same opt -S -O2 -mtriple=x86_64-- -mcpu=haswell -mattr=-avx2", IN_PROCESS},
    {"alias analyses", "same opt -S -aa-pipeline=basic-aa,objc-arc-aa -p gvn -verify-each", IN_PROCESS},
    {"opt keeps a module's layout", "sed -i '1i target datalayout = \"e-i64:16\"' in.ll; same opt -S -mtriple=x86_64--", IN_PROCESS},
    {"llc replaces it", "sed -i '1i target datalayout = \"e-i64:16\"' in.ll; same llc -mtriple=x86_64--", IN_PROCESS},
    {"the module's triple", "sed -i '1i target triple = \"arm64-apple-ios\"' in.ll; same llc -O0", IN_PROCESS},
    {"code generation flags", "same llc -mtriple=i686-linux -relocation-model=pic -mattr=+popcnt -asm-verbose=false", IN_PROCESS},
    {"one of LLVM's global options", "same opt -S -passes=objc-arc -enable-objc-arc-opts=false", BY_THE_PROGRAM},
    {"bitcode", "same opt -passes=instcombine", BY_THE_PROGRAM},
    {"another back end, with stdin already read", "same llc -mtriple=armv7-linux-gnueabi", BY_THE_PROGRAM},
    {"constructors",
     "echo '@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] "
     "[{i32, ptr, ptr} {i32 1, ptr @add, ptr null}]' >> in.ll; same llc -mtriple=x86_64-linux",
     BY_THE_PROGRAM},
};
// clang-format on

START_TEST(output_is_the_programs) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(llvm_tool) {
    tcase_add_loop_test(tests, output_is_the_programs, 0, COUNT(scenarios));
}
