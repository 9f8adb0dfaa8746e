// An array and a literal are known to lie apart, except that one may begin where the other ends.
// Adding const for the comparison does not hide that.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -emit-llvm -o - %s | FileCheck %s

void act();
char buffer[3];
const char word[] = "word";

// CHECK-LABEL: define {{.*}}@_Z5apartv(
// CHECK-NEXT: entry:
// CHECK-NEXT: ret void
void apart() {
    if (&word[0] == @encode(int))
        act();
}

// CHECK-LABEL: define {{.*}}@_Z9adjoiningv(
// CHECK: icmp eq ptr getelementptr {{.*}}@buffer
void adjoining() {
    if (buffer + 3 == @encode(int))
        act();
}

// CHECK-LABEL: define {{.*}}@_Z6sharedv(
// CHECK-NOT: call
// CHECK: ret void
void shared() {
    if (&word[0] == __func__ ?: 0)
        act();
}
