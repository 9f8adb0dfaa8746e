/* A prototype is laid over the IR's arguments by search, so that no target's calling convention
 * needs to be known here. A scalar takes one argument. A struct takes a pointer, or as many pieces
 * as fill it, or nothing. The first choice that uses up the arguments exactly is the right one. */
#include "verify/bind/signature.h"

#include "verify/program/program.h"

#include <string.h>

typedef struct {
    Arena *arena;
    LLVMValueRef subject;
    LLVMTargetDataRef layout;
    const FunctionType *type;
    Convention *convention;
    unsigned attempts;
} Fitting;

static unsigned argument_count(LLVMValueRef subject) {
    return LLVMIsAFunction(subject) ? LLVMCountParams(subject) : LLVMGetNumArgOperands(subject);
}

static LLVMTypeRef argument_type(LLVMValueRef subject, unsigned index) {
    return LLVMTypeOf(LLVMIsAFunction(subject) ? LLVMGetParam(subject, index)
                                               : LLVMGetOperand(subject, index));
}

static LLVMTypeRef result_type(LLVMValueRef subject) {
    return LLVMIsAFunction(subject) ? LLVMGetReturnType(LLVMGlobalGetValueType(subject))
                                    : LLVMTypeOf(subject);
}

Convention *convention_plain(Arena *arena, LLVMValueRef function_or_call) {
    unsigned count = argument_count(function_or_call);
    return ARENA_BOX(arena, Convention, .arguments = ARENA_ARRAY(arena, Passing, count),
                     .argument_count = count);
}

static Passing scalar_passing(Arena *arena, const Type *type, bool is_retained) {
    Passing passing = {.type = type};
    if (is_retained && type_is_retainable(type))
        slots_add(arena, &passing.slots, 0, SLOT_STRONG);
    return passing;
}

/* The slots of a struct that fall in one of the pieces that it is passed in. */
static Passing piece_passing(Arena *arena, const Slots *slots, int64_t offset, int64_t size) {
    Passing passing = {0};
    for (size_t i = 0; i < slots->list.count; i++) {
        Slot slot = slots->list.items[i];
        if (slot.offset >= offset && slot.offset < offset + size)
            slots_add(arena, &passing.slots, slot.offset - offset, slot.kind);
    }
    passing.is_plain = !passing.slots.list.count;
    return passing;
}

static bool fit_parameters(Fitting *fitting, size_t parameter, unsigned argument);

static bool fit_in_pieces(Fitting *fitting, size_t parameter, unsigned argument,
                          const Slots *slots) {
    const Type *type = fitting->type->params[parameter].type;
    uint64_t offset = 0;
    for (; offset < type->size && argument < fitting->convention->argument_count; argument++) {
        LLVMTypeRef piece = argument_type(fitting->subject, argument);
        if (!LLVMTypeIsSized(piece) || find_attribute(fitting->subject, argument + 1, "byval"))
            return false;
        uint64_t size = LLVMABISizeOfType(fitting->layout, piece);
        uint64_t align = LLVMABIAlignmentOfType(fitting->layout, piece);
        offset = (offset + align - 1) / align * align;
        fitting->convention->arguments[argument] =
            piece_passing(fitting->arena, slots, (int64_t)offset, (int64_t)size);
        offset += size;
        if (offset + type->align > type->size &&
            fit_parameters(fitting, parameter + 1, argument + 1))
            return true;
    }
    return false;
}

static bool fit_in_memory(Fitting *fitting, size_t parameter, unsigned argument,
                          const Slots *slots) {
    if (argument == fitting->convention->argument_count ||
        !ir_type_is_pointer(argument_type(fitting->subject, argument)))
        return false;
    bool owns = slots->list.count;
    fitting->convention->arguments[argument] =
        (Passing){.slots = *slots, .is_indirect = owns, .enters = owns};
    return fit_parameters(fitting, parameter + 1, argument + 1);
}

/* An object that its caller destroys is only lent. */
static bool fit_by_address(Fitting *fitting, size_t parameter, unsigned argument) {
    if (argument == fitting->convention->argument_count ||
        !ir_type_is_pointer(argument_type(fitting->subject, argument)))
        return false;
    fitting->convention->arguments[argument] =
        (Passing){.object = fitting->type->params[parameter].type};
    return fit_parameters(fitting, parameter + 1, argument + 1);
}

/* Such as a pointer to a member, which owns nothing. */
static bool fit_unknown_type(Fitting *fitting, size_t parameter, unsigned argument) {
    for (unsigned end = argument + 1;
         end <= argument + 2 && end <= fitting->convention->argument_count; end++) {
        fitting->convention->arguments[end - 1] = (Passing){0};
        if (fit_parameters(fitting, parameter + 1, end))
            return true;
    }
    return false;
}

/* Targets differ in how they pass a struct, but only one way uses up the arguments. */
static bool fit_aggregate(Fitting *fitting, size_t parameter, unsigned argument) {
    const Type *type = fitting->type->params[parameter].type;
    if (type->kind == TYPE_UNSUPPORTED)
        return fit_unknown_type(fitting, parameter, argument);
    if (type_is_cxx_class(type) && !type->record->cxx->is_trivial_for_calls)
        return fit_by_address(fitting, parameter, argument);
    Slots slots = {0};
    slots_add_type(fitting->arena, &slots, type, 0);
    if (type->kind == TYPE_RECORD && type->record->has_weak_member)
        return fit_in_memory(fitting, parameter, argument, &slots);
    bool is_large = type->size > 2 * (uint64_t)LLVMPointerSize(fitting->layout);
    return (is_large && fit_in_memory(fitting, parameter, argument, &slots)) ||
           fit_in_pieces(fitting, parameter, argument, &slots) ||
           (!is_large && type->size && fit_in_memory(fitting, parameter, argument, &slots)) ||
           (!slots.list.count && fit_parameters(fitting, parameter + 1, argument));
}

static bool fit_parameters(Fitting *fitting, size_t parameter, unsigned argument) {
    enum { MAX_ATTEMPTS = 10000 };
    Convention *convention = fitting->convention;
    if (parameter == fitting->type->param_count) {
        for (unsigned i = argument; i < convention->argument_count; i++)
            convention->arguments[i] = (Passing){0};
        return argument == convention->argument_count || fitting->type->is_variadic ||
               !fitting->type->has_prototype;
    }
    if (fitting->attempts++ > MAX_ATTEMPTS)
        return false;
    const ParamType *param = &fitting->type->params[parameter];
    if (!is_passed_as_scalar(param->type))
        return fit_aggregate(fitting, parameter, argument);
    if (argument == convention->argument_count ||
        type_is_pointer(param->type) !=
            ir_type_is_pointer(argument_type(fitting->subject, argument)))
        return false;
    convention->arguments[argument] =
        scalar_passing(fitting->arena, param->type, param->is_consumed);
    return fit_parameters(fitting, parameter + 1, argument + 1);
}

static bool fit_result(Fitting *fitting) {
    const Type *type = fitting->type->result;
    Passing *result = &fitting->convention->result;
    LLVMTypeRef returned = result_type(fitting->subject);
    if (type_is_pointer(type)) {
        *result = scalar_passing(fitting->arena, type, fitting->type->returns_retained);
        return ir_type_is_pointer(returned);
    }
    if (type->kind != TYPE_RECORD)
        return type->kind == TYPE_ATOMIC || type->kind == TYPE_UNSUPPORTED ||
               !ir_type_is_pointer(returned);
    bool is_in_memory = first_declared_argument(fitting->subject);
    if (is_in_memory)
        result = fitting->convention->arguments;
    slots_add_type(fitting->arena, &result->slots, type, 0);
    result->is_indirect = result->leaves = is_in_memory && !slots_are_empty(&result->slots);
    result->is_plain = slots_are_empty(&result->slots);
    result->object = is_in_memory && type_is_cxx_class(type) ? type : NULL;
    return !result->slots.list.count || is_in_memory ||
           LLVMGetTypeKind(returned) != LLVMVoidTypeKind;
}

/* A constructor leaves its object's members owned, and a destructor ends them. The caller of either
 * sees the object as a whole. */
static void describe_object(Arena *arena, const Prototype *prototype, LLVMValueRef subject,
                            Passing *passing) {
    const Type *object = prototype->self_type;
    if (!type_is_nontrivial(object))
        return;
    bool ends = prototype->member == MEMBER_DESTRUCTOR;
    *passing = (Passing){.object = object,
                         .is_indirect = true,
                         .enters = ends,
                         .leaves = !ends,
                         .is_destroyed = ends};
    (ends && LLVMIsAFunction(subject) ? slots_add_parts : slots_add_type)(arena, &passing->slots,
                                                                          object, 0);
}

static bool is_structor(const Prototype *prototype) {
    return prototype->member == MEMBER_CONSTRUCTOR || prototype->member == MEMBER_DESTRUCTOR;
}

static bool passes_subobject(const Prototype *prototype) {
    bool passes = is_subobject_type(prototype->type.result) ||
                  (is_structor(prototype) && is_subobject_type(prototype->self_type));
    for (size_t i = 0; i < prototype->type.param_count; i++)
        passes |= is_subobject_type(prototype->type.params[i].type);
    return passes;
}

Convention *convention_of_constructor(Arena *arena, const Type *object,
                                      LLVMValueRef function_or_call) {
    Convention *convention = convention_open(arena, function_or_call);
    convention->result.is_open = false;
    if (convention->argument_count)
        describe_object(arena, &(Prototype){.member = MEMBER_CONSTRUCTOR, .self_type = object},
                        function_or_call, convention->arguments);
    return convention;
}

Convention *convention_declared(Arena *arena, const Prototype *prototype,
                                LLVMValueRef function_or_call) {
    if (prototype->type.result->kind == TYPE_UNSUPPORTED && !prototype->type.has_prototype) {
        Convention *unknown = convention_open(arena, function_or_call);
        unknown->doubt = "a function has a type or a calling convention that we cannot read";
        return unknown;
    }
    if (passes_subobject(prototype) && strstr(LLVMGetTarget(module_of(function_or_call)), "msvc")) {
        Convention *unknown = convention_open(arena, function_or_call);
        unknown->doubt = "it makes, passes or ends an object under Microsoft's C++ ABI";
        return unknown;
    }
    Convention *convention = convention_plain(arena, function_or_call);
    Fitting fitting = {arena,
                       function_or_call,
                       LLVMGetModuleDataLayout(module_of(function_or_call)),
                       &prototype->type,
                       convention,
                       0};
    unsigned first = first_declared_argument(function_or_call);
    if (is_structor(prototype)) {
        if (!fit_parameters(&fitting, 0, 0))
            return NULL;
        describe_object(arena, prototype, function_or_call, convention->arguments);
        return convention;
    }
    if ((prototype->kind != CALLEE_FUNCTION && first >= convention->argument_count) ||
        !fit_result(&fitting))
        return NULL;
    convention->is_block = prototype->kind == CALLEE_BLOCK;
    if (prototype->kind < CALLEE_METHOD)
        return fit_parameters(&fitting, 0, first + (prototype->kind == CALLEE_BLOCK)) ? convention
                                                                                      : NULL;
    convention->has_receiver = true;
    convention->returns_inner_pointer = prototype->returns_inner_pointer;
    convention->is_direct = prototype->kind == CALLEE_DIRECT_METHOD;
    convention->arguments[first].type = prototype->self_type;
    if (prototype->consumes_self)
        slots_add(arena, &convention->arguments[first].slots, 0, SLOT_STRONG);
    /* A direct method has no _cmd from clang 16 on, nor has a runtime call that stands for a send.
     */
    bool is_alone = first + 1 == convention->argument_count;
    if ((convention->is_direct || is_alone) && fit_parameters(&fitting, 0, first + 1))
        return convention;
    if (is_alone)
        return NULL;
    convention->arguments[first + 1] = (Passing){0};
    return fit_parameters(&fitting, 0, first + 2) ? convention : NULL;
}

static bool feeds_reclaim(LLVMValueRef value) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        OperationKind kind = operation_of(user).kind;
        if (kind == OP_RETAIN_RESULT || kind == OP_UNSAFE_CLAIM_RESULT ||
            (LLVMIsABitCastInst(user) && feeds_reclaim(user)))
            return true;
    }
    return false;
}

bool result_is_reclaimed(LLVMValueRef call) {
    return operation_of(call).attached || feeds_reclaim(call);
}

/* Clang marks the references of C++ so, and no object's pointer. */
static bool is_reference(LLVMValueRef subject, unsigned index) {
    LLVMValueRef function = LLVMIsAFunction(subject) ? subject : called_function(subject);
    return function && string_starts_with(value_name(function), "_Z") &&
           find_attribute(subject, index, "dereferenceable") &&
           find_attribute(subject, index, "align");
}

Convention *convention_open(Arena *arena, LLVMValueRef function_or_call) {
    Convention *convention = convention_plain(arena, function_or_call);
    for (unsigned i = 0; i < convention->argument_count; i++)
        convention->arguments[i].is_open = !is_reference(function_or_call, i + 1);
    convention->result.is_open =
        !is_reference(function_or_call, LLVMAttributeReturnIndex) &&
        (LLVMIsAFunction(function_or_call) || !result_is_reclaimed(function_or_call));
    return convention;
}

static bool returns_autoreleased(LLVMValueRef function) {
    for (LLVMValueRef step = first_instruction(function); step; step = next_instruction(step)) {
        OperationKind kind = operation_of(step).kind;
        if (kind == OP_AUTORELEASE_RESULT || kind == OP_RETAIN_AUTORELEASE_RESULT)
            return true;
    }
    return false;
}

void convention_apply_family(Arena *arena, Convention *convention, LLVMValueRef function_or_call,
                             const char *selector, bool heeds_ir) {
    unsigned receiver = first_declared_argument(function_or_call);
    MethodFamily family = selector ? selector_family(selector) : FAMILY_NONE;
    convention->has_receiver = receiver < convention->argument_count;
    if (family < FAMILY_ALLOC || family > FAMILY_NEW || !convention->has_receiver ||
        !ir_type_is_pointer(result_type(function_or_call)))
        return;
    if (heeds_ir && (LLVMIsAFunction(function_or_call) ? returns_autoreleased
                                                       : result_is_reclaimed)(function_or_call)) {
        if (convention->arguments[receiver].is_open)
            convention->doubt =
                "a method returns +0 despite its family, which only a declaration could allow";
        return;
    }
    convention->result = (Passing){0};
    slots_add(arena, &convention->result.slots, 0, SLOT_STRONG);
    if (family == FAMILY_INIT)
        convention->arguments[receiver] = convention->result;
}

bool prototype_transfers(const Prototype *prototype) {
    const FunctionType *type = &prototype->type;
    bool transfers = prototype->consumes_self || type->returns_retained ||
                     (type->result->kind == TYPE_RECORD && type_is_nontrivial(type->result)) ||
                     (is_structor(prototype) && type_is_nontrivial(prototype->self_type));
    for (size_t i = 0; i < type->param_count; i++)
        transfers |= type->params[i].is_consumed || type_is_consumed_record(type->params[i].type);
    return transfers;
}

/* Returns whether the two agreed. */
static bool merge_passing(Passing *merged, const Passing *other) {
    const Slots *a = &merged->slots, *b = &other->slots;
    bool agree = !merged->is_open && merged->is_indirect == other->is_indirect &&
                 a->list.count == b->list.count && a->objects.count == b->objects.count;
    for (size_t i = 0; agree && i < a->objects.count; i++)
        agree = a->objects.items[i].offset == b->objects.items[i].offset &&
                a->objects.items[i].type->size == b->objects.items[i].type->size;
    for (size_t i = 0; agree && i < a->list.count; i++)
        agree = a->list.items[i].offset == b->list.items[i].offset &&
                a->list.items[i].kind == b->list.items[i].kind;
    if (!agree)
        *merged = (Passing){.is_open = true};
    else if (merged->type != other->type)
        merged->type = NULL;
    merged->is_plain &= other->is_plain;
    if (merged->object != other->object && !merged->is_indirect)
        merged->object = NULL;
    return agree;
}

Convention *conventions_merge(Convention *merged, Convention *other, const char *doubt) {
    if (!merged)
        return other;
    bool agree = merge_passing(&merged->result, &other->result);
    for (unsigned i = 0; i < merged->argument_count; i++)
        agree &= merge_passing(&merged->arguments[i], &other->arguments[i]);
    merged->returns_inner_pointer |= other->returns_inner_pointer;
    if (!agree)
        merged->doubt = doubt;
    return merged;
}
