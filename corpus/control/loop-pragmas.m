// Loop pragmas become metadata. Unrolling that is to follow vectorisation is listed as a follow-up.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 -fobjc-arc \
// RUN:   -emit-llvm %s -o - | FileCheck %s

#define COPIES 4
void work(void);

// CHECK: br label %for.cond, !llvm.loop [[UNROLLED:![0-9]+]]
// CHECK: br label %while.body, !llvm.loop [[VECTORIZED:![0-9]+]]
void test(int n) {
#pragma unroll COPIES
  for (;;)
    if (n--)
      break;
  _Pragma("clang loop vectorize(enable) unroll_count(4)")
  while (1)
    if (n++)
      break;
}

// CHECK: [[UNROLLED]] = distinct !{[[UNROLLED]], [[COUNT:![0-9]+]]}
// CHECK: [[COUNT]] = !{!"llvm.loop.unroll.count", i32 4}
// CHECK: [[VECTORIZED]] = distinct !{[[VECTORIZED]], [[ENABLE:![0-9]+]], [[NEXT:![0-9]+]]}
// CHECK: [[ENABLE]] = !{!"llvm.loop.vectorize.enable", i1 true}
// CHECK: [[NEXT]] = !{!"llvm.loop.vectorize.followup_all", !{{[0-9]+}}, [[COUNT]]}
