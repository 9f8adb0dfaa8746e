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

// CHECK-LABEL: define {{.*}}@_Z6listedv
// CHECK-NOT: br i1
// CHECK: call {{.*}}@_Z3getv
void listed() { Watch{}.watched ?: get(); }

// No evaluator releases an object, and none reads a temporary after an effect.
// CHECK-LABEL: define {{.*}}@_Z7guardedv
// CHECK: @__cxa_guard_acquire
void guarded() { static id kept = Watch{}.watched; }

// CHECK-LABEL: define {{.*}}@_Z6testedv
// CHECK: call void @_ZN5WatchD1Ev
// CHECK-NEXT: br i1
void tested() {
    if (!Watch().watched)
        ask();
}

// CHECK-LABEL: define {{.*}}@_Z9inspected
// CHECK-NOT: br i1
// CHECK: ret void
void inspected(Box *box) {
    if (__builtin_constant_p(box.watch.watched != 0))
        ask();
}

// CHECK-LABEL: define {{.*}}@_Z7deletesv
// CHECK: br i1
int deletes() { return [] { delete new Watch; return 0; }() ? ask() : 1; }

// CHECK-LABEL: define {{.*}}@_Z12after_effectv
// CHECK: [[X:%.*]] = load i64
// CHECK: ret i64 [[X]]
long after_effect() { return Rect{(ask(), 0)}.x; }

// CHECK-LABEL: define {{.*}}@_Z8constantv
// CHECK-LABEL: define {{.*}}@"_ZZ8constantv
// CHECK: @llvm.objc.retain(ptr @_unnamed_cfstring_)
@interface NSString
@end
void constant() {
    NSString *const key = @"key";
    [&] { id copy = key; }();
}

// CHECK-LABEL: define {{.*}}-[Box retainedSelf]
// CHECK-NOT: msgSend.null-receiver
// CHECK: ret void
@implementation Box
- (Rect)retainedSelf {
    return ((__bridge_transfer Box *)(__bridge_retained void *)self).rect;
}
@end
