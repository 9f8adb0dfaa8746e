/* @finally with Microsoft's exceptions, where a cleanup is a funclet that cannot be jumped into.
 * The body becomes a function of its own, __captured_stmt, which takes a struct with the addresses
 * of the locals that it names. A second function, ?fin$N, takes the owner's frame, finds those
 * locals in it with llvm.localrecover, and fills the struct. The cleanup calls that one. */
#include "lower/objc/outlined_finally.h"

#include "lower/access.h"
#include "lower/call.h"
#include "lower/cleanup.h"
#include "lower/cxx.h"
#include "lower/function.h"
#include "lower/local.h"
#include "lower/runtime_call.h"
#include "lower/stmt.h"
#include "lower/symbol.h"
#include "lower/tbaa.h"
#include "lower/types.h"
#include "tree/walk.h"

/* The variables that a body names and its owner declares, in the order that it first names them. */
typedef struct FinallyCaptures {
    Lowering *owner;
    ExprVec uses;
    const Type *record; /* with a pointer to each */
    IrValue context;    /* in the body, that struct */
} FinallyCaptures;

/* Of a function with such clauses. */
typedef struct FinallyOwner {
    unsigned clause_count;
    IrValueVec escaped; /* the allocas that llvm.localrecover knows by their index */
    Map stand_ins;      /* VarDecl -> the global that clang takes for self or _cmd */
} FinallyOwner;

/* --- Captures --- */

static size_t capture_index(const FinallyCaptures *captures, const VarDecl *variable) {
    size_t i = 0;
    while (i < captures->uses.count && captures->uses.items[i]->variable.decl != variable)
        i++;
    return i;
}

static bool is_written_before(const Expr *a, const Expr *b) {
    return a->loc.file && b->loc.file &&
           (a->loc.line != b->loc.line ? a->loc.line < b->loc.line : a->loc.column < b->loc.column);
}

static void note_use(FinallyCaptures *captures, Expr *use) {
    ExprVec *uses = &captures->uses;
    size_t place = capture_index(captures, use->variable.decl);
    if (place == uses->count)
        vec_push(captures->owner->arena, uses, use);
    else if (!is_written_before(use, uses->items[place]))
        return;
    for (; place && is_written_before(use, uses->items[place - 1]); place--)
        uses->items[place] = uses->items[place - 1];
    uses->items[place] = use;
}

static bool find_in_stmt(const Stmt *stmt, void *captures);

static bool find_in_expr(const Expr *expr, void *context) {
    FinallyCaptures *captures = context;
    Lowering *owner = captures->owner;
    if (expr->kind == EXPR_BLOCK || type_is_variably_modified(expr->type) ||
        (expr->kind == EXPR_MESSAGE && expr->message.receiver_kind >= RECEIVER_SUPER_INSTANCE))
        refuse(owner->module, expr->loc,
               "a block, a variable-length array or a message to super in @finally with MSVC");
    if (expr->kind == EXPR_VARIABLE && var_has_local_storage(expr->variable.decl) &&
        local_address(owner, expr->variable.decl).pointer.ref)
        note_use(captures, (Expr *)expr);
    return walk_expr_children(expr, &(Walker){find_in_expr, find_in_stmt, captures});
}

static bool find_in_stmt(const Stmt *stmt, void *captures) {
    return walk_stmt_children(stmt, &(Walker){find_in_expr, find_in_stmt, captures});
}

static FinallyCaptures *find_captures(Lowering *owner, const Stmt *body) {
    enum { EMPTY_STRUCT_SIZE = 4 };
    Arena *arena = owner->arena;
    TypeTable *types = owner->module->unit->types;
    FinallyCaptures *captures = ARENA_BOX(arena, FinallyCaptures, .owner = owner);
    find_in_stmt(body, captures);
    unsigned word = owner->options->target.pointer_size;
    size_t count = captures->uses.count;
    uint64_t least = is_lowering_cxx(owner->module) ? 1 : EMPTY_STRUCT_SIZE;
    RecordDecl *record = ARENA_BOX(arena, RecordDecl, .size = count ? count * word : least,
                                   .align = count ? word : 1, .is_complete = true);
    for (unsigned i = 0; i < count; i++) {
        const Type *type = type_pointer_to(types, captures->uses.items[i]->variable.decl->type);
        vec_push(arena, &record->fields,
                 ARENA_BOX(arena, FieldDecl, .name = "", .type = type, .parent = record, .index = i,
                           .offset = UINT64_C(8) * i * word));
    }
    captures->record = record->type = type_record(types, record);
    return captures;
}

Address finally_captured_address(Lowering *lw, const VarDecl *variable) {
    const FinallyCaptures *captures = lw->finally_captures;
    size_t index = capture_index(captures, variable);
    if (index == captures->uses.count)
        return NO_ADDRESS;
    ModuleLowering *ml = lw->module;
    const FieldDecl *field = captures->record->record->fields.items[index];
    Address context = address_of_pointee(lw, captures->context, captures->record);
    IrValue pointer = ir_load(lw->b, ir_field(lw->b, context, (unsigned)index, ""), "");
    tbaa_tag(ml, pointer.ref, tbaa_of_field(ml, lvalue_at(lw, context, captures->record), field));
    cxx_mark_reference_load(lw, pointer, field->type);
    return (Address){pointer, lower_memory_type(ml, variable->type), variable->align};
}

/* --- The two functions --- */

static const Signature *signature_taking(ModuleLowering *ml, const Type *const *parameters,
                                         size_t count) {
    return signature_get(ml, &(SignatureRequest){.result = type_builtin(ml->unit->types, TYPE_VOID),
                                                 .parameters = parameters,
                                                 .count = count});
}

static IrCallee define_body(FinallyCaptures *captures, const Stmt *body) {
    ModuleLowering *ml = captures->owner->module;
    const Type *type = type_pointer_to(ml->unit->types, captures->record);
    const VarDecl *context = function_helper_parameter(ml, type, "__context");
    const Signature *signature = signature_taking(ml, &type, 1);
    IrCallee code = symbol_add_function(ml, &(GeneratedFunction){.name = "__captured_stmt",
                                                                 .signature = signature,
                                                                 .linkage = LLVMInternalLinkage,
                                                                 .declared = &(Attributes){0}});
    Lowering *lw =
        function_begin(ml, &(FunctionStart){.code = code,
                                            .signature = signature,
                                            .result_type = type_builtin(ml->unit->types, TYPE_VOID),
                                            .parameters = &context,
                                            .parameter_count = 1,
                                            .loc = body->loc});
    lw->function = captures->owner->function;
    lw->method = captures->owner->method;
    lw->finally_captures = captures;
    captures->context = ir_load(lw->b, local_address(lw, context), "");
    lower_stmt(lw, body);
    function_end(lw, body->compound.end);
    return code;
}

/* clang does not look for self and _cmd in the frame, and makes up a global for each. */
static IrValue stand_in_for(Lowering *owner, const VarDecl *variable) {
    Map *known = &owner->finally_owner->stand_ins;
    LLVMValueRef global = map_get_pointer(known, variable);
    if (!global) {
        const char *name =
            arena_printf(owner->arena, "%s.%s", owner->method->selector, variable->name);
        global = ir_add_global(owner->ir, name, owner->ir->ptr).ref;
        LLVMSetInitializer(global, ir_const_null(owner->ir->ptr).ref);
        LLVMSetLinkage(global, LLVMInternalLinkage);
        LLVMSetGlobalConstant(global, variable->type->qualifiers.is_const);
        LLVMSetAlignment(global, variable->align);
        map_put_pointer(owner->arena, known, variable, global);
    }
    return (IrValue){global, owner->ir->ptr};
}

static IrValue recover(Lowering *lw, Lowering *owner, const Expr *use, IrValue frame) {
    const VarDecl *variable = use->variable.decl;
    const MethodDecl *method = owner->method;
    if (method && (variable == method->self || variable == method->cmd) &&
        !lw->edition->fixes.runs_finally_in_place)
        return stand_in_for(owner, variable);
    IrValue local = local_address(owner, variable).pointer;
    if (!LLVMIsAAllocaInst(local.ref) || variable->type->reference)
        refuse(lw->module, use->loc,
               "a use of '%s' in @finally with MSVC, as it is not in the frame", variable->name);
    IrValueVec *escaped = &owner->finally_owner->escaped;
    size_t index = 0;
    while (index < escaped->count && escaped->items[index].ref != local.ref)
        index++;
    if (index == escaped->count)
        vec_push(lw->arena, escaped, local);
    IrPosition position = ir_position(lw->b);
    ir_position_before(lw->b, lw->b->alloca_point);
    IrValue address = ir_call(
        lw->b, ir_intrinsic(lw->ir, "llvm.localrecover", NULL, 0),
        IR_VALUES(owner->b->function.pointer, frame, ir_const_int(lw->ir->i32, (int64_t)index)),
        value_name(local.ref));
    ir_restore_position(lw->b, position);
    return address;
}

/* In Microsoft's mangling a method has no name, and only its class or category shows. */
static const char *thunk_name(Lowering *owner) {
    const MethodDecl *method = owner->method;
    const char *name = !method                 ? owner->function->name
                       : method->category_name ? method->category_name
                                               : method->interface->name;
    return arena_printf(owner->arena, "?fin$%u@0@%s%s@@", owner->finally_owner->clause_count++,
                        method ? "@" : "", name);
}

static IrValue define_thunk(Lowering *owner, const Stmt *body) {
    ModuleLowering *ml = owner->module;
    TypeTable *types = ml->unit->types;
    FinallyCaptures *captures = find_captures(owner, body);
    const Type *parameter_types[] = {type_builtin(types, TYPE_UCHAR), type_void_pointer(types)};
    const VarDecl *parameters[] = {
        function_helper_parameter(ml, parameter_types[0], "abnormal_termination"),
        function_helper_parameter(ml, parameter_types[1], "frame_pointer")};
    const Signature *signature = signature_taking(ml, parameter_types, COUNT(parameters));
    IrCallee code = symbol_add_function(ml, &(GeneratedFunction){.name = thunk_name(owner),
                                                                 .signature = signature,
                                                                 .linkage = LLVMInternalLinkage});
    Lowering *lw =
        function_begin(ml, &(FunctionStart){.code = code,
                                            .signature = signature,
                                            .result_type = type_builtin(types, TYPE_VOID),
                                            .parameters = parameters,
                                            .parameter_count = COUNT(parameters),
                                            .loc = body->loc});
    IrValueVec addresses = {0};
    for (size_t i = 0; i < captures->uses.count; i++)
        vec_push(lw->arena, &addresses,
                 recover(lw, owner, captures->uses.items[i], ir_parameter(code, 1)));
    Address context = temporary(lw, captures->record, "agg.captured");
    for (unsigned i = 0; i < addresses.count; i++)
        store_scalar(lw, addresses.items[i],
                     lvalue_at(lw, ir_field(lw->b, context, i, ""),
                               captures->record->record->fields.items[i]->type));
    runtime_call_or_invoke(lw, define_body(captures, body), &context.pointer, 1, "");
    function_end(lw, body->compound.end);
    return code.pointer;
}

/* --- The owner --- */

/* The thunk is told whether control leaves in any way but by falling off the end. */
static void call_thunk(Lowering *lw, const Cleanup *cleanup) {
    TypeTable *types = lw->module->unit->types;
    IrValue frame = ir_call(lw->b, ir_intrinsic(lw->ir, "llvm.localaddress", NULL, 0), NULL, 0, "");
    IrValue is_abnormal = ir_const_int(lw->ir->i8, cleanup->is_unwinding);
    if (cleanup->has_several_exits) {
        IrValue destination = ir_load(lw->b, cleanup_destination_slot(lw), "cleanup.dest");
        is_abnormal =
            ir_int_cast(lw->b, ir_test_not_null(lw->b, destination, ""), lw->ir->i8, false, "");
    }
    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(is_abnormal), type_builtin(types, TYPE_UCHAR));
    call_add_argument(lw, &args, rvalue_scalar(frame), type_void_pointer(types));
    SignatureRequest request = {.result = type_builtin(types, TYPE_VOID)};
    call_emit(
        lw,
        &(Call){signature_of_call(lw->module, request, &args), cleanup->values[0], .args = &args},
        NULL);
}

static bool is_at_file_scope(const Lowering *lw) {
    const FunctionDecl *function = lw->function;
    return function &&
           (string_equal(function->symbol, function->name) ||
            string_starts_with(function->symbol, arena_printf(lw->arena, "?%s@@", function->name)));
}

void finally_push_outlined(Lowering *lw, const Stmt *body) {
    if (lw->block || lw->finally_captures || (!lw->method && !is_at_file_scope(lw)) ||
        !lw->options->exceptions)
        refuse(lw->module, body->loc,
               "@finally with MSVC in a block, another @finally or a C++ scope, or without "
               "-fexceptions");
    if (!lw->finally_owner)
        lw->finally_owner = ARENA_NEW(lw->arena, FinallyOwner);
    cleanup_push(lw, (Cleanup){.emit = call_thunk,
                               .paths = ON_EXIT_OR_UNWIND,
                               .values = {define_thunk(lw, body)}});
}

void finally_finish_function(Lowering *lw) {
    const IrValueVec *escaped = lw->finally_owner ? &lw->finally_owner->escaped : &(IrValueVec){0};
    if (!escaped->count)
        return;
    ir_position_before(lw->b, lw->b->alloca_point);
    ir_call(lw->b, ir_intrinsic(lw->ir, "llvm.localescape", NULL, 0), escaped->items,
            escaped->count, "");
}
