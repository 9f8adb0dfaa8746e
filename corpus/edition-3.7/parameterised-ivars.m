// An ivar is reached at the type that it is declared with, whatever the type arguments are.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

@class Item;
@interface Box<__covariant T> {
@public
  T first, second;
}
@end
void use(id);

// CHECK-LABEL: @test(
// CHECK: [[FIRST:%.*]] = load i8*, i8** %
// CHECK-NEXT: br label
// CHECK: [[SECOND:%.*]] = load i8*, i8** %
// CHECK-NEXT: br label
// CHECK: [[EITHER:%.*]] = phi i8* [ [[FIRST]], {{.*}} ], [ [[SECOND]],
// CHECK-NEXT: call void @use(i8* [[EITHER]])
void test(Box<Item *> *box, int which) { use(which ? box->first : box->second); }
