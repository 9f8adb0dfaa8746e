/* A function of C++ is bound to the outline that has its symbol. libclang does not number the
 * closures in a symbol, so several outlines may have one. Where their conventions differ, each is
 * tried in turn. */
#include "verify/bind/bind.h"

#include "verify/bind/signature.h"

#include <string.h>

const char lambdas_differ[] = "it may be any of several lambdas, whose conventions differ";

bool lambdas_choose_next(LambdaChoices *choices) {
    for (size_t i = 0; i < choices->count; i++) {
        LambdaChoice *choice = &choices->items[i];
        choice->index = (choice->index + 1) % choice->count;
        if (choice->index)
            return true;
    }
    return false;
}

static size_t choose_lambda(const ModuleBinder *module, const char *symbol, size_t count) {
    for (size_t i = 0; i < module->lambdas->count; i++)
        if (string_equal(module->lambdas->items[i].symbol, symbol))
            return module->lambdas->items[i].index % count;
    vec_push(module->arena, module->lambdas, (LambdaChoice){symbol, 0, count});
    return 0;
}

static const Body *body_of(const Binder *binder, const Outline *outline) {
    return map_get_pointer(&binder->module->source.outlined, outline);
}

/* A thunk's first argument points into the middle of the object. */
static Convention *bind_thunk(Binder *binder, Prototype prototype, LLVMValueRef subject) {
    if (prototype.member == MEMBER_DESTRUCTOR)
        return convention_plain(binder->arena, subject);
    Convention *convention = bind_prototype(binder, &prototype, subject);
    if (first_declared_argument(subject) < convention->argument_count)
        convention->arguments[first_declared_argument(subject)].type = NULL;
    return convention;
}

/* The variants that only call another leave the members to that one. */
static bool delegates_destruction(const Binder *binder, const char *symbol) {
    char *base = arena_strdup(binder->arena, symbol);
    if (!string_ends_with(symbol, "D1Ev"))
        return string_ends_with(symbol, "D0Ev");
    base[strlen(base) - strlen("1Ev")] = '2';
    return LLVMGetNamedFunction(binder->module->request->module, base);
}

static Convention *bind_outline(Binder *binder, const Outline *outline, const char *symbol,
                                LLVMValueRef subject) {
    const Prototype *prototype = &body_of(binder, outline)->prototype;
    Convention *convention = symbol_is_thunk(symbol) ? bind_thunk(binder, *prototype, subject)
                                                     : bind_prototype(binder, prototype, subject);
    Passing *object = convention->arguments;
    if (LLVMIsAFunction(subject) && convention->argument_count && object->is_destroyed &&
        slots_are_empty(&object->slots) && delegates_destruction(binder, symbol))
        slots_add_type(binder->arena, &object->slots, object->object, 0);
    if (outline->hides_members)
        convention->doubt = "it makes or ends an object that owns others and has a virtual base";
    convention->loc = outline->loc;
    return convention;
}

/* Clang says how large the object of a member function is. */
static bool has_its_size(const Outline *outline, LLVMValueRef function) {
    LLVMAttributeRef size =
        LLVMIsAFunction(function) && outline->parent && outline->parent->size
            ? find_attribute(function, first_declared_argument(function) + 1, "dereferenceable")
            : NULL;
    return !size ||
           (LLVMGetEnumAttributeValue(size) <= outline->parent->size &&
            LLVMGetEnumAttributeValue(size) + outline->parent->align > outline->parent->size);
}

Convention *bind_outlined_symbol(Binder *binder, LLVMValueRef function, LLVMValueRef subject,
                                 BodyVec *bodies) {
    const Outlines *outlines = binder->module->source.outlines;
    const char *symbol = plain_symbol(value_name(function));
    const OutlineVec *namesakes = outlines_find(binder->arena, outlines, symbol);
    if (!namesakes) {
        const Type *object = outlines_constructed_class(outlines, symbol);
        return object ? convention_of_constructor(binder->arena, object, subject) : NULL;
    }
    OutlineVec fitting = {0};
    Convention *merged = NULL;
    for (size_t i = 0; i < namesakes->count; i++) {
        Outline *outline = namesakes->items[i];
        if (namesakes->count > 1 && !has_its_size(outline, function))
            continue;
        vec_push(binder->arena, &fitting, outline);
        if (outline->is_defined)
            vec_push(binder->arena, bodies, body_of(binder, outline));
        merged = conventions_merge(merged, bind_outline(binder, outline, symbol, subject),
                                   lambdas_differ);
    }
    return merged && merged->doubt == lambdas_differ
               ? bind_outline(binder,
                              fitting.items[choose_lambda(binder->module, symbol, fitting.count)],
                              symbol, subject)
               : merged;
}

const Body *find_outlined_owner(Binder *binder, const char *symbol) {
    const OutlineVec *owners =
        outlines_find(binder->arena, binder->module->source.outlines, symbol);
    return owners && owners->count == 1 ? body_of(binder, owners->items[0]) : NULL;
}

static bool destroys_statics(const char *symbol) {
    return string_starts_with(symbol, "__cxx_global_array_dtor") ||
           string_starts_with(symbol, "__dtor_") || string_starts_with(symbol, "_GLOBAL__D");
}

bool is_added_for_cxx(Arena *arena, const char *symbol) {
    static const char *const prefixes[] = {"__cxx_global_var_init",
                                           "_GLOBAL__",
                                           "__tls_init",
                                           "_ZTW",
                                           "_ZTH",
                                           "__copy_helper_atomic_property_",
                                           "__assign_helper_atomic_property_"};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (string_starts_with(symbol, prefixes[i]))
            return true;
    MethodName method;
    return destroys_statics(symbol) || strstr(symbol, ".__await_suspend_wrapper") ||
           (method_name_parse(arena, symbol, &method) &&
            string_ends_with(method.key, "_.cxx_construct"));
}

Convention *bind_initializer(Binder *binder) {
    const SourceIndex *source = &binder->module->source;
    if (!source->outlines || !is_added_for_cxx(binder->arena, value_name(binder->function)))
        return NULL;
    vec_push(binder->arena, &binder->scope, &source->initializers);
    return convention_plain(binder->arena, binder->function);
}

static unsigned certain_ends(const Outline *outline, unsigned depth) {
    enum { MAX_DEPTH = 8 };
    unsigned count = outline->lifetimes.certain_ends;
    for (size_t i = 0; depth < MAX_DEPTH && i < outline->inlined.count; i++)
        count += certain_ends(outline->inlined.items[i], depth + 1);
    return count;
}

/* An optimiser may find out where such a call leads, and inline that. */
static bool calls_indirectly(const Outline *outline) {
    for (size_t i = 0; i < outline->calls.count; i++)
        if (outline->calls.items[i].callee)
            return true;
    return false;
}

static bool may_manage_class(const Binder *binder) {
    const char *symbol = value_name(binder->function);
    return !strstr(symbol, "_helper_block_") || strstr(symbol, "_ZTS");
}

/* Only the variant for a base has the body of a constructor or a destructor for certain. */
static bool has_the_body(const Binder *binder, const Outline *outline) {
    const char *symbol = value_name(binder->function);
    return !symbol_is_thunk(symbol) &&
           (outline->kind <= MEMBER_METHOD || string_equal(symbol, outline->symbols.items[0]));
}

void bind_lifetimes(Binder *binder) {
    const SourceIndex *source = &binder->module->source;
    const char *symbol = value_name(binder->function);
    ManualLifetimes *lifetimes = &binder->facts.lifetimes;
    binder->facts.has_inlined = binder->is_optimized;
    if (!source->outlines)
        return;
    bool is_unknown = binder->convention->is_helper
                          ? may_manage_class(binder)
                          : (!binder->scope.count && string_starts_with(symbol, "_Z")) ||
                                destroys_statics(symbol);
    binder->facts.lacks_objects = binder->facts.has_source;
    binder->facts.has_cxx = is_unknown;
    for (size_t i = 0; i < binder->scope.count; i++) {
        const Outline *outline = binder->scope.items[i]->outline;
        for (size_t j = 0; outline && j < outline->variables.count; j++)
            binder->facts.has_precise_variables |=
                attribute_has(&outline->variables.items[j]->attributes, ATTR_PRECISE_LIFETIME);
        binder->facts.has_cxx |= binder->scope.items[i]->has_cxx;
        binder->facts.lacks_objects &= outline && !outline->has_objects && !outline->method;
        if (outline)
            manual_lifetimes_add(lifetimes, outline->lifetimes);
        is_unknown |= outline && calls_indirectly(outline) && binder->scope.items[i]->has_cxx;
    }
    if (is_unknown &&
        (binder->is_optimized || !(binder->convention->is_helper || binder->scope.count)))
        manual_lifetimes_add(lifetimes, source->lifetimes);
    const Outline *own = binder->body ? binder->body->outline : NULL;
    lifetimes->begins |= binder->body == &source->initializers;
    if (destroys_statics(symbol) ||
        (own && own->kind == MEMBER_DESTRUCTOR && symbol_is_thunk(symbol)))
        lifetimes->ends += ANY_NUMBER_OF_ENDS;
    if (!own || binder->is_optimized || own == &source->outlines->file)
        lifetimes->ends += lifetimes->ends ? ANY_NUMBER_OF_ENDS : 0;
    else if (lifetimes->ends != own->lifetimes.ends)
        lifetimes->ends += ANY_NUMBER_OF_ENDS;
    if (own && own != &source->outlines->file && !binder->is_optimized && !lifetimes->places &&
        has_the_body(binder, own))
        lifetimes->certain_ends = certain_ends(own, 0);
}
