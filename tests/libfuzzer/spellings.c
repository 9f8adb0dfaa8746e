/* A type or a declaration as libclang prints it, then `~` and the spelling that it is compared
 * with: that of its result type, or of the type without qualifiers. */
#include "compile/flags.h"
#include "frontend/decl/decls.h"
#include "frontend/libclang/parse.h"
#include "frontend/libclang/spelling.h"
#include "libfuzzer/target.h"

#include <stdlib.h>
#include <string.h>

/* The names that an alignment may mention. Parsing them for each input would take all the time. */
static Importer *shared_importer(void) {
    static const char source[] =
        "struct S { long a; }; union U; typedef short T[3]; enum { E = 4 };";
    static CompileOptions options;
    static Importer im;
    if (im.source)
        return &im;
    Arena *arena = arena_create();
    StringVec words = {0};
    Diagnostics diags = diag_new(arena);
    flags_append_default(arena, &words);
    if (!flags_parse(arena, &words, &diags, &options))
        abort();
    options.input_text = source;
    options.input_length = strlen(source);
    im = (Importer){.arena = arena, .options = &options, .index = clang_createIndex(0, 0)};
    im.source = parse_source(arena, im.index, &options, (ParseOverrides){0});
    return &im;
}

static void try_alignment(Arena *arena, const char *text) {
    Importer im = *shared_importer();
    im.arena = im.scratch = arena;
    im.types = type_table_create(arena, &im.options->target);
    im.unit = ARENA_BOX(arena, TranslationUnit, .arena = arena, .types = im.types);
    alignment_from_text(&im, text);
}

static void try_function(Arena *arena, const char *spelling, const char *result) {
    TypeTable *types = type_table_create(arena, &shared_importer()->options->target);
    FunctionType function = {.result = type_id(types), .param_count = strlen(result) % 4};
    /* Not from the arena, so that ASan sees where they end. */
    ParamType *params = calloc(function.param_count, sizeof *params);
    spelling_read_function(spelling, result, &function, params);
    free(params);
}

static void try_attribute(Arena *arena, const char *declaration, const char *name) {
    StringVec arguments = spelling_attribute_arguments(arena, declaration, name);
    for (size_t i = 0; i < arguments.count; i++) {
        const char *text = arguments.items[i];
        spelling_word(arena, text);
        try_alignment(arena, text);
        while (spelling_next_number(&text))
            continue;
    }
}

static void try_input(Arena *arena, const Text *input) {
    size_t length = strcspn(input->data, "~");
    char *spelling = strndup(input->data, length);
    char *other = strdup(input->data + length + (input->data[length] == '~'));
    spelling_ownership(spelling, other);
    try_function(arena, spelling, other);
    try_attribute(arena, spelling, "aligned");
    try_attribute(arena, spelling, "_Alignas");
    free(spelling);
    free(other);
}
