/* Virtual functions (Itanium ABI, sections 2.5 and 3.2). A class has one symbol for all its tables.
 * In each, the offset to the whole object and its type information come before the address that
 * objects point to, and the functions from there on. A thunk serves a slot whose function expects
 * `this` at another offset. */
#include "lower/access.h"
#include "lower/cxx.h"
#include "lower/ptrauth.h"
#include "lower/symbol/table.h"
#include "lower/tbaa.h"
#include "lower/types.h"

enum { WORDS_BEFORE_FUNCTIONS = 2 };

static const FunctionDecl *overrider_in(ModuleLowering *ml, VirtualSlot slot) {
    return slot.is_deleting ? cxx_deleting_variant(ml, slot.function) : slot.function;
}

static bool needs_thunk(VirtualSlot slot) {
    return slot.adjustment || slot.result_adjustment;
}

LLVMLinkage cxx_vtable_linkage(const RecordDecl *record) {
    static const LLVMLinkage linkages[] = {[HOME_HERE] = LLVMExternalLinkage,
                                           [HOME_ELSEWHERE] = LLVMAvailableExternallyLinkage,
                                           [HOME_EACH_USER] = LLVMLinkOnceODRLinkage,
                                           [HOME_INSTANTIATED] = LLVMWeakODRLinkage};
    return record->cxx->is_internal ? LLVMInternalLinkage : linkages[record->cxx->vtable_home];
}

static IrValue trap_function(ModuleLowering *ml, const char *name) {
    IrValue symbol = ir_find_symbol(ml->ir, name);
    if (symbol.ref)
        return symbol;
    symbol =
        ir_add_function(ml->ir, name, ir_function_type(ml->ir, ml->ir->void_type, NULL, 0, false))
            .pointer;
    LLVMSetUnnamedAddress(symbol.ref, LLVMGlobalUnnamedAddr);
    symbol_settle_locality(ml, symbol.ref);
    return symbol;
}

static IrValue slot_value(ModuleLowering *ml, VirtualSlot slot) {
    const MemberInfo *member = &slot.function->member;
    if (member->is_pure || member->is_deleted)
        return trap_function(ml, member->is_pure ? "__cxa_pure_virtual" : "__cxa_deleted_virtual");
    return needs_thunk(slot) ? cxx_thunk(ml, overrider_in(ml, slot), slot, false)
                             : symbol_of_function(ml, overrider_in(ml, slot));
}

static IrValue table_value(ModuleLowering *ml, const RecordDecl *record, const Vtable *table) {
    Ir *ir = ml->ir;
    IrValueVec words = {0};
    vec_push(ml->arena, &words,
             (IrValue){LLVMConstIntToPtr(ir_const_int(ir->intptr, -(int64_t)table->offset).ref,
                                         ir->ptr->llvm),
                       ir->ptr});
    vec_push(ml->arena, &words,
             ml->options->without_rtti ? ir_const_null(ir->ptr) : cxx_type_info(ml, record->type));
    for (size_t i = 0; i < table->slots.count; i++)
        vec_push(ml->arena, &words, slot_value(ml, table->slots.items[i]));
    return ir_const_array(ir, ir->ptr, words.items, words.count);
}

static const char *vtable_name(ModuleLowering *ml, const RecordDecl *record) {
    return arena_printf(ml->arena, "_ZTV%s", cxx_class_name(ml, record));
}

static void define_if_needed(ModuleLowering *ml, const void *subject);

void cxx_require_unsigned_code(ModuleLowering *ml) {
    if (ptrauth_signs(ml, POINTER_TO_FUNCTION))
        refuse(ml, NO_LOC, "a C++ vtable or pointer to a method, with pointer authentication");
}

/* Apple's loader does not merge the copies of a weak table, so nothing may rest on its address. */
static bool has_significant_address(const ModuleLowering *ml, const RecordDecl *record) {
    LLVMLinkage linkage = cxx_vtable_linkage(record);
    bool is_weak = linkage == LLVMLinkOnceODRLinkage || linkage == LLVMWeakODRLinkage;
    return ml->edition->vtables_have_addresses &&
           !(is_weak && target_is_darwin(&ml->options->target));
}

static IrValue vtable_symbol(ModuleLowering *ml, const RecordDecl *record) {
    cxx_require_unsigned_code(ml);
    Ir *ir = ml->ir;
    lower_type(ml, record->type); /* which refuses a layout that we lack */
    IrValue symbol = ir_find_symbol(ir, vtable_name(ml, record));
    if (symbol.ref)
        return symbol;
    IrTypeVec tables = {0};
    for (size_t i = 0; i < record->cxx->vtables.count; i++)
        vec_push(ml->arena, &tables,
                 ir_array(ir, ir->ptr,
                          WORDS_BEFORE_FUNCTIONS + record->cxx->vtables.items[i].slots.count));
    symbol = ir_add_global(ir, vtable_name(ml, record),
                           ir_struct(ir, tables.items, tables.count, false));
    LLVMSetGlobalConstant(symbol.ref, true);
    if (!has_significant_address(ml, record))
        LLVMSetUnnamedAddress(symbol.ref, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(symbol.ref, ml->options->target.pointer_size);
    LLVMSetVisibility(symbol.ref, symbol_visibility(ml, &record->attributes, false));
    symbol_settle_locality(ml, symbol.ref);
    vec_push(ml->arena, &symbols_of(ml)->deferred_vtables, (Deferred){define_if_needed, record});
    return symbol;
}

void cxx_define_vtable(ModuleLowering *ml, const RecordDecl *record) {
    ml->loc = record->loc;
    if (!begin_definition(ml, record,
                          arena_printf(ml->arena, "the vtable of %s", record->cxx->full_name)))
        return;
    LLVMValueRef symbol = vtable_symbol(ml, record).ref;
    if (!LLVMIsDeclaration(symbol))
        return;
    IrValueVec tables = {0};
    for (size_t i = 0; i < record->cxx->vtables.count; i++)
        vec_push(ml->arena, &tables, table_value(ml, record, &record->cxx->vtables.items[i]));
    LLVMSetInitializer(symbol,
                       ir_const_literal_struct(ml->ir, tables.items, tables.count, false).ref);
    cxx_place_class_data(ml, symbol, cxx_vtable_linkage(record), record->cxx->visibility);
}

/* The optimiser is shown another unit's table, unless that would name code which may not exist. */
static bool can_show(ModuleLowering *ml, const RecordDecl *record) {
    const ClassInfo *info = record->cxx;
    for (size_t i = 0; i < info->vtables.count; i++) {
        for (size_t j = 0; j < info->vtables.items[i].slots.count; j++) {
            const FunctionDecl *function = overrider_in(ml, info->vtables.items[i].slots.items[j]);
            IrValue symbol = ir_find_symbol(ml->ir, linkage_name(ml, function));
            if (function->is_inline && !function->member.is_pure &&
                (!symbol.ref || LLVMIsDeclaration(symbol.ref)))
                return false;
        }
    }
    return is_optimizing(ml) && info->visibility != DECLARED_VISIBILITY_HIDDEN;
}

static void define_if_needed(ModuleLowering *ml, const void *subject) {
    const RecordDecl *record = subject;
    if (record->cxx->vtable_home != HOME_ELSEWHERE || can_show(ml, record))
        cxx_define_vtable(ml, record);
    else
        vec_push(ml->arena, &symbols_of(ml)->foreign_vtables, record);
}

void cxx_show_foreign_vtables(ModuleLowering *ml) {
    for (size_t i = 0; i < symbols_of(ml)->foreign_vtables.count; i++)
        if (can_show(ml, symbols_of(ml)->foreign_vtables.items[i]))
            cxx_define_vtable(ml, symbols_of(ml)->foreign_vtables.items[i]);
}

void cxx_define_thunks(ModuleLowering *ml, const FunctionDecl *function) {
    const ClassInfo *info = function->member.parent->cxx;
    for (size_t i = 0; i < info->vtables.count; i++) {
        for (size_t j = 0; j < info->vtables.items[i].slots.count; j++) {
            VirtualSlot slot = info->vtables.items[i].slots.items[j];
            if (needs_thunk(slot) && overrider_in(ml, slot) == function)
                cxx_thunk(ml, function, slot, true);
        }
    }
}

/* --- The pointers in objects --- */

IrValue cxx_vtable_pointer(ModuleLowering *ml, const RecordDecl *record, uint64_t offset) {
    int64_t word = ml->options->target.pointer_size;
    for (size_t i = 0; i < record->cxx->vtables.count; i++) {
        const Vtable *table = &record->cxx->vtables.items[i];
        if (table->offset == offset)
            return ir_const_address_in_range(ml->ir, vtable_symbol(ml, record), i,
                                             WORDS_BEFORE_FUNCTIONS, -WORDS_BEFORE_FUNCTIONS * word,
                                             (int64_t)table->slots.count * word);
    }
    refuse(ml, NO_LOC, "a constant of the class '%s', whose vtable is not known",
           record->cxx->full_name);
}

void cxx_set_vtable_pointers(Lowering *lw, const RecordDecl *record, Address object) {
    for (size_t i = 0; i < record->cxx->vtables.count; i++) {
        const Vtable *table = &record->cxx->vtables.items[i];
        IrValue address = cxx_vtable_pointer(lw->module, record, table->offset);
        Address place = table->offset
                            ? ir_advance_bytes(lw->b, object, (int64_t)table->offset, "add.ptr")
                            : object;
        place.element = lw->ir->ptr;
        tbaa_tag(lw->module, ir_store(lw->b, address, place), tbaa_of_vtable_pointer(lw->module));
    }
}

Address cxx_load_vtable(Lowering *lw, Address object) {
    cxx_require_unsigned_code(lw->module);
    object.element = lw->ir->ptr;
    IrValue table = ir_load(lw->b, object, "vtable");
    tbaa_tag(lw->module, table.ref, tbaa_of_vtable_pointer(lw->module));
    return (Address){table, lw->ir->ptr, lw->options->target.pointer_size};
}

IrValue cxx_load_virtual_function(Lowering *lw, const FunctionDecl *function, IrValue object) {
    const MemberInfo *member = &function->member;
    Address entry = cxx_load_vtable(lw, address_of_pointee(lw, object, member->parent->type));
    IrValue index = ir_const_int(lw->ir->i64, member->slot + member->is_deleting_variant);
    entry.pointer = ir_gep(lw->b, IR_GEP_INBOUNDS, entry.element, entry.pointer, &index, 1, "vfn");
    return ir_load(lw->b, entry, "");
}
