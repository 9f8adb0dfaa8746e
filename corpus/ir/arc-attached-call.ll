; A "clang.arc.attachedcall" bundle becomes the marker and the runtime call that the callee looks
; for at its return address, with nothing in between.
; REQUIRES: x86-registered-target, aarch64-registered-target
; RUN: llc -mtriple=x86_64-apple-macosx13 < %s | FileCheck %s --check-prefixes=CHECK,X86
; RUN: llc -mtriple=arm64-apple-ios15 < %s | FileCheck %s --check-prefixes=CHECK,ARM

declare ptr @make()
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)

; CHECK-LABEL: _reclaim:
; X86:         callq _make
; X86-NEXT:    movq %rax, %rdi
; X86-NEXT:    callq _objc_retainAutoreleasedReturnValue
; ARM:         bl _make
; ARM-NEXT:    mov x29, x29
; ARM-NEXT:    bl _objc_retainAutoreleasedReturnValue
define ptr @reclaim() {
  %object = notail call ptr @make() ["clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue)]
  ret ptr %object
}
