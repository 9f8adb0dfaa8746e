/* An encoding is written by one recursive walk over the type. A Style travels with the walk and
 * says how much to spell out at that place. It shrinks on the way down, so that a struct which is
 * reached through pointers is soon only named, and the walk ends even on a recursive type. */
#include "tree/encoding.h"

#include "options/edition.h"
#include "support/text.h"
#include "tree/members.h"

#include <inttypes.h>
#include <string.h>

/* How much is said of the type at one place in an encoding. */
typedef enum {
    OUTERMOST = 1 << 0,       /* `const` shows, as 'r' */
    EXPAND_RECORD = 1 << 1,   /* a record lists its fields */
    EXPAND_POINTEE = 1 << 2,  /* so does the record that a pointer points to */
    NAME_CLASSES = 1 << 3,    /* @"Class<Protocol>" */
    NAME_FIELDS = 1 << 4,     /* in an ivar: fields and classes are named */
    SPELL_OUT_BLOCK = 1 << 5, /* @?<result@?parameters> */
    IS_FIELD = 1 << 6,
    WHOLE_TYPE = OUTERMOST | EXPAND_RECORD | EXPAND_POINTEE,
} Style;

typedef struct {
    Text text;
    EncodingSite site;
    const ImplDecl *impl; /* whose metadata is being encoded, or NULL */
} Encoder;

static void encode(Encoder *e, const Type *type, unsigned style);

static const char primitive_codes[] = {
    [TYPE_VOID] = 'v',        [TYPE_BOOL] = 'B',       [TYPE_SCHAR] = 'c',  [TYPE_UCHAR] = 'C',
    [TYPE_SHORT] = 's',       [TYPE_USHORT] = 'S',     [TYPE_INT] = 'i',    [TYPE_UINT] = 'I',
    [TYPE_LONG_LONG] = 'q',   [TYPE_ULONG_LONG] = 'Q', [TYPE_INT128] = 't', [TYPE_UINT128] = 'T',
    [TYPE_HALF] = ' ',        [TYPE_FLOAT16] = ' ',    [TYPE_FLOAT] = 'f',  [TYPE_DOUBLE] = 'd',
    [TYPE_LONG_DOUBLE] = 'D', [TYPE_SELECTOR] = ':',
};

static char primitive_code(const Type *type) {
    switch (type->kind) {
    case TYPE_CHAR: return type->is_signed ? 'c' : 'C';
    case TYPE_LONG: return type->size == 4 ? 'l' : 'q';
    case TYPE_ULONG: return type->size == 4 ? 'L' : 'Q';
    case TYPE_ENUM:
        if (type->enumeration->is_character && string_equal(type->enumeration->name, "wchar_t"))
            return 'i';
        return type->enumeration->is_fixed ? primitive_code(type->enumeration->integer_type) : 'i';
    default: return primitive_codes[type->kind];
    }
}

/* As a pointee or a field, a typedef for a 32-bit long is an int. */
static void encode_component(Encoder *e, const Type *type, unsigned style) {
    if (type->sugar.is_long_typedef && type->size == 4)
        text_append_char(&e->text, type->is_signed ? 'i' : 'I');
    else
        encode(e, type, style);
}

/* A typedef hides the constness of what it points to, and shows its own instead. */
static bool is_read_only(const Type *pointer) {
    if (pointer->sugar.is_typedef)
        return pointer->qualifiers.is_const;
    while (pointer->kind == TYPE_POINTER)
        pointer = pointer->pointee;
    return pointer->qualifiers.is_const;
}

static bool is_record_named(const Type *type, const char *name) {
    return type->kind == TYPE_RECORD && type->record->name &&
           string_equal(type->record->name, name);
}

static bool is_character(const Type *type) {
    return type->kind == TYPE_CHAR || type->kind == TYPE_SCHAR || type->kind == TYPE_UCHAR;
}

static bool shows_template(const Type *type, bool is_expanded) {
    type = type_base_element(type);
    if (type->kind == TYPE_POINTER && !type->reference)
        return shows_template(type->pointee, false);
    if (type->kind != TYPE_RECORD || !type->record->cxx)
        return false;
    const RecordDecl *record = type->record;
    for (size_t i = 0; is_expanded && i < record->fields.count; i++)
        if (shows_template(record->fields.items[i]->type, true))
            return true;
    return !record->cxx->template_arguments || *record->cxx->template_arguments;
}

static void encode_read_only(Encoder *e) {
    /* 'r' goes before the 'n' of an `in` parameter. */
    bool follows_in = string_ends_with(e->text.data, "n");
    text_truncate(&e->text, e->text.length - follows_in);
    text_append(&e->text, follows_in ? "rn" : "r");
}

static void encode_pointer(Encoder *e, const Type *type, unsigned style) {
    const Type *pointee = type->pointee;
    if (type->is_nullptr) {
        text_append_char(&e->text, '*');
        return;
    }
    if (pointee->kind == TYPE_SELECTOR) {
        text_append_char(&e->text, ':');
        return;
    }
    if ((style & OUTERMOST) && is_read_only(type))
        encode_read_only(e);
    if (is_character(pointee) && !pointee->sugar.is_objc_bool) {
        text_append_char(&e->text, '*');
    } else if (is_record_named(pointee, "objc_class")) {
        text_append_char(&e->text, '#');
    } else if (is_record_named(pointee, "objc_object")) {
        text_append_char(&e->text, '@');
    } else if (pointee->kind == TYPE_RECORD && !e->site.options->encodes_template_pointees &&
               shows_template(pointee, style & EXPAND_POINTEE)) {
        text_append(&e->text, "^v");
    } else {
        text_append_char(&e->text, '^');
        encode_component(e, pointee, style & EXPAND_POINTEE ? EXPAND_RECORD : 0);
    }
}

static void encode_array(Encoder *e, const Type *type, unsigned style) {
    unsigned element_style = style & (EXPAND_RECORD | NAME_FIELDS);
    const Type *element = type->element->unqualified; /* typedefs do not show in an array */
    if (type->kind == TYPE_INCOMPLETE_ARRAY && !(style & IS_FIELD)) {
        text_append_char(&e->text, '^');
        encode(e, element, element_style);
        return;
    }
    text_printf(&e->text, "[%" PRIu64, type->kind == TYPE_ARRAY ? type->count : 0);
    encode(e, element, element_style);
    text_append_char(&e->text, ']');
}

/* GNUstep also wants its offset and its type. */
static void encode_bit_field(Encoder *e, const Type *type, uint64_t offset, unsigned width) {
    text_append_char(&e->text, 'b');
    if (!objc_runtime_is_apple(e->site.options->runtime))
        text_printf(&e->text, "%" PRIu64 "%c", offset, primitive_code(type));
    text_printf(&e->text, "%u", width);
}

static void encode_field(Encoder *e, const FieldDecl *field, unsigned style) {
    if (style & NAME_FIELDS)
        text_printf(&e->text, "\"%s\"", field->name);
    if (field->is_bit_field)
        encode_bit_field(e, field->type, field->offset, field->bit_width);
    else
        encode_component(e, field->type, EXPAND_RECORD | IS_FIELD | (style & NAME_FIELDS));
}

static bool is_empty_class(const Type *type) {
    return type->kind == TYPE_RECORD && type->record->cxx->is_empty;
}

/* The members of a base count as the class's own. A dynamic base lies first. */
static void encode_members(Encoder *e, const RecordDecl *record, unsigned style) {
    const FieldVec *fields = &record->fields;
    if (record->cxx && record->cxx->has_own_vptr) {
        if (style & NAME_FIELDS)
            text_printf(&e->text, "\"_vptr$%s\"", record->name ? record->name : "?");
        text_append(&e->text, "^^?");
    }
    for (int is_later = 0; is_later < 2; is_later++)
        for (size_t i = 0; i < fields->count && fields->items[i]->is_base; i++)
            if ((fields->items[i]->offset > 0) == is_later &&
                !is_empty_class(fields->items[i]->type))
                encode_members(e, fields->items[i]->type->record, style);
    for (size_t i = 0; i < fields->count; i++) {
        const FieldDecl *field = fields->items[i];
        if (!field->is_base && !(field->may_overlap && is_empty_class(field->type)))
            encode_field(e, field, style);
    }
}

static void encode_record(Encoder *e, const RecordDecl *record, unsigned style) {
    const char *arguments = record->cxx ? record->cxx->template_arguments : "";
    if (!arguments && e->site.on_unsupported)
        e->site.on_unsupported(e->site.context,
                               &(Type){TYPE_UNSUPPORTED, .unsupported = record->cxx->full_name});
    text_printf(&e->text, "%c%s%s", record->is_union ? '(' : '{', record->name ? record->name : "?",
                arguments ? arguments : "");
    if (style & EXPAND_RECORD) {
        text_append_char(&e->text, '=');
        size_t seen = e->impl ? e->impl->definition_index : e->site.definitions_seen;
        if (seen >= record->definitions_before)
            encode_members(e, record, style);
    }
    text_append_char(&e->text, record->is_union ? ')' : '}');
}

static void encode_ivar(Encoder *e, const IvarDecl *ivar, unsigned style) {
    if (ivar->is_bit_field)
        encode_bit_field(e, ivar->type, ivar->offset, ivar->bit_width);
    else
        encode(e, ivar->type, style);
}

static void encode_all_ivars(Encoder *e, const ClassDecl *interface, unsigned style) {
    if (interface->superclass)
        encode_all_ivars(e, interface->superclass, style);
    for (size_t i = 0; i < interface->ivars.count; i++)
        encode_ivar(e, interface->ivars.items[i], style);
}

static void encode_object(Encoder *e, const ObjectType *object, unsigned style) {
    if (object->base != OBJECT_INTERFACE) {
        text_append(&e->text, object->base == OBJECT_ID ? "{objc_object=}" : "{objc_class=}");
        return;
    }
    text_printf(&e->text, "{%s", object->interface->runtime_name);
    if (style & EXPAND_RECORD) {
        text_append_char(&e->text, '=');
        encode_all_ivars(e, object->interface, style & (EXPAND_RECORD | NAME_FIELDS));
    }
    text_append_char(&e->text, '}');
}

static void encode_object_pointer(Encoder *e, const ObjectType *object, unsigned style) {
    text_append_char(&e->text, object->base == OBJECT_CLASS ? '#' : '@');
    bool has_names =
        object->base == OBJECT_INTERFACE || (object->base == OBJECT_ID && object->protocol_count);
    if (!has_names || !(style & (NAME_CLASSES | NAME_FIELDS)))
        return;
    text_printf(&e->text, "\"%s", object->interface ? object->interface->runtime_name : "");
    for (size_t i = 0; i < object->protocol_count; i++)
        text_printf(&e->text, "<%s>", object->protocols[i]->runtime_name);
    text_append_char(&e->text, '"');
}

static void encode_block_pointer(Encoder *e, const FunctionType *function, unsigned style) {
    text_append(&e->text, "@?");
    if (!(style & SPELL_OUT_BLOCK))
        return;
    style &= ~(unsigned)(OUTERMOST | IS_FIELD);
    text_append_char(&e->text, '<');
    encode(e, function->result, style);
    text_append(&e->text, "@?");
    for (size_t i = 0; i < function->param_count; i++)
        encode(e, function->params[i].type, style);
    text_append_char(&e->text, '>');
}

static void encode(Encoder *e, const Type *type, unsigned style) {
    switch (type->kind) {
    case TYPE_POINTER: encode_pointer(e, type, style); break;
    case TYPE_BLOCK_POINTER: encode_block_pointer(e, type_callee(type), style); break;
    case TYPE_OBJECT_POINTER: encode_object_pointer(e, &type->object, style); break;
    case TYPE_OBJECT: encode_object(e, &type->object, style); break;
    case TYPE_ARRAY:
    case TYPE_INCOMPLETE_ARRAY:
    case TYPE_VARIABLE_ARRAY: encode_array(e, type, style); break;
    case TYPE_COMPLEX:
    case TYPE_ATOMIC:
        text_append_char(&e->text, type->kind == TYPE_COMPLEX ? 'j' : 'A');
        encode(e, type->element, 0);
        break;
    case TYPE_RECORD: encode_record(e, type->record, style); break;
    case TYPE_FUNCTION: text_append_char(&e->text, '?'); break;
    case TYPE_MEMBER_POINTER:
    case TYPE_VECTOR: break;
    case TYPE_UNSUPPORTED:
        if (e->site.on_unsupported)
            e->site.on_unsupported(e->site.context, type);
        break;
    default: text_append_char(&e->text, primitive_code(type));
    }
}

/* --- Methods and blocks: the result, the frame's size, then each argument and its offset --- */

static void encode_qualifiers(Encoder *e, unsigned qualifiers) {
    static const char codes[] = "nNoORV"; /* in the order of ObjcQualifier's bits */
    for (unsigned bit = 0; codes[bit]; bit++)
        if (qualifiers & (1U << bit))
            text_append_char(&e->text, codes[bit]);
}

/* An array of known length is encoded as written, though it is passed as a pointer. */
static const Type *encoded_parameter_type(const VarDecl *parameter) {
    const Type *written = parameter->original_type;
    return written && written->kind == TYPE_ARRAY ? written : parameter->type;
}

static uint64_t frame_slot_size(const Type *type) {
    enum { INT_SIZE = 4 };
    return type_is_integer(type) && type->size < INT_SIZE ? INT_SIZE : type->size;
}

/* `hidden` encodes the leading arguments, which take up `offset` bytes. */
static void encode_frame(Encoder *e, const char *hidden, uint64_t offset, const VarVec *parameters,
                         unsigned style) {
    uint64_t size = offset;
    for (size_t i = 0; i < parameters->count; i++)
        size += frame_slot_size(parameters->items[i]->type);
    text_printf(&e->text, "%" PRIu64 "%s", size, hidden);
    for (size_t i = 0; i < parameters->count; i++) {
        const VarDecl *parameter = parameters->items[i];
        encode_qualifiers(e, parameter->objc_qualifiers);
        encode(e, encoded_parameter_type(parameter), style);
        text_printf(&e->text, "%" PRIu64, offset);
        offset += frame_slot_size(parameter->type);
    }
}

static unsigned signature_style(EncodingDetail detail) {
    return detail == ENCODING_EXTENDED ? WHOLE_TYPE | NAME_CLASSES | SPELL_OUT_BLOCK : WHOLE_TYPE;
}

const char *encoding_of_method(EncodingSite site, const MethodDecl *method, EncodingDetail detail) {
    Encoder e = {text_new(site.arena), site, method->impl};
    unsigned pointer_size = site.options->target.pointer_size;
    encode_qualifiers(&e, method->objc_qualifiers);
    encode(&e, method->result, signature_style(detail));
    /* Parameters written in C's style, after the selector's last part, are left out. */
    VarVec parameters = method->params;
    parameters.count = selector_argument_count(method->selector);
    encode_frame(&e, arena_printf(site.arena, "@0:%u", pointer_size), 2 * pointer_size, &parameters,
                 signature_style(detail));
    return e.text.data;
}

const char *encoding_of_block(EncodingSite site, const BlockDecl *block) {
    Encoder e = {text_new(site.arena), site, NULL};
    unsigned style = signature_style(site.options->extended_block_signature ? ENCODING_EXTENDED
                                                                            : ENCODING_PLAIN);
    encode(&e, block->type->function.result, style);
    encode_frame(&e, "@?0", site.options->target.pointer_size, &block->params, style);
    return e.text.data;
}

const char *encoding_of_type(EncodingSite site, const Type *type) {
    Encoder e = {text_new(site.arena), site, NULL};
    encode(&e, type, WHOLE_TYPE);
    return e.text.data;
}

const char *encoding_of_ivar_type(EncodingSite site, const IvarDecl *ivar, EncodingDetail detail) {
    Encoder e = {text_new(site.arena), site, ivar->interface->impl};
    encode(&e, ivar->type, signature_style(detail));
    return e.text.data;
}

const char *encoding_of_ivar(EncodingSite site, const IvarDecl *ivar) {
    Encoder e = {text_new(site.arena), site, ivar->interface->impl};
    encode_ivar(&e, ivar, WHOLE_TYPE | NAME_FIELDS);
    return e.text.data;
}

/* --- Properties --- */

static void encode_property_memory(Encoder *e, const PropertyDecl *property) {
    if (property->flags & PROPERTY_READONLY) {
        text_append(&e->text, ",R");
        if (property->flags & PROPERTY_COPY)
            text_append(&e->text, ",C");
        if (property->flags & PROPERTY_RETAIN)
            text_append(&e->text, ",&");
        if (property->flags & PROPERTY_WEAK)
            text_append(&e->text, ",W");
        return;
    }
    static const char *const codes[] = {
        [SETTER_ASSIGN] = "", [SETTER_RETAIN] = ",&", [SETTER_COPY] = ",C", [SETTER_WEAK] = ",W"};
    text_append(&e->text, codes[property_setter_kind(property)]);
}

const char *encoding_of_property(EncodingSite site, const PropertyDecl *property,
                                 const ImplDecl *impl) {
    const PropertyImpl *implementation = impl ? impl_find_property(impl, property) : NULL;
    Encoder e = {text_new(site.arena), site, impl};
    text_append_char(&e.text, 'T');
    encode(&e, property->type, WHOLE_TYPE | NAME_CLASSES);
    if ((property->flags & PROPERTY_OPTIONAL) &&
        !site.options->edition->omits_optional_from_properties)
        text_append(&e.text, ",?");
    encode_property_memory(&e, property);
    if (implementation && implementation->is_dynamic)
        text_append(&e.text, ",D");
    if (property->flags & PROPERTY_NONATOMIC)
        text_append(&e.text, ",N");
    if (property->flags & PROPERTY_CUSTOM_GETTER)
        text_printf(&e.text, ",G%s", property->getter_name);
    if (property->flags & PROPERTY_CUSTOM_SETTER)
        text_printf(&e.text, ",S%s", property->setter_name);
    if (implementation && implementation->ivar)
        text_printf(&e.text, ",V%s", implementation->ivar->name);
    return e.text.data;
}
