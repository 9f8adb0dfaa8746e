#include "explain/excerpt.h"

#include "match/span.h"
#include "support/file.h"

typedef struct {
    Arena *arena;
    const Explanation *explanation;
    const CompileOptions *options;
    Excerpts excerpts;
    Map by_file;
} Gatherer;

static void add_line(Arena *arena, Excerpt *excerpt, const char *text) {
    vec_push(arena, &excerpt->lines,
             (ExcerptLine){text, .number = (unsigned)excerpt->lines.count + 1});
}

static void add_lines(Arena *arena, Excerpt *excerpt, const Text *source) {
    Span rest = span_of_text(source);
    rest.start += byte_order_mark_length(source->data, source->length);
    while (!span_is_empty(rest)) {
        Span line = span_take_line(&rest);
        add_line(arena, excerpt, arena_strndup(arena, line.start, span_length(line)));
    }
}

static Excerpt *excerpt_of(Gatherer *gatherer, const char *file) {
    Arena *arena = gatherer->arena;
    const CompileOptions *options = gatherer->options;
    Excerpt *excerpt = map_get(&gatherer->by_file, file);
    if (excerpt)
        return excerpt;
    excerpt =
        ARENA_BOX(arena, Excerpt, .file = file_path_from_here(arena, options->directory, file));
    map_put(arena, &gatherer->by_file, file, excerpt);
    Text source = text_new(arena);
    if (!gatherer->excerpts.count && options->input_text)
        text_append_bytes(&source, options->input_text, options->input_length);
    else
        file_read(excerpt->file, &source);
    add_lines(arena, excerpt, &source);
    vec_push(arena, &gatherer->excerpts, excerpt);
    return excerpt;
}

static ExcerptLine *show_line(Gatherer *gatherer, SourceLoc loc) {
    Excerpt *excerpt = excerpt_of(gatherer, loc.file ? loc.file : gatherer->explanation->file);
    size_t index = loc.line ? loc.line - 1 : 0;
    while (excerpt->lines.count <= index)
        add_line(gatherer->arena, excerpt, "");
    excerpt->lines.items[index].is_shown = true;
    return &excerpt->lines.items[index];
}

Excerpts excerpts_create(const Explanation *explanation, const CompileOptions *options) {
    Arena *arena = explanation->arena;
    Gatherer gatherer = {arena, explanation, .options = options};
    Excerpt *main_file = excerpt_of(&gatherer, explanation->file);
    for (size_t i = 0; !explanation->narrowed_to && i < main_file->lines.count; i++)
        main_file->lines.items[i].is_shown = true;
    for (size_t i = 0; i < explanation->functions.count; i++) {
        const ExplainedFunction *function = explanation->functions.items[i];
        for (SourceLoc loc = function->record->loc; loc.line && loc.line <= function->last_line;
             loc.line++)
            show_line(&gatherer, loc);
    }
    for (size_t i = 0; i < explanation->operations.count; i++) {
        ExplainedOperation *operation = explanation->operations.items[i];
        ExcerptLine *line = show_line(&gatherer, operation->loc);
        vec_push(arena, &line->operations, operation);
    }
    for (size_t i = 0; i < explanation->blocks.count; i++) {
        const ExplainedBlock *block = &explanation->blocks.items[i];
        ExcerptLine *line = show_line(&gatherer, block->function->record->loc);
        vec_push(arena, &line->blocks, block);
    }
    return gatherer.excerpts;
}

bool excerpt_enters_helper(const ExcerptLine *line, size_t index) {
    const ExplainedFunction *function = line->operations.items[index]->function;
    return !function->record->body &&
           (!index || line->operations.items[index - 1]->function != function);
}
