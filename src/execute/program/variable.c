/* Readings are found by following the variable's address: through casts and GEPs, into the module's
 * own functions, and through the locals in which unoptimised code keeps its parameters. Once the
 * address goes anywhere else than into a load, a store or a copy, any byte may be read. */
#include "execute/program/variable.h"

#include "ir/address.h"

Scalar variable_scalar_at(const Program *program, const Symbol *variable, uint64_t offset) {
    LLVMTargetDataRef layout = program->layout;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable->value);
    for (uint64_t start = 0;;) {
        Shape shape = shape_of(program, type);
        if (offset - start >= shape.size)
            return (Scalar){offset, 1, .is_padding = true};
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = LLVMElementAtOffset(layout, type, offset - start);
            start += LLVMOffsetOfElement(layout, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
        } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
            type = LLVMGetElementType(type);
            start = offset - (offset - start) % LLVMABISizeOfType(layout, type);
        } else {
            start = offset - (offset - start) % shape.lane_size;
            if (shape.lane_size > sizeof(Wide) || start + shape.lane_size > variable->size)
                return (Scalar){offset, 1, .kind = SHAPE_INTEGER};
            return (Scalar){start, shape.lane_size, .kind = shape.kind};
        }
    }
}

static bool follows_own_store(const Program *program, LLVMValueRef load) {
    enum { MAX_DISTANCE = 64 };
    Displaced address = pointer_displacement(program->layout, LLVMGetOperand(load, 0));
    LLVMValueRef before = LLVMGetPreviousInstruction(load);
    for (unsigned distance = 0; before && !ir_is_call(before) && distance < MAX_DISTANCE;
         before = LLVMGetPreviousInstruction(before), distance++) {
        if (!LLVMIsAStoreInst(before) || LLVMTypeOf(LLVMGetOperand(before, 0)) != LLVMTypeOf(load))
            continue;
        Displaced target = pointer_displacement(program->layout, LLVMGetOperand(before, 1));
        if (target.base == address.base && target.offset == address.offset)
            return true;
    }
    return false;
}

typedef struct {
    const Program *program;
    const Symbol *variable;
    ReadingVec readings;
    unsigned budget; /* of steps into functions and locals */
} Walk;

/* A value that points into the variable. */
typedef struct {
    LLVMValueRef value;
    LLVMValueRef source; /* the instruction that has named the variable, or NULL for a constant */
    uint64_t offset;
    bool is_offset_known;
    unsigned depth;
} Pointer;

static void follow(Walk *walk, Pointer pointer);

static void add_reading(Walk *walk, Pointer pointer, uint64_t size) {
    Reading reading = {0, walk->variable->size, pointer.source ? pointer.source : pointer.value};
    if (size && pointer.is_offset_known) {
        reading.start = pointer.offset;
        reading.end = pointer.offset + size;
    }
    vec_push(walk->program->arena, &walk->readings, reading);
}

static void follow_derived(Walk *walk, LLVMValueRef from, Pointer derived) {
    Displaced before = pointer_displacement(walk->program->layout, from),
              after = pointer_displacement(walk->program->layout, derived.value);
    derived.is_offset_known &= before.base == after.base;
    derived.offset += (uint64_t)after.offset - (uint64_t)before.offset;
    follow(walk, derived);
}

/* These two return false if the address escapes. `use.value` is the instruction. */
static bool follow_local(Walk *walk, Pointer use) {
    LLVMValueRef local = LLVMGetOperand(use.value, 1);
    if (!LLVMIsAAllocaInst(local) || !walk->budget)
        return false;
    for (LLVMUseRef each = LLVMGetFirstUse(local); each; each = LLVMGetNextUse(each))
        if (LLVMGetUser(each) != use.value && !LLVMIsALoadInst(LLVMGetUser(each)))
            return false;
    walk->budget--;
    for (LLVMUseRef each = LLVMGetFirstUse(local); each; each = LLVMGetNextUse(each))
        if (LLVMIsALoadInst(LLVMGetUser(each)))
            follow(walk, (Pointer){LLVMGetUser(each), use.source, use.offset, use.is_offset_known,
                                   use.depth});
    return true;
}

static bool follow_argument(Walk *walk, LLVMValueRef argument, Pointer use) {
    LLVMValueRef call = use.value, callee = called_function(call);
    if (!callee || LLVMIsDeclaration(callee) || !walk->budget ||
        LLVMCountParams(callee) != LLVMGetNumArgOperands(call))
        return false;
    walk->budget--;
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        use.value = LLVMGetParam(callee, i);
        if (LLVMGetOperand(call, i) == argument)
            follow(walk, use);
    }
    return true;
}

/* Returns false if it may read any byte. */
static bool follow_use(Walk *walk, LLVMValueRef pointer, Pointer use) {
    LLVMValueRef user = use.value;
    switch (value_opcode(user)) {
    case LLVMGetElementPtr:
    case LLVMBitCast: follow_derived(walk, pointer, use); return true;
    case LLVMLoad:
        if (LLVMGetVolatile(user) ||
            (LLVMGetFirstUse(user) && !follows_own_store(walk->program, user)))
            add_reading(walk, use, shape_of(walk->program, LLVMTypeOf(user)).size);
        return true;
    case LLVMStore:
        return LLVMGetOperand(user, 0) == pointer ? follow_local(walk, use)
                                                  : !LLVMGetVolatile(user);
    case LLVMCall:
    case LLVMInvoke:
        return LLVMIsAMemIntrinsic(user) ? LLVMGetOperand(user, 1) != pointer
                                         : follow_argument(walk, pointer, use);
    default: return false;
    }
}

static void follow(Walk *walk, Pointer pointer) {
    enum { MAX_DEPTH = 32 };
    for (LLVMUseRef each = LLVMGetFirstUse(pointer.value); each; each = LLVMGetNextUse(each)) {
        Pointer use = pointer;
        use.value = LLVMGetUser(each);
        use.depth++;
        if (!use.source && LLVMIsAInstruction(use.value))
            use.source = use.value;
        if (use.depth > MAX_DEPTH || !follow_use(walk, pointer.value, use))
            add_reading(walk, use, 0);
    }
}

const ReadingVec *variable_readings(Program *program, const Symbol *variable) {
    enum { BUDGET = 1000 };
    const ReadingVec *known = map_get_pointer(&program->readings, variable);
    if (known)
        return known;
    Walk walk = {program, variable, .budget = BUDGET};
    Pointer whole = {variable->value, .is_offset_known = true};
    if (!symbol_is_local(variable->value))
        add_reading(&walk, whole, 0);
    follow(&walk, whole);
    known = arena_copy(program->arena, &walk.readings, sizeof walk.readings);
    map_put_pointer(program->arena, &program->readings, variable, known);
    return known;
}

bool variable_may_be_read(Program *program, const Symbol *variable, uint64_t offset,
                          uint64_t size) {
    const ReadingVec *readings = variable_readings(program, variable);
    for (size_t i = 0; i < readings->count; i++)
        if (readings->items[i].start < offset + size && offset < readings->items[i].end)
            return true;
    return false;
}
