/* An optimiser may change the form of a variable that no other file can name. It may drop what
 * nothing reads, split `s` into `s.0`, `s.1` and so on, narrow a number to a flag, or make it a
 * constant. The pieces keep their order, but their numbers say nothing of their offsets. So all
 * that can be paired is the variable as a whole. */
#include "execute/statics.h"

#include "execute/program/variable.h"
#include "execute/trial.h"

#include <string.h>

static bool is_variable(const Symbol *symbol) {
    return symbol && !symbol->is_function && !symbol->is_constant && !symbol->class &&
           !LLVMIsDeclaration(symbol->value);
}

/* Without a last `.N`; or NULL if there is none. */
static const char *unnumbered(Arena *arena, const char *name) {
    const char *dot = strrchr(name, '.');
    bool is_numbered = dot && dot > name && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")];
    return is_numbered ? arena_strndup(arena, name, dot - name) : NULL;
}

/* A front end also numbers names that clash, so an unoptimised module says which are whole. */
static const char *whole_name(const Statics *statics, size_t side, const char *name) {
    const Program *other = statics->programs[!side];
    while (statics->programs[side]->is_optimized &&
           (other->is_optimized || !map_get(&other->symbols_by_name, name))) {
        const char *shorter = unnumbered(statics->arena, name);
        if (!shorter)
            break;
        name = shorter;
    }
    return name;
}

bool static_is_flag(const Symbol *part) {
    return ir_type_is_truth(LLVMGlobalGetValueType(part->value));
}

static bool have_same_scalars(const Statics *statics, Symbol *const parts[2]) {
    bool same = parts[0]->size == parts[1]->size;
    for (size_t side = 0; side < 2; side++)
        same &= !statics->programs[side]->is_optimized || !static_is_flag(parts[side]);
    for (uint64_t offset = 0; same && offset < parts[0]->size;) {
        Scalar a = variable_scalar_at(statics->programs[0], parts[0], offset),
               b = variable_scalar_at(statics->programs[1], parts[1], offset);
        same = a.size == b.size && a.is_padding == b.is_padding &&
               (a.kind == SHAPE_FLOAT) == (b.kind == SHAPE_FLOAT);
        offset += a.size;
    }
    return same;
}

static bool is_alike(const Statics *statics, const Static *variable) {
    for (size_t side = 0; side < 2; side++)
        if (variable->parts[side].count != 1 ||
            !string_equal(variable->parts[side].items[0]->name, variable->name))
            return false;
    return have_same_scalars(
        statics, (Symbol *[]){variable->parts[0].items[0], variable->parts[1].items[0]});
}

Statics statics_pair(Arena *arena, Program *const programs[2]) {
    Statics statics = {arena, .programs = {programs[0], programs[1]}};
    Map by_name = {0};
    for (size_t side = 0; side < 2; side++)
        for (size_t page = 0; page < programs[side]->pages.count; page++) {
            Symbol *part = programs[side]->pages.items[page];
            if (!is_variable(part) || statics_find(&statics, part))
                continue;
            const char *name = whole_name(&statics, side, part->name);
            Static *variable = map_get(&by_name, name);
            if (!variable) {
                map_put(arena, &by_name, name, variable = ARENA_BOX(arena, Static, .name = name));
                vec_push(arena, &statics.list, variable);
            }
            vec_push(arena, &variable->parts[side], part);
            map_put_pointer(arena, &statics.by_part, part, variable);
        }
    for (size_t i = 0; i < statics.list.count; i++)
        statics.list.items[i]->is_alike = is_alike(&statics, statics.list.items[i]);
    return statics;
}

Static *statics_find(const Statics *statics, const Symbol *part) {
    return map_get_pointer(&statics->by_part, part);
}

/* NULL unless the adversary can call it on both sides, at any time. */
static Symbol *common_entry(const Statics *statics, const Symbol *function) {
    for (size_t side = 0; side < 2; side++) {
        const Symbol *own = program_counterpart(statics->programs[side], function);
        if (!own || !is_entry(statics->programs[side], own) || own->starts_up)
            return NULL;
    }
    return program_counterpart(statics->programs[0], function);
}

/* Goes up from an instruction to its function, and from anything else to all that refers to it. */
static void add_entries(Statics *statics, size_t side, LLVMValueRef user, Map *seen,
                        SymbolVec *entries) {
    VEC(LLVMValueRef) pending = {0};
    vec_push(statics->arena, &pending, user);
    while (pending.count) {
        LLVMValueRef value = pending.items[--pending.count];
        value = LLVMIsAInstruction(value) ? function_of(value) : value;
        const Symbol *symbol = map_get_pointer(&statics->programs[side]->symbols, value);
        Symbol *entry = symbol && symbol->is_function ? common_entry(statics, symbol) : NULL;
        const void *mark = entry ? (const void *)entry : value;
        if (map_get_pointer(seen, mark))
            continue;
        map_put_pointer(statics->arena, seen, mark, mark);
        if (entry)
            vec_push(statics->arena, entries, entry);
        for (LLVMUseRef use = entry ? NULL : LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
            vec_push(statics->arena, &pending, LLVMGetUser(use));
    }
}

const SymbolVec *statics_readers(Statics *statics, Static *variable) {
    Map seen = {0};
    for (size_t side = 0; !variable->has_readers && side < 2; side++)
        for (size_t i = 0; i < variable->parts[side].count; i++) {
            const ReadingVec *readings =
                variable_readings(statics->programs[side], variable->parts[side].items[i]);
            for (size_t j = 0; j < readings->count; j++)
                add_entries(statics, side, readings->items[j].user, &seen, &variable->readers);
        }
    variable->has_readers = true;
    return &variable->readers;
}

const char *static_place_name(Arena *arena, const Symbol *part, uint64_t offset, uint64_t size) {
    return size < part->size
               ? arena_printf(arena, "%s at offset %llu", part->name, (unsigned long long)offset)
               : part->name;
}

/* An address is known only by the name that other files have for it. */
static const char *first_value_text(Arena *arena, const Program *program, const Byte *bytes,
                                    Scalar scalar) {
    if (scalar.kind == SHAPE_FLOAT)
        return float_text(arena, bytes, scalar.size);
    size_t size = scalar.size < sizeof(uint64_t) ? scalar.size : sizeof(uint64_t);
    uint64_t word = bytes_read(bytes, size), page = (word - program->first_address) >> PAGE_BITS;
    if (size != program->pointer_size || page >= program->pages.count)
        return arena_printf(arena, "%lld", (long long)sign_extended(word, size * 8));
    const Symbol *target = program->pages.items[page];
    return symbol_is_local(target->value)
               ? "a pointer to the program's own memory"
               : arena_printf(arena, "&%s + %llu", target->name,
                              (unsigned long long)(word - target->address));
}

bool statics_start_apart(Statics *statics, size_t side, Symbol *part, const char *lines[2]) {
    Symbol *parts[2] = {part, part};
    parts[!side] = map_get(&statics->programs[!side]->symbols_by_name, part->name);
    if (!parts[!side] || parts[!side]->is_function || !have_same_scalars(statics, parts))
        return false;
    const Byte *contents[] = {symbol_initial_value(statics->programs[0], parts[0]),
                              symbol_initial_value(statics->programs[1], parts[1])};
    for (uint64_t offset = 0; contents[0] && contents[1] && offset < part->size;) {
        Scalar scalar = variable_scalar_at(statics->programs[side], part, offset);
        const Byte *bytes[] = {contents[0] + offset, contents[1] + offset};
        bool may_differ = memcmp(bytes[0], bytes[1], scalar.size * sizeof(Byte)) != 0;
        for (size_t each = 0; may_differ && each < 2; each++) {
            may_differ =
                bytes_are_defined(bytes[each], scalar.size) &&
                variable_may_be_read(statics->programs[each], parts[each], offset, scalar.size);
            lines[each] = arena_printf(
                statics->arena, "%s starts as %s",
                static_place_name(statics->arena, part, offset, scalar.size),
                first_value_text(statics->arena, statics->programs[each], bytes[each], scalar));
        }
        if (may_differ && !string_equal(lines[0], lines[1]))
            return true;
        offset += scalar.size;
    }
    return false;
}
