; On 32-bit Windows, llvm.call.preallocated.setup reserves the argument area, and
; llvm.call.preallocated.arg points into it. The callee's argument is built in place, not copied.
; REQUIRES: x86-registered-target
; RUN: llc -mtriple=i686-pc-windows-msvc < %s | FileCheck %s

%Triple = type { i32, i32, i32 }

declare void @fill(ptr)
declare void @consume(ptr preallocated(%Triple))
declare void @consume_after(i32, ptr preallocated(%Triple))

; CHECK-LABEL: _alone:
; CHECK:       subl $12, %esp
; CHECK-NEXT:  leal (%esp), [[SLOT:%e..]]
; CHECK-NEXT:  pushl [[SLOT]]
; CHECK-NEXT:  calll _fill
; CHECK-NEXT:  addl $4, %esp
; CHECK-NEXT:  calll _consume
define void @alone() {
  %site = call token @llvm.call.preallocated.setup(i32 1)
  %slot = call ptr @llvm.call.preallocated.arg(token %site, i32 0) preallocated(%Triple)
  call void @fill(ptr %slot)
  call void @consume(ptr preallocated(%Triple) %slot) ["preallocated"(token %site)]
  ret void
}

; An ordinary argument shares the area, and comes first in it.
; CHECK-LABEL: _after_a_scalar:
; CHECK:       subl $16, %esp
; CHECK-NEXT:  leal 4(%esp), [[SLOT:%e..]]
; CHECK-NEXT:  pushl [[SLOT]]
; CHECK-NEXT:  calll _fill
; CHECK:       movl $77, (%esp)
; CHECK-NEXT:  calll _consume_after
define void @after_a_scalar() {
  %site = call token @llvm.call.preallocated.setup(i32 1)
  %slot = call ptr @llvm.call.preallocated.arg(token %site, i32 0) preallocated(%Triple)
  call void @fill(ptr %slot)
  call void @consume_after(i32 77, ptr preallocated(%Triple) %slot) ["preallocated"(token %site)]
  ret void
}
