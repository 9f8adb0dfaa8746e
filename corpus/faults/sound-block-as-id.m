// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm -O2 %s -o - | FileCheck %s
// FAULTY-WITH: none
// Correct: each retainBlock result is released.
// Reported: https://github.com/lionheart/openradar-mirror/issues/5264 https://github.com/lionheart/openradar-mirror/issues/4942

id mk(void) __attribute__((ns_returns_retained));
id get(void);
void use(id);
void test(void) {
  id x = mk();
  void (^b)(void) = ^{ use(x); };
  void (^c)(void) = (id)b;
  c();
  id d = b;
  use(d);
}

// CHECK: call ptr @llvm.objc.retainBlock(
// CHECK: call void @use(
// CHECK: call void @llvm.objc.release(
