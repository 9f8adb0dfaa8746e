/* Whether a module is a compilation of the source. File names prove nothing, so this goes by what
 * every compiler and optimiser must keep:
 *
 * - each function that others can call is defined, and takes the parameters that it declares;
 * - a function that returns makes every call that its source cannot skip;
 * - nothing is defined or called that the source does not name, but for what compilers add. */
#include "verify/bind/bind.h"

#include "support/words.h"
#include "verify/bind/call_list.h"
#include "verify/bind/signature.h"

#include <string.h>

/* Helpers, instrumentation and the clones that optimisers make have names that C cannot give. */
static bool is_compilers_symbol(const char *symbol) {
    static const char *const prefixes[] = {"__",
                                           "_Block_",
                                           "_NSConcrete",
                                           "_Unwind_",
                                           "_Z",
                                           "objc_",
                                           "llvm",
                                           "class_",
                                           "sel_",
                                           "_Cxx",
                                           "_GLOBAL_",
                                           "OUTLINED_FUNCTION",
                                           "outlined_ir_func"};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (string_starts_with(symbol, prefixes[i]))
            return true;
    return strpbrk(symbol, ".?") != NULL ||
           words_find_choice("memcpy|memmove|memset|memcmp|bcmp|bzero|memset_pattern16|strlen|"
                             "wcslen|abort|mcount|_mcount|dispatch_once_f",
                             symbol, NULL);
}

/* Compilers send these unasked, or replace them by runtime calls. */
static bool is_compilers_selector(const char *selector) {
    return words_find_choice(
        "alloc|allocWithZone:|init|new|copy|retain|release|autorelease|drain|"
        "dealloc|finalize|self|class|countByEnumeratingWithState:objects:count:",
        selector, NULL);
}

/* An optimiser knows more of the C library than a front end does, and rewrites calls of it. */
static bool may_be_rewritten(const Binder *binder, const CallSite *site) {
    const FunctionType *type = &site->prototype.type;
    bool may_be_library = binder->is_optimized && !site->selector && type->param_count &&
                          !type_is_void(type->result) && !type_is_retainable(type->result);
    for (size_t i = 0; i < type->param_count; i++)
        may_be_library &= !type_is_retainable(type->params[i].type);
    return site->is_builtin || may_be_library;
}

static bool is_sent_after_nil_test(const Prototype *method) {
    const Type *result = method->type.result;
    bool is_tested = !type_is_void(result) && !type_is_pointer(result) && !type_is_integer(result);
    for (size_t i = 0; i < method->type.param_count; i++)
        is_tested |= method->type.params[i].is_consumed ||
                     type_is_owning_struct(method->type.params[i].type);
    return is_tested;
}

static bool must_be_kept(const Binder *binder, const CallSite *site, const Map *calls) {
    if (!site->is_unconditional || may_be_rewritten(binder, site))
        return false;
    if (site->selector)
        return !site->symbol && !is_compilers_selector(site->selector) && !map_get(calls, "") &&
               !is_sent_after_nil_test(&site->prototype);
    const Body *callee =
        site->symbol ? map_get(&binder->module->source.bodies, site->symbol) : NULL;
    return site->symbol && !is_compilers_symbol(site->symbol) && !callee;
}

static bool returns(LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            return true;
    return false;
}

const char *find_missing_call(const Binder *binder, const Body *body, const Map *calls) {
    Map counts = {0};
    for (size_t i = 0; !body->has_cxx && i < body->calls.count; i++) {
        const CallSite *site = &body->calls.items[i];
        if (!must_be_kept(binder, site, calls))
            continue;
        const char *name = site->selector ? site->selector : site->symbol;
        size_t count = (size_t)map_get(&counts, name) + 1;
        map_put(binder->arena, &counts, name, (void *)count);
        const CallList *made = map_get(calls, name);
        if (!made || made->count < count)
            return returns(binder->function) ? name : NULL;
    }
    return NULL;
}

/* What the code in a function's scope calls. */
typedef struct {
    Map names;
    bool has_indirect_calls, has_library_calls, is_incomplete;
} Callees;

static Callees list_callees(const Binder *binder) {
    Callees callees = {0};
    for (size_t i = 0; i < binder->scope.count; i++) {
        const Body *body = binder->scope.items[i];
        callees.is_incomplete |= body->is_incomplete || body->has_variable_bounds || body->has_cxx;
        for (size_t j = 0; j < body->calls.count; j++) {
            const CallSite *site = &body->calls.items[j];
            const char *name = site->selector ? site->selector : site->symbol;
            if (name)
                map_put(binder->arena, &callees.names, name, site);
            callees.has_indirect_calls |= name ? (runtime_call_find(name).traits & CALL_SENDS) != 0
                                               : site->prototype.kind != CALLEE_BLOCK;
            callees.has_library_calls |= may_be_rewritten(binder, site);
        }
        for (size_t j = 0; j < body->variables.count; j++)
            callees.has_indirect_calls |= body->variables.items[j]->cleanup != NULL;
    }
    return callees;
}

static bool is_called_for(const Binder *binder, const Callees *callees, LLVMValueRef call) {
    Operation operation = operation_of(call);
    const SourceIndex *source = &binder->module->source;
    const char *name = called_name(binder->arena, call);
    if (!*name || map_get(&callees->names, name))
        return true;
    bool may_be_anywhere =
        binder->is_optimized || callees->has_indirect_calls || binder->facts.is_manual;
    if (operation.kind == OP_MESSAGE || !string_equal(name, plain_symbol(operation.callee)))
        return is_compilers_selector(name) ||
               (may_be_anywhere && map_get(&source->selectors, name));
    if (map_get(&source->prototypes, name))
        return may_be_anywhere;
    return is_compilers_symbol(name) || callees->has_library_calls ||
           (binder->is_optimized && source->calls_builtins && callees->has_indirect_calls);
}

/* An optimiser may move a function's code to another, or merge two that are alike. */
static bool may_be_moved_to(const Binder *binder, const Callees *callees, LLVMValueRef call) {
    LLVMValueRef callee = called_function(call);
    return binder->is_optimized && callee && !LLVMIsDeclaration(callee) &&
           !map_get(&callees->names, called_name(binder->arena, call));
}

static const char *compare_calls(const Binder *binder) {
    Arena *arena = binder->arena;
    Callees callees = list_callees(binder);
    bool may_have_moved = binder->is_outlined;
    for (LLVMValueRef call = first_instruction(binder->function); call;
         call = next_instruction(call)) {
        OperationKind kind = operation_of(call).kind;
        if (kind != OP_CALL && kind != OP_MESSAGE)
            continue;
        may_have_moved |= may_be_moved_to(binder, &callees, call);
        if (!callees.is_incomplete && !is_called_for(binder, &callees, call))
            return arena_printf(arena, "it calls %s, which its source does not",
                                called_name(arena, call));
    }
    Map calls = list_calls(arena, binder->function);
    const char *missing = NULL;
    for (size_t i = 0; !may_have_moved && i < binder->own_bodies.count; i++) {
        missing = find_missing_call(binder, binder->own_bodies.items[i], &calls);
        if (!missing)
            return NULL;
    }
    return missing ? arena_printf(arena, "it lacks a call of %s that its source makes", missing)
                   : NULL;
}

/* Without an optimiser, even a call that a path may skip is kept, unless every compiler drops it.
 */
static const char *compare_conditional_calls(const Binder *binder, LLVMValueRef reference) {
    Map own = list_calls(binder->arena, binder->function),
        others = list_calls(binder->arena, reference);
    for (size_t i = 0; i < binder->body->calls.count; i++) {
        CallSite site = binder->body->calls.items[i];
        const char *name = site.selector ? site.selector : site.symbol;
        site.is_unconditional = true;
        if (must_be_kept(binder, &site, &own) && map_get(&others, name) && !map_get(&own, name))
            return arena_printf(binder->arena, "it lacks a call of %s that its source makes", name);
    }
    return NULL;
}

/* Compilers differ in how often they call one, and in which variant, but not in whether they do. */
static const char *find_missing_destructor(const Binder *binder, LLVMValueRef reference) {
    Map own = list_calls(binder->arena, binder->function);
    for (LLVMValueRef call = first_instruction(reference); call; call = next_instruction(call)) {
        const char *name =
            operation_of(call).kind == OP_CALL ? called_name(binder->arena, call) : "";
        if (!string_ends_with(name, "D1Ev") && !string_ends_with(name, "D2Ev"))
            continue;
        char *other = arena_strdup(binder->arena, name);
        other[strlen(other) - strlen("1Ev")] ^= '1' ^ '2';
        if (!map_get(&own, name) && !map_get(&own, other) && !strstr(name, "$_"))
            return name;
    }
    return NULL;
}

const char *find_mismatch(const Binder *binder, LLVMValueRef reference) {
    const char *symbol = plain_symbol(value_name(binder->function));
    if (binder->convention->is_helper)
        return NULL;
    const char *destructor = reference && binder->module->source.outlines && !binder->is_optimized
                                 ? find_missing_destructor(binder, reference)
                                 : NULL;
    if (destructor)
        return arena_printf(binder->arena, "it lacks a call of %s that its source makes",
                            destructor);
    if (!binder->own_bodies.count) {
        MethodName method;
        bool is_method = method_name_parse(binder->arena, symbol, &method);
        bool is_added = is_method ? method.is_thunk || strstr(method.selector, ".")
                                  : is_compilers_symbol(symbol) &&
                                        (!string_ends_with(symbol, "_block_invoke") ||
                                         (reference && binder->module->source.outlines));
        return is_added ? NULL : "the source does not define it";
    }
    /* An optimiser may change the parameters of a function whose callers it sees. */
    if (binder->body && !binder->is_outlined && !binder->body->has_cxx &&
        (!binder->is_optimized || !symbol_is_local(binder->function)) &&
        !convention_declared(binder->arena, &binder->body->prototype, binder->function))
        return "its parameters or its result are not those of the source";
    const char *mismatch = compare_calls(binder);
    bool is_whole = binder->body && reference && !binder->is_outlined &&
                    find_attribute(binder->function, LLVMAttributeFunctionIndex, "optnone");
    return mismatch || !is_whole ? mismatch : compare_conditional_calls(binder, reference);
}

static void note_defined(Arena *arena, Map *defined, LLVMValueRef value) {
    MethodName method;
    const char *symbol = plain_symbol(value_name(value));
    map_put(arena, defined, symbol, value);
    if (method_name_parse(arena, symbol, &method) && !method.is_thunk)
        map_put(arena, defined, method.key, value);
}

static Map list_defined(Arena *arena, LLVMModuleRef module) {
    Map defined = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            note_defined(arena, &defined, function);
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        note_defined(arena, &defined, alias);
    return defined;
}

static void add_missing(Arena *arena, const char *name, SourceLoc loc, Verification *verification) {
    vec_push(arena, &verification->functions,
             (FunctionVerdict){.name = arena_strdup(arena, name),
                               .loc = loc,
                               .soundness = FUNCTION_UNDECIDED,
                               .reason = "the IR does not define it",
                               .is_mismatched = true});
}

static bool must_be_defined(LLVMModuleRef module, const FunctionDecl *function) {
    if (!function->body || function->inline_kind == INLINE_DEFINITION_ONLY)
        return false;
    return (function->linkage == LINKAGE_EXTERNAL && function->inline_kind == INLINE_NONE) ||
           LLVMGetNamedFunction(module, function_symbol(function));
}

static void add_missing_methods(Arena *arena, const Map *defined, const ImplDecl *impl,
                                Verification *verification) {
    for (size_t i = 0; i < impl->methods.count; i++) {
        const MethodDecl *method = impl->methods.items[i];
        if (!map_get(defined, method_key(arena, method->is_instance, impl->interface->name,
                                         impl->category_name, method->selector)) &&
            !(method_is_direct(method) && map_get(defined, direct_method_key(arena, method))))
            add_missing(arena, method_full_name(arena, method), method->loc, verification);
    }
}

void add_missing_functions(Arena *arena, const ModuleBinder *module, Verification *verification) {
    const VerifyRequest *request = module->request;
    Map defined = list_defined(module->arena, request->module);
    for (size_t i = 0; i < request->unit->definitions.count; i++) {
        const TopLevel *top = &request->unit->definitions.items[i];
        if (top->kind == TOP_IMPLEMENTATION)
            add_missing_methods(arena, &defined, top->impl, verification);
        else if (top->kind == TOP_FUNCTION && must_be_defined(request->module, top->function) &&
                 !map_get(&defined, function_symbol(top->function)))
            add_missing(arena, function_symbol(top->function), top->loc, verification);
    }
    for (LLVMValueRef function = LLVMGetFirstFunction(request->module); function;
         function = LLVMGetNextFunction(function))
        if (LLVMIsDeclaration(function) && is_generated_function(module->arena, function))
            add_missing(arena, value_name(function), NO_LOC, verification);
}
