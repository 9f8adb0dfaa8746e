/* The symbols that name a lambda which is private to the unit. Clang numbers those as it first
 * mangles them, so the number is known only now. The tree has UNNUMBERED_CLOSURE in its place. */
#include "lower/cxx.h"

#include <string.h>

const char *cxx_numbered_name(ModuleLowering *ml, const char *name, const ClosureName *closure) {
    const char *place = closure ? strstr(name, UNNUMBERED_CLOSURE) : NULL;
    if (!place)
        return name;
    const unsigned *number = map_get_pointer(&ml->closure_numbers, closure);
    if (!number) {
        const void *scope = closure->scope ? (const void *)closure->scope : ml;
        unsigned *count = map_get_pointer(&ml->closure_numbers, scope);
        if (!count) {
            count = ARENA_NEW(ml->arena, unsigned);
            map_put_pointer(ml->arena, &ml->closure_numbers, scope, count);
        }
        if (!closure->is_placed)
            refuse(ml, NO_LOC, "the name of a lambda that is not lowered");
        number = ARENA_BOX(ml->arena, unsigned, (*count)++);
        map_put_pointer(ml->arena, &ml->closure_numbers, closure, number);
    }
    const char *word = arena_printf(ml->arena, "$_%u", *number);
    return arena_printf(ml->arena, "%.*s%zu%s%s", (int)(place - name), name, strlen(word), word,
                        place + strlen(UNNUMBERED_CLOSURE));
}

const char *cxx_symbol(ModuleLowering *ml, const FunctionDecl *function) {
    return cxx_numbered_name(ml, function->symbol, function->closure_name);
}
