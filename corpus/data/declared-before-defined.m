// A method is compiled at its @end, so it folds a constant that is defined after it but before
// that. A function that precedes the @implementation does not. An inline function that a later
// declaration makes external is emitted last, so its callers do not learn that it cannot throw.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fexceptions -emit-llvm %s -o - | FileCheck %s

inline void idle(void) {}
extern void idle(void);
extern const int limit;

// CHECK: define i32 @early() [[MAY_THROW:#[0-9]+]]
// CHECK: load i32, ptr @limit
int early(void) {
  idle();
  return limit;
}

__attribute__((objc_root_class))
@interface Gauge
@end

// CHECK-LABEL: @"\01-[Gauge limit]"(
// CHECK: ret i32 3
@implementation Gauge
- (int)limit {
  return limit;
}
const int limit = 3;
@end

// CHECK: attributes [[MAY_THROW]] = { noinline optnone
