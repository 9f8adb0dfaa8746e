/* Ivar layout strings. Each byte skips as many words as its high nibble says, and then marks as
 * many as its low nibble says. */
#include "lower/runtime/apple/apple.h"
#include "support/arithmetic.h"

enum { MAX_NIBBLE = 15 };

typedef struct {
    uint64_t first, count;
} WordRun;

typedef struct {
    Arena *arena;
    Ownership ownership;
    uint64_t start; /* the offset of the first word, in bytes */
    unsigned word_size;
    VEC(WordRun) runs; /* in order of their first words; in a union they may overlap */
} Scan;

static void add_run(Scan *scan, uint64_t offset, uint64_t count) {
    /* A misaligned pointer cannot be described. */
    if (offset < scan->start || offset % scan->word_size != 0)
        return;
    WordRun run = {(offset - scan->start) / scan->word_size, count};
    vec_push(scan->arena, &scan->runs, run);
    size_t i = scan->runs.count - 1;
    for (; i > 0 && scan->runs.items[i - 1].first > run.first; i--)
        scan->runs.items[i] = scan->runs.items[i - 1];
    scan->runs.items[i] = run;
}

static void scan_object(Scan *scan, const Type *type, uint64_t offset) {
    const Type *element = type_base_element(type);
    if (!type_is_nontrivial(element) || type->size == 0)
        return;
    uint64_t count = type->size / element->size;
    if (element->kind != TYPE_RECORD) {
        if (element->qualifiers.ownership == scan->ownership)
            add_run(scan, offset, count);
        return;
    }
    const FieldVec *fields = &element->record->fields;
    for (uint64_t i = 0; i < count; i++)
        for (size_t j = 0; j < fields->count; j++)
            if (!fields->items[j]->is_base) /* which clang overlooks */
                scan_object(scan, fields->items[j]->type,
                            offset + i * element->size + fields->items[j]->offset / 8);
}

static uint64_t take_nibble(uint64_t *count, uint64_t room) {
    uint64_t taken = *count < room ? *count : room;
    *count -= taken;
    return taken;
}

static void append_skip(Text *bytes, uint64_t count) {
    while (count > 0)
        text_append_char(bytes, (char)(take_nibble(&count, MAX_NIBBLE) << 4));
}

static void append_marks(Text *bytes, uint64_t count) {
    if (bytes->length > 0) {
        unsigned char *last = (unsigned char *)&bytes->data[bytes->length - 1];
        *last += take_nibble(&count, MAX_NIBBLE - (*last & MAX_NIBBLE));
    }
    while (count > 0)
        text_append_char(bytes, (char)take_nibble(&count, MAX_NIBBLE));
}

static Text encode_runs(const Scan *scan) {
    Text bytes = text_new(scan->arena);
    uint64_t next = 0;
    for (size_t i = 0; i < scan->runs.count; i++) {
        WordRun run = scan->runs.items[i];
        uint64_t end = run.first + run.count;
        if (run.first > next) {
            append_skip(&bytes, run.first - next);
            next = run.first;
        }
        if (end > next) {
            append_marks(&bytes, end - next);
            next = end;
        }
    }
    return bytes;
}

IrValue apple_ivar_layout(ModuleLowering *ml, const ClassDecl *interface, Ownership ownership) {
    const IvarVec *ivars = &interface->ivars;
    unsigned word = ml->options->target.pointer_size;
    Scan scan = {.arena = ml->arena,
                 .ownership = ownership,
                 .start = round_up(apple_instance_start(interface), word),
                 .word_size = word};
    for (size_t i = 0; i < ivars->count; i++)
        scan_object(&scan, ivars->items[i]->type, ivars->items[i]->offset / 8);
    Text bytes = encode_runs(&scan);
    return bytes.length ? apple_layout_string(ml, bytes.data, bytes.length)
                        : ir_const_null(ml->ir->ptr);
}
