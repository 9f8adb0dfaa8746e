// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm -Os %s -o - | FileCheck %s
// FAULTY-WITH: none
// Correct: retains and releases balance.
// Reported: https://github.com/lionheart/openradar-mirror/issues/5670

id mk(void) __attribute__((ns_returns_retained));
id get(void);
void use(id);
int no(void);
void test(void) {
  id a = get(), b = get(), p = a, q = b;
  for (int i = 0; i < 2 + no(); i++) { use(p); use(q); id t = p; p = q; q = t; }
}

// CHECK-COUNT-2: call ptr @get() {{.*}}"clang.arc.attachedcall"
// CHECK-COUNT-2: call void @use(
