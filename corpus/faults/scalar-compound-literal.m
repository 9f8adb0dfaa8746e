// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm %s -o - | FileCheck %s
// FAULTY-WITH: 13 14 15 16 19 22
// Correct: the literal is initialised with a retain (or initWeak).
// Observed: plain store into %.compoundliteral, later storeStrong(null) or loadWeakRetained and destroyWeak.

void use(id);
void test(id x) { use((__strong id){ x }); }
void test_weak(id x) { use((__weak id){ x }); }

// CHECK: [[X:%.*]] = load ptr, ptr %x.addr
// CHECK-NEXT: store ptr [[X]], ptr %.compoundliteral
// CHECK: call void @llvm.objc.storeStrong(ptr %.compoundliteral, ptr null)
