/* Constant strings. CoreFoundation's are laid out alike under every runtime. */
#include "lower/objc/string.h"

#include "lower/objc/module.h"
#include "lower/ptrauth.h"
#include "lower/symbol.h"
#include "lower/types.h"
#include "support/utf8.h"

enum { CF_FLAGS_ASCII = 0x7c8, CF_FLAGS_UTF16 = 0x7d0 };

static bool is_plain_ascii(const StringValue *string) {
    for (size_t i = 0; i < string->length; i++)
        if (string->bytes[i] == '\0' || (unsigned char)string->bytes[i] > 0x7f)
            return false;
    return true;
}

IrValue utf16_characters(ModuleLowering *ml, const StringValue *string) {
    const IrType *i16 = ml->ir->i16;
    IrValueVec units = {0};
    for (const char *at = string->bytes, *end = at + string->length; at < end;) {
        uint32_t code_point = utf8_take(&at, end);
        if (code_point == UTF8_MALFORMED)
            break;
        if (code_point > 0xffff) {
            vec_push(ml->arena, &units, ir_const_int(i16, 0xd800 + ((code_point - 0x10000) >> 10)));
            code_point = 0xdc00 + (code_point & 0x3ff);
        }
        vec_push(ml->arena, &units, ir_const_int(i16, code_point));
    }
    vec_push(ml->arena, &units, ir_const_null(i16));
    return ir_const_array(ml->ir, i16, units.items, units.count);
}

static IrValue add_characters(ModuleLowering *ml, IrValue characters, bool is_ascii) {
    IrValue global = ir_add_global(ml->ir, ".str", characters.type);
    LLVMSetInitializer(global.ref, characters.ref);
    LLVMSetLinkage(global.ref, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(global.ref, true);
    LLVMSetUnnamedAddress(global.ref, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(global.ref, is_ascii ? 1 : 2);
    const char *mach_o_section =
        is_ascii ? "__TEXT,__cstring,cstring_literals" : "__TEXT,__ustring";
    ObjectFormat format = ml->options->target.object_format;
    if (format != OBJECT_COFF)
        LLVMSetSection(global.ref, format == OBJECT_MACHO ? mach_o_section : ".rodata");
    return ir_const_cast(global, ml->ir->ptr);
}

static const IrType *cf_string_type(ModuleLowering *ml) {
    ObjcModule *objc = objc_module(ml);
    if (!objc->cf_string_type) {
        Ir *ir = ml->ir;
        IrType *type = ir_named_struct(ir, "struct.__NSConstantString_tag");
        const IrType *length = lower_type(ml, type_builtin(ml->unit->types, TYPE_LONG));
        ir_set_body(ir, type, IR_TYPES(ir_pointer_to(ir, ir->i32), ir->i32, ir->ptr, length),
                    false);
        objc->cf_string_type = type;
    }
    return objc->cf_string_type;
}

static IrValue add_cf_string(ModuleLowering *ml, const StringValue *string) {
    Ir *ir = ml->ir;
    const IrType *type = cf_string_type(ml);
    IrValue isa =
        objc_external_variable(ml, "__CFConstantStringClassReference", ir_array(ir, ir->i32, 0));
    if (ml->options->target.object_format == OBJECT_COFF && LLVMIsDeclaration(isa.ref))
        LLVMSetDLLStorageClass(isa.ref, LLVMDLLImportStorageClass);
    symbol_settle_locality(ml, isa.ref);
    bool is_ascii = is_plain_ascii(string);
    IrValue characters =
        is_ascii ? ir_const_bytes(ir, arena_strndup(ml->arena, string->bytes, string->length),
                                  string->length + 1)
                 : utf16_characters(ml, string);
    IrValue fields[] = {
        ir_const_cast(isa, type->members[0]),
        ir_const_int(ir->i32, is_ascii ? CF_FLAGS_ASCII : CF_FLAGS_UTF16),
        add_characters(ml, characters, is_ascii),
        ir_const_int(type->members[3], (int64_t)characters.type->count - 1),
    };
    const char *name = "_unnamed_cfstring_";
    IrValue global = ml->edition->no_inert_strings
                         ? ir_add_global(ir, name, type)
                         : ir_add_global_with_attribute(ir, name, type, "objc_arc_inert");
    LLVMSetInitializer(global.ref, ir_const_struct(ir, type, fields, COUNT(fields)).ref);
    ptrauth_sign_field(ml, POINTER_TO_CLASS, global, 0);
    LLVMSetLinkage(global.ref, LLVMPrivateLinkage);
    LLVMSetAlignment(global.ref, ml->options->target.pointer_size);
    LLVMSetSection(global.ref,
                   target_is_darwin(&ml->options->target) ? "__DATA,__cfstring" : "cfstring");
    return global;
}

IrValue string_value_cached(ModuleLowering *ml, Map *cache, const StringValue *string,
                            StringMaker *make) {
    const IrValue *known = map_get_bytes(cache, string->bytes, string->length);
    if (known)
        return *known;
    IrValue global = make(ml, string);
    map_put_bytes(ml->arena, cache, string->bytes, string->length,
                  arena_copy(ml->arena, &global, sizeof global));
    return global;
}

IrValue objc_cf_string(ModuleLowering *ml, const StringValue *string) {
    return string_value_cached(ml, &objc_module(ml)->cf_strings, string, add_cf_string);
}

IrValue objc_constant_string(ModuleLowering *ml, const Expr *literal) {
    if (literal->kind == EXPR_BOXED)
        objc_refuse_if_lacking(ml, ml->edition->boxes_strings_at_run_time,
                               "a boxed string literal");
    const Expr *source =
        literal->kind == EXPR_BOXED ? expr_skip_casts(literal->literal.elements.items[0]) : literal;
    IrValue object = ml->options->constant_cfstrings && objc_runtime_is_apple(ml->options->runtime)
                         ? objc_cf_string(ml, &source->string)
                         : objc_abi(ml)->string_object(ml, &source->string);
    return ir_const_cast(object, lower_type(ml, literal->type));
}
