#include "fuzz/layout.h"

#include <string.h>

enum { INDENT = 2 };

void layout_indent(const char *source, Text *out) {
    int depth = 0;
    while (*(source += strspn(source, " \t\n"))) {
        size_t length = strcspn(source, "\n");
        int level = depth - (*source == '}');
        text_printf(out, "%*s%.*s\n", level > 0 ? level * INDENT : 0, "", (int)length, source);
        for (; length; length--, source++)
            depth += (*source == '{') - (*source == '}');
    }
}
