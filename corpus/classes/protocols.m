// A protocol is emitted where it is used. One that does not exist at run time gives way to those
// that it adopts.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fblocks \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=macosx-10.15 -fblocks \
// RUN:   -emit-llvm -o - %s | FileCheck %s

@class Item;

@protocol Unused
@end

@protocol Source
- (Item *)next;
@optional
+ (void)visit:(void (^)(Item *))visitor;
@end

__attribute__((objc_non_runtime_protocol))
@protocol Internal <Source>
@end

@protocol Stream <Internal>
@end

// CHECK-NOT: Unused
// CHECK: @"_OBJC_$_PROTOCOL_INSTANCE_METHODS_Source" =
// CHECK: @"_OBJC_$_PROTOCOL_CLASS_METHODS_OPT_Source" =
// CHECK: c"@\22Item\2216@0:8\00"
// CHECK: c"v24@0:8@?<v@?@\22Item\22>16\00"
// CHECK: @"_OBJC_$_PROTOCOL_REFS_Stream" = {{.*}}[ptr @"_OBJC_PROTOCOL_$_Source", ptr null]
// CHECK: load ptr, ptr @"_OBJC_PROTOCOL_REFERENCE_$_Stream"
id stream_protocol(void) { return @protocol(Stream); }
