// When optimising, accesses are tagged with their type and their path within a struct.
// RUN: %clang_cc1 -triple arm64-apple-ios13 -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s

struct Inner { short count; float *values; };
struct Outer { unsigned id; struct Inner inner; union { int i; float f; } either; };

void store(struct Outer *outer, struct Inner *inner) {
    // CHECK: store i16 1, ptr %count, align 8, !tbaa [[COUNT:![0-9]+]]
    outer->inner.count = 1;
    // CHECK: store i32 2, ptr %either, align 8, !tbaa [[ANYTHING:![0-9]+]]
    outer->either.i = 2;
    // CHECK: call void @llvm.memcpy{{.*}} !tbaa.struct [[PARTS:![0-9]+]]
    *inner = outer->inner;
}

// CHECK: [[CHAR:![0-9]+]] = !{!"omnipotent char",
// CHECK: !{!"p1 _ZTS5Outer",
// CHECK: [[COUNT]] = !{[[OUTER:![0-9]+]], [[SHORT:![0-9]+]], i64 8}
// CHECK: [[OUTER]] = !{!"Outer",
// CHECK: [[SHORT]] = !{!"short", [[CHAR]], i64 0}
// CHECK: !{!"p1 float",
// CHECK: [[ANYTHING]] = !{[[CHAR]], [[CHAR]], i64 0}
// CHECK: [[PARTS]] = !{i64 0, i64 2, !{{[0-9]+}}, i64 8, i64 8, !{{[0-9]+}}}
