// A nil receiver never takes over the consumed arguments, so the caller destroys them.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 -disable-llvm-passes \
// RUN:   -emit-llvm -o - %s | FileCheck %s

typedef struct { id object; } Box;

@interface Sink
- (int)take:(id) __attribute__((ns_consumed)) object;
- (void)takeBox:(Box)box;
@end

// CHECK-LABEL: define {{.*}}@give(
// CHECK: br i1 %{{.*}}, label %msgSend.null-receiver, label %msgSend.call
// CHECK: %call = call i32 @objc_msgSend({{.*}}, ptr noundef [[OBJECT:%[0-9]+]])
// CHECK: msgSend.null-receiver:
// CHECK-NEXT: call void @llvm.objc.release(ptr [[OBJECT]])
// CHECK: phi i32 [ %call, %msgSend.call ], [ 0, %msgSend.null-receiver ]
int give(Sink *sink, id object) { return [sink take:object]; }

// CHECK-LABEL: define {{.*}}@give_box(
// CHECK: msgSend.null-receiver:
// CHECK-NEXT: call void @__destructor_8_s0(ptr %agg.tmp)
void give_box(Sink *sink, Box *box) { [sink takeBox:*box]; }
