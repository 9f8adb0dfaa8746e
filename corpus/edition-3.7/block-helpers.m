// Each block has a descriptor and helpers of its own, which take captures in order of first use.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak -fblocks \
// RUN:   -emit-llvm %s -o - | FileCheck %s

// CHECK: @__block_descriptor_tmp = internal constant { i64, i64, i8*, i8*, i8*, i64 } { i64 0, i64 48, i8* bitcast (void (i8*, i8*)* @__copy_helper_block_ to i8*)

void take(void (^)(void));
void use(id, id);

// CHECK-LABEL: define internal void @__copy_helper_block_(
// CHECK:         %block.source = bitcast i8* %{{[0-9]+}} to [[T:<{.*}>]]*
// CHECK:         call void @objc_copyWeak(
// CHECK:         call void @objc_storeStrong(
// CHECK-LABEL: define internal void @__destroy_helper_block_(
// CHECK:         call void @objc_destroyWeak(
// CHECK:         call void @objc_storeStrong(
// CHECK:       define internal void @__copy_helper_block_.{{[0-9]+}}(
void run(__weak id weak, id strong) {
    take(^{ use(weak, strong); });
    take(^{ use(weak, strong); });
}
