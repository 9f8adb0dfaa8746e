// When optimising, the element has lifetime markers, and a +0 collection an attached call.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -O1 -disable-llvm-passes -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -O1 -disable-llvm-passes -emit-llvm %s -o - | FileCheck %s

id contents(void);
void use(id);
void test(void) {
  for (id item in contents())
    use(item);
}

// CHECK: call void @llvm.lifetime.start.p0(ptr %item)
// CHECK: [[BAG:%.*]] = call ptr @contents() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
// CHECK-NEXT: call void (...) @llvm.objc.clang.arc.noop.use(ptr [[BAG]])
// CHECK: store ptr %{{[0-9]+}}, ptr %item, align 8, !tbaa
// CHECK: call void @llvm.objc.release(ptr [[BAG]])
// CHECK-NEXT: call void @llvm.lifetime.end.p0(ptr %item)
