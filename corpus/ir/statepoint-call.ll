; A managed pointer that lives across a call is listed in the statepoint's "gc-live" bundle, and
; later uses see the gc.relocate of its token. The code generator keeps it in a stack slot that the
; collector can update.
; REQUIRES: x86-registered-target
; RUN: opt -passes=rewrite-statepoints-for-gc -S %s -o %t.ll
; RUN: FileCheck %s --input-file %t.ll
; RUN: llc -mtriple=x86_64-unknown-linux-gnu %t.ll -o - | FileCheck %s --check-prefix=ASM

declare i32 @may_collect()

; CHECK-LABEL: define i32 @live_across(
; CHECK-NEXT:  [[POINT:%.*]] = call token {{.*}} @llvm.experimental.gc.statepoint.p0(
; CHECK-SAME:    @may_collect, {{.*}} [ "gc-live"(ptr addrspace(1) %object) ]
; CHECK-NEXT:  [[COUNT:%.*]] = call i32 @llvm.experimental.gc.result.i32(token [[POINT]])
; CHECK-NEXT:  [[MOVED:%.*]] = call {{.*}} @llvm.experimental.gc.relocate.p1(token [[POINT]], i32 0, i32 0)
; CHECK-NEXT:  store i32 [[COUNT]], ptr addrspace(1) [[MOVED]]

; ASM-LABEL: live_across:
; ASM:       movq %rdi, (%rsp)
; ASM-NEXT:  callq may_collect
; ASM:       movq (%rsp), [[MOVED:%r..]]
; ASM-NEXT:  movl %eax, ([[MOVED]])
define i32 @live_across(ptr addrspace(1) %object) gc "statepoint-example" {
  %count = call i32 @may_collect()
  store i32 %count, ptr addrspace(1) %object
  ret i32 %count
}

; CHECK-LABEL: define void @dead_before(
; CHECK:       @llvm.experimental.gc.statepoint.p0(
; CHECK-NOT:   gc-live
; CHECK-NOT:   gc.relocate
; CHECK:       ret void
define void @dead_before(ptr addrspace(1) %object) gc "statepoint-example" {
  store i32 0, ptr addrspace(1) %object
  call i32 @may_collect()
  ret void
}

; ASM: .section .llvm_stackmaps
