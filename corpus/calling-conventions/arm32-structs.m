// iOS passes structs as words and returns nearly all in memory; watchOS does much as arm64 does.
// RUN: %clang_cc1 -triple armv7-apple-ios9 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,IOS
// RUN: %clang_cc1 -triple armv7k-apple-watchos5 -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,WATCH

typedef struct { short value; } Small;
typedef struct { float x, y; } Point;
typedef struct { int cells[5]; } Row;

// CHECK-LABEL: i16 @small([1 x i32] %s.coerce)
Small small(Small s) { return s; }

// IOS-LABEL: void @point(ptr {{.*}} sret(%struct.Point) {{.*}}, [2 x i32] %p.coerce)
// WATCH-LABEL: %struct.Point @point([2 x float] %p.coerce)
Point point(Point p) { return p; }

// IOS-LABEL: void @row([5 x i32] %r.coerce)
// WATCH-LABEL: void @row(ptr dead_on_return noundef %r)
void row(Row r) {}
