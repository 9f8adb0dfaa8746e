/* The buffer that __builtin_os_log_format fills: a summary byte and a count, then for each item a
 * descriptor byte, a size byte and its data. The format string decides the items. */
#ifndef TREE_OS_LOG_H
#define TREE_OS_LOG_H

#include "tree/forward.h"

enum { OS_LOG_MOST_ITEMS = UINT8_MAX };

typedef struct {
    const Expr *value; /* NULL if the data is `constant` */
    uint64_t constant;
    uint8_t descriptor, size;
} OsLogItem;

typedef struct {
    uint8_t summary;
    size_t count;
    OsLogItem items[OS_LOG_MOST_ITEMS];
    uint64_t size; /* of the whole buffer */
} OsLogLayout;

/* `format` is the position of the format among the call's arguments. Returns false for a format
 * that is malformed or lacks arguments. */
bool os_log_layout(const Expr *call, size_t format, OsLogLayout *layout);

#endif
