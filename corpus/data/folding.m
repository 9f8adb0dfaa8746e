// Reads of const variables fold, unless they are weak or volatile or are defined further down.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s

static const struct { int low : 4, high; } range = {-3, 9};
static const char word[] = "arc";
static id const key = @"key";
__attribute__((weak)) const int replaceable = 1;
extern const int later;

// CHECK: @derived = global [3 x i64] [i64 6, i64 114, i64 3]
long derived[] = {range.low + range.high, word[1], __builtin_strlen(word)};

void use(id, int, int, int);

// CHECK-LABEL: @reads(
// CHECK:      [[WEAK:%.*]] = load i32, ptr @replaceable
// CHECK-NEXT: [[LATER:%.*]] = load i32, ptr @later
// CHECK-NEXT: call void @use(ptr noundef @_unnamed_cfstring_, i32 noundef 9, i32 noundef [[WEAK]], i32 noundef [[LATER]])
void reads(void) { use(key, range.high, replaceable, later); }

const int later = 2;

// Overflow keeps a condition from folding.
// CHECK-LABEL: @conditions(
// CHECK-NOT: i32 noundef 1,
// CHECK:     br i1 true
void conditions(void) {
    if (word[3])
        use(0, 1, 0, 0);
    if (2147483647 + 1)
        use(0, 2, 0, 0);
}
