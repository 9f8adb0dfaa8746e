// `va_arg` copies an array out of the arguments, like a struct.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -w -target-abi darwinpcs -emit-llvm -o - %s | FileCheck %s

void take(float *);

// CHECK:      %argp.next = getelementptr inbounds i8, ptr %argp.cur, i64 8
// CHECK:      call void @llvm.memcpy.p0.p0.i64(ptr align 4 %tmp, ptr align 8 %argp.cur, i64 8,
// CHECK-NEXT: %arraydecay = getelementptr inbounds [2 x float], ptr %tmp
void first(int count, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, count);
    take((float *)__builtin_va_arg(list, float[2]));
}
