#include "lower/block/capture.h"

#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/block/body.h"
#include "lower/block/cache.h"
#include "lower/cxx.h"
#include "lower/destroy.h"
#include "lower/expr.h"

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
    CleanupScope scope = scope_enter(lw);
    initialize_part(
        lw, value, lvalue_at(lw, field, type),
        BECAUSE_OF(capture->variable->name, SPEC_BLOCKS, "what the block literal captures"));
    scope_exit(lw, &scope);
}

static void initialize_capture(Lowering *lw, const BlockCapture *capture, Address field,
                               bool is_closure) {
    const VarDecl *variable = capture->variable;
    if (capture->kind == CAPTURE_BYREF) {
        ir_store(lw->b, captured_byref(lw, capture), field);
        return;
    }
    if (is_closure) {
        lower_aggregate(lw, variable->init, slot_for(lvalue_at(lw, field, variable->type)));
        return;
    }
    LValue member = variable->closure_field && !capture->is_nested
                        ? lvalue_of_variable(lw, variable)
                        : (LValue){0};
    Address source = capture->is_nested ? block_captured_address(lw, variable)
                     : member.type      ? member.address
                                        : local_address(lw, variable);
    if (variable->type->reference) {
        ir_store(lw->b,
                 load_scalar(lw, member.type ? member : lvalue_at(lw, source, variable->type)),
                 field);
    } else if (capture->kind == CAPTURE_CLASS && variable->copy) {
        cxx_copy_variable(lw, variable, field, source);
    } else if (capture->kind == CAPTURE_REFERENCE) {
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

static void store_capture(Lowering *lw, const StackLiteral *literal, size_t index) {
    const BlockCapture *capture = &literal->layout->captures.items[index];
    if (capture->variable->is_this) {
        ir_store(lw->b, lw->captured_this.ref ? lw->captured_this : lw->this_object,
                 ir_field(lw->b, literal->storage, capture->index, "block.captured-this.addr"));
        return;
    }
    Address field = ir_field(lw->b, literal->storage, capture->index, "block.captured");
    initialize_capture(lw, capture, field, literal->layout->block->invoked);
    if (!has_cleanup(capture))
        return;
    if (literal->cleanups)
        cleanup_activate(lw, literal->cleanups[index], literal->dominator);
    else if (is_being_returned(lw, literal->layout->block))
        cleanup_push_temporary(lw, capture_cleanup(lw, capture, field));
    else
        cleanup_push_extended(lw, capture_cleanup(lw, capture, field));
}

void stack_literal_capture(Lowering *lw, const StackLiteral *literal) {
    for (size_t i = 0; i < literal->layout->captures.count; i++)
        if (literal->layout->captures.items[i].kind != CAPTURE_CONSTANT)
            store_capture(lw, literal, i);
}

static StackLiteral *allocate(Lowering *lw, const BlockDecl *block) {
    const BlockLayout *layout = block_layout(lw->module, lw, block);
    StackLiteral *literal = ARENA_BOX(lw->arena, StackLiteral, .layout = layout);
    if (!block_is_global(layout))
        literal->storage = ir_alloca(lw->b, layout->type, layout->alignment, "block");
    return literal;
}

const StackLiteral *stack_literal(Lowering *lw, const BlockDecl *block) {
    const StackLiteral *prepared = map_get_pointer(&block_cache(lw->module)->prepared, block);
    return prepared ? prepared : allocate(lw, block);
}

static void prepare(Lowering *lw, const BlockDecl *block) {
    StackLiteral *literal = allocate(lw, block);
    const BlockLayout *layout = literal->layout;
    literal->cleanups = ARENA_ARRAY(lw->arena, ScopeDepth, layout->captures.count);
    for (size_t i = 0; i < layout->captures.count; i++) {
        const BlockCapture *capture = &layout->captures.items[i];
        if (!has_cleanup(capture))
            continue;
        Address field = ir_field(lw->b, literal->storage, capture->index, "");
        if (!literal->dominator)
            literal->dominator = field.pointer.ref;
        literal->cleanups[i] = cleanup_push_inactive(lw, capture_cleanup(lw, capture, field));
    }
    map_put_pointer(lw->arena, &block_cache(lw->module)->prepared, block, literal);
}

void block_enter_full_expression(Lowering *lw, const Expr *full) {
    if (!lw->edition->early_capture_cleanups)
        return;
    const ExprVec *objects = &full->cleanups.objects;
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i]->kind == EXPR_BLOCK)
            prepare(lw, objects->items[i]->block);
}
