// A nested struct is spelled out in the helper's name, but handled by a helper of its own.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

typedef struct {
    long id;
    void (^action)(void);
} Inner;

typedef struct {
    id owner;
    Inner inner;
} Outer;

// CHECK-LABEL: define linkonce_odr hidden void @__copy_constructor_8_8_s0_S_t8w8_sb16(
// CHECK:         call void @__copy_constructor_8_8_t0w8_sb8(
// CHECK-LABEL: define linkonce_odr hidden void @__copy_constructor_8_8_t0w8_sb8(
// CHECK:         call ptr @llvm.objc.retainBlock(
void copy(Outer *from) {
    Outer outer = *from;
}
