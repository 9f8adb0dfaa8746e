// A property's section is that of its accessors, unless they are direct.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s

@interface Gauge
@property int level __attribute__((section("__TEXT,levels")));
@property(direct, readonly) int limit __attribute__((section("__TEXT,limits")));
@end

// CHECK-LABEL: define{{.*}} @read(
// CHECK: call i32 @objc_msgSend(
int read(Gauge *gauge) { return gauge.level; }

// CHECK: define internal i32 @"\01-[Gauge level]"({{.*}} section "__TEXT,levels"
// CHECK: define internal void @"\01-[Gauge setLevel:]"({{.*}} section "__TEXT,levels"
// CHECK: define hidden i32 @"\01-[Gauge limit]"({{.*}}) #{{[0-9]+}} {
@implementation Gauge
@end
