// A comparison of addresses folds only if the linker cannot change its outcome.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -w -emit-llvm -o - %s | FileCheck %s

void taken(void);
extern struct Unknown one, other;
extern int open[], second[];
int four[4];

// CHECK-LABEL: @equal_encodings(
// CHECK: br i1 true
void equal_encodings(void) { if (@encode(short) == @encode(short)) taken(); }

// CHECK-LABEL: @encoding_as_suffix(
// CHECK: icmp eq ptr
void encoding_as_suffix(void) { if (@encode(int *) + 1 == "i") taken(); }

// CHECK-LABEL: @different_encodings(
// CHECK-NEXT: entry:
// CHECK-NEXT: ret void
void different_encodings(void) { if (@encode(short) == @encode(id)) taken(); }

// CHECK-LABEL: @incomplete_structs(
// CHECK-NEXT: entry:
// CHECK-NEXT: ret void
void incomplete_structs(void) { if (&one == &other) taken(); }

// CHECK-LABEL: @arrays_that_may_be_empty(
// CHECK: icmp eq ptr
void arrays_that_may_be_empty(void) { if (open + 1 == second) taken(); }

// CHECK-LABEL: @requalified_arm(
// CHECK: call i32 @strcmp(
void requalified_arm(const char *other) { if (__builtin_strcmp(1 ? "a" : other, "a")) taken(); }

// CHECK-LABEL: @beyond_the_end(
// CHECK: icmp ugt ptr
void beyond_the_end(void) { if (four + 5 > four) taken(); }
