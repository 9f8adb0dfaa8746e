// `flatten` asks for the inlining of a function's own calls, and not those of its blocks.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fblocks -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

void work(void), later(void (^)(void));

// CHECK: call void @later({{.*}}) [[INLINED:#[0-9]+]]
// CHECK: call void @work(){{$}}
// CHECK: attributes [[INLINED]] = { alwaysinline }
__attribute__((flatten)) void test(void) { later(^{ work(); }); }
