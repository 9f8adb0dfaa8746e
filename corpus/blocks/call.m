// A call loads the body's address after the arguments are evaluated, and passes the block first.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,X86
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -fblocks \
// RUN:   -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,ARM

int next(void);

// CHECK-LABEL: define i32 @prototyped(
// CHECK:         [[INVOKE:%.*]] = getelementptr inbounds nuw %struct.__block_literal_generic, ptr [[BLOCK:%[0-9]+]], i32 0, i32 3
// CHECK-NEXT:    %call = call i32 @next()
// CHECK-NEXT:    [[BODY:%.*]] = load ptr, ptr [[INVOKE]]
// CHECK-NEXT:    call i32 [[BODY]](ptr noundef [[BLOCK]], i32 noundef %call)
int prototyped(int (^block)(int)) {
    return block(next());
}

// CHECK-LABEL: define i32 @variadic(
// CHECK:         call i32 (ptr, i32, ...) %{{[0-9]+}}(ptr noundef %{{[0-9]+}}, i32 noundef 1, double noundef 2.0
int variadic(int (^block)(int, ...)) {
    return block(1, 2.0f);
}

// CHECK-LABEL: define i32 @unprototyped(
// X86:           call i32 (ptr, i32, ...) %
// ARM:           call i32 %
int unprototyped(int (^block)()) {
    return block(1);
}
