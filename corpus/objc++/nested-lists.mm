// An item of a list is constructed once, whatever is constructed around the list.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++14 -fobjc-arc -fblocks -O1 -disable-llvm-passes -w -emit-llvm -o - %s | FileCheck %s

struct Light {
    id item;
    Light(id);
    Light(const Light &);
};
struct Rect {
    long x, y, width;
};
template <class T> struct Wrapper {
    T value;
};
@interface Box
@property Light light;
- (Rect)rect;
@end
id get();
void use(id);

// CHECK-LABEL: define {{.*}}@_Z3set
// CHECK-COUNT-1: alloca %struct.Wrapper
// CHECK-NOT: alloca %struct.Wrapper
// CHECK: ret void
void set(Box *box) { box.light = Wrapper<Light>{0}.value; }

// CHECK-LABEL: define {{.*}}@_Z5twicev
// CHECK-COUNT-1: @_ZN5LightC1EP11objc_object
// CHECK-COUNT-1: @_ZN5LightC1ERKS_
void twice() { Wrapper<Light>{(Wrapper<Light>{0}.value)}; }

// Before C++17 a value is copied into a list, which hides its zeros.
// CHECK-LABEL: define {{.*}}@_Z6copiedv
// CHECK: [[VALUE:%.*]] = getelementptr
// CHECK-NEXT: call void @llvm.memset{{.*}} [[VALUE]],
void copied() { Wrapper<Rect>{Rect{}}.value; }

// An elided copy reads the result, so a nil receiver must clear it.
// CHECK-LABEL: define {{.*}}@_Z6choose
// CHECK: msgSend.null-receiver
void choose(Box *box, Rect &other) { box ? [box rect] : other; }

// A lambda that becomes an object is copied to the heap.
// CHECK-LABEL: define {{.*}}@_Z7escapes
// CHECK: @llvm.objc.retainBlock
// CHECK-LABEL: define {{.*}}@"__copy_helper_block
// CHECK: @llvm.memcpy{{.*}}, i64 12,
void escapes(__unsafe_unretained id object, int number) {
    use((id)[=] { object, number; });
}

// An odd statement in a lambda counts as a capture of the variable that it initialises.
// CHECK-LABEL: define {{.*}}@_Z3oddv
// CHECK: @llvm.objc.initWeak(ptr %{{.*}}, ptr null)
void odd() {
    __block __weak id object = [] {
        ({ ; });
        return get();
    }();
    use(^{ object; });
}

// A label in a lambda that has become a block does not keep dead code.
// CHECK-LABEL: define {{.*}}@_Z4deadv
// CHECK-NEXT: entry:
// CHECK-NEXT: ret void
void dead() {
    if (0)
        [code = (id)[] { label:; }] {};
}
