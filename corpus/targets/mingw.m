// MinGW throws objects as C++ does, passes long double by address, and lets the linker import variables.
// RUN: %clang_cc1 -fno-ident -triple x86_64-w64-windows-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc \
// RUN:   -fexceptions -fobjc-exceptions -exception-model=seh -emit-llvm -o - %s | FileCheck %s

@interface Failure
@end
void use(id);

// CHECK: @__objc_eh_typeinfo_Failure = linkonce_odr global
// CHECK: @scale = external global x86_fp80
extern long double scale;

// CHECK-LABEL: define dso_local void @attempt({{.*}} personality ptr @__gxx_personality_seh0
// CHECK: finally.rethrow:
// CHECK-NEXT: @__cxa_rethrow()
// CHECK: catch ptr @__objc_eh_typeinfo_Failure
// CHECK: call ptr @__cxa_begin_catch(
void attempt(id object) {
    @try {
        use(object);
    } @catch (Failure *failure) {
        use(failure);
    } @finally {
        use(0);
    }
}

// CHECK-LABEL: define dso_local void @scaled(ptr {{.*}}sret(x86_fp80){{.*}}, ptr dead_on_return noundef %0)
long double scaled(long double value) { return value * scale; }
