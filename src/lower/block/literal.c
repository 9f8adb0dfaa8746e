/* Block literals: constants when they store nothing, otherwise built on the stack. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/block/body.h"
#include "lower/block/cache.h"
#include "lower/block/descriptor.h"
#include "lower/block/runtime.h"
#include "lower/destroy.h"
#include "lower/signature.h"
#include "lower/types.h"

static const char *const header_field_names[BLOCK_HEADER_FIELD_COUNT] = {
    [BLOCK_ISA] = "block.isa",
    [BLOCK_FLAGS] = "block.flags",
    [BLOCK_RESERVED] = "block.reserved",
    [BLOCK_INVOKE] = "block.invoke",
    [BLOCK_DESCRIPTOR] = "block.descriptor",
};

static bool is_global(const BlockLayout *layout) {
    return layout->fields.count == 0;
}

static uint32_t literal_flags(ModuleLowering *ml, const BlockFrame *frame) {
    const BlockLayout *layout = frame->layout;
    uint32_t flags = BLOCK_HAS_SIGNATURE;
    if (signature_result_displaces_arguments(ml, frame->signature))
        flags |= BLOCK_HAS_STRET;
    if (is_global(layout))
        return flags | BLOCK_IS_GLOBAL;
    if (ml->options->language != LANGUAGE_C)
        flags |= BLOCK_HAS_EXTENDED_LAYOUT;
    if (layout->has_helpers)
        flags |= BLOCK_HAS_COPY_DISPOSE;
    /* To the runtime it is global, which makes copying and releasing it do nothing. */
    if (layout->block->is_noescape)
        flags |= BLOCK_IS_NOESCAPE | BLOCK_IS_GLOBAL;
    return flags;
}

static IrValue *literal_header(ModuleLowering *ml, const BlockFrame *frame) {
    Ir *ir = ml->ir;
    uint32_t flags = literal_flags(ml, frame);
    IrValue *header = ARENA_ARRAY(ml->arena, IrValue, BLOCK_HEADER_FIELD_COUNT);
    header[BLOCK_ISA] = flags & BLOCK_IS_GLOBAL ? block_global_class(ml) : block_stack_class(ml);
    header[BLOCK_FLAGS] = ir_const_int(ir->i32, (int32_t)flags);
    header[BLOCK_RESERVED] = ir_const_int(ir->i32, 0);
    header[BLOCK_INVOKE] = ir_const_cast(frame->code.pointer, ir->ptr);
    header[BLOCK_DESCRIPTOR] = ir_const_cast(block_descriptor(ml, frame->layout),
                                             block_header_types(ml)[BLOCK_DESCRIPTOR]);
    return header;
}

static const IrType *literal_pointer_type(ModuleLowering *ml, const BlockDecl *block) {
    return lower_type(ml, type_block_pointer_to(ml->unit->types, block->type));
}

/* --- Global literals --- */

static IrValue define_global(ModuleLowering *ml, const BlockLayout *layout, BlockOrigin origin) {
    Ir *ir = ml->ir;
    BlockFrame *frame = block_declare_body(ml, layout, origin);
    IrValue contents =
        ir_const_literal_struct(ir, literal_header(ml, frame), BLOCK_HEADER_FIELD_COUNT, false);
    IrValue global =
        ir_add_global_with_attribute(ir, "__block_literal_global", contents.type, "objc_arc_inert");
    block_define_constant(global, contents, layout->alignment);

    global = ir_const_cast(global, literal_pointer_type(ml, layout->block));
    map_put_pointer(ml->arena, &block_cache(ml)->globals, layout->block,
                    arena_copy(ml->arena, &global, sizeof global));
    block_define_body(ml, frame);
    return global;
}

static const IrValue *find_global(ModuleLowering *ml, const BlockDecl *block) {
    return map_get_pointer(&block_cache(ml)->globals, block);
}

IrValue block_global(ModuleLowering *ml, const Expr *literal) {
    const IrValue *global = find_global(ml, literal->block);
    if (global)
        return *global;
    return define_global(ml, block_layout(ml, NULL, literal->block), BLOCK_IN_CONSTANT);
}

/* --- Literals on the stack --- */

/* A const variable outlives the literal and cannot change, so its own reference serves both. */
static bool borrows_reference(const Lowering *lw, const BlockCapture *capture) {
    Qualifiers qualifiers = capture->variable->type->qualifiers;
    return is_optimizing(lw->module) && qualifiers.is_const &&
           qualifiers.ownership == OWNERSHIP_STRONG;
}

static IrValue captured_byref(Lowering *lw, const BlockCapture *capture) {
    if (!capture->is_nested)
        return local_address(lw, capture->variable).pointer;
    return ir_load(lw->b, block_capture_field(lw, capture->variable), "byref.capture");
}

/* As if the field were a variable with the captured one as its initialiser. */
static void initialize_from_variable(Lowering *lw, const BlockCapture *capture, Address field) {
    const Type *type = capture->variable->type;
    Expr *source = expr_variable(lw->arena, (VarDecl *)capture->variable, lw->module->loc);
    source->variable.is_captured = capture->is_nested;
    const Expr *value = expr_cast(lw->arena, CAST_LOAD, type, source);
    initialize_object(lw, value, NULL, lvalue_at(lw, field, type));
}

static void initialize_capture(Lowering *lw, const BlockCapture *capture, Address field) {
    const VarDecl *variable = capture->variable;
    if (capture->kind == CAPTURE_BYREF) {
        ir_store(lw->b, captured_byref(lw, capture), field);
        return;
    }
    Address source =
        capture->is_nested ? block_captured_address(lw, variable) : local_address(lw, variable);
    if (capture->kind == CAPTURE_REFERENCE) {
        ir_store(lw->b, source.pointer, field);
    } else if (borrows_reference(lw, capture)) {
        ir_store(lw->b, ir_load(lw->b, source, "captured"), field);
    } else if (capture->kind == CAPTURE_STRONG_BLOCK) {
        /* It need not move to the heap until this literal does. */
        Owned block = arc_retain_object(
            lw, ir_load(lw->b, source, "block.captured_block"),
            BECAUSE_OF(variable->name, SPEC_BLOCKS, "a block for the literal that captures it"));
        ir_store(lw->b, block.value, field);
    } else {
        initialize_from_variable(lw, capture, field);
    }
}

static void keep_alive(Lowering *lw, Address object, const Type *type, Reason reason) {
    (void)type;
    arc_use(lw, IR_VALUES(ir_load(lw->b, object, "")), reason);
}

static bool has_cleanup(const BlockCapture *capture) {
    return capture_is_managed(capture) && !capture->variable->is_byref &&
           type_is_nontrivial(capture->variable->type);
}

static Cleanup capture_cleanup(const Lowering *lw, const BlockCapture *capture, Address field) {
    const Type *type = capture->variable->type;
    Destroyer *destroyer = destroyer_of(type);
    if (type->qualifiers.ownership == OWNERSHIP_STRONG)
        destroyer = borrows_reference(lw, capture) ? keep_alive : destroy_strong_imprecisely;
    return destroy_cleanup(destroy_paths(lw, type), field, type, destroyer,
                           BECAUSE_OF(capture->variable->name, SPEC_BLOCKS,
                                      "a capture when the block literal's life ends"));
}

/* A literal lives to the end of its scope, but in a return statement only to the end of the
 * expression. */
static bool is_being_returned(const Lowering *lw, const BlockDecl *block) {
    if (!lw->returned || lw->returned->kind != EXPR_CLEANUPS)
        return false;
    const ExprVec *objects = &lw->returned->cleanups.objects;
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i]->kind == EXPR_BLOCK && objects->items[i]->block == block)
            return true;
    return false;
}

static void store_capture(Lowering *lw, const BlockLayout *layout, Address literal,
                          const BlockCapture *capture) {
    Address field = ir_field(lw->b, literal, capture->index, "block.captured");
    initialize_capture(lw, capture, field);
    if (!has_cleanup(capture))
        return;
    if (is_being_returned(lw, layout->block))
        cleanup_push_temporary(lw, capture_cleanup(lw, capture, field));
    else
        cleanup_push_extended(lw, capture_cleanup(lw, capture, field));
}

static IrValue build_on_stack(Lowering *lw, const BlockLayout *layout, BlockOrigin origin) {
    ModuleLowering *ml = lw->module;
    Address literal = ir_alloca(lw->b, layout->type, layout->alignment, "block");
    BlockFrame *frame = block_declare_body(ml, layout, origin);
    block_define_body(ml, frame);

    const IrValue *header = literal_header(ml, frame);
    for (unsigned i = 0; i < BLOCK_HEADER_FIELD_COUNT; i++)
        ir_store(lw->b, header[i], ir_field(lw->b, literal, i, header_field_names[i]));
    for (size_t i = 0; i < layout->captures.count; i++)
        if (layout->captures.items[i].kind != CAPTURE_CONSTANT)
            store_capture(lw, layout, literal, &layout->captures.items[i]);
    return ir_bitcast(lw->b, literal.pointer, literal_pointer_type(ml, layout->block), "");
}

IrValue lower_block_literal(Lowering *lw, const Expr *literal) {
    ModuleLowering *ml = lw->module;
    const BlockDecl *block = literal->block;
    const IrValue *global = block->captures.count ? NULL : find_global(ml, block);
    if (global)
        return *global;

    const BlockLayout *layout = block_layout(ml, lw, block);
    BlockOrigin origin = lw->block_frame ? lw->block_frame->origin : BLOCK_IN_FUNCTION;
    return is_global(layout) ? define_global(ml, layout, origin)
                             : build_on_stack(lw, layout, origin);
}
