// The result of a send that nil may skip is retained plainly, after the two paths merge.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

@interface Box
- (id)swap:(id)__attribute__((ns_consumed))item;
@end

// CHECK-LABEL: define{{.*}} @test(
// CHECK-NOT: objc_retainAutoreleasedReturnValue
// CHECK: [[RESULT:%.*]] = phi i8*
// CHECK-NEXT: call i8* @objc_retain(i8* [[RESULT]])
void test(Box *box) { id old = [box swap:0]; }
