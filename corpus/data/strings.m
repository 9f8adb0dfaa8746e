// Equal strings share a global, whatever first asked for it. An array is cut or padded to fit.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

// CHECK: @.str = private unnamed_addr constant [3 x i8] c"ab\00", align 1
// CHECK: @first = global ptr @.str
// CHECK: @tail = global ptr getelementptr (i8, ptr @.str, i64 1)
const char *first = "ab", *tail = "ab" + 1;

// CHECK: @exact = global [2 x i8] c"ab"
// CHECK: @roomy = global [5 x i8] c"a\00b\00\00"
char exact[2] = "ab", roomy[5] = {"a\0b"};

// CHECK: constant [3 x i16] [i16 -10179, i16 -8704, i16 0], align 2
// CHECK: constant [2 x i32] [i32 128512, i32 0], align 4
const void *utf16 = u"\U0001F600", *utf32 = U"\U0001F600";

// CHECK: @encoded = global [3 x i8] c"^i\00"
char encoded[] = @encode(int *);

// CHECK: @__func__.name = private unnamed_addr constant [5 x i8] c"name\00"
// CHECK: @__func__.__name_block_invoke = {{.*}} c"name_block_invoke\00"
// CHECK: call void @show(ptr noundef @__func__.name, ptr noundef @__func__.name)
void show(const char *, const char *);
void name(void) {
    show(__func__, "name");
    ^{ show(__func__, 0); }();
}
