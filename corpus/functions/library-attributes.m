// The C library's functions have attributes that their declarations do not state.
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-apple-macosx11 -fno-builtin -emit-llvm -o - %s | FileCheck %s --check-prefix=PLAIN

void *calloc(unsigned long, unsigned long);
int toupper(int);
void abort(void);

// CHECK: call ptr @calloc({{.*}}) [[ALLOCATES:#[0-9]+]]
// CHECK: call i32 @toupper({{.*}}) [[PURE:#[0-9]+]]
// CHECK: call void @abort() [[ENDS:#[0-9]+]]
// CHECK-NEXT: unreachable
// PLAIN: call void @abort() [[UNKNOWN:#[0-9]+]]
// PLAIN-NEXT: ret void
void use(int c) {
    calloc(2, 8);
    c = toupper(c);
    abort();
}

// CHECK: attributes [[ALLOCATES]] = { allocsize(0,1) }
// CHECK: attributes [[PURE]] = { nounwind willreturn memory(read) }
// CHECK: attributes [[ENDS]] = { noreturn nounwind }
// PLAIN: attributes [[UNKNOWN]] = { nobuiltin "no-builtins" }
