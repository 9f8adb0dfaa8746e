; Under `catchswitch within none`, the ARC passes remove a call on null and fuse a retain with its
; autorelease. What remains still names its catchpad, and so reaches the handler's funclet.
; REQUIRES: x86-registered-target
; RUN: opt -passes=objc-arc,objc-arc-contract -S %s | FileCheck %s
; RUN: opt -passes=objc-arc,objc-arc-contract -S %s | llc | FileCheck %s --check-prefix=ASM

target triple = "x86_64-pc-windows-msvc"

declare void @may_throw()
declare void @use(ptr)
declare i32 @__CxxFrameHandler3(...)

; CHECK-LABEL: define void @keep_in_handler(
; CHECK:       %choice = catchswitch within none [label %handler] unwind to caller
; CHECK:       %pad = catchpad within %choice
; CHECK-NEXT:  [[KEPT:%.*]] = {{.*}} @llvm.objc.retainAutorelease(ptr %object) {{.*}}[ "funclet"(token %pad) ]
; CHECK-NEXT:  call void @use(ptr [[KEPT]]) [ "funclet"(token %pad) ]
; CHECK-NEXT:  catchret from %pad to label %done

; ASM-LABEL: "?catch${{[0-9]+}}@?0?keep_in_handler@4HA":
; ASM:       callq objc_retainAutorelease
; ASM:       callq use
; ASM:       retq {{.*}}CATCHRET
define void @keep_in_handler(ptr %object) personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %done unwind label %dispatch

dispatch:
  %choice = catchswitch within none [label %handler] unwind to caller

handler:
  %pad = catchpad within %choice [ptr null, i32 64, ptr null]
  call void @llvm.objc.release(ptr null) ["funclet"(token %pad)]
  call ptr @llvm.objc.retain(ptr %object) ["funclet"(token %pad)]
  call ptr @llvm.objc.autorelease(ptr %object) ["funclet"(token %pad)]
  call void @use(ptr %object) ["funclet"(token %pad)]
  catchret from %pad to label %done

done:
  ret void
}
