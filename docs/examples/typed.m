// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-arc -fobjc-runtime=macosx-10.15 -emit-llvm -o - %s | FileCheck %s
@class View;
void use(View *);
// CHECK:      [[T0:%.*]] = call i8* @objc_loadWeakRetained(
// CHECK-NEXT: [[T1:%.*]] = bitcast i8* [[T0]] to [[VIEW:%.*]]*
// CHECK-NEXT: call void @use([[VIEW]]* [[T1]])
// CHECK-NEXT: [[T2:%.*]] = bitcast [[VIEW]]* [[T1]] to i8*
// CHECK-NEXT: call void @objc_release(i8* [[T2]])
void show(__weak View *view) { use(view); }
