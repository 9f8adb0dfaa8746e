/* Giving a local aggregate its constant initial value, in the first of these ways that fits:
 *
 *     all zeros                               a memset
 *     large, with few nonzero parts           a memset, and a store for each such part
 *     large, and one byte repeated            a memset of that byte
 *     anything else                           a memcpy from a private constant */
#include "lower/data/internal.h"

/* An object up to this size is always copied; a larger one may be zeroed and given a few stores. */
enum { SMALL_OBJECT_SIZE = 32, MOST_STORES = 6 };

/* What every byte of a constant is, if not a number from 0 to 255. */
enum { BYTES_UNDEFINED = -1, BYTES_DIFFER = -2 };

bool constant_initializes_local(Lowering *lw, const VarDecl *variable) {
    const Type *type = variable->type, *element = type_base_element(type);
    if (!variable->init || (!type_is_array(type) && type->kind != TYPE_RECORD))
        return false;
    if (type_is_cxx_class(element) && !element->record->cxx->is_pod && !variable->is_constexpr)
        return false;
    bool has_weak = element->qualifiers.ownership == OWNERSHIP_WEAK ||
                    (element->kind == TYPE_RECORD && element->record->has_weak_member);
    if (has_weak && lw->edition->fixes.registers_weak_arrays)
        return false;
    bool is_plain = element->qualifiers.ownership <= OWNERSHIP_UNRETAINED;
    if (!is_plain && element->kind != TYPE_OBJECT_POINTER)
        return false;
    bool folds =
        expr_folds(variable->init, folding_in(&(ConstantContext){lw->module, .mode = FOLD_ANY}));
    if (!folds)
        constant_rule_out(lw->module, variable->init);
    return folds;
}

static bool has_members(IrValue constant) {
    return constant.type->kind == IR_ARRAY || constant.type->kind == IR_STRUCT;
}

/* After a memset, a vector of ordinary numbers is stored lane by lane. */
static bool is_stored_in_parts(IrValue constant) {
    return has_members(constant) || LLVMIsAConstantDataVector(constant.ref);
}

static IrValue member_of(IrValue constant, uint64_t index) {
    return (IrValue){LLVMGetAggregateElement(constant.ref, (unsigned)index),
                     ir_member_type(constant.type, index)};
}

static bool needs_no_store(IrValue constant) {
    return ir_is_null(constant) || LLVMIsUndef(constant.ref);
}

/* With typed pointers, a symbol that is seen at another type is an expression. */
static bool is_bare_symbol(Ir *ir, IrValue constant) {
    return LLVMIsAGlobalValue(constant.ref) &&
           (!ir->typed_pointers || constant.type->element == ir_symbol_contents(ir, constant.ref));
}

static bool takes_few_stores(Ir *ir, IrValue constant, unsigned *stores) {
    if (needs_no_store(constant))
        return true;
    if (!is_stored_in_parts(constant))
        return !is_bare_symbol(ir, constant) && ++*stores <= MOST_STORES;
    for (uint64_t i = 0; i < constant.type->count; i++)
        if (!takes_few_stores(ir, member_of(constant, i), stores))
            return false;
    return true;
}

static void store_whole(Lowering *lw, Address address, IrValue constant, bool is_volatile) {
    LLVMValueRef store = ir_store(lw->b, constant, address);
    LLVMSetVolatile(store, is_volatile);
    if (lw->edition->stores_constants_unaligned)
        ir_note_unstated_alignment(lw->ir, store);
}

static void store_nonzero_parts(Lowering *lw, Address address, IrValue constant, bool is_volatile) {
    const IrType *type = constant.type, *i32 = lw->ir->i32;
    for (uint64_t i = 0; i < type->count; i++) {
        IrValue member = member_of(constant, i);
        if (needs_no_store(member))
            continue;
        uint64_t offset = type->kind == IR_STRUCT ? ir_field_offset(lw->ir, type, (unsigned)i)
                                                  : i * ir_size_of(lw->ir, member.type);
        IrValue pointer = ir_gep(
            lw->b, lw->edition->indexes_constants_without_bounds ? IR_GEP_PLAIN : IR_GEP_INBOUNDS,
            type, address.pointer, IR_VALUES(ir_const_null(i32), ir_const_int(i32, (int64_t)i)),
            "");
        Address part = {pointer, member.type, ir_alignment_at(address.alignment, offset)};
        (is_stored_in_parts(member) ? store_nonzero_parts : store_whole)(lw, part, member,
                                                                         is_volatile);
    }
}

static int repeated_byte_of_number(Ir *ir, IrValue number) {
    if (LLVMIsAConstantExpr(number.ref) && LLVMGetConstOpcode(number.ref) == LLVMIntToPtr)
        number = (IrValue){LLVMGetOperand(number.ref, 0), ir->intptr};
    else if (number.type->kind == IR_FLOAT && number.type->count <= 64)
        number.ref = LLVMConstBitCast(number.ref, ir_integer(ir, number.type->count)->llvm);
    if (!ir_is_const_int(number))
        return BYTES_DIFFER;
    uint64_t byte = LLVMConstIntGetZExtValue(LLVMConstTruncOrBitCast(number.ref, ir->i8->llvm));
    uint64_t word = byte * (UINT64_MAX / UINT8_MAX), words[] = {word, word};
    LLVMValueRef repeated = LLVMConstIntOfArbitraryPrecision(LLVMTypeOf(number.ref), 2, words);
    return repeated == number.ref ? (int)byte : BYTES_DIFFER;
}

static int repeated_byte(Ir *ir, IrValue constant) {
    if (LLVMIsUndef(constant.ref) || !ir_size_of(ir, constant.type))
        return BYTES_UNDEFINED;
    if (ir_is_null(constant))
        return 0;
    if (!has_members(constant) && constant.type->kind != IR_VECTOR)
        return repeated_byte_of_number(ir, constant);
    int common = BYTES_UNDEFINED;
    for (uint64_t i = 0; i < constant.type->count && common != BYTES_DIFFER; i++) {
        int byte = repeated_byte(ir, member_of(constant, i));
        if (byte != BYTES_UNDEFINED)
            common = common == BYTES_UNDEFINED || common == byte ? byte : BYTES_DIFFER;
    }
    return common;
}

static Address image_of(ModuleLowering *ml, const VarDecl *variable, IrValue constant,
                        unsigned alignment) {
    Map *images = &data_cache(ml)->local_images;
    const Address *known = map_get_pointer(images, variable);
    if (known)
        return *known;
    bool has_prefix = !ml->edition->unprefixed_local_constants;
    bool is_anonymous = variable->owner.block && has_prefix;
    const char *name = arena_printf(ml->arena, "%s%s.%s", has_prefix ? "__const." : "",
                                    is_anonymous ? "<block>" : data_owner_name(ml, variable->owner),
                                    variable->name);
    Address image = data_add_constant(ml, name, constant, alignment);
    map_put_pointer(ml->arena, images, variable, arena_copy(ml->arena, &image, sizeof image));
    return image;
}

void constant_store(Lowering *lw, const VarDecl *variable, Address storage, IrValue constant) {
    Ir *ir = lw->ir;
    uint64_t size = ir_size_of(ir, constant.type);
    if (!size)
        return;
    bool is_volatile = variable->type->qualifiers.is_volatile, is_large = size > SMALL_OBJECT_SIZE;
    if (!has_members(constant)) {
        store_whole(lw, storage, constant, is_volatile);
        return;
    }
    IrValue length = ir_const_int(ir->intptr, (int64_t)size);
    unsigned stores = 0;
    if (ir_is_null(constant) || (is_large && takes_few_stores(ir, constant, &stores))) {
        storage = ir_address_as(lw->b, storage, ir->i8);
        ir_memset(lw->b, storage, ir_const_null(ir->i8), length, is_volatile);
        if (!needs_no_store(constant))
            store_nonzero_parts(lw, ir_address_as(lw->b, storage, constant.type), constant,
                                is_volatile);
        return;
    }
    int byte = is_large && !lw->edition->copies_repeated_bytes ? repeated_byte(ir, constant)
                                                               : BYTES_DIFFER;
    if (byte >= 0)
        ir_memset(lw->b, storage, ir_const_int(ir->i8, byte), length, is_volatile);
    else
        ir_memcpy(lw->b, storage, image_of(lw->module, variable, constant, storage.alignment),
                  length, is_volatile);
}
