// A member's default is a full expression, and clang sees no zeros in it or in a temporary's list.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++20 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -w -emit-llvm -o - %s | FileCheck %s

struct Source {
    Source();
    ~Source();
    int get();
    static int shared;
};
struct Counted {
    id object;
    int count = Source().get();
};
struct Sparse {
    id object;
    long a, b, c, d;
};
struct Zeros {
    long a = 0, b = 0, c = 0, d = 0;
};

// CHECK-LABEL: define {{.*}}@_Z7countedv
// CHECK: [[COUNT:%.*]] = invoke {{.*}}@_ZN6Source3getEv
// CHECK: call void @_ZN6SourceD1Ev
// CHECK-NEXT: store i32 [[COUNT]]
void counted() { Counted made{}; }

// CHECK-LABEL: define {{.*}}@_Z5reset
// CHECK-NOT: memset
// CHECK-COUNT-4: store i64 0
void reset(Sparse &sparse) { sparse = {}; }

// CHECK-LABEL: define {{.*}}@_Z5zerosv
// CHECK-NOT: memset
// CHECK-COUNT-4: store i64 0
void look(const Zeros &);
void zeros() { look({}); }

// The object that a static member is named through is only discarded.
// CHECK-LABEL: define {{.*}}@_Z7throughv
// CHECK: %agg.tmp.ensured = alloca %struct.Source
int through() { return Source().shared; }
