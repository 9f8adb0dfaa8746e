#include "compile/flag_table.h"

#include "support/words.h"

#define FIELD(name) offsetof(FlagValues, name)
#define SET(name) {.store = STORE_BOOL, .offset = FIELD(name), .constant = true}
#define CLEAR(name) {.store = STORE_BOOL, .offset = FIELD(name), .constant = false}
#define BECOMES(name, value) {.store = STORE_ENUM, .offset = FIELD(name), .constant = (value)}
#define TEXT(name) {.store = STORE_TEXT, .offset = FIELD(name)}
#define NUMBER(name) {.store = STORE_NUMBER, .offset = FIELD(name)}
#define CHOICE(name, words) {.store = STORE_CHOICE, .offset = FIELD(name), .choices = (words)}
#define LIST(name) {.store = STORE_IN_LIST, .offset = FIELD(name)}
#define SPELLING(name) {.store = STORE_SPELLING, .offset = FIELD(name)}

/* The patterns are those of words_match_flag. */
typedef struct {
    const char *pattern;
    FlagEffect effect;
} Row;

// clang-format off

/* Honoured by the lowering. The parser sees these too: many define macros. */
static const Row lowering_flags[] = {
    {"-fobjc-runtime=*",                            TEXT(runtime)},
    {"-fobjc-arc",                                  SET(options.arc)},
    {"-fobjc-runtime-has-weak",                     SET(runtime_has_weak)},
    {"-fobjc-weak",                                 BECOMES(weak, STATED_ON)},
    {"-fno-objc-weak",                              BECOMES(weak, STATED_OFF)},
    {"-fblocks",                                    SET(options.blocks)},
    {"-fblocks-runtime-optional",                   SET(options.blocks_runtime_optional)},
    {"-fexceptions",                                SET(options.exceptions)},
    {"-fobjc-exceptions",                           SET(options.objc_exceptions)},
    {"-fobjc-arc-exceptions",                       SET(options.arc_exceptions)},
    {"-exception-model=*",                          CHOICE(options.exception_model, "dwarf|sjlj|seh")},
    {"-exception-model *",                          CHOICE(options.exception_model, "dwarf|sjlj|seh")},
    {"-fobjc-dispatch-method=*",                    CHOICE(options.dispatch_method,
                                                           "legacy|non-legacy|mixed")},
    {"-fobjc-avoid-heapify-local-blocks",           SET(options.avoid_heapify_local_blocks)},
    {"-fno-objc-avoid-heapify-local-blocks",        CLEAR(options.avoid_heapify_local_blocks)},
    {"-fno-escaping-block-tail-calls",              CLEAR(options.escaping_block_tail_calls)},
    {"-fno-objc-convert-messages-to-runtime-calls", CLEAR(options.convert_messages_to_runtime_calls)},
    {"-fencode-extended-block-signature",           SET(options.extended_block_signature)},
    {"-fno-constant-cfstrings",                     CLEAR(options.constant_cfstrings)},
    {"-fconstant-string-class *",                   TEXT(options.constant_string_class)},

    {"-std=*",                                      TEXT(standard)},
    {"-fms-extensions",                             SET(options.ms_extensions)},
    {"-fms-compatibility",                          SET(options.ms_compatibility)},
    {"-fms-volatile",                               SET(options.ms_volatile)},
    {"-fgnu89-inline",                              SET(options.gnu_inline)},
    {"-fno-builtin",                                CLEAR(options.builtins)},
    {"-ffreestanding",                              CLEAR(options.builtins)},
    {"-fno-builtin-*",                              LIST(options.no_builtins)},
    {"-fcommon",                                    SET(options.common)},
    {"-fno-common",                                 CLEAR(options.common)},
    {"-fwrapv",                                     SET(options.wrapv)},
    {"-fwrapv-pointer",                             SET(options.wrapv_pointer)},
    {"-fmath-errno",                                SET(options.math_errno)},
    {"-fwritable-strings",                          SET(options.writable_strings)},
    {"-fno-signed-char",                            SET(unsigned_char)},
    {"-ffinite-loops",                              BECOMES(finite_loops, STATED_ON)},
    {"-fno-finite-loops",                           BECOMES(finite_loops, STATED_OFF)},
    {"-ffp-contract=*",                             CHOICE(options.fp_contract, "off|on|fast")},
    {"-fmax-type-align=*",                          NUMBER(options.max_type_align)},
    {"-fvisibility=*",                              CHOICE(options.visibility,
                                                           "default|hidden|protected")},
    {"-fvisibility-inlines-hidden",                 SET(options.inlines_hidden)},
    {"-fno-use-cxa-atexit",                         SET(options.without_cxa_atexit)},
    {"-fobjc-encode-cxx-class-template-spec",       SET(options.encodes_template_pointees)},
    {"-fno-rtti",                                   SET(options.without_rtti)},
    {"-fcxx-exceptions",                            SET(options.cxx_exceptions)},
    {"-fno-threadsafe-statics",                     SET(options.unguarded_statics)},
    {"-mconstructor-aliases",                       SET(options.constructor_aliases)},
    {"-mno-constructor-aliases",                    CLEAR(options.constructor_aliases)},
    {"-fsized-deallocation",                        BECOMES(sized_deallocation, STATED_ON)},
    {"-fno-sized-deallocation",                     BECOMES(sized_deallocation, STATED_OFF)},
    {"-fregister-global-dtors-with-atexit",         SET(options.global_dtors_with_atexit)},

    {"-O",                                          SPELLING(optimization)},
    {"-O*",                                         SPELLING(optimization)},
    {"-disable-lifetime-markers",                   CLEAR(options.lifetime_markers)},
    {"-relaxed-aliasing",                           CLEAR(options.strict_aliasing)},
    {"-pointer-tbaa",                               SET(options.pointer_tbaa)},
    {"-no-pointer-tbaa",                            CLEAR(options.pointer_tbaa)},
    {"-fpass-by-value-is-noalias",                  SET(options.noalias_by_value)},
    {"-enable-noundef-analysis",                    SET(options.noundef_analysis)},
    {"-no-enable-noundef-analysis",                 CLEAR(options.noundef_analysis)},
    {"-disable-O0-optnone",                         CLEAR(options.optnone)},
    {"-finline-functions",                          SET(options.inline_functions)},
    {"-fno-inline-functions",                       CLEAR(options.inline_functions)},
    {"-fno-inline",                                 CLEAR(options.inline_functions)},
    {"-funroll-loops",                              BECOMES(unroll_loops, STATED_ON)},
    {"-fno-unroll-loops",                           BECOMES(unroll_loops, STATED_OFF)},

    {"-target-cpu *",                               TEXT(options.cpu)},
    {"-tune-cpu *",                                 TEXT(options.tune_cpu)},
    {"-target-feature *",                           LIST(options.features)},
    {"-target-abi *",                               TEXT(options.abi)},
    {"-target-sdk-version=*",                       TEXT(sdk_version)},
    {"-mfloat-abi *",                               TEXT(float_abi)},
    {"-mrelocation-model *",                        CHOICE(options.relocation_model,
                                                           "pic|static|dynamic-no-pic")},
    {"-pic-level *",                                NUMBER(options.pic_level)},
    {"-pic-is-pie",                                 SET(options.pie)},
    {"-fhalf-no-semantic-interposition",            SET(options.interposable_functions)},
    {"-mframe-pointer=*",                           CHOICE(options.frame_pointer,
                                                    "none|non-leaf|all|reserved|non-leaf-no-reserve")},
    {"-funwind-tables=*",                           CHOICE(options.unwind_tables, "0|1|2")},
    {"-stack-protector *",                          CHOICE(options.stack_protector, "0|1|2|3")},
    {"-stack-protector-buffer-size *",              NUMBER(options.stack_protector_buffer_size)},
    {"-disable-red-zone",                           CLEAR(options.red_zone)},
    {"-fno-optimize-sibling-calls",                 CLEAR(options.tail_calls)},

    {"-fptrauth-calls",                             SET(options.ptrauth.calls)},
    {"-fptrauth-intrinsics",                        SET(options.ptrauth.has_qualifier)},
    {"-fptrauth-returns",                           SET(options.ptrauth.returns)},
    {"-fptrauth-auth-traps",                        SET(options.ptrauth.auth_traps)},
    {"-fptrauth-indirect-gotos",                    SET(options.ptrauth.indirect_gotos)},
    {"-fptrauth-block-descriptor-pointers",         SET(options.ptrauth.block_descriptors)},
    {"-fptrauth-objc-isa",                          SET(options.ptrauth.objc_isa)},
    {"-fptrauth-objc-class-ro",                     SET(options.ptrauth.objc_class_ro)},
    {"-fptrauth-objc-interface-sel",                SET(options.ptrauth.objc_interface_sel)},
};

/* Honoured around the parser and the lowering. */
static const Row pipeline_flags[] = {
    {"-triple *",                                   TEXT(triple)},
    {"-triple=*",                                   TEXT(triple)},
    {"-x *",                                        TEXT(language)},
    {"-x*",                                         TEXT(language)},
    {"-o *",                                        TEXT(options.output)},
    {"-fno-ident",                                  SET(options.without_identity)},
    {"-Qn",                                         SET(options.without_identity)},
    {"-mms-bitfields",                              SET(options.ms_bitfields)},
    {"-main-file-name *",                           TEXT(options.main_file_name)},
    {"-fdebug-compilation-dir=*",                   TEXT(options.debug_directory)},
    {"-nobuiltininc",                               CLEAR(builtin_headers)},
    {"-discard-value-names",                        SET(options.discard_value_names)},
    {"-disable-llvm-passes",                        SET(options.disable_llvm_passes)},
    {"-disable-llvm-optzns",                        SET(options.disable_llvm_passes)},
    {"-mllvm -enable-objc-arc-opts=false",          CLEAR(options.arc_passes)},
    {"-mllvm -enable-objc-arc-opts=0",              CLEAR(options.arc_passes)},
    {"-vectorize-loops",                            SET(options.vectorize_loops)},
    {"-vectorize-slp",                              SET(options.vectorize_slp)},
    {"-fobjc-msgsend-selector-stubs",               SET(options.selector_stubs)},
    {"-fobjc-msgsend-class-selector-stubs",         SET(options.class_selector_stubs)},
    {"-fobjc-constant-literals",                    SET(options.constant_literals.any)},
    {"-fconstant-nsnumber-literals",                SET(options.constant_literals.numbers)},
    {"-fconstant-nsarray-literals",                 SET(options.constant_literals.arrays)},
    {"-fconstant-nsdictionary-literals",            SET(options.constant_literals.dictionaries)},
    {"-fobjc-direct-precondition-thunk",            SET(options.direct_precondition_thunks)},
    {"-target-linker-version *",                    TEXT(options.linker_version)},
    {"-fverbose-asm",                               SET(options.verbose_assembly)},
    {"-fno-verbose-asm",                            CLEAR(options.verbose_assembly)},
};

/* These decide what the source means, and the tree carries all of their effect. */
static const char *const parser_flags[] = {
    "-D *", "-D*", "-U *", "-U*", "-undef", "-include *", "-imacros *",
    "-I *", "-I*", "-F *", "-F*", "-isystem *", "-isystem*", "-iquote *", "-iquote*",
    "-idirafter *", "-idirafter*", "-iframework *", "-iframework*", "-isysroot *", "-isysroot*",
    "-iframeworkwithsysroot *", "-iwithsysroot *", "-iprefix *", "-iwithprefix *",
    "-iwithprefixbefore *", "-c-isystem *", "-cxx-isystem *", "-objc-isystem *",
    "-objcxx-isystem *", "-internal-isystem *", "-internal-externc-isystem *",
    "-internal-iframework *", "-resource-dir *", "-nostdsysteminc", "-nostdinc++",
    "-ivfsoverlay *", "-vfsoverlay *", "--embed-dir=*", "--system-header-prefix=*",
    "--no-system-header-prefix=*",

    "-W", "-W*", "-w", "-pedantic", "-pedantic-errors", "-ferror-limit *", "-fno-spell-checking",

    "-fgnuc-version=*", "-fdefine-target-os-macros", "-fno-define-target-os-macros", "-pthread",
    "-static-define", "-fdeprecated-macro", "-fno-deprecated-macro", "-fmacro-prefix-map=*",
    "-ffile-reproducible", "-fno-file-reproducible", "-source-date-epoch *",
    "-finitial-counter-value=*", "-fbracket-depth *", "-fbracket-depth=*", "-fgnu-keywords",
    "-fno-gnu-keywords", "-fdeclspec", "-fno-declspec", "-fdigraphs", "-fno-digraphs",
    "-ftrigraphs", "-fno-trigraphs", "-fdollars-in-identifiers", "-fno-dollars-in-identifiers",
    "-fpascal-strings", "-fconst-strings", "-fno-const-strings", "-fno-knr-functions",
    "-fno-gnu-inline-asm", "-flax-vector-conversions=*", "-fapplication-extension",
    "-fobjc-subscripting-legacy-runtime", "-fno-objc-infer-related-result-type",
    "-disable-objc-default-synthesize-properties", "-fconstexpr-steps=*", "-fconstexpr-depth=*",
    "-fcompatibility-qualified-id-block-type-checking", "-fms-compatibility-version=*",
    "-fno-operator-names", "-fptrauth-vtable-pointer-address-discrimination",
    "-fptrauth-vtable-pointer-type-discrimination",

    "-fobjc-arc-cxxlib=*", "-faligned-allocation", "-faligned-alloc-unavailable",
    "-fvisibility-inlines-hidden-static-local-var",
    "-fno-visibility-inlines-hidden-static-local-var", "-fno-access-control", "-ftemplate-depth=*",
};

/* These change nothing in the IR that we lower. */
static const char *const harmless_flags[] = {
    /* How clang itself runs. We always verify, and always replace files atomically. */
    "-cc1", "-disable-free", "-no-disable-free", "-clear-ast-before-backend",
    "-no-clear-ast-before-backend", "-disable-llvm-verifier", "-llvm-verify-each",
    "-dumpdir *", "-fno-temp-file", "-round-trip-args", "-no-round-trip-args",
    "-disable-pragma-debug-crash", "-no-emit-llvm-uselists", "-emit-llvm-uselists",
    /* The look of diagnostics. */
    "-fcolor-diagnostics", "-fansi-escape-codes", "-fmessage-length=*", "-ftabstop *",
    "-fdiagnostics-format *", "-fdiagnostics-show-category *",
    "-fdiagnostics-*", "-fno-diagnostics-*", "-fno-caret-diagnostics", "-fno-show-column",
    "-fcaret-diagnostics-max-lines=*", "-fno-show-source-location", "-fmacro-backtrace-limit=*",
    "-fconstexpr-backtrace-limit=*", "-fspell-checking-limit=*", "-fshow-overloads=*",
    "-ftemplate-backtrace-limit=*",
    /* Settings of what is refused, or is not ours: debug info, modules, linking. */
    "-debugger-tuning=*", "-fdebug-prefix-map=*", "-gno-column-info",
    "-fno-dwarf-directory-asm", "-fcoverage-compilation-dir=*", "-fcoverage-prefix-map=*",
    "-object-file-name=*", "-fbuiltin-headers-in-system-modules", "-fskip-odr-check-in-gmf",
    "-fmodule-name=*", "-fno-implicit-modules", "-fno-autolink",
    "-fno-lto", "-fno-unified-lto", "-stdlib=*",
    /* For Microsoft's C++, which is refused. */
    "-fno-rtti-data", "-fdelayed-template-parsing",
    /* What holds anyway. */
    "-fno-rounding-math", "-ffp-exception-behavior=ignore", "-mthread-model posix", "-Qy",
    "-fintegrated-as", "-fno-loop-interchange", "-fno-disable-block-signature-string",
    /* Hints to the assembler and the linker, which the driver gives unasked. */
    "-faddrsig", "-fdwarf2-cfi-asm", "-enable-tlsdesc", "-mrelax-all",
    "-femit-dwarf-unwind=default", "-mincremental-linker-compatible",
};

/* These leave the IR alone, but LLVM-C cannot pass them to the code generator. */
static const char *const code_generator_flags[] = {
    "-ffunction-sections", "-fdata-sections", "-fno-unique-section-names",
    "-fno-zero-initialized-in-bss", "-fno-use-init-array", "-fstack-size-section",
    "-femit-dwarf-unwind=*", "-femit-compact-unwind-non-canonical", "-fforce-dwarf-frame",
    "-fno-preserve-as-comments", "-mnoexecstack", "-msave-temp-labels", "-mrelax-relocations=*",
    "-massembler-fatal-warnings", "-massembler-no-warn", "-fbinutils-version=*",
    "--output-asm-variant=*",
};

/* Any flag that is in no table is refused; these get a reason too. */
static const struct {
    const char *pattern, *subject;
} refused_flags[] = {
    {"-debug-info-*",      "debug info"},
    {"-dwarf-*",           "debug info"},
    {"-g*",                "debug info"},
    {"-fsanitize*",        "sanitizers"},
    {"-fno-sanitize*",     "sanitizers"},
    {"-fprofile*",         "profiling"},
    {"-fcoverage*",        "coverage"},
    {"-fobjc-gc*",         "garbage collection"},
    {"-fobjc-gc",          "garbage collection"},
    {"-fmodule*",          "modules"},
    {"-fptrauth*",         "pointer authentication beyond arm64e's"},
    {"-flto*",             "link-time optimisation"},
    {"-flto",              "link-time optimisation"},
    {"-emit-pch",          "precompiled headers"},
    {"-include-pch *",     "precompiled headers"},
    {"-dependency-file *", "dependency files"},
    {"-MT *",              "dependency files"},
    {"-verify",            "checking diagnostics"},
    {"-verify*",           "checking diagnostics"},
    {"-E",                 "preprocessing alone"},
    {"-mllvm *",           "LLVM's own options"},
};

// clang-format on

static bool matches(const char *pattern, const char *const *words, size_t count, Flag *flag) {
    flag->word_count = words_match_flag(pattern, words, count, &flag->value);
    return flag->word_count != 0;
}

static bool in_rows(const Row *rows, size_t row_count, const char *const *words, size_t count,
                    Flag *flag) {
    for (size_t i = 0; i < row_count; i++)
        if (matches(rows[i].pattern, words, count, flag)) {
            flag->effect = rows[i].effect;
            return true;
        }
    return false;
}

static bool in_list(const char *const *patterns, size_t pattern_count, const char *const *words,
                    size_t count, Flag *flag) {
    for (size_t i = 0; i < pattern_count; i++)
        if (matches(patterns[i], words, count, flag))
            return true;
    return false;
}

bool flag_table_find(const char *const *words, size_t count, Flag *flag) {
    *flag = (Flag){0};
    if (in_rows(lowering_flags, COUNT(lowering_flags), words, count, flag) ||
        in_list(parser_flags, COUNT(parser_flags), words, count, flag)) {
        flag->for_parser = true;
        return true;
    }
    if (in_rows(pipeline_flags, COUNT(pipeline_flags), words, count, flag) ||
        in_list(harmless_flags, COUNT(harmless_flags), words, count, flag))
        return true;
    if (in_list(code_generator_flags, COUNT(code_generator_flags), words, count, flag)) {
        flag->effect = (FlagEffect)SPELLING(code_generator_flag);
        return true;
    }
    for (size_t i = 0; i < COUNT(refused_flags); i++)
        if (matches(refused_flags[i].pattern, words, count, flag)) {
            flag->refusal = refused_flags[i].subject;
            return true;
        }
    return false;
}
