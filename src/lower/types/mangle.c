#include "lower/types/mangle.h"

#include "lower/block.h"
#include "lower/cxx.h"
#include "lower/objc.h"
#include "support/text.h"

#include <string.h>

/* Namesakes are numbered in the order in which they are first mangled. */
typedef struct Mangler {
    Map names;     /* RecordDecl or BlockDecl -> its name */
    Map namesakes; /* a local name -> how many have had it */
} Mangler;

static Mangler *mangler_of(ModuleLowering *ml) {
    if (!ml->mangler)
        ml->mangler = ARENA_NEW(ml->arena, Mangler);
    return ml->mangler;
}

static const char *with_length(ModuleLowering *ml, const char *name) {
    return arena_printf(ml->arena, "%zu%s", strlen(name), name);
}

static const char *function_encoding(ModuleLowering *ml, const FunctionDecl *function) {
    if (function->attributes.asm_label || function->symbol[0] == '?')
        refuse(ml, function->loc, "the mangled name of what is local to '%s'", function->name);
    if (string_starts_with(function->symbol, "_Z"))
        return cxx_symbol(ml, function) + strlen("_Z");
    return arena_printf(ml->arena, "%s%s", function->linkage == LINKAGE_INTERNAL ? "L" : "",
                        with_length(ml, function->name));
}

static const char *local_name(ModuleLowering *ml, Mangler *mangler, CodeOwner owner,
                              const char *name);

unsigned block_mangling_number(ModuleLowering *ml, const BlockDecl *block) {
    return block->mangling_number ? block->mangling_number : block_number_in_module(ml, block);
}

static const char *block_encoding(ModuleLowering *ml, Mangler *mangler, const BlockDecl *block) {
    const char *name = map_get_pointer(&mangler->names, block);
    if (name)
        return name;
    const char *scope = local_name(ml, mangler, block->owner, "Ub");
    unsigned number = block_mangling_number(ml, block) - 1;
    name = number ? arena_printf(ml->arena, "%s%u_", scope, number - 1)
                  : arena_printf(ml->arena, "%s_", scope);
    map_put_pointer(ml->arena, &mangler->names, block, name);
    return name;
}

static const char *local_name(ModuleLowering *ml, Mangler *mangler, CodeOwner owner,
                              const char *name) {
    const char *scope = owner.block      ? block_encoding(ml, mangler, owner.block)
                        : owner.method   ? with_length(ml, objc_method_name(ml, owner.method))
                        : owner.function ? function_encoding(ml, owner.function)
                                         : NULL;
    return scope ? arena_printf(ml->arena, "Z%sE%s", scope, name) : name;
}

static const char *discriminate(ModuleLowering *ml, Mangler *mangler, const char *name) {
    unsigned earlier = (unsigned)(uintptr_t)map_get(&mangler->namesakes, name);
    map_put(ml->arena, &mangler->namesakes, name, (void *)(uintptr_t)(earlier + 1));
    if (!earlier)
        return name;
    return arena_printf(ml->arena, earlier <= 10 ? "%s_%u" : "%s__%u_", name, earlier - 1);
}

static const char *type_name(ModuleLowering *ml, const char *tag, const char *typedef_name) {
    if (!tag && !typedef_name)
        refuse(ml, ml->loc, "alias information for a nameless type in C++");
    return with_length(ml, tag ? tag : typedef_name);
}

const char *mangle_enum(ModuleLowering *ml, const EnumDecl *enumeration) {
    if (enumeration->is_character)
        return enumeration->name;
    if (!enumeration->mangled_name)
        refuse(ml, ml->loc, "alias information for a C++ enum that is local or has no name");
    return arena_printf(ml->arena, "_ZTS%s", enumeration->mangled_name);
}

const char *mangle_static_local(ModuleLowering *ml, const VarDecl *variable) {
    Mangler *mangler = mangler_of(ml);
    const char *name = local_name(ml, mangler, variable->owner, with_length(ml, variable->name));
    return arena_printf(ml->arena, "_Z%s", discriminate(ml, mangler, name));
}

const char *mangle_record(ModuleLowering *ml, const RecordDecl *record) {
    Mangler *mangler = mangler_of(ml);
    const char *name = map_get_pointer(&mangler->names, record);
    if (name)
        return name;
    if (record->cxx && record->cxx->mangled_name)
        return arena_printf(ml->arena, "_ZTS%s", cxx_class_name(ml, record));
    if (record->has_compound_name)
        refuse(ml, ml->loc, "the mangled name of '%s'", record->cxx->full_name);
    const char *tag = type_name(ml, record->name, record->typedef_name);
    name = local_name(ml, mangler, record->owner, tag);
    name = arena_printf(ml->arena, "_ZTS%s", name == tag ? tag : discriminate(ml, mangler, name));
    map_put_pointer(ml->arena, &mangler->names, record, name);
    return name;
}
