/* Signatures: asks the target's convention, then numbers the IR arguments. */
#include "lower/abi/convention.h"
#include "lower/abi/shape.h"
#include "lower/cxx.h"
#include "lower/types.h"
#include "support/text.h"

struct SignatureCache {
    const Convention *convention;
    Map signatures; /* by the words of a request */
};

static const Convention *choose_convention(ModuleLowering *ml) {
    const Target *target = &ml->options->target;
    const char *abi = ml->options->abi ? ml->options->abi : "";
    switch (target->arch) {
    case ARCH_X86_64: return target->os == OS_WINDOWS ? &convention_win64 : &convention_x86_64;
    case ARCH_I386: return target_is_darwin(target) ? &convention_i386 : NULL;
    case ARCH_ARM64:
        return string_equal(abi, "darwinpcs") ? &convention_darwin_arm64 : &convention_aapcs64;
    case ARCH_ARMV7:
        return target_is_darwin(target) && (!abi[0] || string_equal(abi, "apcs-gnu"))
                   ? &convention_apcs
                   : NULL;
    case ARCH_ARMV7K: return !abi[0] || string_equal(abi, "aapcs16") ? &convention_aapcs16 : NULL;
    }
    return NULL;
}

static struct SignatureCache *cache_of(ModuleLowering *ml) {
    if (ml->signatures)
        return ml->signatures;
    const Convention *convention = ml->options->target.is_stand_in ? NULL : choose_convention(ml);
    /* These two put a struct result in memory about when most targets of their size do. */
    if (!convention && ml->options->is_reference)
        convention =
            ml->options->target.pointer_size == 4 ? &convention_apcs : &convention_darwin_arm64;
    if (!convention)
        refuse(ml, ml->loc, "calls in this calling convention for %s", ml->options->target.triple);
    ml->signatures = ARENA_BOX(ml->arena, struct SignatureCache, .convention = convention);
    return ml->signatures;
}

const Convention *convention_of(ModuleLowering *ml) {
    return cache_of(ml)->convention;
}

void classify_parameters(ModuleLowering *ml, Signature *signature,
                         Passing (*classify)(ModuleLowering *ml, const Type *type)) {
    for (size_t i = 0; i < signature->count; i++)
        signature->parameters[i].passing = classify(ml, signature->parameters[i].type);
}

bool entry_is_plain(ModuleLowering *ml, const SignatureEntry *entry) {
    const Passing *passing = &entry->passing;
    return (passing->kind == PASS_DIRECT || passing->kind == PASS_EXTENDED) && !passing->offset &&
           passing->type->kind != IR_STRUCT && passing->type == lower_type(ml, entry->type);
}

static void add_field_types(ModuleLowering *ml, const RecordDecl *record, IrTypeVec *types) {
    for (size_t i = 0; i < record->fields.count; i++) {
        const Type *type = record->fields.items[i]->type;
        if (type->kind == TYPE_COMPLEX) {
            type = type->element;
            vec_push(ml->arena, types, lower_type(ml, type));
        }
        vec_push(ml->arena, types, lower_type(ml, type));
    }
}

static void complete_passing(ModuleLowering *ml, SignatureEntry *entry) {
    Passing *passing = &entry->passing;
    if ((passing->kind == PASS_DIRECT || passing->kind == PASS_EXTENDED) && !passing->type)
        passing->type = lower_type(ml, entry->type);
}

static void add_ir_arguments(ModuleLowering *ml, SignatureEntry *entry, IrTypeVec *types) {
    Passing passing = entry->passing;
    entry->ir_index = (unsigned)types->count;
    if (passing_is_in_memory(passing)) {
        vec_push(ml->arena, types, ir_pointer_to(ml->ir, lower_memory_type(ml, entry->type)));
    } else if (passing.kind == PASS_BY_FIELDS) {
        add_field_types(ml, entry->type->record, types);
    } else if (passing_is_split(passing)) {
        for (size_t i = 0; i < passing.type->count; i++)
            vec_push(ml->arena, types, passing.type->members[i]);
    } else if (passing.kind != PASS_NOTHING) {
        vec_push(ml->arena, types, passing.type);
    }
    entry->ir_count = (unsigned)types->count - entry->ir_index;
}

static void build_ir_type(ModuleLowering *ml, Signature *signature) {
    IrTypeVec types = {0};
    SignatureEntry *result = &signature->result;
    complete_passing(ml, result);
    if (passing_is_in_memory(result->passing))
        add_ir_arguments(ml, result, &types);
    size_t fixed = types.count;
    for (size_t i = 0; i < signature->count; i++) {
        complete_passing(ml, &signature->parameters[i]);
        add_ir_arguments(ml, &signature->parameters[i], &types);
        if (i < signature->fixed_count)
            fixed = types.count;
    }
    signature->ir_count = types.count;
    signature->ir_type =
        ir_function_type(ml->ir, result->passing.type ? result->passing.type : ml->ir->void_type,
                         types.items ? types.items : &ml->ir->i8, fixed, signature->is_variadic);
}

/* Typedefs make no difference to how a value is passed. */
static SignatureEntry entry_for(ModuleLowering *ml, const Type *type) {
    if (type->kind == TYPE_UNSUPPORTED)
        refuse(ml, ml->loc, "the type '%s'", type->unsupported);

    if (type->kind == TYPE_RECORD && !type->record->is_complete)
        refuse(ml, ml->loc, "a function that passes an incomplete struct");

    if (type->reference && type_base_element(type->pointee)->kind == TYPE_UNSUPPORTED)
        refuse(ml, ml->loc, "a reference to the type '%s'",
               type_base_element(type->pointee)->unsupported);
    if (type->reference || type_is_cxx_class(type))
        cxx_require_abi(ml);
    return (SignatureEntry){.type = type->unqualified};
}

static const Signature *make_signature(ModuleLowering *ml, const SignatureRequest *request) {
    Signature *signature =
        ARENA_BOX(ml->arena, Signature, .result = entry_for(ml, request->result),
                  .parameters = ARENA_ARRAY(ml->arena, SignatureEntry, request->count),
                  .count = request->count,
                  .fixed_count = request->is_variadic ? request->fixed_count : request->count,
                  .is_variadic = request->is_variadic, .is_noreturn = request->is_noreturn,
                  .returns_retained = request->returns_retained);
    for (size_t i = 0; i < request->count; i++) {
        signature->parameters[i] = entry_for(ml, request->parameters[i]);
        signature->parameters[i].is_noescape =
            request->is_noescape && i < signature->fixed_count && request->is_noescape[i];
    }
    convention_of(ml)->classify(ml, signature);
    if (type_is_cxx_class(request->result) && shape_is_pinned(request->result)) {
        signature->result.passing = pass_by_address(signature->result.type);
        signature->result.passing.is_address_kept = true;
    }
    build_ir_type(ml, signature);
    return signature;
}

const Signature *signature_get(ModuleLowering *ml, const SignatureRequest *request) {
    size_t fixed = request->is_variadic ? request->fixed_count : request->count;
    size_t size = (request->count + 2) * sizeof(uintptr_t);
    uintptr_t *key = arena_alloc(ml->arena, size);
    key[0] = fixed << 3 | request->is_variadic << 2 | request->is_noreturn << 1 |
             request->returns_retained;
    key[1] = (uintptr_t)request->result->unqualified;
    for (size_t i = 0; i < request->count; i++)
        key[i + 2] = (uintptr_t)request->parameters[i]->unqualified |
                     (request->is_noescape && i < fixed && request->is_noescape[i]);

    Map *signatures = &cache_of(ml)->signatures;
    const Signature *signature = map_get_bytes(signatures, key, size);
    if (!signature) {
        signature = make_signature(ml, request);
        map_put_bytes(ml->arena, signatures, key, size, signature);
    }
    return signature;
}

/* --- The signatures of declarations --- */

typedef struct {
    VEC(const Type *) types;
    VEC(bool) is_noescape;
} Parameters;

static void add_parameter(ModuleLowering *ml, Parameters *list, const Type *type,
                          bool is_noescape) {
    vec_push(ml->arena, &list->types, type);
    vec_push(ml->arena, &list->is_noescape, is_noescape);
}

static const Signature *signature_with(ModuleLowering *ml, SignatureRequest request,
                                       const Parameters *list) {
    request.parameters = list->types.items;
    request.is_noescape = list->is_noescape.items;
    request.count = request.fixed_count = list->types.count;
    return signature_get(ml, &request);
}

static const Signature *signature_after(ModuleLowering *ml, Parameters *list,
                                        const FunctionType *function, bool is_variadic) {
    for (size_t i = 0; i < function->param_count; i++)
        add_parameter(ml, list, function->params[i].type, function->params[i].is_noescape);
    return signature_with(ml,
                          (SignatureRequest){.result = function->result,
                                             .is_variadic = is_variadic,
                                             .is_noreturn = function->is_noreturn,
                                             .returns_retained = function->returns_retained},
                          list);
}

const Signature *signature_of_type(ModuleLowering *ml, const FunctionType *function) {
    return signature_after(ml, &(Parameters){0}, function,
                           function->is_variadic || !function->has_prototype);
}

static const Type *promoted(ModuleLowering *ml, const Type *type) {
    if (type_is_promotable(type))
        return type_builtin(ml->unit->types, TYPE_INT);
    return type->kind == TYPE_FLOAT ? type_builtin(ml->unit->types, TYPE_DOUBLE) : type;
}

const Signature *signature_of_function(ModuleLowering *ml, const FunctionDecl *function) {
    const FunctionType *type = &function->type->function;
    if (type->has_prototype || !function->body)
        return signature_of_type(ml, type);
    Parameters list = {0};
    for (size_t i = type->param_count; i < function->params.count; i++)
        add_parameter(ml, &list, promoted(ml, function->params.items[i]->type), false);
    return signature_after(ml, &list, type, false);
}

const Signature *signature_of_block(ModuleLowering *ml, const Type *function_type) {
    Parameters list = {0};
    add_parameter(ml, &list, type_void_pointer(ml->unit->types), false);
    return signature_after(ml, &list, &function_type->function,
                           function_type->function.is_variadic);
}

const Signature *signature_of_method(ModuleLowering *ml, const MethodDecl *method) {
    TypeTable *types = ml->unit->types;
    Parameters list = {0};
    const Type *receiver =
        method->self                               ? method->self->type
        : method->is_instance && method->interface ? type_instance_of(types, method->interface)
                                                   : type_id(types);
    add_parameter(ml, &list, receiver, false);
    if (!method_is_direct(method))
        add_parameter(ml, &list, type_sel(types), false);
    for (size_t i = 0; i < method->params.count; i++) {
        const VarDecl *parameter = method->params.items[i];
        add_parameter(ml, &list, parameter->type,
                      attribute_has(&parameter->attributes, ATTR_NOESCAPE));
    }
    bool returns_retained =
        ml->options->arc && attribute_has(&method->attributes, ATTR_NS_RETURNS_RETAINED);
    return signature_with(ml,
                          (SignatureRequest){.result = method->result,
                                             .is_variadic = method->is_variadic,
                                             .returns_retained = returns_retained},
                          &list);
}

bool function_is_main(const FunctionDecl *function) {
    return string_equal(function->symbol, "main");
}

const IrType *signature_ir_type(const Signature *signature) {
    return signature->ir_type;
}

bool signature_returns_in_memory(const Signature *signature) {
    return passing_is_in_memory(signature->result.passing);
}

bool signature_result_displaces_arguments(ModuleLowering *ml, const Signature *signature) {
    return signature_returns_in_memory(signature) && !convention_of(ml)->has_result_register;
}

bool signature_returns_retained(const Signature *signature) {
    return signature->returns_retained;
}
