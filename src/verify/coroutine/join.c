/* LLVM splits a coroutine into a ramp, which makes the frame, and parts that resume or destroy it.
 * None of them balances its counts alone. So the ramp of a copy gets this before its return:
 *
 *     while (!is_freed)
 *         if (is_resumable && chosen()) try { resume(frame); } catch (...) { is_resumable = false;
 * } else { destroy(frame) or cleanup(frame); break; }
 *
 * The parts are then inlined, and each field of the frame becomes an alloca. That needs one address
 * for each field, which only unoptimised code has.
 *
 * A coroutine that is not split yet only needs its suspensions to end in one of the two ways. */
#include "verify/coroutine/coroutine.h"

#include "ir/address.h"
#include "ir/contents.h"
#include "ir/module.h"
#include "ir/operation.h"
#include "support/text.h"
#include "support/vec.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

typedef enum { PART_RESUME, PART_DESTROY, PART_CLEANUP, PART_COUNT } Part;

static const char *const suffixes[PART_COUNT] = {".resume", ".destroy", ".cleanup"};

typedef VEC(LLVMValueRef) Values;

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMValueRef ramp;
    LLVMValueRef parts[PART_COUNT];
    LLVMValueRef handle, is_freed; /* allocas */
} Joiner;

static LLVMValueRef part_of(Arena *arena, LLVMValueRef ramp, Part part) {
    LLVMValueRef function = LLVMGetNamedFunction(
        module_of(ramp), arena_printf(arena, "%s%s", value_name(ramp), suffixes[part]));
    return function && !LLVMIsDeclaration(function) && LLVMCountParams(function) == 1 ? function
                                                                                      : NULL;
}

LLVMValueRef coroutine_of_part(Arena *arena, LLVMValueRef function) {
    const char *name = value_name(function);
    for (Part part = 0; part < PART_COUNT; part++)
        if (string_ends_with(name, suffixes[part]) && LLVMCountParams(function) == 1) {
            LLVMValueRef ramp = LLVMGetNamedFunction(
                module_of(function),
                arena_strndup(arena, name, strlen(name) - strlen(suffixes[part])));
            return ramp ? ramp : function;
        }
    return NULL;
}

static bool is_intrinsic(LLVMValueRef instruction, const char *name) {
    const char *callee = operation_of(instruction).callee;
    return callee && string_equal(callee, name);
}

bool function_has_coroutine_frame(Arena *arena, LLVMValueRef function) {
    bool has = coroutine_of_part(arena, function);
    for (LLVMValueRef at = first_instruction(function); at && !has; at = next_instruction(at)) {
        LLVMValueRef stored =
            LLVMIsAStoreInst(at) ? constant_function(LLVMGetOperand(at, 0)) : NULL;
        has = (stored && coroutine_of_part(arena, stored)) || is_intrinsic(at, "llvm.coro.begin");
    }
    return has;
}

/* A truth value that nothing is known of. Other code runs meanwhile. */
static LLVMValueRef build_choice(const Joiner *joiner) {
    static const char name[] = "__cxa_suspended";
    LLVMTypeRef type = LLVMFunctionType(LLVMInt1TypeInContext(joiner->context), NULL, 0, false);
    LLVMValueRef function = LLVMGetNamedFunction(joiner->module, name);
    LLVMValueRef call = LLVMBuildCall2(
        joiner->builder, type, function ? function : LLVMAddFunction(joiner->module, name, type),
        NULL, 0, "");
    call_add_attribute(call, "nounwind");
    return call;
}

static void replace_instruction(LLVMValueRef instruction, LLVMValueRef value) {
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

static void settle_suspensions(const Joiner *joiner) {
    for (LLVMValueRef at = first_instruction(joiner->ramp), next; at; at = next) {
        next = next_instruction(at);
        LLVMTypeRef type = LLVMTypeOf(at);
        LLVMPositionBuilderBefore(joiner->builder, at);
        if (is_intrinsic(at, "llvm.coro.suspend")) {
            LLVMValueRef is_destroyed = build_choice(joiner);
            bool is_final = !LLVMIsNull(LLVMGetOperand(at, 1));
            replace_instruction(at, is_final
                                        ? LLVMConstInt(type, 1, false)
                                        : LLVMBuildZExt(joiner->builder, is_destroyed, type, ""));
        } else if (is_intrinsic(at, "llvm.coro.end") && ir_type_is_truth(type)) {
            replace_instruction(at, LLVMConstNull(type));
        } else if (is_intrinsic(at, "llvm.coro.is_in_ramp")) {
            replace_instruction(at, LLVMConstAllOnes(type));
        }
    }
}

/* The ramp stores the address of the part that resumes at the start of the frame. */
static LLVMValueRef find_frame(const Joiner *joiner) {
    for (LLVMValueRef at = first_instruction(joiner->ramp); at; at = next_instruction(at))
        if (LLVMIsAStoreInst(at) &&
            constant_function(LLVMGetOperand(at, 0)) == joiner->parts[PART_RESUME])
            return LLVMIsAInstruction(strip_pointer_casts(LLVMGetOperand(at, 1)));
    return NULL;
}

static LLVMValueRef find_only_return(LLVMValueRef function) {
    LLVMValueRef found = NULL;
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at)) {
        if (LLVMIsAReturnInst(at) && found)
            return NULL;
        found = LLVMIsAReturnInst(at) ? at : found;
    }
    return found;
}

static LLVMValueRef build_alloca(const Joiner *joiner, LLVMTypeRef type, const char *name) {
    LLVMPositionBuilderBefore(joiner->builder, first_instruction(joiner->ramp));
    return LLVMBuildAlloca(joiner->builder, type, name);
}

static LLVMBasicBlockRef add_block(const Joiner *joiner, const char *name) {
    return LLVMAppendBasicBlockInContext(joiner->context, joiner->ramp, name);
}

/* Leaves the builder where the part has returned. `thrown` may be NULL. */
static void build_activation(const Joiner *joiner, Part part, LLVMBasicBlockRef thrown) {
    LLVMValueRef function = joiner->parts[part];
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    LLVMValueRef frame = LLVMBuildPointerCast(joiner->builder, joiner->handle,
                                              LLVMTypeOf(LLVMGetParam(function, 0)), "");
    LLVMBasicBlockRef next = thrown ? add_block(joiner, "suspended") : NULL;
    LLVMValueRef call =
        thrown ? LLVMBuildInvoke2(joiner->builder, type, function, &frame, 1, next, thrown, "")
               : LLVMBuildCall2(joiner->builder, type, function, &frame, 1, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    call_add_attribute(call, "alwaysinline");
    if (!thrown)
        call_add_attribute(call, "nounwind");
    if (next)
        LLVMPositionBuilderAtEnd(joiner->builder, next);
}

static LLVMBasicBlockRef build_handler(const Joiner *joiner, LLVMBasicBlockRef next) {
    LLVMTypeRef pointer = LLVMPointerTypeInContext(joiner->context, 0);
    LLVMTypeRef parts[] = {pointer, LLVMInt32TypeInContext(joiner->context)};
    LLVMBasicBlockRef block = add_block(joiner, "thrown");
    LLVMPositionBuilderAtEnd(joiner->builder, block);
    LLVMValueRef pad = LLVMBuildLandingPad(
        joiner->builder, LLVMStructTypeInContext(joiner->context, parts, COUNT(parts), false), NULL,
        1, "");
    LLVMAddClause(pad, LLVMConstNull(pointer));
    LLVMBuildBr(joiner->builder, next);
    return block;
}

static void build_loop(const Joiner *joiner, LLVMValueRef exit) {
    LLVMBuilderRef builder = joiner->builder;
    LLVMBasicBlockRef loop = add_block(joiner, "activation"), alive = add_block(joiner, "alive"),
                      resumable = add_block(joiner, "resumable"),
                      resumed = add_block(joiner, "resumed"), ended = add_block(joiner, "ended"),
                      done = add_block(joiner, "done");
    LLVMBasicBlockRef last = LLVMGetInstructionParent(exit);
    LLVMInstructionRemoveFromParent(exit);
    LLVMPositionBuilderAtEnd(builder, last);
    LLVMBuildBr(builder, loop);
    LLVMPositionBuilderAtEnd(builder, done);
    LLVMInsertIntoBuilder(builder, exit);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMTypeRef truth = LLVMInt1TypeInContext(joiner->context);
    LLVMBuildCondBr(builder, LLVMBuildLoad2(builder, truth, joiner->is_freed, ""), done, alive);
    LLVMPositionBuilderAtEnd(builder, alive);
    LLVMBuildCondBr(builder, build_choice(joiner), resumable, ended);
    LLVMPositionBuilderAtEnd(builder, resumable);
    LLVMValueRef next =
        LLVMBuildLoad2(builder, LLVMPointerTypeInContext(joiner->context, 0), joiner->handle, "");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, next, ""), ended, resumed);
    LLVMBasicBlockRef thrown =
        LLVMHasPersonalityFn(joiner->ramp) ? build_handler(joiner, ended) : NULL;
    LLVMPositionBuilderAtEnd(builder, resumed);
    build_activation(joiner, PART_RESUME, thrown);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, ended);
    for (Part part = PART_DESTROY; part < PART_COUNT && joiner->parts[part]; part++) {
        LLVMBasicBlockRef block = add_block(joiner, suffixes[part] + 1);
        bool is_last = part + 1 == PART_COUNT || !joiner->parts[part + 1];
        LLVMBasicBlockRef other = is_last ? block : add_block(joiner, "elided");
        LLVMBuildCondBr(builder, build_choice(joiner), block, other);
        LLVMPositionBuilderAtEnd(builder, block);
        build_activation(joiner, part, NULL);
        LLVMBuildBr(builder, done);
        LLVMPositionBuilderAtEnd(builder, other);
    }
}

static bool frees_frame(const Joiner *joiner, LLVMValueRef call) {
    const char *callee = operation_of(call).callee;
    return callee && (string_starts_with(callee, "_ZdlPv") || strstr(callee, "dlEPv")) &&
           LLVMGetOperand(call, 0) == joiner->handle;
}

/* NULL unless the instruction gives or uses the address of a field. */
static LLVMTypeRef type_of_field(const Joiner *joiner, LLVMValueRef user, int64_t *offset) {
    *offset = 0;
    if (LLVMIsALoadInst(user))
        return LLVMTypeOf(user);
    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == joiner->handle)
        return LLVMTypeOf(LLVMGetOperand(user, 0));
    GepStep step = {.layout = LLVMGetModuleDataLayout(joiner->module), .gep = user};
    Displaced field = pointer_displacement(step.layout, user);
    if (!LLVMIsAGetElementPtrInst(user) || field.base != joiner->handle)
        return NULL;
    *offset = field.offset;
    LLVMTypeRef type = NULL;
    while (gep_next_step(&step))
        type = step.type;
    return type;
}

typedef struct {
    LLVMValueRef user;
    LLVMTypeRef type;
    int64_t offset;
} FieldUse;

static int compare_offsets(const void *left, const void *right) {
    const FieldUse *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Later releases address a field in bytes, so its type shows only in how it is used. */
static LLVMTypeRef type_by_use(const Joiner *joiner, const FieldUse *uses, size_t count,
                               int64_t room) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(joiner->module);
    LLVMTypeRef type = NULL, byte = LLVMInt8TypeInContext(joiner->context);
    bool is_scalar = true;
    for (size_t i = 0; i < count; i++) {
        if (uses[i].type != byte)
            return uses[i].type;
        for (LLVMUseRef use = LLVMGetFirstUse(uses[i].user); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            bool is_stored = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == uses[i].user;
            is_scalar &= is_stored || LLVMIsALoadInst(user);
            type = LLVMTypeOf(is_stored ? LLVMGetOperand(user, 0) : user);
        }
    }
    if (is_scalar && type)
        return type;
    return room % LLVMPointerSize(layout)
               ? LLVMArrayType2(byte, room)
               : LLVMArrayType2(LLVMPointerTypeInContext(joiner->context, 0),
                                room / LLVMPointerSize(layout));
}

static void make_fields_locals(const Joiner *joiner, int64_t frame_size) {
    VEC(FieldUse) uses = {0};
    Values frees = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(joiner->handle); use; use = LLVMGetNextUse(use)) {
        FieldUse field = {.user = LLVMGetUser(use)};
        field.type = type_of_field(joiner, field.user, &field.offset);
        if (field.type)
            vec_push(joiner->arena, &uses, field);
        else if (frees_frame(joiner, field.user))
            vec_push(joiner->arena, &frees, field.user);
    }
    for (size_t i = 0; i < frees.count; i++) {
        LLVMPositionBuilderBefore(joiner->builder, frees.items[i]);
        LLVMBuildStore(joiner->builder, LLVMConstAllOnes(LLVMInt1TypeInContext(joiner->context)),
                       joiner->is_freed);
    }
    qsort(uses.items, uses.count, sizeof *uses.items, compare_offsets);
    for (size_t first = 0, end = 0; first < uses.count; first = end) {
        while (end < uses.count && uses.items[end].offset == uses.items[first].offset)
            end++;
        int64_t room =
            (end < uses.count ? uses.items[end].offset : frame_size) - uses.items[first].offset;
        const char *name = value_name(uses.items[first].user);
        LLVMValueRef local = build_alloca(
            joiner, type_by_use(joiner, &uses.items[first], end - first, room > 0 ? room : 1),
            arena_strndup(joiner->arena, name, strcspn(name, ".")));
        for (size_t i = first; i < end; i++) {
            LLVMValueRef user = uses.items[i].user;
            if (LLVMIsAGetElementPtrInst(user))
                replace_instruction(user, local);
            else
                LLVMSetOperand(user, LLVMIsAStoreInst(user) != NULL, local);
        }
    }
}

/* Returns false if the ramp is not as an unoptimised one is. */
static bool join_parts(Joiner *joiner) {
    for (Part part = 0; part < PART_COUNT; part++)
        joiner->parts[part] = part_of(joiner->arena, joiner->ramp, part);
    if (!joiner->parts[PART_RESUME] || !joiner->parts[PART_DESTROY] ||
        !find_attribute(joiner->ramp, LLVMAttributeFunctionIndex, "optnone") ||
        strstr(LLVMGetTarget(joiner->module), "msvc"))
        return false;
    LLVMValueRef frame = find_frame(joiner), exit = find_only_return(joiner->ramp);
    LLVMAttributeRef size = find_attribute(joiner->parts[PART_RESUME], 1, "dereferenceable");
    if (!frame || !exit || !size)
        return false;
    LLVMTypeRef truth = LLVMInt1TypeInContext(joiner->context);
    joiner->handle = build_alloca(joiner, LLVMInt8TypeInContext(joiner->context), "frame");
    joiner->is_freed = build_alloca(joiner, truth, "is_freed");
    /* Where there is no memory for a frame, the ramp returns without one. */
    LLVMPositionBuilderBefore(joiner->builder, LLVMGetNextInstruction(joiner->handle));
    LLVMBuildStore(joiner->builder, LLVMConstAllOnes(truth), joiner->is_freed);
    LLVMPositionBuilderBefore(joiner->builder,
                              LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(frame)));
    LLVMBuildStore(joiner->builder, LLVMConstNull(truth), joiner->is_freed);
    LLVMReplaceAllUsesWith(frame, joiner->handle);
    build_loop(joiner, exit);
    module_run_pass(joiner->module, "always-inline");
    make_fields_locals(joiner, (int64_t)LLVMGetEnumAttributeValue(size));
    return true;
}

/* A frame begins with the address of the part that resumes it. */
static bool resumes_another(LLVMValueRef call) {
    LLVMValueRef callee = ir_is_call(call) ? LLVMIsALoadInst(LLVMGetCalledValue(call)) : NULL;
    return callee && LLVMGetNumArgOperands(call) == 1 &&
           strip_pointer_casts(LLVMGetOperand(callee, 0)) ==
               strip_pointer_casts(LLVMGetOperand(call, 0));
}

/* The final suspension may not throw, and what a coroutine hands control to is not its own code. */
static void mark_calls_that_cannot_throw(LLVMValueRef function) {
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at)) {
        bool cannot = resumes_another(at);
        for (int i = 0; ir_is_call(at) && i < LLVMGetNumOperands(at); i++)
            cannot |= LLVMIsAFunction(LLVMGetOperand(at, i)) &&
                      string_ends_with(value_name(LLVMGetOperand(at, i)), "_wrapper__final");
        if (cannot)
            call_add_attribute(at, "nounwind");
    }
}

static bool has_coroutines(Arena *arena, LLVMModuleRef module) {
    bool has = LLVMGetNamedFunction(module, "llvm.coro.begin");
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function && !has;
         function = LLVMGetNextFunction(function))
        has = coroutine_of_part(arena, function);
    return has;
}

Coroutines coroutines_join(Arena *arena, LLVMModuleRef module) {
    if (!has_coroutines(arena, module) ||
        !module_passes_plain_verifier(arena, &(IrModule){.ref = module}))
        return (Coroutines){0};
    Coroutines coroutines = {.module = LLVMCloneModule(module)};
    module_forget_always_inline(coroutines.module);
    LLVMContextRef context = LLVMGetModuleContext(module);
    Joiner joiner = {arena, coroutines.module, context,
                     .builder = LLVMCreateBuilderInContext(context)};
    for (joiner.ramp = LLVMGetFirstFunction(coroutines.module); joiner.ramp;
         joiner.ramp = LLVMGetNextFunction(joiner.ramp)) {
        if (LLVMIsDeclaration(joiner.ramp) || coroutine_of_part(arena, joiner.ramp) ||
            !function_has_coroutine_frame(arena, joiner.ramp))
            continue;
        bool is_split = part_of(arena, joiner.ramp, PART_RESUME) ||
                        !LLVMGetNamedFunction(coroutines.module, "llvm.coro.suspend");
        if (!is_split)
            settle_suspensions(&joiner);
        if (is_split && !join_parts(&joiner))
            continue;
        mark_calls_that_cannot_throw(joiner.ramp);
        map_put_pointer(arena, &coroutines.joined, joiner.ramp, joiner.ramp);
    }
    LLVMDisposeBuilder(joiner.builder);
    return coroutines;
}
