// A subscript's base may be another subscript. Each has its own send, the inner one first.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

@interface Table
- (id)objectAtIndexedSubscript:(int)index;
- (void)setObject:(id)object atIndexedSubscript:(int)index;
@end

// CHECK-LABEL: @test(
// CHECK: %call = call ptr @objc_msgSend({{.*}}, i32 noundef 3)
// CHECK: [[ROW:%[0-9]+]] = notail call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %call)
// CHECK: call ptr @objc_msgSend(ptr noundef [[ROW]], {{.*}}, i32 noundef 4)
// CHECK: call ptr @objc_msgSend({{.*}}, i32 noundef 1)
// CHECK: call void @objc_msgSend({{.*}}, i32 noundef 2)
void test(Table *table) {
  id cell = table[3][4];
  table[1][2] = cell;
}
