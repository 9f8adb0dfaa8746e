// With MSVC a @finally is a function of its own, which finds its owner's locals through the frame.
// RUN: %clang_cc1 -fno-ident -triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -fexceptions -fobjc-exceptions -emit-llvm -o - %s | FileCheck %s

void use(id);
int ask(int);

// CHECK-LABEL: define dso_local void @attempt(
// CHECK: @llvm.localescape(ptr %object.addr, ptr %turn)
// CHECK: [[LEAVES:%.*]] = icmp ne i32 %cleanup.dest, 0
// CHECK-NEXT: [[FLAG:%.*]] = zext i1 [[LEAVES]] to i8
// CHECK-NEXT: call void @"?fin$0@0@attempt@@"(i8 noundef [[FLAG]],
// CHECK: cleanuppad
// CHECK: call void @"?fin$0@0@attempt@@"(i8 noundef 1,
void attempt(id object) {
    for (int turn = 0;; turn++) {
        @try {
            if (ask(0))
                break;
        } @finally {
            use(object);
            ask(turn);
        }
    }
}

// CHECK-LABEL: define internal void @"?fin$0@0@attempt@@"(
// CHECK: %turn = call ptr @llvm.localrecover(ptr @attempt, ptr %frame_pointer, i32 1)
// CHECK: call void @__captured_stmt(ptr %agg.captured)
// CHECK-LABEL: define internal void @__captured_stmt(
// CHECK: !nonnull
// CHECK: call void @use(
