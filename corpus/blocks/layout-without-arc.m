// Without ARC, the objects in a __block struct count as unretained, but not those of a nested one.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fblocks \
// RUN:   -emit-llvm %s -o - | FileCheck %s

typedef struct {
    id direct;
    struct {
        id nested;
    } inner;
} Outer;

// One unretained word, then one strong.
// CHECK: @OBJC_CLASS_NAME_ = {{.*}} c"`0\00"

void take(void (^)(void));

// CHECK: store ptr @OBJC_CLASS_NAME_, ptr %byref.layout
void run(void) {
    __block Outer outer;
    take(^{ outer.direct = 0; });
}
