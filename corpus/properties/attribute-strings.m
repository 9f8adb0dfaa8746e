// Each property is listed with its type, attributes and ivar; an extension's come first.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks \
// RUN:   -emit-llvm -o - %s | FileCheck %s

@protocol Sized
@optional
@property int size;
@end

__attribute__((objc_root_class))
@interface Model <Sized>
@property(readonly) id title;
@property(nonatomic, getter=isOpen) _Bool open;
@property(strong) void (^handler)(void);
@property(weak) Model<Sized> *parent;
@end

@interface Model ()
@property(copy) id title;
@end

// CHECK: c"Ti,?\00"
// CHECK: c"T@,C,V_title\00"
// CHECK: c"TB,N,GisOpen,Vis_open\00"
// CHECK: c"T@?,C,V_handler\00"
// CHECK: c"T@\22Model<Sized>\22,W,D\00"
@implementation Model
@synthesize open = is_open;
@dynamic parent;
@end
