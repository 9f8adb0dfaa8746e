/* Deciding what a call to a builtin becomes: a constant, instructions, or a library call. */
#include "lower/builtin/internal.h"
#include "lower/data.h"
#include "support/words.h"
#include "tree/evaluate.h"

static const Builtin *const families[] = {
    control_builtins,     memory_builtins, integer_builtins, overflow_builtins, math_builtins,
    float_class_builtins, sync_builtins,   complex_builtins, os_log_builtins,
};

/* The functions whose __builtin_ twins only ever call them. Each name is followed by a space. */
static const char plain_functions[] =
    "abort bcmp calloc fprintf free fscanf index malloc memchr memcmp printf realloc rindex scanf "
    "snprintf sprintf sscanf stpcpy stpncpy strcasecmp strcat strchr strcmp strcpy strcspn strdup "
    "strlen strncasecmp strncat strncmp strncpy strndup strpbrk strrchr strspn strstr vfprintf "
    "vfscanf vprintf vscanf vsnprintf vsprintf vsscanf wcschr wcscmp wcslen wcsncmp wmemchr "
    "wmemcmp wmemcpy wmemmove "
    "__fprintf_chk __memccpy_chk __mempcpy_chk __printf_chk __snprintf_chk __sprintf_chk "
    "__stpcpy_chk __stpncpy_chk __strcat_chk __strcpy_chk __strlcat_chk __strlcpy_chk "
    "__strncat_chk __strncpy_chk __vfprintf_chk __vprintf_chk __vsnprintf_chk __vsprintf_chk ";

static const Builtin plain_builtin = {"__builtin_", plain_functions, builtin_call_library, NULL, 0};

/* How the names begin of the builtins that an old edition lowers as a new one does. So it does the
 * mathematical library, but for what is_library_call names. */
static const char *const old_builtins[] = {
    "__sync_", "__atomic_",     "__c11_",    "__CFString", "__NSString",  "addressof",
    "alloca",  "assume",        "bswap",     "bzero",      "cimag",       "clz",
    "complex", "constant_p",    "creal",     "ctz",        "debugtrap",   "expect",
    "ffs",     "frame_address", "isgreater", "isless",     "isunordered", "memcpy",
    "memmove", "memset",        "parity",    "popcount",   "prefetch",    "return_address",
    "trap",    "unreachable",   "va_"};

static bool is_old_builtin(const Builtin *builtin) {
    for (size_t i = 0; i < COUNT(old_builtins); i++)
        if (string_starts_with(builtin_library_name(builtin->name), old_builtins[i]))
            return true;
    for (const Builtin *row = math_builtins; row->name; row++)
        if (row == builtin)
            return row->name == builtin_library_name(row->name);
    return builtin->lower == builtin_call_library;
}

/* Whether the edition still calls a function that clang 22 makes instructions of. */
static bool is_library_call(const Edition *edition, const Builtin *builtin) {
    const struct {
        bool applies;
        const char *names;
    } changes[] = {
        {edition->calls_integer_rounding, "lrint|llrint|lround|llround"},
        {edition->calls_conj, "conj"},
        {edition->calls_mempcpy, "mempcpy"},
        {edition->calls_roundeven, "roundeven"},
        {edition->calls_abs, "abs|labs|llabs"},
        {edition->calls_bcopy, "bcopy"},
        {edition->calls_trigonometry, "acos|asin|atan|cosh|sinh|tan|tanh"},
        {edition->calls_atan2, "atan2"},
        {edition->calls_numeric_extrema, "fmaximum_num|fminimum_num"},
        {edition->calls_modf, "modf"},
        {edition->calls_sincos, "sincos"},
    };
    for (size_t i = 0; i < COUNT(changes); i++)
        if (changes[i].applies && words_find_choice(changes[i].names, builtin->name, NULL))
            return true;
    return false;
}

static const Builtin *find_builtin(const char *name) {
    const char *library_name = builtin_library_name(name);
    for (size_t i = 0; i < COUNT(families); i++)
        for (const Builtin *row = families[i]; row->name; row++)
            if (builtin_is_named(name, row->name, row->suffixes) ||
                builtin_is_named(library_name, row->name, row->suffixes))
                return row;
    return builtin_is_named(name, plain_builtin.name, plain_functions) ? &plain_builtin : NULL;
}

/* Any other name that begins with an underscore is the compiler's own, as _mm_pause is. */
static bool is_in_library(const char *name) {
    static const char *const reserved[] = {"_Block_object_", "_Exit",       "__cospi", "__exp10",
                                           "__finite",       "__sigsetjmp", "__sinpi", "__tanpi",
                                           "_exit",          "_longjmp",    "_setjmp"};
    for (size_t i = 0; i < COUNT(reserved); i++)
        if (string_starts_with(name, reserved[i]))
            return true;
    return name[0] != '_';
}

bool lower_builtin(Lowering *lw, const Expr *call, const FunctionDecl *callee, Slot slot,
                   RValue *result) {
    const char *name = callee->builtin;
    if (!name)
        return false;
    bool is_library_function = is_in_library(name);
    if (is_library_function && callee->attributes.asm_label)
        return false;
    if ((type_is_integer(call->type) || type_is_floating(call->type)) && !expr_ends_owner(call)) {
        *result = rvalue_scalar(constant_scalar(lw, call));
        if (result->scalar.ref)
            return true;
    }
    const Builtin *builtin = find_builtin(name);
    if (builtin && is_library_call(lw->edition, builtin))
        builtin = is_library_function || lw->edition->lacks_recent_builtins ? NULL : &plain_builtin;
    if (!builtin && is_library_function)
        return false;
    if (!builtin || (lw->edition->lacks_recent_builtins && !is_old_builtin(builtin)))
        refuse(lw->module, call->loc, "a call to '%s'", name);
    *result = builtin->lower(&(BuiltinCall){lw, builtin, callee, call, call->call.args.items,
                                            call->call.args.count, slot});
    return true;
}
