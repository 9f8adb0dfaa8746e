// The result type picks the function that sends a message.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=X64
// RUN: %clang_cc1 -triple i386-apple-ios9-simulator -fobjc-runtime=ios-9 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=X86
// RUN: %clang_cc1 -triple arm64-apple-ios13 -fobjc-runtime=ios-13 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=ARM64

struct Large { long words[5]; };

@interface Source
- (float)single;
- (long double)extended;
- (_Complex long double)pair;
- (struct Large)large;
@end

void send(Source *source) {
    // X64: call float @objc_msgSend(
    // X86: call float @objc_msgSend_fpret(
    // ARM64: call float @objc_msgSend(
    [source single];
    // X64: call x86_fp80 @objc_msgSend_fpret(
    // X86: call x86_fp80 @objc_msgSend_fpret(
    [source extended];
    // X64: call { x86_fp80, x86_fp80 } @objc_msgSend_fp2ret(
    // X86: call void @objc_msgSend_stret(
    [source pair];
    // X64: call void @objc_msgSend_stret(ptr {{.*}}sret(%struct.Large)
    // ARM64: call void @objc_msgSend(ptr {{.*}}sret(%struct.Large)
    [source large];
}
