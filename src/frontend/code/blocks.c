/* Block literals and what they capture. libclang lists no captures, so they are collected as the
 * body is imported: the first use of an outer variable adds it to each block between the use and
 * the declaration. That order of first use is the one that clang has. A __block variable escapes if
 * any block that captures it is not passed as noescape, which is known only once all code is
 * imported. */
#include "frontend/code/code.h"
#include "frontend/cxx/classes.h"
#include "frontend/decl/decls.h"
#include "frontend/decl/types.h"
#include "frontend/libclang/tokens.h"

/* The children also hold the parameters of any function type in the block's result. */
static CursorVec written_parameters(Importer *im, CXCursor declaration) {
    CursorVec children = cursor_children(im->scratch, declaration);
    CursorVec written = {0};
    for (size_t i = 0; i < children.count; i++)
        if (children.items[i].kind == CXCursor_ParmDecl)
            vec_push(im->scratch, &written, children.items[i]);
    return written;
}

static enum CXChildVisitResult find_instantiated(CXCursor cursor, CXCursor parent,
                                                 CXClientData data) {
    (void)parent;
    CXCursor *parameter = data, named = clang_getCursorReferenced(cursor);
    if (named.kind != CXCursor_ParmDecl ||
        !clang_equalLocations(clang_getCursorLocation(named), clang_getCursorLocation(*parameter)))
        return CXChildVisit_Recurse;
    *parameter = named;
    return CXChildVisit_Break;
}

static enum CXChildVisitResult find_namesake(CXCursor cursor, CXCursor parent, CXClientData data) {
    CXCursor *block = data;
    if (parent.kind != CXCursor_BlockExpr ||
        !clang_equalLocations(clang_getCursorLocation(cursor), clang_getCursorLocation(*block)))
        return CXChildVisit_Recurse;
    *block = cursor;
    return CXChildVisit_Break;
}

/* The declaration that lies at the same place in the outermost template. */
static CXCursor block_in_template(CXCursor declaration) {
    CXCursor found = declaration;
    for (CXCursor scope = declaration; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope))
        for (CXCursor pattern = scope;
             cursor_is_function(scope) &&
             !clang_Cursor_isNull(pattern = clang_getSpecializedCursorTemplate(pattern));) {
            CXCursor definition = clang_getCursorDefinition(pattern);
            clang_visitChildren(clang_Cursor_isNull(definition) ? pattern : definition,
                                find_namesake, &found);
        }
    return found;
}

/* In an instance they have cursors only where they are used. The template has them all. Returns
 * false if it does not show. */
static bool import_instantiated_parameters(Importer *im, BlockDecl *block, CXCursor declaration) {
    const FunctionType *type = &block->type->function;
    CursorVec written = written_parameters(im, block_in_template(declaration));
    if (written.count < type->param_count)
        return false;
    for (size_t i = 0; i < type->param_count; i++) {
        CXCursor own = written.items[written.count - type->param_count + i];
        clang_visitChildren(cursor_child_of_kind(declaration, CXCursor_CompoundStmt),
                            find_instantiated, &own);
        VarDecl *parameter = import_parameter(im, own, (CodeOwner){.block = block});
        if (!type_same(parameter->type, type->params[i].type)) {
            const Type *given = type->params[i].type;
            if (im->options->arc && type_is_retainable(given))
                given = type_with_ownership(im->types, given,
                                            type_is_class(given) ? OWNERSHIP_UNRETAINED
                                                                 : OWNERSHIP_STRONG);
            parameter = variable_new(im, parameter->name, given, STORAGE_PARAMETER, parameter->loc);
            parameter->owner.block = block;
        }
        vec_push(im->arena, &block->params, parameter);
    }
    return true;
}

static void import_parameters(Importer *im, BlockDecl *block, CXCursor declaration) {
    const FunctionType *type = &block->type->function;
    CursorVec written = written_parameters(im, declaration);
    for (size_t i = 0; i < type->param_count; i++) {
        CodeOwner owner = {.block = block};
        VarDecl *parameter;
        if (written.count >= type->param_count) {
            size_t first = written.count - type->param_count;
            parameter = import_parameter(im, written.items[first + i], owner);
        } else {
            parameter = variable_new(im, "", type->params[i].type, STORAGE_PARAMETER, block->loc);
            parameter->owner = owner;
        }
        vec_push(im->arena, &block->params, parameter);
    }
}

BlockDecl *block_declared_by(Importer *im, CXCursor declaration) {
    BlockDecl *block = cursor_map_get(&im->decls, declaration);
    if (!block) {
        block = ARENA_NEW(im->arena, BlockDecl);
        cursor_map_put(im->scratch, &im->decls, declaration, block);
    }
    return block;
}

/* In a lambda's function that converts it. */
static Expr *import_converted_closure(Importer *im, const Expr *literal, const Type *closure) {
    Expr *block = cxx_block_of_closure(im, literal->type,
                                       cxx_base_object(im, cxx_this(im, literal->loc), closure));
    return im->options->arc ? block : expr_cast(im->arena, CAST_COPY_BLOCK, block->type, block);
}

Expr *import_block(Importer *im, CXCursor literal) {
    Expr *expr = node_new(im, EXPR_BLOCK, literal);
    const FunctionDecl *function = im->body->owner.function;
    if (function && function->member.kind && function->member.parent->cxx->is_closure &&
        !im->body->closure)
        return import_converted_closure(im, expr, function->member.parent->type);
    if (!string_equal(token_at(im->scratch, literal), "^"))
        return node_unsupported(im, literal, "a C++ lambda that becomes a block");
    if (!type_callee(expr->type))
        return node_unsupported(im, literal, "a block with this calling convention");
    CXCursor declaration = cursor_child_of_kind(literal, CXCursor_UnexposedDecl);
    BlockDecl *block = block_declared_by(im, declaration);
    *block = (BlockDecl){.loc = expr->loc, .type = expr->type->pointee, .owner = im->body->owner};
    if (im->body->is_shared)
        block->mangling_number = ++im->body->block_count;
    if (!im->body->is_instance || !block->type->function.param_count)
        import_parameters(im, block, declaration);
    else if (!import_instantiated_parameters(im, block, declaration))
        return node_unsupported(im, literal, "a block in a template whose parameters do not show");
    import_attributes(im, declaration, &block->attributes, &block->params);
    Body body = {.owner.block = block, .result = block->type->function.result};
    block->body = import_body(im, &body, &block->params, declaration);

    expr->block = block;
    vec_push(im->scratch, &im->blocks, block);
    if (block->captures.count)
        vec_push(im->arena, &im->body->cleanup_objects, expr);
    return expr;
}

/* Returns whether the block takes the variable from outside. */
static bool capture(Importer *im, BlockDecl *block, VarDecl *variable) {
    if (!block || variable->owner.block == block)
        return false;
    if (!block_find_capture(block, variable)) {
        bool is_nested = capture(im, block->owner.block, variable);
        vec_push(im->arena, &block->captures, (Capture){variable, variable->is_byref, is_nested});
        /* `this` comes first, whenever it is used. */
        Capture *all = block->captures.items;
        for (size_t i = block->captures.count - 1; variable->is_this && i > 0; i--) {
            all[i] = all[i - 1];
            all[i - 1] = (Capture){variable, false, is_nested};
        }
        cxx_prepare_copy(im, variable, variable->is_byref);
    }
    return true;
}

Expr *reference_variable(Importer *im, VarDecl *variable, SourceLoc loc) {
    Expr *expr = expr_variable(im->arena, variable, loc);
    if (!var_has_local_storage(variable))
        return expr;
    Expr *field = is_cxx(im) ? cxx_captured_variable(im, variable, loc) : NULL;
    if (field || variable->is_named_constant)
        return field ? field : expr;
    expr->variable.is_captured = capture(im, im->body->owner.block, variable);
    if (expr->variable.is_captured && !variable->is_byref) {
        Qualifiers qualifiers = variable->type->qualifiers;
        qualifiers.is_const = true;
        expr->type = type_qualified(im->types, variable->type, qualifiers);
    }
    return expr;
}

void capture_if_constant(Importer *im, Expr *object) {
    while (object->kind == EXPR_MEMBER && !object->member.is_arrow)
        object = object->member.base;
    if (is_cxx(im) && object->kind == EXPR_VARIABLE && object->variable.decl->is_named_constant &&
        var_has_local_storage(object->variable.decl))
        object->variable.is_captured = capture(im, im->body->owner.block, object->variable.decl);
}

void note_noescape_argument(Expr *argument) {
    if (argument->type->kind != TYPE_BLOCK_POINTER)
        return;
    while (argument->kind == EXPR_CAST && argument->cast.operand->type->kind == TYPE_BLOCK_POINTER)
        argument = argument->cast.operand;
    if (argument->kind == EXPR_BLOCK)
        argument->block->is_noescape = true;
}

void mark_escaping_variables(Importer *im) {
    for (size_t i = 0; i < im->blocks.count; i++) {
        const BlockDecl *block = im->blocks.items[i];
        for (size_t j = 0; !block->is_noescape && j < block->captures.count; j++)
            if (block->captures.items[j].is_byref)
                block->captures.items[j].variable->is_escaping_byref = true;
    }
}
