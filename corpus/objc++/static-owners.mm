// Static data that holds objects, and the type information of blocks.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++20 -fobjc-arc -fblocks -w -emit-llvm -o - %s | FileCheck %s

@interface NSString
@end
namespace std {
class type_info;
template <class T> class initializer_list {
    const T *first;
    unsigned long count;
};
}

// CHECK-DAG: @_ZL6unused = internal constant
static constexpr NSString *unused = @"unused";

// A temporary that owns, or that is converted, is bound at run time.
// CHECK-DAG: @names = global {{.*}} zeroinitializer
// CHECK-DAG: @_ZGR5names_ = internal global [2 x ptr] zeroinitializer
std::initializer_list<NSString *> names = {@"a", @"b"};
// CHECK-DAG: @converted = global ptr null
id const &converted = @"c";
// CHECK-DAG: @plain = constant ptr @_ZGR5plain_
NSString *const &plain = @"d";
// CHECK-DAG: @_ZGR5owned_ = internal constant
NSString *const __strong &owned = @"e";

// CHECK-DAG: @_ZTIU13block_pointerFvP11objc_objectS0_E = linkonce_odr {{.*}}__fundamental_type_info
const void *of_block() { return &typeid(void (^)(id, id)); }
// CHECK-DAG: @_ZTIPFvP11objc_objectE = linkonce_odr {{.*}}__pointer_type_info{{.*}}@_ZTIFvP11objc_objectE
const void *of_function() { return &typeid(void (*)(id)); }

// CHECK-DAG: define linkonce_odr {{.*}}5Local4workEv(
// CHECK-DAG: define internal {{.*}}UlvE_clEv(
inline void shared() {
    ^{
        struct Local {
            static void work() {}
        };
        Local::work();
        [] {}();
    }();
}
void user() { shared(); }

// A pointer to an instance of a template is encoded as one to void.
// CHECK-DAG: @encoded_size = global i64 3
unsigned long encoded_size = sizeof(@encode(std::initializer_list<int> *));
