/* The state of the writer, and the parts that print into it. A module repeats a few types and lists
 * of attributes very often, so each is spelt once and then copied. */
#ifndef IR_WRITER_PARTS_H
#define IR_WRITER_PARTS_H

#include "ir/builder.h"
#include "ir/writer.h"
#include "options/edition.h"
#include "support/text.h"

#include <string.h>

/* Things that get a number, or a place in a list, when they are first printed. */
typedef struct {
    Map numbers; /* key -> size_t */
    size_t count;
} Numbering;

typedef struct {
    Ir *ir;
    const Edition *dialect;
    Arena *arena;
    Text *out;
    LLVMValueRef function;       /* the one being printed, or NULL */
    Inexpressible inexpressible; /* the first such thing */

    Numbering seen_types, nameless_types, nameless_globals, locals, node_numbers;
    IrTypeVec structs;
    StringVec groups;
    VEC(LLVMValueRef) nodes;
    Map types;           /* LLVMTypeRef -> IrType */
    Map spellings;       /* an IrType or a floating-point constant -> Text */
    Map attribute_lists; /* their attributes and the type that they qualify -> SpeltAttributes */
    Map group_numbers;   /* a group's text -> size_t */
    Map comdat_names;    /* LLVMComdatRef -> its name */
} Writer;

static inline void put_bytes(Writer *w, const char *bytes, size_t length) {
    Text *out = w->out;
    if (out->length + length >= out->capacity)
        text_reserve(out, length);
    memcpy(out->data + out->length, bytes, length);
    out->length += length;
    out->data[out->length] = '\0';
}

static inline void put(Writer *w, const char *text) {
    put_bytes(w, text, strlen(text));
}

static inline void put_if(Writer *w, bool condition, const char *text) {
    if (condition)
        put(w, text);
}

static inline void put_separator(Writer *w, size_t index) {
    put_if(w, index, ", ");
}

/* --- token.c --- */
void put_number(Writer *w, const char *before, uint64_t number);
void write_escaped(Writer *w, const char *bytes, size_t length);
void write_name(Writer *w, const char *sigil, const char *name);
size_t number_of(Writer *w, Numbering *numbering, const void *key);
void cannot_express(Writer *w, const char *what);
/* Keeps what has been printed since `start`, for write_again to copy. That says whether it could.
 */
void remember_spelling(Writer *w, const void *key, size_t start);
bool write_again(Writer *w, const void *key);
const char *opcode_name(LLVMOpcode opcode);

/* --- type.c --- */
const IrType *plain_type(Writer *w, LLVMTypeRef type);
/* As the builder noted it. */
const IrType *type_of(Writer *w, LLVMValueRef value);
const IrType *symbol_contents(Writer *w, LLVMValueRef symbol);
void write_type(Writer *w, const IrType *type);
void write_struct_definitions(Writer *w);

/* --- value.c. A constant is converted to the type that it is wanted at. --- */
void write_value(Writer *w, IrValue value);
void write_typed_value(Writer *w, IrValue value);
void write_address_flags(Writer *w, LLVMValueRef gep);

/* --- real.c --- */
void write_real(Writer *w, IrValue number);

/* --- address.c, for typed pointers --- */
/* A constant at the type that it has before any conversion. */
IrValue at_own_type(Writer *w, LLVMValueRef constant);
/* Whether the constant is a GEP, or an address that is wanted at another type than its own. */
bool is_derived_address(Writer *w, IrValue constant);
void write_derived_address(Writer *w, IrValue constant);

/* --- attribute.c. Each attribute is printed with a space before it. --- */
void write_attributes(Writer *w, LLVMValueRef holder, LLVMAttributeIndex index, const IrType *type);
/* The function attributes that are not strings. */
const char *attribute_summary(Writer *w, LLVMValueRef function);
/* Of a function, a call or a global variable. */
void write_attribute_group(Writer *w, LLVMValueRef holder);

/* --- metadata.c --- */
void write_attachments(Writer *w, LLVMValueRef holder);
void write_named_metadata(Writer *w);
void write_metadata(Writer *w);

/* --- intrinsic.c --- */
typedef enum {
    SAME_ARGUMENTS,
    ADDS_ALIGNMENT, /* memcpy, memmove and memset took it as a fourth argument */
    ADDS_SIZE,      /* lifetime markers took it first */
    NAMES_CLASSES,  /* is.fpclass has a comment before its mask */
} ArgumentChange;

const char *dialect_name(Writer *w, LLVMValueRef symbol);
ArgumentChange argument_change(const Writer *w, LLVMValueRef callee);
/* What the dialect has before this argument of a call, or this parameter of the intrinsic. */
void write_before_argument(Writer *w, ArgumentChange change, LLVMValueRef holder, unsigned index);

/* --- call.c --- */
void write_convention(Writer *w, unsigned convention);
void write_call(Writer *w, LLVMValueRef call);

/* --- instruction.c --- */
/* A constant has the type that the instruction was given it at. */
IrValue operand_of(Writer *w, LLVMValueRef instruction, unsigned index);
void write_label(Writer *w, const char *before, IrBlock block);
void write_fast_math_flags(Writer *w, LLVMValueRef instruction);
void write_instruction(Writer *w, LLVMValueRef instruction);

/* --- symbol.c --- */
void write_comdats(Writer *w);
void write_global(Writer *w, LLVMValueRef global);
void write_alias(Writer *w, LLVMValueRef alias);
void write_function(Writer *w, LLVMValueRef function);

#endif
