// Equal string literals share one constant object, in ASCII or in UTF-16.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CF
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CF
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fno-constant-cfstrings \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=NS

@interface NSConstantString
@end

// CF: @.str = private unnamed_addr constant [3 x i8] c"hi\00"
// CF: @_unnamed_cfstring_ = {{.*}} i32 1992, ptr @.str, i64 2 }
// CF: @first = {{.*}}global ptr @_unnamed_cfstring_,
// CF: @second = {{.*}}global ptr @_unnamed_cfstring_,
// NS: @_unnamed_nsstring_ = {{.*}} { ptr @"OBJC_CLASS_$_NSConstantString", ptr @.str, i32 2 }
id first = @"hi", second = @"h" "i";

// CF: [4 x i16] [i16 233, i16 -10179, i16 -8704, i16 0]
// CF: i32 2000, ptr @.str.{{[0-9]+}}, i64 3 }
id wide = @"\u00e9\U0001F600";
