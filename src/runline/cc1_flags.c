#include "runline/cc1_flags.h"

void runline_add_header_flags(Arena *arena, const char *headers, StringVec *words) {
    strings_append(arena, words, (const char *[]){"-internal-isystem", headers, "-nostdsysteminc"},
                   3);
}
