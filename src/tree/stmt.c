#include "tree/stmt.h"

Stmt *stmt_new(Arena *arena, StmtKind kind, SourceLoc loc) {
    Stmt *stmt = ARENA_NEW(arena, Stmt);
    stmt->kind = kind;
    stmt->loc = loc;
    return stmt;
}

Likelihood stmt_likelihood(const Stmt *stmt) {
    return stmt && stmt->kind == STMT_ATTRIBUTED ? stmt->attributed.attributes->likelihood
                                                 : LIKELIHOOD_UNKNOWN;
}

bool stmt_select_case(const Stmt *selection, uint64_t value, const Stmt **label) {
    *label = NULL;
    for (size_t i = selection->selection.cases.count; i--;) {
        const Stmt *candidate = selection->selection.cases.items[i];
        if (candidate->kind == STMT_DEFAULT) {
            *label = candidate;
        } else if (candidate->switch_case.is_range) {
            return false;
        } else if (candidate->switch_case.low == value) {
            *label = candidate;
            break;
        }
    }
    return true;
}

const char *stmt_kind_name(StmtKind kind) {
    static const char *const names[] = {
        [STMT_NULL] = "null",
        [STMT_COMPOUND] = "compound",
        [STMT_EXPR] = "expr",
        [STMT_DECL] = "decl",
        [STMT_IF] = "if",
        [STMT_WHILE] = "while",
        [STMT_DO] = "do",
        [STMT_FOR] = "for",
        [STMT_FOR_IN] = "for-in",
        [STMT_SWITCH] = "switch",
        [STMT_CASE] = "case",
        [STMT_DEFAULT] = "default",
        [STMT_BREAK] = "break",
        [STMT_CONTINUE] = "continue",
        [STMT_RETURN] = "return",
        [STMT_LABEL] = "label",
        [STMT_GOTO] = "goto",
        [STMT_INDIRECT_GOTO] = "indirect-goto",
        [STMT_AUTORELEASE_POOL] = "autorelease-pool",
        [STMT_SYNCHRONIZED] = "synchronized",
        [STMT_THROW] = "throw",
        [STMT_TRY] = "try",
        [STMT_ASSEMBLY] = "assembly",
        [STMT_ATTRIBUTED] = "attributed",
        [STMT_UNSUPPORTED] = "unsupported",
    };
    return names[kind];
}
