/* An alloca or a global is bound to the source's variables of its name and size, if they agree. */
#include "verify/bind/bind.h"

#include <ctype.h>
#include <string.h>

static bool is_as_declared(const VarDecl *variable) {
    return !variable->is_pseudo_strong && !variable->is_escaping_byref;
}

static void index_as(Binder *binder, const char *name, VarDecl *variable) {
    VarVec *named = map_get(&binder->variables, name);
    if (!named) {
        named = ARENA_NEW(binder->arena, VarVec);
        map_put(binder->arena, &binder->variables, name, named);
    }
    for (size_t i = 0; i < named->count; i++)
        if (named->items[i]->type == variable->type &&
            named->items[i]->storage == variable->storage &&
            is_as_declared(named->items[i]) == is_as_declared(variable))
            return;
    vec_push(binder->arena, named, variable);
}

/* A parameter's alloca is "x.addr". */
static void index_variables(Binder *binder) {
    for (size_t i = 0; i < binder->scope.count; i++)
        for (size_t j = 0; j < binder->scope.items[i]->variables.count; j++) {
            VarDecl *variable = binder->scope.items[i]->variables.items[j];
            index_as(binder, variable->name, variable);
            if (variable->storage == STORAGE_PARAMETER && *variable->name)
                index_as(binder, arena_printf(binder->arena, "%s.addr", variable->name), variable);
        }
}

/* LLVM makes a name unique with digits, which may follow digits of the name's own. */
static const Type *local_type(Binder *binder, const char *name, uint64_t size, bool is_static) {
    if (!binder->variables.count)
        index_variables(binder);
    const Type *type = NULL;
    for (size_t length = strlen(name); length; length--) {
        const VarVec *named = map_get_bytes(&binder->variables, name, length);
        for (size_t i = 0; named && i < named->count; i++) {
            const VarDecl *variable = named->items[i];
            if (variable->type->size != size || var_has_local_storage(variable) == is_static)
                continue;
            if (!is_as_declared(variable) || (type && type != variable->type))
                return NULL;
            type = variable->type;
        }
        if (!isdigit((unsigned char)name[length - 1]))
            break;
    }
    return type;
}

/* A static local is "f.x". */
const Type *bind_variable(Binder *binder, LLVMValueRef variable) {
    bool is_global = LLVMIsAGlobalVariable(variable);
    if (!is_global && !LLVMIsAAllocaInst(variable))
        return NULL;
    const char *name = value_name(variable);
    LLVMTypeRef type =
        is_global ? LLVMGlobalGetValueType(variable) : LLVMGetAllocatedType(variable);
    bool is_sized =
        LLVMTypeIsSized(type) && (is_global || LLVMIsAConstant(LLVMGetOperand(variable, 0)));
    uint64_t size =
        is_sized ? LLVMABISizeOfType(LLVMGetModuleDataLayout(module_of(binder->function)), type)
                 : 0;
    if (!is_global)
        return local_type(binder, name, size, false);
    const VarDecl *global = map_get(&binder->module->source.globals, plain_symbol(name));
    const char *dot = strrchr(name, '.');
    return global ? global->type : dot ? local_type(binder, dot + 1, size, true) : NULL;
}
