/* A record is read through its abbreviation, and written without one. Only a blob needs an
 * abbreviation, so each gets its own, defined just before it. */
#include "ir/newer/bitstream.h"

#include "support/map.h"

#include <string.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, UNABBREVIATED, FIRST_ABBREVIATION };
enum { BLOCK_INFO = 0, BLOCK_INFO_SELECT = 1 };
enum { TOP_ID_WIDTH = 2, WRITTEN_ID_WIDTH = 16, WORD_BITS = 32, MAX_DEPTH = 32 };

typedef enum { LITERAL, FIXED, VBR, ARRAY, CHAR6, BLOB } Encoding;

typedef struct {
    Encoding encoding;
    uint64_t value; /* a literal's, or a width */
} Field;

typedef VEC(Field) Abbreviation;
typedef VEC(Abbreviation) AbbreviationVec;

typedef struct {
    Arena *arena;
    const unsigned char *bytes;
    uint64_t position, end; /* in bits */
    bool is_damaged, is_stopped;
    Map shared; /* a block's id -> the AbbreviationVec that BLOCK_INFO gives it */
    RecordVisitor *visit;
    void *context;
    BitRecord record;
    Text *out;
    unsigned used_bits; /* of the last byte written; 0 if it is full */
} Filter;

/* --- Reading. Past the end or after damage, all that is read is 0. --- */

static uint64_t read_fixed(Filter *f, uint64_t width) {
    f->is_damaged |= width > WORD_BITS || f->position + width > f->end;
    uint64_t value = 0;
    for (unsigned i = 0; !f->is_damaged && i < width; i++, f->position++)
        value |= (uint64_t)((f->bytes[f->position / 8] >> (f->position % 8)) & 1) << i;
    return value;
}

static uint64_t read_vbr(Filter *f, uint64_t width) {
    uint64_t value = 0;
    for (uint64_t shift = 0; width; shift += width - 1) {
        uint64_t chunk = read_fixed(f, width);
        f->is_damaged |= shift >= 64;
        if (f->is_damaged)
            return 0;
        value |= (chunk & ((1ULL << (width - 1)) - 1)) << shift;
        if (!(chunk >> (width - 1)))
            break;
    }
    return value;
}

/* A count of things that take at least a bit each. */
static uint64_t read_count(Filter *f, uint64_t width) {
    uint64_t count = read_vbr(f, width);
    f->is_damaged |= count > f->end - f->position;
    return f->is_damaged ? 0 : count;
}

static void skip_to_word(Filter *f) {
    read_fixed(f, -f->position % WORD_BITS);
}

static Abbreviation read_abbreviation(Filter *f) {
    Abbreviation fields = {0};
    for (uint64_t count = read_count(f, 5); count; count--) {
        bool is_literal = read_fixed(f, 1);
        uint64_t encoding = is_literal ? LITERAL : read_fixed(f, 3);
        f->is_damaged |= encoding > BLOB;
        uint64_t value = is_literal ? read_vbr(f, 8) : encoding <= VBR ? read_vbr(f, 5) : 0;
        vec_push(f->arena, &fields, (Field){f->is_damaged ? LITERAL : (Encoding)encoding, value});
    }
    return fields;
}

static void read_scalar(Filter *f, Field field) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    uint64_t value = field.value;
    switch (field.encoding) {
    case LITERAL: break;
    case FIXED: value = read_fixed(f, field.value); break;
    case VBR: value = read_vbr(f, field.value); break;
    case CHAR6: value = (unsigned char)letters[read_fixed(f, 6)]; break;
    case ARRAY:
    case BLOB: f->is_damaged = true;
    }
    vec_push(f->arena, &f->record.operands, value);
}

static void read_array(Filter *f, Field element) {
    for (uint64_t count = read_count(f, 6); count; count--)
        read_scalar(f, element);
}

static void read_blob(Filter *f) {
    uint64_t length = read_count(f, 6);
    skip_to_word(f);
    f->is_damaged |= length * 8 > f->end - f->position;
    if (f->is_damaged)
        return;
    f->record.blob = (const char *)f->bytes + (f->position / 8);
    f->record.blob_length = length;
    f->position += length * 8;
    skip_to_word(f);
}

/* The first number is the record's code. */
static void read_record(Filter *f, uint64_t id, const AbbreviationVec *abbreviations) {
    Field unabbreviated[] = {{VBR, 6}, {ARRAY, 0}, {VBR, 6}};
    Abbreviation fields = {unabbreviated, COUNT(unabbreviated), 0};
    if (id != UNABBREVIATED)
        fields = id - FIRST_ABBREVIATION < abbreviations->count
                     ? abbreviations->items[id - FIRST_ABBREVIATION]
                     : (Abbreviation){0};
    OperandVec *operands = &f->record.operands;
    operands->count = 0;
    f->record.blob = NULL;
    for (size_t i = 0; i < fields.count; i++) {
        if (fields.items[i].encoding == ARRAY && i + 1 < fields.count)
            read_array(f, fields.items[++i]);
        else if (fields.items[i].encoding == BLOB)
            read_blob(f);
        else
            read_scalar(f, fields.items[i]);
    }
    f->is_damaged |= !operands->count;
    if (f->is_damaged)
        return;
    f->record.code = operands->items[0];
    memmove(operands->items, operands->items + 1, --operands->count * sizeof *operands->items);
}

/* --- Writing --- */

static void write_fixed(Filter *f, uint64_t value, unsigned width) {
    for (unsigned i = 0; i < width; i++, f->used_bits = (f->used_bits + 1) % 8) {
        if (!f->used_bits)
            text_append_char(f->out, 0);
        ((unsigned char *)f->out->data)[f->out->length - 1] |= ((value >> i) & 1) << f->used_bits;
    }
}

static void write_vbr(Filter *f, uint64_t value, unsigned width) {
    uint64_t more = 1ULL << (width - 1);
    for (; value >= more; value >>= width - 1)
        write_fixed(f, value | more, width);
    write_fixed(f, value, width);
}

static void pad_to_word(Filter *f) {
    f->used_bits = 0;
    while (f->out->length % 4)
        text_append_char(f->out, 0);
}

static void write_plain_record(Filter *f, const BitRecord *record) {
    write_fixed(f, UNABBREVIATED, WRITTEN_ID_WIDTH);
    write_vbr(f, record->code, 6);
    write_vbr(f, record->operands.count, 6);
    for (size_t i = 0; i < record->operands.count; i++)
        write_vbr(f, record->operands.items[i], 6);
}

static void write_blob_record(Filter *f, const BitRecord *record, unsigned id) {
    write_fixed(f, DEFINE_ABBREVIATION, WRITTEN_ID_WIDTH);
    write_vbr(f, record->operands.count + 2, 5);
    for (size_t i = 0; i <= record->operands.count; i++) {
        write_fixed(f, true, 1);
        write_vbr(f, i ? record->operands.items[i - 1] : record->code, 8);
    }
    write_fixed(f, false, 1);
    write_fixed(f, BLOB, 3);
    write_fixed(f, id, WRITTEN_ID_WIDTH);
    write_vbr(f, record->blob_length, 6);
    pad_to_word(f);
    text_append_bytes(f->out, record->blob, record->blob_length);
    pad_to_word(f);
}

/* --- Blocks --- */

static AbbreviationVec *shared_abbreviations(Filter *f, uint64_t block) {
    if (!map_get_bytes(&f->shared, &block, sizeof block))
        map_put_bytes(f->arena, &f->shared, &block, sizeof block,
                      ARENA_NEW(f->arena, AbbreviationVec));
    return map_get_bytes(&f->shared, &block, sizeof block);
}

static void pass_record_on(Filter *f, unsigned *next_id) {
    RecordFate fate = f->visit(f->context, f->arena, &f->record);
    f->is_stopped = fate == RECORD_STOP;
    if (fate == RECORD_KEEP && f->record.blob)
        write_blob_record(f, &f->record, (*next_id)++);
    else if (fate == RECORD_KEEP)
        write_plain_record(f, &f->record);
}

static void filter_block(Filter *f, unsigned depth);

static void filter_contents(Filter *f, uint64_t block, uint64_t id_width, unsigned depth) {
    AbbreviationVec own = {0}, *defined = &own;
    const AbbreviationVec *shared = shared_abbreviations(f, block);
    for (size_t i = 0; i < shared->count; i++)
        vec_push(f->arena, &own, shared->items[i]);
    unsigned next_id = FIRST_ABBREVIATION;
    for (uint64_t id; !f->is_stopped && (id = read_fixed(f, id_width)) != END_BLOCK;) {
        if (id == ENTER_BLOCK) {
            filter_block(f, depth + 1);
        } else if (id == DEFINE_ABBREVIATION) {
            vec_push(f->arena, defined, read_abbreviation(f));
        } else {
            read_record(f, id, &own);
            f->record.block = block;
            if (block != BLOCK_INFO && !f->is_damaged)
                pass_record_on(f, &next_id);
            else if (f->record.code == BLOCK_INFO_SELECT && f->record.operands.count)
                defined = shared_abbreviations(f, f->record.operands.items[0]);
        }
    }
}

/* A block states its length in words, which is known once it is written. */
static void filter_block(Filter *f, unsigned depth) {
    uint64_t block = read_vbr(f, 8), id_width = read_vbr(f, 4);
    skip_to_word(f);
    read_fixed(f, WORD_BITS);
    f->is_damaged |= depth > MAX_DEPTH;
    write_fixed(f, ENTER_BLOCK, depth ? WRITTEN_ID_WIDTH : TOP_ID_WIDTH);
    write_vbr(f, block, 8);
    write_vbr(f, WRITTEN_ID_WIDTH, 4);
    pad_to_word(f);
    write_fixed(f, 0, WORD_BITS);
    size_t start = f->out->length;
    filter_contents(f, block, id_width, depth);
    skip_to_word(f);
    write_fixed(f, END_BLOCK, WRITTEN_ID_WIDTH);
    pad_to_word(f);
    size_t words = (f->out->length - start) / 4;
    for (unsigned i = 0; i < 4; i++)
        f->out->data[start - 4 + i] = (char)(words >> (8 * i));
}

bool bitstream_filter(const char *bytes, size_t length, RecordVisitor *visit, void *context,
                      Text *out) {
    Filter f = {arena_create(), (const unsigned char *)bytes, .end = (uint64_t)length * 8,
                .visit = visit, .context = context,           .out = out};
    while (!f.is_stopped && f.position < f.end && read_fixed(&f, TOP_ID_WIDTH) == ENTER_BLOCK)
        filter_block(&f, 0);
    arena_destroy(f.arena);
    return !f.is_damaged;
}
