/* A function has changed if its own text has, or the text of something that it relies on: the
 * attributes of a callee, the value of a constant, the body of a block's helper. So each symbol
 * whose outline differs taints its users, through constants and initialisers but not through
 * functions. Each use is followed once. */
#include "compare/unchanged.h"

#include "ir/instruction.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
    Arena *arena;
    Map tainted;
    VEC(LLVMValueRef) pending;
} Taint;

/* Every function's debug information leads to all of the file's, which would be spelled out for
 * each of them. */
ModuleOutline unchanged_outline(Arena *arena, LLVMModuleRef module) {
    if (!LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu"))
        return outline_exact(arena, module);
    LLVMModuleRef plain = LLVMCloneModule(module);
    LLVMStripModuleDebugInfo(plain);
    ModuleOutline outline = outline_exact(arena, plain);
    LLVMDisposeModule(plain);
    return outline;
}

static bool have_same_heading(const Outline *a, const Outline *b) {
    return a && b && string_equal(a->lines.items[0].key, b->lines.items[0].key);
}

/* An outline numbers the generated functions that it refers to, so their names are compared too. */
static bool are_same(const Outline *a, const Outline *b) {
    bool same = a && b && a->lines.count == b->lines.count;
    for (size_t i = 0; same && i < a->lines.count; i++)
        same = string_equal(a->lines.items[i].key, b->lines.items[i].key);
    for (Role role = ROLE_BLOCK; same && role < ROLE_COUNT; role++) {
        same = a->generated[role].count == b->generated[role].count;
        for (size_t i = 0; same && i < a->generated[role].count; i++)
            same = string_equal(a->generated[role].items[i], b->generated[role].items[i]);
    }
    return same;
}

static void taint_users(Taint *taint, LLVMValueRef symbol) {
    vec_push(taint->arena, &taint->pending, symbol);
    while (taint->pending.count) {
        LLVMValueRef used = taint->pending.items[--taint->pending.count];
        for (LLVMUseRef use = LLVMGetFirstUse(used); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            user = LLVMIsAInstruction(user) ? function_of(user) : user;
            if (map_get_pointer(&taint->tainted, user))
                continue;
            map_put_pointer(taint->arena, &taint->tainted, user, user);
            if (!LLVMIsAFunction(user))
                vec_push(taint->arena, &taint->pending, user);
        }
    }
}

Map unchanged_functions(Arena *arena, const ModuleOutline *before, const ModuleOutline *after,
                        LLVMModuleRef module) {
    Taint taint = {.arena = arena};
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global)) {
        /* Private data has no outline: it is spelled out where it is used. */
        const Outline *now = map_get(&after->by_name, value_name(global));
        if (now && !are_same(map_get(&before->by_name, now->name), now))
            taint_users(&taint, global);
    }
    VEC(LLVMValueRef) same_text = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        const Outline *then = map_get(&before->by_name, value_name(function));
        const Outline *now = map_get(&after->by_name, value_name(function));
        if (are_same(then, now))
            vec_push(arena, &same_text, function);
        else if (!have_same_heading(then, now) || now->role != ROLE_NONE)
            taint_users(&taint, function);
    }
    Map names = {0};
    for (size_t i = 0; i < same_text.count; i++) {
        LLVMValueRef function = same_text.items[i];
        if (!LLVMIsDeclaration(function) && !map_get_pointer(&taint.tainted, function))
            map_put(arena, &names, value_name(function), arena);
    }
    return names;
}
