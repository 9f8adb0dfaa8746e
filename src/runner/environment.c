#include "runner/environment.h"

#include "support/words.h"

#include <string.h>
#include <unistd.h>

static const char passed_on[] =
    "HOME|PATH|TERM|LIBRARY_PATH|LD_LIBRARY_PATH|LD_PRELOAD|SOURCE_DATE_EPOCH|DFLTCC|SSH_AUTH_SOCK|"
    "CLANG|CLANG_TOOLCHAIN_PROGRAM_TIMEOUT|LLDB|FILECHECK_OPTS|GTEST_FILTER|LLVM_PROFILE_FILE|"
    "LLVM_SYMBOLIZER_PATH|SANITIZER_IGNORE_CVE_2016_2143|RTSAN_OPTIONS|"
    "ASAN_OPTIONS|ASAN_SYMBOLIZER_PATH|HWASAN_OPTIONS|HWASAN_SYMBOLIZER_PATH|"
    "LSAN_OPTIONS|LSAN_SYMBOLIZER_PATH|MSAN_OPTIONS|MSAN_SYMBOLIZER_PATH|"
    "TSAN_OPTIONS|TSAN_SYMBOLIZER_PATH|UBSAN_OPTIONS|UBSAN_SYMBOLIZER_PATH|"
    "ADB|ADB_SERVER_SOCKET|ANDROID_SERIAL|AVRLIT_BOARD|AVRLIT_PORT|QEMU_CPU|QEMU_LD_PREFIX|"
    "SYSTEMROOT|VCINSTALLDIR|VCToolsinstallDir|VSINSTALLDIR|WindowsSdkDir|WindowsSDKLibVersion";

static bool has_name(const char *entry, const char *name, size_t length) {
    return strncmp(entry, name, length) == 0 && entry[length] == '=';
}

const char *environment_get(const StringVec *environment, const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < environment->count; i++)
        if (has_name(environment->items[i], name, length))
            return environment->items[i] + length + 1;
    return NULL;
}

void environment_change(Arena *arena, StringVec *environment, const char *change) {
    size_t length = strcspn(change, "=");
    StringVec changed = {0};
    for (size_t i = 0; i < environment->count; i++)
        if (!has_name(environment->items[i], change, length))
            vec_push(arena, &changed, environment->items[i]);
    if (change[length])
        vec_push(arena, &changed, change);
    *environment = changed;
}

StringVec environment_for_tests(Arena *arena) {
    StringVec environment = {0};
    vec_push(arena, &environment, "LLVM_DISABLE_CRASH_REPORT=1");
    for (char **entry = environ; *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        bool has_value = (*entry)[length] && (*entry)[length + 1];
        if (has_value && words_find_choice(passed_on, arena_strndup(arena, *entry, length), NULL))
            vec_push(arena, &environment, *entry);
    }
    return environment;
}
