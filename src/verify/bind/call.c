/* A call is bound to those of the source's calls that name the same callee or selector and fit its
 * arguments. If they disagree, and the IR has just as many, they are presumed to be in order. */
#include "verify/bind/bind.h"

#include "verify/bind/signature.h"

#include <string.h>

typedef enum { BY_SELECTOR, BY_SYMBOL, BY_POINTER, BY_BLOCK } Addressing;

typedef struct {
    Addressing addressing;
    const char *name;
} Callee;

typedef struct {
    VEC(const CallSite *) sites;
    VEC(const Prototype *) prototypes; /* those of the sites that differ */
    Map positions;                     /* each call in the IR -> its position among them, plus 1 */
    size_t call_count;
} CallGroup;

static bool calls_block(LLVMValueRef call) {
    LLVMValueRef callee = strip_pointer_casts(LLVMGetCalledValue(call));
    unsigned first = first_declared_argument(call);
    return LLVMIsALoadInst(callee) && first < LLVMGetNumArgOperands(call) &&
           pointer_displacement(LLVMGetModuleDataLayout(module_of(call)), LLVMGetOperand(callee, 0))
                   .base == strip_pointer_casts(LLVMGetOperand(call, first));
}

static Callee callee_of(Binder *binder, LLVMValueRef call, const char *selector) {
    const char *symbol = operation_of(call).callee;
    MethodName method;
    if (selector)
        return (Callee){BY_SELECTOR, selector};
    if (symbol)
        return (Callee){BY_SYMBOL, method_name_parse(binder->arena, symbol, &method)
                                       ? method.key
                                       : plain_symbol(symbol)};
    return (Callee){calls_block(call) ? BY_BLOCK : BY_POINTER, ""};
}

static CallGroup *group_of(Binder *binder, Callee callee) {
    const char *key = arena_printf(binder->arena, "%d%s", callee.addressing, callee.name);
    CallGroup *group = map_get(&binder->calls, key);
    if (!group) {
        group = ARENA_NEW(binder->arena, CallGroup);
        map_put(binder->arena, &binder->calls, key, group);
    }
    return group;
}

static Callee callee_of_site(const CallSite *site) {
    if (site->symbol)
        return (Callee){BY_SYMBOL, site->symbol};
    if (site->selector)
        return (Callee){BY_SELECTOR, site->selector};
    return (Callee){site->prototype.kind == CALLEE_BLOCK ? BY_BLOCK : BY_POINTER, ""};
}

static bool prototypes_alike(const Prototype *a, const Prototype *b) {
    bool alike =
        a->kind == b->kind && a->member == b->member && a->consumes_self == b->consumes_self &&
        a->returns_inner_pointer == b->returns_inner_pointer && a->type.result == b->type.result &&
        a->type.returns_retained == b->type.returns_retained &&
        a->type.param_count == b->type.param_count && a->type.is_variadic == b->type.is_variadic &&
        a->type.has_prototype == b->type.has_prototype;
    for (size_t i = 0; alike && i < a->type.param_count; i++)
        alike = a->type.params[i].type == b->type.params[i].type &&
                a->type.params[i].is_consumed == b->type.params[i].is_consumed;
    return alike;
}

static void add_site(Binder *binder, const CallSite *site) {
    CallGroup *group = group_of(binder, callee_of_site(site));
    vec_push(binder->arena, &group->sites, site);
    for (size_t i = 0; i < group->prototypes.count; i++)
        if (prototypes_alike(group->prototypes.items[i], &site->prototype))
            return;
    vec_push(binder->arena, &group->prototypes, &site->prototype);
}

static void group_calls(Binder *binder) {
    for (size_t i = 0; i < binder->scope.count; i++)
        for (size_t j = 0; j < binder->scope.items[i]->calls.count; j++)
            add_site(binder, &binder->scope.items[i]->calls.items[j]);
    for (LLVMValueRef call = first_instruction(binder->function); call;
         call = next_instruction(call)) {
        Operation operation = operation_of(call);
        if (operation.kind != OP_CALL && operation.kind != OP_MESSAGE)
            continue;
        CallGroup *group = group_of(binder, callee_of(binder, call, operation.selector));
        map_put_pointer(binder->arena, &group->positions, call, (void *)++group->call_count);
    }
}

static const CallSite *site_in_same_place(const CallGroup *group, LLVMValueRef call) {
    size_t position = (size_t)map_get_pointer(&group->positions, call);
    return position && group->call_count == group->sites.count ? group->sites.items[position - 1]
                                                               : NULL;
}

/* What all the sites that fit have in common. A result that is reclaimed was not retained. */
static Convention *merge_sites(Binder *binder, const CallGroup *group, LLVMValueRef call,
                               bool heeds_reclaim) {
    Convention *bound = NULL;
    for (size_t i = 0; i < group->prototypes.count; i++) {
        Convention *candidate =
            convention_declared(binder->arena, group->prototypes.items[i], call);
        if (candidate && !(heeds_reclaim && candidate->result.slots.list.count))
            bound = conventions_merge(
                bound, candidate,
                "a call may be any of several in the source, whose conventions differ");
    }
    return bound;
}

static Convention *bind_to_sites(Binder *binder, Callee callee, LLVMValueRef call) {
    const CallGroup *group = group_of(binder, callee);
    Convention *bound = result_is_reclaimed(call) ? merge_sites(binder, group, call, true) : NULL;
    bound = bound ? bound : merge_sites(binder, group, call, false);
    const CallSite *likely = bound && binder->body ? site_in_same_place(group, call) : NULL;
    if (!likely)
        return bound;
    bound->loc = likely->loc;
    Convention *presumed =
        bound->doubt ? convention_declared(binder->arena, &likely->prototype, call) : NULL;
    if (!presumed)
        return bound;
    presumed->loc = likely->loc;
    presumed->fallback = bound;
    return presumed;
}

static bool may_return_object(LLVMValueRef call) {
    LLVMUseRef use = LLVMGetFirstUse(call);
    bool is_passed_on = use && !LLVMGetNextUse(use) && LLVMIsAReturnInst(LLVMGetUser(use));
    return ir_type_is_pointer(LLVMTypeOf(call)) && !is_passed_on &&
           !find_attribute(call, LLVMAttributeReturnIndex, "noalias");
}

/* With a source, a call that is not in it is the compiler's own, and passes nothing. */
static Convention *bind_undeclared(Binder *binder, LLVMValueRef call, const char *selector) {
    Operation operation = operation_of(call);
    LLVMValueRef callee = strip_pointer_casts(LLVMGetCalledValue(call));
    const char *symbol = operation.kind == OP_CALL ? operation.callee : NULL;
    if (LLVMIsAInlineAsm(callee) ||
        (symbol && (operation.traits & (CALL_IS_RUNTIME | CALL_IS_CXX_RUNTIME) ||
                    string_starts_with(symbol, "__os_log_helper") ||
                    is_added_for_cxx(binder->arena, symbol))))
        return convention_plain(binder->arena, call);
    bool is_implicit = binder->facts.has_source && !binder->is_mismatched &&
                       (selector || (symbol && LLVMIsDeclaration(callee)));
    Convention *convention =
        (is_implicit ? convention_plain : convention_open)(binder->arena, call);
    MethodName method = {.selector = selector};
    if (operation.kind == OP_MESSAGE ||
        (symbol && method_name_parse(binder->arena, symbol, &method)))
        convention_apply_family(binder->arena, convention, call, method.selector,
                                !binder_is_validating(binder));
    else if (convention->result.is_open && may_return_object(call))
        convention->doubt =
            "a function's result may be retained, which only a declaration could tell";
    if (operation.kind == OP_CALL && calls_block(call))
        convention->arguments[first_declared_argument(call)].is_open = false;
    return convention;
}

static Convention *bind_by_symbol(Binder *binder, LLVMValueRef call) {
    LLVMValueRef callee = strip_pointer_casts(LLVMGetCalledValue(call));
    Convention *convention = bind_definition(binder, callee, call, &(BodyVec){0});
    const Prototype *prototype =
        map_get(&binder->module->source.prototypes, plain_symbol(value_name(callee)));
    if (!convention && prototype)
        convention = convention_declared(binder->arena, prototype, call);
    if (convention)
        convention->loc = NO_LOC;
    return convention;
}

/* A symbol of C++ tells which function it is, whatever the place of the call. */
static Convention *bind_mangled(Binder *binder, LLVMValueRef call) {
    LLVMValueRef callee = strip_pointer_casts(LLVMGetCalledValue(call));
    const char *symbol = LLVMIsAGlobalValue(callee) ? value_name(callee) : "";
    Convention *convention = string_starts_with(symbol, "_Z") || *symbol == '?'
                                 ? bind_outlined_symbol(binder, callee, call, &(BodyVec){0})
                                 : NULL;
    const CallSite *site =
        convention && binder->body
            ? site_in_same_place(group_of(binder, (Callee){BY_SYMBOL, symbol}), call)
            : NULL;
    if (convention)
        convention->loc = site ? site->loc : NO_LOC;
    return convention;
}

static Convention *bind_by_any_means(Binder *binder, LLVMValueRef call, const char *selector) {
    Callee callee = callee_of(binder, call, selector);
    Convention *convention = bind_mangled(binder, call);
    if (!convention)
        convention = bind_to_sites(binder, callee, call);
    const char *symbol = operation_of(call).callee;
    if (!convention && selector && symbol) /* the source calls objc_msgSend itself */
        convention = bind_to_sites(binder, (Callee){BY_SYMBOL, symbol}, call);
    if (!convention && callee.addressing == BY_SYMBOL)
        convention = bind_by_symbol(binder, call);
    if (!convention && !selector && (!symbol || runtime_call_find(symbol).traits & CALL_SENDS))
        convention = bind_to_sites(
            binder, (Callee){callee.addressing == BY_POINTER ? BY_BLOCK : BY_POINTER, ""}, call);
    return convention ? convention : bind_undeclared(binder, call, selector);
}

const Convention *bind_call(Binder *binder, LLVMValueRef call, const char *selector) {
    if (binder->facts.is_manual)
        return convention_plain(binder->arena, call);
    if (binder->convention->is_helper) {
        const Convention *member = bind_mangled(binder, call);
        return member ? binder_choose(binder, member) : convention_plain(binder->arena, call);
    }
    if (!binder->calls.count)
        group_calls(binder);
    return binder_choose(binder, bind_by_any_means(binder, call, selector));
}
