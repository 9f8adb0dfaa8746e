// No object pointer folds under __builtin_constant_p, not even nil; a null C pointer does.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: define{{.*}} @object(
// CHECK: call i1 @llvm.is.constant.p0(ptr null)
int object(void) { return __builtin_constant_p((id)0); }

// CHECK-LABEL: define{{.*}} @pointer(
// CHECK: ret i32 1
int pointer(void) { return __builtin_constant_p((char *)0); }
