/* The structures that Apple's runtime reads. */
#include "lower/runtime/apple/apple.h"

static const IrType *define(Ir *ir, const char *name, const IrType *const *fields, size_t count) {
    IrType *type = ir_named_struct(ir, name);
    ir_set_body(ir, type, fields, count, false);
    return type;
}

/* A pointer to the size of an entry, their number, and the entries. */
static const IrType *list_of(Ir *ir, const char *name, const IrType *entry) {
    return ir_pointer_to(ir, define(ir, name, IR_TYPES(ir->i32, ir->i32, ir_array(ir, entry, 0))));
}

static void create_member_types(Ir *ir, AppleTypes *t) {
    t->method = define(ir, "struct._objc_method", IR_TYPES(ir->ptr, ir->ptr, ir->ptr));
    t->property = define(ir, "struct._prop_t", IR_TYPES(ir->ptr, ir->ptr));
    t->ivar =
        define(ir, "struct._ivar_t",
               IR_TYPES(ir_pointer_to(ir, t->ivar_offset), ir->ptr, ir->ptr, ir->i32, ir->i32));
    t->method_list = list_of(ir, "struct.__method_list_t", t->method);
    t->property_list = list_of(ir, "struct._prop_list_t", t->property);
    t->ivar_list = list_of(ir, "struct._ivar_list_t", t->ivar);
}

static void create_protocol_types(Ir *ir, AppleTypes *t) {
    IrType *list = ir_named_struct(ir, "struct._objc_protocol_list");
    t->protocol_list = ir_pointer_to(ir, list);
    t->protocol = define(ir, "struct._protocol_t",
                         IR_TYPES(ir->ptr, ir->ptr, t->protocol_list, t->method_list,
                                  t->method_list, t->method_list, t->method_list, t->property_list,
                                  ir->i32, ir->i32, ir->ptr_ptr, ir->ptr, t->property_list));
    ir_set_body(ir, list, IR_TYPES(ir->intptr, ir_array(ir, ir_pointer_to(ir, t->protocol), 0)),
                false);
}

static void create_class_types(Ir *ir, AppleTypes *t) {
    t->cache = ir_named_struct(ir, "struct._objc_cache");
    t->implementation =
        ir_pointer_to(ir, ir_function_type(ir, ir->ptr, IR_TYPES(ir->ptr, ir->ptr), false));
    t->class_data = define(ir, "struct._class_ro_t",
                           IR_TYPES(ir->i32, ir->i32, ir->i32, ir->ptr, ir->ptr, t->method_list,
                                    t->protocol_list, t->ivar_list, ir->ptr, t->property_list));
    IrType *class_object = ir_named_struct(ir, "struct._class_t");
    const IrType *class_pointer = ir_pointer_to(ir, class_object);
    ir_set_body(ir, class_object,
                IR_TYPES(class_pointer, class_pointer, ir_pointer_to(ir, t->cache),
                         ir_pointer_to(ir, t->implementation), ir_pointer_to(ir, t->class_data)),
                false);
    t->class_object = class_object;
    t->category = define(ir, "struct._category_t",
                         IR_TYPES(ir->ptr, class_pointer, t->method_list, t->method_list,
                                  t->protocol_list, t->property_list, t->property_list, ir->i32));
    t->exception_type =
        define(ir, "struct._objc_typeinfo", IR_TYPES(ir->ptr_ptr, ir->ptr, class_pointer));
}

/* It is passed to functions, so it needs a source type. */
static const Type *create_super_type(ModuleLowering *ml) {
    TypeTable *types = ml->unit->types;
    unsigned word = ml->options->target.pointer_size;
    RecordDecl *record = ARENA_BOX(ml->arena, RecordDecl, .name = "_objc_super", .size = 2 * word,
                                   .align = word, .is_complete = true);
    for (unsigned i = 0; i < 2; i++)
        vec_push(ml->arena, &record->fields,
                 ARENA_BOX(ml->arena, FieldDecl, .name = i ? "class" : "receiver",
                           .type = i ? type_class(types) : type_id(types), .parent = record,
                           .index = i, .offset = i * word * 8));
    record->type = type_record(types, record);
    return record->type;
}

void apple_types_create(ModuleLowering *ml, AppleTypes *types) {
    Ir *ir = ml->ir;
    types->ivar_offset = ml->options->target.arch == ARCH_ARM64 ? ir->i32 : ir->intptr;
    create_member_types(ir, types);
    create_protocol_types(ir, types);
    create_class_types(ir, types);
    types->string_object = define(ir, "struct.__builtin_NSString",
                                  IR_TYPES(ir_pointer_to(ir, ir->i32), ir->ptr, ir->i32));
    types->message_reference = define(ir, "struct._message_ref_t", IR_TYPES(ir->ptr, ir->ptr));
    types->super_message_reference =
        define(ir, "struct._super_message_ref_t", IR_TYPES(types->implementation, ir->ptr));
    types->super = create_super_type(ml);
}
