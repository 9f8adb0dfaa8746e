// Elements are gathered in unowned buffers, and kept alive until the collection has them.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 -fobjc-arc -O1 -disable-llvm-passes \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,OPT

@interface NSArray
+ (instancetype)arrayWithObjects:(const id[])objects count:(unsigned long)count;
@end
@interface NSDictionary
+ (instancetype)dictionaryWithObjects:(const id[])objects
                              forKeys:(const id[])keys
                                count:(unsigned long)count;
@end

// CHECK-LABEL: define ptr @pair(
// CHECK: %objects = alloca [2 x ptr]
// CHECK: @objc_msgSend({{.*}}, ptr noundef %objects, i64 noundef 2)
// OPT: call void (...) @llvm.objc.clang.arc.use(ptr %{{[0-9]+}}, ptr %{{[0-9]+}})
id pair(id a, id b) { return @[ a, b ]; }

// CHECK-LABEL: define ptr @entry(
// CHECK: getelementptr inbounds [1 x ptr], ptr %keys
// CHECK: getelementptr inbounds [1 x ptr], ptr %objects
// CHECK: @objc_msgSend({{.*}}, ptr noundef %objects, ptr noundef %keys, i64 noundef 1)
id entry(id key, id value) { return @{key : value}; }

// CHECK-LABEL: define ptr @empty(
// CHECK: load ptr, ptr @__NSArray0__, {{.*}}!invariant.load
id empty(void) { return @[]; }
