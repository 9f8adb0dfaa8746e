/* What clang assumes of the C library's functions, whatever their declarations say. */
#include "lower/abi/attributes.h"
#include "support/words.h"
#include "tree/builtin_name.h"

#include <string.h>

#define HAS(attribute) (UINT64_C(1) << (attribute))

/* In each list a name is followed by a space, and stands for its f and l variants too. */
static const struct {
    uint64_t attributes;
    const char *names;
} families[] = {
    {HAS(ATTR_NORETURN), "_Exit _exit abort exit "},
    {HAS(ATTR_RETURNS_TWICE), "__sigsetjmp _setjmp getcontext savectx setjmp sigsetjmp vfork "},
    {HAS(ATTR_CONST), "__finite abs cbrt ceil cimag conj copysign cproj creal fabs finite floor "
                      "fmax fmaximum_num fmin fminimum_num labs llabs nearbyint rint round "
                      "roundeven trunc "},
    {HAS(ATTR_PURE), "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct "
                     "isspace isupper isxdigit nan tolower toupper wcschr wcscmp wcslen wcsncmp "},
    {HAS(ATTR_NOTHROW), "frexp lgamma modf remquo "},
};

static const char never_throwing[] =
    "abort alloca bcopy bzero fprintf index memchr memcpy memmove memset rindex sincos snprintf "
    "sprintf stpcpy stpncpy strcat strchr strcmp strcpy strdup strlen strncat strncmp strncpy "
    "strndup strpbrk strrchr strspn strstr vfprintf vprintf vsnprintf vsprintf wmemchr wmemcmp "
    "wmemcpy wmemmove ";

/* These have no effect but on errno. */
static const char errno_setters[] =
    "__cospi __exp10 __sinpi __tanpi acos acosh asin asinh atan atan2 atanh cabs cacos cacosh carg "
    "casin casinh catan catanh ccos ccosh cexp clog cos cosh cpow csin csinh csqrt ctan ctanh erf "
    "erfc exp exp10 exp2 expm1 fdim fma fmod hypot ilogb ldexp llrint llround log log10 log1p log2 "
    "logb lrint lround nextafter nexttoward pow remainder scalbln scalbn sin sinh sqrt tan tanh "
    "tgamma ";

/* Spelt with __builtin_, a function does not throw unless it is one of these. */
static const char throwing_builtins[] =
    "__fprintf_chk __printf_chk __snprintf_chk __sprintf_chk __vfprintf_chk __vprintf_chk "
    "__vsnprintf_chk __vsprintf_chk fscanf scanf sscanf strcasecmp strncasecmp vfscanf vscanf "
    "vsscanf ";

static const struct {
    const char *name;
    unsigned size_parameters[2], alignment_parameter;
} allocators[] = {
    {"malloc", {1}, 0},        {"calloc", {1, 2}, 0}, {"realloc", {2}, 0},
    {"aligned_alloc", {2}, 1}, {"memalign", {2}, 1},
};

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *end = strchr(list, ' '); end; list = end + 1, end = strchr(list, ' ')) {
        size_t stem = (size_t)(end - list);
        if (strncmp(list, name, stem) == 0 &&
            (length == stem || (length == stem + 1 && strchr("fl", name[stem]))))
            return true;
    }
    return false;
}

bool library_name_returns_twice(const char *name) {
    return words_find_choice(
        "__sigsetjmp|_setjmp|_setjmpex|getcontext|savectx|setjmp|sigsetjmp|vfork", name, NULL);
}

void library_add_attributes(const ModuleLowering *ml, const char *name, Attributes *attributes) {
    const char *plain = builtin_library_name(name);
    for (size_t i = 0; i < COUNT(families); i++)
        if (is_listed(families[i].names, plain))
            attributes->flags |= families[i].attributes;
    if (is_listed(errno_setters, plain))
        attribute_add(attributes, ml->options->math_errno ? ATTR_NOTHROW : ATTR_CONST);
    if (plain != name && !is_listed(throwing_builtins, plain))
        attribute_add(attributes, ATTR_NOTHROW);
    if (is_listed(never_throwing, plain) && !ml->edition->library_may_throw)
        attribute_add(attributes, ATTR_NOTHROW);
    for (size_t i = 0; i < COUNT(allocators) && !ml->edition->library_lacks_allocsize; i++) {
        if (strcmp(allocators[i].name, name) == 0) {
            attribute_add(attributes, ATTR_ALLOC_SIZE);
            memcpy(attributes->alloc_size, allocators[i].size_parameters,
                   sizeof attributes->alloc_size);
            attributes->alloc_align = allocators[i].alignment_parameter;
        }
    }
}
