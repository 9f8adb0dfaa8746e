// An asm statement is a call. An output that is also read comes again after the inputs, an operand
// in memory is passed by its address, and each line of the text has a source location.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple arm64-apple-macosx13 -fobjc-runtime=macosx-13 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: @barrier(
// CHECK: call void asm sideeffect "nop\0Anop", "r,~{memory}{{.*}}"(ptr %0) {{.*}} !srcloc [[LINES:![0-9]+]]
void barrier(id object) {
  __asm__ volatile("nop\n"
                   "nop" : : "r"(object) : "memory");
}

// CHECK-LABEL: @operands(
// CHECK: [[PAIR:%[0-9]+]] = call { i32, i64 } asm "$0 $2", "=r,=&r,*m,i,0{{.*}}"(ptr elementtype(i16) %{{[0-9]+}}, i32 7, i32 %0) [[READS:#[0-9]+]]
// CHECK-NEXT: %asmresult = extractvalue { i32, i64 } [[PAIR]], 0
// CHECK-NEXT: %asmresult1 = extractvalue { i32, i64 } [[PAIR]], 1
// CHECK-NEXT: store i32 %asmresult, ptr %n.addr
// CHECK-NEXT: store i64 %asmresult1, ptr %wide
void operands(int n, short *p) {
  long wide;
  __asm__("%0 %[source]" : "+r"(n), "=&r"(wide) : [source] "m"(*p), "i"(3 + 4));
}

// CHECK: [[READS]] = { nounwind memory(read) }
// CHECK: [[LINES]] = !{i64 {{[0-9]+}}, i64 {{[0-9]+}}}
