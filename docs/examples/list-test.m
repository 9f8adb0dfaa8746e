// RUN: %clang_cc1 -triple arm64-apple-ios17 -fobjc-arc -emit-llvm -o - %s | FileCheck %s
#include "list.m"
// CHECK: [[PEOPLE:%.+]] = call ptr @llvm.objc.retain(
// CHECK: call void @greet(
// CHECK: call void @llvm.objc.release(ptr [[PEOPLE]])
