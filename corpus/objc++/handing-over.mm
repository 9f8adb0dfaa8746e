// Where C++ has a syntax of its own for passing a value on, the value keeps its retain count.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++20 -fobjc-arc -fblocks -w -emit-llvm -o - %s | FileCheck %s

#include "Inputs/classes.h"

@interface NSDictionary
+ (id)dictionaryWithObjects:(const id[])objects forKeys:(const id[])keys count:(unsigned long)count;
- (id)copy;
@end

// CHECK-LABEL: define {{.*}}@_Z5emptyv
// CHECK: load ptr, ptr @__NSDictionary0__
id empty() { return @{}; }

// CHECK-LABEL: define {{.*}}@_Z8captured
// CHECK: [[COPY:%.*]] = call {{.*}}@objc_msgSend
// CHECK-NEXT: store ptr [[COPY]]
void captured(NSDictionary *table) { auto code = [own = [table copy]] {}; }

// CHECK-LABEL: define {{.*}}@_Z6braced
// CHECK: call {{.*}}@objc_msgSend
// CHECK-NOT: @llvm.objc.retain
// CHECK: @llvm.objc.autoreleaseReturnValue
id braced(NSDictionary *table) { return {[table copy]}; }

// CHECK-LABEL: define {{.*}}@_Z8argument
// CHECK: [[LOADED:%.*]] = load ptr, ptr %object.addr
// CHECK-NEXT: @llvm.objc.retain(ptr [[LOADED]])
void argument(id object) { use({object}); }

// CHECK-LABEL: define {{.*}}@_Z10unretainedv
// CHECK: @llvm.objc.unsafeClaimAutoreleasedReturnValue
void look(const id (&)[2]);
void unretained() { look({get()}); }

// CHECK-LABEL: define {{.*}}@_Z5moved
// CHECK: call void %{{.*}}(ptr noundef %{{.*}}, i32 noundef 1)
void moved(void (^code)(int)) { std::move(code)(1); }

// An instance retains a local that is said to be retained elsewhere.
// CHECK-LABEL: define {{.*}}@_Z8external
// CHECK: @llvm.objc.retain
template <class T> void external(T) { __attribute__((objc_externally_retained)) id local = get(); }
template void external<void (^)()>(void (^)());
