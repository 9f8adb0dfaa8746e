#include "options/target.h"

#include "support/words.h"

#include <string.h>

#define X86_ADDRESS_SPACES "-p270:32:32-p271:32:32-p272:64:64"
#define X86_64_LAYOUT X86_ADDRESS_SPACES "-i64:64-i128:128-f80:128-n8:16:32:64-S128"
#define LP64 .pointer_size = 8, .long_size = 8, .int64_align = 8
#define LLP64 .pointer_size = 8, .long_size = 4, .int64_align = 8
#define ILP32 .pointer_size = 4, .long_size = 4
#define LONG_DOUBLE(format, size, align)                                                           \
    .long_double = (format), .long_double_size = (size), .long_double_align = (align)

// clang-format off
/* A row that names an environment is for that one only. */
static const struct {
    const char *architectures;
    Target target;
} machines[] = {
    {"x86_64|x86_64h|amd64",
     {.arch = ARCH_X86_64, .object_format = OBJECT_MACHO, .data_layout = "e-m:o" X86_64_LAYOUT,
      LP64, LONG_DOUBLE(LONG_DOUBLE_X87, 16, 16), .wchar_size = 4, .char_is_signed = true,
      .max_atomic_width = 8, .max_vector_align = 16, .large_array_align = 16}},

    {"x86_64|x86_64h|amd64",
     {.arch = ARCH_X86_64, .object_format = OBJECT_ELF, .data_layout = "e-m:e" X86_64_LAYOUT,
      LP64, LONG_DOUBLE(LONG_DOUBLE_X87, 16, 16), .wchar_size = 4, .char_is_signed = true,
      .max_atomic_width = 8, .large_array_align = 16}},

    {"x86_64|x86_64h|amd64",
     {.arch = ARCH_X86_64, .object_format = OBJECT_COFF, .data_layout = "e-m:w" X86_64_LAYOUT,
      .environment = ENVIRONMENT_MSVC, LLP64, LONG_DOUBLE(LONG_DOUBLE_IS_DOUBLE, 8, 8),
      .wchar_size = 2, .char_is_signed = true, .max_atomic_width = 8, .large_array_align = 16}},

    {"x86_64|x86_64h|amd64",
     {.arch = ARCH_X86_64, .object_format = OBJECT_COFF, .data_layout = "e-m:w" X86_64_LAYOUT,
      .environment = ENVIRONMENT_MINGW, LLP64, LONG_DOUBLE(LONG_DOUBLE_X87, 16, 16),
      .wchar_size = 2, .char_is_signed = true, .max_atomic_width = 8, .large_array_align = 16}},

    {"i386|i486|i586|i686",
     {.arch = ARCH_I386, .object_format = OBJECT_MACHO,
      .data_layout = "e-m:o-p:32:32" X86_ADDRESS_SPACES "-i128:128-f64:32:64-f80:128-n8:16:32-S128",
      ILP32, .int64_align = 4, LONG_DOUBLE(LONG_DOUBLE_X87, 16, 16), .wchar_size = 4,
      .char_is_signed = true, .max_atomic_width = 8, .max_vector_align = 16}},

    {"arm64|aarch64|arm64e",
     {.arch = ARCH_ARM64, .object_format = OBJECT_MACHO,
      .data_layout = "e-m:o" X86_ADDRESS_SPACES "-i64:64-i128:128-n32:64-S128-Fn32",
      LP64, LONG_DOUBLE(LONG_DOUBLE_IS_DOUBLE, 8, 8), .wchar_size = 4, .char_is_signed = true,
      .max_atomic_width = 16, .max_vector_align = 16}},

    {"arm64|aarch64",
     {.arch = ARCH_ARM64, .object_format = OBJECT_ELF,
      .data_layout = "e-m:e" X86_ADDRESS_SPACES "-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
      LP64, LONG_DOUBLE(LONG_DOUBLE_QUAD, 16, 16), .wchar_size = 4, .char_is_signed = true,
      .max_atomic_width = 16, .max_vector_align = 16}},

    {"arm64_32|aarch64_32",
     {.arch = ARCH_ARM64, .object_format = OBJECT_MACHO,
      .data_layout = "e-m:o-p:32:32" X86_ADDRESS_SPACES "-i64:64-i128:128-n32:64-S128-Fn32",
      ILP32, .int64_align = 8, LONG_DOUBLE(LONG_DOUBLE_IS_DOUBLE, 8, 8), .wchar_size = 4,
      .char_is_signed = true, .max_atomic_width = 16, .max_vector_align = 16}},

    {"armv7|armv7s|thumbv7|thumbv7s",
     {.arch = ARCH_ARMV7, .object_format = OBJECT_MACHO,
      .data_layout = "e-m:o-p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32",
      ILP32, .int64_align = 4, LONG_DOUBLE(LONG_DOUBLE_IS_DOUBLE, 8, 4), .wchar_size = 4,
      .char_is_signed = true, .max_atomic_width = 8}},

    {"armv7k|thumbv7k",
     {.arch = ARCH_ARMV7K, .object_format = OBJECT_MACHO,
      .data_layout = "e-m:o-p:32:32-Fi8-i64:64-a:0:32-n32-S128",
      ILP32, .int64_align = 8, LONG_DOUBLE(LONG_DOUBLE_IS_DOUBLE, 8, 8), .wchar_size = 4,
      .char_is_signed = true, .max_atomic_width = 8}},
};
// clang-format on

/* A name comes before any that it starts with. */
static const struct {
    const char *name;
    Os os;
    ObjectFormat format;
} systems[] = {
    {"darwin", OS_MACOS, OBJECT_MACHO},   {"macosx", OS_MACOS, OBJECT_MACHO},
    {"macos", OS_MACOS, OBJECT_MACHO},    {"ios", OS_IOS, OBJECT_MACHO},
    {"tvos", OS_TVOS, OBJECT_MACHO},      {"watchos", OS_WATCHOS, OBJECT_MACHO},
    {"xros", OS_XROS, OBJECT_MACHO},      {"linux", OS_LINUX, OBJECT_ELF},
    {"windows", OS_WINDOWS, OBJECT_COFF}, {"unknown", OS_NONE, OBJECT_ELF},
    {"none", OS_NONE, OBJECT_ELF},        {"freebsd", OS_FREEBSD, OBJECT_ELF},
};

typedef struct {
    const char *arch, *os, *environment;
} TripleParts;

static const char *next_part(Arena *arena, const char **rest) {
    size_t length = strcspn(*rest, "-");
    const char *part = arena_strndup(arena, *rest, length);
    *rest += length + ((*rest)[length] == '-');
    return part;
}

static TripleParts split_triple(Arena *arena, const char *triple) {
    TripleParts parts = {.arch = next_part(arena, &triple)};
    next_part(arena, &triple); /* the vendor decides nothing */
    parts.os = *triple ? next_part(arena, &triple) : "unknown";
    parts.environment = triple;
    return parts;
}

static bool find_machine(const char *architecture, ObjectFormat format,
                         TargetEnvironment environment, Target *target) {
    for (size_t i = 0; i < COUNT(machines); i++) {
        const Target *row = &machines[i].target;
        if (words_find_choice(machines[i].architectures, architecture, NULL) &&
            row->object_format == format &&
            (!row->environment || row->environment == environment)) {
            *target = *row;
            target->environment = environment;
            return true;
        }
    }
    return false;
}

static Version macos_of_darwin(unsigned darwin) {
    if (darwin < 20)
        return (Version){10, darwin < 4 ? 4 : darwin - 4, 0};
    return (Version){darwin < 25 ? darwin - 9 : darwin + 1, 0, 0};
}

static bool find_environment(Os os, ObjectFormat format, const char *name,
                             TargetEnvironment *environment) {
    *environment = ENVIRONMENT_PLAIN;
    if (os == OS_WINDOWS) {
        *environment = string_equal(name, "gnu") ? ENVIRONMENT_MINGW : ENVIRONMENT_MSVC;
        return string_equal(name, "gnu") || string_starts_with(name, "msvc");
    }
    if (!*name || string_equal(name, "unknown"))
        return true;
    if (format == OBJECT_ELF)
        return words_find_choice("gnu|musl|elf", name, NULL);
    bool is_catalyst = os == OS_IOS && string_equal(name, "macabi");
    *environment = is_catalyst ? ENVIRONMENT_CATALYST : ENVIRONMENT_SIMULATOR;
    return is_catalyst || string_equal(name, "simulator");
}

/* Sets the system, its version and its object format. */
static bool read_system(const char *name, Target *target) {
    size_t row = 0;
    while (!string_starts_with(name, systems[row].name))
        if (++row == COUNT(systems))
            return false;
    /* What is no version, as in "iossimulator6.0", counts as none. */
    if (!version_parse(name + strlen(systems[row].name), &target->os_version))
        target->os_version = (Version){0};
    target->os = systems[row].os;
    target->object_format = systems[row].format;
    bool is_kernel_version = string_starts_with(name, "darwin");
    if (target->os == OS_MACOS && (is_kernel_version || !target->os_version.major))
        target->os_version = macos_of_darwin(target->os_version.major);
    return true;
}

bool target_from_triple(Arena *arena, const char *triple, Target *target) {
    TripleParts parts = split_triple(arena, triple);
    Target system = {0};
    if (!read_system(parts.os, &system) ||
        !find_environment(system.os, system.object_format, parts.environment,
                          &system.environment) ||
        !find_machine(parts.arch, system.object_format, system.environment, target))
        return false;
    target->triple = arena_strdup(arena, triple);
    target->os = system.os;
    target->os_version = system.os_version;
    return true;
}

static Arch nearest_architecture(const char *name) {
    if (string_starts_with(name, "x86_64") || string_equal(name, "amd64"))
        return ARCH_X86_64;
    if (name[0] == 'i' && string_ends_with(name, "86"))
        return ARCH_I386;
    bool is_arm = string_starts_with(name, "arm") || string_starts_with(name, "thumb");
    return is_arm && !string_starts_with(name, "arm64") ? ARCH_ARMV7K : ARCH_ARM64;
}

Target target_stand_in(Arena *arena, const char *triple, const Target *measured) {
    TripleParts parts = split_triple(arena, triple);
    Target target = *measured;
    target.triple = arena_strdup(arena, triple);
    target.is_stand_in = true;
    target.arch = nearest_architecture(parts.arch);
    target.os = OS_NONE;
    target.object_format = OBJECT_ELF;
    if (read_system(parts.os, &target))
        find_environment(target.os, target.object_format, parts.environment, &target.environment);
    target.max_atomic_width = 8;
    unsigned pointer = 8 * target.pointer_size, int64 = 8 * target.int64_align,
             long_double = 8 * target.long_double_align;
    target.data_layout = arena_printf(arena, "e-p:%u:%u-i64:%u-i128:128-f64:%u-f80:%u-f128:%u",
                                      pointer, pointer, int64, int64, long_double, long_double);
    return target;
}

static const struct {
    const char *names;
    unsigned atomic_width, vector_width;
} x86_processors[] = {
    {"x86-64|k8|opteron|athlon64|i686|pentium4|prescott|yonah", 8, 16},
    {"nocona|core2|penryn|nehalem|corei7|westmere|x86-64-v2", 16, 16},
    {"sandybridge|corei7-avx|ivybridge|core-avx-i|haswell|core-avx2|broadwell|skylake|alderlake|"
     "znver1|znver2|znver3|x86-64-v3",
     16, 32},
    {"skylake-avx512|cascadelake|icelake-client|icelake-server|tigerlake|sapphirerapids|znver4|"
     "znver5|x86-64-v4",
     16, 64},
};

bool target_apply_cpu(Target *target, const char *cpu, const StringVec *features) {
    if (!target_is_x86(target))
        return true;
    size_t row = 0;
    while (cpu && !words_find_choice(x86_processors[row].names, cpu, NULL))
        if (++row == COUNT(x86_processors))
            return false;
    unsigned atomic_width = x86_processors[row].atomic_width;
    unsigned vector_width = x86_processors[row].vector_width;
    for (size_t i = 0; i < features->count; i++) {
        const char *feature = features->items[i];
        if (string_equal(feature, "+cx16") || string_equal(feature, "-cx16"))
            atomic_width = feature[0] == '+' ? 16 : 8;
        else if (string_starts_with(feature, "+avx512"))
            vector_width = 64;
        else if (string_starts_with(feature, "+avx") && vector_width < 32)
            vector_width = 32;
        else if (string_equal(feature, "-avx"))
            vector_width = 16;
    }
    if (target->arch == ARCH_X86_64)
        target->max_atomic_width = atomic_width;
    if (target_is_darwin(target))
        target->max_vector_align = vector_width;
    target->vector_register_size = vector_width;
    return true;
}

bool target_has_abi(const Target *target, const char *abi) {
    static const char *const names[] = {
        [ARCH_X86_64] = "",        [ARCH_I386] = "",          [ARCH_ARM64] = "aapcs|darwinpcs",
        [ARCH_ARMV7] = "apcs-gnu", [ARCH_ARMV7K] = "aapcs16",
    };
    return words_find_choice(names[target->arch], abi, NULL);
}
