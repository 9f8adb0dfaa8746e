#include "verify/bind/call_list.h"

#include "ir/operation.h"
#include "support/text.h"
#include "verify/source/symbol.h"

#include <string.h>

const char *called_name(Arena *arena, LLVMValueRef call) {
    Operation operation = operation_of(call);
    const char *name = operation.kind == OP_MESSAGE ? operation.selector : operation.callee;
    if (!name)
        return "";
    if (string_equal(name, "alloc init"))
        return "init";
    MethodName direct;
    return strchr(name, ' ') && method_name_parse(arena, name, &direct) ? direct.selector
                                                                        : plain_symbol(name);
}

Map list_calls(Arena *arena, LLVMValueRef function) {
    Map lists = {0};
    for (LLVMValueRef call = first_instruction(function); call; call = next_instruction(call)) {
        OperationKind kind = operation_of(call).kind;
        if (kind != OP_CALL && kind != OP_MESSAGE)
            continue;
        const char *name = called_name(arena, call);
        if (!map_get(&lists, name))
            map_put(arena, &lists, name, ARENA_NEW(arena, CallList));
        CallList *list = map_get(&lists, name);
        vec_push(arena, list, call);
    }
    return lists;
}
