/* A map is made in three steps. The captures, or the struct's fields, become spans of bytes, each
 * with its ownership. Sorted by offset, neighbouring spans of one kind merge into runs, and the
 * runs at the end that hold no object are dropped. If what is left is strong, then byref, then weak
 * words, with fewer than 16 of each, the map is the integer 0xXYZ; otherwise it is the string of
 * runs. */
#include "lower/block/word_map.h"

#include "lower/objc.h"

/* The high four bits of a run's byte. The low four hold its length less one. */
typedef enum {
    RUN_BYTES = 1,
    RUN_WORDS,
    RUN_STRONG,
    RUN_BYREF,
    RUN_WEAK,
    RUN_UNRETAINED,
} RunKind;

enum { RUN_MAX_LENGTH = 16, RUN_KIND_SHIFT = 4, BITS_PER_BYTE = 8 };

typedef struct {
    RunKind kind;
    uint64_t offset, size;
} Span;

typedef struct {
    ModuleLowering *ml;
    RunKind unqualified_object; /* what an object is when ARC does not say */
    VEC(Span) spans;
} WordMap;

/* --- What lies where --- */

static RunKind run_kind(const WordMap *map, const Type *type) {
    Ownership ownership = type->qualifiers.ownership;
    if (ownership == OWNERSHIP_STRONG)
        return RUN_STRONG;
    if (ownership == OWNERSHIP_WEAK)
        return RUN_WEAK;
    if (map->ml->options->arc)
        return ownership == OWNERSHIP_UNRETAINED ? RUN_UNRETAINED : RUN_BYTES;
    bool is_object = type->kind == TYPE_OBJECT_POINTER || type->kind == TYPE_BLOCK_POINTER;
    return is_object ? map->unqualified_object : RUN_BYTES;
}

static void add_span(WordMap *map, RunKind kind, uint64_t offset, uint64_t size) {
    vec_push(map->ml->arena, &map->spans, (Span){kind, offset, size});
}

static void add_record(WordMap *map, const RecordDecl *record, uint64_t offset);

static void add_records(WordMap *map, const Type *type, uint64_t offset) {
    if (type->kind == TYPE_RECORD)
        add_record(map, type->record, offset);
    else
        for (uint64_t i = 0; i < type->count; i++)
            add_records(map, type->element, offset + (i * type->element->size));
}

/* Without ARC, only the outermost record's objects can count as unretained. */
static void add_nested(WordMap *map, const Type *type, uint64_t offset) {
    RunKind outer = map->unqualified_object;
    map->unqualified_object = RUN_STRONG;
    add_records(map, type, offset);
    map->unqualified_object = outer;
}

/* Bit-fields and anonymous members are left out of the map, unless they come last. */
static bool is_plain_field(const FieldDecl *field) {
    return !field->is_bit_field && *field->name;
}

static void add_last_field(WordMap *map, const FieldDecl *field, uint64_t offset) {
    uint64_t size = field->is_bit_field ? (field->bit_width + BITS_PER_BYTE - 1) / BITS_PER_BYTE
                                        : field->type->size;
    add_span(map, run_kind(map, field->type), offset + (field->offset / BITS_PER_BYTE), size);
}

static void add_record(WordMap *map, const RecordDecl *record, uint64_t offset) {
    const FieldDecl *largest = NULL; /* a union's members that are not records count as this one */
    for (size_t i = 0; i < record->fields.count; i++) {
        const FieldDecl *field = record->fields.items[i];
        const Type *type = field->type;
        uint64_t start = offset + (field->offset / BITS_PER_BYTE);
        if (!is_plain_field(field)) {
            if (i + 1 == record->fields.count && !field->is_base)
                add_last_field(map, field, offset);
        } else if (type_base_element(type)->kind == TYPE_RECORD && type->size) {
            add_nested(map, type, start);
        } else if (record->is_union) {
            if (type->size > (largest ? largest->type->size : 0))
                largest = field;
        } else if (type->kind != TYPE_RECORD) {
            add_span(map, run_kind(map, type_base_element(type)), start, type->size);
        }
    }
    if (largest)
        add_span(map, run_kind(map, largest->type), offset, largest->type->size);
}

static void add_capture(WordMap *map, const BlockCapture *capture) {
    const Type *type = capture->variable->closure_field ? capture->variable->original_type
                                                        : capture->variable->type;
    if (capture->variable->is_byref)
        add_span(map, RUN_BYREF, capture->offset, capture->size);
    else if (type->kind == TYPE_RECORD)
        add_record(map, type->record, capture->offset);
    else
        add_span(map, run_kind(map, type), capture->offset, type->size);
}

static WordMap map_block(ModuleLowering *ml, const BlockLayout *layout) {
    WordMap map = {.ml = ml, .unqualified_object = RUN_STRONG};
    if (layout->header_padding)
        add_span(&map, RUN_BYTES, layout->header_size, layout->header_padding);
    for (size_t i = 0; i < layout->captures.count; i++)
        if (layout->captures.items[i].kind != CAPTURE_CONSTANT &&
            !layout->captures.items[i].variable->is_this)
            add_capture(&map, &layout->captures.items[i]);
    return map;
}

/* --- The encoding --- */

static void sort_spans(WordMap *map) {
    Span *spans = map->spans.items;
    for (size_t i = 1; i < map->spans.count; i++) {
        Span moved = spans[i];
        size_t place = i;
        for (; place && spans[place - 1].offset > moved.offset; place--)
            spans[place] = spans[place - 1];
        spans[place] = moved;
    }
}

static void append_run(Text *runs, RunKind kind, uint64_t length) {
    while (length) {
        uint64_t part = length < RUN_MAX_LENGTH ? length : RUN_MAX_LENGTH;
        text_append_char(runs, (char)(kind << RUN_KIND_SHIFT | (part - 1)));
        length -= part;
    }
}

static RunKind kind_of_run(char run) {
    return (RunKind)((unsigned char)run >> RUN_KIND_SHIFT);
}

/* A run lasts until a span of another kind begins, so it takes in any padding after it. */
static Text encode_runs(WordMap *map) {
    unsigned word = map->ml->options->target.pointer_size;
    Text runs = text_new(map->ml->arena);
    sort_spans(map);
    const Span *spans = map->spans.items;
    size_t count = map->spans.count;
    for (size_t first = 0, next = 0; first < count; first = next) {
        RunKind kind = spans[first].kind;
        while (next < count && spans[next].kind == kind)
            next++;
        const Span *last = &spans[next - 1];
        uint64_t end = next < count ? spans[next].offset : last->offset + last->size;
        uint64_t size = end - spans[first].offset;
        append_run(&runs, kind == RUN_BYTES ? RUN_WORDS : kind, size / word);
        if (kind == RUN_BYTES)
            append_run(&runs, RUN_BYTES, size % word);
    }
    while (runs.length && kind_of_run(runs.data[runs.length - 1]) <= RUN_WORDS)
        text_truncate(&runs, runs.length - 1);
    return runs;
}

/* 0xXYZ stands for X strong words, then Y byref, then Z weak. Zero if the runs are not so. */
static unsigned inline_encoding(const Text *runs) {
    unsigned encoding = 0;
    size_t next = 0;
    for (RunKind kind = RUN_STRONG; kind <= RUN_WEAK; kind++) {
        unsigned length = 0;
        if (next < runs->length && kind_of_run(runs->data[next]) == kind)
            length = ((unsigned char)runs->data[next++] % RUN_MAX_LENGTH) + 1;
        if (length == RUN_MAX_LENGTH)
            return 0;
        encoding = encoding << RUN_KIND_SHIFT | length;
    }
    return next == runs->length ? encoding : 0;
}

static bool runtime_reads_maps(const ModuleLowering *ml) {
    return ml->options->language != LANGUAGE_C && objc_runtime_is_apple(ml->options->runtime);
}

static IrValue encode(WordMap *map) {
    Ir *ir = map->ml->ir;
    if (!map->spans.count || !runtime_reads_maps(map->ml))
        return ir_const_null(ir->ptr);
    Text runs = encode_runs(map);
    unsigned encoding = inline_encoding(&runs);
    if (encoding)
        return ir_const_int(ir->intptr, encoding);
    return ir_const_cast(objc_class_name_string(map->ml, runs.data, runs.length), ir->ptr);
}

IrValue word_map_of_block(ModuleLowering *ml, const BlockLayout *layout) {
    WordMap map = map_block(ml, layout);
    return encode(&map);
}

IrValue word_map_of_byref(ModuleLowering *ml, const Type *record) {
    WordMap map = {.ml = ml, .unqualified_object = RUN_UNRETAINED};
    add_record(&map, record->record, 0);
    IrValue value = encode(&map);
    if (value.type->kind == IR_INTEGER)
        value = (IrValue){LLVMConstIntToPtr(value.ref, ml->ir->ptr->llvm), ml->ir->ptr};
    return value;
}

void word_map_spell_block(ModuleLowering *ml, const BlockLayout *layout, Text *out) {
    static const char letters[] = {
        [RUN_STRONG] = 's', [RUN_BYREF] = 'r', [RUN_WEAK] = 'w', [RUN_UNRETAINED] = 'u'};
    if (!runtime_reads_maps(ml))
        return;
    WordMap map = map_block(ml, layout);
    for (size_t i = 0; i < map.spans.count; i++) {
        Span span = map.spans.items[i];
        if (letters[span.kind] && (span.kind == RUN_UNRETAINED || !layout->has_helpers))
            text_printf(out, "%c%llul%llu", letters[span.kind], (unsigned long long)span.offset,
                        (unsigned long long)span.size);
    }
}
