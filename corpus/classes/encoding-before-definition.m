// An encoding lists the fields of a struct only if its definition has been seen.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fblocks -emit-llvm -o - %s | FileCheck %s

struct Late;
void use(id);

// CHECK: c"v16@?0^{Late=}8\00"
void before(void) { use(^(struct Late *late) {}); }

struct Late { int count; };

// CHECK: c"v16@?0^{Late=i}8\00"
void after(void) { use(^(struct Late *late) {}); }
