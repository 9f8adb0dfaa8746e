; Across an invoke, a managed pointer is relocated on both edges: from the statepoint's token where
; the call returns, and from the landing pad's token where it unwinds.
; REQUIRES: x86-registered-target
; RUN: opt -passes=rewrite-statepoints-for-gc -S %s | FileCheck %s
; RUN: opt -passes=rewrite-statepoints-for-gc -S %s \
; RUN:   | llc -mtriple=x86_64-unknown-linux-gnu | FileCheck %s --check-prefix=ASM

declare void @may_throw()
declare i32 @personality(...)

; CHECK-LABEL: define void @both_edges(
; CHECK:       [[POINT:%.*]] = invoke token {{.*}} @may_throw, {{.*}} [ "gc-live"(ptr addrspace(1) %object) ]
; CHECK:       returned:
; CHECK-NEXT:  [[NORMAL:%.*]] = call {{.*}} @llvm.experimental.gc.relocate.p1(token [[POINT]], i32 0, i32 0)
; CHECK-NEXT:  store i32 1, ptr addrspace(1) [[NORMAL]]
; CHECK:       unwound:
; CHECK-NEXT:  [[PAD:%.*]] = landingpad token
; CHECK-NEXT:  cleanup
; CHECK-NEXT:  [[THROWN:%.*]] = call {{.*}} @llvm.experimental.gc.relocate.p1(token [[PAD]], i32 0, i32 0)
; CHECK-NEXT:  store i32 2, ptr addrspace(1) [[THROWN]]

; ASM-LABEL: both_edges:
; ASM:       movq %rdi, (%rsp)
; ASM:       callq may_throw
; ASM:       movq (%rsp), [[NORMAL:%r..]]
; ASM-NEXT:  movl $1, ([[NORMAL]])
; ASM:       movq (%rsp), [[THROWN:%r..]]
; ASM-NEXT:  movl $2, ([[THROWN]])
define void @both_edges(ptr addrspace(1) %object) gc "statepoint-example" personality ptr @personality {
entry:
  invoke void @may_throw() to label %returned unwind label %unwound

returned:
  store i32 1, ptr addrspace(1) %object
  ret void

unwound:
  %pad = landingpad token cleanup
  store i32 2, ptr addrspace(1) %object
  ret void
}
