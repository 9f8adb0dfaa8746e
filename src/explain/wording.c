#include "explain/wording.h"

#include "support/utf8.h"

#include <inttypes.h>

static const SectionName sections[] = {
    [SPEC_OBJECT_OPERANDS] = {"3.2", "Retainable object pointers as operands and arguments",
                              "retainable-object-pointers-as-operands-and-arguments"},
    [SPEC_CONSUMED_PARAMETERS] = {"3.2.1", "Consumed parameters", "consumed-parameters"},
    [SPEC_RETAINED_RESULTS] = {"3.2.2", "Retained return values", "retained-return-values"},
    [SPEC_UNRETAINED_RESULTS] = {"3.2.3", "Unretained return values", "unretained-return-values"},
    [SPEC_BRIDGED_CASTS] = {"3.2.4", "Bridged casts", "bridged-casts"},
    [SPEC_PROPERTIES] = {"4.1.1", "Property declarations", "property-declarations"},
    [SPEC_OWNERSHIP_SEMANTICS] = {"4.2", "Semantics", "semantics"},
    [SPEC_WRITEBACK] = {"4.3.4", "Passing to an out parameter by writeback",
                        "passing-to-an-out-parameter-by-writeback"},
    [SPEC_STRUCT_FIELDS] = {"4.3.5", "Ownership-qualified fields of structs and unions",
                            "ownership-qualified-fields-of-structs-and-unions"},
    [SPEC_INIT_FAMILY] = {"5.2.1", "Semantics of init", "semantics-of-init"},
    [SPEC_PRECISE_LIFETIME] = {"6.3", "Precise lifetime semantics", "precise-lifetime-semantics"},
    [SPEC_DEALLOC] = {"7.1.2", "dealloc", "dealloc"},
    [SPEC_AUTORELEASEPOOL] = {"7.2", "@autoreleasepool", "autoreleasepool"},
    [SPEC_SELF] = {"7.4", "self", "self"},
    [SPEC_FAST_ENUMERATION] = {"7.5", "Fast enumeration iteration variables",
                               "fast-enumeration-iteration-variables"},
    [SPEC_BLOCKS] = {"7.6", "Blocks", "blocks"},
    [SPEC_EXCEPTIONS] = {"7.7", "Exceptions", "exceptions"},
    [SPEC_INTERIOR_POINTERS] = {"7.8", "Interior pointers", "interior-pointers"},
    [SPEC_RUNTIME_SUPPORT] = {"8", "Runtime support", "runtime-support"},
};

static const char *const verbs[OP_COUNT] = {
    [OP_RETAIN] = "retains",
    [OP_RETAIN_BLOCK] = "copies",
    [OP_RETAIN_RESULT] = "retains",
    [OP_UNSAFE_CLAIM_RESULT] = "lets go of",
    [OP_RELEASE] = "releases",
    [OP_AUTORELEASE] = "autoreleases",
    [OP_AUTORELEASE_RESULT] = "autoreleases",
    [OP_RETAIN_AUTORELEASE] = "retains and autoreleases",
    [OP_RETAIN_AUTORELEASE_RESULT] = "retains and autoreleases",
    [OP_STORE_STRONG] = "retains and stores",
    [OP_INIT_WEAK] = "makes a weak reference to",
    [OP_STORE_WEAK] = "makes a weak reference to",
    [OP_LOAD_WEAK] = "reads and autoreleases",
    [OP_LOAD_WEAK_RETAINED] = "retains",
    [OP_COPY_WEAK] = "makes another weak reference to",
    [OP_MOVE_WEAK] = "moves the weak reference in",
    [OP_DESTROY_WEAK] = "ends the weak reference in",
    [OP_POOL_PUSH] = "opens",
    [OP_POOL_POP] = "drains",
    [OP_BLOCK_ASSIGN] = "has the blocks runtime keep",
    [OP_BLOCK_DISPOSE] = "has the blocks runtime release",
    [OP_KEEP_ALIVE] = "keeps alive",
    [OP_MARKER] = "shows the optimiser a use of",
};

const SectionName *wording_section(SpecSection section) {
    return &sections[section];
}

const char *wording_verb(OperationKind kind) {
    return verbs[kind];
}

const char *wording_reason(Arena *arena, const ExplainedOperation *operation) {
    Text reason = text_new(arena);
    if (operation->reason.subject)
        text_printf(&reason, "%s: ", operation->reason.subject);
    text_append(&reason, operation->sentence);
    if (operation->is_exceptional)
        text_append(&reason, " (after a throw)");
    return reason.data;
}

/* "release at 12:1", as seen from another operation: its function is named if that differs. */
static const char *reference_to(Arena *arena, const ExplainedOperation *from,
                                const ExplainedOperation *to) {
    Text reference = text_new(arena);
    text_printf(&reference, "%s at %u:%u", operation_name(to->kind), to->loc.line, to->loc.column);
    if (to->function != from->function)
        text_printf(&reference, " in %s", to->function->name);
    else if (to->is_exceptional && !from->is_exceptional)
        text_append(&reference, " after a throw");
    return reference.data;
}

static void add_clause(Arena *arena, StringVec *clauses, const char *opening,
                       const ExplainedOperation *from, const OperationVec *others) {
    StringVec references = {0};
    Map seen = {0};
    for (size_t i = 0; i < others->count; i++) {
        const char *reference = reference_to(arena, from, others->items[i]);
        if (!map_get(&seen, reference))
            vec_push(arena, &references, reference);
        map_put(arena, &seen, reference, reference);
    }
    if (references.count)
        vec_push(arena, clauses,
                 arena_printf(arena, "%s %s", opening, strings_join(arena, &references, " or ")));
}

const char *wording_balance(Arena *arena, const ExplainedOperation *operation) {
    StringVec clauses = {0};
    add_clause(arena, &clauses, "balanced by", operation, &operation->balanced_by);
    add_clause(arena, &clauses, "balances", operation, &operation->balances);
    if (operation->remark)
        vec_push(arena, &clauses, operation->remark);
    return strings_join(arena, &clauses, "; ");
}

const char *wording_captures(Arena *arena, const ExplainedBlock *block) {
    Text list = text_new(arena);
    for (size_t i = 0; i < block->captures.count; i++) {
        const ExplainedCapture *capture = &block->captures.items[i];
        text_printf(&list, "%s%s (%s", i ? ", " : "", capture->name, capture->ownership);
        if (capture->is_stored)
            text_printf(&list, ", offset %" PRIu64, capture->offset);
        text_append_char(&list, ')');
    }
    return list.length ? list.data : "nothing";
}

const char *wording_summary(const Explanation *explanation) {
    size_t operations = explanation->operations.count, functions = explanation->functions.count;
    return arena_printf(explanation->arena, "%zu ARC operation%s in %zu function%s", operations,
                        operations == 1 ? "" : "s", functions, functions == 1 ? "" : "s");
}

static bool is_control(uint32_t code_point) {
    enum { DELETE = 0x7f };
    return (code_point < ' ' && code_point != '\t') || code_point == DELETE;
}

const char *wording_printable(Arena *arena, const char *text) {
    return utf8_sanitize(arena, text, is_control);
}
