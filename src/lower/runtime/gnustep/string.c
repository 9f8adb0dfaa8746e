/* Constant string objects. */
#include "lower/objc/string.h"
#include "lower/data.h"
#include "lower/runtime/gnustep/gnustep.h"

#include <ctype.h>

enum { FLAG_UTF16 = 2 };

static bool is_ascii(const StringValue *string) {
    for (size_t i = 0; i < string->length; i++)
        if ((unsigned char)string->bytes[i] > 0x7f)
            return false;
    return true;
}

/* Up to eight ASCII characters fit in the pointer, above their number and a tag. */
static IrValue tagged_string(Ir *ir, const StringValue *string) {
    enum { TAG = 4, TAG_BITS = 3, CHARACTER_BITS = 7 };
    uint64_t bits = string->length << TAG_BITS | TAG;
    for (size_t i = 0; i < string->length; i++)
        bits |= (uint64_t)string->bytes[i] << (64 - CHARACTER_BITS * (i + 1));
    return (IrValue){LLVMConstIntToPtr(ir_const_int(ir->i64, (int64_t)bits).ref, ir->ptr->llvm),
                     ir->ptr};
}

/* Words make a symbol that the linker can merge across files; NULL for any other string. */
static const char *mergeable_name(Arena *arena, const StringValue *string) {
    Text name = text_new(arena);
    text_append(&name, ".objc_str_");
    for (size_t i = 0; i < string->length; i++) {
        unsigned char character = (unsigned char)string->bytes[i];
        if (character != ' ' && (character > 0x7f || !isalnum(character)))
            return NULL;
        text_append_char(&name, (char)(character == ' ' ? '_' : character));
    }
    return name.data;
}

static IrValue add_utf16(ModuleLowering *ml, IrValue units) {
    IrValue variable = variable_add(ml, ".str", units, LLVMPrivateLinkage, NULL);
    LLVMSetGlobalConstant(variable.ref, true);
    LLVMSetUnnamedAddress(variable.ref, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(variable.ref, 0);
    return variable;
}

/* The class, flags, the length in characters and in bytes, a hash, and the characters. */
static IrValue string_contents(ModuleLowering *ml, const StringValue *string, IrValue isa) {
    Ir *ir = ml->ir;
    bool is_wide = !is_ascii(string);
    IrValue units = is_wide ? utf16_characters(ml, string) : NO_VALUE;
    int64_t length = (int64_t)(is_wide ? units.type->count - 1 : string->length);
    IrValue fields[] = {
        isa,
        ir_const_int(ir->i32, is_wide ? FLAG_UTF16 : 0),
        ir_const_int(ir->i32, length),
        ir_const_int(ir->i32, is_wide ? 2 * length : length),
        ir_const_int(ir->i32, 0),
        is_wide ? add_utf16(ml, units)
                : data_named_string(ml, string->bytes, string->length, "").pointer,
    };
    return ir_const_literal_struct(ir, fields, COUNT(fields), false);
}

static IrValue add_string_object(ModuleLowering *ml, const StringValue *string) {
    const char *class_name = ml->options->constant_string_class;
    ClassDecl string_class = {.name = class_name ? class_name : "NSConstantString"};
    attribute_add(&string_class.attributes, ATTR_DLLIMPORT);
    IrValue contents = string_contents(ml, string, gnustep_class_address(ml, &string_class));
    const char *name = mergeable_name(ml->arena, string);
    const char *section = gnustep_section(ml, SECTION_STRINGS);
    IrValue object = name ? gnustep_add_shared(ml, name, contents, section)
                          : variable_add(ml, ".objc_string", contents, LLVMPrivateLinkage, section);
    gnustep_settle_class_address(ml, object, 0, &string_class);
    gnustep(ml)->is_filled[SECTION_STRINGS] = true;
    return object;
}

IrValue gnustep_string_object(ModuleLowering *ml, const StringValue *string) {
    enum { LONGEST_TAGGED = 8 };
    if (ml->options->target.pointer_size == 8 && string->length <= LONGEST_TAGGED &&
        is_ascii(string))
        return tagged_string(ml->ir, string);
    return string_value_cached(ml, &gnustep(ml)->strings, string, add_string_object);
}
