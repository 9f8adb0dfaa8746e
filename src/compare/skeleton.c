#include "compare/skeleton.h"

#include "compare/arithmetic.h"
#include "compare/relevance.h"
#include "ir/operation.h"

#include <inttypes.h>
#include <string.h>

/* A deeper term gets a line of its own, so that lines have a bounded length. */
enum { DEEPEST_DESCRIPTION = 6 };

Skeleton skeleton_new(ModuleOutline *outline, LLVMModuleRef module, const Slice *slice,
                      const char *name, bool is_function) {
    return (Skeleton){.arena = outline->arena,
                      .module = module,
                      .layout = LLVMGetModuleDataLayout(module),
                      .slice = slice,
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

/* Names a value that the next lines will spell out. */
static void say_deferred(Skeleton *skeleton, Serials *serials, const char *kind, const char *sigil,
                         LLVMValueRef value) {
    bool is_new = false;
    size_t serial = serial_of(skeleton->arena, serials, &value, sizeof value, &is_new);
    if (is_new)
        vec_push(skeleton->arena, &skeleton->undefined, value);
    say_numbered(skeleton, kind, serial, sigil, value);
}

/* One of the program's own, whose name says which slot it is. The compiler's have reserved names.
 */
static bool is_static_variable(LLVMValueRef global) {
    const char *name = value_name(global);
    return LLVMGetLinkage(global) == LLVMInternalLinkage && !LLVMIsGlobalConstant(global) &&
           *name != '.' && !strstr(name, "OBJC_") && !string_starts_with(name, "__block_");
}

/* A string with nothing behind its first NUL. */
static const char *whole_string(const Skeleton *skeleton, LLVMValueRef global) {
    const char *string = constant_string(skeleton->layout, global);
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    return string && LLVMIsGlobalConstant(global) && strlen(string) + 1 == LLVMGetArrayLength2(type)
               ? string
               : NULL;
}

static void describe_global(Skeleton *skeleton, LLVMValueRef global) {
    const char *name = value_name(global);
    if (LLVMIsAFunction(global) && role_of(name) && !LLVMIsDeclaration(global)) {
        say_numbered(skeleton, role_name(role_of(name)),
                     outline_refer(skeleton->arena, skeleton->outline, name), "@", global);
    } else if (!is_private_data(global)) {
        say_symbol(skeleton, name);
    } else if (whole_string(skeleton, global)) {
        say_string(skeleton, whole_string(skeleton, global));
    } else {
        if (is_static_variable(global))
            text_printf(&skeleton->key, "%s:", name_stem(skeleton->arena, name));
        say_deferred(skeleton, &skeleton->data, "data", "@", global);
    }
}

static void describe_operands(Skeleton *skeleton, const char *operation, LLVMValueRef value,
                              unsigned depth) {
    unsigned count =
        LLVMIsACallInst(value) ? LLVMGetNumArgOperands(value) : (unsigned)LLVMGetNumOperands(value);
    skeleton_say(skeleton, "%s(", operation);
    for (unsigned i = 0; i < count; i++) {
        skeleton_say(skeleton, i ? ", " : "");
        describe(skeleton, LLVMGetOperand(value, i), depth);
    }
    skeleton_say(skeleton, ")");
}

/* A label is known by its place among the targets of the computed goto. */
static void describe_label_address(Skeleton *skeleton, LLVMValueRef address) {
    LLVMBasicBlockRef block = LLVMGetBlockAddressBasicBlock(address);
    skeleton_say(skeleton, "&&");
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef jump = LLVMIsAIndirectBrInst(LLVMGetUser(use));
        for (unsigned i = 0; jump && i < LLVMGetNumSuccessors(jump); i++) {
            if (LLVMGetSuccessor(jump, i) == block) {
                skeleton_say(skeleton, "%u", i);
                return;
            }
        }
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
    } else if (LLVMIsUndef(constant)) {
        skeleton_say(skeleton, "_");
    } else if (LLVMIsABlockAddress(constant)) {
        describe_label_address(skeleton, constant);
    } else if (LLVMGetNumOperands(constant)) {
        describe_operands(skeleton, arithmetic_name(skeleton->arena, constant), constant, depth);
    } else {
        char *printed = LLVMPrintValueToString(constant);
        skeleton_say(skeleton, "%s", printed);
        LLVMDisposeMessage(printed);
    }
}

static void describe_address(Skeleton *skeleton, LLVMValueRef pointer, unsigned depth) {
    AddressParts address = address_take_apart(skeleton->arena, skeleton->layout, pointer);
    describe(skeleton, address.base, depth);
    for (size_t i = address.steps.count; i--;) {
        skeleton_say(skeleton, "+%" PRId64 "*", address.steps.items[i].scale);
        describe(skeleton, address.steps.items[i].index, depth);
    }
    if (address.offset)
        skeleton_say(skeleton, "%+" PRId64, address.offset);
}

bool skeleton_orders_load(const Skeleton *skeleton, LLVMValueRef load) {
    if (value_holds_pointers(load))
        return is_ordered_load(skeleton->module, load);
    return slice_has(skeleton->slice, load) && !is_timeless_load(load) &&
           !map_get_pointer(&skeleton->idle_flags.slots, LLVMGetOperand(load, 0));
}

/* Whether an earlier line gives the value. */
static bool is_result(const Skeleton *skeleton, LLVMValueRef value) {
    if (LLVMIsALoadInst(value))
        return skeleton_orders_load(skeleton, value);
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMTokenTypeKind || LLVMIsAPHINode(value) ||
           LLVMIsALandingPadInst(value) || LLVMIsAAtomicRMWInst(value) ||
           LLVMIsAAtomicCmpXchgInst(value) || LLVMIsAVAArgInst(value) || is_reported_call(value);
}

/* Other terms only test, pick or pack their operands. */
static bool computes_number(LLVMValueRef term) {
    return !LLVMIsAICmpInst(term) && !LLVMIsASelectInst(term) && !LLVMIsAExtractValueInst(term) &&
           !LLVMIsAInsertValueInst(term) && !value_holds_pointers(term);
}

static void describe_term(Skeleton *skeleton, LLVMValueRef value, unsigned depth) {
    bool is_member = slice_has(skeleton->slice, value);
    if (LLVMIsAGetElementPtrInst(value))
        describe_address(skeleton, value, depth);
    else if (LLVMIsALoadInst(value) && selector_of(skeleton->module, value))
        say_string(skeleton, selector_of(skeleton->module, value));
    else if (LLVMIsALoadInst(value))
        describe_operands(skeleton, "*", value, depth);
    else if (arithmetic_is_idle(value) || (!is_member && LLVMIsACastInst(value)))
        describe(skeleton, LLVMGetOperand(value, 0), depth);
    else if (is_member || !computes_number(value))
        describe_operands(skeleton, arithmetic_name(skeleton->arena, value), value, depth);
    else
        skeleton_say(skeleton, "_");
}

static void describe_instruction(Skeleton *skeleton, LLVMValueRef value, unsigned depth) {
    if (LLVMIsAAllocaInst(value))
        say_numbered(skeleton, "slot",
                     serial_of(skeleton->arena, &skeleton->slots, &value, sizeof value, NULL), "%",
                     value);
    else if (is_result(skeleton, value))
        say_numbered(skeleton, "%",
                     serial_of(skeleton->arena, &skeleton->values, &value, sizeof value, NULL), "%",
                     value);
    else if (depth > DEEPEST_DESCRIPTION)
        say_deferred(skeleton, &skeleton->terms, "term", "%", value);
    else
        describe_term(skeleton, value, depth + 1);
}

static void describe(Skeleton *skeleton, LLVMValueRef value, unsigned depth) {
    value = underlying_value(value);
    if (LLVMIsAInstruction(value)) {
        describe_instruction(skeleton, value, depth);
    } else if (value_opcode(value) == LLVMGetElementPtr) {
        describe_address(skeleton, value, depth);
    } else if (LLVMIsAGlobalValue(value)) {
        describe_global(skeleton, value);
    } else if (LLVMIsConstant(value)) {
        describe_constant(skeleton, value, depth);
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
        LLVMValueRef value = skeleton->undefined.items[i];
        describe(skeleton, value, DEEPEST_DESCRIPTION + 1);
        skeleton_say(skeleton, " = ");
        if (LLVMIsAInstruction(value))
            describe_term(skeleton, value, 1);
        else
            skeleton_describe(skeleton, LLVMGetInitializer(value));
        push_line(skeleton);
    }
    skeleton->undefined.count = 0;
}
