; Inlining replaces a callee's convergence.entry token with the token that the call carries. A loop
; token is re-rooted on that one, and an anchor, which depends on nothing, is copied as it is.
; RUN: opt -passes='cgscc(inline)' -S %s | FileCheck %s

declare i1 @vote(i32) convergent

define internal void @once() convergent {
  %entered = call token @llvm.experimental.convergence.entry()
  call i1 @vote(i32 1) ["convergencectrl"(token %entered)]
  ret void
}

define internal void @until_agreed() convergent {
start:
  %entered = call token @llvm.experimental.convergence.entry()
  br label %again

again:
  %round = call token @llvm.experimental.convergence.loop() ["convergencectrl"(token %entered)]
  %agreed = call i1 @vote(i32 2) ["convergencectrl"(token %round)]
  br i1 %agreed, label %done, label %again

done:
  ret void
}

define internal void @on_its_own() convergent {
  %whoever = call token @llvm.experimental.convergence.anchor()
  call i1 @vote(i32 3) ["convergencectrl"(token %whoever)]
  ret void
}

; CHECK-LABEL: define void @entry_becomes_the_anchor()
; CHECK-NEXT:  %group = call token @llvm.experimental.convergence.anchor()
; CHECK-NEXT:  call i1 @vote(i32 1) [ "convergencectrl"(token %group) ]
; CHECK-NEXT:  ret void
define void @entry_becomes_the_anchor() {
  %group = call token @llvm.experimental.convergence.anchor()
  call void @once() ["convergencectrl"(token %group)]
  ret void
}

; CHECK-LABEL: define void @loop_follows_the_caller()
; CHECK-NEXT:  %outer = call token @llvm.experimental.convergence.entry()
; CHECK-NOT:   convergence.entry
; CHECK:       [[ROUND:%.*]] = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
; CHECK-NEXT:  call i1 @vote(i32 2) [ "convergencectrl"(token [[ROUND]]) ]
define void @loop_follows_the_caller() convergent {
  %outer = call token @llvm.experimental.convergence.entry()
  call void @until_agreed() ["convergencectrl"(token %outer)]
  ret void
}

; CHECK-LABEL: define void @anchor_stays_apart()
; CHECK:       [[OWN:%whoever.*]] = call token @llvm.experimental.convergence.anchor()
; CHECK-NEXT:  call i1 @vote(i32 3) [ "convergencectrl"(token [[OWN]]) ]
define void @anchor_stays_apart() convergent {
  %outer = call token @llvm.experimental.convergence.entry()
  call void @on_its_own() ["convergencectrl"(token %outer)]
  ret void
}
