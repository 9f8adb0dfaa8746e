/* A fault is the front end's if the function has one of that kind before any pass has run.
 * Otherwise the compiler is run again, dumping the module after each pass that changes the
 * function, and the dumps are bisected for one that has the fault where the one before has not.
 *
 * That pass may only have passed the fault on, so the search goes on in two cases: into the callee,
 * if it inlined a faulty one; and back through the dumps, if the function had a fault of another
 * kind already, and validation finds nothing new in the step.
 *
 * Dumps come from within the compiler, so unlike -opt-bisect-limit they do not blame a pass for
 * what a wrapper does to the output. */
#include "judge/blame.h"

#include "ir/instruction.h"
#include "judge/optimizer.h"
#include "judge/origin.h"
#include "judge/validate.h"
#include "verify/source/symbol.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Side *side;
    SideRequest request; /* with the parsed source */
    Diagnostics unwanted;
    Dump front_end;
    Verification front_verdicts;
    Map symbols; /* the name in a verdict -> the front end's symbol */
    Map origins; /* "KIND NAME" -> FaultOrigin */
} Blame;

/* The past of one function. The first dump is the front end's. */
typedef struct {
    Blame *blame;
    Arena *arena;
    const char *name;
    DumpVec dumps;
    Verification **verdicts; /* on each dump, once it is judged */
} History;

static const FaultOrigin *find_origin(Blame *blame, const char *name, FaultKind kind);

static const FaultOrigin *unknown(const Blame *blame, const char *why) {
    return ARENA_BOX(blame->arena, FaultOrigin, "unknown", .note = why);
}

static const FunctionVerdict *verdict_named(const Verification *verification, const char *name) {
    for (size_t i = 0; i < verification->functions.count; i++)
        if (string_equal(verification->functions.items[i].name, name))
            return &verification->functions.items[i];
    return NULL;
}

static const FunctionVerdict *verdict_at(History *history, size_t index, const char *name) {
    Blame *blame = history->blame;
    if (!history->verdicts[index]) {
        const Dump *dump = &history->dumps.items[index];
        SideModule made = {.source = blame->request.source};
        history->verdicts[index] = ARENA_NEW(history->arena, Verification);
        if (module_parse("a dump", dump->ir, dump->length, &blame->unwanted, &made.module))
            *history->verdicts[index] = judge_module(history->arena, blame->side, &made);
        module_dispose(&made.module);
    }
    return verdict_named(history->verdicts[index], name);
}

static bool has_fault_at(History *history, size_t index, FaultKind kind) {
    const FunctionVerdict *verdict = verdict_at(history, index, history->name);
    return verdict && verdict_has_fault(verdict, kind);
}

/* The first dump must lack the fault, and the one at `faulty` have it. */
static size_t bisect(History *history, size_t faulty, FaultKind kind) {
    for (size_t clean = 0; faulty - clean > 1;) {
        size_t middle = clean + ((faulty - clean) / 2);
        *(has_fault_at(history, middle, kind) ? &faulty : &clean) = middle;
    }
    return faulty;
}

/* A callee that the step leaves unused may have lost its body, so only its history can tell. */
static const FaultOrigin *origin_in_callee(History *history, size_t step, FaultKind kind,
                                           const Stage *before, const Stage *after) {
    LLVMValueRef caller = definition_named(history->arena, before->module.ref, history->name);
    for (LLVMValueRef call = caller ? first_instruction(caller) : NULL; call;
         call = next_instruction(call)) {
        LLVMValueRef callee = ir_is_call(call) ? called_function(call) : NULL;
        if (!callee || LLVMIsDeclaration(callee))
            continue;
        const char *name = plain_symbol(value_name(callee));
        LLVMValueRef remains = definition_named(history->arena, after->module.ref, name);
        const FunctionVerdict *verdict =
            remains && LLVMGetFirstUse(remains) ? verdict_at(history, step, name) : NULL;
        if (verdict && !verdict->faults.count)
            continue;
        bool has_other_kind = verdict && !verdict_has_fault(verdict, kind);
        const FaultOrigin *origin = find_origin(
            history->blame, name, has_other_kind ? verdict->faults.items[0].kind : kind);
        if (!origin->note)
            return origin;
    }
    return NULL;
}

static bool breaks_a_promise(const History *history, const Stage *before, const Stage *after) {
    const ParsedSource *source = &history->blame->request.source;
    VerifyRequest request = {.unit = source->unit, .options = source->options};
    Verification found = validate_stage(history->arena, request, before, after, NULL);
    const FunctionVerdict *verdict = verdict_named(&found, history->name);
    return verdict && verdict->faults.count;
}

/* Returns NULL if the step only changed the look of an earlier fault. */
static const FaultOrigin *origin_at_step(History *history, size_t step, FaultKind kind,
                                         const Stage *before, const Stage *after) {
    Arena *arena = history->blame->arena;
    FaultOrigin pass = origin_of_class(arena_strdup(arena, history->dumps.items[step].class_name));
    const FaultOrigin *inlined = string_ends_with(pass.name, "inline")
                                     ? origin_in_callee(history, step, kind, before, after)
                                     : NULL;
    if (inlined)
        return inlined;
    const FunctionVerdict *earlier = verdict_at(history, step - 1, history->name);
    if (!earlier || earlier->soundness == FUNCTION_SOUND ||
        breaks_a_promise(history, before, after))
        return origin_showing(arena, pass, history->name, before->module.ref, after->module.ref);
    if (earlier->faults.count)
        return NULL;
    return unknown(history->blame,
                   arena_printf(arena,
                                "it first shows after %s, but before that the function is "
                                "undecided",
                                pass.name));
}

static const FaultOrigin *search(History *history, FaultKind kind) {
    Blame *blame = history->blame;
    size_t step = history->dumps.count - 1;
    if (!has_fault_at(history, step, kind))
        return unknown(blame, "it is in the output, but no pass can be shown to bring it in");
    const FaultOrigin *origin = NULL;
    while (!origin && !has_fault_at(history, 0, kind)) {
        step = bisect(history, step, kind);
        const Dump *dumps = &history->dumps.items[step - 1];
        Stage *before = stage_read("a dump", dumps[0].ir, dumps[0].length, &blame->unwanted);
        Stage *after = stage_read("a dump", dumps[1].ir, dumps[1].length, &blame->unwanted);
        origin = before && after ? origin_at_step(history, step, kind, before, after)
                                 : unknown(blame, "the compiler's dumps cannot be read");
        stage_dispose(before);
        stage_dispose(after);
        if (!origin)
            kind = verdict_at(history, --step, history->name)->faults.items[0].kind;
    }
    return origin ? origin : &origin_front_end;
}

static const FaultOrigin *search_history(Blame *blame, const char *name, FaultKind kind) {
    Arena *arena = arena_create();
    const char *symbol = map_get(&blame->symbols, name);
    StringVec options = trace_options(arena, &(StringVec){symbol ? &symbol : &name, 1, 1});
    ProcessResult result = optimizer_run_side(arena, blame->side, blame->request, &options);
    DumpVec dumps = trace_read(arena, &result.err);
    History history = {blame, arena, name,
                       .verdicts = ARENA_ARRAY(arena, Verification *, dumps.count + 1)};
    history.verdicts[0] = &blame->front_verdicts;
    vec_push(arena, &history.dumps, blame->front_end);
    for (size_t i = 0; i < dumps.count; i++)
        vec_push(arena, &history.dumps, dumps.items[i]);
    const FaultOrigin *origin = search(&history, kind);
    if (origin->note && !process_succeeded(result.end))
        origin =
            unknown(blame, arena_printf(blame->arena, "asked to show its passes, %s %s",
                                        blame->side->name, process_describe(arena, result.end)));
    arena_destroy(arena);
    return origin;
}

static const FaultOrigin *find_origin(Blame *blame, const char *name, FaultKind kind) {
    const FunctionVerdict *unoptimized = verdict_named(&blame->front_verdicts, name);
    if (unoptimized && verdict_has_fault(unoptimized, kind))
        return &origin_front_end;
    const char *key = arena_printf(blame->arena, "%s %s", fault_kind_name(kind), name);
    if (!map_get(&blame->origins, key)) {
        /* Functions that call each other find this. */
        map_put(blame->arena, &blame->origins, key, unknown(blame, "it is being looked for"));
        map_put(blame->arena, &blame->origins, key, search_history(blame, name, kind));
    }
    return map_get(&blame->origins, key);
}

static bool judge_front_end(Blame *blame) {
    Arena *arena = blame->arena;
    SideRequest request = blame->request;
    request.before_passes = true;
    SideModule made;
    if (!side_module(arena, blame->side, &request, &blame->unwanted, &made))
        return false;
    blame->front_verdicts = judge_module(arena, blame->side, &made);
    const char *ir = llvm_take_message(arena, LLVMPrintModuleToString(made.module.ref));
    blame->front_end = (Dump){.ir = ir, .length = strlen(ir)};
    for (LLVMValueRef function = LLVMGetFirstFunction(made.module.ref); function;
         function = LLVMGetNextFunction(function))
        map_put(arena, &blame->symbols, plain_symbol(value_name(function)),
                arena_strdup(arena, value_name(function)));
    module_dispose(&made.module);
    /* An edition's options now say that no pass runs. */
    CompileOptions *options = ARENA_NEW(arena, CompileOptions);
    if (blame->side->kind == SIDE_EDITION &&
        side_options(arena, blame->side, &blame->request, OUTPUT_IR, &blame->unwanted, options))
        made.source.options = options;
    blame->request.source = made.source;
    return true;
}

void judge_blame(Arena *arena, const Side *side, SideRequest request, Verification *verification) {
    if (verification->status != STATUS_FINDING)
        return;
    request.allows_invalid = true;
    Blame blame = {arena, side, request, .unwanted = diag_new(arena)};
    bool has_front_end = judge_front_end(&blame);
    for (size_t i = 0; i < verification->functions.count; i++) {
        FunctionVerdict *function = &verification->functions.items[i];
        for (size_t j = 0; j < function->faults.count; j++)
            function->faults.items[j].origin =
                has_front_end ? find_origin(&blame, function->name, function->faults.items[j].kind)
                              : unknown(&blame, "there is no IR from before the passes");
    }
}
