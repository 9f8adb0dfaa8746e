// On arm64 up to four like floats go in vector registers, 16 bytes in integer registers, and
// anything larger by the address of a copy. Only Apple's variant widens small integers.
// RUN: %clang_cc1 -triple arm64-apple-ios13 -target-abi darwinpcs -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,APPLE
// RUN: %clang_cc1 -triple aarch64-unknown-linux-gnu -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,AAPCS

typedef struct { double x, y, width, height; } Rect;
typedef struct { void *first, *second; } Pointers;
typedef struct { long cells[3]; } Row;

// APPLE-LABEL: %struct.Rect @rect([4 x double] %r.coerce)
// AAPCS-LABEL: %struct.Rect @rect([4 x double] alignstack(8) %r.coerce)
Rect rect(Rect r) { return r; }

// CHECK-LABEL: [2 x i64] @pointers([2 x ptr] %p.coerce)
Pointers pointers(Pointers p) { return p; }

// APPLE-LABEL: signext i16 @narrow(i8 noundef zeroext %c)
// AAPCS-LABEL: i16 @narrow(i8 noundef %c)
short narrow(unsigned char c) { return c; }

// CHECK-LABEL: void @row(ptr dead_on_return noundef %r)
// CHECK: call void @llvm.lifetime.start.p0(ptr %byval-temp)
// CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 8 %byval-temp, ptr align 8 %r, i64 24
// CHECK-NEXT: call void @row(ptr dead_on_return noundef %byval-temp)
// CHECK-NEXT: call void @llvm.lifetime.end.p0(ptr %byval-temp)
void row(Row r) { row(r); }
