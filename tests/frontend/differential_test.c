/* The implicit nodes that we derive, against those in `clang -cc1 -ast-dump`, over the corpus.
 * Both dumps are reduced to one list for each body: its casts, its ends of full expressions, its
 * temporaries, write-backs, pseudo-objects, sends and captures, in order. */
#include "compile/plan.h"
#include "frontend/frontend.h"
#include "harness.h"
#include "options/edition.h"
#include "options/installation.h"
#include "support/process.h"
#include "tree/dump.h"

#include <glob.h>
#include <string.h>

static const struct {
    const char *clang, *ours;
} node_names[] = {
    {"ExprWithCleanups ", "cleanups "},
    {"MaterializeTemporaryExpr ", "temporary "},
    {"ObjCIndirectCopyRestoreExpr ", "writeback "},
    {"PseudoObjectExpr ", "pseudo-object "},
    {"ObjCMessageExpr ", "message "},
    {"BlockExpr ", "block "},
    {"capture ", "capture "},
};

/* The other kinds follow from the two types alone, and count just as casts. */
static const struct {
    const char *clang;
    CastKind ours;
} cast_names[] = {
    {"<LValueToRValue>", CAST_LOAD},
    {"<ArrayToPointerDecay>", CAST_ARRAY_DECAY},
    {"<NullToPointer>", CAST_NULL_TO_POINTER},
    {"<IntegralToPointer>", CAST_INTEGER_TO_POINTER},
    {"<CPointerToObjCPointerCast>", CAST_POINTER_TO_OBJECT},
    {"<BlockPointerToObjCPointerCast>", CAST_BLOCK_TO_OBJECT},
    {"<AnyPointerToBlockPointerCast>", CAST_POINTER_TO_BLOCK},
    {"<ARCProduceObject>", CAST_ARC_PRODUCE},
    {"<ARCConsumeObject>", CAST_ARC_CONSUME},
    {"<ARCReclaimReturnedObject>", CAST_ARC_RECLAIM},
    {"<ARCExtendBlockObject>", CAST_ARC_EXTEND_BLOCK},
};

typedef struct Node {
    const char *text;
    VEC(struct Node *) children;
} Node;

/* Both dumps indent by two characters a level. */
static Node *parse_dump(Arena *arena, const char *dump, const char *indentation, size_t top_level) {
    VEC(Node *) open = {0};
    vec_push(arena, &open, ARENA_BOX(arena, Node, .text = ""));
    for (const char *line = dump; *line; line += strcspn(line, "\n") + 1) {
        size_t indent = strspn(line, indentation), depth = indent / 2 + top_level;
        if (depth == 0 || depth > open.count)
            continue;
        Node *node = ARENA_BOX(
            arena, Node, .text = arena_strndup(arena, line + indent, strcspn(line + indent, "\n")));
        open.count = depth;
        vec_push(arena, &vec_last(&open)->children, node);
        vec_push(arena, &open, node);
    }
    return open.items[0];
}

static bool is(const Node *node, const char *kind) {
    return string_starts_with(node->text, kind);
}

static void describe_clang_node(const Node *node, Text *out) {
    for (size_t i = 0; i < COUNT(node_names); i++)
        if (is(node, node_names[i].clang))
            text_append(out, node_names[i].ours);
    if (!is(node, "ImplicitCastExpr") && !is(node, "CStyleCastExpr") &&
        !is(node, "ObjCBridgedCastExpr"))
        return;
    text_append(out, "cast ");
    for (size_t i = 0; i < COUNT(cast_names); i++)
        if (strstr(node->text, cast_names[i].clang))
            text_printf(out, "%s ", cast_kind_name(cast_names[i].ours));
}

static void reduce_clang(const Node *node, Text *out) {
    static const char *const closed[] = {
        "OpaqueValueExpr", "ConstantExpr", "RecordDecl",
        "EnumDecl",        "TypedefDecl",  "FunctionDecl",
        "OffsetOfExpr",    "array_filler", "UnaryExprOrTypeTraitExpr",
    };
    for (size_t i = 0; i < COUNT(closed); i++)
        if (is(node, closed[i]))
            return;
    describe_clang_node(node, out);
    bool is_pseudo = is(node, "PseudoObjectExpr");
    for (size_t i = is_pseudo; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        bool is_bound = is_pseudo && is(child, "OpaqueValueExpr");
        if (!is(node, "CaseStmt") || i + 1 == node->children.count)
            reduce_clang(is_bound ? child->children.items[0] : child, out);
    }
}

static void reduce_ours(const Node *node, Text *out) {
    if (is(node, "sizeof-vla "))
        return;
    for (size_t i = 0; i < COUNT(node_names); i++)
        if (is(node, node_names[i].ours))
            text_append(out, node_names[i].ours);
    if (is(node, "cast ")) {
        text_append(out, "cast ");
        for (size_t i = 0; i < COUNT(cast_names); i++) {
            const char *name = arena_printf(out->arena, "%s ", cast_kind_name(cast_names[i].ours));
            if (string_starts_with(node->text + strlen("cast "), name))
                text_append(out, name);
        }
    }
    for (size_t i = 0; i < node->children.count; i++)
        reduce_ours(node->children.items[i], out);
}

static void collect_clang_bodies(Arena *arena, const Node *node, Map *bodies) {
    for (size_t i = 0; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        if (!is(child, "CompoundStmt")) {
            collect_clang_bodies(arena, child, bodies);
        } else if (!is(node, "BlockDecl")) {
            Text reduced = text_new(arena);
            reduce_clang(child, &reduced);
            map_put(arena, bodies, reduced.data, child);
        }
    }
}

static const char *dump_with_clang(Arena *arena, Plan *plan, Diagnostics *diags) {
    StringVec command = {0};
    vec_push(arena, &command, arena_printf(arena, "%s/clang", installation_llvm_programs));
    vec_push(arena, &command, "-cc1");
    ck_assert(plan_cc1_words(arena, plan, &plan->jobs.items[0], diags, &command));
    vec_push(arena, &command, "-ast-dump");
    ProcessResult result = process_run(
        arena, &(ProcessRequest){.arguments = command.items, .argument_count = command.count});
    ck_assert_msg(process_succeeded(result.end), "%s: %.1000s", plan->jobs.items[0].path,
                  result.err.data);
    return result.out.data;
}

/* The tree keeps only the chosen alternative, which this reduction cannot pick out. */
static bool has_alternatives(const char *dump) {
    return strstr(dump, "GenericSelectionExpr") || strstr(dump, "ChooseExpr") ||
           strstr(dump, "AtomicExpr");
}

/* Returns how many bodies it compared. */
static size_t compare_file(Arena *arena, const char *path) {
    Diagnostics diags = diag_new(arena);
    PlanRequest request = {.files = {.items = &path, .count = 1}};
    Plan plan = plan_create(arena, &request, &diags);
    CompileOptions options;
    ck_assert_msg(plan.jobs.count == 1 && plan_options(arena, &plan, &plan.jobs.items[0],
                                                       OUTPUT_NONE, &diags, &options),
                  "%s: no flags", path);
    const char *theirs = dump_with_clang(arena, &plan, &diags);
    if (has_alternatives(theirs))
        return 0;
    Map bodies = {0};
    collect_clang_bodies(arena, parse_dump(arena, theirs, "|`- ", 0), &bodies);

    const TranslationUnit *unit = frontend_parse(arena, &options, &diags);
    ck_assert_msg(unit, "%s: not parsed", path);
    Text dump = text_new(arena);
    tree_dump(unit, &dump);
    const Node *root = parse_dump(arena, dump.data, " ", 1);
    size_t count = 0;
    for (size_t i = 0; i < root->children.count; i++) {
        const Node *definition = root->children.items[i];
        if (!is(definition, "func ") && !is(definition, "method "))
            continue;
        Text reduced = text_new(arena);
        reduce_ours(definition, &reduced);
        ck_assert_msg(map_get(&bodies, reduced.data),
                      "%s: clang has no body like that of %s: %.2000s", path, definition->text,
                      reduced.data);
        count++;
    }
    return count;
}

START_TEST(implicit_nodes_are_those_of_clang) {
    glob_t files;
    ck_assert_int_eq(glob("corpus/*/*.m", 0, NULL, &files), 0);
    size_t count = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Arena *arena = arena_create();
        count += compare_file(arena, files.gl_pathv[i]);
        arena_destroy(arena);
    }
    globfree(&files);
    ck_assert_uint_gt(count, 100);
}
END_TEST

TEST_SUITE(ast_dump) {
    tcase_add_test(tests, implicit_nodes_are_those_of_clang);
}
