/* LLVM types that remember what a pointer points to.
 *
 * LLVM 22 has one pointer type, but edition 3.7 prints pointees, so the lowering works in
 * IrTypes. They are interned: equal types are the same object. Without typed pointers every
 * pointer is the same IrType too, and none of this costs anything. Nothing here fails. */
#ifndef IR_TYPE_H
#define IR_TYPE_H

#include "support/map.h"
#include "support/vec.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    IR_VOID,
    IR_INTEGER,
    IR_FLOAT,
    IR_POINTER,
    IR_ARRAY,
    IR_VECTOR,
    IR_STRUCT,
    IR_FUNCTION,
    IR_TOKEN,
} IrTypeKind;

typedef struct IrType IrType;
struct IrType {
    IrTypeKind kind;
    LLVMTypeRef llvm;
    const IrType *element;        /* of an array or vector; a result; a typed pointer's pointee */
    const IrType *const *members; /* fields or parameters */
    uint64_t count;               /* of members, of elements, or of a number's bits */
    bool is_packed, is_variadic;
    bool is_named, has_body; /* of a struct */
};

typedef VEC(const IrType *) IrTypeVec;

/* A value, and the type that it is seen at. A zeroed one means "no value". */
typedef struct {
    LLVMValueRef ref;
    const IrType *type;
} IrValue;

typedef VEC(IrValue) IrValueVec;

#define NO_VALUE ((IrValue){0})

/* Spell an array and its length in place: ir_struct(ir, IR_TYPES(ir->i32, ir->ptr), false). */
#define IR_TYPES(...) (const IrType *[]){__VA_ARGS__}, COUNT(((const IrType *[]){__VA_ARGS__}))
#define IR_VALUES(...) (IrValue[]){__VA_ARGS__}, COUNT(((IrValue[]){__VA_ARGS__}))

/* What the writer of typed pointers needs to know of one instruction, global or function. */
typedef struct {
    const IrType *type;            /* of the value itself */
    const IrType *subject;         /* what is allocated, indexed or called; a global's contents */
    const IrType *const *operands; /* in LLVM's operand order; NULL where it has no pointers */
    size_t operand_count;
    bool is_alignment_unstated;
    LLVMValueKind kind;
} IrTypeNote;

/* A module under construction. */
typedef struct Ir {
    Arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    const struct Edition *edition;
    bool typed_pointers;
    bool writes_bare_sret; /* `sret` and `byval` with no type: authentic, but LLVM 14 wants one */

    const IrType *void_type, *token, *i1, *i8, *i16, *i32, *i64;
    const IrType *ptr, *ptr_ptr; /* i8* and i8** */
    const IrType *intptr;

    Map types;         /* structure -> IrType */
    Map named_structs; /* LLVMTypeRef -> IrType */
    Map notes;         /* LLVMValueRef -> IrTypeNote, with typed pointers only */
    VEC(struct IrBuilder *) open_builders;
    LLVMValueRef first_global;    /* a placeholder, for attributed_global.c */
    VEC(struct IrStock *) stocks; /* of globals with attributes */
    Map places; /* one of those that is out of place, or its marker -> that global */

    /* What LLVM-C cannot read back, for the writer. */
    Map dso_locals;           /* a symbol -> itself */
    Map global_attributes;    /* a global -> its one attribute */
    Map address_ranges;       /* a constant address -> its `inrange`, as text */
    Map comdat_names;         /* LLVMComdatRef -> its name */
    StringVec metadata_kinds; /* by their numbers; NULL for those that are not used */
} Ir;

/* The module already has its data layout. */
Ir *ir_create(Arena *arena, LLVMModuleRef module, const struct Edition *edition);

const IrType *ir_integer(Ir *ir, unsigned bits);
const IrType *ir_float(Ir *ir, LLVMTypeKind kind);
const IrType *ir_pointer_to(Ir *ir, const IrType *pointee); /* void becomes i8 */
const IrType *ir_array(Ir *ir, const IrType *element, uint64_t count);
const IrType *ir_vector(Ir *ir, const IrType *element, uint64_t count);
const IrType *ir_struct(Ir *ir, const IrType *const *fields, size_t count, bool is_packed);
const IrType *ir_function_type(Ir *ir, const IrType *result, const IrType *const *parameters,
                               size_t count, bool is_variadic);

/* Always a new type, opaque until it is given a body. LLVM numbers a name that is taken. */
IrType *ir_named_struct(Ir *ir, const char *name);
void ir_set_body(Ir *ir, IrType *named, const IrType *const *fields, size_t count, bool is_packed);

/* The IrType of an LLVM type, with i8* for each pointer outside named structs. */
const IrType *ir_type_from_llvm(Ir *ir, LLVMTypeRef type);

/* The type of field or element `index`. */
const IrType *ir_member_type(const IrType *aggregate, uint64_t index);

/* In bytes. */
uint64_t ir_size_of(const Ir *ir, const IrType *type);
uint64_t ir_store_size_of(const Ir *ir, const IrType *type);
unsigned ir_alignment_of(const Ir *ir, const IrType *type);
unsigned ir_preferred_alignment_of(const Ir *ir, const IrType *type);
uint64_t ir_field_offset(const Ir *ir, const IrType *record, unsigned index);

LLVMValueRef *ir_value_refs(Ir *ir, const IrValue *values, size_t count);

/* Records a value's types for the writer. The builder does this for all that it makes. */
void ir_note(Ir *ir, IrValue value, const IrType *subject, const IrValue *operands, size_t count);
/* NULL if the value has none. */
IrTypeNote *ir_find_note(const Ir *ir, LLVMValueRef value);

/* The dialect could leave an alloca or an access at its natural alignment without saying so. */
void ir_note_unstated_alignment(Ir *ir, LLVMValueRef instruction);

#endif
