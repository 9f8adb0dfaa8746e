/* `new` and `delete`, with the library's global operators. An array whose elements need destroying
 * has a cookie before it, which holds their number, and in Arm's ABI their size before that. */
#include "lower/access.h"
#include "lower/call.h"
#include "lower/cxx.h"
#include "lower/expr.h"
#include "lower/local.h"
#include "lower/symbol.h"
#include "lower/types.h"

static IrValue size_value(Lowering *lw, uint64_t size) {
    return ir_const_int(lw->ir->intptr, (int64_t)size);
}

/* A pointer among the arguments selects `delete`, and a size besides it the sized form. */
static IrValue call_operator(Lowering *lw, bool is_array, IrValue pointer, IrValue size) {
    ModuleLowering *ml = lw->module;
    TypeTable *types = ml->unit->types;
    const Type *size_type = type_size_t(types), *address = type_void_pointer(types);
    CallArgs args = {0};
    if (pointer.ref)
        call_add_argument(lw, &args, rvalue_scalar(pointer), address);
    if (size.ref)
        call_add_argument(lw, &args, rvalue_scalar(size), size_type);
    ParamType params[] = {{.type = pointer.ref ? address : size_type}, {.type = size_type}};
    static const char *const names[2][2] = {{"nw", "na"}, {"dlPv", "daPv"}};
    FunctionDecl *function = ARENA_BOX(
        ml->arena, FunctionDecl, .name = "operator", .linkage = LINKAGE_EXTERNAL,
        .symbol = arena_printf(ml->arena, "_Z%s%s", names[pointer.ref != NULL][is_array],
                               !size.ref                            ? ""
                               : size_type->kind == TYPE_UINT       ? "j"
                               : size_type->kind == TYPE_ULONG_LONG ? "y"
                                                                    : "m"),
        .type = type_function(
            types, (FunctionType){.result = pointer.ref ? type_builtin(types, TYPE_VOID) : address,
                                  .params = params,
                                  .param_count = args.list.count,
                                  .has_prototype = true}));
    attribute_add(&function->attributes, pointer.ref ? ATTR_NOTHROW : ATTR_RETURNS_NONNULL);
    if (!pointer.ref) {
        attribute_add(&function->attributes, ATTR_ALLOC_SIZE);
        function->attributes.alloc_size[0] = 1;
    }
    IrValue callee = symbol_of_function(ml, function);
    ir_add_function_attribute(lw->ir, callee.ref, "nobuiltin");
    LLVMValueRef call;
    RValue result = call_emit(lw,
                              &(Call){.signature = signature_of_function(ml, function),
                                      .callee = callee,
                                      .function = function,
                                      .args = &args},
                              &call);
    ir_add_function_attribute(lw->ir, call, "builtin");
    if (!pointer.ref)
        ir_add_attribute(call, IR_RESULT_ATTRIBUTES, ir_attribute(lw->ir, "noalias", 0));
    return result.scalar;
}

/* --- Cookies --- */

static bool has_arm_cookies(const Lowering *lw) {
    const Target *target = &lw->options->target;
    return target_is_arm32(target) || (target->arch == ARCH_ARM64 && target_is_darwin(target));
}

static uint64_t cookie_size(const Lowering *lw, const Type *element) {
    if (!destroyer_of(element))
        return 0;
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

static Address write_cookie(Lowering *lw, Address memory, const Type *element, uint64_t count) {
    if (memory.alignment < lw->options->target.pointer_size)
        memory.alignment = lw->options->target.pointer_size;
    uint64_t size = cookie_size(lw, element);
    if (has_arm_cookies(lw)) {
        Address first = ir_address_as(lw->b, memory, lw->ir->intptr);
        ir_store(lw->b, size_value(lw, element->size), first);
        ir_store(lw->b, size_value(lw, count), ir_advance(lw->b, first, 1, ""));
    } else {
        ir_store(lw->b, size_value(lw, count), count_in_cookie(lw, memory, size));
    }
    return ir_advance_bytes(lw->b, memory, (int64_t)size, "");
}

/* --- new --- */

static void free_memory(Lowering *lw, const Cleanup *cleanup) {
    const Expr *expr = cleanup->data;
    call_operator(lw, expr->allocation.is_array, cleanup->values[0], cleanup->values[1]);
}

static void initialize_elements(Lowering *lw, const Expr *expr, Address begin) {
    const Expr *init = expr->allocation.init;
    uint64_t count = expr->allocation.count;
    if (init->kind == EXPR_ZERO)
        ir_memset(lw->b, begin, ir_const_null(lw->ir->i8),
                  size_value(lw, count * expr->type->pointee->size), false);
    else if (init->kind != EXPR_CONSTRUCT)
        refuse(lw->module, init->loc, "this initialiser of a new array");
    else if (init->construct.constructor)
        cxx_construct_elements(lw, init, begin, size_value(lw, count));
}

/* The allocator aligns for any object that fits, up to two words. */
static unsigned allocation_alignment(const Lowering *lw, const Type *type) {
    unsigned alignment = 2 * lw->options->target.pointer_size;
    while (alignment > type->size && alignment > type->align)
        alignment /= 2;
    return alignment;
}

IrValue cxx_lower_new(Lowering *lw, const Expr *expr) {
    const Type *type = expr->type->pointee;
    const Expr *init = expr->allocation.init, *place = expr->allocation.address;
    bool is_array = expr->allocation.is_array;
    uint64_t cookie = is_array ? cookie_size(lw, type) : 0;
    IrValue size = size_value(lw, cookie + (type->size * (is_array ? expr->allocation.count : 1)));
    LValue given = place ? lower_pointee(lw, place) : (LValue){0};
    Address memory = place ? given.address
                           : (Address){call_operator(lw, is_array, NO_VALUE, size), lw->ir->i8,
                                       allocation_alignment(lw, type)};
    if (place && !given.is_alignment_certain)
        memory.alignment = type->align;
    ScopeDepth guard = 0;
    LLVMValueRef dominator = NULL;
    if (!place && lw->options->exceptions) {
        bool is_sized = lw->options->sized_deallocation;
        guard = cleanup_push_temporary(
            lw, (Cleanup){.emit = free_memory,
                          .paths = ON_UNWIND,
                          .data = expr,
                          .values = {memory.pointer, is_sized ? size : NO_VALUE}});
        dominator = cleanup_placeholder(lw);
    }
    if (cookie)
        memory = write_cookie(lw, memory, type, expr->allocation.count);
    memory = ir_address_as(lw->b, memory, lower_memory_type(lw->module, type));
    if (init && is_array)
        initialize_elements(lw, expr, memory);
    else if (init)
        initialize_object(lw, init, NULL, lvalue_at(lw, memory, type));
    if (guard) {
        cleanup_deactivate(lw, guard, dominator);
        LLVMInstructionEraseFromParent(dominator);
    }
    return memory.pointer;
}

/* --- delete --- */

static Reason deleted(void) {
    return BECAUSE(SPEC_OWNERSHIP_SEMANTICS, "what is being deleted");
}

/* The second value is the number of elements. */
static void free_array(Lowering *lw, const Cleanup *cleanup) {
    IrValue size = NO_VALUE;
    if (cleanup->values[1].ref && lw->options->sized_deallocation) {
        size = ir_binary(lw->b, LLVMMul, IR_NO_FLAGS, size_value(lw, cleanup->type->size),
                         cleanup->values[1], "");
        size = ir_binary(lw->b, LLVMAdd, IR_NO_FLAGS, size,
                         size_value(lw, cookie_size(lw, cleanup->type)), "");
    }
    call_operator(lw, true, cleanup->values[0], size);
}

static void delete_array(Lowering *lw, Address begin, const Type *element) {
    uint64_t size = cookie_size(lw, element);
    Address memory = size ? ir_advance_bytes(lw->b, begin, -(int64_t)size, "") : begin;
    IrValue count = size ? ir_load(lw->b, count_in_cookie(lw, memory, size), "") : NO_VALUE;
    cleanup_push(lw, (Cleanup){.emit = free_array,
                               .paths = ON_EXIT_OR_UNWIND,
                               .values = {memory.pointer, count},
                               .type = element});
    if (size) {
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
    if (expr->allocation.is_array) {
        delete_array(lw, object, type);
    } else {
        IrValue size = lw->options->sized_deallocation ? size_value(lw, type->size) : NO_VALUE;
        cleanup_push(lw, (Cleanup){.emit = free_memory,
                                   .paths = ON_EXIT_OR_UNWIND,
                                   .data = expr,
                                   .values = {object.pointer, size}});
        if (destroyer_of(type))
            destroyer_of(type)(lw, object, type, deleted());
        cleanup_pop(lw);
    }
    ir_enter_block(lw->b, end);
}
