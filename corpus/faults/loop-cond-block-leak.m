// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm %s -o - | FileCheck %s
// FAULTY-WITH: 13 14 15 16 19 22
// Correct: each evaluation of the condition releases the capture it retained.
// Observed: do: retain on every pass, one release in do.end; for: no release on the edge to for.end.

void use(id);
int again(void (^)(void));
void test(id x) { do {} while (again(^{ use(x); })); }
void test_for(id x) { for (; again(^{ use(x); });) {} }

// CHECK: do.cond:
// CHECK: call ptr @llvm.objc.retain(
// CHECK-NOT: @llvm.objc.
// CHECK: do.end:
// CHECK-NEXT: call void @llvm.objc.storeStrong(ptr %block.captured, ptr null)
