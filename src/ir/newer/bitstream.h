/* LLVM's bitstream container: nested blocks of records, as its "Bitcode File Format" describes. */
#ifndef IR_NEWER_BITSTREAM_H
#define IR_NEWER_BITSTREAM_H

#include "support/text.h"

#include <stdint.h>

typedef VEC(uint64_t) OperandVec;

typedef struct {
    uint64_t block, code;
    OperandVec operands;
    const char *blob; /* or NULL */
    size_t blob_length;
} BitRecord;

typedef enum { RECORD_KEEP, RECORD_DROP, RECORD_STOP } RecordFate;

/* It may change the record. */
typedef RecordFate RecordVisitor(void *context, Arena *arena, BitRecord *record);

/* Shows the visitor each record of a stream, which starts after its magic number, and appends a
 * stream of the records that are kept. That one has other abbreviations, so nothing stays at its
 * offset. Returns false if the stream is damaged. */
bool bitstream_filter(const char *bytes, size_t length, RecordVisitor *visit, void *context,
                      Text *out);

#endif
