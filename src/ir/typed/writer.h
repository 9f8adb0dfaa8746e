/* The state of the typed-pointer writer, and the parts that print into it. */
#ifndef IR_TYPED_WRITER_PARTS_H
#define IR_TYPED_WRITER_PARTS_H

#include "ir/builder.h"
#include "ir/typed_writer.h"
#include "support/text.h"

/* Things that get a number, or a place in a list, when they are first printed. */
typedef struct {
    Map numbers; /* key -> size_t */
    size_t count;
} Numbering;

typedef struct {
    Ir *ir;
    Text *out;
    LLVMValueRef function;       /* the one being printed, or NULL */
    Inexpressible inexpressible; /* the first such thing */

    Numbering seen_types, nameless_types, nameless_globals, locals, node_numbers;
    IrTypeVec structs;
    StringVec groups;
    VEC(LLVMValueRef) nodes;
} Writer;

#define put(w, ...) text_printf((w)->out, __VA_ARGS__)

static inline const char *separator(size_t index) {
    return index ? ", " : "";
}

size_t number_of(Writer *w, Numbering *numbering, const void *key);
void cannot_express(Writer *w, const char *what);

/* --- value.c --- */
void write_escaped(Writer *w, const char *bytes, size_t length);
void write_name(Writer *w, const char *sigil, const char *name);
void write_type(Writer *w, const IrType *type);
void write_struct_body(Writer *w, const IrType *type);
/* A constant is converted to the type that it is wanted at. */
void write_value(Writer *w, IrValue value);
void write_typed_value(Writer *w, IrValue value);
const IrType *symbol_contents(Writer *w, LLVMValueRef symbol);
const char *opcode_name(LLVMOpcode opcode);

/* --- address.c --- */
/* A constant at the type that it has before any conversion. */
IrValue at_own_type(Writer *w, LLVMValueRef constant);
/* Whether the constant is a GEP, or an address that is wanted at another type than its own. */
bool is_derived_address(Writer *w, IrValue constant);
void write_derived_address(Writer *w, IrValue constant);

/* --- attribute.c. Each attribute is printed with a space before it. --- */
void write_attributes(Writer *w, LLVMValueRef holder, LLVMAttributeIndex index, const IrType *type);
/* The holder's function attributes as text, without the string ones if `brief`. */
const char *function_attributes(Writer *w, LLVMValueRef holder, bool brief);
void write_attribute_group(Writer *w, LLVMValueRef holder);

/* --- metadata.c --- */

void write_attachments(Writer *w, LLVMValueRef instruction);
void write_named_metadata(Writer *w);
void write_metadata(Writer *w);

/* --- intrinsic.c --- */
const char *dialect_name(Writer *w, LLVMValueRef symbol);
/* memcpy, memmove and memset, which took their alignment as a fourth argument. */
bool takes_alignment_argument(LLVMValueRef function);
uint64_t alignment_argument(LLVMValueRef call);

/* --- instruction.c --- */
void write_instruction(Writer *w, LLVMValueRef instruction);

#endif
