"""The inputs of the benchmarks. Each is the same from run to run."""

CC1_FLAGS = [
    "-triple", "x86_64-apple-macosx13", "-fobjc-arc", "-fblocks", "-fobjc-runtime=macosx-13",
    "-emit-llvm",
]  # fmt: skip

DECLARATIONS = """\
__attribute__((objc_root_class))
@interface List
- (unsigned long)countByEnumeratingWithState:(void *)state objects:(id *)objects
                                       count:(unsigned long)count;
- (id)itemAt:(int)index;
@end
void use(id object);
void later(void (^block)(void));
"""

RUN_LINE = f"// RUN: %clang_cc1 {' '.join(CC1_FLAGS)} -o - %s | FileCheck %s\n"


def lit_test(number):
    """A test of about 40 lines: a for-in loop with a capturing block, and a weak variable."""
    return f"""\
{RUN_LINE}
{DECLARATIONS}
// CHECK-LABEL: define{{{{.*}}}} void @visit{number}(
// CHECK: [[LIST:%.*]] = alloca ptr
// CHECK: [[STATE:%.*]] = alloca %struct.__objcFastEnumerationState
// CHECK: call void @llvm.objc.storeStrong(ptr [[LIST]], ptr %list)
// CHECK: call void @llvm.memset.p0.i64(ptr align 8 [[STATE]], i8 0, i64 64, i1 false)
// CHECK: [[KEPT:%.*]] = call ptr @llvm.objc.retain(
// CHECK: call void @objc_enumerationMutation(ptr noundef [[KEPT]])
// CHECK: call void @later(
// CHECK: call void @llvm.objc.release(ptr [[KEPT]])
void visit{number}(List *list) {{
    for (id item in list) {{
        later(^{{
            use(item);
        }});
    }}
}}

// CHECK-LABEL: define{{{{.*}}}} void @watch{number}(
// CHECK: call ptr @objc_msgSend({{{{.*}}}} i32 noundef {number})
// CHECK: call ptr @llvm.objc.initWeak(ptr [[WEAK:%[a-z]+]],
// CHECK: [[LOADED:%.*]] = call ptr @llvm.objc.loadWeakRetained(ptr [[WEAK]])
// CHECK-NEXT: call void @use(ptr noundef [[LOADED]])
// CHECK-NEXT: call void @llvm.objc.release(ptr [[LOADED]])
// CHECK-NEXT: call void @llvm.objc.destroyWeak(ptr [[WEAK]])
void watch{number}(List *list) {{
    __weak id item = [list itemAt:{number}];
    use(item);
}}
"""


def checks_and_input(line_count):
    """CHECK lines that define and use a variable, and the text that they match."""
    checks, text = [], []
    for i in range(line_count // 2):
        checks.append(f"CHECK: [[T:%.*]] = load ptr, ptr %x{i}, align 8\n")
        checks.append("CHECK-NEXT: call void @use(ptr [[T]])\n")
        text.append(f"  %v{i} = load ptr, ptr %x{i}, align 8\n  call void @use(ptr %v{i})\n")
    return "".join(checks), "".join(text)


LOOP = "    for (id item in list)\n        later(^{ use(item); });\n"


def many_functions(count):
    return DECLARATIONS + "".join(f"void f{i}(List *list) {{\n{LOOP}}}\n" for i in range(count))


def long_function(loop_count):
    return f"{DECLARATIONS}void f(List *list) {{\n{LOOP * loop_count}}}\n"


GET = "id get(void);\nvoid take(void *);\n"


def array_of_calls(count):
    return f"{GET}void f(void) {{\n    id t[] = {{{', '.join(['get()'] * count)}}};\n    take(t);\n}}\n"


def conjunction(count):
    return f"{GET}int f(void) {{\n    return " + "\n        && ".join(["get()"] * count) + ";\n}\n"


def wide_struct(count):
    fields = "".join(f"    id field{i};\n" for i in range(count))
    return f"struct S {{\n{fields}}};\nvoid f(struct S *p) {{\n    struct S copy = *p;\n    *p = copy;\n}}\n"


def doubling_structs(depth):
    structs = "".join(f"struct S{i + 1} {{ struct S{i} a, b; }};\n" for i in range(depth))
    return f"struct S0 {{ char c; }};\n{structs}void *f(struct S{depth} *p) {{ return &p->b; }}\n"


def large_array(count):
    return f"{GET}void f(void) {{\n    id a[{count}];\n    a[0] = get();\n}}\n"


LICENCE = "// Part of a made-up project.\n/* Free to use\n * in any way. */\n\n"


def project_header(number):
    """It imports Foundation, whose headers are nearly all of the work."""
    return f"""\
{LICENCE}#import <Foundation/Foundation.h>

@interface Item{number} : NSObject
@property(copy) NSArray *names;
@end
"""


def project_source(number):
    return f"""\
{LICENCE}#import "Item{number}.h"

@implementation Item{number}
- (void)each:(void (^)(NSString *))visit {{
    for (NSString *name in self.names)
        visit([name stringByAppendingString:@"{number}"]);
}}
@end
"""
