// A capture's cleanup is set up before the full expression, and switched on where the literal is.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fblocks -emit-llvm %s -o - \
// RUN:   | FileCheck %s

void take(void (^)(void));
void use(id);
int wanted(void);

// CHECK-LABEL: define void @run(
// CHECK:         [[FIELD:%[0-9]+]] = getelementptr inbounds {{.*}}* %block, i32 0, i32 5
// CHECK-NEXT:    call i32 @wanted()
// CHECK:         store i1 false, i1* %cleanup.isactive
// CHECK:         store i8* %{{[0-9]+}}, i8** %block.captured
// CHECK-NEXT:    store i1 true, i1* %cleanup.isactive
// CHECK:         load i1, i1* %cleanup.isactive
// CHECK:         call void @objc_storeStrong(i8** [[FIELD]], i8* null)
void run(id object) {
    take(wanted() ? ^{ use(object); } : 0);
}
