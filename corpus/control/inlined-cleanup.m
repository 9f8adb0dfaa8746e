// The always-inliner turns a cleanup's switch of one case into a comparison. The return still takes
// only its own path.
// RUN: %clang_cc1 -triple arm64-apple-macosx14 -fobjc-runtime=macosx-14 -fobjc-arc -emit-llvm -o - %s | FileCheck %s

__attribute__((always_inline)) static id pick(id object, int wanted) {
    {
        id local;
        if (wanted)
            return object;
    }
    return 0;
}

// CHECK: %cond = icmp eq i32 %cleanup.dest.i, 0
id test(id object, int wanted) { return pick(object, wanted); }
