/* What the statements of one function know of the places that control can go to. */
#ifndef LOWER_STMT_FLOW_H
#define LOWER_STMT_FLOW_H

#include "lower/stmt.h"

/* The innermost loop or switch. */
typedef struct {
    JumpTarget on_break, on_continue;
    LLVMMetadataRef continue_loop_id; /* if `continue` is itself a back edge */
} Exits;

typedef struct {
    LLVMValueRef instruction;
    IrBlock unmatched; /* the default label, or the last test of a wide case range */
    bool is_signed;
    VEC(Likelihood) likelihoods; /* of the default, then of each case */
} Switch;

struct LexicalScope {
    CleanupScope cleanups;
    LexicalScope *parent;
    VEC(JumpTarget *) labels;
};

/* A variable that needs destroying, while its initialiser is being emitted. */
typedef struct Unfinished {
    const VarDecl *variable;
    const LexicalScope *scope;
    const struct Unfinished *outer;
} Unfinished;

typedef struct ControlFlow {
    Exits exits;
    Switch *current_switch; /* NULL also in a switch whose case was chosen at compile time */
    LexicalScope *scope;
    Map labels;   /* LabelDecl -> JumpTarget */
    Map bypassed; /* the VarDecls that some jump skips */
    bool bypasses_all;
    const Unfinished *unfinished;
    Map unfinished_at_goto; /* LabelDecl -> the VEC of Unfinished that its earlier gotos left */
    LLVMValueRef indirect_branch;
    bool owns_return_slot; /* it is empty, or holds a result that is on its way out */
    unsigned vla_count;
} ControlFlow;

/* Those on the statement being emitted itself; zeroed if it has none. */
const StmtAttributes *attributes_of_stmt(const Lowering *lw, const Stmt *stmt);
/* The node that marks the loop's back edges, or NULL if there is nothing to say of it. */
LLVMMetadataRef loop_id(Lowering *lw, const Stmt *loop);

void lower_while(Lowering *lw, const Stmt *stmt);
void lower_do(Lowering *lw, const Stmt *stmt);
void lower_for(Lowering *lw, const Stmt *stmt);
void lower_for_in(Lowering *lw, const Stmt *stmt);
void lower_break(Lowering *lw);
void lower_continue(Lowering *lw);
/* A loop's body, in a scope of its own, with these exits. */
void lower_loop_body(Lowering *lw, const Stmt *body, Exits exits);

void lower_assembly(Lowering *lw, const Assembly *assembly);
void lower_switch(Lowering *lw, const Stmt *stmt);
void lower_case(Lowering *lw, const Stmt *stmt);

void lower_label(Lowering *lw, const LabelDecl *label);
void lower_goto(Lowering *lw, const LabelDecl *label);
void lower_indirect_goto(Lowering *lw, const Expr *target);

void lower_return(Lowering *lw, const Stmt *stmt);
bool is_in_return_slot(const Lowering *lw, const VarDecl *variable);

void lower_scoped(Lowering *lw, const Stmt *stmt);

/* Whether control could enter the variable's scope, or enter it twice, without passing its
 * declaration. Such a variable gets no lifetime markers. */
bool is_declaration_bypassed(const Lowering *lw, const VarDecl *variable);
void find_bypassed_declarations(Lowering *lw, const Stmt *body);

/* Ignoring the labels of an enclosing switch. */
bool stmt_contains_goto_label(const Stmt *stmt);
bool stmt_contains_finally(const Stmt *stmt);
/* A variable's cleanup function, or the end of a handler for foreign exceptions. */
bool stmt_has_throwing_cleanup(const Stmt *stmt);
/* A `return` within the expression of another. */
bool stmt_contains_nested_return(const Stmt *stmt);
/* Whether a jump or an exception could come out of the middle of it. */
bool expr_may_leave(const Lowering *lw, const Expr *expr);
/* A `break` that leaves the statement. */
bool stmt_contains_break(const Edition *edition, const Stmt *stmt);

#endif
