// A short ASCII literal is a tagged pointer. On Windows the class of any other is stored when the
// image starts.
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fobjc-runtime=gnustep-2.0 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,ELF
// RUN: %clang_cc1 -fno-ident -triple x86_64-pc-windows-msvc -fobjc-runtime=gnustep-2.0 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,COFF

// CHECK: @tiny = {{.*}}global ptr inttoptr (i64 -4467570830351532020 to ptr)
id tiny = @"a";

// ELF: @.objc_str_several_words = linkonce_odr hidden {{.*}} { ptr @._OBJC_CLASS_NSConstantString,
// COFF: @.objc_str_several_words = linkonce_odr hidden {{.*}} { ptr null, i32 0, i32 13, i32 13,
id words = @"several words";

// CHECK: @.objc_string = private global {{.*}}, i32 2, i32 1, i32 2, i32 0, ptr @.str }
id wide = @"\u00e9";

// COFF: define internal void @.objc_early_init()
// COFF: store ptr @"$_OBJC_CLASS_NSConstantString", ptr @.objc_str_several_words
