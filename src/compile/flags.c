/* Words are read in two steps. Each flag is first looked up in flag_table.c, which says where its
 * value is stored, whether the parser needs it too, or why it is refused. Then the settle_
 * functions apply cc1's defaults and implications to those values, as one flag's meaning may hang
 * on a later one, and combinations that we cannot lower are refused. */
#include "compile/flags.h"

#include "compile/flag_table.h"
#include "ir/machine.h"
#include "options/edition.h"
#include "options/installation.h"
#include "support/path.h"
#include "support/words.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    FlagValues values;
    StringVec inputs;
    bool is_reading; /* nothing will be lowered, so nothing need be refused */
    bool failed;
} FlagParser;

PRINTF_LIKE(3, 4) static void fail(FlagParser *parser, DiagKind kind, const char *format, ...) {
    if (kind == DIAG_REFUSAL && parser->is_reading)
        return;
    va_list arguments;
    va_start(arguments, format);
    diag_report(parser->diags, kind, NO_LOC, "%s", arena_vprintf(parser->arena, format, arguments));
    va_end(arguments);
    parser->failed = true;
}

static void refuse_value(FlagParser *parser, const char *subject, const char *value) {
    fail(parser, DIAG_REFUSAL, "the %s '%s' is not supported", subject, value);
}

static void store(FlagParser *parser, const Flag *flag, const char *spelling) {
    void *field = (char *)&parser->values + flag->effect.offset;
    switch (flag->effect.store) {
    case STORE_NOTHING: break;
    case STORE_BOOL: *(bool *)field = flag->effect.constant; break;
    case STORE_ENUM: *(unsigned *)field = flag->effect.constant; break;
    case STORE_TEXT: *(const char **)field = flag->value; break;
    case STORE_SPELLING: *(const char **)field = spelling; break;
    case STORE_IN_LIST: vec_push(parser->arena, (StringVec *)field, flag->value); break;
    case STORE_NUMBER:
        if (!string_to_unsigned(flag->value, field))
            fail(parser, DIAG_ERROR, "'%s' needs a whole number", spelling);
        break;
    case STORE_CHOICE:
        if (!words_find_choice(flag->effect.choices, flag->value, field))
            fail(parser, DIAG_REFUSAL, "the flag '%s' is not supported: it takes %s", spelling,
                 flag->effect.choices);
        break;
    }
}

static const char *const actions[] = {
    [OUTPUT_SYNTAX_ONLY] = "-fsyntax-only",
    [OUTPUT_NONE] = "-emit-llvm-only",
    [OUTPUT_IR] = "-emit-llvm",
    [OUTPUT_BITCODE] = "-emit-llvm-bc",
    [OUTPUT_ASSEMBLY] = "-S",
    [OUTPUT_OBJECT] = "-emit-obj",
};

static bool find_action(const char *word, OutputKind *kind) {
    for (size_t i = 0; i < COUNT(actions); i++)
        if (string_equal(word, actions[i])) {
            *kind = (OutputKind)i;
            return true;
        }
    return false;
}

/* Returns the number of words that it read. */
static size_t read_flag(FlagParser *parser, const char *const *words, size_t count) {
    if (find_action(words[0], &parser->values.options.output_kind))
        return 1;
    Flag flag;
    if (!flag_table_find(words, count, &flag)) {
        refuse_value(parser, "flag", words[0]);
        return 1;
    }
    if (flag.word_count > count) {
        fail(parser, DIAG_ERROR, "'%s' needs a value", words[0]);
        return count;
    }
    const char *spelling =
        flag.word_count == 1 ? words[0] : arena_printf(parser->arena, "%s %s", words[0], words[1]);
    if (flag.refusal)
        fail(parser, DIAG_REFUSAL, "the flag '%s' is not supported (%s)", spelling, flag.refusal);
    store(parser, &flag, spelling);
    if (flag.for_parser)
        strings_append(parser->arena, &parser->values.options.frontend_words, words,
                       flag.word_count);
    return flag.word_count;
}

static const struct {
    const char *name, *extension;
    Language language;
} languages[] = {
    {"objective-c", ".m", LANGUAGE_OBJC},
    {"objective-c-cpp-output", ".mi", LANGUAGE_OBJC},
    {"objective-c++", ".mm", LANGUAGE_OBJCXX},
    {"objective-c++", ".M", LANGUAGE_OBJCXX},
    {"objective-c++-cpp-output", ".mii", LANGUAGE_OBJCXX},
    {"c", ".c", LANGUAGE_C},
    {"cpp-output", ".i", LANGUAGE_C},
    {"c", "", LANGUAGE_C},
};

const char *flags_language_of(const char *extension) {
    for (size_t i = 0; i < COUNT(languages); i++)
        if (string_equal(extension, languages[i].extension))
            return languages[i].name;
    return "c++";
}

static void settle_input(FlagParser *parser) {
    CompileOptions *options = &parser->values.options;
    if (parser->inputs.count > 1)
        fail(parser, DIAG_ERROR, "expected one input, but got '%s' and '%s'",
             parser->inputs.items[0], parser->inputs.items[1]);
    options->input = parser->inputs.count ? parser->inputs.items[0] : "-";
    const char *name = parser->values.language, *extension = path_extension(options->input);
    for (size_t i = 0; i < COUNT(languages); i++)
        if (name ? string_equal(name, languages[i].name)
                 : string_equal(extension, languages[i].extension)) {
            options->language = languages[i].language;
            return;
        }
    refuse_value(parser, name ? "language" : "kind of source", name ? name : extension);
}

static void settle_standard(FlagParser *parser) {
    static const char *const spellings[] = {
        [C_89] = "c89|c90|gnu89|gnu90|iso9899:1990|iso9899:199409",
        [C_99] = "c99|c9x|gnu99|gnu9x|iso9899:1999",
        [C_11] = "c11|c1x|gnu11|gnu1x|iso9899:2011",
        [C_17] = "c17|c18|gnu17|gnu18|iso9899:2017|iso9899:2018",
        [C_23] = "c23|c2x|gnu23|gnu2x|iso9899:2024",
    };
    static const struct {
        unsigned year;
        const char *spellings;
    } cxx_standards[] = {
        {1998, "c++98|gnu++98|c++03|gnu++03"}, {2011, "c++11|gnu++11|c++0x|gnu++0x"},
        {2014, "c++14|gnu++14|c++1y|gnu++1y"}, {2017, "c++17|gnu++17|c++1z|gnu++1z"},
        {2020, "c++20|gnu++20|c++2a|gnu++2a"}, {2023, "c++23|gnu++23|c++2b|gnu++2b"},
    };
    FlagValues *values = &parser->values;
    CompileOptions *options = &values->options;
    bool is_cxx = options->language == LANGUAGE_OBJCXX, known = !values->standard;
    options->standard = C_17;
    options->cxx_year = is_cxx ? 2017 : 0;
    for (size_t i = 0; i < COUNT(cxx_standards) && !known && is_cxx; i++) {
        known = words_find_choice(cxx_standards[i].spellings, values->standard, NULL);
        options->cxx_year = cxx_standards[i].year;
    }
    for (size_t i = 0; i < COUNT(spellings) && !known && !is_cxx; i++) {
        known = words_find_choice(spellings[i], values->standard, NULL);
        options->standard = (CStandard)i;
    }
    if (!known)
        refuse_value(parser, "standard", values->standard);
    options->sized_deallocation =
        values->sized_deallocation == STATED_ON ||
        (values->sized_deallocation != STATED_OFF && options->cxx_year >= 2014);
    options->gnu_inline |= options->standard == C_89;
    options->finite_loops = values->finite_loops == STATED_OFF ? FINITE_LOOPS_NONE
                            : values->finite_loops == STATED_ON || options->cxx_year >= 2011
                                ? FINITE_LOOPS_ALL
                            : options->standard >= C_11 && !is_cxx ? FINITE_LOOPS_VARIABLE
                                                                   : FINITE_LOOPS_NONE;
}

static void settle_optimization(FlagParser *parser) {
    static const struct {
        const char *flag;
        unsigned speed, size;
    } levels[] = {{"-O0", 0, 0}, {"-O", 1, 0},  {"-O1", 1, 0}, {"-Og", 1, 0},
                  {"-O2", 2, 0}, {"-O3", 3, 0}, {"-Os", 2, 1}, {"-Oz", 2, 2}};
    enum { ROW_OF_O3 = 5 };
    FlagValues *values = &parser->values;
    CompileOptions *options = &values->options;
    size_t row = 0;
    while (row < COUNT(levels) && !string_equal(levels[row].flag, values->optimization))
        row++;
    if (row == COUNT(levels)) {
        refuse_value(parser, "flag", values->optimization);
        row = ROW_OF_O3; /* for reading, under -O4 or -Ofast */
    }
    options->opt_level = levels[row].speed;
    options->size_level = levels[row].size;
    bool optimizing = options->opt_level > 0;
    options->lifetime_markers &= optimizing;
    options->strict_aliasing &= optimizing;
    options->inline_functions &= optimizing;
    options->optnone &= !optimizing;
    options->unroll_loops =
        values->unroll_loops ? values->unroll_loops == STATED_ON : options->opt_level > 1;
}

static void settle_runtime(FlagParser *parser) {
    FlagValues *values = &parser->values;
    CompileOptions *options = &values->options;
    if (options->language == LANGUAGE_C) {
        options->arc = false;
        return;
    }
    if (!objc_runtime_parse(values->runtime, &options->runtime) ||
        (options->runtime.kind == OBJC_RUNTIME_GNUSTEP && options->runtime.version.major != 2))
        refuse_value(parser, "Objective-C runtime", values->runtime);
    /* For reading, GCC's runtime is most like ObjFW's. */
    if (string_starts_with(values->runtime, "gcc"))
        options->runtime.kind = OBJC_RUNTIME_OBJFW;
    bool available =
        values->runtime_has_weak || objc_runtime_has(options->runtime, RUNTIME_HAS_WEAK);
    options->weak = values->weak ? values->weak == STATED_ON : available && options->arc;
}

static void settle_target(FlagParser *parser) {
    FlagValues *values = &parser->values;
    CompileOptions *options = &values->options;
    Target *target = &options->target;
    const char *triple = machine_normalize_triple(parser->arena, values->triple);
    if (!target_from_triple(parser->arena, triple, target)) {
        *target = (Target){triple, .is_stand_in = true};
        refuse_value(parser, "target", triple);
        return;
    }
    if (!target_apply_cpu(target, options->cpu, &options->features))
        refuse_value(parser, "processor", options->cpu);
    if (options->abi && !target_has_abi(target, options->abi))
        refuse_value(parser, "ABI", options->abi);
    const char *usual_float_abi = target->arch == ARCH_ARMV7 ? "soft" : "hard";
    if (values->float_abi && !string_equal(values->float_abi, usual_float_abi))
        refuse_value(parser, "floating-point ABI", values->float_abi);
    target->char_is_signed &= !values->unsigned_char;
}

/* The module repeats the version part for part, so it must have the parts that an SDK's has. */
static void settle_sdk_version(FlagParser *parser) {
    const char *text = parser->values.sdk_version;
    Version *version = &parser->values.options.sdk_version;
    if (!text)
        return;
    const char *first_dot = strchr(text, '.');
    if (!version_parse(text, version))
        fail(parser, DIAG_ERROR, "'%s' is not a version", text);
    else if (!first_dot || (strchr(first_dot + 1, '.') && !version->patch))
        refuse_value(parser, "SDK version", text);
}

static bool can_authenticate(const CompileOptions *options) {
    const Target *target = &options->target;
    return target->arch == ARCH_ARM64 && target->pointer_size == 8 && target_is_darwin(target) &&
           objc_runtime_is_apple(options->runtime);
}

/* Flags that we honour only in certain company. */
static void refuse_combinations(FlagParser *parser) {
    const FlagValues *values = &parser->values;
    const CompileOptions *options = &values->options;
    if ((options->ms_extensions || options->ms_volatile) && !target_is_msvc(&options->target))
        fail(parser, DIAG_REFUSAL, "the -fms- flags are supported only for Windows targets");
    if (options->ms_bitfields && options->target.os != OS_WINDOWS)
        fail(parser, DIAG_REFUSAL, "the flag '-mms-bitfields' is supported only for Windows");
    if (options->exception_model == EXCEPTIONS_SEH && options->target.os != OS_WINDOWS)
        fail(parser, DIAG_REFUSAL, "the exception model 'seh' is supported only for Windows");
    if (memcmp(&options->ptrauth, &(PointerAuth){0}, sizeof(PointerAuth)) != 0 &&
        !can_authenticate(options))
        fail(parser, DIAG_REFUSAL,
             "the -fptrauth- flags are supported only for Apple's arm64 systems and runtime");
    OutputKind kind = options->output_kind;
    if (values->code_generator_flag && (kind == OUTPUT_ASSEMBLY || kind == OUTPUT_OBJECT))
        fail(parser, DIAG_REFUSAL, "the flag '%s' is supported only for IR and bitcode output",
             values->code_generator_flag);
}

static void complete_frontend_words(FlagParser *parser) {
    CompileOptions *options = &parser->values.options;
    const char *words[] = {"-triple", options->target.triple, "-nostdsysteminc",
                           "-internal-isystem", installation_builtin_headers};
    strings_append(parser->arena, &options->frontend_words, words,
                   COUNT(words) - (parser->values.builtin_headers ? 0 : 2));
}

/* What holds where no flag says otherwise. The settle_ functions narrow it. */
static const FlagValues defaults = {
    .runtime = "macosx",
    .optimization = "-O0",
    .builtin_headers = true,
    .options = {.escaping_block_tail_calls = true,
                .convert_messages_to_runtime_calls = true,
                .constant_cfstrings = true,
                .builtins = true,
                .lifetime_markers = true,
                .strict_aliasing = true,
                .pointer_tbaa = true,
                .noundef_analysis = true,
                .optnone = true,
                .inline_functions = true,
                .arc_passes = true,
                .stack_protector_buffer_size = 8,
                .red_zone = true,
                .tail_calls = true,
                .verbose_assembly = true,
                .output_kind = OUTPUT_SYNTAX_ONLY},
};

static bool parse_words(FlagParser parser, const StringVec *words, CompileOptions *options) {
    Arena *arena = parser.arena;
    for (size_t i = 0; i < words->count;) {
        const char *word = words->items[i];
        if (word[0] == '-' && word[1]) {
            i += read_flag(&parser, words->items + i, words->count - i);
        } else {
            if (!parser.is_reading || i + 1 == words->count)
                vec_push(arena, &parser.inputs, word);
            i++;
        }
    }
    /* An unknown flag's value would pass for an input. */
    if (parser.failed)
        return false;
    parser.values.options.ms_extensions |= parser.values.options.ms_compatibility;
    settle_input(&parser);
    settle_standard(&parser);
    settle_optimization(&parser);
    settle_runtime(&parser);
    settle_target(&parser);
    settle_sdk_version(&parser);
    refuse_combinations(&parser);
    complete_frontend_words(&parser);
    *options = parser.values.options;
    options->edition = edition_default();
    return !parser.failed;
}

bool flags_parse(Arena *arena, const StringVec *words, Diagnostics *diags,
                 CompileOptions *options) {
    return parse_words((FlagParser){.arena = arena, .diags = diags, .values = defaults}, words,
                       options);
}

FlagList flags_group(Arena *arena, const StringVec *words) {
    FlagList list = {0};
    for (size_t i = 0, count; i < words->count; i += count) {
        Flag known;
        size_t left = words->count - i;
        count = flag_table_find(words->items + i, left, &known) && known.word_count <= left
                    ? known.word_count
                    : 1;
        while (count < left && words->items[i + count][0] != '-')
            count++;
        vec_push(arena, &list, (StringVec){words->items + i, count, count});
    }
    return list;
}

bool flags_parse_for_reading(Arena *arena, const StringVec *words, Diagnostics *diags,
                             CompileOptions *options, FlagList *passed_over) {
    FlagList flags = flags_group(arena, &(StringVec){words->items, .count = words->count - 1});
    for (size_t i = 0; i < flags.count; i++) {
        Flag known;
        const StringVec *flag = &flags.items[i];
        if (!flags_is_action(flag->items[0]) &&
            (!flag_table_find(flag->items, flag->count, &known) || known.refusal))
            vec_push(arena, passed_over, *flag);
    }
    return parse_words(
        (FlagParser){.arena = arena, .diags = diags, .values = defaults, .is_reading = true}, words,
        options);
}

const char flags_default_runtime[] = "-fobjc-runtime=macosx-10.15";

void flags_append_headers(Arena *arena, const char *headers, StringVec *words) {
    strings_append(arena, words, (const char *[]){"-internal-isystem", headers, "-nostdsysteminc"},
                   3);
}

void flags_append_default(Arena *arena, StringVec *words) {
    const char *flags[] = {"-triple", "x86_64-apple-macosx10.15.0", flags_default_runtime,
                           "-fobjc-arc", "-fblocks"};
    strings_append(arena, words, flags, COUNT(flags));
}

const char *flags_action(OutputKind kind) {
    return actions[kind];
}

bool flags_is_action(const char *word) {
    return find_action(word, &(OutputKind){0});
}

void flags_append_without_actions(Arena *arena, const StringVec *flags, StringVec *words) {
    for (size_t i = 0; i < flags->count; i++)
        if (!flags_is_action(flags->items[i]))
            vec_push(arena, words, flags->items[i]);
}
