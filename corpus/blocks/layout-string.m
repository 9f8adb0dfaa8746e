// Any other layout is a string with a byte for each run: its kind, then its length less one.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -fblocks -emit-llvm %s -o - | FileCheck %s

void take(void (^)(void));
void use(id, ...);

typedef struct {
    id first;
    long gap[2];
    id rest[17];
} Record;

// One strong word, two plain ones, then 16 and 1 strong.
// CHECK: @OBJC_CLASS_NAME_ = {{.*}} c"0!?0\00"
void with_gap(Record *source) {
    Record record = *source;
    take(^{ use(record.first); });
}

// No helper's name tells of an unretained word, so the descriptor's does.
// CHECK: [[UNRETAINED:@OBJC_CLASS_NAME_.[0-9]+]] = {{.*}} c"`\00"
// CHECK: @"__block_descriptor_40_e5_v8\01?0lu32l8" = {{.*}}, ptr [[UNRETAINED]] }
void unretained(__unsafe_unretained id object) {
    take(^{ use(object); });
}
