// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm %s -o - | FileCheck %s
// FAULTY-WITH: none
// Correct: each temporary is destroyed once.
// Reported: https://github.com/swiftlang/llvm-project/pull/2034

id mk(void) __attribute__((ns_returns_retained));
id get(void);
void use(id);
int yes(void);
typedef struct { id item; } Slot;
static Slot slot(void) { Slot s = { mk() }; return s; }
void test(void) {
  Slot a = slot(), b;
  use((b = a).item);
  use((yes() ? slot() : a).item);
}

// CHECK: call void @__copy_assignment_8_8_s0(ptr %b, ptr %a)
// CHECK: call void @__destructor_8_s0(ptr %b)
// CHECK-NEXT: call void @__destructor_8_s0(ptr %a)
