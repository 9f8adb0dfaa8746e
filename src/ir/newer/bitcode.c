/* Rewrites the records of LLVM 23's bitcode that our LLVM rejects. It reads past new kinds of
 * record and most new operands by itself, but not past a new attribute or longer debug information.
 */
#include "ir/newer/bitstream.h"
#include "ir/newer/forms.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_MODULE = 8,
    BLOCK_ATTRIBUTE_GROUPS = 10,
    BLOCK_IDENTIFICATION = 13,
    BLOCK_VALUE_SYMBOLS = 14,
    BLOCK_METADATA = 15,
};

enum { MODULE_SYMBOLS_OFFSET = 13, VALUE_SYMBOL_FUNCTION_OFFSET = 3 };
enum { METADATA_BASIC_TYPE = 15, METADATA_COMPILE_UNIT = 20, METADATA_SUBPROGRAM = 21 };
enum { METADATA_INDEX_OFFSET = 38, METADATA_INDEX = 39 };
enum { BASIC_TYPE_OPERANDS = 9, COMPILE_UNIT_OPERANDS = 23, SUBPROGRAM_RETAINED_NODES = 15 };

typedef enum {
    FORM_PLAIN = 0,
    FORM_NUMBER = 1,
    FORM_STRING = 3,
    FORM_STRING_PAIR = 4,
    FORM_BARE_TYPE = 5,
    FORM_TYPE = 6,
    FORM_RANGE = 7,
    FORM_RANGE_LIST = 8,
} AttributeForm;

enum { KEY_DEAD_ON_RETURN = 103, FIRST_NEW_KEY = 106 };

static const char *const new_keys[] = {"denormal_fpenv", "nooutline"};
static const char magic[] = "BC\xC0\xDE", wrapper_magic[] = "\xDE\xC0\x17\x0B";
enum { MAGIC_LENGTH = 4, WRAPPER_OFFSET = 8, WRAPPER_SIZE = 12, WRAPPER_LENGTH = 20 };

static size_t little_endian(const char *bytes) {
    size_t value = 0;
    for (int i = 4; i--;)
        value = (value << 8) | (unsigned char)bytes[i];
    return value;
}

/* Moves past the wrapper that Apple's targets have, and past the magic number. */
static bool find_stream(const char **bytes, size_t *length) {
    if (*length >= WRAPPER_LENGTH && !memcmp(*bytes, wrapper_magic, MAGIC_LENGTH)) {
        size_t offset = little_endian(*bytes + WRAPPER_OFFSET);
        size_t size = little_endian(*bytes + WRAPPER_SIZE);
        if (offset > *length || size > *length - offset)
            return false;
        *bytes += offset;
        *length = size;
    }
    if (*length < MAGIC_LENGTH || memcmp(*bytes, magic, MAGIC_LENGTH) != 0)
        return false;
    *bytes += MAGIC_LENGTH;
    *length -= MAGIC_LENGTH;
    return true;
}

bool is_bitcode(const char *bytes, size_t length) {
    return length >= MAGIC_LENGTH &&
           (!memcmp(bytes, magic, MAGIC_LENGTH) || !memcmp(bytes, wrapper_magic, MAGIC_LENGTH));
}

/* The first record spells the producer: LLVM23.1.3. */
static RecordFate read_producer(void *release, Arena *arena, BitRecord *record) {
    Text name = text_new(arena);
    for (size_t i = 0; i < record->operands.count; i++)
        text_append_char(&name, (char)record->operands.items[i]);
    if (record->block == BLOCK_IDENTIFICATION && string_starts_with(name.data, "LLVM"))
        *(unsigned *)release = (unsigned)strtoul(name.data + strlen("LLVM"), NULL, 10);
    return RECORD_STOP;
}

unsigned bitcode_release(const char *bytes, size_t length) {
    unsigned release = 0;
    Text unwanted = text_new(arena_create());
    if (find_stream(&bytes, &length))
        bitstream_filter(bytes, length, read_producer, &release, &unwanted);
    arena_destroy(unwanted.arena);
    return release;
}

/* --- Attributes --- */

static size_t string_length(const uint64_t *at, size_t left) {
    size_t length = 0;
    while (length < left && at[length])
        length++;
    return length + 1;
}

/* Of the attribute that starts here, in operands. More than `left` if that cannot be told. */
static size_t attribute_length(const uint64_t *at, size_t left) {
    if (left < 2)
        return 2;
    size_t key = 1 + string_length(at + 1, left - 1);
    switch (at[0]) {
    case FORM_PLAIN:
    case FORM_BARE_TYPE: return 2;
    case FORM_NUMBER:
    case FORM_TYPE: return 3;
    case FORM_STRING: return key;
    case FORM_STRING_PAIR: return key < left ? key + string_length(at + key, left - key) : left + 1;
    default: return left + 1; /* ranges come after all but the strings, so nothing new follows */
    }
}

static void push_string(Arena *arena, OperandVec *operands, const char *string) {
    for (size_t i = 0; i <= strlen(string); i++)
        vec_push(arena, operands, (unsigned char)string[i]);
}

/* As the text gives it, so that both forms of a module read alike. */
static const char *denormal_modes(Arena *arena, uint64_t value) {
    static const char *const modes[] = {"ieee", "preservesign", "positivezero", "dynamic"};
    return value == (value & 3) * 0x55 ? modes[value & 3] : arena_printf(arena, "%" PRIu64, value);
}

static void push_as_string(Arena *arena, OperandVec *operands, const uint64_t *attribute) {
    uint64_t key = attribute[1];
    vec_push(arena, operands, attribute[0] == FORM_NUMBER ? FORM_STRING_PAIR : FORM_STRING);
    push_string(arena, operands,
                key == KEY_DEAD_ON_RETURN ? "dead_on_return"
                : key - FIRST_NEW_KEY < COUNT(new_keys)
                    ? new_keys[key - FIRST_NEW_KEY]
                    : arena_printf(arena, "kind.%" PRIu64, key));
    if (attribute[0] == FORM_NUMBER)
        push_string(arena, operands,
                    key == FIRST_NEW_KEY ? denormal_modes(arena, attribute[2])
                                         : arena_printf(arena, "%" PRIu64, attribute[2]));
}

/* A group is its id, its parameter's index, and attributes. */
static void downgrade_group(Arena *arena, OperandVec *group) {
    OperandVec rewritten = {0};
    for (size_t i = 0, length; i < group->count; i += length) {
        const uint64_t *at = group->items + i;
        size_t left = group->count - i;
        length = i ? attribute_length(at, left) : 2;
        bool is_enumerated = i && length <= left && at[0] <= FORM_NUMBER;
        bool has_size = is_enumerated && at[0] == FORM_NUMBER && at[1] == KEY_DEAD_ON_RETURN;
        if (has_size && at[2] == UINT64_MAX) {
            vec_push(arena, &rewritten, FORM_PLAIN);
            vec_push(arena, &rewritten, KEY_DEAD_ON_RETURN);
        } else if (has_size || (is_enumerated && at[1] >= FIRST_NEW_KEY)) {
            push_as_string(arena, &rewritten, at);
        } else {
            for (size_t j = 0; j < length && j < left; j++)
                vec_push(arena, &rewritten, at[j]);
        }
    }
    *group = rewritten;
}

/* A subprogram may now retain static variables, for which our LLVM would drop all source lines. */
static void downgrade_node(uint64_t code, OperandVec *operands) {
    size_t known = code == METADATA_COMPILE_UNIT ? COMPILE_UNIT_OPERANDS
                   : code == METADATA_BASIC_TYPE ? BASIC_TYPE_OPERANDS
                                                 : operands->count;
    if (operands->count > known)
        operands->count = known;
    if (code == METADATA_SUBPROGRAM && operands->count > SUBPROGRAM_RETAINED_NODES)
        operands->items[SUBPROGRAM_RETAINED_NODES] = 0;
}

/* Offsets only speed reading up, and would now be wrong. */
static bool holds_offsets(const BitRecord *record) {
    switch (record->block) {
    case BLOCK_MODULE: return record->code == MODULE_SYMBOLS_OFFSET;
    case BLOCK_VALUE_SYMBOLS: return record->code == VALUE_SYMBOL_FUNCTION_OFFSET;
    case BLOCK_METADATA:
        return record->code == METADATA_INDEX_OFFSET || record->code == METADATA_INDEX;
    default: return false;
    }
}

static RecordFate downgrade_record(void *context, Arena *arena, BitRecord *record) {
    (void)context;
    OperandVec *operands = &record->operands;
    if (record->block == BLOCK_ATTRIBUTE_GROUPS)
        downgrade_group(arena, operands);
    if (record->block == BLOCK_METADATA)
        downgrade_node(record->code, operands);
    return holds_offsets(record) ? RECORD_DROP : RECORD_KEEP;
}

bool downgrade_bitcode(const char *bytes, size_t length, Text *out) {
    text_append(out, magic);
    return find_stream(&bytes, &length) &&
           bitstream_filter(bytes, length, downgrade_record, NULL, out);
}
