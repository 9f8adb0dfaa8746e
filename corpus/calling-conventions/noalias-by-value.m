// Under -fpass-by-value-is-noalias nothing else points to a struct argument's copy, unless the
// runtime does, as it does to a __weak member.
// RUN: %clang_cc1 -triple arm64-apple-ios15 -fobjc-runtime=ios-15 -fobjc-arc \
// RUN:   -fpass-by-value-is-noalias -emit-llvm -o - %s | FileCheck %s

struct Plain { long words[5]; };
struct Watcher { __weak id target; long words[4]; };

// CHECK: define void @plain(ptr dead_on_return noalias noundef %value)
void plain(struct Plain value) {}

// CHECK: define void @watcher(ptr dead_on_return noundef %value)
void watcher(struct Watcher value) {}
