// A C++ function must return its result, and must make progress unless it spins on purpose.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -w -emit-llvm -o - %s | FileCheck %s

void work();

// CHECK:      mustprogress
// CHECK-NEXT: define noundef i32 @_Z9falls_offv(
// CHECK:      call void @llvm.trap()
// CHECK-NEXT: unreachable
int falls_off() { work(); }

// CHECK:     mustprogress
// CHECK:     define void @_Z7endlessv(
// CHECK:     !llvm.loop
// CHECK-NOT: mustprogress
// CHECK:     define void @_Z5spinsv(
void endless() { while (true) work(); }
void spins() { while (true) {} }
