/* Virtual functions (Itanium ABI, section 2.5, without virtual bases). A class starts with the
 * tables of its dynamic bases, of which the first is its own too. Each of its virtual functions
 * then takes over the slots of those that it overrides, in any table, and gets a new one unless one
 * of them is in the first. A slot outside the overrider's own subobject needs a thunk. */
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"

typedef struct {
    CXCursor method;
    bool is_deleting;
    uint64_t
        result_offset; /* of the base that callers expect, in what the method's result points to */
    uint64_t owner_offset; /* of the subobject that the method is a member of */
} Slot;

typedef struct {
    uint64_t offset;
    VEC(Slot) slots;
} Table;

typedef VEC(Table) TableVec;

static bool is_same_declaration(CXCursor a, CXCursor b) {
    return clang_equalCursors(clang_getCanonicalCursor(a), clang_getCanonicalCursor(b));
}

static bool overrides(CXCursor method, CXCursor other) {
    CXCursor *overridden;
    unsigned count;
    clang_getOverriddenCursors(clang_getCanonicalCursor(method), &overridden, &count);
    bool found = is_same_declaration(method, other);
    for (unsigned i = 0; i < count && !found; i++)
        found = overrides(overridden[i], other);
    clang_disposeOverriddenCursors(overridden);
    return found;
}

static const TableVec *tables_of(const Importer *im, const Type *type) {
    return type->kind == TYPE_RECORD ? map_get_pointer(&im->vtable_layouts, type->record) : NULL;
}

static void inherit_tables(Importer *im, TableVec *tables, const FieldDecl *base) {
    const TableVec *inherited = tables_of(im, base->type);
    for (size_t i = 0; inherited && i < inherited->count; i++) {
        Table table = {.offset = inherited->items[i].offset + (base->offset / 8)};
        for (size_t j = 0; j < inherited->items[i].slots.count; j++) {
            Slot slot = inherited->items[i].slots.items[j];
            slot.owner_offset += base->offset / 8;
            vec_push(im->scratch, &table.slots, slot);
        }
        vec_push(im->scratch, tables, table);
    }
}

/* How far a covariant result must be moved, to be what the overridden method gives. */
static uint64_t result_offset(Importer *im, RecordDecl *record, CXCursor method,
                              CXCursor overridden) {
    const Type *own = import_type(im, clang_getCursorResultType(method));
    const Type *other = import_type(im, clang_getCursorResultType(overridden));
    if (own->kind != TYPE_POINTER || type_same(own->pointee, other->pointee))
        return 0;
    const FieldDecl *base = cxx_find_base(im, own->pointee, other->pointee);
    if (!base)
        record->unsupported = "a covariant result whose base is not plain to see";
    return base ? base->offset / 8 : 0;
}

static void place_method(Importer *im, RecordDecl *record, TableVec *tables, CXCursor method) {
    bool has_slot = false;
    for (size_t i = 0; i < tables->count; i++) {
        for (size_t j = 0; j < tables->items[i].slots.count; j++) {
            Slot *slot = &tables->items[i].slots.items[j];
            if (!overrides(method, slot->method))
                continue;
            *slot = (Slot){method, slot->is_deleting,
                           .result_offset = slot->result_offset +
                                            result_offset(im, record, method, slot->method)};
            has_slot |= i == 0 && !slot->result_offset;
        }
    }
    for (int i = 0; !has_slot && i < 1 + (method.kind == CXCursor_Destructor); i++)
        vec_push(im->scratch, &tables->items[0].slots, (Slot){method, .is_deleting = i});
}

static bool allows_inline_key_function(const Target *target) {
    return target->arch == ARCH_ARM64
               ? !target_is_darwin(target)
               : target->arch != ARCH_ARMV7K &&
                     (target->arch != ARCH_ARMV7 || target_is_darwin(target));
}

/* The first virtual function that is not inline. Whoever defines it defines the vtable. */
static CXCursor key_function(Importer *im, CXCursor record) {
    CursorVec methods = cxx_methods(im, record);
    for (size_t i = 0; i < methods.count; i++) {
        CXCursor method = methods.items[i], definition = clang_getCursorDefinition(method);
        if (clang_CXXMethod_isVirtual(method) && !clang_CXXMethod_isPureVirtual(method) &&
            cxx_is_user_provided(method) && !clang_Cursor_isFunctionInlined(method) &&
            (allows_inline_key_function(&im->options->target) ||
             !clang_Cursor_isFunctionInlined(definition)))
            return method;
    }
    return clang_getNullCursor();
}

static void find_home(Importer *im, ClassInfo *info, CXCursor record) {
    Instantiation instantiation = cxx_instantiation_of_class(im, record);
    CXCursor key =
        instantiation || info->is_internal ? clang_getNullCursor() : key_function(im, record);
    CXCursor definition = clang_getCursorDefinition(key);
    info->has_key_function = !clang_Cursor_isNull(key);
    if (instantiation == INSTANTIATION_EXPLICIT)
        info->vtable_home = HOME_INSTANTIATED;
    else if (instantiation == INSTANTIATION_EXTERN ||
             (info->has_key_function && clang_Cursor_isNull(definition)))
        info->vtable_home = HOME_ELSEWHERE;
    else if (!info->has_key_function || clang_Cursor_isFunctionInlined(definition))
        info->vtable_home = HOME_EACH_USER;
}

void cxx_lay_out_vtables(Importer *im, RecordDecl *record) {
    ClassInfo *info = record->cxx;
    CXCursor definition = cxx_definition_of(im, record);
    TableVec *tables = ARENA_NEW(im->scratch, TableVec);
    for (size_t i = 0; i < record->fields.count && record->fields.items[i]->is_base; i++)
        inherit_tables(im, tables, record->fields.items[i]);
    info->has_own_vptr = !tables->count;
    if (info->has_own_vptr)
        vec_push(im->scratch, tables, (Table){0});
    CursorVec methods = cxx_methods(im, definition);
    for (size_t i = 0; i < methods.count; i++)
        if (clang_CXXMethod_isVirtual(methods.items[i]))
            place_method(im, record, tables, methods.items[i]);
    map_put_pointer(im->scratch, &im->vtable_layouts, record, tables);
    info->is_abstract = clang_CXXRecord_isAbstract(definition);
    find_home(im, info, definition);
}

static void import_vtables(Importer *im, void *subject) {
    RecordDecl *record = subject;
    complete_type(im, record->type);
    const TableVec *tables = record->cxx->vtables.count ? NULL : tables_of(im, record->type);
    for (size_t i = 0; tables && i < tables->count; i++) {
        Vtable vtable = {.offset = tables->items[i].offset};
        for (size_t j = 0; j < tables->items[i].slots.count; j++) {
            Slot slot = tables->items[i].slots.items[j];
            vec_push(im->arena, &vtable.slots,
                     (VirtualSlot){import_function(im, slot.method), slot.is_deleting,
                                   vtable.offset - slot.owner_offset, slot.result_offset});
        }
        vec_push(im->arena, &record->cxx->vtables, vtable);
    }
}

void cxx_need_vtables(Importer *im, RecordDecl *record) {
    if (record->cxx->is_dynamic)
        importer_defer(im, import_vtables, record);
}

static void find_slot(Importer *im, void *subject) {
    MemberInfo *member = &((FunctionDecl *)subject)->member;
    complete_type(im, member->parent->type);
    const TableVec *tables = tables_of(im, member->parent->type);
    for (size_t i = tables ? tables->items[0].slots.count : 0; i-- > 0;)
        if (cursor_map_get(&im->decls, clang_getCanonicalCursor(
                                           tables->items[0].slots.items[i].method)) == subject &&
            !tables->items[0].slots.items[i].result_offset)
            member->slot = i;
    if (member->kind == MEMBER_DESTRUCTOR)
        member->deallocator = cxx_find_deallocator(im, member->parent->type);
}

void cxx_describe_virtual(Importer *im, FunctionDecl *function, CXCursor declaration) {
    MemberInfo *member = &function->member;
    member->is_virtual = true;
    member->is_pure = clang_CXXMethod_isPureVirtual(clang_getCanonicalCursor(declaration));
    member->is_deleted = clang_CXXMethod_isDeleted(declaration);
    if (member->kind == MEMBER_DESTRUCTOR) {
        char *symbol = arena_strdup(im->arena, function->symbol);
        size_t digit = 0;
        while (symbol[digit] && symbol[digit] == member->base_symbol[digit])
            digit++;
        if (symbol[digit])
            symbol[digit] = '0';
        member->deleting_symbol = symbol;
    }
    importer_defer(im, find_slot, function);
}

bool cxx_is_key_function(Importer *im, const FunctionDecl *function, CXCursor declaration) {
    return function->member.is_virtual && function->member.parent->cxx->has_key_function &&
           is_same_declaration(declaration,
                               key_function(im, cxx_definition_of(im, function->member.parent)));
}

/* --- Calls whose target is known --- */

static bool is_final(CXCursor method) {
    return !clang_Cursor_isNull(
        cursor_child_of_kind(clang_getCanonicalCursor(method), CXCursor_CXXFinalAttr));
}

/* The object before its conversions to a base. */
static Expr *whole_object(Expr *object) {
    for (;;) {
        Expr *pointer = object->kind == EXPR_UNARY && object->unary.op == UNARY_DEREF
                            ? object->unary.operand
                            : NULL;
        while (pointer && expr_is_cast(pointer, CAST_NO_OP))
            pointer = pointer->cast.operand;
        if (object->kind == EXPR_MEMBER && object->member.field->is_base)
            object = object->member.base;
        else if (expr_is_cast(object, CAST_NO_OP))
            object = object->cast.operand;
        else if (pointer && pointer->kind == EXPR_UNARY && pointer->unary.op == UNARY_ADDRESS &&
                 pointer->unary.operand->kind == EXPR_MEMBER &&
                 pointer->unary.operand->member.field->is_base)
            object = pointer->unary.operand;
        else
            return object;
    }
}

CXCursor cxx_devirtualize(Importer *im, CXCursor method, Expr **object) {
    if (is_final(method))
        return clang_CXXMethod_isPureVirtual(method) ? clang_getNullCursor() : method;
    Expr *whole = whole_object(*object);
    const TableVec *tables = tables_of(im, whole->type);
    CXCursor target = clang_getNullCursor();
    for (size_t i = 0; tables && i < tables->count; i++)
        for (size_t j = 0; j < tables->items[i].slots.count; j++)
            if (overrides(tables->items[i].slots.items[j].method, method))
                target = tables->items[i].slots.items[j].method;
    if (clang_Cursor_isNull(target) || clang_CXXMethod_isPureVirtual(target))
        return clang_getNullCursor();
    const Expr *named = whole;
    while (named->kind == EXPR_BINARY)
        named = named->binary.right;
    const VarDecl *captured = expr_captured_variable(named);
    bool is_object = captured ? !captured->type->reference
                              : named->kind == EXPR_VARIABLE || named->kind == EXPR_TEMPORARY ||
                                    named->kind == EXPR_MEMBER;
    bool is_known = is_object || whole->type->record->cxx->is_final || is_final(target);
    const Type *owner = import_record(im, clang_getCursorSemanticParent(target))->type;
    if (!is_known || !clang_equalTypes(clang_getCanonicalType(clang_getCursorResultType(target)),
                                       clang_getCanonicalType(clang_getCursorResultType(method))))
        return clang_getNullCursor();
    if (type_same(owner, whole->type))
        *object = whole;
    return type_same(owner, (*object)->type) ? target : clang_getNullCursor();
}
