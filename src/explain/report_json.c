#include "explain/report.h"
#include "explain/wording.h"
#include "support/file.h"
#include "support/json.h"

static json_t *ids_of(const OperationVec *operations) {
    json_t *ids = json_array();
    for (size_t i = 0; i < operations->count; i++)
        json_array_append_new(ids, json_integer((json_int_t)operations->items[i]->id));
    return ids;
}

static json_t *file_json(const Explanation *explanation, const char *file) {
    Arena *arena = explanation->arena;
    return json_text(arena, file_path_from_here(arena, explanation->directory, file));
}

static void set_location(const Explanation *explanation, json_t *object,
                         const ExplainedFunction *function, SourceLoc loc) {
    Arena *arena = explanation->arena;
    json_object_update_new(object, json_pack("{s:o, s:o, s:i, s:i}", "function",
                                             json_text(arena, function->name), "file",
                                             file_json(explanation, loc.file), "line", loc.line,
                                             "column", loc.column));
}

static json_t *operation_json(const Explanation *explanation, const ExplainedOperation *operation) {
    Arena *arena = explanation->arena;
    const SectionName *section = wording_section(operation->reason.section);
    json_t *object =
        json_pack("{s:I, s:s}", "id", (json_int_t)operation->id, "call", operation->callee);
    set_location(explanation, object, operation->function, operation->loc);
    json_object_set_new(object, "subject", json_text(arena, operation->reason.subject));
    json_object_set_new(object, "reason", json_text(arena, operation->sentence));
    json_object_set_new(object, "section", json_string(section->number));
    json_object_set_new(object, "section_title", json_string(section->title));
    json_object_set_new(object, "attached", json_boolean(operation->is_attached));
    json_object_set_new(object, "after_throw", json_boolean(operation->is_exceptional));
    json_object_set_new(object, "ir_line", json_integer((json_int_t)operation->ir_line + 1));
    json_object_set_new(object, "balanced_by", ids_of(&operation->balanced_by));
    json_object_set_new(object, "balances", ids_of(&operation->balances));
    json_object_set_new(object, "remark", json_text(arena, operation->remark));
    return object;
}

static json_t *capture_json(Arena *arena, const ExplainedCapture *capture) {
    return json_pack("{s:o, s:s, s:o, s:o}", "name", json_text(arena, capture->name), "ownership",
                     capture->ownership, "offset",
                     capture->is_stored ? json_integer((json_int_t)capture->offset) : json_null(),
                     "size",
                     capture->is_stored ? json_integer((json_int_t)capture->size) : json_null());
}

static json_t *block_json(const Explanation *explanation, const ExplainedBlock *block) {
    Arena *arena = explanation->arena;
    json_t *object = json_object(), *captures = json_array();
    for (size_t i = 0; i < block->captures.count; i++)
        json_array_append_new(captures, capture_json(arena, &block->captures.items[i]));
    set_location(explanation, object, block->function, block->function->record->loc);
    json_object_set_new(object, "size", json_integer((json_int_t)block->size));
    json_object_set_new(object, "captures", captures);
    json_object_set_new(object, "note", json_text(arena, block->note));
    return object;
}

void explanation_json(const Explanation *explanation, Text *out) {
    json_t *operations = json_array(), *blocks = json_array();
    for (size_t i = 0; i < explanation->operations.count; i++)
        json_array_append_new(operations,
                              operation_json(explanation, explanation->operations.items[i]));
    for (size_t i = 0; i < explanation->blocks.count; i++)
        json_array_append_new(blocks, block_json(explanation, &explanation->blocks.items[i]));
    json_append(out, json_pack("{s:o, s:o, s:o}", "file", file_json(explanation, explanation->file),
                               "operations", operations, "blocks", blocks));
}
