// Naming an ivar captures self. It is const, so when optimising the literal only keeps it alive.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -O1 \
// RUN:   -disable-llvm-passes -fblocks -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OPT

void take(int (^)(void));

__attribute__((objc_root_class))
@interface Counter {
    int count;
}
@end

@implementation Counter
// CHECK-LABEL: define internal void @"\01-[Counter report]"(
// CHECK:         store ptr @"__17-[Counter report]_block_invoke", ptr %block.invoke
// PLAIN:         call ptr @llvm.objc.retain(
// OPT:           %captured = load ptr, ptr %self.addr
// OPT-NEXT:      store ptr %captured, ptr %block.captured
// CHECK:         call void @take(
// PLAIN-NEXT:    call void @llvm.objc.storeStrong(ptr %block.captured, ptr null)
// OPT-NEXT:      [[SELF:%.*]] = load ptr, ptr %block.captured
// OPT-NEXT:      call void (...) @llvm.objc.clang.arc.use(ptr [[SELF]])
- (void)report {
    take(^{ return count; });
}
@end
