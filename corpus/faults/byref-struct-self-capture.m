// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm %s -o - | FileCheck %s
// FAULTY-WITH: 13 14 15 16 19 22
// Correct: the fields are stored in the variable, reached through the forwarding pointer.
// Observed: %first and %second are GEPs 0 and 1 of the byref header (isa, forwarding), not of the Pair.
// Reported: https://github.com/llvm/llvm-project/pull/89475

id make(void) __attribute__((ns_returns_retained));
id remember(void (^)(void)) __attribute__((ns_returns_retained)); // copies the block
void use(id);
typedef struct { id first, second; } Pair;
void test(void) {
  __block Pair p = { remember(^{ use(p.second); }), make() };
  use(p.second);
}

// CHECK: %first = getelementptr inbounds nuw %struct.__block_byref_p, ptr %p, i32 0, i32 0
// CHECK: %second = getelementptr inbounds nuw %struct.__block_byref_p, ptr %p, i32 0, i32 1
