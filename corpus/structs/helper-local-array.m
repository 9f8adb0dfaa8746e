// A local array of such structs is initialised by a loop in the function itself.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

typedef struct {
    id object;
} Box;

// CHECK-LABEL: define void @fixed(
// CHECK:         [[END:%.*]] = getelementptr inbounds i8, ptr %boxes, i64 24
// CHECK:         %done = icmp eq ptr %addr.cur, [[END]]
// CHECK:         call void @__default_constructor_8_s0(ptr %addr.cur)
void fixed(void) {
    Box boxes[3];
}

// CHECK-LABEL: define void @variable(
// CHECK:         [[SIZE:%.*]] = mul nuw i64 8, %
// CHECK-NEXT:    getelementptr inbounds i8, ptr %vla, i64 [[SIZE]]
void variable(int count) {
    Box boxes[count];
}
