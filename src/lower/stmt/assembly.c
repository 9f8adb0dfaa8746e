/* The asm statement, for operands that are numbers or pointers, or are in memory. */
#include "lower/access.h"
#include "lower/block.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/runtime_call.h"
#include "lower/stmt/flow.h"
#include "lower/types.h"
#include "tree/evaluate.h"

#include <ctype.h>
#include <string.h>

typedef enum { IN_REGISTER, IN_MEMORY, IMMEDIATE } Place;
typedef enum { ANY_TARGET, X86, ARM } Family;

typedef struct {
    const char *written, *lowered;
    Place place;
    Family family;
} Constraint;

static const Constraint constraints[] = {
    {"r", "r", IN_REGISTER, ANY_TARGET}, {"m", "*m", IN_MEMORY, ANY_TARGET},
    {"i", "i", IMMEDIATE, ANY_TARGET},   {"n", "n", IMMEDIATE, ANY_TARGET},
    {"a", "{ax}", IN_REGISTER, X86},     {"b", "{bx}", IN_REGISTER, X86},
    {"c", "{cx}", IN_REGISTER, X86},     {"d", "{dx}", IN_REGISTER, X86},
    {"S", "{si}", IN_REGISTER, X86},     {"D", "{di}", IN_REGISTER, X86},
    {"q", "q", IN_REGISTER, X86},        {"x", "x", IN_REGISTER, X86},
    {"w", "w", IN_REGISTER, ARM},
};

/* An operand of the call. One in memory is its address, and `object` is what that holds. */
typedef struct {
    const char *constraint;
    IrValue value;
    const IrType *object;
} Argument;

typedef struct {
    Lowering *lw;
    StringVec constraints;
    VEC(Argument) arguments;
    VEC(Argument) read_outputs; /* those marked with +, which come again after the inputs */
    VEC(LValue) results;
    bool reads_memory, writes_memory;
} AsmCall;

static const Constraint *find_constraint(Lowering *lw, const char *letters, AsmOperand operand) {
    Family family = target_is_x86(&lw->options->target) ? X86 : ARM;
    for (size_t i = 0; i < COUNT(constraints); i++)
        if (string_equal(constraints[i].written, letters) &&
            (constraints[i].family == ANY_TARGET || constraints[i].family == family))
            return &constraints[i];
    refuse(lw->module, operand.value->loc, "the constraint '%s'", operand.constraint);
}

static void require_plain_scalar(Lowering *lw, const Expr *value) {
    const Type *type = value->type;
    const Expr *source = expr_skip_casts(value);
    if (source->kind == EXPR_VARIABLE && source->variable.decl->attributes.asm_label &&
        var_has_local_storage(source->variable.decl))
        refuse(lw->module, value->loc, "an asm operand in a named register");
    if (!type_is_scalar(type) || type->kind == TYPE_COMPLEX || type_is_bool(type) ||
        (value->is_lvalue && type->qualifiers.ownership))
        refuse(lw->module, value->loc, "an asm operand of this type");
}

static void add_argument(AsmCall *call, Argument argument) {
    vec_push(call->lw->arena, &call->constraints, argument.constraint);
    vec_push(call->lw->arena, &call->arguments, argument);
}

static Argument in_memory(Lowering *lw, const Expr *operand, const char *constraint) {
    LValue object = operand->is_lvalue ? lower_lvalue(lw, operand) : (LValue){0};
    if (!operand->is_lvalue || object.kind != LVALUE_SIMPLE)
        refuse(lw->module, operand->loc, "an asm operand in memory that has no address");
    return (Argument){constraint, object.address.pointer, object.address.element};
}

static void add_output(AsmCall *call, AsmOperand operand, size_t index) {
    Lowering *lw = call->lw;
    bool is_read = operand.constraint[0] == '+', is_early = operand.constraint[1] == '&';
    const Constraint *constraint = find_constraint(lw, operand.constraint + 1 + is_early, operand);
    const char *spelling =
        arena_printf(lw->arena, "=%s%s", is_early ? "&" : "", constraint->lowered);
    Argument again;
    if (constraint->place == IN_MEMORY) {
        again = in_memory(lw, operand.value, is_early ? "=*&m" : spelling);
        add_argument(call, again);
        again.constraint = constraint->lowered;
        call->writes_memory = true;
    } else {
        require_plain_scalar(lw, operand.value);
        LValue target = lower_lvalue(lw, operand.value);
        vec_push(lw->arena, &call->constraints, spelling);
        vec_push(lw->arena, &call->results, target);
        again = (Argument){arena_printf(lw->arena, "%zu", index),
                           is_read ? load_lvalue(lw, target) : NO_VALUE, NULL};
    }
    if (is_read)
        vec_push(lw->arena, &call->read_outputs, again);
}

/* A digit asks for the register of that output. */
static void add_tied_input(AsmCall *call, const Assembly *assembly, AsmOperand operand) {
    Lowering *lw = call->lw;
    require_plain_scalar(lw, operand.value);
    AsmOperand output = assembly->outputs.items[operand.constraint[0] - '0'];
    IrValue value = lower_scalar(lw, operand.value);
    if (value.type != lower_type(lw->module, output.value->type) || strchr(output.constraint, 'm'))
        refuse(lw->module, operand.value->loc, "an asm input that is tied to an unlike output");
    add_argument(call, (Argument){operand.constraint, value, NULL});
}

static void add_input(AsmCall *call, AsmOperand operand) {
    Lowering *lw = call->lw;
    const Constraint *constraint = find_constraint(lw, operand.constraint, operand);
    if (constraint->place == IN_MEMORY) {
        add_argument(call, in_memory(lw, operand.value, constraint->lowered));
        call->reads_memory = true;
        return;
    }
    require_plain_scalar(lw, operand.value);
    __int128 number = 0;
    IrValue value =
        constraint->place == IMMEDIATE && constant_integer_value(lw, operand.value, &number)
            ? constant_integer(lower_type(lw->module, operand.value->type), number)
            : lower_scalar(lw, operand.value);
    add_argument(call, (Argument){constraint->lowered, value, NULL});
}

/* Whether LLVM knows the register by the name that GCC does. The others have aliases. */
static bool keeps_its_name(const Target *target, const char *name) {
    unsigned number = 0;
    if (target_is_x86(target))
        return name[0] == 'e' || name[0] == 'r' || string_starts_with(name, "xmm");
    if (target->arch == ARCH_ARM64)
        return name[0] == 'x' && string_to_unsigned(name + 1, &number) && number <= 28;
    return name[0] == 'r' && string_to_unsigned(name + 1, &number) && number <= 12;
}

static void add_clobber(AsmCall *call, const char *name) {
    Lowering *lw = call->lw;
    name += *name == '%';
    bool is_memory = string_equal(name, "memory");
    if (!is_memory && !string_equal(name, "cc") && !keeps_its_name(&lw->options->target, name))
        refuse(lw->module, NO_LOC, "the clobber '%s'", name);
    call->writes_memory |= is_memory;
    vec_push(lw->arena, &call->constraints, arena_printf(lw->arena, "~{%s}", name));
}

static IrCallee code_of(const AsmCall *call, const Assembly *assembly, bool has_effects) {
    Lowering *lw = call->lw;
    IrTypeVec results = {0}, parameters = {0};
    for (size_t i = 0; i < call->results.count; i++)
        vec_push(lw->arena, &results, lower_type(lw->module, call->results.items[i].type));
    for (size_t i = 0; i < call->arguments.count; i++)
        vec_push(lw->arena, &parameters, call->arguments.items[i].value.type);
    const IrType *result = results.count > 1
                               ? ir_struct(lw->ir, results.items, results.count, false)
                           : results.count ? results.items[0]
                                           : lw->ir->void_type;
    const IrType *type =
        ir_function_type(lw->ir, result, parameters.items, parameters.count, false);
    return ir_inline_assembly(lw->ir, type, assembly->text,
                              strings_join(lw->arena, &call->constraints, ","), has_effects);
}

/* Clang numbers the bytes of the main file from this. */
enum { FIRST_SOURCE_LOCATION = 2 };

static void mark_lines(Ir *ir, LLVMValueRef instruction, const Assembly *assembly) {
    IrMetadataVec lines = {0};
    for (size_t i = 0; i < assembly->line_offsets.count; i++)
        vec_push(ir->arena, &lines,
                 ir_metadata_int(ir->i64, FIRST_SOURCE_LOCATION + assembly->line_offsets.items[i]));
    ir_set_metadata(ir, instruction, "srcloc", ir_metadata_node(ir, lines.items, lines.count));
}

static IrValue emit_call(const AsmCall *call, const Assembly *assembly) {
    Lowering *lw = call->lw;
    bool has_effects = assembly->is_volatile || !assembly->outputs.count;
    size_t count = call->arguments.count;
    IrValue *values = ARENA_ARRAY(lw->arena, IrValue, count);
    for (size_t i = 0; i < count; i++)
        values[i] = call->arguments.items[i].value;
    IrValue result =
        runtime_call_nounwind(lw, code_of(call, assembly, has_effects), values, count, "");
    for (unsigned i = 0; i < count; i++)
        if (call->arguments.items[i].object)
            ir_add_attribute(
                result.ref, i + 1,
                ir_type_attribute(lw->ir, "elementtype", call->arguments.items[i].object));
    if (!has_effects && !call->writes_memory)
        ir_add_attribute(result.ref, IR_FUNCTION_ATTRIBUTES,
                         ir_attribute(lw->ir, "memory",
                                      call->reads_memory ? IR_MEMORY_READ_ALL : IR_MEMORY_NONE));
    mark_lines(lw->ir, result.ref, assembly);
    return result;
}

static void store_results(const AsmCall *call, IrValue result) {
    Lowering *lw = call->lw;
    size_t count = call->results.count;
    IrValue *values = ARENA_ARRAY(lw->arena, IrValue, count);
    for (unsigned i = 0; i < count; i++)
        values[i] = count > 1 ? ir_extract_value(lw->b, result, i, "asmresult") : result;
    for (size_t i = 0; i < count; i++)
        assign_lvalue(lw, values[i], call->results.items[i], false);
}

static bool has_side_effects(const AsmOperand *operands, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (expr_has_side_effects(operands[i].value))
            return true;
    return false;
}

/* One operand may have moved the __block variable that an earlier one names. */
static void follow_moved_operands(AsmCall *call, const Assembly *assembly) {
    Lowering *lw = call->lw;
    if (!has_side_effects(assembly->outputs.items, assembly->outputs.count) &&
        !has_side_effects(assembly->inputs.items, assembly->inputs.count))
        return;
    for (size_t i = 0; i < call->arguments.count; i++) {
        Argument *argument = &call->arguments.items[i];
        if (argument->object)
            argument->value =
                byref_follow(lw, (Address){argument->value, argument->object, 1}).pointer;
    }
    for (size_t i = 0; i < call->results.count; i++)
        call->results.items[i].address = byref_follow(lw, call->results.items[i].address);
}

void lower_assembly(Lowering *lw, const Assembly *assembly) {
    AsmCall call = {.lw = lw};
    CleanupScope scope = scope_enter(lw);
    for (size_t i = 0; i < assembly->outputs.count; i++)
        add_output(&call, assembly->outputs.items[i], i);
    for (size_t i = 0; i < assembly->inputs.count; i++) {
        AsmOperand input = assembly->inputs.items[i];
        if (isdigit((unsigned char)input.constraint[0]) && !input.constraint[1])
            add_tied_input(&call, assembly, input);
        else
            add_input(&call, input);
    }
    for (size_t i = 0; i < call.read_outputs.count; i++)
        add_argument(&call, call.read_outputs.items[i]);
    if (lw->edition->fixes.forwards_asm_operands)
        follow_moved_operands(&call, assembly);
    for (size_t i = 0; i < assembly->clobbers.count; i++)
        add_clobber(&call, assembly->clobbers.items[i]);
    if (target_is_x86(&lw->options->target))
        vec_push(lw->arena, &call.constraints, "~{dirflag},~{fpsr},~{flags}");
    store_results(&call, emit_call(&call, assembly));
    scope_exit(lw, &scope);
}
