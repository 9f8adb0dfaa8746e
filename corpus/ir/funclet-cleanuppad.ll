; A call that the ARC passes create inside `cleanuppad within none` has to name the pad in a
; "funclet" bundle, or the Windows code generator would drop it as unreachable.
; REQUIRES: x86-registered-target
; RUN: opt -passes=objc-arc-contract -S %s | FileCheck %s
; RUN: opt -passes=objc-arc-contract -S %s | llc | FileCheck %s --check-prefix=ASM

target triple = "x86_64-pc-windows-msvc"

declare void @may_throw()
declare i32 @__CxxFrameHandler3(...)

; CHECK-LABEL: define void @replace_on_unwind(
; CHECK:       %pad = cleanuppad within none []
; CHECK-NEXT:  call void @llvm.objc.storeStrong(ptr %slot, ptr %new) {{.*}}[ "funclet"(token %pad) ]
; CHECK-NEXT:  cleanupret from %pad unwind to caller

; ASM-LABEL: "?dtor${{[0-9]+}}@?0?replace_on_unwind@4HA":
; ASM:       callq objc_storeStrong
; ASM:       retq {{.*}}CLEANUPRET
define void @replace_on_unwind(ptr %slot, ptr %new) personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %done unwind label %cleanup

cleanup:
  %pad = cleanuppad within none []
  %kept = call ptr @llvm.objc.retain(ptr %new) ["funclet"(token %pad)]
  %old = load ptr, ptr %slot
  store ptr %kept, ptr %slot
  call void @llvm.objc.release(ptr %old) ["funclet"(token %pad)]
  cleanupret from %pad unwind to caller

done:
  ret void
}
