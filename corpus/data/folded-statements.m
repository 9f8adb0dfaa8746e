// A statement expression folds if following its statements has no effect. A struct literal that
// must be destroyed folds in a condition, but not as an operand in an initialiser.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

typedef struct { int number; } Plain;
typedef struct { id item; int number; } Owner;

// CHECK-LABEL: define{{.*}} @idle_statements(
// CHECK-NOT: br
// CHECK: ret i32 7
int idle_statements(void) {
  return ({ if (0) return 1; do {} while (0); switch (2) { case 1: return 2; default:; } 1; }) ? 7 : 8;
}

// CHECK-LABEL: define{{.*}} @struct_value(
// CHECK: @llvm.memcpy{{.*}}@__const.struct_value.plain
void struct_value(void) { Plain plain = ({ (Plain){1}; }); }

// CHECK-LABEL: define{{.*}} @literal_in_condition(
// CHECK-NOT: compoundliteral
// CHECK: ret i32 8
int literal_in_condition(void) { return (Owner){0}.number ? 7 : 8; }

// CHECK-LABEL: define{{.*}} @literal_in_initialiser(
// CHECK: store i32 3, ptr %number
// CHECK: call void @__destructor_8_s0(ptr %.compoundliteral)
void literal_in_initialiser(void) { Plain plain = {(Owner){0, 3}.number}; }

// CHECK-LABEL: define{{.*}} @literal_in_builtin(
// CHECK: call void @__destructor_8_s0(ptr %.compoundliteral)
long literal_in_builtin(void) { return __builtin_expect(!(Owner){0}.item, 0); }
