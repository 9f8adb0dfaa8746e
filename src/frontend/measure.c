/* Asking libclang about a target, by having it compile a few constants. */
#include "frontend/frontend.h"
#include "frontend/libclang/parse.h"

#include <string.h>

enum {
    POINTER,
    INT,
    LONG,
    WCHAR,
    INT64_ALIGN,
    LONG_DOUBLE,
    LONG_DOUBLE_ALIGN,
    MANTISSA,
    SIGNED,
    FACTS
};

static const char questions[] =
    "struct int64 { char before; long long field; };\n"
    "enum { a = sizeof(void *), b = sizeof(int), c = sizeof(long), d = sizeof(L\"\"),\n"
    "       e = sizeof(struct int64) - 8, f = sizeof(long double), g = __alignof(long double),\n"
    "       h = __LDBL_MANT_DIG__, i = (char)-1 < 0 };\n";

typedef struct {
    unsigned values[FACTS], count;
} Answers;

static enum CXChildVisitResult note_answer(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Answers *answers = data;
    if (cursor.kind == CXCursor_EnumConstantDecl && answers->count < FACTS &&
        clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        answers->values[answers->count++] = (unsigned)clang_getEnumConstantDeclValue(cursor);
    return cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

bool frontend_measure_target(Arena *arena, Language language, const StringVec *words,
                             Target *target) {
    CompileOptions options = {.input = "-",
                              .input_text = questions,
                              .input_length = strlen(questions),
                              .language = language,
                              .frontend_words = *words};
    Answers answers = {0};
    Diagnostics objections = diag_new(arena);
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = parse_source(arena, index, &options, (ParseOverrides){0});
    if (unit && parse_report(unit, &options, NULL, &objections))
        clang_visitChildren(clang_getTranslationUnitCursor(unit), note_answer, &answers);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);

    const unsigned *facts = answers.values;
    if (answers.count < FACTS || facts[INT] != 4 || (facts[POINTER] != 4 && facts[POINTER] != 8))
        return false;
    target->pointer_size = facts[POINTER];
    target->long_size = facts[LONG];
    target->wchar_size = facts[WCHAR];
    target->int64_align = facts[INT64_ALIGN];
    target->long_double_size = facts[LONG_DOUBLE];
    target->long_double_align = facts[LONG_DOUBLE_ALIGN];
    target->long_double = facts[MANTISSA] <= 53   ? LONG_DOUBLE_IS_DOUBLE
                          : facts[MANTISSA] == 64 ? LONG_DOUBLE_X87
                                                  : LONG_DOUBLE_QUAD;
    target->char_is_signed = facts[SIGNED];
    return true;
}
