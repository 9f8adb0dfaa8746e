// A literal in one arm of ?: lives to the end of the scope, so its cleanup is guarded by a flag.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(id);

// CHECK-LABEL: define void @run(
// CHECK:         store i1 false, ptr [[FLAG:%cleanup.cond[0-9]*]]
// CHECK:       cond.true:
// CHECK:         store ptr %block.captured, ptr %cond-cleanup.save
// CHECK:         store i1 true, ptr [[FLAG]]
// CHECK:         call void @use(ptr noundef null)
// CHECK-NEXT:    %cleanup.is_active = load i1
// CHECK:         [[FIELD:%.*]] = load ptr, ptr %cond-cleanup.save
// CHECK-NEXT:    call void @llvm.objc.storeStrong(ptr [[FIELD]], ptr null)
void run(int wanted, id object) {
    take(wanted ? ^{ use(object); } : 0);
    use(0);
}
