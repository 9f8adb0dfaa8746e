// A message is a lookup and then a call, or with -fobjc-dispatch-method one call. Its selector has
// the types of the method, except towards super.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,LOOKUP
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-dispatch-method=non-legacy \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ONE

__attribute__((objc_root_class))
@interface Base
- (int)size;
@end
@interface Derived : Base
@end

// CHECK-LABEL: define {{.*}}@size_of(
// LOOKUP: [[SLOT:%.*]] = call ptr @objc_msg_lookup_sender(ptr %tmp, ptr @".objc_selector_size_i16
// LOOKUP-NEXT: getelementptr {{.*}}, ptr [[SLOT]], i32 0, i32 4
// LOOKUP: load volatile ptr, ptr %tmp
// ONE: call i32 @objc_msgSend({{.*}}@".objc_selector_size_i16\010:8"), !GNUObjCMessageSend
int size_of(Base *base) { return [base size]; }

@implementation Derived
// CHECK-LABEL: define internal i32 @_i_Derived__size(
// CHECK: load ptr, ptr @._OBJC_REF_CLASS_Base
// CHECK: [[METHOD:%.*]] = call ptr @objc_msg_lookup_super(ptr %tmp, ptr @.objc_selector_size_)
// CHECK-NEXT: call i32 [[METHOD]](
- (int)size { return [super size]; }
@end
