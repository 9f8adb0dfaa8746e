// A variable that is used before it is defined at another IR type uses up one of the numbers that
// tell the module's names apart.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -emit-llvm -o - %s | FileCheck %s

extern union Word { char byte; int whole; } word;
int whole(void) { return word.whole; }
union Word word = {1};

// CHECK: @.str = {{.*}}c"first\00"
// CHECK: @.str.2 = {{.*}}c"second\00"
const char *first(void) { return "first"; }
const char *second(void) { return "second"; }
