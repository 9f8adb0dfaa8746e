; When every caller is known, globalopt turns a preallocated argument into an alloca, and the token
; and its bundle go away. An external callee keeps them.
; RUN: opt -mtriple=i686-pc-windows-msvc -passes=globalopt -S %s | FileCheck %s

declare void @outside(ptr preallocated(i64))

; CHECK-LABEL: define internal fastcc i64 @inside(ptr %value)
define internal i64 @inside(ptr preallocated(i64) %value) {
  %read = load i64, ptr %value
  ret i64 %read
}

; CHECK-LABEL: define i64 @calls_inside()
; CHECK-NEXT:  [[STACK:%.*]] = call ptr @llvm.stacksave.p0()
; CHECK-NEXT:  [[SLOT:%.*]] = alloca i64
; CHECK-NEXT:  store i64 5, ptr [[SLOT]]
; CHECK-NEXT:  call fastcc i64 @inside(ptr [[SLOT]]){{$}}
; CHECK-NEXT:  call void @llvm.stackrestore.p0(ptr [[STACK]])
define i64 @calls_inside() {
  %site = call token @llvm.call.preallocated.setup(i32 1)
  %slot = call ptr @llvm.call.preallocated.arg(token %site, i32 0) preallocated(i64)
  store i64 5, ptr %slot
  %result = call i64 @inside(ptr preallocated(i64) %slot) ["preallocated"(token %site)]
  ret i64 %result
}

; CHECK-LABEL: define void @calls_outside()
; CHECK-NEXT:  [[SITE:%.*]] = call token @llvm.call.preallocated.setup(i32 1)
; CHECK-NEXT:  [[SLOT:%.*]] = call ptr @llvm.call.preallocated.arg(token [[SITE]], i32 0)
; CHECK-NEXT:  call void @outside(ptr preallocated(i64) [[SLOT]]) [ "preallocated"(token [[SITE]]) ]
define void @calls_outside() {
  %site = call token @llvm.call.preallocated.setup(i32 1)
  %slot = call ptr @llvm.call.preallocated.arg(token %site, i32 0) preallocated(i64)
  call void @outside(ptr preallocated(i64) %slot) ["preallocated"(token %site)]
  ret void
}
