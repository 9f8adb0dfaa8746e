// A function whose signature has an incomplete type is declared without one.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -w -emit-llvm -o - %s | FileCheck %s

struct Opaque produce(void);
__attribute__((weak, cold)) void accept(int, enum Later);

// CHECK: declare void @produce(){{$}}
// CHECK: declare extern_weak void @accept(){{$}}
void *addresses[] = {produce, accept};
