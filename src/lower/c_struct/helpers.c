/* Defines and calls the helpers of structs, by carrying out their plans. */
#include "lower/access.h"
#include "lower/c_struct/operation.h"
#include "lower/c_struct/plan.h"
#include "lower/expr.h"
#include "lower/helper.h"
#include "lower/runtime_call.h"
#include "lower/types.h"

/* From this size on, memory is cleared or copied by an intrinsic. */
enum { BULK_SIZE = 16, BITS_PER_BYTE = 8 };

/* An operation, and the objects or parts that it is applied to: the target, then any source. */
typedef struct {
    const StructOperation *operation;
    Address objects[HELPER_MAX_PARAMETERS];
} Task;

static void emit_step(Lowering *lw, Task task, FieldStep step);

static PlanCoverage coverage_of(const StructOperation *operation) {
    return operation->operand_count == 1 ? PLAN_OWNING_FIELDS : PLAN_ALL_FIELDS;
}

static Task task_at(Lowering *lw, Task task, uint64_t offset) {
    for (size_t i = 0; offset && i < task.operation->operand_count; i++)
        task.objects[i] = ir_advance_bytes(lw->b, task.objects[i], (int64_t)offset, "");
    return task;
}

static LValue operand_as(Lowering *lw, Task task, size_t index, const Type *type) {
    if (index >= task.operation->operand_count)
        return (LValue){0};
    const IrType *element = lower_memory_type(lw->module, type);
    return lvalue_at(lw, ir_address_as(lw->b, task.objects[index], element), type);
}

/* --- Helpers --- */

static void spell_helper(ModuleLowering *ml, Task task, const Type *type, Text *out) {
    for (size_t i = 0; i < task.operation->operand_count; i++)
        text_printf(out, "%s%u", i ? "_" : "", task.objects[i].alignment);
    plan_spell(ml->unit, type, coverage_of(task.operation), out);
}

static const Type *parameter_type(const ModuleLowering *ml) {
    return type_pointer_to(ml->unit->types, type_void_pointer(ml->unit->types));
}

static IrCallee define_helper(ModuleLowering *ml, const char *name, Task task, const Type *type) {
    size_t count = task.operation->operand_count;
    Helper helper = helper_begin(ml, &(HelperRequest){.name = name,
                                                      .linkage = LLVMLinkOnceODRLinkage,
                                                      .parameter_type = parameter_type(ml),
                                                      .parameter_names = {"dst", "src"},
                                                      .parameter_count = count});
    for (size_t i = 0; i < count; i++) {
        task.objects[i].pointer = helper_argument(&helper, i);
        task.objects[i].element = ml->ir->ptr;
    }
    Plan plan = plan_for_struct(ml->unit, type, coverage_of(task.operation));
    for (size_t i = 0; i < plan.count; i++)
        emit_step(helper.lw, task, plan.items[i]);
    return helper_end(&helper);
}

static IrCallee find_helper(ModuleLowering *ml, Task task, const Type *type) {
    if (ml->edition->lacks_owning_structs)
        refuse(ml, ml->loc, "a struct with strong or weak fields in edition %s", ml->edition->name);
    if (ml->options->language == LANGUAGE_OBJCXX)
        refuse(ml, ml->loc, "a C++ struct with strong or weak fields");
    Ir *ir = ml->ir;
    Text name = text_new(ml->arena);
    text_append(&name, task.operation->prefix);
    spell_helper(ml, task, type, &name);
    IrValue existing = ir_find_symbol(ir, name.data);
    if (!existing.ref)
        return define_helper(ml, name.data, task, type);

    const IrType *expected =
        ir_function_type(ir, ir->void_type, (const IrType *[]){ir->ptr_ptr, ir->ptr_ptr},
                         task.operation->operand_count, false);
    if (ir_symbol_contents(ir, existing.ref) != expected)
        refuse(ml, ml->loc, "a struct whose helper '%s' is declared with another type", name.data);
    return (IrCallee){existing, expected};
}

static void call_helper(Lowering *lw, Task task, const Type *type) {
    IrValue arguments[HELPER_MAX_PARAMETERS] = {task.objects[0].pointer, task.objects[1].pointer};
    runtime_call_nounwind(lw, find_helper(lw->module, task, type), arguments,
                          task.operation->operand_count, "");
}

/* --- Steps --- */

static void copy_bytes(Lowering *lw, Task task, uint64_t size) {
    Address to = task.objects[0], from = task.objects[1];
    if (size >= BULK_SIZE || (size & (size - 1))) {
        ir_memcpy(lw->b, to, from, ir_const_int(lw->ir->intptr, (int64_t)size), false);
        return;
    }
    const IrType *integer = ir_integer(lw->ir, (unsigned)size * BITS_PER_BYTE);
    to = ir_address_as(lw->b, to, integer);
    from = ir_address_as(lw->b, from, integer);
    ir_store(lw->b, ir_load(lw->b, from, ""), to);
}

static LValue volatile_operand(Lowering *lw, Task task, size_t index, FieldStep step) {
    if (!step.field)
        return operand_as(lw, task, index, step.type);
    const Type *record = plan_volatile_type(lw->module->unit, step.field->parent->type);
    LValue field = lvalue_field(lw, operand_as(lw, task, index, record), step.field);
    /* Its alias tag says nothing of the struct around it. */
    return step.field->is_bit_field ? field : lvalue_at(lw, field.address, field.type);
}

static void copy_volatile(Lowering *lw, Task task, FieldStep step) {
    if (step.field && step.field->is_bit_field && !step.field->bit_width)
        return;
    LValue to = volatile_operand(lw, task, 0, step);
    LValue from = volatile_operand(lw, task, 1, step);
    assign_lvalue(lw, load_lvalue(lw, from), to, false);
}

static void apply_to_object(Lowering *lw, Task task, FieldStep step) {
    const StructOperation *operation = task.operation;
    FieldAction *action = step.kind == STEP_WEAK ? operation->on_weak : operation->on_strong;
    LValue to = operand_as(lw, task, 0, step.type);
    LValue from = operand_as(lw, task, 1, step.type);
    action(
        lw, to, from,
        BECAUSE_OF(step.field ? step.field->name : NULL, SPEC_STRUCT_FIELDS, operation->purpose));
}

static IrValue array_size(Lowering *lw, const Type *array) {
    const IrType *intptr = lw->ir->intptr;
    if (!type_is_variable_size(array))
        return ir_const_int(intptr, (int64_t)array->size);
    IrValue count = vla_element_count(lw, &array);
    const Type *element = type_base_element(array);
    if (type_is_array(array))
        count = ir_binary(lw->b, LLVMMul, IR_NUW, count,
                          ir_const_int(intptr, (int64_t)plan_element_count(array)), "");
    return ir_binary(lw->b, LLVMMul, IR_NUW, ir_const_int(intptr, (int64_t)element->size), count,
                     "");
}

static void emit_loop(Lowering *lw, Task task, const Type *array) {
    IrBuilder *b = lw->b;
    size_t count = task.operation->operand_count;
    const Type *element = array->element;
    while (lw->edition->fixes.flattens_struct_vlas && type_is_variable_size(element))
        element = element->element;
    uint64_t stride = element->size; /* 0 for a VLA: clang's loop then never ends */
    IrValue size = array_size(lw, array);
    IrValue end = ir_gep(b, IR_GEP_INBOUNDS, lw->ir->i8, task.objects[0].pointer, &size, 1, "");

    IrBlock before = b->block, header = ir_new_block(b, "loop.header");
    ir_enter_block(b, header);
    for (size_t i = 0; i < count; i++) {
        Address *object = &task.objects[i];
        IrValue cursor = ir_phi(b, object->pointer.type, "addr.cur");
        ir_add_incoming(cursor, object->pointer, before);
        object->pointer = cursor;
        object->alignment = ir_alignment_at(object->alignment, stride);
    }
    IrBlock exit = ir_new_block(b, "loop.exit"), body = ir_new_block(b, "loop.body");
    ir_cond_br(b, ir_icmp(b, LLVMIntEQ, task.objects[0].pointer, end, "done"), exit, body);

    ir_enter_block(b, body);
    CleanupScope scope = scope_enter(lw);
    emit_step(lw, task, plan_step_for(element));
    if (scope_has_cleanups(lw, &scope) && !lw->edition->fixes.scopes_helper_loops)
        refuse(lw->module, NO_LOC,
               "an assignment of a struct with an array of weak references, for which clang emits "
               "invalid IR");
    scope_exit(lw, &scope);
    Task next = task_at(lw, task, stride);
    for (size_t i = 0; i < count; i++) {
        IrValue cursor = task.objects[i].pointer;
        ir_add_incoming(cursor, ir_bitcast(b, next.objects[i].pointer, cursor.type, ""), b->block);
    }
    ir_br(b, header);
    ir_enter_block(b, exit);
}

static void apply_to_array(Lowering *lw, Task task, const Type *array) {
    if (task.operation == &struct_initialization && array->size >= BULK_SIZE &&
        type_base_element(array)->kind != TYPE_RECORD)
        ir_memset(lw->b, task.objects[0], ir_const_int(lw->ir->i8, 0),
                  ir_const_int(lw->ir->i64, (int64_t)array->size), array->qualifiers.is_volatile);
    else
        emit_loop(lw, task, array);
}

static void emit_step(Lowering *lw, Task task, FieldStep step) {
    if (step.kind == STEP_VOLATILE) {
        copy_volatile(lw, task, step);
        return;
    }
    task = task_at(lw, task, step.offset);
    if (step.kind == STEP_BYTES)
        copy_bytes(lw, task, step.size);
    else if (step.kind == STEP_STRUCT)
        call_helper(lw, task, step.type);
    else if (step.kind == STEP_ARRAY)
        apply_to_array(lw, task, step.type);
    else
        apply_to_object(lw, task, step);
}

/* --- Entry points --- */

void struct_transfer(Lowering *lw, StructTransfer how, LValue to, LValue from) {
    const Type *type = to.type;
    if (from.type->qualifiers.is_volatile)
        type = plan_volatile_type(lw->module->unit, type);
    call_helper(lw, (Task){struct_transfer_operation(how), {to.address, from.address}}, type);
}

IrCallee struct_transfer_function(ModuleLowering *ml, StructTransfer how, const Type *type) {
    Address object = {.alignment = type->align};
    return find_helper(ml, (Task){struct_transfer_operation(how), {object, object}}, type);
}

void struct_destroy(Lowering *lw, LValue object) {
    call_helper(lw, (Task){&struct_destruction, {object.address}}, object.type);
}

void struct_replace(Lowering *lw, LValue to, LValue from) {
    struct_destroy(lw, to);
    struct_transfer(lw, STRUCT_MOVE_CONSTRUCT, to, from);
}

void struct_default_initialize(Lowering *lw, LValue object) {
    emit_step(lw, (Task){&struct_initialization, {object.address}}, plan_step_for(object.type));
}

static const char *spell_for_alignment(ModuleLowering *ml, const StructOperation *operation,
                                       const Type *type, unsigned alignment) {
    Address object = {.alignment = alignment};
    Text name = text_new(ml->arena);
    spell_helper(ml, (Task){operation, {object, object}}, type, &name);
    return name.data;
}

const char *struct_spell_copy(ModuleLowering *ml, const Type *type, unsigned alignment) {
    return spell_for_alignment(ml, struct_transfer_operation(STRUCT_COPY_CONSTRUCT), type,
                               alignment);
}

const char *struct_spell_destruction(ModuleLowering *ml, const Type *type, unsigned alignment) {
    return spell_for_alignment(ml, &struct_destruction, type, alignment);
}
