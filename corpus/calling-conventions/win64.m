// On Windows a struct of 1, 2, 4 or 8 bytes fills one slot and any other goes by address.
// Arguments are evaluated, and parameters stored, from the right.
// RUN: %clang_cc1 -fno-ident -triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 -emit-llvm -o - %s | FileCheck %s

typedef struct { float x, y; } Small;
typedef struct { double x, y; } Large;
int first(void), second(void);

// CHECK-LABEL: i64 @small(i64 %s.coerce)
Small small(Small s) { return s; }

// CHECK-LABEL: void @large(ptr {{.*}} sret(%struct.Large) {{.*}}, ptr dead_on_return noundef %l)
// CHECK: store ptr %agg.result, ptr %result.ptr
Large large(Large l) { return l; }

// CHECK-LABEL: @order(
// CHECK: store i32 %b, ptr %b.addr
// CHECK-NEXT: store i32 %a, ptr %a.addr
// CHECK-NEXT: %call = call i32 @second()
// CHECK-NEXT: %call1 = call i32 @first()
// CHECK-NEXT: call void @order(i32 noundef %call1, i32 noundef %call)
void order(int a, int b) { order(first(), second()); }
