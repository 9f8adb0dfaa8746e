// An encoding leaves out parameters in C's style, the fields of a struct that is defined later,
// and typedefs inside an array.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s

typedef signed char BOOL;
struct Later;

// CHECK: c"[2*]\00"
const char *flags = @encode(BOOL *[2]);

__attribute__((objc_root_class))
@interface Holder { struct Later *later; }
@end

// CHECK: c"v20@0:8i16\00"
// CHECK: c"^{Later=}\00"
@implementation Holder
- (void)first:(int)first, float second {}
@end

struct Later { int value; };
