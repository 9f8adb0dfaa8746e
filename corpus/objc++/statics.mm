// Static variables have mangled names, and a constant needs no capture.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

void later(void (^)());

// CHECK: @_ZZ5countvE5calls = internal global i32 0
// CHECK: @_ZZ5countvE5calls_0 = internal global i32 0
// CHECK: @_ZL5total = internal global i32 0
static int total;

// CHECK-LABEL: define internal void @___Z5countv_block_invoke(
// CHECK-NOT: captured-const
// CHECK:     store i32 3, ptr @_ZL5total
void count() {
    static int calls;
    { static int calls; }
    const int step = *"\3";
    later(^{ total = step; });
}
