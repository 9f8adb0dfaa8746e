// With -fblocks-runtime-optional, the runtime's symbols are weak imports.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -fblocks-runtime-optional -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK: @_NSConcreteStackBlock = extern_weak global ptr
// CHECK: declare extern_weak void @_Block_object_assign(
// CHECK: declare extern_weak void @_Block_object_dispose(

void take(id (^)(void));

void run(id object) {
    take(^{ return object; });
}
