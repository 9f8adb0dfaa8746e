/* The headers behind --foundation gnustep. */
#include "harness.h"
#include "scenario.h"

static const char prelude[] =
    "flags=$(arcrepro flags --foundation gnustep); set -- $flags; ours=$2\n"
    "mac='-target arm64-apple-macos14' linux='-fobjc-runtime=gnustep-2.0 -fblocks'\n"
    "parse() { clang $flags -fobjc-arc -Werror -fsyntax-only \"$@\"; }\n"
    "write() { file=$1; shift; printf '%s\\n' '#import <Foundation/Foundation.h>' \"$@\" > $file; "
    "}\n"
    "lower() { write \"$@\"; arcrepro lower $1 --foundation gnustep; }\n"
    "(cd $ours; find . -name '*.h' -not -path './after-*') | sed 's/^..\\(.*\\)/#import <\\1>/' > "
    "ours.h\n"
    "for name in assert.h dlfcn.h math.h netdb.h signal.h stdio.h stdlib.h string.h sys/stat.h \\\n"
    "  unistd.h; do echo \"#include <$name>\"; done > system.h\n"
    "for name in cmath cstdlib memory mutex vector; do\n"
    "  printf '#ifdef __cplusplus\\n#include <%s>\\n#endif\\n' $name; done >> system.h\n";

// clang-format off
static const Scenario scenarios[] = {
    {"every header, then libc's", "cat ours.h system.h > t.m; parse $mac t.m; parse $linux t.m", 0, NULL, NULL},
    {"libc's, then every header", "cat system.h ours.h > t.m; parse $mac t.m; parse $linux t.m", 0, NULL, NULL},
    {"every header, then libstdc++'s", "cat ours.h system.h > t.mm; parse $mac t.mm", 0, NULL, NULL},
    {"libstdc++'s, then every header", "cat system.h ours.h > t.mm; parse $mac t.mm", 0, NULL, NULL},
    {"the same on Linux", "cat system.h ours.h > t.mm; parse $linux t.mm", 0, NULL, NULL},
    {"the headers of C libraries serve C and C++",
     "grep -v '<Foundation/\\|CoreGraphics' ours.h | tee t.c > t.cc; clang $flags $mac -fsyntax-only t.c t.cc",
     0, NULL, NULL},

    {"nil converts to any object in Objective-C++",
     "lower t.mm 'NSString *none(void) { Class c = Nil; void (^b)(void) = nil; return nil; }'",
     0, "ret ptr", NULL},
    {"the default flags serve libstdc++",
     "lower t.mm '#include <atomic>' '#include <memory>' '#include <string>' 'id none(void) { return nil; }'", 0, "ret ptr", NULL},
    {"also before C++11", "write t.mm 'NSString *none(void) { return nil; }'; parse $mac -std=gnu++98 t.mm",
     0, NULL, NULL},
    {"no function's name is mangled in Objective-C++",
     "cp ours.h t.mm; echo 'void f(void) { sel_getName(0); object_getClass(0); objc_sync_enter(0);\n"
     "  objc_msgSend(0, 0); dispatch_get_main_queue(); OSMemoryBarrier(); os_unfair_lock_lock(0);\n"
     "  os_log_create(0, 0); pthread_main_np(); malloc_size(0); mach_absolute_time(); mach_thread_self();\n"
     "  CFRelease(0); CFDictionaryGetCount(0); CFRunLoopRun(); }' >> t.mm\n"
     "clang $flags $mac -fobjc-arc -S -emit-llvm -o - t.mm | grep '^declare' | grep -v '@llvm\\|@_Z\\|personality' | wc -l",
     0, "15\n", NULL},

    {"__nonnull may come before a declarator's parenthesis",
     "write t.m 'typedef id __nonnull (^Make)(void);' 'id __nonnull (*make)(id __nonnull (^__nonnull)(void));' \\\n"
     "  'id _Nonnull (^a)(void); id _Null_unspecified (^b)(void); id __nullable (^c)(void);' \\\n"
     "  'id f(Make m) { return make(m) ?: m(); }'; cp t.m t.mm\n"
     "for t in \"$mac\" \"$linux\"; do parse $t -Wno-nullability-completeness t.m t.mm; done", 0, NULL, NULL},
    {"it means _Nonnull", "write t.m 'void f(id __nonnull); void g(void) { f(nil); }'; parse $mac t.m",
     1, NULL, "null passed to a callee"},
    {"glibc's is still an attribute", "write t.m 'int f(void) { return atoi(0); }'; parse $mac t.m",
     1, NULL, "null passed to a callee"},

    {"a dictionary's callbacks have their names",
     "lower t.m 'CFDictionaryKeyCallBacks keys(CFDictionaryHashCallBack hash, CFDictionaryEqualCallBack equal) {' \\\n"
     "  'return (CFDictionaryKeyCallBacks){.hash = hash, .equal = equal}; }'",
     0, "type { i64, ptr, ptr, ptr, ptr, ptr }", NULL},
    {"number types have their values", "lower t.m 'CFNumberType t[] = {kCFNumberSInt8Type, kCFNumberIntType, kCFNumberCGFloatType};'",
     0, "[i64 1, i64 9, i64 16]", NULL},
    {"a shared key set is not owned by its caller",
     "lower t.m 'void f(NSArray *a) { [NSMutableDictionary dictionaryWithSharedKeySet:[NSDictionary sharedKeySetForKeys:a]]; }'",
     0, "call ptr @llvm.objc.retainAutoreleasedReturnValue", NULL},
    {"what a Get function returns needs no bridge, and what a Create function returns does",
     "write t.m 'id f(CFErrorRef e) { return (id)CFErrorGetDomain(e); }'; parse $mac t.m\n"
     "write t.m 'id f(void) { return (id)CFDateCreate(0, 0); }'; parse $mac t.m", 1, NULL, "requires a bridged cast"},
    {"what dispatch creates is released without a retain",
     "lower t.m 'void f(void) { dispatch_data_create(0, 0, 0, 0); }' | grep -o 'call.*@llvm.objc.[a-zA-Z]*'",
     0, "call void @llvm.objc.release\n", NULL},
    {"bridging without ARC counts references",
     "write t.m 'id f(id x) { return CFBridgingRelease(CFBridgingRetain(x)); }'\n"
     "clang $flags $mac -S -emit-llvm -o - t.m | grep -o 'call.*@CF[A-Za-z]*' | sort",
     0, "call ptr @CFAutorelease\ncall ptr @CFRetain\n", NULL},
    {"the heap can be asked for a size", "lower t.m '#import <malloc/malloc.h>' 'size_t f(id x) { return malloc_size((__bridge void *)x); }'",
     0, "call i64 @malloc_size(", NULL},
};
// clang-format on

START_TEST(headers) {
    scenario_check(prelude, &scenarios[_i]);
}
END_TEST

TEST_SUITE(foundation) {
    tcase_add_loop_test(tests, headers, 0, COUNT(scenarios));
}
