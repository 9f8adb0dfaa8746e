#include "frontend/inclusions.h"

#include "frontend/parse.h"

typedef struct {
    Arena *arena;
    StringVec paths;
} Inclusions;

static void add_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack;
    (void)depth;
    Inclusions *inclusions = data;
    vec_push(inclusions->arena, &inclusions->paths, parse_file_name(inclusions->arena, NULL, file));
}

StringVec frontend_inclusions(Arena *arena, const CompileOptions *options) {
    Inclusions inclusions = {.arena = arena};
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = parse_source(arena, index, options, (Amendments){0});
    if (unit)
        clang_getInclusions(unit, add_inclusion, &inclusions);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return inclusions.paths;
}
