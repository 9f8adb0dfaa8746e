/* The ARC level: each function's calls, ARC operations, stores and branches, in the order of a
 * depth-first walk, and the layouts that tell the runtime where objects are. */
#include "compare/arithmetic.h"
#include "compare/relevance.h"
#include "compare/skeleton.h"
#include "ir/cfg.h"
#include "ir/operation.h"

#include <string.h>

/* Fields of a class's read-only data that lay out its strong and its weak ivars. */
static const unsigned ivar_layout_fields[] = {3, 8};

typedef struct {
    Skeleton skeleton;
    VEC(LLVMBasicBlockRef) unvisited;
    Cfg cfg; /* without the blocks that only pass control on */
    Map phi_inputs;
} Walk;

static void name_result(Skeleton *skeleton, LLVMValueRef instruction) {
    skeleton_say(skeleton, "  ");
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind &&
        underlying_value(instruction) == instruction) {
        skeleton_describe(skeleton, instruction);
        skeleton_say(skeleton, " = ");
    }
}

static void describe_list(Skeleton *skeleton, LLVMValueRef user, unsigned count) {
    skeleton_say(skeleton, "(");
    for (unsigned i = 0; i < count; i++) {
        skeleton_say(skeleton, i ? ", " : "");
        skeleton_describe(skeleton, LLVMGetOperand(user, i));
    }
    skeleton_say(skeleton, ")");
}

static void describe_callee(Skeleton *skeleton, LLVMValueRef call, Operation operation) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (operation.kind >= OP_RETAIN)
        skeleton_say(skeleton, "%s", operation_name(operation.kind));
    else if (operation.traits & CALL_IS_INTRINSIC)
        skeleton_say(skeleton, "%.*s", (int)strcspn(operation.callee + strlen("llvm."), "."),
                     operation.callee + strlen("llvm."));
    else
        skeleton_describe(skeleton, callee);
}

static void describe_bundles(Skeleton *skeleton, LLVMValueRef call, Operation operation) {
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(call); i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, i);
        size_t length = 0;
        const char *tag = LLVMGetOperandBundleTag(bundle, &length);
        skeleton_say(skeleton, " [%.*s", (int)length, tag);
        bool is_attached = operation.attached && string_starts_with(tag, "clang.arc.attachedcall");
        if (is_attached)
            skeleton_say(skeleton, " %s", operation_name(operation.attached));
        for (unsigned j = 0; !is_attached && j < LLVMGetNumOperandBundleArgs(bundle); j++) {
            skeleton_say(skeleton, " ");
            skeleton_describe(skeleton, LLVMGetOperandBundleArgAtIndex(bundle, j));
        }
        skeleton_say(skeleton, "]");
        LLVMDisposeOperandBundle(bundle);
    }
}

static void describe_call(Skeleton *skeleton, LLVMValueRef call) {
    static const char *const tail_kinds[] = {"", "tail ", "musttail ", "notail "};
    static const char *const tags[] = {"clang.imprecise_release", "clang.arc.copy_on_escape"};
    Operation operation = operation_of(call);
    name_result(skeleton, call);
    if (LLVMIsACallInst(call))
        skeleton_say(skeleton, "%s", tail_kinds[LLVMGetTailCallKind(call)]);
    describe_callee(skeleton, call, operation);
    describe_list(skeleton, call, LLVMGetNumArgOperands(call));
    describe_bundles(skeleton, call, operation);
    for (size_t i = 0; i < COUNT(tags); i++)
        if (has_metadata(call, tags[i]))
            skeleton_say(skeleton, " !%s", tags[i]);
}

/* The word for an instruction that is reported with all of its operands, or NULL. */
static const char *plain_operation(const Skeleton *skeleton, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad: return skeleton_orders_load(skeleton, instruction) ? "load" : NULL;
    case LLVMStore:
        if (map_get_pointer(&skeleton->idle_flags.slots, LLVMGetOperand(instruction, 1)))
            return NULL;
        return is_reported_store(instruction) || slice_has(skeleton->slice, instruction) ? "store"
                                                                                         : NULL;
    case LLVMLandingPad: return LLVMIsCleanup(instruction) ? "landingpad cleanup" : "landingpad";
    case LLVMCleanupPad: return "cleanuppad";
    case LLVMCatchPad: return "catchpad";
    case LLVMVAArg: return "va_arg";
    case LLVMAtomicRMW: return "atomicrmw";
    case LLVMAtomicCmpXchg: return "cmpxchg";
    default: return NULL;
    }
}

static bool has_pointer_argument(LLVMValueRef call) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (value_holds_pointers(LLVMGetOperand(call, i)))
            return true;
    return false;
}

static bool is_shown_call(const Skeleton *skeleton, LLVMValueRef instruction) {
    return is_reported_call(instruction) ||
           (ir_is_call(instruction) && slice_has(skeleton->slice, instruction) &&
            is_quiet_write(instruction) && has_pointer_argument(instruction));
}

/* What tells apart two accesses to a number at one address. */
static void describe_access(Skeleton *skeleton, LLVMValueRef instruction) {
    if (LLVMIsAAtomicRMWInst(instruction))
        skeleton_say(skeleton, ".%u", (unsigned)LLVMGetAtomicRMWBinOp(instruction));
    if (LLVMIsALoadInst(instruction) && !value_holds_pointers(instruction))
        skeleton_say(skeleton, ".%s",
                     arithmetic_type_name(skeleton->arena, instruction, LLVMTypeOf(instruction)));
}

static void describe_effect(Skeleton *skeleton, LLVMValueRef instruction) {
    const char *operation = plain_operation(skeleton, instruction);
    if (operation) {
        name_result(skeleton, instruction);
        skeleton_say(skeleton, "%s", operation);
        describe_access(skeleton, instruction);
        describe_list(skeleton, instruction, (unsigned)LLVMGetNumOperands(instruction));
    } else if (is_shown_call(skeleton, instruction)) {
        describe_call(skeleton, instruction);
    } else {
        return;
    }
    skeleton_end_line(skeleton);
}

/* --- Control flow. Blocks that only pass control on, or that always follow one another, are
 * not told apart. --- */

/* Where a branch always goes; NULL for any other instruction. */
static LLVMBasicBlockRef sole_target(const Skeleton *skeleton, LLVMValueRef instruction) {
    if (!LLVMIsABranchInst(instruction))
        return NULL;
    return LLVMIsConditional(instruction)
               ? map_get_pointer(&skeleton->idle_flags.targets, instruction)
               : LLVMGetSuccessor(instruction, 0);
}

static unsigned count_successors(const Skeleton *skeleton, LLVMValueRef terminator) {
    return sole_target(skeleton, terminator) ? 1 : LLVMGetNumSuccessors(terminator);
}

static bool has_phis(LLVMBasicBlockRef block) {
    return LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

/* Where a block that has no effect passes control on to; NULL for any other. */
static LLVMBasicBlockRef forwards_to(const Skeleton *skeleton, LLVMBasicBlockRef block) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (instruction && !LLVMIsATerminatorInst(instruction) && !LLVMIsAPHINode(instruction) &&
           !plain_operation(skeleton, instruction) && !is_shown_call(skeleton, instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return sole_target(skeleton, instruction);
}

typedef struct {
    LLVMBasicBlockRef from, to;
} Edge;

static Edge follow(const Walk *walk, LLVMValueRef terminator, unsigned successor) {
    LLVMBasicBlockRef next = sole_target(&walk->skeleton, terminator);
    Edge edge = {LLVMGetInstructionParent(terminator),
                 next ? next : LLVMGetSuccessor(terminator, successor)};
    /* An empty endless loop forwards for ever. */
    for (unsigned hops = 0; hops < UINT8_MAX && (next = forwards_to(&walk->skeleton, edge.to));
         hops++)
        edge = (Edge){edge.to, next};
    return edge;
}

static LLVMBasicBlockRef shown_successor(const void *context, LLVMBasicBlockRef block,
                                         unsigned edge) {
    const Walk *walk = context;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    return terminator && edge < count_successors(&walk->skeleton, terminator)
               ? follow(walk, terminator, edge).to
               : NULL;
}

static size_t label_of(Walk *walk, LLVMBasicBlockRef block) {
    bool is_new = false;
    size_t label =
        serial_of(walk->skeleton.arena, &walk->skeleton.labels, &block, sizeof block, &is_new);
    if (is_new)
        vec_push(walk->skeleton.arena, &walk->unvisited, block);
    return label;
}

static void say_label(Walk *walk, LLVMBasicBlockRef block) {
    const char *name = LLVMGetBasicBlockName(block);
    const char *number = arena_printf(walk->skeleton.arena, "L%zu", label_of(walk, block));
    text_append(&walk->skeleton.key, number);
    text_append(&walk->skeleton.shown, *name ? name : number);
}

/* A phi is shown as an assignment on each edge, so that the order of its inputs is lost. */
static void describe_edge(Walk *walk, Edge edge) {
    Skeleton *skeleton = &walk->skeleton;
    skeleton_say(skeleton, " ");
    say_label(walk, edge.to);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(edge.to); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef input = ir_phi_input(skeleton->arena, &walk->phi_inputs, phi, edge.from);
        skeleton_say(skeleton, "{");
        skeleton_describe(skeleton, phi);
        skeleton_say(skeleton, " = ");
        if (input)
            skeleton_describe(skeleton, input);
        skeleton_say(skeleton, "}");
    }
}

static const char *terminator_name(LLVMValueRef terminator) {
    switch (LLVMGetInstructionOpcode(terminator)) {
    case LLVMRet: return "return";
    case LLVMBr: return "if";
    case LLVMSwitch: return "switch";
    case LLVMResume: return "resume";
    case LLVMCleanupRet: return "cleanupret";
    case LLVMCatchRet: return "catchret";
    case LLVMCatchSwitch: return "catchswitch";
    case LLVMUnreachable: return "unreachable";
    default: return "goto any of";
    }
}

static void describe_terminator(Walk *walk, LLVMValueRef terminator, unsigned successor_count) {
    Skeleton *skeleton = &walk->skeleton;
    skeleton_say(skeleton, "  ");
    if (LLVMGetInstructionOpcode(terminator) == LLVMCatchSwitch) {
        skeleton_describe(skeleton, terminator);
        skeleton_say(skeleton, " = ");
    }
    bool is_jump = LLVMIsAInvokeInst(terminator) || sole_target(skeleton, terminator);
    skeleton_say(skeleton, "%s", is_jump ? "goto" : terminator_name(terminator));
    if (!is_jump && LLVMGetNumOperands(terminator))
        describe_list(skeleton, terminator, 1);
    for (unsigned i = 0; i < successor_count; i++) {
        if (i && LLVMIsASwitchInst(terminator)) {
            skeleton_say(skeleton, ", ");
            skeleton_describe(skeleton, LLVMGetSwitchCaseValue(terminator, i));
            skeleton_say(skeleton, ":");
        }
        describe_edge(walk, follow(walk, terminator, i));
    }
    skeleton_end_line(skeleton);
}

/* Returns the block that continues this one, or NULL. */
static LLVMBasicBlockRef describe_block(Walk *walk, LLVMBasicBlockRef block) {
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction))
        describe_effect(&walk->skeleton, instruction);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (!terminator)
        return NULL;
    bool is_invoke = LLVMIsAInvokeInst(terminator);
    if (is_invoke) {
        skeleton_say(&walk->skeleton, "    unwinds to");
        describe_edge(walk, follow(walk, terminator, 1));
        skeleton_end_line(&walk->skeleton);
    }
    if (is_invoke || sole_target(&walk->skeleton, terminator)) {
        LLVMBasicBlockRef next = follow(walk, terminator, 0).to;
        if (walk->cfg.nodes.items[cfg_node_of(&walk->cfg, next)].predecessors.count == 1 &&
            !has_phis(next))
            return next;
    }
    describe_terminator(walk, terminator,
                        is_invoke ? 1 : count_successors(&walk->skeleton, terminator));
    return NULL;
}

static void outline_function(ModuleOutline *outline, LLVMModuleRef module, const Slice *slice,
                             LLVMValueRef function) {
    Walk walk = {.skeleton = skeleton_new(outline, module, slice, value_name(function), true)};
    walk.skeleton.idle_flags = idle_flags_find(outline->arena, function);
    walk.cfg = cfg_of_function(outline->arena, function,
                               (CfgView){.successor = shown_successor, .context = &walk});
    label_of(&walk, LLVMGetEntryBasicBlock(function));
    while (walk.unvisited.count) {
        LLVMBasicBlockRef block = walk.unvisited.items[--walk.unvisited.count];
        say_label(&walk, block);
        skeleton_say(&walk.skeleton, ":");
        skeleton_end_line(&walk.skeleton);
        size_t mentioned = walk.unvisited.count;
        while (block)
            block = describe_block(&walk, block);
        /* The first successor is visited first. */
        for (size_t low = mentioned, high = walk.unvisited.count; low + 1 < high; low++, high--) {
            block = walk.unvisited.items[low];
            walk.unvisited.items[low] = walk.unvisited.items[high - 1];
            walk.unvisited.items[high - 1] = block;
        }
    }
}

static void outline_global(ModuleOutline *outline, LLVMModuleRef module, const Slice *slice,
                           LLVMValueRef global) {
    static const char class_data[] = "_OBJC_CLASS_RO_$_";
    const char *name = value_name(global), *class_name = strstr(name, class_data);
    LLVMValueRef contents = LLVMGetInitializer(global);
    if (!contents)
        return;
    if (class_name && LLVMIsAConstantStruct(contents) &&
        (unsigned)LLVMGetNumOperands(contents) > ivar_layout_fields[1]) {
        name =
            arena_printf(outline->arena, "the ivar layouts of %s", class_name + strlen(class_data));
        Skeleton skeleton = skeleton_new(outline, module, slice, name, false);
        for (size_t i = 0; i < COUNT(ivar_layout_fields); i++) {
            skeleton_say(&skeleton, i ? "  weak " : "  strong ");
            skeleton_describe(&skeleton, LLVMGetOperand(contents, ivar_layout_fields[i]));
            skeleton_end_line(&skeleton);
        }
    } else if (string_starts_with(name, "OBJC_IVAR_$_") ||
               (slice_has(slice, global) && !is_private_data(global)) ||
               (LLVMGetLinkage(global) == LLVMExternalLinkage &&
                string_starts_with(value_name(strip_pointer_casts(contents)), "__block_literal"))) {
        Skeleton skeleton = skeleton_new(outline, module, slice, name, false);
        skeleton_describe(&skeleton, contents);
        skeleton_end_line(&skeleton);
    }
}

/* When optimising, the return-value marker is a flag for a later pass. */
static void outline_marker(ModuleOutline *outline, LLVMModuleRef module, const Slice *slice) {
    static const char flag[] = "clang.arc.retainAutoreleasedReturnValueMarker";
    LLVMMetadataRef marker = LLVMGetModuleFlag(module, flag, strlen(flag));
    if (!marker)
        return;
    unsigned length = 0;
    const char *code =
        LLVMGetMDString(LLVMMetadataAsValue(LLVMGetModuleContext(module), marker), &length);
    Skeleton skeleton = skeleton_new(outline, module, slice, "the return-value marker", false);
    skeleton_say(&skeleton, "%.*s", (int)length, code ? code : "");
    skeleton_end_line(&skeleton);
}

ModuleOutline outline_arc(Arena *arena, LLVMModuleRef module) {
    ModuleOutline outline = {.arena = arena};
    Slice slice = slice_create(arena, module);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            outline_function(&outline, module, &slice, function);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        outline_global(&outline, module, &slice, global);
    outline_marker(&outline, module, &slice);
    return outline;
}
