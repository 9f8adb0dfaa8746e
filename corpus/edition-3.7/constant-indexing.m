// Indexing into a global is folded into one GEP, which keeps the types of its indices.
// RUN: %clang_cc1 -triple x86_64-apple-darwin10 -fobjc-arc -fobjc-runtime-has-weak \
// RUN:   -w -emit-llvm %s -o - | FileCheck %s
// REQUIRES: edition-3.7

struct Pair { int first, second; };
int row[4], grid[3][4];
char bytes[8];
void take(const void *);

// CHECK-LABEL: @subscripts(
// CHECK: load i8, i8* getelementptr inbounds ([2 x i8], [2 x i8]* @.str, i64 0, i64 0)
// CHECK: load i32, i32* getelementptr inbounds ([4 x i32], [4 x i32]* @row, i64 0, i64 0)
// CHECK: load i32, i32* getelementptr inbounds ([3 x [4 x i32]], [3 x [4 x i32]]* @grid, i64 0, i64 1, i64 0)
int subscripts(void) { return @encode(int)[0] + row[0] + grid[1][0]; }

// CHECK-LABEL: @arithmetic(
// CHECK: @take(i8* getelementptr inbounds ([8 x i8], [8 x i8]* @bytes, i32 0, i64 3))
// CHECK: @take(i8* bitcast ([4 x i32]* @row to i8*))
// CHECK: @take(i8* bitcast (i32* getelementptr inbounds ([4 x i32], [4 x i32]* @row, i64 1, i64 0) to i8*))
void arithmetic(void) {
  take(bytes + 1 + 2);
  take(&row[0]);
  take(&row[4]);
}

// CHECK-LABEL: @reinterpreted(
// CHECK: load i32, i32* getelementptr inbounds (%struct.Pair, %struct.Pair* bitcast ([8 x i8]* @bytes to %struct.Pair*), i32 0, i32 0)
int reinterpreted(void) { return ((struct Pair *)bytes)->first; }
