/* What a triple says about the machine. Sizes and alignments are in bytes. */
#ifndef OPTIONS_TARGET_H
#define OPTIONS_TARGET_H

#include "options/version.h"
#include "support/vec.h"

#include <stdint.h>

/* ARCH_ARM64 includes arm64e, and arm64_32, whose pointers have 4 bytes. */
typedef enum { ARCH_X86_64, ARCH_I386, ARCH_ARM64, ARCH_ARMV7, ARCH_ARMV7K } Arch;

/* A `darwinN` triple counts as macOS. OS_NONE is a bare ELF target, such as x86_64-unknown-unknown.
 */
typedef enum {
    OS_MACOS,
    OS_IOS,
    OS_TVOS,
    OS_WATCHOS,
    OS_XROS,
    OS_LINUX,
    OS_FREEBSD,
    OS_WINDOWS,
    OS_NONE
} Os;

typedef enum {
    ENVIRONMENT_PLAIN,
    ENVIRONMENT_SIMULATOR,
    ENVIRONMENT_CATALYST, /* iOS's interfaces on a Mac */
    ENVIRONMENT_MSVC,
    ENVIRONMENT_MINGW,
} TargetEnvironment;

typedef enum { OBJECT_MACHO, OBJECT_ELF, OBJECT_COFF } ObjectFormat;

typedef enum { LONG_DOUBLE_IS_DOUBLE, LONG_DOUBLE_X87, LONG_DOUBLE_QUAD } LongDoubleFormat;

typedef struct {
    const char *triple; /* normalised, as the module states it */
    const char *data_layout;
    Arch arch;
    Os os;
    Version os_version; /* darwin10 is macOS 10.6; 10.4 for macOS, and else 0, if none is stated */
    TargetEnvironment environment;
    ObjectFormat object_format;
    bool is_stand_in;

    unsigned pointer_size, long_size, wchar_size;
    unsigned int64_align; /* of long long and double, as fields */
    LongDoubleFormat long_double;
    unsigned long_double_size, long_double_align;
    bool char_is_signed;
    unsigned max_atomic_width;     /* the widest atomic access that needs no library call */
    unsigned max_vector_align;     /* 0 for no limit */
    unsigned vector_register_size; /* on x86: 16, 32 with AVX, 64 with AVX-512 */
    unsigned large_array_align;    /* of array variables at least that large; 0 for no such rule */
} Target;

/* Takes a normalised triple. Returns false for one that we do not support. */
bool target_from_triple(Arena *arena, const char *triple, Target *target);

/* For reading a file whose triple we do not support: a little-endian machine with that triple,
 * which has the sizes and alignments of `measured`. What is lowered for it is not clang's IR. */
Target target_stand_in(Arena *arena, const char *triple, const Target *measured);

/* Adjusts the limits that depend on the processor, which may be NULL, and on its features. Returns
 * false for a processor whose limits we do not know. */
bool target_apply_cpu(Target *target, const char *cpu, const StringVec *features);

/* Whether we know the calling convention that -target-abi names. */
bool target_has_abi(const Target *target, const char *abi);

static inline bool target_is_darwin(const Target *target) {
    return target->object_format == OBJECT_MACHO;
}

/* MinGW shares Windows' calling convention, object format and record layout, but not Microsoft's
 * C++ ABI, funclets or dialect of C. */
static inline bool target_is_msvc(const Target *target) {
    return target->environment == ENVIRONMENT_MSVC;
}

static inline bool target_is_mingw(const Target *target) {
    return target->environment == ENVIRONMENT_MINGW;
}

/* What `operator new` promises, on every target that we have. */
enum { TARGET_NEW_ALIGN = 16 };

/* The least that MSVC gives to a global of this size. */
static inline unsigned target_msvc_global_align(uint64_t size) {
    return size >= 64 ? 16 : size >= 8 ? 8 : size >= 2 ? 4 : 1;
}

static inline bool target_is_x86(const Target *target) {
    return target->arch == ARCH_X86_64 || target->arch == ARCH_I386;
}

static inline bool target_is_arm32(const Target *target) {
    return target->arch == ARCH_ARMV7 || target->arch == ARCH_ARMV7K;
}

#endif
