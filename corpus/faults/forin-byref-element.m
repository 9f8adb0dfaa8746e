// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks -emit-llvm %s -o - | FileCheck %s
// FAULTY-WITH: 13 14 15 16 19 22
// Correct: x owns the element, or its byref helpers treat it as unowned.
// Observed: the element is stored with no retain, but the byref helpers move and release it as strong.

void use(id);
void remember(void (^)(void)); // copies the block
__attribute__((objc_root_class))
@interface Bag
- (unsigned long)countByEnumeratingWithState:(void *)state objects:(__unsafe_unretained id *)buffer count:(unsigned long)n;
@end
void test(Bag *bag) {
  for (__block id x in bag)
    remember(^{ use(x); });
}

// CHECK: [[ITEM:%.*]] = load ptr, ptr %currentitem.ptr
// CHECK-NEXT: store ptr [[ITEM]], ptr %x
// CHECK-LABEL: define internal void @__Block_byref_object_dispose_(
// CHECK: call void @llvm.objc.storeStrong(ptr %object, ptr null)
