/* Block literals: constants when they store nothing, otherwise built on the stack. */
#include "lower/block.h"
#include "lower/block/body.h"
#include "lower/block/cache.h"
#include "lower/block/capture.h"
#include "lower/block/descriptor.h"
#include "lower/block/runtime.h"
#include "lower/ptrauth.h"
#include "lower/symbol.h"
#include "lower/types.h"

static const char *const header_field_names[BLOCK_HEADER_FIELD_COUNT] = {
    [BLOCK_ISA] = "block.isa",
    [BLOCK_FLAGS] = "block.flags",
    [BLOCK_RESERVED] = "block.reserved",
    [BLOCK_INVOKE] = "block.invoke",
    [BLOCK_DESCRIPTOR] = "block.descriptor",
};

static const PointerKind header_pointers[BLOCK_HEADER_FIELD_COUNT] = {
    [BLOCK_ISA] = POINTER_TO_CLASS,
    [BLOCK_INVOKE] = POINTER_TO_BLOCK_CODE,
    [BLOCK_DESCRIPTOR] = POINTER_TO_BLOCK_DESCRIPTOR,
};

static uint32_t literal_flags(ModuleLowering *ml, const BlockFrame *frame) {
    const BlockLayout *layout = frame->layout;
    uint32_t flags = BLOCK_HAS_SIGNATURE;
    if (signature_result_displaces_arguments(ml, frame->signature))
        flags |= BLOCK_HAS_STRET;
    if (block_is_global(layout))
        return flags | BLOCK_IS_GLOBAL;
    if (ml->options->language != LANGUAGE_C)
        flags |= BLOCK_HAS_EXTENDED_LAYOUT;
    if (layout->has_class)
        flags |= BLOCK_HAS_CXX_OBJECT;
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

/* Has the C runtime store the class into the literal before `main` runs. */
static void set_class_at_startup(ModuleLowering *ml, IrValue literal) {
    Ir *ir = ml->ir;
    LLVMSetGlobalConstant(literal.ref, false);
    IrCallee initializer =
        ir_add_function(ir, ".block_isa_init", ir_function_type(ir, ir->void_type, NULL, 0, false));
    LLVMSetLinkage(initializer.pointer.ref, LLVMInternalLinkage);
    IrBuilder *b = ir_builder_open(ir, initializer);
    ir_store(b, block_global_class(ml),
             (Address){literal, ir->ptr, ml->options->target.pointer_size});
    ir_ret(b, NO_VALUE);
    ir_builder_close(b);

    IrValue entry = ir_add_global(ir, ".block_isa_init_ptr", initializer.pointer.type);
    block_define_constant(entry, initializer.pointer, 0);
    LLVMSetSection(entry.ref, ".CRT$XCLa");
    symbol_mark_used(ml, entry.ref);
}

static IrValue define_global(ModuleLowering *ml, const BlockLayout *layout, BlockOrigin origin) {
    Ir *ir = ml->ir;
    BlockFrame *frame = block_declare_body(ml, layout, origin);
    IrValue *header = literal_header(ml, frame);
    if (block_runtime_is_dll(ml))
        header[BLOCK_ISA] = ir_const_null(ir->ptr_ptr);
    IrValue contents = ir_const_literal_struct(ir, header, BLOCK_HEADER_FIELD_COUNT, false);
    const char *name = "__block_literal_global";
    IrValue global = ml->edition->no_inert_blocks
                         ? ir_add_global(ir, name, contents.type)
                         : ir_add_global_with_attribute(ir, name, contents.type, "objc_arc_inert");
    block_define_constant(global, contents, layout->alignment);
    for (unsigned i = 0; i < BLOCK_HEADER_FIELD_COUNT; i++)
        ptrauth_sign_field(ml, header_pointers[i], global, i);
    if (block_runtime_is_dll(ml))
        set_class_at_startup(ml, global);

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
    block_restart_numbering(ml);
    return define_global(ml, block_layout(ml, NULL, literal->block), BLOCK_IN_CONSTANT);
}

/* --- Literals on the stack --- */

static IrValue build_on_stack(Lowering *lw, const StackLiteral *literal, BlockOrigin origin) {
    ModuleLowering *ml = lw->module;
    BlockFrame *frame = block_declare_body(ml, literal->layout, origin);
    block_define_body(ml, frame);

    const IrValue *header = literal_header(ml, frame);
    for (unsigned i = 0; i < BLOCK_HEADER_FIELD_COUNT; i++) {
        Address field = ir_field(lw->b, literal->storage, i, header_field_names[i]);
        ir_store(lw->b, ptrauth_sign(lw, header_pointers[i], header[i], field), field);
    }
    stack_literal_capture(lw, literal);
    return ir_bitcast(lw->b, literal->storage.pointer,
                      literal_pointer_type(ml, literal->layout->block), "");
}

IrValue lower_block_literal(Lowering *lw, const Expr *literal) {
    const BlockDecl *block = literal->block;
    const IrValue *global = block->captures.count ? NULL : find_global(lw->module, block);
    if (global)
        return *global;

    const StackLiteral *local = stack_literal(lw, block);
    BlockOrigin origin = lw->block_frame ? lw->block_frame->origin : BLOCK_IN_FUNCTION;
    return block_is_global(local->layout) ? define_global(lw->module, local->layout, origin)
                                          : build_on_stack(lw, local, origin);
}
