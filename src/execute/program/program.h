/* A module made ready to run: each global has an address, and each function is decoded, when it is
 * first needed, into steps over a frame of registers. The module need not be valid and is not
 * changed. Nothing here fails: what cannot be executed becomes a step that says so. */
#ifndef EXECUTE_PROGRAM_PROGRAM_H
#define EXECUTE_PROGRAM_PROGRAM_H

#include "execute/program/bytes.h"
#include "execute/program/declarations.h"
#include "ir/operation.h"
#include "options/options.h"

/* Each allocation starts a page of its own, and no address is used twice in a run. */
enum { PAGE_BITS = 16, PAGE_SIZE = 1 << PAGE_BITS, MAX_PAGES = 40000 };

typedef struct Code Code;
typedef struct Signature Signature;

typedef struct Class {
    const char *name;
    Key key;
    const ClassDecl *declaration; /* or NULL */
    struct Class *superclass;     /* NULL for a root class, or if nothing says */
    Address address;              /* of the module's own symbol for it, or 0 */
    Map methods[2];               /* those looked up so far, by is_instance and selector */
} Class;

typedef enum {
    ROLE_FUNCTION,
    ROLE_METHOD,
    ROLE_BLOCK,
    ROLE_HELPER, /* the compiler's own */
} Role;

/* A function or a variable. */
typedef struct {
    LLVMValueRef value;
    const char *name; /* without LLVM's mark against mangling */
    Key key;
    Address address;
    uint64_t size;

    const VarDecl *variable; /* or NULL */
    const Byte *contents;    /* once symbol_initial_value has made them */
    bool is_outside;         /* other files can write it, or define it */
    bool is_constant;
    bool is_data;            /* it is no function, and no table of a runtime's or of C++'s */
    Class *class;            /* that it is, that it refers to, or whose method it is */
    bool is_class_reference; /* it holds the class's address, once the program is loaded */

    bool is_function, is_defined;
    Role role;
    bool is_inner;         /* C++ that is there only for the sake of its callers in the module */
    uint64_t thunk_offset; /* how far into its object a thunk's first argument points */
    bool is_initializer;   /* of the file's globals */
    bool starts_up;        /* it is in llvm.global_ctors */
    bool is_destructor;    /* of what its first argument points to */
    bool is_inlinable;     /* it is declared here, and the other module may have seen its body */
    bool is_pure;          /* by what an optimiser has found out for the other module */
    bool is_library;       /* by the same, it leaves the program's variables alone */
    const char *selector;  /* a method's; GNUstep's symbols have underscores for colons */
    bool is_instance_method;
    const Body *body; /* its own, or for a block its owner's; or NULL */
    RuntimeCall runtime;
    const struct Builtin *builtin; /* how the machine performs it, once it has looked */
    bool has_sought_builtin;
    Code *code;
} Symbol;

typedef struct {
    const Byte *constant; /* or NULL for a register */
    uint32_t offset;      /* into the frame */
    Shape shape;
    uint32_t copied_size; /* of what a `byval` argument points to */
    bool is_nonnull;      /* by the attributes of a parameter, an argument or a result */
} Operand;

typedef struct {
    Operation operation;
    Symbol *callee;       /* NULL if the call is indirect */
    LLVMValueRef funclet; /* the pad that its bundle names, or NULL */
    bool has_result_slot, is_nounwind, is_noreturn, is_assembly;
    bool is_pure, returns_unaliased; /* by its attributes */
    bool is_reclaimed;               /* its result is plainly taken as a +0 object */
    bool ends_precise_variable;
    Key signature_for; /* the callee that `signature` was last found for */
    const Signature *signature;
} CallSite;

typedef struct {
    LLVMValueRef instruction;
    LLVMOpcode opcode; /* LLVMUserOp1 if it cannot be executed */
    Operand result;
    /* LLVM's, without blocks. A call has its arguments and then its callee. */
    Operand *operands;
    unsigned operand_count;
    unsigned *blocks; /* a terminator's successors, or a phi's predecessors */
    unsigned block_count;
    int64_t number;    /* an offset, a size, a predicate or an atomic operation */
    int64_t *scales;   /* for each operand of a GEP, or each lane of a shuffle */
    uint64_t *lengths; /* for each operand of a GEP, of the array that it indexes; or 0 */
    bool has_no_signed_wrap;
    const ClassDecl *ivar_class; /* whose ivar a GEP finds */
    CallSite *call;
} Step;

typedef struct {
    LLVMBasicBlockRef block;
    Step *steps;
    unsigned step_count, phi_count;
    /* The last search that has reached it, and that has taken each edge; or 0. */
    unsigned covered_by;
    unsigned *edges_covered_by;
} CodeBlock;

struct Code {
    Symbol *symbol;
    Operand *parameters;
    unsigned parameter_count;
    Shape result;
    bool has_result_slot, is_nounwind, has_return;
    CodeBlock *blocks; /* those that can be reached, the entry first */
    unsigned block_count;
    uint32_t frame_size;
    VEC(int64_t) landmarks; /* the numbers that it compares with */
    const Signature *signature;
    const Type *signature_type; /* the block type that it was last called as, and what that gave */
    const Signature *typed_signature;
};

typedef struct Program {
    Arena *arena;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    const Declarations *declarations;
    const CompileOptions *options; /* NULL without a source */
    const char *obstacle;          /* why none of it can be run, or NULL */
    const struct Program *subject; /* if this is its reference, which may lack some functions */
    unsigned pointer_size;
    Address first_address;
    VEC(Symbol *) pages;        /* the symbol on each of the first pages */
    VEC(Symbol *) functions;    /* the defined ones */
    VEC(Symbol *) initializers; /* those of them that start it up, but for the runtime's own */
    Map symbols, symbols_by_name, methods, classes, ivar_offsets, readings;
    bool is_optimized, is_scattered;
    bool isolates;   /* as in RunSettings */
    unsigned search; /* counts the searches that have begun */
} Program;

Program *program_load(Arena *arena, LLVMModuleRef module, const Declarations *declarations,
                      const CompileOptions *options);
/* Without a source, notes the callees whose calls an optimised `other` may rightly lack. */
void program_learn_callees(Program *program, const Program *other);
/* Whether the attributes of a function, or of a call, say that it writes nothing. */
bool writes_nothing(LLVMValueRef function_or_call);
/* A second copy, whose runs give everything another address. */
Program *program_scatter(const Program *program);

/* The function of that name that the program defines, or NULL. `program` may be NULL. The
 * initialiser of a file's globals is found whatever the file was called. */
Symbol *program_counterpart(const Program *program, const Symbol *function);

Class *program_class(Program *program, const char *name);
/* The class's own method or one that it inherits, if the module defines it. A class that another
 * file implements may override anything, so it inherits nothing. */
Symbol *class_find_method(Program *program, Class *class, bool is_instance, const char *selector);
Symbol *class_own_method(Program *program, const Class *class, bool is_instance,
                         const char *selector);
/* The ivar that an offset variable's name ends in, as "Class.ivar"; or NULL. */
const IvarDecl *program_ivar(const Program *program, const char *name);

/* A variable's first value, or NULL if another file has it. */
const Byte *symbol_initial_value(Program *program, Symbol *symbol);
Code *symbol_code(Program *program, Symbol *symbol);

Shape shape_of(const Program *program, LLVMTypeRef type);
/* Writes as many bytes as the constant's shape has. Returns false if it cannot be evaluated. */
bool constant_evaluate(Program *program, LLVMValueRef constant, Byte *out);
/* What `blockaddress` gives for the block. */
uint64_t block_label(LLVMBasicBlockRef block);

#endif
