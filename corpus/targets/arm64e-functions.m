// A function's address is signed wherever it becomes a value, and a call through one authenticates it.
// RUN: %clang_cc1 -triple arm64e-apple-ios17 -fobjc-arc -fptrauth-calls -fptrauth-returns \
// RUN:   -emit-llvm -o - %s | FileCheck %s

id make(void);

// CHECK: @maker = global ptr ptrauth (ptr @make, i32 0)
id (*maker)(void) = make;

// CHECK-LABEL: define void @calls(
// CHECK: call ptr @make(){{$}}
// CHECK: call ptr ptrauth (ptr @make, i32 0)() [ "ptrauth"(i32 0, i64 0) ]
// CHECK: call ptr %{{[0-9]+}}() [ "ptrauth"(i32 0, i64 0) ]
// CHECK: store ptr ptrauth (ptr @make, i32 0), ptr @maker
void calls(void) {
    make();
    (*make)();
    maker();
    maker = &make;
}

// CHECK: attributes #0 = { {{.*}}"ptrauth-calls" "ptrauth-returns"
