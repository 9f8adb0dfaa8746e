/* The names that mention what clang numbers only as it first mangles it (tree/cxx.h). Each function
 * counts its own nameless types. One outside any function takes the count of all that have a
 * number. */
#include "lower/cxx.h"
#include "lower/types/mangle.h"

#include <string.h>

static unsigned *counter_of(ModuleLowering *ml, const void *key, bool *is_new) {
    unsigned *counter = map_get_pointer(&ml->type_numbers, key);
    *is_new = !counter;
    if (!counter) {
        counter = ARENA_NEW(ml->arena, unsigned);
        map_put_pointer(ml->arena, &ml->type_numbers, key, counter);
    }
    return counter;
}

static unsigned number_of(ModuleLowering *ml, const RecordDecl *record) {
    bool is_new;
    unsigned *number = counter_of(ml, record, &is_new);
    if (!is_new)
        return *number;
    *number = (*counter_of(ml, ml, &is_new))++;
    if (record->owner.function)
        *number = (*counter_of(ml, record->owner.function, &is_new))++;
    return *number;
}

const char *cxx_numbered_name(ModuleLowering *ml, const char *name, const Unnumbered *unnumbered) {
    if (!unnumbered->types.count && !unnumbered->blocks.count)
        return name;
    Text text = text_new(ml->arena);
    for (size_t types = 0, blocks = 0; *name;) {
        if (types < unnumbered->types.count && unnumbered_type_length(name)) {
            const char *word =
                arena_printf(ml->arena, "$_%u", number_of(ml, unnumbered->types.items[types++]));
            text_printf(&text, "%zu%s", strlen(word), word);
            name += unnumbered_type_length(name);
        } else if (blocks < unnumbered->blocks.count && unnumbered_block_length(name)) {
            unsigned number = block_mangling_number(ml, unnumbered->blocks.items[blocks++]);
            text_append(&text, number > 1 ? arena_printf(ml->arena, "EUb%u_", number - 2) : "EUb_");
            name += unnumbered_block_length(name);
        } else {
            text_append_char(&text, *name++);
        }
    }
    return text.data;
}

const char *cxx_symbol(ModuleLowering *ml, const FunctionDecl *function) {
    return cxx_numbered_name(ml, function->symbol, &function->unnumbered);
}

const char *cxx_class_name(ModuleLowering *ml, const RecordDecl *record) {
    if (!record->cxx->mangled_name)
        refuse(ml, NO_LOC, "the mangled name of '%s'", record->cxx->full_name);
    return cxx_numbered_name(ml, record->cxx->mangled_name, &record->cxx->unnumbered);
}
