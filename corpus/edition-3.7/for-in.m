// The loop's pointers are typed, so the collection and the element are converted at each use.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

@class Bag, Item;
void use(Item *);
void test(Bag *bag) {
  for (Item *item in (id)bag)
    use(item);
}

// CHECK: [[STATE:%.*]] = bitcast %struct.__objcFastEnumerationState* %state.ptr to i8*
// CHECK-NEXT: call void @llvm.memset.p0i8.i64(i8* [[STATE]], i8 0, i64 64, i32 8, i1 false)
// CHECK: [[BAG:%.*]] = call i8* @objc_retain(
// CHECK: call i64 bitcast (i8* (i8*, i8*, ...)* @objc_msgSend to i64 (i8*, i8*, {{.*}}, [16 x i8*]*, i64)*)(i8* [[BAG]],
// CHECK: %currentitem.ptr = getelementptr i8*, i8** %stateitems, i64 %forcoll.index
// CHECK: %currentitem = bitcast i8* %{{[0-9]+}} to [[ITEM:%.*]]*
// CHECK-NEXT: store [[ITEM]]* %currentitem, [[ITEM]]** %item
// CHECK: add i64 %forcoll.index, 1
// CHECK: call void @objc_release(i8* [[BAG]])
