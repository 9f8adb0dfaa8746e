/* Instructions, in one function at a time.
 *
 * A thin layer over LLVM's builder, which folds constant operands and names values as it
 * does for clang. With typed pointers it also notes the types for the writer, and converts
 * a pointer wherever an instruction needs it at another type: the stored value, a call's
 * callee and arguments, a result, a comparison's right side. A conversion is a `freeze`
 * that the writer prints as a bitcast. Without typed pointers it leaves nothing. */
#ifndef IR_BUILDER_H
#define IR_BUILDER_H

#include "ir/attribute.h"
#include "ir/constant.h"
#include "ir/global.h"
#include "ir/metadata.h"

typedef LLVMBasicBlockRef IrBlock;

typedef struct IrBuilder {
    Ir *ir;
    LLVMBuilderRef llvm;
    IrCallee function;
    IrBlock block;             /* NULL where code cannot be reached */
    LLVMValueRef before;       /* NULL at the end of the block */
    LLVMValueRef alloca_point; /* allocas go before this marker in the entry block */
    VEC(IrBlock) blocks;       /* all that were made, so that unused ones can be freed */
    bool ignores_signed_zeros; /* floating-point operations get the flag nsz */
} IrBuilder;

/* Memory: where, what it holds, and its alignment in bytes. A zeroed one means "none". */
typedef struct {
    IrValue pointer;
    const IrType *element;
    unsigned alignment;
} Address;

#define NO_ADDRESS ((Address){0})

/* Gives the function an entry block and starts there. */
IrBuilder *ir_builder_open(Ir *ir, IrCallee function);
void ir_builder_close(IrBuilder *b);
/* After a failure: hands what the open builders hold to the module, to be freed with it. */
void ir_abandon_builders(Ir *ir);

/* --- Blocks (block.c). A block is made detached, and gets its final name when placed. --- */

typedef struct {
    IrBlock block;
    LLVMValueRef before;
} IrPosition;

IrBlock ir_new_block(IrBuilder *b, const char *name);
IrPosition ir_position(const IrBuilder *b);
void ir_restore_position(IrBuilder *b, IrPosition position);
void ir_position_at_end(IrBuilder *b, IrBlock block); /* NULL for nowhere */
void ir_position_before(IrBuilder *b, LLVMValueRef instruction);
/* Leaves the current position for nowhere, and returns it. */
IrPosition ir_suspend(IrBuilder *b);

/* Branches to the block if the current one is open, places it next, and continues in it. */
void ir_enter_block(IrBuilder *b, IrBlock block);
/* The same, but a block that nothing reaches is dropped, and the position is nowhere. */
void ir_enter_block_if_reached(IrBuilder *b, IrBlock block);
/* Places the block after the last one that mentioned it, and continues in it. */
void ir_enter_block_after_use(IrBuilder *b, IrBlock block);
/* Branches to the block if the current one is open. The position is then nowhere. */
void ir_jump(IrBuilder *b, IrBlock target);
/* Starts a nameless block if the position is nowhere. */
void ir_ensure_block(IrBuilder *b);

IrValue ir_block_address(IrBuilder *b, IrBlock block);
bool ir_block_is_used(IrBlock block);
bool ir_block_is_placed(IrBlock block);
/* The one instruction that branches to the block, or NULL. */
LLVMValueRef ir_sole_entry(IrBlock block);
/* Removes a block that nothing mentions, with its instructions. */
void ir_drop_block(IrBlock block);
/* Appends a block to the one that alone falls into it, if there is one. Returns the survivor. */
IrBlock ir_merge_into_predecessor(IrBuilder *b, IrBlock block);

/* --- Terminators. They leave the position as it is. --- */

LLVMValueRef ir_br(IrBuilder *b, IrBlock target);
LLVMValueRef ir_cond_br(IrBuilder *b, IrValue condition, IrBlock yes, IrBlock no);
/* The same, with the weights that say that the condition almost never holds. */
void ir_cond_br_rarely(IrBuilder *b, IrValue condition, IrBlock yes, IrBlock no);
LLVMValueRef ir_switch(IrBuilder *b, IrValue value, IrBlock otherwise);
LLVMValueRef ir_ret(IrBuilder *b, IrValue value); /* NO_VALUE for void */
LLVMValueRef ir_unreachable(IrBuilder *b);

/* --- Values --- */

typedef enum { IR_NO_FLAGS = 0, IR_NSW = 1, IR_NUW = 2, IR_EXACT = 4 } IrArithmeticFlags;

IrValue ir_binary(IrBuilder *b, LLVMOpcode opcode, IrArithmeticFlags flags, IrValue left,
                  IrValue right, const char *name);
IrValue ir_fneg(IrBuilder *b, IrValue value, const char *name);
IrValue ir_icmp(IrBuilder *b, LLVMIntPredicate test, IrValue left, IrValue right, const char *name);
IrValue ir_fcmp(IrBuilder *b, LLVMRealPredicate test, IrValue left, IrValue right,
                const char *name);
IrValue ir_test_null(IrBuilder *b, IrValue value, const char *name);
IrValue ir_test_not_null(IrBuilder *b, IrValue value, const char *name);
IrValue ir_select(IrBuilder *b, IrValue condition, IrValue yes, IrValue no, const char *name);
IrValue ir_phi(IrBuilder *b, const IrType *type, const char *name);
void ir_add_incoming(IrValue phi, IrValue value, IrBlock from);

/* Each returns the value itself when it already has the type. */
IrValue ir_cast(IrBuilder *b, LLVMOpcode opcode, IrValue value, const IrType *to, const char *name);
IrValue ir_bitcast(IrBuilder *b, IrValue value, const IrType *to, const char *name);
IrValue ir_int_cast(IrBuilder *b, IrValue value, const IrType *to, bool is_signed,
                    const char *name);
/* The operand of a pointer conversion; NULL if the value is not one. */
LLVMValueRef ir_converted_pointer(LLVMValueRef value);
LLVMValueRef ir_strip_conversions(LLVMValueRef value);

IrValue ir_extract_value(IrBuilder *b, IrValue aggregate, unsigned index, const char *name);
IrValue ir_insert_value(IrBuilder *b, IrValue aggregate, IrValue member, unsigned index,
                        const char *name);
IrValue ir_extract_element(IrBuilder *b, IrValue vector, IrValue index, const char *name);
IrValue ir_insert_element(IrBuilder *b, IrValue vector, IrValue element, IrValue index,
                          const char *name);
IrValue ir_shuffle(IrBuilder *b, IrValue first, IrValue second, IrValue mask, const char *name);

/* What a value that LLVM's builder has just made comes to in this edition (fold.c). */
LLVMValueRef ir_fold(IrBuilder *b, LLVMValueRef made);
/* Adopts an instruction made with LLVM-C through `b->llvm`, noting its types. */
IrValue ir_adopt(IrBuilder *b, LLVMValueRef instruction, const IrType *type,
                 const IrValue *operands, size_t count);
/* An existing value with the type that was noted for it. */
IrValue ir_recall(Ir *ir, LLVMValueRef value);

/* --- Calls --- */

typedef struct {
    IrBlock normal, unwind;      /* both set for an invoke */
    LLVMOperandBundleRef bundle; /* optional */
    LLVMValueRef funclet;        /* optional: the pad that the call is in */
} IrCallSite;

/* The name is ignored for a void result. */
IrValue ir_call(IrBuilder *b, IrCallee callee, const IrValue *arguments, size_t count,
                const char *name);
IrValue ir_call_at(IrBuilder *b, IrCallSite site, IrCallee callee, const IrValue *arguments,
                   size_t count, const char *name);
/* Tells the optimiser of a pointer, its alignment and, if there is a third operand, its offset. */
void ir_assume_aligned(IrBuilder *b, const IrValue *operands, size_t count);
/* Replaces a call or invoke with one that also has this operand bundle. */
LLVMValueRef ir_add_bundle(IrBuilder *b, LLVMValueRef call, const char *tag, LLVMValueRef operand);

/* --- Memory (memory.c) --- */

/* In the entry block, whatever the position. */
Address ir_alloca(IrBuilder *b, const IrType *type, unsigned alignment, const char *name);
/* At the position. */
Address ir_dynamic_alloca(IrBuilder *b, const IrType *type, IrValue count, unsigned alignment,
                          const char *name);
IrValue ir_load(IrBuilder *b, Address address, const char *name);
LLVMValueRef ir_store(IrBuilder *b, IrValue value, Address address);

/* The same memory, holding another type. */
Address ir_address_as(IrBuilder *b, Address address, const IrType *element);
unsigned ir_alignment_at(unsigned alignment, uint64_t offset);

typedef enum { IR_GEP_PLAIN = 0, IR_GEP_INBOUNDS = 1, IR_GEP_INBOUNDS_NUW = 2 } IrGepFlags;

IrValue ir_gep(IrBuilder *b, IrGepFlags flags, const IrType *source, IrValue pointer,
               const IrValue *indices, size_t count, const char *name);
/* A field of the struct at the address. */
Address ir_field(IrBuilder *b, Address record, unsigned index, const char *name);
/* An element of the array at the address: indices 0 and `index`. */
Address ir_element(IrBuilder *b, Address array, uint64_t index, const char *name);
/* `count` objects further on, in bounds. */
Address ir_advance(IrBuilder *b, Address address, int64_t count, const char *name);
/* `offset` bytes further on, in bounds; the result holds i8. */
Address ir_advance_bytes(IrBuilder *b, Address address, int64_t offset, const char *name);

LLVMValueRef ir_memset(IrBuilder *b, Address to, IrValue byte, IrValue size, bool is_volatile);
LLVMValueRef ir_memcpy(IrBuilder *b, Address to, Address from, IrValue size, bool is_volatile);
LLVMValueRef ir_memmove(IrBuilder *b, Address to, Address from, IrValue size, bool is_volatile);

#endif
