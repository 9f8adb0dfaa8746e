// Type encodings: how deep structs are spelled out, and where const and typedefs show.
// RUN: %clang_cc1 -triple x86_64-apple-macosx10.15 -fobjc-runtime=macosx-10.15 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,WIDE
// RUN: %clang_cc1 -triple i386-apple-ios9-simulator -fobjc-runtime=ios-9 \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,NARROW

typedef const char *Name;
typedef long Integer;
struct Node { Integer value; struct Node *next; unsigned mark : 2; };

// CHECK: c"r*\00"
const char *written = @encode(const char *);
// CHECK: c"*\00"
const char *named = @encode(Name);
// WIDE: c"^{Node=q^{Node}b2}\00"
// NARROW: c"^{Node=i^{Node}b2}\00"
const char *pointer = @encode(struct Node *);
// CHECK: c"^^{Node}\00"
const char *indirect = @encode(struct Node **);

__attribute__((objc_root_class))
@interface List { struct Node head; }
@end

@implementation List
// WIDE: c"Vv36@0:8rn*16[3i]24c32\00"
// NARROW: c"Vv20@0:4rn*8[3i]12c16\00"
- (oneway void)log:(in const char *)text codes:(int[3])codes level:(char)level {}
@end
// CHECK: c"{Node=\22value\22{{[qi]}}\22next\22^{Node}\22mark\22b2}\00"
