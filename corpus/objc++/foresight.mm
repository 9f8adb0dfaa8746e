// What clang knows of a value before it runs decides which tests and stores are emitted.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++20 -fobjc-arc -fblocks -w -emit-llvm -o - %s | FileCheck %s

id get();
int ask();
struct Watch {
    id watched;
};
struct Rect {
    long x, y, width;
};
@interface Box
@property Watch watch;
@property Rect rect;
@end

// CHECK-LABEL: define {{.*}}@_Z9bit_fieldv
// CHECK-COUNT-1: br i1
// CHECK-NOT: br i1
// CHECK: ret i32
const struct {
    int low : 4;
} range{3};
int bit_field() { return ask() ?: range.low ?: range.low; }

// CHECK-LABEL: define {{.*}}@_Z10nil_memberv
// CHECK-NOT: br i1
// CHECK: call {{.*}}@_Z3getv
void nil_member() { Watch().watched ?: get(); }

// A constructor's zeros are not a reason to clear the whole.
// CHECK-LABEL: define {{.*}}@_Z11constructedv
// CHECK: [[VALUE:%.*]] = getelementptr
// CHECK-NEXT: call void @llvm.memset{{.*}} [[VALUE]], i8 0, i64 24
struct Wrapper {
    Rect value;
};
void take(const Wrapper &);
void constructed() { take(Wrapper{Rect()}); }

// CHECK-LABEL: define {{.*}}@_Z10two_places
// CHECK-COUNT-2: %agg.tmp.ensured{{.*}} = alloca %struct.Watch
void two_places(Box *box, Watch &other) { ask() ? box.watch : other; }

// CHECK-LABEL: define {{.*}}-[Box retainedSelf]
// CHECK-NOT: msgSend.null-receiver
// CHECK: ret void
@implementation Box
- (Rect)retainedSelf {
    return ((__bridge_transfer Box *)(__bridge_retained void *)self).rect;
}
@end
