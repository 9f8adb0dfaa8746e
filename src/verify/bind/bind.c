/* A function is bound to its body by its symbol. A block has no name of its own, so it is bound to
 * those blocks of its owner whose parameters fit, and is presumed to be the one in its place. The
 * function's scope is that body and all that may have been inlined in it: the calls and variables
 * of the IR are looked for there. */
#include "verify/bind/bind.h"

#include "verify/bind/signature.h"

#include <string.h>

static const char block_suffix[] = "_block_invoke";

/* Where a block's function comes among those with the same owner. */
typedef struct {
    size_t position;
    const size_t *count;
} BlockPlace;

static void place_blocks(ModuleBinder *module) {
    Map counts = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module->request->module); function;
         function = LLVMGetNextFunction(function)) {
        const char *name = value_name(function), *end = strstr(name, block_suffix);
        if (!end)
            continue;
        if (!map_get_bytes(&counts, name, end - name + 1))
            map_put_bytes(module->arena, &counts, name, end - name + 1,
                          ARENA_NEW(module->arena, size_t));
        size_t *count = map_get_bytes(&counts, name, end - name + 1);
        map_put_pointer(module->arena, &module->block_places, function,
                        ARENA_BOX(module->arena, BlockPlace, (*count)++, count));
    }
}

ModuleBinder binder_for_module(Arena *arena, const VerifyRequest *request) {
    ModuleBinder module = {.arena = arena,
                           .request = request,
                           .lambdas = ARENA_NEW(arena, LambdaChoices),
                           .source = source_index(arena, request->unit)};
    helpers_pair_up(&module);
    place_blocks(&module);
    return module;
}

ModuleBinder binder_for_reference(const ModuleBinder *subject, const VerifyRequest *request,
                                  bool has_inlined) {
    ModuleBinder module = {subject->arena, request, subject->lambdas, subject->source,
                           .has_inlined = has_inlined};
    helpers_pair_up(&module);
    place_blocks(&module);
    return module;
}

static const Body *find_body(Binder *binder, const char *symbol) {
    const Map *bodies = &binder->module->source.bodies;
    const Body *body = map_get(bodies, plain_symbol(symbol));
    MethodName name;
    return !body && method_name_parse(binder->arena, symbol, &name) && !name.is_thunk
               ? map_get(bodies, name.key)
               : body;
}

/* A block's function is named after the function or method that it is in. */
static const Body *find_block_owner(Binder *binder, const char *symbol) {
    const char *end = strstr(symbol, block_suffix);
    if (!string_starts_with(symbol, "__") || end < symbol + 2)
        return &binder->module->source.file;
    const char *start = symbol + 2 + strspn(symbol + 2, "0123456789");
    const char *name = arena_strndup(binder->arena, start, end - start);
    const Body *owner = binder->module->source.outlines && string_starts_with(name, "_Z")
                            ? find_outlined_owner(binder, name)
                            : find_body(binder, name);
    return owner ? owner : &binder->module->source.file;
}

static bool may_have_parameter(LLVMValueRef function, const char *name) {
    bool has_names = false;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        const char *given = value_name(LLVMGetParam(function, i));
        has_names |= *given != '\0';
        if (string_starts_with(given, name))
            return true;
    }
    return !has_names;
}

static bool may_be_block(LLVMValueRef function, const Body *block) {
    for (size_t i = 0; i < block->params->count; i++) {
        const VarDecl *param = block->params->items[i];
        if (type_is_pointer(param->type) && !may_have_parameter(function, param->name))
            return false;
    }
    return true;
}

/* Compilers emit blocks in nearly the order of the source, so one is looked for around its place.
 */
static Convention *bind_block(Binder *binder, LLVMValueRef function, LLVMValueRef subject,
                              BodyVec *bodies) {
    const Body *owner = find_block_owner(binder, value_name(function));
    enum { REACH = 32 };
    const BlockPlace *place = map_get_pointer(&binder->module->block_places, function);
    const Body *likely =
        place && *place->count == owner->blocks.count ? owner->blocks.items[place->position] : NULL;
    size_t first = likely && place->position > REACH ? place->position - REACH : 0;
    size_t end = likely && place->position + REACH < owner->blocks.count
                     ? place->position + REACH + 1
                     : owner->blocks.count;
    Convention *bound = NULL, *presumed = NULL;
    for (size_t i = first; i < end; i++) {
        const Body *block = owner->blocks.items[i];
        Convention *candidate = may_be_block(function, block)
                                    ? convention_declared(binder->arena, &block->prototype, subject)
                                    : NULL;
        if (!candidate)
            continue;
        vec_push(binder->arena, bodies, block);
        if (block == likely && subject == binder->function)
            binder->likely_body = likely;
        if (block == likely)
            presumed = convention_declared(binder->arena, &block->prototype, subject);
        bound = conventions_merge(bound, candidate,
                                  "it may be any of several blocks, whose conventions differ");
    }
    /* An optimiser has changed its parameters, but its code is still one of these blocks'. */
    for (size_t i = first; !bound && i < end; i++)
        vec_push(binder->arena, bodies, owner->blocks.items[i]);
    if (bound)
        bound->loc = bodies->count == 1 ? bodies->items[0]->loc
                     : presumed         ? likely->loc
                                        : owner->loc;
    if (!presumed || !bound->doubt)
        return bound;
    presumed->loc = bound->loc;
    presumed->fallback = bound;
    return presumed;
}

Convention *bind_prototype(Binder *binder, const Prototype *prototype, LLVMValueRef subject) {
    Convention *convention = convention_declared(binder->arena, prototype, subject);
    if (convention || !prototype_transfers(prototype))
        return convention ? convention : convention_plain(binder->arena, subject);
    convention = convention_open(binder->arena, subject);
    convention->doubt = "a function's parameters in the IR are not those that it declares";
    return convention;
}

Convention *bind_definition(Binder *binder, LLVMValueRef function, LLVMValueRef subject,
                            BodyVec *bodies) {
    if (strstr(value_name(function), block_suffix) && !find_body(binder, value_name(function)))
        return bind_block(binder, function, subject, bodies);
    Convention *convention = bind_outlined_symbol(binder, function, subject, bodies);
    const Body *body = convention ? NULL : find_body(binder, value_name(function));
    if (!body)
        return convention;
    vec_push(binder->arena, bodies, body);
    convention = bind_prototype(binder, &body->prototype, subject);
    convention->loc = body->loc;
    return convention;
}

/* On Windows a @finally is a function of its own, which its owner calls through another. */
static Convention *bind_outlined(Binder *binder) {
    enum { MAX_DEPTH = 64 };
    LLVMValueRef function = binder->function;
    for (unsigned depth = 0; depth < MAX_DEPTH && LLVMGetFirstUse(function); depth++) {
        LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(function));
        if (!LLVMIsAInstruction(user) ||
            (!string_starts_with(value_name(function), "__captured_stmt") &&
             !string_starts_with(value_name(function), "?fin$")))
            break;
        function = function_of(user);
    }
    return function != binder->function &&
                   bind_definition(binder, function, function, &binder->scope)
               ? convention_plain(binder->arena, binder->function)
               : NULL;
}

bool binder_is_validating(const Binder *binder) {
    return binder->module->request->reference_kind == REFERENCE_INPUT;
}

static Convention *undeclared_convention(Binder *binder) {
    const char *symbol = value_name(binder->function);
    Convention *convention = convention_open(binder->arena, binder->function);
    unsigned first = first_declared_argument(binder->function);
    MethodName name;
    if (method_name_parse(binder->arena, symbol, &name)) {
        bool is_class_init = !name.is_instance && selector_family(name.selector) == FAMILY_INIT;
        convention_apply_family(binder->arena, convention, binder->function,
                                is_class_init ? NULL : name.selector,
                                !binder_is_validating(binder));
    } else if (strstr(symbol, block_suffix) && first < convention->argument_count &&
               LLVMGetFunctionCallConv(binder->function) != LLVMFastCallConv) {
        /* The block itself, which an optimiser that chose the convention may have dropped. */
        convention->arguments[first].is_open = false;
        convention->is_block = true;
    }
    return convention;
}

static void add_if_inlinable(Binder *binder, Map *added, const Body *body) {
    if (!body || !(binder->is_optimized || body->is_always_inlined) || map_get_pointer(added, body))
        return;
    map_put_pointer(binder->arena, added, body, body);
    vec_push(binder->arena, &binder->scope, body);
}

static void widen_scope(Binder *binder) {
    size_t own_count = binder->scope.count;
    Map added = {0};
    for (size_t i = 0; i < own_count; i++)
        map_put_pointer(binder->arena, &added, binder->scope.items[i], binder);
    for (size_t i = 0; i < binder->scope.count; i++) {
        const Body *body = binder->scope.items[i];
        binder->facts.may_fall_off |= body->may_fall_off;
        binder->facts.has_raw_copies |= body->has_raw_copies;
        binder->facts.has_source &= !body->is_incomplete;
        for (size_t j = 0; j < body->children.count; j++)
            add_if_inlinable(binder, &added, body->children.items[j]);
        for (size_t j = 0; j < body->calls.count; j++)
            if (body->calls.items[j].symbol)
                add_if_inlinable(
                    binder, &added,
                    map_get(&binder->module->source.bodies, body->calls.items[j].symbol));
        for (size_t j = 0; body->outline && j < body->outline->callees.count; j++)
            add_if_inlinable(
                binder, &added,
                map_get_pointer(&binder->module->source.outlined, body->outline->callees.items[j]));
    }
}

Binder binder_for_function(Arena *arena, ModuleBinder *module, const Program *program) {
    Binder binder = {.arena = arena,
                     .module = module,
                     .function = program->function,
                     .is_optimized = program->is_optimized || module->has_inlined};
    const CompileOptions *options = module->request->unit ? module->request->options : NULL;
    binder.convention = helper_convention(&binder);
    if (binder.convention) {
        bind_lifetimes(&binder);
        binder.facts.releases_on_unwind = binder.facts.has_cxx && options->arc_exceptions;
        return binder;
    }
    binder.facts =
        (SourceFacts){.is_manual = options && !options->arc,
                      .releases_on_unwind = options && options->arc && options->arc_exceptions};
    Convention *declared =
        bind_definition(&binder, binder.function, binder.function, &binder.scope);
    binder.is_outlined = !declared;
    if (!declared)
        declared = bind_outlined(&binder);
    if (!declared)
        declared = bind_initializer(&binder);
    binder.facts.has_source = declared && binder.scope.count;
    binder.facts.may_fall_off = !binder.facts.has_source;
    binder.convention = declared ? declared : undeclared_convention(&binder);
    binder.body = binder.scope.count == 1 ? binder.scope.items[0] : NULL;
    for (size_t i = 0; i < binder.scope.count; i++)
        vec_push(arena, &binder.own_bodies, binder.scope.items[i]);
    widen_scope(&binder);
    bind_lifetimes(&binder);
    bind_origins(&binder);
    return binder;
}

const Convention *binder_choose(Binder *binder, const Convention *convention) {
    binder->has_presumed |= convention->fallback != NULL;
    return convention->fallback && binder->avoids_presuming ? convention->fallback : convention;
}

static const Type *answer_variable_type(void *context, LLVMValueRef variable) {
    return bind_variable(context, variable);
}

/* GNUstep goes on to name the ivar's type. */
static const IvarDecl *answer_ivar(void *context, const char *name) {
    Binder *binder = context;
    const char *dot = strchr(name, '.'), *second = dot ? strchr(dot + 1, '.') : NULL;
    return map_get_bytes(&binder->module->source.ivars, name,
                         second ? (size_t)(second - name) : strlen(name));
}

static const Convention *answer_call(void *context, LLVMValueRef call, const char *selector) {
    return bind_call(context, call, selector);
}

static Excuses answer_excuses(void *context, const Origin *origin) {
    return bind_origin(context, origin);
}

static const Slots *answer_disposed_slots(void *context, LLVMValueRef helper) {
    return helper_disposed_slots(((Binder *)context)->module, helper);
}

Oracle binder_oracle(Binder *binder) {
    return (Oracle){binder,      answer_call,          answer_excuses, answer_variable_type,
                    answer_ivar, answer_disposed_slots};
}

SourceLoc binder_locate(Binder *binder, LLVMValueRef instruction) {
    const VerifyRequest *request = binder->module->request;
    if (!LLVMIsAInstruction(instruction))
        return binder->convention->loc;
    unsigned length = 0, line = LLVMGetDebugLocLine(instruction);
    const char *file = line ? LLVMGetDebugLocFilename(instruction, &length) : NULL;
    if (file)
        return (SourceLoc){arena_strndup(binder->arena, file, length), line,
                           LLVMGetDebugLocColumn(instruction)};
    Operation operation = operation_of(instruction);
    if (operation.kind == OP_CALL || operation.kind == OP_MESSAGE)
        return bind_call(binder, instruction, operation.selector)->loc;
    return request->locate ? request->locate(request->context, instruction) : NO_LOC;
}
