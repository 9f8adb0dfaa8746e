// The mem functions become intrinsics, and so do fortified ones whose size is known to fit.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -emit-llvm -o - %s | FileCheck %s

void *memcpy(void *, const void *, unsigned long);

// CHECK-LABEL: @copy(
void copy(int *to, const char *from, unsigned long size) {
    char buffer[8];
    // CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 4 %{{.*}}, ptr align 1 %{{.*}}, i64 %
    memcpy(to, from, size);
    // CHECK: call void @llvm.memmove.p0.p0.i64({{.*}}, i64 6, i1 false)
    __builtin___memmove_chk(buffer + 2, from, 6, __builtin_object_size(buffer + 2, 0));
    // CHECK: call ptr @__memset_chk({{.*}}, i64 noundef 8)
    __builtin___memset_chk(buffer, 0, size, __builtin_object_size(buffer, 0));
    // CHECK: [[ROOM:%.*]] = call i64 @llvm.objectsize.i64.p0(ptr %{{.*}}, i1 false, i1 true, i1 false)
    // CHECK: call ptr @__memcpy_chk({{.*}}, i64 noundef 4, i64 noundef [[ROOM]])
    __builtin___memcpy_chk(to, from, 4, __builtin_object_size(to, 0));
    // CHECK: alloca i8, i64 %
    to = __builtin_alloca(size);
}
