// What later releases added is absent: external retention, destroying a literal, NAME.inline.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

void use(id);

// CHECK-LABEL: @external(
// CHECK: call void @objc_storeStrong(i8** %{{.*}}, i8* null)
__attribute__((objc_externally_retained)) void external(id object) {}

// CHECK-LABEL: @literal(
// CHECK: call void @use(
// CHECK-NEXT: ret void
void literal(__unsafe_unretained id object) { use((__strong id){object}); }

extern inline __attribute__((always_inline, gnu_inline)) unsigned long strlen(const char *text) {
  return __builtin_strlen(text);
}

// CHECK-LABEL: @length(
// CHECK: call i64 @strlen(
unsigned long length(const char *text) { return strlen(text); }
