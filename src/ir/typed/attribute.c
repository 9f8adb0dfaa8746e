/* Attributes. Those that the dialect lacks only promise more, and are left out.
 */
#include "ir/typed/writer.h"

#include <inttypes.h>
#include <string.h>

typedef enum {
    PRESENT,      /* printed if it is there */
    WITH_NUMBER,  /* the same, with its value */
    IF_ZERO,      /* printed if its value is zero */
    IF_READ_ONLY, /* of `memory` */
    IF_ARGUMENTS_ONLY,
} Spelling;

/* In the order in which they were printed. */
static const struct {
    const char *old_name, *name;
    Spelling spelling;
} attributes[] = {
    {"align ", "align", WITH_NUMBER},
    {"alwaysinline", "alwaysinline", PRESENT},
    {"argmemonly", "memory", IF_ARGUMENTS_ONLY},
    {"byval", "byval", PRESENT},
    {"cold", "cold", PRESENT},
    {"dereferenceable(", "dereferenceable", WITH_NUMBER},
    {"inreg", "inreg", PRESENT},
    {"inlinehint", "inlinehint", PRESENT},
    {"minsize", "minsize", PRESENT},
    {"noalias", "noalias", PRESENT},
    {"nobuiltin", "nobuiltin", PRESENT},
    {"nocapture", "captures", IF_ZERO},
    {"noinline", "noinline", PRESENT},
    {"nonlazybind", "nonlazybind", PRESENT},
    {"nonnull", "nonnull", PRESENT},
    {"noredzone", "noredzone", PRESENT},
    {"noreturn", "noreturn", PRESENT},
    {"nounwind", "nounwind", PRESENT},
    {"optnone", "optnone", PRESENT},
    {"optsize", "optsize", PRESENT},
    {"readnone", "memory", IF_ZERO},
    {"readonly", "memory", IF_READ_ONLY},
    {"readonly", "readonly", PRESENT},
    {"returned", "returned", PRESENT},
    {"returns_twice", "returns_twice", PRESENT},
    {"signext", "signext", PRESENT},
    {"speculatable", "speculatable", PRESENT},
    {"ssp", "ssp", PRESENT},
    {"sspreq", "sspreq", PRESENT},
    {"sspstrong", "sspstrong", PRESENT},
    {"sret", "sret", PRESENT},
    {"uwtable", "uwtable", PRESENT},
    {"writeonly", "writeonly", PRESENT},
    {"zeroext", "zeroext", PRESENT},
};

static bool applies(Spelling spelling, LLVMAttributeRef attribute) {
    if (spelling == PRESENT || spelling == WITH_NUMBER)
        return true;
    uint64_t value = LLVMGetEnumAttributeValue(attribute);
    if (spelling == IF_ZERO)
        return value == 0;
    return value && !(value & (spelling == IF_READ_ONLY ? (uint64_t)IR_MEMORY_WRITE_ALL
                                                        : ~(uint64_t)IR_MEMORY_ARGUMENTS));
}

typedef struct {
    LLVMAttributeRef *items;
    unsigned count;
} AttributeList;

static AttributeList list_attributes(Writer *w, LLVMValueRef holder, LLVMAttributeIndex index) {
    bool is_function = LLVMIsAFunction(holder);
    unsigned count = is_function ? LLVMGetAttributeCountAtIndex(holder, index)
                                 : LLVMGetCallSiteAttributeCount(holder, index);
    AttributeList list = {ARENA_ARRAY(w->ir->arena, LLVMAttributeRef, count), count};
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index, list.items);
    return list;
}

static LLVMAttributeRef find(AttributeList list, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    for (unsigned i = 0; i < list.count; i++)
        if (!LLVMIsStringAttribute(list.items[i]) &&
            LLVMGetEnumAttributeKind(list.items[i]) == kind)
            return list.items[i];
    return NULL;
}

/* Those with a number came after all the plain ones. */
static void write_named_attributes(Writer *w, AttributeList list, const IrType *type) {
    for (int numbered = 0; list.count && numbered < 2; numbered++) {
        for (size_t i = 0; i < COUNT(attributes); i++) {
            LLVMAttributeRef attribute = find(list, attributes[i].name);
            if (!attribute || (attributes[i].spelling == WITH_NUMBER) != numbered ||
                !applies(attributes[i].spelling, attribute))
                continue;
            put(w, " %s", attributes[i].old_name);
            if (LLVMIsTypeAttribute(attribute) && !w->ir->writes_bare_sret) {
                put(w, "(");
                write_type(w, type->element);
                put(w, ")");
            }
            if (numbered)
                put(w, "%" PRIu64 "%s", LLVMGetEnumAttributeValue(attribute),
                    strchr(attributes[i].old_name, '(') ? ")" : "");
        }
    }
}

static void write_string_attributes(Writer *w, AttributeList list) {
    for (unsigned i = 0; i < list.count; i++) {
        if (!LLVMIsStringAttribute(list.items[i]))
            continue;
        unsigned length = 0;
        const char *text = LLVMGetStringAttributeKind(list.items[i], &length);
        put(w, " ");
        write_escaped(w, text, length);
        text = LLVMGetStringAttributeValue(list.items[i], &length);
        if (length) {
            put(w, "=");
            write_escaped(w, text, length);
        }
    }
}

void write_attributes(Writer *w, LLVMValueRef holder, LLVMAttributeIndex index,
                      const IrType *type) {
    AttributeList list = list_attributes(w, holder, index);
    LLVMAttributeRef later = takes_alignment_argument(holder) ? find(list, "noalias") : NULL;
    for (unsigned i = 0; later && i < list.count; i++)
        if (list.items[i] == later)
            list.items[i] = list.items[--list.count];
    write_named_attributes(w, list, type);
}

const char *function_attributes(Writer *w, LLVMValueRef holder, bool brief) {
    Text text = text_new(w->ir->arena), *out = w->out;
    AttributeList list = list_attributes(w, holder, IR_FUNCTION_ATTRIBUTES);
    w->out = &text;
    write_named_attributes(w, list, w->ir->ptr);
    if (!brief)
        write_string_attributes(w, list);
    w->out = out;
    return text.data;
}

void write_attribute_group(Writer *w, LLVMValueRef holder) {
    const char *text = function_attributes(w, holder, false);
    if (!*text)
        return;
    size_t number = 0;
    while (number < w->groups.count && !string_equal(w->groups.items[number], text))
        number++;
    if (number == w->groups.count)
        vec_push(w->ir->arena, &w->groups, text);
    put(w, " #%zu", number);
}
