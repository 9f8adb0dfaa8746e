/* Finds each function's counterpart in the reference, and brings the two to the same shape.
 *
 * A function that calls a callee less often than its counterpart does has had it inlined. The calls
 * are then inlined in a copy of the reference too, by LLVM's always-inliner, until the two agree.
 */
#include "verify/reference/reference.h"

#include "ir/contents.h"
#include "ir/module.h"
#include "support/text.h"
#include "tree/outline.h"
#include "tree/unit.h"
#include "verify/bind/call_list.h"

#include <string.h>

enum {
    MAX_INLINING_DEPTH = 16,
    MAX_GROWTH = 64, /* times the subject's size, and then some */
    BASE_SIZE = 4096,
    BLOCK_REACH = 32,
};

static const char block_suffix[] = "_block_invoke";

typedef VEC(LLVMValueRef) Functions;

/* The functions of the blocks in one owner, which compilers number in different ways. */
static Functions *siblings_of(Arena *arena, Map *families, LLVMValueRef function) {
    const char *name = value_name(function), *end = strstr(name, block_suffix);
    if (!end || LLVMIsDeclaration(function))
        return NULL;
    if (!map_get_bytes(families, name, end - name + 1))
        map_put_bytes(arena, families, name, end - name + 1, ARENA_NEW(arena, Functions));
    return map_get_bytes(families, name, end - name + 1);
}

static Map list_families(Arena *arena, LLVMModuleRef module) {
    Map families = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        Functions *siblings = siblings_of(arena, &families, function);
        if (siblings)
            vec_push(arena, siblings, function);
    }
    return families;
}

/* Looks through a variable that is given only one value, and through its retain. */
static LLVMValueRef sole_value(LLVMValueRef value) {
    for (unsigned depth = 0; depth < MAX_INLINING_DEPTH; depth++) {
        value = strip_pointer_casts(value);
        LLVMValueRef variable =
            LLVMIsALoadInst(value) ? LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) : NULL;
        LocalUses uses = variable ? local_uses(variable) : (LocalUses){0};
        OperationKind kind = operation_of(value).kind;
        if (uses.store_count == 1 &&
            !(uses.kinds & (LOCAL_ESCAPES | LOCAL_IN_PIECES | LOCAL_MANAGED)))
            value = uses.stored;
        else if (kind == OP_RETAIN || kind == OP_RETAIN_BLOCK)
            value = LLVMGetOperand(value, 0);
        else
            break;
    }
    return value;
}

static LLVMValueRef stored_function(LLVMValueRef field) {
    for (LLVMUseRef use = LLVMIsAGetElementPtrInst(field) ? LLVMGetFirstUse(field) : NULL; use;
         use = LLVMGetNextUse(use))
        if (LLVMIsAStoreInst(LLVMGetUser(use)))
            return constant_function(LLVMGetOperand(LLVMGetUser(use), 0));
    return NULL;
}

/* The function that a call can be seen to reach, even through a variable or a block literal. */
static LLVMValueRef known_callee(LLVMValueRef call) {
    LLVMValueRef callee = sole_value(LLVMGetCalledValue(call));
    if (!LLVMIsALoadInst(callee))
        return LLVMIsAFunction(callee);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module_of(call));
    Displaced field = pointer_displacement(layout, LLVMGetOperand(callee, 0));
    field.base = sole_value(field.base);
    if (!LLVMIsAAllocaInst(field.base))
        return LLVMIsAGlobalVariable(field.base) && LLVMIsGlobalConstant(field.base)
                   ? constant_function(constant_at(layout, field))
                   : NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(field.base); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef stored = stored_function(LLVMGetUser(use));
        if (stored && strstr(value_name(stored), block_suffix) &&
            pointer_displacement(layout, LLVMGetUser(use)).offset == field.offset)
            return stored;
    }
    return NULL;
}

/* The calls of one that the other does not make, but for those that may be inlined. */
static size_t count_unshared_calls(LLVMValueRef one, LLVMValueRef other) {
    Arena *arena = arena_create();
    Map others = list_calls(arena, other);
    size_t count = 0;
    for (LLVMValueRef call = first_instruction(one); call; call = next_instruction(call)) {
        Operation operation = operation_of(call);
        LLVMValueRef callee = operation.kind ? known_callee(call) : NULL;
        count += call_may_free(call, &operation) && (!callee || LLVMIsDeclaration(callee)) &&
                 !map_get(&others, called_name(arena, call));
    }
    arena_destroy(arena);
    return count;
}

static bool has_inlinable_call(LLVMValueRef function) {
    for (LLVMValueRef call = first_instruction(function); call; call = next_instruction(call)) {
        LLVMValueRef callee = ir_is_call(call) ? known_callee(call) : NULL;
        if (callee && !LLVMIsDeclaration(callee))
            return true;
    }
    return false;
}

/* A call that only the block makes may come from something that it has inlined. */
static size_t distance_between(LLVMValueRef block, LLVMValueRef other) {
    enum { UNEXPLAINED = 64, EXPLAINED = 2 };
    return UNEXPLAINED * count_unshared_calls(other, block) +
           (has_inlinable_call(other) ? EXPLAINED : UNEXPLAINED) *
               count_unshared_calls(block, other) +
           !string_equal(value_name(other), value_name(block));
}

/* The one in the same place, unless an optimiser has dropped some; then the most alike. */
static LLVMValueRef find_block(LLVMValueRef block, size_t position, const Functions *own,
                               const Functions *others) {
    if (own->count == others->count)
        return others->items[position];
    LLVMValueRef best = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = position; i < others->count && i < position + BLOCK_REACH; i++) {
        size_t distance = distance_between(block, others->items[i]);
        best = distance < least ? others->items[i] : best;
        least = distance < least ? distance : least;
    }
    return best;
}

static void pair_functions(ReferenceModule *reference, const VerifyRequest *request) {
    Arena *arena = reference->arena;
    Map own = list_families(arena, request->module),
        others = list_families(arena, request->reference), positions = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(request->module); function;
         function = LLVMGetNextFunction(function)) {
        LLVMValueRef other = LLVMGetNamedFunction(request->reference, value_name(function));
        const Functions *siblings = request->reference_kind == REFERENCE_SPECIFICATION
                                        ? siblings_of(arena, &own, function)
                                        : NULL;
        if (siblings) {
            size_t position = (size_t)map_get_pointer(&positions, siblings);
            map_put_pointer(arena, &positions, siblings, (void *)(position + 1));
            other = find_block(function, position, siblings, siblings_of(arena, &others, function));
        }
        if (other && !LLVMIsDeclaration(other) && !LLVMIsDeclaration(function))
            map_put_pointer(arena, &reference->counterparts, function,
                            arena_strdup(arena, value_name(other)));
    }
}

LLVMValueRef reference_function(const ReferenceModule *reference, LLVMValueRef function) {
    const char *name = map_get_pointer(&reference->counterparts, function);
    return name ? LLVMGetNamedFunction(reference->module, name) : NULL;
}

static size_t size_of(LLVMValueRef function) {
    size_t size = 0;
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at))
        size++;
    return size;
}

/* Whether one of the indirect calls can be seen to reach a function of that name. */
static bool reaches(const CallList *calls, LLVMValueRef callee) {
    for (size_t i = 0; calls && i < calls->count; i++) {
        LLVMValueRef reached = known_callee(calls->items[i]);
        if (reached && string_equal(value_name(reached), value_name(callee)))
            return true;
    }
    return false;
}

/* An optimiser always sees where it leads, however many other calls it has copied. */
static bool calls_through_constant(LLVMValueRef call) {
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetCalledValue(call));
    return load && LLVMIsAConstant(LLVMGetOperand(load, 0));
}

/* Returns how many calls of the counterpart are to be inlined, and marks them if asked. */
static size_t find_inlined_calls(LLVMValueRef function, LLVMValueRef counterpart, bool marks) {
    Arena *arena = arena_create();
    Map own = list_calls(arena, function), others = list_calls(arena, counterpart);
    size_t count = 0, room = BASE_SIZE + MAX_GROWTH * size_of(function),
           size = size_of(counterpart);
    for (LLVMValueRef call = first_instruction(counterpart); call && size < room;
         call = next_instruction(call)) {
        LLVMValueRef callee = ir_is_call(call) ? known_callee(call) : NULL;
        if (!callee || LLVMIsDeclaration(callee) || callee == counterpart ||
            LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call))
            continue;
        const char *name = called_name(arena, call);
        const CallList *kept = map_get(&own, name), *made = map_get(&others, name);
        if (!made || (kept && kept->count >= made->count && !calls_through_constant(call)) ||
            (!called_function(call) && reaches(kept, callee)))
            continue;
        count++;
        size += size_of(callee);
        /* An indirect call is first made direct, as it may have stayed a call. The inliner does not
         * look through an alias either. */
        if (marks && called_function(call))
            call_add_attribute(call, "alwaysinline");
        if (marks)
            LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, callee);
    }
    arena_destroy(arena);
    return count;
}

static size_t find_all_inlined_calls(const ReferenceModule *reference, const VerifyRequest *request,
                                     bool marks) {
    size_t count = 0;
    for (LLVMValueRef function = LLVMGetFirstFunction(request->module); function;
         function = LLVMGetNextFunction(function)) {
        LLVMValueRef counterpart = reference_function(reference, function);
        if (counterpart &&
            !(request->unchanged && map_get(request->unchanged, value_name(function))))
            count += find_inlined_calls(function, counterpart, marks);
    }
    return count;
}

static void inline_callees(ReferenceModule *reference, const VerifyRequest *request) {
    reference->module = LLVMCloneModule(reference->module);
    reference->has_inlined = true;
    module_forget_always_inline(reference->module);
    for (unsigned depth = 0;
         depth < MAX_INLINING_DEPTH && find_all_inlined_calls(reference, request, true); depth++) {
        module_run_pass(reference->module, "always-inline");
    }
    /* The iterators and references of inlined C++ would make every path's state another. */
    if (request->unit && request->unit->outlines)
        module_run_pass(reference->module, "sroa");
}

static bool is_defined_in_source(Arena *arena, const TranslationUnit *unit, const char *symbol) {
    const OutlineVec *outlines = outlines_find(arena, unit->outlines, symbol);
    for (size_t i = 0; !unit->outlines && i < unit->definitions.count; i++) {
        const TopLevel *top = &unit->definitions.items[i];
        if (top->kind == TOP_FUNCTION && string_equal(top->function->symbol, symbol))
            return true;
    }
    return unit->outlines &&
           (outlines ? outlines->items[0]->is_defined : *symbol == '_' && symbol[1] == 'Z');
}

/* What the function has inlined, its counterpart must be able to. And a partial module may number
 * its closures otherwise. */
static bool is_comparable(const VerifyRequest *request, LLVMValueRef function,
                          LLVMValueRef counterpart) {
    Arena *arena = arena_create();
    Map own = list_calls(arena, function), others = list_calls(arena, counterpart);
    bool is = !strstr(value_name(function), "$_");
    for (LLVMValueRef call = first_instruction(counterpart); is && call;
         call = next_instruction(call)) {
        LLVMValueRef callee = ir_is_call(call) ? called_function(call) : NULL;
        const char *name = callee ? called_name(arena, call) : "";
        const CallList *kept = map_get(&own, name), *made = map_get(&others, name);
        if (callee && made && !(kept && kept->count >= made->count))
            is = !strstr(name, "$_") &&
                 !(LLVMIsDeclaration(callee) && is_defined_in_source(arena, request->unit, name));
    }
    arena_destroy(arena);
    return is;
}

static void drop_incomparable(ReferenceModule *reference, const VerifyRequest *request) {
    for (LLVMValueRef function = LLVMGetFirstFunction(request->module); function;
         function = LLVMGetNextFunction(function)) {
        LLVMValueRef counterpart = reference_function(reference, function);
        if (counterpart && !is_comparable(request, function, counterpart))
            map_put_pointer(reference->arena, &reference->counterparts, function, NULL);
    }
}

ReferenceModule reference_open(Arena *arena, const VerifyRequest *request) {
    ReferenceModule reference = {arena, .module = request->reference};
    if (!request->reference)
        return reference;
    pair_functions(&reference, request);
    if (find_all_inlined_calls(&reference, request, false) &&
        module_passes_plain_verifier(arena, &(IrModule){.ref = request->reference}))
        inline_callees(&reference, request);
    if (request->is_reference_partial)
        drop_incomparable(&reference, request);
    return reference;
}

void reference_close(ReferenceModule *reference) {
    if (reference->has_inlined)
        LLVMDisposeModule(reference->module);
}
