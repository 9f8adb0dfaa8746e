// A class is caught by its name, or on Windows as a C++ pointer to a struct of that name.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 -fobjc-arc -fexceptions -fobjc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=ELF
// RUN: %clang_cc1 -fno-ident -triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 -fobjc-arc -fexceptions -fobjc-exceptions \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=COFF

@interface Failure
@end

void work(void);

// ELF: [[NAME:@[0-9]+]] = {{.*}}c"Failure\00"
// ELF: personality ptr @__gnustep_objc_personality_v0
// ELF: catch ptr [[NAME]]
// ELF: void @objc_exception_throw(ptr %exn.adjusted)

// COFF: personality ptr @__CxxFrameHandler3
// COFF: [[PAD:%[0-9]+]] = catchpad within %0 [ptr @"??_R0PEAUFailure@@@8", i32 0, ptr %exn.slot]
// COFF: call void @objc_exception_rethrow() {{.*}}"funclet"(token [[PAD]])
void attempt(void) {
    @try {
        work();
    } @catch (Failure *failure) {
        @throw;
    }
}
