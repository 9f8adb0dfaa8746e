// A use knows only the declarations before it. A function that is first used without a prototype
// moves to where it is defined.
// RUN: %clang_cc1 -triple arm64-apple-macosx11 -w -emit-llvm -o - %s | FileCheck %s

void rare(void);
void vague();

// CHECK-LABEL: define void @before()
// CHECK: call void @rare(){{$}}
// CHECK-NEXT: call void @vague()
void before(void) {
    rare();
    vague();
}

__attribute__((cold)) void rare(void);

// CHECK-LABEL: define void @after()
// CHECK: call void @rare() [[COLD:#[0-9]+]]
void after(void) { rare(); }

// CHECK-LABEL: define void @vague()
// CHECK: attributes [[COLD]] = { cold }
void vague() {}
