/* The names of the tree's nodes. All of them live in the arena of their translation unit. */
#ifndef TREE_FORWARD_H
#define TREE_FORWARD_H

#include "support/diag.h"
#include "support/vec.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Type Type;
typedef struct TypeTable TypeTable;
typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct VarDecl VarDecl;
typedef struct FunctionDecl FunctionDecl;
typedef struct FieldDecl FieldDecl;
typedef struct RecordDecl RecordDecl;
typedef struct EnumDecl EnumDecl;
typedef struct LabelDecl LabelDecl;
typedef struct BlockDecl BlockDecl;
typedef struct Capture Capture;
typedef struct MethodDecl MethodDecl;
typedef struct IvarDecl IvarDecl;
typedef struct PropertyDecl PropertyDecl;
typedef struct PropertyImpl PropertyImpl;
typedef struct ClassDecl ClassDecl;
typedef struct CategoryDecl CategoryDecl;
typedef struct ProtocolDecl ProtocolDecl;
typedef struct ImplDecl ImplDecl;
typedef struct TranslationUnit TranslationUnit;

typedef VEC(Expr *) ExprVec;
typedef VEC(Stmt *) StmtVec;
typedef VEC(VarDecl *) VarVec;
typedef VEC(FieldDecl *) FieldVec;
typedef VEC(MethodDecl *) MethodVec;
typedef VEC(IvarDecl *) IvarVec;
typedef VEC(PropertyDecl *) PropertyVec;
typedef VEC(CategoryDecl *) CategoryVec;
typedef VEC(ProtocolDecl *) ProtocolVec;

#endif
