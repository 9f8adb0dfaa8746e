// On Windows the runtime is in a DLL, so a global literal gets its class at start-up.
// RUN: %clang_cc1 -fno-ident -triple x86_64-pc-windows-msvc -x c -fblocks -emit-llvm %s -o - | FileCheck %s

// CHECK-DAG: @_NSConcreteStackBlock = external dllimport global ptr
// CHECK-DAG: @__block_literal_global = internal global { ptr, i32, i32, ptr, ptr } { ptr null,
// CHECK-DAG: @.block_isa_init_ptr = internal constant ptr @.block_isa_init, section ".CRT$XCLa"

void take(void (^)(void));

// CHECK: declare dllimport void @_Block_object_assign(
// CHECK-LABEL: define internal void @.block_isa_init()
// CHECK:         store ptr @_NSConcreteGlobalBlock, ptr @__block_literal_global
void run(void) {
    __block int count = 0;
    take(^{ count++; });
    take(^{});
}
