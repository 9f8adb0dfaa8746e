// A plain struct is copied by its trivial constructor and assignment. Its padding is left alone.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++11 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++17 -emit-llvm -o - %s | FileCheck %s

struct Mixed { char tag; long value; };
Mixed make();
void take(Mixed);

// CHECK: @fixed = global %struct.Mixed { i8 1, i64 2 }
Mixed fixed = {1, 2};

// CHECK-LABEL: @_Z4listi(
// CHECK-NOT: memset
// CHECK:     sext i32 {{.*}} to i64
void list(int value) { take({1, value}); }

// CHECK-LABEL: @_Z6copiesP5Mixed(
// CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 8 {{%.*}}, ptr align 8 %ref.tmp, i64 16,
// CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 8 %agg.tmp,
void copies(Mixed *target) {
    *target = make();
    take(*target);
}
