// Two faults beside statement expressions: a late retain, and stores into a byref header.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

struct Holder { __unsafe_unretained id held; } hold(id);
id get(void);
int count(void);

// CHECK-LABEL: @late(
// CHECK: call void @objc_release(
// CHECK-NEXT: call i8* @objc_retain(
id late(void) { return ({ hold(get()).held; }); }

// CHECK-LABEL: @misplaced(
// CHECK: getelementptr inbounds %struct.__block_byref_four, {{.*}}, i32 0, i32 3
// CHECK: bitcast i32* %{{.*}} to i64*
// CHECK: store i64 4, i64* %{{.*}}, align 8
void misplaced(void) { __block struct { long a, b, c, d; } four = {({ {} count(); }), 2, 3, 4}; }
