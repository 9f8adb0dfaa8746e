// A boxed value is sent to a factory method; a struct goes by address, with its encoding.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple armv7-apple-ios9 -fobjc-runtime=ios-9 -O1 -disable-llvm-passes \
// RUN:   -emit-llvm -o - %s | FileCheck %s

@interface NSNumber
+ (NSNumber *)numberWithInt:(int)value;
+ (NSNumber *)numberWithDouble:(double)value;
@end
@interface NSString
+ (instancetype)stringWithUTF8String:(const char *)characters;
@end
@interface NSValue
+ (NSValue *)valueWithBytes:(const void *)bytes objCType:(const char *)type;
@end

typedef struct __attribute__((objc_boxable)) Point { int x, y; } Point;

// CHECK: [[ENCODING:@.str[.0-9]*]] = {{.*}}c"{Point=ii}\00"
// CHECK-LABEL: define void @box(
void box(int number, const char *text, Point point, void (*use)(id)) {
    // CHECK: @objc_msgSend({{.*}}, double noundef 1.500000e+00)
    use(@1.5);
    // CHECK: @objc_msgSend({{.*}}, i32 noundef %add)
    use(@(number + 1));
    use(@(text));
    // CHECK: call void %{{[0-9]+}}(ptr noundef @_unnamed_cfstring_)
    use(@("constant"));
    // CHECK: @objc_msgSend({{.*}}, ptr noundef %tmp, ptr noundef [[ENCODING]])
    use(@(point));
}
