#include "lower/block/body.h"

#include "lower/access.h"
#include "lower/block.h"
#include "lower/block/name.h"
#include "lower/cxx.h"
#include "lower/function.h"
#include "lower/stmt.h"
#include "lower/symbol.h"
#include "lower/tbaa.h"

BlockFrame *block_declare_body(ModuleLowering *ml, const BlockLayout *layout, BlockOrigin origin) {
    const BlockDecl *block = layout->block;
    BlockFrame *frame = ARENA_BOX(ml->arena, BlockFrame, .layout = layout, .origin = origin,
                                  .signature = signature_of_block(ml, block->type));
    const char *name = origin == BLOCK_IN_CONSTANT ? block_name_in_constant(ml, block)
                                                   : block_name_in_function(ml, block);
    frame->code = symbol_add_function(ml, &(GeneratedFunction){.name = name,
                                                               .signature = frame->signature,
                                                               .linkage = LLVMInternalLinkage,
                                                               .block = block});
    return frame;
}

static Lowering *begin_body(ModuleLowering *ml, BlockFrame *frame) {
    const BlockDecl *block = frame->layout->block;
    size_t count = block->params.count + 1;
    const VarDecl **parameters = ARENA_ARRAY(ml->arena, const VarDecl *, count);
    parameters[0] =
        function_helper_parameter(ml, type_void_pointer(ml->unit->types), ".block_descriptor");
    for (size_t i = 1; i < count; i++)
        parameters[i] = block->params.items[i - 1];

    CodeOwner owner = code_owner_outside_blocks(block->owner);
    return function_begin(ml, &(FunctionStart){.code = frame->code,
                                               .signature = frame->signature,
                                               .result_type = block->type->function.result,
                                               .parameters = parameters,
                                               .parameter_count = count,
                                               .function = owner.function,
                                               .method = owner.method,
                                               .block = block,
                                               .block_frame = frame,
                                               .loc = block->loc});
}

static void spill_pointer(Lowering *lw, IrValue pointer, const char *name) {
    Address slot = ir_alloca(lw->b, pointer.type, lw->options->target.pointer_size, name);
    ir_store(lw->b, pointer, slot);
}

void block_bind_self(Lowering *lw, IrValue incoming) {
    BlockFrame *frame = lw->block_frame;
    const BlockLayout *layout = frame->layout;
    ir_set_name(incoming.ref, ".block_descriptor");
    spill_pointer(lw, incoming, ".block_descriptor.addr");
    IrValue literal = ir_bitcast(lw->b, incoming, ir_pointer_to(lw->ir, layout->type), "block");
    frame->literal = (Address){literal, layout->type, layout->alignment};
}

static void materialize_constant(Lowering *lw, const BlockCapture *capture) {
    Address copy = temporary(lw, capture->variable->type, "block.captured-const");
    copy.alignment = capture->alignment;
    LLVMSetAlignment(copy.pointer.ref, copy.alignment);
    ir_store(lw->b, capture->constant, copy);
    local_set_address(lw, capture->variable, copy);
}

void block_define_body(ModuleLowering *ml, BlockFrame *frame) {
    const BlockLayout *layout = frame->layout;
    SourceLoc literal_loc = ml->loc;
    Lowering *lw = begin_body(ml, frame);
    if (!is_optimizing(ml))
        spill_pointer(lw, frame->literal.pointer, "block.addr"); /* for debuggers */
    if (layout->captures.count && layout->captures.items[0].variable->is_this)
        lw->this_object = ir_load(
            lw->b,
            ir_field(lw->b, frame->literal, layout->captures.items[0].index, "block.captured-this"),
            "this");
    for (size_t i = 0; i < layout->captures.count; i++)
        if (layout->captures.items[i].kind == CAPTURE_CONSTANT)
            materialize_constant(lw, &layout->captures.items[i]);

    const Stmt *body = layout->block->body;
    guard_result(lw, body);
    if (layout->block->invoked)
        cxx_lower_invoker(lw);
    else
        lower_stmt(lw, body);
    function_end(lw, body->compound.end);
    ml->loc = literal_loc;
}

Address block_capture_field(Lowering *lw, const VarDecl *variable) {
    const BlockFrame *frame = lw->block_frame;
    unsigned index = block_layout_find(frame->layout, variable)->index;
    return ir_field(lw->b, frame->literal, index, "block.capture.addr");
}

/* The pointer is known to be that of a variable, and the load says so. */
static Address load_reference(Lowering *lw, Address field, const Type *type) {
    ModuleLowering *ml = lw->module;
    IrValue pointer = ir_load(lw->b, field, "");
    tbaa_tag(ml, pointer.ref, tbaa_of_type(ml, type_pointer_to(ml->unit->types, type)));
    Address object = address_of_pointee(lw, pointer, type);
    if (lw->edition->omits_reference_metadata)
        return object;
    ir_set_metadata(lw->ir, pointer.ref, "nonnull", NULL);
    if (object.alignment > 1) {
        LLVMMetadataRef bytes =
            LLVMValueAsMetadata(ir_const_int(lw->ir->i64, object.alignment).ref);
        ir_set_metadata(lw->ir, pointer.ref, "align",
                        LLVMMDNodeInContext2(lw->ir->context, &bytes, 1));
    }
    return object;
}

static Address load_byref(Lowering *lw, Address field, const VarDecl *variable) {
    Address byref = {0};
    byref.element = byref_type(lw, variable, &byref.alignment);
    IrValue pointer = ir_load(lw->b, field, "");
    byref.pointer = ir_bitcast(lw->b, pointer, ir_pointer_to(lw->ir, byref.element), "byref.addr");
    return byref;
}

Address block_captured_address(Lowering *lw, const VarDecl *variable) {
    const BlockCapture *capture = block_layout_find(lw->block_frame->layout, variable);
    if (!capture)
        refuse(lw->module, lw->module->loc, "a use of '%s', which the block does not capture",
               variable->name);
    if (capture->kind == CAPTURE_CONSTANT)
        return local_address(lw, variable);

    Address field = block_capture_field(lw, variable);
    if (capture->kind == CAPTURE_REFERENCE)
        return load_reference(lw, field, variable->type);
    if (capture->kind == CAPTURE_BYREF)
        return byref_forwarded_object(lw, load_byref(lw, field, variable), variable);
    return field;
}
