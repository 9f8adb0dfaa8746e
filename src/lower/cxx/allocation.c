/* `new` and `delete`. An array whose elements need destroying has a cookie before it, which holds
 * their number, and in Arm's ABI their size before that. */
#include "lower/access.h"
#include "lower/call.h"
#include "lower/cxx.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/local.h"
#include "lower/symbol.h"
#include "lower/types.h"

static IrValue size_value(Lowering *lw, uint64_t size) {
    return ir_const_int(lw->ir->intptr, (int64_t)size);
}

static IrValue call_operator(Lowering *lw, const FunctionDecl *function, const CallArgs *args) {
    return call_emit(lw,
                     &(Call){.signature = signature_of_function(lw->module, function),
                             .callee = symbol_of_function(lw->module, function),
                             .function = function,
                             .args = args,
                             .is_builtin = true},
                     NULL)
        .scalar;
}

static bool takes_size(const FunctionDecl *deallocator) {
    return deallocator->type->function.param_count > 1;
}

/* `size` is passed if the operator takes it. */
static void deallocate(Lowering *lw, const FunctionDecl *deallocator, IrValue pointer,
                       IrValue size) {
    const ParamType *params = deallocator->type->function.params;
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(pointer), params[0].type);
    if (takes_size(deallocator))
        call_add_argument(lw, &args, rvalue_scalar(size), params[1].type);
    call_operator(lw, deallocator, &args);
}

static void free_object(Lowering *lw, const Cleanup *cleanup) {
    deallocate(lw, cleanup->data, cleanup->values[0], cleanup->values[1]);
}

Cleanup cxx_deallocation(Lowering *lw, const FunctionDecl *deallocator, IrValue object,
                         const Type *type) {
    if (!deallocator)
        refuse(lw->module, NO_LOC, "an operator delete that is not plain to see");
    return (Cleanup){.emit = free_object,
                     .paths = ON_EXIT_OR_UNWIND,
                     .data = deallocator,
                     .values = {object, size_value(lw, type->size)}};
}

/* --- Cookies --- */

static bool has_arm_cookies(const Lowering *lw) {
    const Target *target = &lw->options->target;
    return target_is_arm32(target) || (target->arch == ARCH_ARM64 && target_is_darwin(target));
}

static uint64_t cookie_size(const Lowering *lw, const Type *element) {
    uint64_t size = (uint64_t)lw->options->target.pointer_size * (has_arm_cookies(lw) ? 2 : 1);
    return size > element->align ? size : element->align;
}

static Address count_in_cookie(Lowering *lw, Address cookie, uint64_t size) {
    uint64_t word = lw->options->target.pointer_size,
             offset = has_arm_cookies(lw) ? word : size - word;
    if (offset)
        cookie = ir_advance_bytes(lw->b, cookie, (int64_t)offset, "");
    return ir_address_as(lw->b, cookie, lw->ir->intptr);
}

static Address write_cookie(Lowering *lw, Address memory, const Type *element, IrValue count) {
    if (memory.alignment < lw->options->target.pointer_size)
        memory.alignment = lw->options->target.pointer_size;
    uint64_t size = cookie_size(lw, element);
    if (has_arm_cookies(lw)) {
        Address first = ir_address_as(lw->b, memory, lw->ir->intptr);
        ir_store(lw->b, size_value(lw, element->size), first);
        ir_store(lw->b, count, ir_advance(lw->b, first, 1, ""));
    } else {
        ir_store(lw->b, count, count_in_cookie(lw, memory, size));
    }
    return ir_advance_bytes(lw->b, memory, (int64_t)size, "");
}

/* --- new --- */

/* An overflow gives a size that no allocation can have. */
static IrValue checked(Lowering *lw, const char *intrinsic, IrValue size, uint64_t operand,
                       IrValue *overflow) {
    IrValue pair = ir_call(lw->b, ir_intrinsic(lw->ir, intrinsic, IR_TYPES(lw->ir->intptr)),
                           IR_VALUES(size, size_value(lw, operand)), "");
    IrValue failed = ir_extract_value(lw->b, pair, 1, "");
    *overflow =
        overflow->ref ? ir_binary(lw->b, LLVMOr, IR_NO_FLAGS, *overflow, failed, "") : failed;
    return ir_extract_value(lw->b, pair, 0, "");
}

typedef struct {
    IrValue count; /* of elements */
    IrValue bare;  /* without the cookie */
    IrValue whole;
} Size;

static Size allocation_size(Lowering *lw, const Expr *expr) {
    uint64_t element = expr->type->pointee->size;
    uint64_t cookie = expr->allocation.has_cookie ? cookie_size(lw, expr->type->pointee) : 0;
    const Expr *count = expr->allocation.count;
    __int128 known = 1;
    if (!count || constant_integer_value(lw, count, &known))
        return (Size){size_value(lw, known), size_value(lw, known * element),
                      size_value(lw, cookie + (known * element))};
    if (count->type->size > lw->options->target.pointer_size)
        refuse(lw->module, expr->loc, "a `new` whose length is wider than size_t");
    const Expr *init = expr->allocation.init;
    IrValue listed =
        size_value(lw, init && init->kind == EXPR_INIT_LIST ? init->init_list.items.count : 0);
    bool is_signed = type_is_signed(count->type);
    Size size = {.count =
                     ir_int_cast(lw->b, lower_scalar(lw, count), lw->ir->intptr, is_signed, "")};
    IrValue overflow = NO_VALUE;
    if (is_signed && element == 1) /* otherwise the product overflows */
        overflow = ir_icmp(lw->b, LLVMIntSLT, size.count, listed, "");
    else if (!ir_is_null(listed))
        overflow = ir_icmp(lw->b, LLVMIntULT, size.count, listed, "");
    size.bare = size.whole =
        element == 1 ? size.count
                     : checked(lw, "llvm.umul.with.overflow", size.count, element, &overflow);
    if (cookie)
        size.whole = checked(lw, "llvm.uadd.with.overflow", size.whole, cookie, &overflow);
    if (overflow.ref)
        size.whole = ir_select(lw->b, overflow, ir_const_ones(lw->ir->intptr), size.whole, "");
    if (!cookie)
        size.bare = size.whole;
    return size;
}

/* A new array while it is initialised: first its listed elements, and then the rest. */
typedef struct {
    const Type *element;
    Address begin, next;
    Address progress; /* where the initialised part ends, if a list's elements must be destroyed */
    Size size;
    uint64_t listed;
    PartialMark partials;
} NewArray;

static void note_progress(Lowering *lw, const NewArray *array) {
    if (array->progress.pointer.ref)
        ir_store(lw->b, array->next.pointer, array->progress);
}

static void initialize_next(Lowering *lw, NewArray *array, const Expr *value) {
    note_progress(lw, array);
    const Type *type = lw->edition->fixes.owns_new_elements ? array->element : value->type;
    initialize_object(lw, value, NULL, lvalue_at(lw, array->next, type));
    array->next = ir_advance(lw->b, array->next, 1, "array.exp.next");
    array->next.alignment =
        ir_alignment_at(array->begin.alignment, ++array->listed * array->element->size);
}

static void initialize_listed(Lowering *lw, NewArray *array, const Expr *list) {
    if (destroyer_of(array->element)) {
        array->progress =
            temporary(lw, type_void_pointer(lw->module->unit->types), "array.init.end");
        LLVMValueRef start = cleanup_placeholder(lw);
        destroy_track_progress(
            lw,
            destroy_partial_array_cleanup(
                array->begin, array->progress, array->element,
                BECAUSE(SPEC_EXCEPTIONS, "an element of a new array whose list is abandoned")),
            array->progress, start);
    }
    for (size_t i = 0; i < list->init_list.items.count; i++)
        initialize_next(lw, array, list->init_list.items.items[i]);
}

static bool is_all_zeros(const Expr *value) {
    for (size_t i = 0; value->kind == EXPR_INIT_LIST && i < value->init_list.items.count; i++)
        if (value->init_list.items.items[i]->kind != EXPR_ZERO)
            return false;
    return value->kind == EXPR_ZERO || value->kind == EXPR_INIT_LIST;
}

static IrValue reduced(Lowering *lw, IrValue total, uint64_t part) {
    return part ? ir_binary(lw->b, LLVMSub, IR_NO_FLAGS, total, size_value(lw, part), "") : total;
}

static void fill_in_loop(Lowering *lw, NewArray *array, const Expr *filler) {
    IrBuilder *b = lw->b;
    IrBlock entry = b->block, loop = ir_new_block(b, "new.loop"),
            done = ir_new_block(b, "new.loop.end");
    IrValue first = array->next.pointer;
    IrValue end = ir_gep(b, IR_GEP_INBOUNDS, array->begin.element, array->begin.pointer,
                         &array->size.count, 1, "array.end");
    if (!ir_is_constant(array->size.count))
        ir_cond_br(b, ir_icmp(b, LLVMIntEQ, first, end, "array.isempty"), done, loop);
    ir_enter_block(b, loop);
    IrValue current = array->next.pointer = ir_phi(b, first.type, "array.cur");
    ir_add_incoming(current, first, entry);
    array->next.alignment = ir_alignment_at(array->begin.alignment, array->element->size);
    note_progress(lw, array);
    initialize_object(lw, filler, NULL, lvalue_at(lw, array->next, array->element));
    partial_end(lw, array->partials); /* within the loop, as clang does */
    IrValue next = ir_gep(b, IR_GEP_INBOUNDS, array->begin.element, current,
                          IR_VALUES(ir_const_int(lw->ir->i32, 1)), "array.next");
    ir_cond_br(b, ir_icmp(b, LLVMIntEQ, next, end, "array.atend"), done, loop);
    ir_add_incoming(current, next, b->block);
    ir_enter_block(b, done);
}

static void initialize_rest(Lowering *lw, NewArray *array, const Expr *filler) {
    if (ir_is_const_int(array->size.count) &&
        LLVMConstIntGetZExtValue(array->size.count.ref) <= array->listed)
        return;
    if (filler->kind == EXPR_UNSUPPORTED)
        refuse(lw->module, filler->loc, "%s", filler->unsupported);
    if (is_all_zeros(filler)) {
        ir_memset(lw->b, array->next, ir_const_null(lw->ir->i8),
                  reduced(lw, array->size.bare, array->listed * array->element->size), false);
    } else if (filler->kind != EXPR_CONSTRUCT) {
        fill_in_loop(lw, array, filler);
    } else if (filler->construct.constructor) {
        note_progress(lw, array);
        cxx_construct_elements(lw, filler, array->next,
                               reduced(lw, array->size.count, array->listed));
    }
}

static void initialize_elements(Lowering *lw, const Expr *expr, Address begin, Size size) {
    const Expr *init = expr->allocation.init;
    NewArray array = {expr->type->pointee, begin, begin, .size = size};
    bool is_list = init->kind == EXPR_INIT_LIST;
    const Expr *first =
        is_list && init->init_list.items.count ? init->init_list.items.items[0] : init;
    if (first->kind == EXPR_STRING)
        refuse(lw->module, init->loc, "a string as the initialiser of a new array");
    array.partials = partial_begin(lw);
    if (is_list)
        initialize_listed(lw, &array, init);
    initialize_rest(lw, &array, is_list ? init->init_list.filler : init);
    partial_end(lw, array.partials);
}

/* The library's allocator aligns for any object that fits, up to its limit. */
static unsigned allocation_alignment(const FunctionDecl *allocator, const Type *type) {
    unsigned alignment = allocator->is_replaceable ? TARGET_NEW_ALIGN : type->align;
    while (alignment > type->size && alignment > type->align)
        alignment /= 2;
    return alignment;
}

typedef struct {
    const FunctionDecl *deallocator;
    CallArgs args;
} Placement;

static void free_placed(Lowering *lw, const Cleanup *cleanup) {
    const Placement *placement = cleanup->data;
    call_operator(lw, placement->deallocator, &placement->args);
}

/* For an initialiser that throws. `args` are the allocator's. */
static ScopeDepth guard_memory(Lowering *lw, const Expr *expr, IrValue memory,
                               const CallArgs *args) {
    const FunctionDecl *deallocator = expr->allocation.deallocator;
    Cleanup cleanup = {.emit = free_object,
                       .paths = ON_UNWIND,
                       .data = deallocator,
                       .values = {memory, args->list.items[0].value.scalar}};
    if (!expr->allocation.placement.count)
        return cleanup_push_temporary(lw, cleanup);
    if (is_in_conditional(lw) &&
        !(args->list.count == 2 && args->list.items[1].value.kind == RVALUE_SCALAR))
        refuse(lw->module, expr->loc, "this placement `new` under a condition");
    if (is_in_conditional(lw)) { /* its one argument is saved where a size would be */
        cleanup.values[1] = args->list.items[1].value.scalar;
        return cleanup_push_temporary(lw, cleanup);
    }
    Placement *placement = ARENA_BOX(lw->arena, Placement, .deallocator = deallocator);
    call_add_argument(lw, &placement->args, rvalue_scalar(memory),
                      expr->allocation.allocator->type->function.result);
    for (size_t i = 1; i < args->list.count; i++)
        vec_push(lw->arena, &placement->args.list, args->list.items[i]);
    return cleanup_push(lw, (Cleanup){.emit = free_placed, .paths = ON_UNWIND, .data = placement});
}

static Address allocate(Lowering *lw, const Expr *expr, IrValue size, CallArgs *args) {
    const Type *type = expr->type->pointee;
    const FunctionDecl *allocator = expr->allocation.allocator;
    if (!allocator) {
        LValue given = lower_pointee(lw, expr->allocation.address);
        if (!given.is_alignment_certain)
            given.address.alignment = type->align;
        return given.address;
    }
    const ExprVec *placement = &expr->allocation.placement;
    call_add_argument(lw, args, rvalue_scalar(size), allocator->type->function.params[0].type);
    call_lower_arguments(lw, args, (const Expr *const *)placement->items, placement->count);
    return (Address){call_operator(lw, allocator, args), lw->ir->i8,
                     allocation_alignment(allocator, type)};
}

static IrValue build_in(Lowering *lw, const Expr *expr, Address memory, Size size,
                        const CallArgs *args) {
    const Type *type = expr->type->pointee;
    const Expr *init = expr->allocation.init;
    ScopeDepth guard =
        expr->allocation.deallocator ? guard_memory(lw, expr, memory.pointer, args) : 0;
    LLVMValueRef dominator = guard ? cleanup_placeholder(lw) : NULL;
    if (expr->allocation.has_cookie)
        memory = write_cookie(lw, memory, type, size.count);
    memory = ir_address_as(lw->b, memory, lower_memory_type(lw->module, type));
    if (init && expr->allocation.is_array)
        initialize_elements(lw, expr, memory, size);
    else if (init)
        initialize_part(lw, init, lvalue_at(lw, memory, type),
                        BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "the value of what `new` creates"));
    if (guard) {
        cleanup_deactivate(lw, guard, dominator);
        LLVMInstructionEraseFromParent(dominator);
    }
    return memory.pointer;
}

/* An allocator that cannot throw fails by giving null. */
IrValue cxx_lower_new(Lowering *lw, const Expr *expr) {
    Size size = allocation_size(lw, expr);
    CallArgs args = {0};
    Address memory = allocate(lw, expr, size.whole, &args);
    const FunctionDecl *allocator = expr->allocation.allocator;
    if (!allocator || !allocator->is_noexcept ||
        !(expr->allocation.init || destroyer_of(expr->type->pointee)))
        return build_in(lw, expr, memory, size, &args);
    Conditional conditional = conditional_new(lw);
    conditional_begin(lw, &conditional);
    IrBlock start = lw->b->block, present = ir_new_block(lw->b, "new.notnull"),
            end = ir_new_block(lw->b, "new.cont");
    ir_cond_br(lw->b, ir_test_null(lw->b, memory.pointer, "new.isnull"), end, present);
    ir_enter_block(lw->b, present);
    IrValue object = build_in(lw, expr, memory, size, &args);
    conditional_end(lw, &conditional);
    present = lw->b->block;
    ir_enter_block(lw->b, end);
    IrValue result = ir_phi(lw->b, object.type, "");
    ir_add_incoming(result, object, present);
    ir_add_incoming(result, ir_const_null(object.type), start);
    return result;
}

/* --- delete --- */

static Reason deleted(void) {
    return BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "what is being deleted");
}

/* The second value is the number of elements. */
static void free_array(Lowering *lw, const Cleanup *cleanup) {
    IrValue size = NO_VALUE;
    if (takes_size(cleanup->data)) {
        size = ir_binary(lw->b, LLVMMul, IR_NO_FLAGS, size_value(lw, cleanup->type->size),
                         cleanup->values[1], "");
        size = ir_binary(lw->b, LLVMAdd, IR_NO_FLAGS, size,
                         size_value(lw, cookie_size(lw, cleanup->type)), "");
    }
    deallocate(lw, cleanup->data, cleanup->values[0], size);
}

static void delete_array(Lowering *lw, const Expr *expr, Address begin, const Type *element) {
    uint64_t size = expr->allocation.has_cookie ? cookie_size(lw, element) : 0;
    Address memory = size ? ir_advance_bytes(lw->b, begin, -(int64_t)size, "") : begin;
    IrValue count = size ? ir_load(lw->b, count_in_cookie(lw, memory, size), "") : NO_VALUE;
    cleanup_push(lw, (Cleanup){.emit = free_array,
                               .paths = ON_EXIT_OR_UNWIND,
                               .values = {memory.pointer, count},
                               .data = expr->allocation.deallocator,
                               .type = element});
    if (destroyer_of(element)) {
        IrValue end =
            ir_gep(lw->b, IR_GEP_INBOUNDS, begin.element, begin.pointer, &count, 1, "delete.end");
        begin.alignment = ir_alignment_at(begin.alignment, element->size);
        Cleanup elements = destroy_range_cleanup(ON_EXIT, begin, end, element, deleted());
        elements.emit(lw, &elements);
    }
    cleanup_pop(lw);
}

void cxx_lower_delete(Lowering *lw, const Expr *expr) {
    const Type *type = expr->allocation.address->type->pointee;
    Address object = lower_pointer(lw, expr->allocation.address);
    IrBlock not_null = ir_new_block(lw->b, "delete.notnull"),
            end = ir_new_block(lw->b, "delete.end");
    ir_cond_br(lw->b, ir_test_null(lw->b, object.pointer, "isnull"), end, not_null);
    ir_enter_block(lw->b, not_null);
    const ClassInfo *info = type->kind == TYPE_RECORD ? type->record->cxx : NULL;
    if (expr->allocation.is_array) {
        delete_array(lw, expr, object, type);
    } else if (info && info->destructor && info->destructor->member.is_virtual && !info->is_final) {
        cxx_call_virtual_destructor(lw, cxx_deleting_variant(lw->module, info->destructor), object);
    } else {
        cleanup_push(lw, cxx_deallocation(lw, expr->allocation.deallocator, object.pointer, type));
        if (destroyer_of(type))
            destroyer_of(type)(lw, object, type, deleted());
        if (lw->options->size_level > 1) { /* the operator accepts null too */
            ir_enter_block(lw->b, end);
            cleanup_pop(lw);
            return;
        }
        cleanup_pop(lw);
    }
    ir_enter_block(lw->b, end);
}
