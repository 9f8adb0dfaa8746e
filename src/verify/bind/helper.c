/* A struct's helper must do what its name says, and .cxx_destruct what the ivars call for. A
 * block's or a __block variable's copy helper must make exactly what its dispose helper destroys.
 */
#include "verify/bind/bind.h"

#include "verify/bind/signature.h"

#include <string.h>

static bool is_dispose_helper(LLVMValueRef function) {
    return string_starts_with(value_name(function), "__destroy_helper_block_") ||
           string_starts_with(value_name(function), "__Block_byref_object_dispose_");
}

static bool is_byref_copy_helper(LLVMValueRef function) {
    return string_starts_with(value_name(function), "__Block_byref_object_copy_");
}

static bool is_block_copy_helper(LLVMValueRef function) {
    return string_starts_with(value_name(function), "__copy_helper_block_");
}

bool is_generated_function(Arena *arena, LLVMValueRef function) {
    const char *symbol = value_name(function);
    return is_dispose_helper(function) || is_byref_copy_helper(function) ||
           is_block_copy_helper(function) || struct_helper_parse(arena, symbol) ||
           (string_starts_with(symbol, "__") && strstr(symbol, "_block_invoke"));
}

static LLVMValueRef dispose_helper_among_operands(LLVMValueRef user) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef function = constant_function(LLVMGetOperand(user, i));
        if (function && is_dispose_helper(function))
            return function;
    }
    return NULL;
}

/* A __block variable stores its two helpers one after the other, and may first sign each. */
static LLVMValueRef stored_partner(LLVMValueRef copy) {
    LLVMValueRef partner = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(copy); use && !partner; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantVector(user))
            partner = dispose_helper_among_operands(user);
        else if (constant_function(user))
            partner = stored_partner(user);
        for (LLVMValueRef next = LLVMIsAInstruction(user); next && !partner;
             next = LLVMGetNextInstruction(next))
            partner = dispose_helper_among_operands(next);
    }
    return partner;
}

void helpers_pair_up(ModuleBinder *module) {
    LLVMModuleRef ir = module->request->module;
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir); global; global = LLVMGetNextGlobal(global)) {
        BlockHelpers helpers = descriptor_helpers(global);
        if (helpers.copy && helpers.dispose)
            map_put_pointer(module->arena, &module->partners, helpers.copy, helpers.dispose);
    }
    for (LLVMValueRef function = LLVMGetFirstFunction(ir); function;
         function = LLVMGetNextFunction(function))
        if (is_byref_copy_helper(function))
            map_put_pointer(module->arena, &module->partners, function, stored_partner(function));
}

static Convention *helper_with(Arena *arena, LLVMValueRef function, Passing first, Passing second) {
    Convention *convention = convention_plain(arena, function);
    convention->is_helper = true;
    Passing passings[] = {first, second};
    for (unsigned i = 0; i < COUNT(passings) && i < convention->argument_count; i++) {
        convention->arguments[i] = passings[i];
        convention->arguments[i].is_indirect = passings[i].enters || passings[i].leaves;
    }
    return convention;
}

static Convention *destroyer_of(Arena *arena, LLVMValueRef function, const Slots *slots) {
    return helper_with(arena, function, (Passing){.slots = *slots, .enters = true}, (Passing){0});
}

/* What an inlined destructor releases only on some paths is a member of a union. */
static void keep_unconditional_slots(Arena *arena, Exploration exploration, Slots *found) {
    size_t kept = 0;
    exploration.discovered = NULL;
    for (size_t i = 0; i < found->list.count; i++) {
        Slots one = {0};
        vec_push(arena, &one.list, found->list.items[i]);
        exploration.convention = destroyer_of(arena, exploration.program->function, &one);
        FindingVec findings = explore(arena, &exploration).findings;
        bool is_left = false;
        for (size_t j = 0; j < findings.count; j++)
            is_left |= findings.items[j].kind == FAULT_LEAK ||
                       findings.items[j].kind == FAULT_WEAK_NOT_DESTROYED;
        if (!is_left)
            found->list.items[kept++] = found->list.items[i];
    }
    found->list.count = kept;
}

const Slots *helper_disposed_slots(ModuleBinder *module, LLVMValueRef dispose) {
    Slots *slots = map_get_pointer(&module->disposed, dispose);
    if (slots || LLVMIsDeclaration(dispose))
        return slots;
    slots = ARENA_NEW(module->arena, Slots);
    map_put_pointer(module->arena, &module->disposed, dispose, slots);
    Arena *scratch = arena_create();
    Slots found = {0}, none = {0};
    Program *program = program_decode(scratch, dispose);
    Binder binder = {.arena = scratch,
                     .module = module,
                     .function = dispose,
                     .convention = destroyer_of(scratch, dispose, &none),
                     .is_optimized = program->is_optimized || module->has_inlined};
    bind_lifetimes(&binder);
    Exploration exploration = {program,
                               binder.convention,
                               binder.facts,
                               binder_oracle(&binder),
                               ARENA_NEW(scratch, Map),
                               .discovered = &found};
    explore(scratch, &exploration);
    if (binder.facts.lifetimes.ends)
        keep_unconditional_slots(scratch, exploration, &found);
    for (size_t i = 0; i < found.list.count; i++)
        slots_add(module->arena, slots, found.list.items[i].offset, found.list.items[i].kind);
    for (size_t i = 0; i < found.objects.count; i++)
        vec_push(module->arena, &slots->objects, found.objects.items[i]);
    slots->is_truncated = found.is_truncated;
    arena_destroy(scratch);
    return slots;
}

static const Convention *struct_convention(Binder *binder, const StructHelper *helper) {
    StructOperation operation = helper->operation;
    bool is_move = operation == STRUCT_MOVE_CONSTRUCTOR || operation == STRUCT_MOVE_ASSIGNMENT;
    Passing to = {.slots = helper->slots,
                  .enters = operation == STRUCT_DESTRUCTOR || operation >= STRUCT_COPY_ASSIGNMENT,
                  .leaves = operation != STRUCT_DESTRUCTOR};
    Passing from = {
        .slots = helper->slots, .enters = true, .leaves = !is_move, .is_emptied = is_move};
    return helper_with(binder->arena, binder->function, to, from);
}

static const Convention *copy_convention(Binder *binder) {
    LLVMValueRef dispose = map_get_pointer(&binder->module->partners, binder->function);
    const Slots *slots = dispose ? helper_disposed_slots(binder->module, dispose) : NULL;
    if (!slots) {
        Convention *convention = convention_open(binder->arena, binder->function);
        convention->doubt = "the dispose helper that goes with it is not in the module";
        return convention;
    }
    Convention *convention =
        helper_with(binder->arena, binder->function, (Passing){.slots = *slots, .leaves = true},
                    (Passing){.slots = *slots, .enters = true, .leaves = true});
    convention->starts_as_copy =
        is_block_copy_helper(binder->function) && convention->argument_count > 1;
    binder->is_copy_helper = true;
    return convention;
}

static const Convention *destructor_convention(Binder *binder, const ImplDecl *impl) {
    Slots slots = impl ? (Slots){0} : *helper_disposed_slots(binder->module, binder->function);
    for (size_t i = 0; impl && i < impl->interface->ivars.count; i++) {
        const IvarDecl *ivar = impl->interface->ivars.items[i];
        slots_add_type(binder->arena, &slots, ivar->type, (int64_t)ivar->offset / 8);
    }
    Convention *convention = destroyer_of(binder->arena, binder->function, &slots);
    if (impl)
        convention->loc = impl->loc;
    else
        convention->doubt = "only the class's declaration could tell which ivars it must destroy";
    return convention;
}

const Convention *helper_convention(Binder *binder) {
    LLVMValueRef function = binder->function;
    const StructHelper *helper = struct_helper_parse(binder->arena, value_name(function));
    MethodName method;
    if (helper)
        return struct_convention(binder, helper);
    if (is_dispose_helper(function))
        return destroyer_of(binder->arena, function,
                            helper_disposed_slots(binder->module, function));
    if (is_block_copy_helper(function) || is_byref_copy_helper(function))
        return copy_convention(binder);
    if (method_name_parse(binder->arena, value_name(function), &method) &&
        string_ends_with(method.key, "_.cxx_destruct"))
        return destructor_convention(binder, map_get(&binder->module->source.classes, method.key));
    return NULL;
}
