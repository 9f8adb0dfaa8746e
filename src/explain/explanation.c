#include "explain/explanation.h"

#include "explain/balance.h"
#include "explain/captures.h"
#include "explain/wording.h"
#include "ir/address.h"
#include "ir/cfg.h"
#include "tree/tree.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Explanation *explanation;
    const LoweredUnit *lowered;
    Map operation_at;
    size_t ir_line; /* the next that may hold a function or an operation */
} Collector;

static LLVMBasicBlockRef successor_without_throw(const void *context, LLVMBasicBlockRef block,
                                                 unsigned edge) {
    (void)context;
    return edge && LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(block))
               ? NULL
               : block_successor(block, edge);
}

static size_t next_line_starting(const StringVec *ir, size_t from, const char *start) {
    while (from + 1 < ir->count && !string_starts_with(ir->items[from], start))
        from++;
    return from;
}

/* The text has the operations in the module's order, whichever writer printed it. */
static size_t find_ir_line(Collector *collector, const ExplainedOperation *operation) {
    const char *name = arena_printf(collector->arena, "@%s", operation->callee);
    for (size_t i = collector->ir_line; i < operation->function->ir_end; i++) {
        const char *found = strstr(collector->explanation->ir.items[i], name);
        const char *after = found ? found + strlen(name) : "";
        if (*after == (operation->is_attached ? ')' : '(') || string_starts_with(after, " to ")) {
            collector->ir_line = i + 1;
            return i;
        }
    }
    return operation->function->ir_start;
}

static void give_reason(const Collector *collector, LLVMValueRef call,
                        ExplainedOperation *operation) {
    const ArcRecord *record = map_get_pointer(&collector->lowered->arc_records, call);
    if (!record) {
        operation->loc = operation->function->record->loc;
        operation->reason.section = SPEC_RUNTIME_SUPPORT;
        operation->sentence = "is not ARC's doing: the function's source asks for it";
        return;
    }
    operation->loc = record->loc;
    operation->reason = record->reason;
    if (record->reason.subject && !*record->reason.subject)
        operation->reason.subject = NULL;
    OperationKind kind = balance_effective_kind(call, operation->kind);
    operation->sentence =
        operation->kind == OP_STORE_WEAK && kind != OP_STORE_WEAK
            ? "sets the weak reference to nil"
            : arena_printf(collector->arena, "%s %s", wording_verb(kind), record->reason.purpose);
}

static ExplainedOperation *collect_operation(Collector *collector,
                                             const ExplainedFunction *function, LLVMValueRef call) {
    Operation found = operation_of(call);
    LLVMValueRef attached = NULL;
    if (found.attached && call_find_bundle(call, "clang.arc.attachedcall", &attached))
        found = (Operation){.kind = found.attached, .callee = value_name(attached)};
    if (found.kind < OP_RETAIN || !found.callee)
        return NULL;
    Arena *arena = collector->arena;
    OperationVec *operations = &collector->explanation->operations;
    ExplainedOperation *operation =
        ARENA_BOX(arena, ExplainedOperation, operations->count, function, found.kind,
                  arena_strdup(arena, found.callee), .is_attached = attached != NULL);
    give_reason(collector, call, operation);
    operation->ir_line = find_ir_line(collector, operation);
    vec_push(arena, operations, operation);
    map_put_pointer(arena, &collector->operation_at, call, operation);
    return operation;
}

/* A helper's symbol spells every field, and would be repeated for each of them. */
static const char *short_name(Arena *arena, const char *symbol, const CodeRecord *record,
                              size_t number) {
    enum { LONGEST_NAME = 100, KEPT_LENGTH = 40 };
    return code_is_helper(record) && strlen(symbol) > LONGEST_NAME
               ? arena_printf(arena, "%.*s...#%zu", KEPT_LENGTH, symbol, number)
               : symbol;
}

static ExplainedFunction *add_function(Collector *collector, LLVMValueRef code) {
    Arena *arena = collector->arena;
    Explanation *explanation = collector->explanation;
    const CodeRecord *record = map_get_pointer(&collector->lowered->code_records, code);
    if (!record)
        record = ARENA_BOX(arena, CodeRecord, .loc = {.file = explanation->file});
    const char *symbol = value_name(code);
    symbol = arena_strdup(arena, symbol + (*symbol == '\1'));
    ExplainedFunction *function =
        ARENA_BOX(arena, ExplainedFunction, symbol,
                  short_name(arena, symbol, record, explanation->functions.count + 1), record,
                  record->body ? record->body->compound.end.line : record->loc.line,
                  .ir_start = next_line_starting(&explanation->ir, collector->ir_line, "define "),
                  .is_shown = true);
    function->ir_end = next_line_starting(&explanation->ir, function->ir_start, "}") + 1;
    vec_push(arena, &explanation->functions, function);
    if (record->block_frame)
        vec_push(arena, &explanation->blocks, captures_explain(arena, function));
    return function;
}

static void collect_function(Collector *collector, LLVMValueRef code) {
    const ExplainedFunction *function = add_function(collector, code);
    collector->ir_line = function->ir_start + 1;
    Cfg ordinary =
        cfg_of_function(collector->arena, code, (CfgView){.successor = successor_without_throw});
    bool can_catch = LLVMHasPersonalityFn(code);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(code); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
             instruction = LLVMGetNextInstruction(instruction)) {
            ExplainedOperation *operation = collect_operation(collector, function, instruction);
            if (operation)
                operation->is_exceptional = can_catch && cfg_node_of(&ordinary, block) == NO_NODE;
        }
    collector->ir_line = function->ir_end;
}

static bool print_module(Arena *arena, const CompileOptions *options,
                         const Compilation *compilation, StringVec *lines) {
    Text ir = text_new(arena);
    CompileOptions before_passes = *options;
    before_passes.disable_llvm_passes = true;
    before_passes.output_kind = OUTPUT_IR;
    if (!compile_finish(arena, &before_passes, compilation, &ir))
        return false;
    for (char *rest = ir.data; rest && *rest;)
        vec_push(arena, lines, strsep(&rest, "\n"));
    return true;
}

bool explanation_create(Arena *arena, const CompileOptions *options, Diagnostics *diags,
                        Explanation *explanation) {
    Compilation compilation;
    if (!compile_partial_module(arena, NULL, options, diags, &compilation))
        return false;
    *explanation =
        (Explanation){arena, .file = compilation.unit->file, .directory = options->directory,
                      .omissions = compilation.lowered.omissions};
    bool is_printed = print_module(arena, options, &compilation, &explanation->ir);
    if (is_printed) {
        Collector collector = {arena, explanation, .lowered = &compilation.lowered};
        for (LLVMValueRef function = LLVMGetFirstFunction(compilation.module.ref); function;
             function = LLVMGetNextFunction(function))
            if (!LLVMIsDeclaration(function))
                collect_function(&collector, function);
        balance_operations(explanation, &compilation, &collector.operation_at);
    }
    module_dispose(&compilation.module);
    return is_printed;
}

static bool goes_by(const ExplainedFunction *function, const char *name) {
    const CodeRecord *record = function->record;
    return string_equal(function->name, name) || string_equal(function->symbol, name) ||
           (record->method && string_equal(record->method->selector, name)) ||
           (record->function && string_equal(record->function->name, name));
}

/* Whether `inner` is a block or a helper that `outer`'s lines call for. */
static bool comes_from(const ExplainedFunction *inner, const ExplainedFunction *outer) {
    const CodeRecord *record = inner->record;
    SourceLoc start = outer->record->loc;
    bool is_top_level = (record->function || record->method) && !record->block_frame;
    return !is_top_level && outer->record->body && string_equal(record->loc.file, start.file) &&
           record->loc.line >= start.line && record->loc.line <= outer->last_line;
}

bool explanation_narrow(Explanation *explanation, const char *name) {
    Arena *arena = explanation->arena;
    Explanation narrow = {arena, explanation->file, explanation->directory, explanation->ir,
                          .narrowed_to = name};
    VEC(const ExplainedFunction *) named = {0};
    for (size_t i = 0; i < explanation->functions.count; i++)
        if (goes_by(explanation->functions.items[i], name))
            vec_push(arena, &named, explanation->functions.items[i]);
    if (!named.count)
        return false;
    for (size_t i = 0; i < explanation->functions.count; i++) {
        ExplainedFunction *function = explanation->functions.items[i];
        function->is_shown = false;
        for (size_t j = 0; j < named.count; j++)
            function->is_shown |=
                function == named.items[j] || comes_from(function, named.items[j]);
        if (function->is_shown)
            vec_push(arena, &narrow.functions, function);
    }
    for (size_t i = 0; i < explanation->operations.count; i++)
        if (explanation->operations.items[i]->function->is_shown)
            vec_push(arena, &narrow.operations, explanation->operations.items[i]);
    for (size_t i = 0; i < explanation->blocks.count; i++)
        if (explanation->blocks.items[i].function->is_shown)
            vec_push(arena, &narrow.blocks, explanation->blocks.items[i]);
    *explanation = narrow;
    return true;
}
