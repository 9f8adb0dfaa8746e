/* __builtin_os_log_format: a call to a helper that is shared by all formats of the same layout. */
#include "tree/os_log.h"
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/builtin/internal.h"
#include "lower/call.h"
#include "lower/destroy.h"
#include "lower/expr.h"
#include "lower/function.h"
#include "lower/local.h"
#include "lower/symbol.h"
#include "lower/unwind.h"

static const char *helper_name(Arena *arena, const OsLogLayout *layout, unsigned alignment) {
    Text name = text_new(arena);
    text_printf(&name, "__os_log_helper_%u_%d_%zu", alignment, layout->summary, layout->count);
    for (size_t i = 0; i < layout->count; i++)
        text_printf(&name, "_%d_%d", layout->items[i].size, layout->items[i].descriptor);
    return name.data;
}

/* Each item travels as the first unsigned type of its size. */
static const Type *carrier_type(ModuleLowering *ml, unsigned size) {
    static const TypeKind kinds[] = {TYPE_UCHAR, TYPE_USHORT,     TYPE_UINT,
                                     TYPE_ULONG, TYPE_ULONG_LONG, TYPE_UINT128};
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (type_builtin(ml->unit->types, kinds[i])->size == size)
            return type_builtin(ml->unit->types, kinds[i]);
    refuse(ml, NO_LOC, "an os_log argument of %u bytes", size);
}

typedef struct {
    Lowering *lw;
    Address buffer;
    uint64_t offset;
} BufferWriter;

static Address take_bytes(BufferWriter *writer, unsigned size, const char *name) {
    Lowering *lw = writer->lw;
    IrValue offset = ir_const_int(lw->ir->intptr, (int64_t)writer->offset);
    Address at = {ir_gep(lw->b, IR_GEP_PLAIN, lw->ir->i8, writer->buffer.pointer, &offset, 1, name),
                  ir_integer(lw->ir, size * 8),
                  ir_alignment_at(writer->buffer.alignment, writer->offset)};
    writer->offset += size;
    return at;
}

static void write_byte(BufferWriter *writer, size_t byte, const char *name) {
    ir_store(writer->lw->b, ir_const_int(writer->lw->ir->i8, (int64_t)byte),
             take_bytes(writer, 1, name));
}

static void write_buffer(Lowering *lw, const OsLogLayout *layout, unsigned alignment,
                         const VarDecl *const *parameters) {
    IrValue buffer = ir_load(lw->b, local_address(lw, *parameters++), "buf");
    BufferWriter writer = {lw, {buffer, lw->ir->i8, alignment}, 0};
    write_byte(&writer, layout->summary, "summary");
    write_byte(&writer, layout->count, "numArgs");
    for (size_t i = 0; i < layout->count; i++) {
        const OsLogItem *item = &layout->items[i];
        write_byte(&writer, item->descriptor, "argDescriptor");
        write_byte(&writer, item->size, "argSize");
        if (!item->size)
            continue;
        Address data = take_bytes(&writer, item->size, "argData");
        ir_store(lw->b, ir_load(lw->b, local_address(lw, *parameters++), ""), data);
    }
}

static IrValue find_helper(ModuleLowering *ml, const OsLogLayout *layout, unsigned alignment,
                           const Signature *signature, const CallArgs *args) {
    const char *name = helper_name(ml->arena, layout, alignment);
    IrValue known = ir_find_symbol(ml->ir, name);
    if (known.ref)
        return known;
    VEC(const VarDecl *) parameters = {0};
    vec_push(ml->arena, &parameters,
             function_helper_parameter(ml, args->list.items[0].type, "buffer"));
    for (size_t i = 0; i < layout->count; i++)
        if (layout->items[i].size)
            vec_push(ml->arena, &parameters,
                     function_helper_parameter(ml, args->list.items[parameters.count].type,
                                               arena_printf(ml->arena, "arg%zu", i)));

    IrCallee helper = symbol_add_function(
        ml, &(GeneratedFunction){name, signature, .linkage = LLVMLinkOnceODRLinkage});
    ir_add_function_attribute(ml->ir, helper.pointer.ref, "nounwind");
    if (ml->options->size_level == 2)
        ir_add_function_attribute(ml->ir, helper.pointer.ref, "noinline");
    Lowering *lw = function_begin(
        ml, &(FunctionStart){helper, signature, type_builtin(ml->unit->types, TYPE_VOID),
                             parameters.items, parameters.count, .loc = ml->loc});
    write_buffer(lw, layout, alignment, parameters.items);
    function_end(lw, ml->loc);
    return helper.pointer;
}

static void emit_use(Lowering *lw, const Cleanup *cleanup) {
    arc_use(lw, cleanup->values, 1, cleanup->reason);
}

/* The buffer is read after the full expression, so a result must outlive that. */
static IrValue keep_to_end_of_scope(Lowering *lw, IrValue object, const Type *type) {
    Reason reason = BECAUSE(SPEC_OBJECT_OPERANDS, "a result that an os_log buffer points to");
    Address slot = temporary(lw, type, "os.log.arg");
    object = arc_retain(lw, type, object, reason).value;
    ir_store(lw->b, object, slot);
    CleanupPaths paths = arc_cleanup_paths(lw);
    cleanup_push_extended(
        lw, lw->edition->fixes.clears_bypassed_temporaries
                ? destroy_bypassable_cleanup(lw, slot, type, reason)
                : destroy_cleanup(paths, slot, type, destroy_strong_precisely, reason));
    if (is_optimizing(lw->module))
        cleanup_push_deferred(lw, (Cleanup){emit_use, paths, .values = {object}, .reason = reason});
    return object;
}

static IrValue lower_item(Lowering *lw, const OsLogItem *item) {
    const IrType *carrier = ir_integer(lw->ir, item->size * 8U);
    if (!item->value)
        return ir_const_int(carrier, (int64_t)item->constant);
    const Type *type = item->value->type;
    if (type_evaluation_kind(type) != EVALUATION_SCALAR)
        refuse(lw->module, item->value->loc, "an os_log argument that is not a scalar");
    IrValue value = lower_scalar(lw, item->value);
    ExprKind source = expr_skip_casts(item->value)->kind;
    if (lw->options->arc && type_is_retainable(type) &&
        (source == EXPR_CALL || source == EXPR_MESSAGE))
        value = keep_to_end_of_scope(lw, value, type);
    return ir_int_cast(lw->b, bits_of(lw, value), carrier, false, "");
}

static RValue lower_log_format(const BuiltinCall *call) {
    Lowering *lw = call->lw;
    ModuleLowering *ml = lw->module;
    OsLogLayout *layout = ARENA_NEW(lw->arena, OsLogLayout);
    if (!os_log_layout(call->expr, 1, layout))
        refuse(ml, call->args[1]->loc, "this os_log format");
    Address buffer = lower_pointer(lw, call->args[0]);
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(buffer.pointer), type_void_pointer(ml->unit->types));
    for (size_t i = 0; i < layout->count; i++) {
        const OsLogItem *item = &layout->items[i];
        if (item->size)
            call_add_argument(lw, &args, rvalue_scalar(lower_item(lw, item)),
                              carrier_type(ml, item->size));
    }
    SignatureRequest request = {.result = type_builtin(ml->unit->types, TYPE_VOID)};
    const Signature *signature = signature_of_call(ml, request, &args);
    IrValue helper = find_helper(ml, layout, buffer.alignment, signature, &args);
    call_emit(lw, &(Call){signature, helper, .args = &args}, NULL);
    return rvalue_scalar(buffer.pointer);
}

const Builtin os_log_builtins[] = {
    {"__builtin_os_log_format", "", lower_log_format, NULL, 0},
    {0},
};
