/* Fast enumeration. The collection hands out its elements in batches:
 *
 *     count = [collection countByEnumeratingWithState:&state objects:buffer count:16];
 *     if (count) {
 *         seen = *state.mutationsPtr;
 *         do {
 *             for (index = 0; index < count; index++) {
 *                 if (*state.mutationsPtr != seen) objc_enumerationMutation(collection);
 *                 element = state.itemsPtr[index];
 *                 BODY
 *             }
 *         } while ((count = the same message again));
 *     }
 *     element = nil;    // only if the loop did not declare it
 */
#include "lower/access.h"
#include "lower/arc.h"
#include "lower/expr.h"
#include "lower/local.h"
#include "lower/objc.h"
#include "lower/stmt/flow.h"
#include "lower/types.h"
#include "support/arithmetic.h"
#include "tree/uses.h"

enum { BUFFER_SLOTS = 16, STATE_EXTRA_WORDS = 5 };
enum { STATE_ITEMS = 1, STATE_MUTATIONS = 2 };

typedef struct {
    const Stmt *stmt;
    Local variable; /* if the loop declares its element */
    IrValue collection;
    IrCallee report_mutation;
    Address state;
    const Type *count_type;
    CallArgs fetch_arguments;
} Enumeration;

static const Type *make_state_type(ModuleLowering *ml) {
    TypeTable *types = ml->unit->types;
    const Type *word = type_builtin(types, TYPE_ULONG);
    const struct {
        const char *name;
        const Type *type;
    } fields[] = {
        {"state", word},
        {"itemsPtr", type_pointer_to(types, type_id(types))},
        {"mutationsPtr", type_pointer_to(types, word)},
        {"extra", type_array_of(types, word, STATE_EXTRA_WORDS)},
    };
    RecordDecl *record = ARENA_BOX(ml->arena, RecordDecl, .name = "__objcFastEnumerationState",
                                   .align = ml->options->target.pointer_size, .is_complete = true);
    for (unsigned i = 0; i < COUNT(fields); i++) {
        record->size = round_up(record->size, fields[i].type->align);
        vec_push(ml->arena, &record->fields,
                 ARENA_BOX(ml->arena, FieldDecl, .name = fields[i].name, .type = fields[i].type,
                           .parent = record, .index = i, .offset = 8 * record->size));
        record->size += fields[i].type->size;
    }
    record->size = round_up(record->size, record->align);
    record->type = type_record(types, record);
    return record->type;
}

static void add_pointer_argument(Lowering *lw, CallArgs *args, Address address, const Type *type) {
    call_add_argument(lw, args, rvalue_scalar(address.pointer),
                      type_pointer_to(lw->module->unit->types, type));
}

static void allocate_state(Lowering *lw, Enumeration *loop) {
    ModuleLowering *ml = lw->module;
    TypeTable *types = ml->unit->types;
    if (!ml->enumeration_state)
        ml->enumeration_state = make_state_type(ml);
    loop->state = temporary(lw, ml->enumeration_state, "state.ptr");
    zero_fill(lw, loop->state, ml->enumeration_state);
    const Type *buffer_type = type_array_of(types, type_id(types), BUFFER_SLOTS);
    Address buffer = temporary(lw, buffer_type, "items.ptr");

    const Target *target = &lw->options->target; /* NSUInteger is as wide as a pointer */
    loop->count_type = type_builtin(
        types, target->long_size < target->pointer_size ? TYPE_ULONG_LONG : TYPE_ULONG);
    add_pointer_argument(lw, &loop->fetch_arguments, loop->state, ml->enumeration_state);
    add_pointer_argument(lw, &loop->fetch_arguments, buffer, buffer_type);
    call_add_argument(lw, &loop->fetch_arguments,
                      rvalue_scalar(ir_const_int(lower_type(ml, loop->count_type), BUFFER_SLOTS)),
                      loop->count_type);
}

/* The element is in scope in the collection, where it must be nil, and valid for a block to copy.
 */
static Owned retain_beside_element(Lowering *lw, const Local *element, const Expr *collection,
                                   Reason reason) {
    CleanupScope scope = scope_enter(lw);
    local_initialize(lw, element);
    zero_fill(lw, local_object(lw, element), element->variable->type);
    local_push_destruction(lw, element);
    Owned retained = arc_lower_retained(lw, collection, reason);
    scope_exit_keeping(lw, &scope, &retained.value, 1);
    return retained;
}

static IrValue lower_collection(Lowering *lw, const Enumeration *loop) {
    const Expr *collection = loop->stmt->for_in.collection;
    const VarDecl *element = loop->stmt->for_in.variable;
    if (!lw->options->arc)
        return lower_scalar(lw, collection);
    Reason reason = BECAUSE(SPEC_FAST_ENUMERATION, "the collection for the length of the loop");
    Owned retained = lw->edition->fixes.initializes_element_first && element &&
                             expr_mentions(collection, element, SEARCH_OPERANDS)
                         ? retain_beside_element(lw, &loop->variable, collection, reason)
                         : arc_lower_retained(lw, collection, reason);
    return arc_release_later(lw, retained,
                             BECAUSE(SPEC_FAST_ENUMERATION, "the collection when the loop ends"));
}

static IrValue fetch_batch(Lowering *lw, const Enumeration *loop) {
    lw->module->loc = loop->stmt->loc;
    return objc_send(lw, loop->collection,
                     "countByEnumeratingWithState:objects:count:", &loop->fetch_arguments,
                     loop->count_type, NULL)
        .scalar;
}

static IrValue load_mutation_count(Lowering *lw, Address field, const char *name) {
    Address counter = {ir_load(lw->b, field, "mutationsptr"),
                       ir_integer(lw->ir, 8 * lw->options->target.long_size), field.alignment};
    return ir_load(lw->b, counter, name);
}

static void check_for_mutation(Lowering *lw, const Enumeration *loop, Address field, IrValue seen) {
    IrBuilder *b = lw->b;
    TypeTable *types = lw->module->unit->types;
    IrValue current = load_mutation_count(lw, field, "statemutations");
    IrBlock mutated = ir_new_block(b, "forcoll.mutated");
    IrBlock unchanged = ir_new_block(b, "forcoll.notmutated");
    ir_cond_br(b, ir_icmp(b, LLVMIntEQ, current, seen, ""), unchanged, mutated);

    ir_enter_block(b, mutated);
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(ir_bitcast(b, loop->collection, lw->ir->ptr, "")),
                      type_id(types));
    SignatureRequest request = {.result = type_builtin(types, TYPE_VOID)};
    call_emit(lw,
              &(Call){.signature = signature_of_call(lw->module, request, &args),
                      .callee = loop->report_mutation.pointer,
                      .args = &args},
              NULL);
    ir_enter_block(b, unchanged);
}

static bool promises_no_wrap(const Lowering *lw) {
    return !lw->edition->for_in_omits_wrap_flags;
}

static IrValue load_item(Lowering *lw, const Enumeration *loop, IrValue index, const Type *type) {
    IrBuilder *b = lw->b;
    Address field = ir_field(b, loop->state, STATE_ITEMS, "stateitems.ptr");
    IrValue items = ir_load(b, field, "stateitems");
    IrGepFlags flags = promises_no_wrap(lw) ? IR_GEP_INBOUNDS : IR_GEP_PLAIN;
    Address item = {ir_gep(b, flags, lw->ir->ptr, items, &index, 1, "currentitem.ptr"), lw->ir->ptr,
                    field.alignment};
    return ir_bitcast(b, ir_load(b, item, ""), lower_type(lw->module, type), "currentitem");
}

static void assign_element(Lowering *lw, const Expr *element, IrValue item) {
    if (element->kind != EXPR_CLEANUPS || !lw->edition->fixes.keeps_element_temporaries) {
        assign_lvalue(lw, item, lower_lvalue(lw, element), false);
        return;
    }
    CleanupScope scope = full_expression_enter(lw, element);
    assign_element(lw, element->cleanups.operand, item);
    scope_exit(lw, &scope);
}

static void bind_element(Lowering *lw, const Enumeration *loop, IrValue index) {
    const VarDecl *variable = loop->stmt->for_in.variable;
    if (!variable) {
        const Expr *element = loop->stmt->for_in.element;
        assign_element(lw, element, load_item(lw, loop, index, element->type));
        return;
    }
    local_initialize(lw, &loop->variable);
    LValue target = lvalue_of_variable(lw, variable);
    IrValue item = load_item(lw, loop, index, variable->type);
    /* The collection keeps a pseudo-strong element alive. */
    if (is_pseudo_strong(lw, variable))
        store_scalar(lw, item, target);
    else
        initialize_lvalue(lw, item, target);
    local_push_cleanups(lw, &loop->variable);
}

static void lower_batches(Lowering *lw, const Enumeration *loop, JumpTarget exit) {
    IrBuilder *b = lw->b;
    JumpTarget next = jump_target(lw, "forcoll.next");
    IrValue first_count = fetch_batch(lw, loop), zero = ir_const_null(first_count.type);
    IrBlock empty = ir_new_block(b, "forcoll.empty"), start = ir_new_block(b, "forcoll.loopinit");
    ir_cond_br(b, ir_test_null(b, first_count, "iszero"), empty, start);

    ir_enter_block(b, start);
    Address mutations = ir_field(b, loop->state, STATE_MUTATIONS, "mutationsptr.ptr");
    IrValue seen = load_mutation_count(lw, mutations, "forcoll.initial-mutations");

    IrBlock body = ir_new_block(b, "forcoll.loopbody");
    ir_enter_block(b, body);
    IrValue index = ir_phi(b, zero.type, "forcoll.index");
    IrValue count = ir_phi(b, zero.type, "forcoll.count");
    ir_add_incoming(index, zero, start);
    ir_add_incoming(count, first_count, start);
    check_for_mutation(lw, loop, mutations, seen);

    CleanupScope element_scope = scope_enter(lw);
    bind_element(lw, loop, index);
    lower_loop_body(lw, loop->stmt->for_in.body, (Exits){exit, next, NULL});
    scope_exit(lw, &element_scope);

    ir_enter_block(b, next.block);
    IrBlock refetch = ir_new_block(b, "forcoll.refetch");
    IrValue following = ir_binary(b, LLVMAdd, promises_no_wrap(lw) ? IR_NUW : IR_NO_FLAGS, index,
                                  ir_const_int(index.type, 1), "");
    ir_cond_br(b, ir_icmp(b, LLVMIntULT, following, count, ""), body, refetch);
    ir_add_incoming(index, following, next.block);
    ir_add_incoming(count, count, next.block);

    ir_enter_block(b, refetch);
    IrValue later_count = fetch_batch(lw, loop);
    ir_add_incoming(index, zero, b->block);
    ir_add_incoming(count, later_count, b->block);
    ir_cond_br(b, ir_test_null(b, later_count, ""), empty, body);
    ir_enter_block(b, empty);
}

void lower_for_in(Lowering *lw, const Stmt *stmt) {
    Enumeration loop = {stmt, .report_mutation = objc_enumeration_mutation_function(lw->module)};
    CleanupScope scope = scope_enter(lw);
    if (stmt->for_in.variable)
        loop.variable = local_allocate(lw, stmt->for_in.variable);
    JumpTarget exit = jump_target(lw, "forcoll.end");
    allocate_state(lw, &loop);
    loop.collection = lower_collection(lw, &loop);

    lower_batches(lw, &loop, exit);

    const Expr *element = stmt->for_in.element;
    if (element)
        assign_element(lw, element, ir_const_null(lower_type(lw->module, element->type)));
    scope_exit(lw, &scope);
    ir_enter_block(lw->b, exit.block);
}
