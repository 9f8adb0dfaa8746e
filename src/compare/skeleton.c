#include "compare/skeleton.h"

#include "compare/relevance.h"
#include "flow/operation.h"

#include <inttypes.h>

/* Deeper address arithmetic is cut short, so that a line has a bounded length. */
enum { DEEPEST_DESCRIPTION = 6 };

Skeleton skeleton_new(ModuleOutline *outline, LLVMModuleRef module, const char *name,
                      bool is_function) {
    return (Skeleton){.arena = outline->arena,
                      .module = module,
                      .layout = LLVMGetModuleDataLayout(module),
                      .outline = outline_add(outline, name, is_function),
                      .key = text_new(outline->arena),
                      .shown = text_new(outline->arena)};
}

void skeleton_say(Skeleton *skeleton, const char *format, ...) {
    size_t start = skeleton->key.length;
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&skeleton->key, format, arguments);
    va_end(arguments);
    text_append(&skeleton->shown, skeleton->key.data + start);
}

static void say_symbol(Skeleton *skeleton, const char *name) {
    skeleton_say(skeleton, "@%s", name + (*name == '\1'));
}

static void say_numbered(Skeleton *skeleton, const char *kind, size_t serial, const char *sigil,
                         LLVMValueRef value) {
    const char *name = value_name(value);
    text_printf(&skeleton->key, "%s%zu", kind, serial);
    if (*name)
        text_printf(&skeleton->shown, "%s%s", sigil, name + (*name == '\1'));
    else
        text_printf(&skeleton->shown, "%s%zu", kind, serial);
}

static void say_string(Skeleton *skeleton, const char *string) {
    skeleton_say(skeleton, "\"");
    for (const unsigned char *byte = (const unsigned char *)string; *byte; byte++)
        skeleton_say(skeleton, *byte >= ' ' && *byte <= '~' && *byte != '\\' ? "%c" : "\\%02X",
                     *byte);
    skeleton_say(skeleton, "\"");
}

static void describe(Skeleton *skeleton, LLVMValueRef value, unsigned depth);

static bool is_private_data(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return LLVMIsAGlobalVariable(global) && LLVMGetInitializer(global) &&
           (linkage == LLVMPrivateLinkage || linkage == LLVMInternalLinkage ||
            linkage == LLVMLinkOnceODRLinkage);
}

static void describe_global(Skeleton *skeleton, LLVMValueRef global) {
    const char *name = value_name(global);
    if (LLVMIsAFunction(global) && role_of(name) && !LLVMIsDeclaration(global)) {
        say_numbered(skeleton, role_name(role_of(name)),
                     outline_refer(skeleton->arena, skeleton->outline, name), "@", global);
    } else if (!is_private_data(global)) {
        say_symbol(skeleton, name);
    } else if (LLVMIsGlobalConstant(global) && constant_string(skeleton->layout, global)) {
        say_string(skeleton, constant_string(skeleton->layout, global));
    } else {
        bool is_new = false;
        size_t serial =
            serial_of(skeleton->arena, &skeleton->data, &global, sizeof global, &is_new);
        if (is_new)
            vec_push(skeleton->arena, &skeleton->undefined, global);
        say_numbered(skeleton, "data", serial, "@", global);
    }
}

static void describe_constant(Skeleton *skeleton, LLVMValueRef constant, unsigned depth) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsNull(constant)) {
        skeleton_say(skeleton, "0");
    } else if (LLVMIsAConstantInt(constant) && LLVMGetIntTypeWidth(type) <= 64) {
        skeleton_say(skeleton, "%lld",
                     LLVMGetIntTypeWidth(type) == 1 ? 1 : LLVMConstIntGetSExtValue(constant));
    } else if (LLVMIsAConstantStruct(constant) || LLVMIsAConstantArray(constant)) {
        for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
            skeleton_say(skeleton, i ? ", " : "{");
            describe(skeleton, LLVMGetOperand(constant, (unsigned)i), depth);
        }
        skeleton_say(skeleton, "}");
    } else {
        skeleton_say(skeleton, "_");
    }
}

/* However the steps are divided, an address is its base, its variable steps and one offset. */
static void describe_address(Skeleton *skeleton, LLVMValueRef address, unsigned depth) {
    VEC(GepStep) steps = {0};
    int64_t offset = 0;
    for (unsigned hops = 0; value_opcode(address) == LLVMGetElementPtr && hops < UINT16_MAX;
         hops++) {
        for (GepStep step = {.layout = skeleton->layout, .gep = address}; gep_next_step(&step);) {
            LLVMValueRef index = step.index ? underlying_value(step.index) : NULL;
            if (!index)
                offset += step.offset;
            else if (LLVMIsAConstantInt(index))
                offset += step.scale * LLVMConstIntGetSExtValue(index);
            else
                vec_push(skeleton->arena, &steps, step);
        }
        address = underlying_value(LLVMGetOperand(address, 0));
    }
    describe(skeleton, address, depth);
    for (size_t i = steps.count; i--;) {
        skeleton_say(skeleton, "+%" PRId64 "*", steps.items[i].scale);
        describe(skeleton, steps.items[i].index, depth);
    }
    if (offset)
        skeleton_say(skeleton, "%+" PRId64, offset);
}

static void describe_operands(Skeleton *skeleton, const char *operation, LLVMValueRef value,
                              unsigned depth) {
    skeleton_say(skeleton, "%s(", operation);
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        skeleton_say(skeleton, i ? ", " : "");
        describe(skeleton, LLVMGetOperand(value, (unsigned)i), depth);
    }
    skeleton_say(skeleton, ")");
}

static void describe_instruction(Skeleton *skeleton, LLVMValueRef value, unsigned depth) {
    static const char *const tests[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                        "ule", "sgt", "sge", "slt", "sle"};
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAlloca:
        say_numbered(skeleton, "slot",
                     serial_of(skeleton->arena, &skeleton->slots, &value, sizeof value, NULL), "%",
                     value);
        return;
    case LLVMZExt:
    case LLVMSExt:
    case LLVMTrunc: describe(skeleton, LLVMGetOperand(value, 0), depth); return;
    case LLVMICmp:
        describe_operands(skeleton, tests[LLVMGetICmpPredicate(value) - LLVMIntEQ], value, depth);
        return;
    case LLVMSelect: describe_operands(skeleton, "select", value, depth); return;
    case LLVMExtractValue:
        describe(skeleton, LLVMGetOperand(value, 0), depth);
        skeleton_say(skeleton, ".%u", LLVMGetIndices(value)[0]);
        return;
    case LLVMXor:
        if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
            LLVMGetIntTypeWidth(LLVMTypeOf(value)) != 1)
            break;
        describe_operands(skeleton, "xor", value, depth);
        return;
    case LLVMLoad:
        if (is_ordered_load(skeleton->module, value))
            break;
        if (selector_of(skeleton->module, value))
            say_string(skeleton, selector_of(skeleton->module, value));
        else
            describe_operands(skeleton, "*", value, depth);
        return;
    default: break;
    }
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMTokenTypeKind || LLVMIsALoadInst(value) ||
        LLVMIsAPHINode(value) || LLVMIsALandingPadInst(value) || LLVMIsAAtomicRMWInst(value) ||
        LLVMIsAAtomicCmpXchgInst(value) || is_reported_call(value))
        say_numbered(skeleton, "%",
                     serial_of(skeleton->arena, &skeleton->values, &value, sizeof value, NULL), "%",
                     value);
    else
        skeleton_say(skeleton, "_");
}

static void describe(Skeleton *skeleton, LLVMValueRef value, unsigned depth) {
    value = underlying_value(value);
    if (depth > DEEPEST_DESCRIPTION) {
        skeleton_say(skeleton, "_");
        return;
    }
    if (value_opcode(value) == LLVMGetElementPtr) {
        describe_address(skeleton, value, depth + 1);
    } else if (LLVMIsAGlobalValue(value)) {
        describe_global(skeleton, value);
    } else if (LLVMIsConstant(value)) {
        describe_constant(skeleton, value, depth);
    } else if (LLVMIsAInstruction(value)) {
        describe_instruction(skeleton, value, depth + 1);
    } else if (LLVMIsAArgument(value)) {
        unsigned position = 0;
        while (LLVMGetParam(LLVMGetParamParent(value), position) != value)
            position++;
        say_numbered(skeleton, "argument", position + 1, "%", value);
    } else {
        skeleton_say(skeleton, "_");
    }
}

void skeleton_describe(Skeleton *skeleton, LLVMValueRef value) {
    describe(skeleton, value, 0);
}

static void push_line(Skeleton *skeleton) {
    outline_take_line(skeleton->outline, &skeleton->key, &skeleton->shown);
}

void skeleton_end_line(Skeleton *skeleton) {
    push_line(skeleton);
    for (size_t i = 0; i < skeleton->undefined.count; i++) {
        skeleton_say(skeleton, "    where ");
        describe_global(skeleton, skeleton->undefined.items[i]);
        skeleton_say(skeleton, " = ");
        skeleton_describe(skeleton, LLVMGetInitializer(skeleton->undefined.items[i]));
        push_line(skeleton);
    }
    skeleton->undefined.count = 0;
}
