// A bit-field ivar is reached through just the bytes that it touches.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple armv7-apple-ios9 -fobjc-runtime=ios-9 \
// RUN:   -emit-llvm -o - %s | FileCheck %s

__attribute__((objc_root_class))
@interface Flags {
@public
    unsigned low : 6;
    int straddling : 5;
    unsigned : 0;
    _Bool flag : 1;
}
@end

// CHECK: c"b5\00"
@implementation Flags
@end

// CHECK-LABEL: define i32 @read(
// CHECK: %bf.load = load i16, ptr %add.ptr, align 1
// CHECK-NEXT: %bf.shl = shl i16 %bf.load, 5
// CHECK-NEXT: %bf.ashr = ashr i16 %bf.shl, 11
int read(Flags *flags) { return flags->straddling; }

// CHECK-LABEL: define void @write(
// CHECK: %add.ptr = getelementptr inbounds i8, ptr %0, i{{32|64}} {{[24]}}
// CHECK: store i8 %bf.set, ptr %add.ptr, align 1
void write(Flags *flags) { flags->flag = 1; }
