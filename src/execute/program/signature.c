/* We need no target's calling convention, because the IR has already applied it. A scalar is one
 * argument. An aggregate is either a pointer to it, or as many arguments as cover its bytes. */
#include "execute/program/signature.h"

#include <stdlib.h>
#include <string.h>

uint64_t piece_start(const Program *program, uint64_t offset) {
    return (offset + program->pointer_size - 1) / program->pointer_size * program->pointer_size;
}

static bool is_passed_by_address(const Program *program, const Type *type, const Operand *operand) {
    if (operand->shape.kind != SHAPE_POINTER || operand->shape.lanes > 1)
        return false;
    const Type *first = leaf_at(type, 0).type;
    bool is_windows = strstr(LLVMGetTarget(program->module), "windows");
    bool is_too_big = type->size > (is_windows ? 8 : 16);
    bool is_pinned = type->kind == TYPE_RECORD &&
                     (type->record->has_weak_member ||
                      (type->record->cxx && !type->record->cxx->is_trivial_for_calls));
    return operand->copied_size || is_too_big || is_pinned || type->kind == TYPE_UNSUPPORTED ||
           (first && !type_is_pointer(first));
}

static bool is_empty(const Type *type) {
    if (!type || type->kind != TYPE_RECORD)
        return false;
    const ClassInfo *class = type->record->cxx;
    return class ? class->is_empty && class->is_trivial_for_calls : !type->record->fields.count;
}

/* Some targets pass an empty class as a byte, and some not at all. */
static bool fit_parameter(const Program *program, ArgumentList list, bool passes_empty,
                          Passing *passing) {
    const Type *type = passing->declared.type;
    if (is_empty(type) && !passes_empty)
        return true;
    if (passing->first >= list.count)
        return false;
    const Operand *operand = &list.operands[passing->first];
    passing->count = 1;
    if (!type || type_is_pointer(type))
        return operand->shape.kind == SHAPE_POINTER;
    if ((type_is_scalar(type) || is_empty(type)) && type->kind != TYPE_COMPLEX && type->size <= 8)
        return operand->shape.kind != SHAPE_POINTER;
    passing->is_indirect = is_passed_by_address(program, type, operand);
    if (passing->is_indirect)
        return true;
    uint64_t covered = operand->shape.size;
    for (;
         piece_start(program, covered) < type->size &&
         !leaf_at(type, piece_start(program, covered)).is_padding && type->kind != TYPE_LONG_DOUBLE;
         passing->count++) {
        if (passing->first + passing->count == list.count)
            return false;
        covered = piece_start(program, covered) + operand[passing->count].shape.size;
    }
    return true;
}

/* On Arm a constructor or a destructor returns its object. */
static bool result_fits(const Prototype *prototype, ArgumentList list) {
    const Type *type = prototype->result;
    if (prototype_begins_or_ends(prototype))
        return !list.has_result_slot;
    if (type_is_pointer(type))
        return list.result.kind == SHAPE_POINTER;
    if (type_is_void(type))
        return !list.result.size && !list.has_result_slot;
    if (list.result.kind == SHAPE_POINTER && !list.has_result_slot && type->size > list.result.size)
        return false;
    return !type_is_integer(type) || type->size > 8 || list.result.kind == SHAPE_INTEGER;
}

static void add_undeclared(const Program *program, Signature *signature, unsigned next,
                           ArgumentList list) {
    for (; next < list.count; next++)
        if (!signature->selector || next != signature->selector)
            vec_push(program->arena, &signature->arguments, (Passing){.first = next, .count = 1});
}

static bool has_destructor(const Type *type) {
    return type && type->kind == TYPE_RECORD && type->record->cxx && type_is_nontrivial(type);
}

static const char *find_obstacle(const Program *program, const Prototype *prototype) {
    bool handles_objects = prototype_begins_or_ends(prototype) || has_destructor(prototype->result);
    for (size_t i = 0; i < prototype->parameters.count; i++)
        handles_objects |= has_destructor(prototype->parameters.items[i].type);
    return handles_objects && strstr(LLVMGetTarget(program->module), "msvc")
               ? "it makes, passes or ends a C++ object under Microsoft's ABI"
               : NULL;
}

static Signature *fit_with(const Program *program, const Prototype *prototype, ArgumentList list,
                           bool has_selector, bool passes_empty) {
    Signature signature = {prototype, .has_result_slot = list.has_result_slot,
                           .returns_retained = prototype->returns_retained,
                           .obstacle = find_obstacle(program, prototype)};
    unsigned next = list.has_result_slot;
    for (size_t i = 0; i < prototype->parameters.count; i++) {
        Passing passing = {prototype->parameters.items[i], .first = next};
        if (!fit_parameter(program, list, passes_empty, &passing))
            return NULL;
        vec_push(program->arena, &signature.arguments, passing);
        next += passing.count;
        if (!i && has_selector)
            signature.selector = next++;
    }
    if (next > list.count || (next < list.count && !prototype->is_variadic))
        return NULL;
    add_undeclared(program, &signature, next, list);
    return arena_copy(program->arena, &signature, sizeof signature);
}

static Signature *fit(const Program *program, const Prototype *prototype, ArgumentList list,
                      bool has_selector) {
    Signature *signature = fit_with(program, prototype, list, has_selector, false);
    return signature ? signature : fit_with(program, prototype, list, has_selector, true);
}

/* A direct method, and a runtime function that stands for a message, have no selector. */
Signature *signature_fit(const Program *program, const Prototype *prototype, ArgumentList list) {
    if (!prototype || !result_fits(prototype, list))
        return NULL;
    Signature *signature =
        prototype->kind == CALLEE_METHOD ? fit(program, prototype, list, true) : NULL;
    return signature ? signature : fit(program, prototype, list, false);
}

/* A method still has the conventions of its selector's family. */
static Signature *undeclared(const Program *program, const char *selector, ArgumentList list) {
    unsigned first = list.has_result_slot;
    Signature *signature =
        ARENA_BOX(program->arena, Signature, .has_result_slot = list.has_result_slot,
                  .selector = selector && first + 1 < list.count ? first + 1 : 0);
    add_undeclared(program, signature, first, list);
    MethodFamily family = selector ? selector_family(selector) : FAMILY_NONE;
    if (family >= FAMILY_ALLOC && family <= FAMILY_NEW && list.result.kind == SHAPE_POINTER &&
        signature->arguments.count) {
        signature->returns_retained = true;
        signature->arguments.items[0].declared.is_consumed = family == FAMILY_INIT;
    }
    return signature;
}

/* The first that fits, among the caller's if one is given. */
static Signature *fit_any(const Program *program, const PrototypeVec *candidates, CalleeKind kind,
                          const Body *caller, bool is_reclaimed, ArgumentList list) {
    Signature *first = NULL;
    for (size_t i = 0; candidates && i < candidates->count; i++) {
        const Prototype *candidate = candidates->items[i];
        if (candidate->kind != kind || (caller && candidate->caller != caller) ||
            (is_reclaimed && candidate->returns_retained) ||
            (first && prototypes_agree(first->prototype, candidate)))
            continue;
        Signature *signature = signature_fit(program, candidate, list);
        if (signature && first) {
            first->is_ambiguous = true;
            break;
        }
        first = first ? first : signature;
    }
    return first;
}

const Signature *signature_of_site(const Program *program, CalleeKind kind, const char *name,
                                   const Body *caller, bool is_reclaimed, ArgumentList list) {
    const PrototypeVec *candidates = map_get(&program->declarations->callees, name);
    Signature *signature = fit_any(program, candidates, kind, NULL, false, list);
    for (unsigned clues = 0; signature && signature->is_ambiguous && clues < 2; clues++) {
        Signature *closer = fit_any(program, candidates, kind, caller, clues && is_reclaimed, list);
        signature = closer ? closer : signature;
    }
    return signature ? signature : undeclared(program, kind == CALLEE_METHOD ? name : NULL, list);
}

ArgumentList code_parameters(const Code *code) {
    return (ArgumentList){code->parameters, code->parameter_count, code->has_result_slot,
                          code->result};
}

/* The number in a block's name counts its owner's blocks, nearly in source order. */
static Signature *fit_block(const Program *program, const Code *code) {
    const PrototypeVec *blocks = &code->symbol->body->blocks;
    const char *suffix = strstr(code->symbol->name, "_block_invoke") + strlen("_block_invoke");
    size_t place = *suffix == '_' ? strtoul(suffix + 1, NULL, 10) - 1 : 0;
    Signature *any = fit_any(program, blocks, CALLEE_BLOCK, NULL, false, code_parameters(code));
    Signature *likely = any && place < blocks->count && *suffix != '.'
                            ? signature_fit(program, blocks->items[place], code_parameters(code))
                            : NULL;
    if (likely)
        likely->is_ambiguous = any->is_ambiguous;
    return likely ? likely : any;
}

const Signature *signature_of_code(const Program *program, Code *code) {
    const Symbol *symbol = code->symbol;
    if (!code->signature && symbol->body)
        code->signature =
            symbol->role == ROLE_BLOCK
                ? fit_block(program, code)
                : signature_fit(program, symbol->body->prototype, code_parameters(code));
    if (!code->signature)
        code->signature = undeclared(program, symbol->selector, code_parameters(code));
    return code->signature;
}
