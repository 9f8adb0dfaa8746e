/* An address is a base and an offset. A pointer that is loaded from a place gets a base that stands
 * for "what that place holds", so that two such loads agree. Stores in between are ignored, which
 * is right for `self` and for the other pointers that the lowering reloads. */
#include "explain/place.h"

#include "ir/address.h"
#include "ir/builder.h"
#include "support/text.h"

static const void *derived_base(Places *places, Place from, const void *index) {
    const uint64_t key[] = {(uintptr_t)from.base, (uint64_t)from.offset, (uintptr_t)index};
    const void *base = map_get_bytes(&places->bases, key, sizeof key);
    if (!base) {
        base = arena_alloc(places->arena, 1);
        map_put_bytes(places->arena, &places->bases, key, sizeof key, base);
        map_put_pointer(places->arena, &places->bases, base, base);
    }
    return base;
}

static bool is_forwarding_field(LLVMValueRef pointer) {
    enum { FIELD_OPERAND = 2, FORWARDING_FIELD = 1 };
    if (!LLVMIsAGetElementPtrInst(pointer) || LLVMGetNumOperands(pointer) <= FIELD_OPERAND)
        return false;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    return name && string_starts_with(name, "struct.__block_byref_") &&
           LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, FIELD_OPERAND)) == FORWARDING_FIELD;
}

/* The only value that is ever stored in a local which is otherwise only loaded, or NULL. */
static LLVMValueRef known_contents(Places *places, LLVMValueRef slot) {
    LLVMValueRef contents = map_get_pointer(&places->contents, slot);
    if (!contents) {
        LocalUses uses = local_uses(slot);
        bool is_plain = !(uses.kinds & ~(LOCAL_LOADED | LOCAL_STORED | LOCAL_VOLATILE));
        contents = is_plain && uses.store_count == 1 ? uses.stored : NULL;
        map_put_pointer(places->arena, &places->contents, slot, contents ? contents : slot);
    }
    return contents == slot ? NULL : contents;
}

static Place place_of_load(Places *places, LLVMValueRef source) {
    if (is_forwarding_field(source))
        return place_of(places, LLVMGetOperand(source, 0));
    LLVMValueRef contents = LLVMIsAAllocaInst(source) ? known_contents(places, source) : NULL;
    if (contents)
        return place_of(places, contents);
    return (Place){derived_base(places, place_of(places, source), NULL), 0};
}

static Place place_of_element(Places *places, LLVMValueRef gep) {
    Place place = place_of(places, LLVMGetOperand(gep, 0));
    for (GepStep step = {LLVMGetModuleDataLayout(places->module), .gep = gep};
         place.offset != ANY_OFFSET && gep_next_step(&step);) {
        LLVMValueRef load = step.index ? LLVMIsALoadInst(step.index) : NULL;
        if (!step.index)
            place.offset += step.offset;
        else if (LLVMIsAConstantInt(step.index))
            place.offset += step.scale * LLVMConstIntGetSExtValue(step.index);
        else if (load && loaded_ivar_offset(load))
            place = (Place){derived_base(places, place, LLVMGetOperand(load, 0)), 0};
        else
            place.offset = ANY_OFFSET;
    }
    return place;
}

static Place derive(Places *places, LLVMValueRef pointer) {
    if (ir_converted_pointer(pointer))
        return place_of(places, ir_converted_pointer(pointer));
    if (LLVMIsALoadInst(pointer))
        return place_of_load(places, LLVMGetOperand(pointer, 0));
    if (value_opcode(pointer) == LLVMGetElementPtr)
        return place_of_element(places, pointer);
    if (LLVMIsAPHINode(pointer) && LLVMCountIncoming(pointer)) /* a loop over an array */
        return (Place){place_of(places, LLVMGetIncomingValue(pointer, 0)).base, ANY_OFFSET};
    return (Place){pointer, 0};
}

Place place_of(Places *places, LLVMValueRef pointer) {
    Place *place = map_get_pointer(&places->known, pointer);
    if (!place) {
        /* Entered first, since a pointer may be derived from itself. */
        place = ARENA_BOX(places->arena, Place, pointer, 0);
        map_put_pointer(places->arena, &places->known, pointer, place);
        *place = derive(places, pointer);
    }
    return *place;
}

bool place_is_local(const Places *places, Place place) {
    return !map_get_pointer(&places->bases, place.base) &&
           LLVMIsAAllocaInst((LLVMValueRef)place.base);
}
