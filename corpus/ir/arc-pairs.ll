; objc-arc removes a retain and an imprecise release with nothing between them that could free the
; object. It keeps a pair around a call that could, if the object is used afterwards.
; RUN: opt -passes=objc-arc -S %s | FileCheck %s

declare void @anything()
declare void @use(ptr)

; CHECK-LABEL: define i8 @nothing_between(
; CHECK-NEXT:  %byte = load i8, ptr %object
; CHECK-NEXT:  ret i8 %byte
define i8 @nothing_between(ptr %object) {
  call ptr @llvm.objc.retain(ptr %object)
  %byte = load i8, ptr %object
  call void @llvm.objc.release(ptr %object), !clang.imprecise_release !{}
  ret i8 %byte
}

; CHECK-LABEL: define void @call_between(
; CHECK-NEXT:  call ptr @llvm.objc.retain(ptr %object)
; CHECK-NEXT:  call void @anything()
; CHECK-NEXT:  call void @use(ptr %object)
; CHECK-NEXT:  call void @llvm.objc.release(ptr %object)
define void @call_between(ptr %object) {
  call ptr @llvm.objc.retain(ptr %object)
  call void @anything()
  call void @use(ptr %object)
  call void @llvm.objc.release(ptr %object)
  ret void
}
