/* The functions that move a __block variable to the heap and destroy it there. */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block/byref.h"
#include "lower/block/cache.h"
#include "lower/block/helpers.h"
#include "lower/block/runtime.h"
#include "lower/c_struct.h"
#include "lower/cxx.h"
#include "lower/helper.h"

static void move_strong(Lowering *lw, Address to, Address from, Reason reason) {
    IrValue object = ir_load(lw->b, from, "");
    IrValue nil = ir_const_null(object.type);
    if (is_optimizing(lw->module)) {
        ir_store(lw->b, object, to);
        ir_store(lw->b, nil, from);
    } else {
        ir_store(lw->b, nil, to);
        arc_call_store_strong(lw, to, object, reason);
        arc_call_store_strong(lw, from, nil, reason);
    }
}

static void move_variable(Lowering *lw, const ByrefLayout *layout, Address to, Address from) {
    const Type *type = layout->variable->type;
    Reason reason = BECAUSE_OF(layout->variable->name, SPEC_BLOCKS,
                               "a __block variable as it leaves the stack");
    switch (layout->kind) {
    case CAPTURE_STRONG: move_strong(lw, to, from, reason); break;
    case CAPTURE_STRONG_BLOCK: /* which may itself be on the stack */
        ir_store(lw->b, arc_copy_block(lw, ir_load(lw->b, from, ""), reason).value, to);
        break;
    case CAPTURE_WEAK: arc_move_weak(lw, to, from, reason); break;
    case CAPTURE_CLASS: cxx_copy_variable(lw, layout->variable, to, from); break;
    case CAPTURE_STRUCT:
        struct_transfer(lw, STRUCT_MOVE_CONSTRUCT, lvalue_at(lw, to, type),
                        lvalue_at(lw, from, type));
        break;
    default:
        to = ir_address_as(lw->b, to, lw->ir->i8);
        from = ir_address_as(lw->b, from, lw->ir->ptr);
        block_object_assign(lw, to, ir_load(lw->b, from, ""),
                            capture_runtime_flags(layout->kind) | BLOCK_BYREF_CALLER, false,
                            reason);
    }
}

static Helper begin_helper(ModuleLowering *ml, const char *name, size_t parameter_count) {
    return helper_begin(ml, &(HelperRequest){.name = name,
                                             .linkage = LLVMInternalLinkage,
                                             .parameter_type = type_void_pointer(ml->unit->types),
                                             .parameter_count = parameter_count});
}

static Address variable_in_argument(const Helper *helper, size_t index, const ByrefLayout *layout,
                                    const char *name) {
    Address byref = {helper_argument(helper, index), layout->type, layout->alignment};
    return ir_field(helper->lw->b, byref, layout->object_index, name);
}

static IrValue define_copy(ModuleLowering *ml, const ByrefLayout *layout) {
    Helper helper = begin_helper(ml, "__Block_byref_object_copy_", 2);
    Address to = variable_in_argument(&helper, 0, layout, "dest-object");
    Address from = variable_in_argument(&helper, 1, layout, "src-object");
    move_variable(helper.lw, layout, to, from);
    return helper_end(&helper).pointer;
}

static IrValue define_dispose(ModuleLowering *ml, const ByrefLayout *layout) {
    Helper helper = begin_helper(ml, "__Block_byref_object_dispose_", 1);
    capture_dispose(helper.lw, layout->kind, variable_in_argument(&helper, 0, layout, "object"),
                    layout->variable, BLOCK_BYREF_CALLER);
    return helper_end(&helper).pointer;
}

/* Variables of one kind and alignment share their helpers, and structs those of their type. */
static const char *sharing_key(ModuleLowering *ml, const ByrefLayout *layout) {
    const Type *type = layout->variable->type;
    uint64_t offset = ir_field_offset(ml->ir, layout->type, layout->object_index);
    Text key = text_new(ml->arena);
    text_printf(&key, "%d %u", (int)layout->kind, ir_alignment_at(layout->alignment, offset));
    if (layout->kind == CAPTURE_STRUCT || layout->kind == CAPTURE_CLASS)
        text_printf(&key, " %p %d %d", (const void *)type->record, type->qualifiers.is_const,
                    type->qualifiers.is_volatile);
    return key.data;
}

const ByrefHelpers *byref_helpers(ModuleLowering *ml, const ByrefLayout *layout) {
    Map *known = &block_cache(ml)->byref_helpers;
    const char *key = sharing_key(ml, layout);
    ByrefHelpers *helpers = map_get(known, key);
    if (!helpers) {
        helpers = ARENA_NEW(ml->arena, ByrefHelpers);
        helpers->copy = define_copy(ml, layout);
        helpers->dispose = define_dispose(ml, layout);
        map_put(ml->arena, known, key, helpers);
    }
    return helpers;
}
