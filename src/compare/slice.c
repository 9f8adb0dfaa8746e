/* A backward slice. Its roots are the tests of branches and everything that loads, stores, passes
 * or returns a pointer. A member brings in its operands, and also its sources beyond SSA:
 *
 *     a load       the writes that it may read
 *     a call       the returns of its callee, or of the methods that have its selector
 *     a parameter  what the module's calls pass for it
 *
 * One pass files each instruction under what it is a source for, and a worklist does the rest.
 * Memory is not told apart by time, nor within a variable. A pointer of unknown origin may lead to
 * anything that its function writes outside its frame, and to what any function writes at the same
 * offset from such a pointer, as with an ivar. Whatever is written to a variable whose address
 * escapes is a root, since blocks and callees read it unseen. */
#include "compare/slice.h"

#include "compare/relevance.h"
#include "ir/contents.h"
#include "ir/operation.h"
#include "support/text.h"

#include <string.h>

typedef enum {
    SOURCE_OF_VARIABLE,  /* writes to an alloca or a global */
    SOURCE_OF_FIELD,     /* writes at an offset from an unknown pointer */
    SOURCE_OF_UNKNOWN,   /* a function's writes through unknown pointers */
    SOURCE_OF_GLOBALS,   /* its writes to globals */
    SOURCE_OF_RESULT,    /* its returns */
    SOURCE_OF_PARAMETER, /* arguments */
} SourceKind;

/* A map's key, so it has no padding. */
typedef struct {
    int64_t kind;
    uint64_t subject;
} SourceKey;

typedef VEC(LLVMValueRef) Values;

typedef struct {
    Arena *arena, *scratch;
    LLVMModuleRef module;
    Slice slice;
    Values pending;
    Map sources; /* SourceKey -> Values, until they are included */
    Map methods; /* selector -> Values, the functions that implement it */
    Map escaped; /* allocas */
} Slicer;

static SourceKey key_of(SourceKind kind, LLVMValueRef subject) {
    return (SourceKey){kind, (uintptr_t)subject};
}

static void file_under(Slicer *slicer, Map *index, const void *key, size_t length,
                       LLVMValueRef value) {
    Values *values = map_get_bytes(index, key, length);
    if (!values) {
        values = ARENA_NEW(slicer->scratch, Values);
        map_put_bytes(slicer->scratch, index, key, length, values);
    }
    vec_push(slicer->scratch, values, value);
}

static void add_source(Slicer *slicer, SourceKey key, LLVMValueRef value) {
    file_under(slicer, &slicer->sources, &key, sizeof key, value);
}

static void include(Slicer *slicer, LLVMValueRef value) {
    if ((!LLVMIsAInstruction(value) && !LLVMIsAArgument(value)) || slice_has(&slicer->slice, value))
        return;
    map_put_pointer(slicer->arena, &slicer->slice.members, value, value);
    vec_push(slicer->scratch, &slicer->pending, value);
}

static void include_sources(Slicer *slicer, SourceKey key) {
    Values *values = map_get_bytes(&slicer->sources, &key, sizeof key);
    while (values && values->count)
        include(slicer, values->items[--values->count]);
}

static AddressParts address_of(const Slicer *slicer, LLVMValueRef pointer) {
    return address_take_apart(slicer->scratch, LLVMGetModuleDataLayout(slicer->module), pointer);
}

static SourceKey field_key(const AddressParts *address) {
    return (SourceKey){SOURCE_OF_FIELD, (uint64_t)address->offset};
}

static void file_writer(Slicer *slicer, LLVMValueRef writer, LLVMValueRef pointer) {
    AddressParts address = address_of(slicer, pointer);
    LLVMValueRef base = address.base;
    if (LLVMIsAGlobalVariable(base))
        add_source(slicer, key_of(SOURCE_OF_GLOBALS, function_of(writer)), writer);
    if (LLVMIsAAllocaInst(base) || LLVMIsAGlobalVariable(base)) {
        add_source(slicer, key_of(SOURCE_OF_VARIABLE, base), writer);
    } else {
        add_source(slicer, key_of(SOURCE_OF_UNKNOWN, function_of(writer)), writer);
        add_source(slicer, field_key(&address), writer);
    }
}

static void include_writes(Slicer *slicer, LLVMValueRef reader, LLVMValueRef pointer) {
    AddressParts address = address_of(slicer, pointer);
    LLVMValueRef base = address.base;
    include_sources(slicer, key_of(SOURCE_OF_VARIABLE, base));
    if (LLVMIsAAllocaInst(base) && !map_get_pointer(&slicer->escaped, base))
        return;
    /* Outside the frame, what is read as a pointer was written as one. */
    if (!LLVMIsAAllocaInst(base) && value_holds_pointers(reader))
        return;
    include_sources(slicer, key_of(SOURCE_OF_UNKNOWN, function_of(reader)));
    if (LLVMIsAGlobalVariable(base)) {
        map_put_pointer(slicer->arena, &slicer->slice.members, base, base);
    } else if (!LLVMIsAAllocaInst(base)) {
        include_sources(slicer, key_of(SOURCE_OF_GLOBALS, function_of(reader)));
        include_sources(slicer, field_key(&address));
    }
}

static bool is_root(LLVMValueRef instruction) {
    if (LLVMIsAStoreInst(instruction))
        return is_reported_store(instruction);
    if (LLVMIsALoadInst(instruction))
        return is_ordered_load(module_of(instruction), instruction);
    if (LLVMIsAReturnInst(instruction))
        return LLVMGetNumOperands(instruction) &&
               value_holds_pointers(underlying_value(LLVMGetOperand(instruction, 0)));
    if (!ir_is_call(instruction))
        return LLVMIsATerminatorInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
               LLVMIsAAtomicCmpXchgInst(instruction);
    bool has_pointers = value_holds_pointers(instruction) || !called_function(instruction);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++) {
        LLVMValueRef argument = underlying_value(LLVMGetOperand(instruction, i));
        has_pointers |= value_holds_pointers(argument) &&
                        !constant_string(LLVMGetModuleDataLayout(module_of(instruction)), argument);
    }
    return has_pointers && is_reported_call(instruction);
}

static bool is_padding(LLVMTargetDataRef layout, LLVMTypeRef type, uint64_t offset) {
    uint64_t size = LLVMABISizeOfType(layout, type);
    if (offset >= size)
        return true;
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return is_padding(layout, LLVMGetElementType(type),
                          offset % (size / LLVMGetArrayLength2(type)));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return false;
    unsigned field = LLVMElementAtOffset(layout, type, offset);
    return is_padding(layout, LLVMStructGetTypeAtIndex(type, field),
                      offset - LLVMOffsetOfElement(layout, type, field));
}

/* By its declaration or by how its fields are reached; NULL if neither says. */
static LLVMTypeRef type_behind(LLVMValueRef pointer) {
    if (LLVMIsAAllocaInst(pointer))
        return LLVMGetAllocatedType(pointer);
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef field = LLVMIsAGetElementPtrInst(LLVMGetUser(use));
        if (field && LLVMGetTypeKind(LLVMGetGEPSourceElementType(field)) == LLVMStructTypeKind)
            return LLVMGetGEPSourceElementType(field);
    }
    return NULL;
}

/* Only newer compilers do so. */
static bool clears_padding(const Slicer *slicer, LLVMValueRef call) {
    if (!LLVMIsAMemSetInst(call) || is_reported_call(call))
        return false;
    AddressParts address = address_of(slicer, LLVMGetOperand(call, 0));
    LLVMTypeRef type = type_behind(address.base);
    if (!type || address.steps.count)
        return false;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(slicer->module);
    uint64_t start = (uint64_t)address.offset;
    for (uint64_t i = 0; i < LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2)); i++)
        if (start + i >= LLVMABISizeOfType(layout, type) || !is_padding(layout, type, start + i))
            return false;
    return true;
}

static void file_call(Slicer *slicer, LLVMValueRef call) {
    LLVMValueRef callee = called_function(call);
    bool writes = is_quiet_write(call) && !clears_padding(slicer, call);
    for (unsigned i = 0; callee && i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (!LLVMIsDeclaration(callee) && i < LLVMCountParams(callee))
            add_source(slicer, key_of(SOURCE_OF_PARAMETER, LLVMGetParam(callee, i)), argument);
        if (writes && value_holds_pointers(argument) && (!i || !LLVMIsAMemIntrinsic(call)))
            file_writer(slicer, call, argument);
    }
}

static void file_function(Slicer *slicer, LLVMValueRef function) {
    const char *name = value_name(function), *space = strrchr(name, ' ');
    if (space && string_ends_with(name, "]"))
        file_under(slicer, &slicer->methods, space + 1, strlen(space) - strlen(" ]"), function);
    Values escaped = {0};
    for (LLVMValueRef at = first_instruction(function); at; at = next_instruction(at)) {
        if (LLVMIsAStoreInst(at))
            file_writer(slicer, at, LLVMGetOperand(at, 1));
        else if (LLVMIsAReturnInst(at))
            add_source(slicer, key_of(SOURCE_OF_RESULT, function), at);
        else if (ir_is_call(at))
            file_call(slicer, at);
        else if (LLVMIsAAllocaInst(at) && local_uses(at).kinds & LOCAL_ESCAPES)
            vec_push(slicer->scratch, &escaped, at);
        if (is_root(at))
            include(slicer, at);
    }
    for (size_t i = 0; i < escaped.count; i++) {
        map_put_pointer(slicer->scratch, &slicer->escaped, escaped.items[i], function);
        include_sources(slicer, key_of(SOURCE_OF_VARIABLE, escaped.items[i]));
    }
}

static void include_results(Slicer *slicer, LLVMValueRef call) {
    include_sources(slicer, key_of(SOURCE_OF_RESULT, called_function(call)));
    const char *selector = operation_of(call).selector;
    const Values *methods =
        selector ? map_get_bytes(&slicer->methods, selector, strlen(selector)) : NULL;
    for (size_t i = 0; methods && i < methods->count; i++)
        include_sources(slicer, key_of(SOURCE_OF_RESULT, methods->items[i]));
}

static void expand(Slicer *slicer, LLVMValueRef member) {
    if (LLVMIsAArgument(member)) {
        include_sources(slicer, key_of(SOURCE_OF_PARAMETER, member));
        return;
    }
    if (LLVMIsALoadInst(member) || LLVMIsAAtomicRMWInst(member) || LLVMIsAAtomicCmpXchgInst(member))
        include_writes(slicer, member, LLVMGetOperand(member, 0));
    else if (LLVMIsAMemCpyInst(member) || LLVMIsAMemMoveInst(member))
        include_writes(slicer, member, LLVMGetOperand(member, 1));
    for (int i = 0; i < LLVMGetNumOperands(member); i++) {
        LLVMValueRef operand = LLVMGetOperand(member, (unsigned)i);
        include(slicer, operand);
        /* A call may be a member for its arguments' sake, so only a use asks for its result. */
        if (LLVMIsAInstruction(operand) && ir_is_call(operand))
            include_results(slicer, operand);
    }
}

Slice slice_create(Arena *arena, LLVMModuleRef module) {
    Slicer slicer = {arena, arena_create(), .module = module};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            file_function(&slicer, function);
    while (slicer.pending.count)
        expand(&slicer, slicer.pending.items[--slicer.pending.count]);
    arena_destroy(slicer.scratch);
    return slicer.slice;
}

bool slice_has(const Slice *slice, LLVMValueRef value) {
    return map_get_pointer(&slice->members, value);
}
