// `longjmp` is known not to return only when it takes a `jmp_buf`. The name alone says that `setjmp`
// returns twice.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -w -fno-builtin-setjmp -emit-llvm -o - %s | FileCheck %s

void siglongjmp(void *, int);
typedef int jmp_buf[4];
void longjmp(jmp_buf, int);
int setjmp(jmp_buf);

// CHECK-LABEL: @test(
// CHECK:      call void @siglongjmp(
// CHECK:      call void @longjmp(
// CHECK-NEXT: unreachable
// CHECK:      declare i32 @setjmp(ptr noundef) [[TWICE:#[0-9]+]]
// CHECK:      attributes [[TWICE]] = { returns_twice
void test(jmp_buf place) {
    setjmp(place);
    siglongjmp(place, 1);
    longjmp(place, 1);
}
