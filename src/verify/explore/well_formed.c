/* Faults in a function's form, which need no path to be followed.
 *
 * With Windows exceptions each handler is a funclet, and a call must name the one that it is in.
 * LLVM takes any other call for unreachable, and drops it with all that follows it. */
#include "verify/explore/explore.h"

typedef struct {
    size_t segment;
    LLVMValueRef pad; /* NULL outside any funclet */
} Visit;

static LLVMValueRef pad_or_null(LLVMValueRef token) {
    return token && LLVMIsAInstruction(token) ? token : NULL;
}

/* Other intrinsics, markers and assembly never become calls. */
static bool needs_bundle(const Step *step) {
    Operation operation = step->operation;
    if (!operation.kind || operation.kind == OP_KEEP_ALIVE || operation.kind == OP_MARKER ||
        LLVMIsAInlineAsm(LLVMGetCalledValue(step->instruction)))
        return false;
    return operation_is_arc(operation.kind) || !(operation.traits & CALL_IS_INTRINSIC);
}

static void check_call(Arena *arena, LLVMValueRef call, LLVMValueRef pad, FindingVec *findings) {
    LLVMValueRef named = NULL;
    call_find_bundle(call, "funclet", &named);
    if (pad_or_null(named) == pad)
        return;
    vec_push(arena, findings,
             (Finding){.kind = named ? FAULT_FUNCLET_STALE : FAULT_FUNCLET_MISSING,
                       .message = named
                                      ? "a call's funclet bundle names a funclet that it is not in"
                                      : "a call in a funclet has no funclet bundle",
                       .instruction = call});
}

static LLVMValueRef pad_after(LLVMValueRef terminator, LLVMValueRef pad) {
    if (!LLVMIsACatchReturnInst(terminator))
        return pad;
    LLVMValueRef left = LLVMIsACatchPadInst(LLVMGetOperand(terminator, 0));
    return left ? pad_or_null(LLVMGetOperand(LLVMGetParentCatchSwitch(left), 0)) : NULL;
}

static bool has_funclets(const Program *program) {
    for (size_t i = 0; i < program->segments.count; i++)
        if (LLVMIsAFuncletPadInst(block_first_effect(program->segments.items[i].block)))
            return true;
    return false;
}

static void find_funclet_faults(Arena *arena, const Program *program, FindingVec *findings) {
    if (!has_funclets(program))
        return;
    VEC(Visit) pending = {0};
    Map seen = {0};
    vec_push(arena, &pending, (Visit){0});
    for (size_t next = 0; next < pending.count; next++) {
        Visit visit = pending.items[next];
        const Segment *segment = &program->segments.items[visit.segment];
        if (LLVMIsAFuncletPadInst(block_first_effect(segment->block)))
            visit.pad = block_first_effect(segment->block);
        if (!segment->steps.count || map_get_bytes(&seen, &visit, sizeof visit))
            continue;
        map_put_bytes(arena, &seen, &visit, sizeof visit, segment);
        for (size_t i = 0; i < segment->steps.count; i++)
            if (needs_bundle(&segment->steps.items[i]))
                check_call(arena, segment->steps.items[i].instruction, visit.pad, findings);
        for (size_t i = 0; i < segment->edges.count; i++)
            vec_push(arena, &pending,
                     (Visit){segment->edges.items[i].target,
                             pad_after(vec_last(&segment->steps).instruction, visit.pad)});
    }
}

static void find_attached_call_faults(Arena *arena, const Program *program, FindingVec *findings) {
    for (LLVMValueRef call = first_instruction(program->function); call;
         call = next_instruction(call))
        if (ir_is_call(call) && LLVMGetNumOperandBundles(call) && operation_of(call).attached &&
            !ir_type_is_pointer(LLVMTypeOf(call)) &&
            !find_attribute(call, LLVMAttributeFunctionIndex, "noreturn"))
            vec_push(arena, findings,
                     (Finding){
                         .kind = FAULT_ATTACHED_CALL,
                         .message =
                             "the runtime is to claim the result of a call that returns no pointer",
                         .instruction = call});
}

static void find_undefined_uses(Arena *arena, const Program *program, FindingVec *findings) {
    const Segment *entry = program->segments.items;
    for (size_t i = 0; i < entry->live.count; i++) {
        LLVMValueRef value = program->registers.items[entry->live.items[i]].value;
        if (LLVMIsAInstruction(value) && !LLVMIsAAllocaInst(value))
            vec_push(arena, findings,
                     (Finding){.kind = FAULT_UNINITIALIZED,
                               .message = "a value is used where it may not have been computed",
                               .instruction = value});
    }
}

bool has_exact(const FindingVec *findings) {
    for (size_t i = 0; i < findings->count; i++)
        if (!findings->items[i].is_approximate)
            return true;
    return false;
}

void find_faults_of_form(Arena *arena, const Program *program, FindingVec *findings) {
    find_funclet_faults(arena, program, findings);
    find_attached_call_faults(arena, program, findings);
    if (!has_exact(findings))
        find_undefined_uses(arena, program, findings);
}
