// A constant pointer is converted by indexing where that reaches the type, or else by a bitcast.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

struct Pair { int first; long second; } pair;
void take(const char *, int *, void *);
void test(void) {
  take("text", (int *)&pair, &pair.second);
}

// CHECK: call void @take(i8* getelementptr inbounds ([5 x i8], [5 x i8]* @.str, i32 0, i32 0),
// CHECK-SAME: i32* getelementptr inbounds (%struct.Pair, %struct.Pair* @pair, i32 0, i32 0),
// CHECK-SAME: i8* bitcast (i64* getelementptr inbounds (%struct.Pair, %struct.Pair* @pair, i32 0, i32 1) to i8*))
