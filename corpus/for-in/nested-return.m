// A return from an inner loop releases both collections, the inner one first.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

int wanted(id);
id test(id rows) {
  for (id row in rows)
    for (id cell in row)
      if (wanted(cell))
        return cell;
  return 0;
}

// CHECK: [[ROWS:%.*]] = call ptr @llvm.objc.retain(
// CHECK: [[ROW:%.*]] = call ptr @llvm.objc.retain(
// CHECK: if.then:
// CHECK: store i32 1, ptr %cleanup.dest.slot
// CHECK: call void @llvm.objc.release(ptr [[ROW]])
// CHECK: switch i32 %cleanup.dest, label %[[OUTER:.*]] [
// CHECK: [[OUTER]]:
// CHECK-NEXT: call void @llvm.objc.release(ptr [[ROWS]])
