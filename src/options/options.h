/* Everything that a cc1 command line decides, as plain data. Each field holds the effective
 * value: defaults, and flags that imply one another, are already applied. */
#ifndef OPTIONS_OPTIONS_H
#define OPTIONS_OPTIONS_H

#include "options/objc_runtime.h"
#include "options/target.h"
#include "support/vec.h"

typedef struct Edition Edition;
typedef struct SharedHeaders SharedHeaders;

typedef enum { LANGUAGE_OBJC, LANGUAGE_C, LANGUAGE_OBJCXX } Language;
typedef enum { C_89, C_99, C_11, C_17, C_23 } CStandard;
typedef enum { DISPATCH_LEGACY, DISPATCH_NON_LEGACY, DISPATCH_MIXED } DispatchMethod;
typedef enum { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;
typedef enum { RELOCATION_PIC, RELOCATION_STATIC, RELOCATION_DYNAMIC_NO_PIC } RelocationModel;
typedef enum { UNWIND_TABLES_NONE, UNWIND_TABLES_SYNC, UNWIND_TABLES_ASYNC } UnwindTables;
typedef enum { FP_CONTRACT_OFF, FP_CONTRACT_ON, FP_CONTRACT_FAST } FpContract;
typedef enum { EXCEPTIONS_DWARF, EXCEPTIONS_SJLJ, EXCEPTIONS_SEH } ExceptionModel;

/* The loops that may be assumed to end or to have an effect. */
typedef enum {
    FINITE_LOOPS_NONE,     /* before C11, or -fno-finite-loops */
    FINITE_LOOPS_VARIABLE, /* C11: those whose condition is no constant */
    FINITE_LOOPS_ALL,      /* C++, or -ffinite-loops: all but the empty endless ones */
} FiniteLoops;

/* The values are those of the "frame-pointer" module flag. */
typedef enum {
    FRAME_POINTER_NONE,
    FRAME_POINTER_NON_LEAF,
    FRAME_POINTER_ALL,
    FRAME_POINTER_RESERVED,
    FRAME_POINTER_NON_LEAF_NO_RESERVE,
} FramePointer;

typedef enum {
    STACK_PROTECTOR_OFF,
    STACK_PROTECTOR_ON,
    STACK_PROTECTOR_STRONG,
    STACK_PROTECTOR_ALL,
} StackProtector;

typedef enum {
    OUTPUT_SYNTAX_ONLY, /* stops after the parser */
    OUTPUT_NONE,        /* makes the module and drops it */
    OUTPUT_IR,
    OUTPUT_BITCODE,
    OUTPUT_ASSEMBLY,
    OUTPUT_OBJECT,
} OutputKind;

/* What -fptrauth-NAME asks to have signed. */
typedef struct {
    bool calls; /* function pointers, and the code that blocks and method lists point to */
    bool returns, auth_traps, indirect_gotos;
    bool block_descriptors;
    bool has_qualifier; /* __ptrauth, which comes with -fptrauth-intrinsics */
    bool objc_isa, objc_class_ro, objc_interface_sel;
} PointerAuth;

/* Which literals of constants are laid out at compile time. */
typedef struct {
    bool any; /* -fobjc-constant-literals: @YES, @NO and the empty collections */
    bool numbers, arrays, dictionaries;
} ConstantLiterals;

typedef struct CompileOptions {
    Target target;
    ObjcRuntime runtime;
    const Edition *edition;

    /* The source. */
    const char *input;      /* as given; "-" for stdin */
    const char *input_text; /* its contents if it must not be read again, or NULL */
    size_t input_length;
    const char *directory;       /* what relative paths start from; NULL for the current one */
    const char *main_file_name;  /* -main-file-name, or NULL */
    const char *debug_directory; /* -fdebug-compilation-dir=, or NULL */
    bool without_identity;       /* -fno-ident: the module does not name its compiler */
    Language language;
    StringVec frontend_words; /* cc1 words for the parser, with -triple and the builtin headers,
                                 without the input, -x, the output and the action */
    const SharedHeaders *shared_headers; /* precompiled ones that it may open with, or NULL */

    /* Objective-C. */
    bool arc;    /* -fobjc-arc */
    bool weak;   /* __weak is available: -fobjc-weak, or ARC where the runtime has it */
    bool blocks; /* -fblocks */
    bool blocks_runtime_optional; /* -fblocks-runtime-optional */
    bool exceptions;              /* -fexceptions */
    bool without_rtti;
    bool encodes_template_pointees; /* else a pointer to a specialisation is encoded as void * */
    bool cxx_exceptions;            /* -fcxx-exceptions */
    bool objc_exceptions;           /* -fobjc-exceptions */
    bool arc_exceptions;            /* -fobjc-arc-exceptions */
    ExceptionModel exception_model;
    DispatchMethod dispatch_method;
    bool avoid_heapify_local_blocks;        /* -fobjc-avoid-heapify-local-blocks */
    bool escaping_block_tail_calls;         /* unless -fno-escaping-block-tail-calls */
    bool convert_messages_to_runtime_calls; /* unless -fno-objc-convert-messages-to-runtime-calls */
    bool extended_block_signature;          /* -fencode-extended-block-signature */
    bool constant_cfstrings;                /* unless -fno-constant-cfstrings */
    const char *constant_string_class;      /* -fconstant-string-class, or NULL */
    ConstantLiterals constant_literals;
    bool selector_stubs, class_selector_stubs; /* -fobjc-msgsend-[class-]selector-stubs */
    bool direct_precondition_thunks;           /* -fobjc-direct-precondition-thunk */
    const char *linker_version;                /* -target-linker-version, or NULL */

    /* C. */
    CStandard standard;       /* C_17 for Objective-C++ */
    unsigned cxx_year;        /* of the C++ standard, from 1998; 0 for the other languages */
    bool constructor_aliases; /* -mconstructor-aliases */
    bool sized_deallocation;
    bool unguarded_statics;  /* -fno-threadsafe-statics */
    bool without_cxa_atexit; /* -fno-use-cxa-atexit */
    bool inlines_hidden;     /* -fvisibility-inlines-hidden; only for Objective-C++ */
    bool ms_extensions;      /* -fms-extensions or -fms-compatibility; only for Windows */
    bool ms_volatile;        /* -fms-volatile: volatile accesses are atomic; only for Windows */
    bool ms_bitfields;       /* -mms-bitfields; only for Windows, where it is now the default */
    bool gcc_bit_fields;     /* MinGW in an edition that needs that flag, without it */
    bool ms_compatibility;   /* -fms-compatibility */
    bool gnu_inline;         /* -fgnu89-inline, or C89 */
    bool builtins;           /* unless -fno-builtin or -ffreestanding */
    StringVec no_builtins;   /* each NAME of -fno-builtin-NAME */
    bool common;             /* -fcommon */
    bool wrapv;              /* -fwrapv */
    bool wrapv_pointer;      /* -fwrapv-pointer */
    bool math_errno;         /* -fmath-errno */
    bool writable_strings;   /* -fwritable-strings */
    FiniteLoops finite_loops;
    FpContract fp_contract;
    unsigned max_type_align; /* -fmax-type-align=, in bytes; 0 for no limit */
    Visibility visibility;
    bool global_dtors_with_atexit; /* -fregister-global-dtors-with-atexit */

    /* The shape of the IR. */
    unsigned opt_level;       /* 0 to 3 */
    unsigned size_level;      /* 1 for -Os, 2 for -Oz */
    bool lifetime_markers;    /* when optimising, unless -disable-lifetime-markers */
    bool strict_aliasing;     /* TBAA: when optimising, unless -relaxed-aliasing */
    bool pointer_tbaa;        /* unless -no-pointer-tbaa */
    bool noalias_by_value;    /* -fpass-by-value-is-noalias */
    bool noundef_analysis;    /* unless -no-enable-noundef-analysis */
    bool discard_value_names; /* -discard-value-names */
    bool optnone;             /* at -O0, unless -disable-O0-optnone */
    bool inline_functions;    /* when optimising, unless -fno-inline or -fno-inline-functions */
    bool unroll_loops;        /* -funroll-loops; the default from -O2 */

    /* LLVM's passes. */
    bool disable_llvm_passes; /* -disable-llvm-passes */
    bool outlines_code;       /* the front end adds what only the judges need */
    bool keeps_broken_module; /* what LLVM's passes make invalid is given out, for a judge */
    bool arc_passes;          /* unless -mllvm -enable-objc-arc-opts=false */
    bool vectorize_loops;     /* -vectorize-loops */
    bool vectorize_slp;       /* -vectorize-slp */

    /* The machine. */
    const char *cpu, *tune_cpu, *abi; /* -target-cpu, -tune-cpu, -target-abi; or NULL */
    StringVec features;               /* each -target-feature, in order */
    Version sdk_version;              /* -target-sdk-version=, or zero */
    RelocationModel relocation_model;
    unsigned pic_level;          /* -pic-level */
    bool pie;                    /* -pic-is-pie */
    bool interposable_functions; /* -fhalf-no-semantic-interposition */
    FramePointer frame_pointer;
    UnwindTables unwind_tables;
    StackProtector stack_protector;
    unsigned stack_protector_buffer_size;
    PointerAuth ptrauth;
    bool red_zone;   /* unless -disable-red-zone */
    bool tail_calls; /* unless -fno-optimize-sibling-calls */

    /* The result. */
    OutputKind output_kind;
    bool bare_sret; /* with typed pointers: `sret` and `byval` without a type, as 3.7 wrote them */
    bool verbose_assembly; /* unless -fno-verbose-asm */
    bool is_reference;     /* for a judge: any sound IR will do, where clang's is beyond us */
    bool is_last_job;      /* the process is about to end, so the module need not be freed */
    const char *output;    /* -o, or NULL */
} CompileOptions;

#endif
