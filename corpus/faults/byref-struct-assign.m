// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm %s -o - | FileCheck %s
// FAULTY-WITH: 13 14 15 16 19 22
// Correct: the assignment releases the old field and takes ownership of the new one.
// Observed: llvm.memcpy into %s, then the destructor runs on both the temporary and %s.

typedef struct { id item; } Slot;
Slot make_slot(void);
void test(void) {
  __block Slot s = make_slot();
  s = make_slot();
}

// CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 8 %s, ptr align 8 %agg.tmp.ensured,
// CHECK-NEXT: call void @__destructor_8_s0(ptr %agg.tmp.ensured)
// CHECK-NEXT: call void @__destructor_8_s0(ptr %s)
