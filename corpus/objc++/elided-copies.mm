// arcrepro-update: format=2 level=arc wrote=qdriqkccr6l0x8okccr6aq2hgkccr6nqbntkccr6j3m2lkccr63a0mnkccr6s1tvskccr6bswyzkccr6ro04ykccr6ro04ykccr6uf9elkccr6ro04ykccr6ro04ykccr6b8osqc5b41yl0ghvh8ahyl0ghb47syyl0ghrmom7fodracglwjovbn2cglwjqekmrcglwj8g96wcglwjjkto0o4pj9spgvwbcxguspgvwbfu2rspgvwfn1e6spgvwz1degaxfd4yjb09giz6ayjb090sg5yyjb09t85dozdh724o9iwx4n9k4o9iwf918m4o9iw523zx4o9iw1ax6psc3c38ds4w0g1bv8ds4wvez2h8ds4wo75ew8ds4wxd8028ds4wcd73c8ds4wyqd998ds4w8fycb8ds4wxd8028ds4w41pln8ds4wyqd998ds4w9ndv9hhlkgfsap18ydizfsap1nyt7dfsap10q2pnebwkknole7gzlcenole7k0er2nole75cmykk1p7kbw7acqvycfbw7acuh7v3rrsujlll427d4uglll427d4uglll42ad7oflll42isjkclll42f0tpslll422ss6zcugdwj33cyv9zjjj33cyo6kkmj33cyrcnutj33cy2ojp7j33cyewdlh0mz37qk5w5jdiouqk5w5121w5qk5w571yjgqk5w5i9kizqk5w5i9kizqk5w5i9kizqk5w5v974rqk5w5i9kizqk5w5o8nrh4xds6q0xt4y9q99q0xt4jciphdh3whhunz4xroswhunz45bzwjhunz41z3vyzh2s5zn49nmyl9vzn49n5nyhizn49n6lavtpzojt97tgq4z0a597tgqvctkj97tgq4z0a597tgq4umig97tgq8ttel97tgqzf7gt97tgq2wf6n97tgq4bmli97tgqc9gbxdkkbtzdm3czqrmqzdm3ctyrc4zdm3ctvx8u
// Before C++17 a copy that is elided is still the temporary that gets destroyed.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -std=c++14 -fobjc-arc -fblocks -fexceptions -fcxx-exceptions -fobjc-exceptions -fobjc-arc-exceptions -emit-llvm -o - %s | FileCheck %s

#include "Inputs/owners.h"

// A choice has one cleanup, not one for each arm.
namespace choice {
Own get();
void two(Own, Own);
// CHECK-LABEL: define {{.*}}@_ZN6choice1fER3Own(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnC1ERKS_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = invoke {{.*}}@_Z3askv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN6choice3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1ERKS_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN6choice3twoE3OwnS0_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f(Own &o) { ask() ? two(o, ask() ? get() : o) : work(); }
} // namespace choice

// Braces around a value of the same type copy it.
namespace braces {
struct R {
    long a, b;
};
R get();
// CHECK-LABEL: define {{.*}}@_ZN6braces1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN6braces3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() { R r{get()}; }
} // namespace braces

// What precedes a comma comes before the temporary.
namespace comma {
Pod get();
// CHECK-LABEL: define {{.*}}@_ZN5comma1fEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_Z4workv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CALL:.+]] = call {{.*}}@_ZN5comma3getEv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
void f() { auto &&r = (Pod)(work(), get()); }
} // namespace comma

// A local may live in the return slot.
@interface A : NSObject
@end
@implementation A
// CHECK-LABEL: define {{.*}}@"\01-[A o]"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
- (Own)o {
    Own x;
    return x;
}
// CHECK-LABEL: define {{.*}}@"\01-[A p]"(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}%{{[^ ]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
- (Own)p {
    // CHECK-LABEL: define {{.*}}@"__6-[A p]_block_invoke"(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnC1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnD1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    return ^{
      Own y;
      return y;
    }();
}
@end
// CHECK-LABEL: define {{.*}}@_Z1fv(
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       call {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       invoke {{.*}}%{{[^ ]+}}(
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       invoke {{.*}}@_ZN3OwnC1ERKS_(
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       call void @_Block_object_dispose(ptr %[[X:.+]], i32 8) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       ret void
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       {{^[^ ]+}}:
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       call void @_Block_object_dispose(ptr %[[X]], i32 8) #{{[0-9]+}}{{$}}
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@__Block_byref_object_copy_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnC1ERKS_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@__Block_byref_object_dispose_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
Own f() {
    __block Own x;
    // CHECK-LABEL: define {{.*}}@___Z1fv_block_invoke(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__copy_helper_block_ea8_32rc(
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       %[[ADDR_VAL:.+]] = load ptr, ptr %[[ADDR:[^ ,]+]],
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       %[[ADDR_VAL:.+]] = load ptr, ptr %[[ADDR:[^ ,]+]],
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       %[[BLOCKCOPY_SRC:.+]] = load ptr, ptr %[[TMP:[^ ,]+]],
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       call void @_Block_object_assign(ptr %[[TMP:.+]], ptr %[[BLOCKCOPY_SRC]], i32 8){{$}}
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       ret void
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__destroy_helper_block_ea8_32r(
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       %[[ADDR_VAL:.+]] = load ptr, ptr %[[ADDR:[^ ,]+]],
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       %[[VAL:.+]] = load ptr, ptr %[[TMP:[^ ,]+]],
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       call void @_Block_object_dispose(ptr %[[VAL]], i32 8) #{{[0-9]+}}{{$}}
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       ret void
    // CHECK-NOT:   @{{llvm\.objc\.|_Block_object_}}
    // CHECK:       {{^}}}
    ^{
      x.n = 1;
    }();
    return x;
}
// CHECK-LABEL: define {{.*}}@_Z1gv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1ERKS_(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}%{{[^ ]+}}(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
Own g() {
    Own x;
    // CHECK-LABEL: define {{.*}}@___Z1gv_block_invoke(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__copy_helper_block_ea8_32c8_ZTS3Own(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnC1ERKS_(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    // CHECK-LABEL: define {{.*}}@__destroy_helper_block_ea8_32c8_ZTS3Own(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       call {{.*}}@_ZN3OwnD1Ev(
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       ret void
    // CHECK-NOT:   @llvm.objc.
    // CHECK:       {{^}}}
    ^{
      (void)x.n;
    }();
    return x;
}
// CHECK-LABEL: define {{.*}}@_Z1hv(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@_ZN3OwnC1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZN3OwnD1Ev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       invoke {{.*}}@__cxa_end_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       ret void
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
// CHECK-LABEL: define {{.*}}@__clang_call_terminate(
// CHECK-NOT:   @llvm.objc.
// CHECK:       %[[CXA_BEGIN_CATCH:.+]] = call {{.*}}@__cxa_begin_catch(
// CHECK-NOT:   @llvm.objc.
// CHECK:       call {{.*}}@_ZSt9terminatev(
// CHECK-NOT:   @llvm.objc.
// CHECK:       {{^}}}
Own h() try {
    Own x;
    return x;
} catch (...) {
    return Own();
}
