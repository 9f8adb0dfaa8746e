// The format decides the helper. An object that a call returns lives until the scope ends, as the
// buffer is read after the full expression.
// RUN: %clang_cc1 -triple x86_64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -fblocks -O1 -disable-llvm-passes -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,OPT

id make(void);
void send(void *, unsigned long);

// CHECK-LABEL: @report(
// CHECK: [[KEPT:%.*]] = call ptr @llvm.objc.retain(
// CHECK: store ptr [[KEPT]], ptr %os.log.arg
// CHECK: call void @__os_log_helper_1_3_3_8_65_4_18_8_34(ptr noundef %{{.*}}, i64 noundef %{{.*}}, i32 noundef 4, i64 noundef %
// CHECK: call void @llvm.objc.release(
// CHECK: call void @send(ptr noundef %{{.*}}, i64 noundef 28)
// PLAIN: call void @llvm.objc.storeStrong(ptr %os.log.arg, ptr null)
// OPT:   call void (...) @llvm.objc.clang.arc.use(ptr [[KEPT]])
// OPT:   call void @llvm.objc.release(
void report(void *buffer, const char *text) {
    __builtin_os_log_format(buffer, "%{private}@ is 100%% %{public}.4s", make(), text);
    send(buffer, __builtin_os_log_format_buffer_size("%{private}@ %{public}.4s", make(), text));
}

// CHECK-LABEL: define linkonce_odr hidden void @__os_log_helper_1_3_3_8_65_4_18_8_34(
// CHECK: store i8 3, ptr %summary
// CHECK: %argData = getelementptr i8, ptr %buf, i64 4
