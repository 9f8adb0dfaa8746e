// From C++23, an instantiated loop over a range gives what its body discards a temporary.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -O1 -disable-llvm-passes -std=c++23 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -w -emit-llvm -o - %s | FileCheck %s

struct Range {
    __strong id *begin();
    __strong id *end();
};
int number();
id object();

// CHECK-LABEL: define {{.*}}@_Z5plainR5Range
// CHECK-NOT: %ref.tmp
// CHECK: ret void
void plain(Range &range) {
    for (id each : range)
        number();
}

// CHECK-LABEL: define {{.*}}@_Z10statements
// CHECK: [[NUMBER:%.*]] = call {{.*}}@_Z6numberv
// CHECK-NEXT: store i32 [[NUMBER]], ptr %ref.tmp
// CHECK: [[OBJECT:%.*]] = call {{.*}}@_Z6objectv
// CHECK: store ptr [[OBJECT]], ptr %ref.tmp
template <class T> void statements(T &range) {
    for (id each : range) {
        number();
        object();
    }
}
void first(Range &range) { statements(range); }

// CHECK-LABEL: define {{.*}}@_Z8operands
// CHECK-COUNT-2: store i32 %call{{.*}}, ptr %ref.tmp
// CHECK-NOT: store i32 {{.*}}, ptr %ref.tmp
// CHECK: ret void
template <class T> void operands(T &range, int n) {
    for (id each : range) {
        (void)number();
        n = (number(), 1);
        (void)0;
        n = ({
            number();
            2;
        });
    }
}
void second(Range &range) { operands(range, 0); }
