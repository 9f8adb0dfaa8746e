/* Attributes. Each dialect has a table in the order of its printing, and strings follow. */
#include "ir/writer/parts.h"

typedef enum {
    PLAIN,
    WITH_TYPE,
    WITH_NUMBER,
    WITH_ALIGNMENT,
    WITH_SIZES, /* allocsize */
    WITH_EFFECTS,
    WITH_TABLE_KIND,
    WITH_CAPTURES,
    AS_NOCAPTURE,
    IF_SIZED, /* dead_on_return, which moved when it came to take a size */
    UNLESS_SIZED,
    FROM_STRING, /* an attribute of a later LLVM, which ours holds as a string */
    IF_NO_EFFECTS,
    IF_READ_ONLY,
    IF_ARGUMENTS_ONLY,
} Form;

typedef struct {
    const char *name;
    Form form;
    const char *spelling; /* if it is not the name */
} Row;

#define ROW(...) {.name = __VA_ARGS__}

// clang-format off
static const Row modern_rows[] = {
    ROW("allocalign"), ROW("allocptr"), ROW("alwaysinline"), ROW("builtin"), ROW("cold"),
    ROW("convergent"), ROW("dead_on_return", UNLESS_SIZED), ROW("dead_on_unwind"), ROW("hot"), ROW("immarg"),
    ROW("inreg"), ROW("inlinehint"), ROW("minsize"), ROW("mustprogress"), ROW("naked"), ROW("nest"),
    ROW("noalias"), ROW("nobuiltin"), ROW("nocallback"), ROW("captures", AS_NOCAPTURE, "nocapture"),
    ROW("nocreateundeforpoison"), ROW("noduplicate"), ROW("nofree"), ROW("noimplicitfloat"),
    ROW("noinline"), ROW("nomerge"), ROW("norecurse"), ROW("noredzone"), ROW("noreturn"),
    ROW("nosync"), ROW("noundef"), ROW("nounwind"), ROW("nonlazybind"), ROW("nonnull"),
    ROW("null_pointer_is_valid"), ROW("optsize"), ROW("optnone"), ROW("readnone"), ROW("readonly"),
    ROW("returned"), ROW("returns_twice"), ROW("signext"), ROW("speculatable"),
    ROW("speculative_load_hardening"), ROW("ssp"), ROW("sspreq"), ROW("sspstrong"), ROW("strictfp"),
    ROW("swifterror"), ROW("swiftself"), ROW("willreturn"), ROW("writable"), ROW("writeonly"),
    ROW("zeroext"),

    ROW("byval", WITH_TYPE), ROW("elementtype", WITH_TYPE), ROW("sret", WITH_TYPE),

    ROW("align", WITH_ALIGNMENT), ROW("allocsize", WITH_SIZES), ROW("captures", WITH_CAPTURES),
    ROW("dead_on_return", IF_SIZED), ROW("dead_on_return", FROM_STRING), ROW("dereferenceable", WITH_NUMBER),
    ROW("dereferenceable_or_null", WITH_NUMBER), ROW("memory", WITH_EFFECTS),
    ROW("alignstack", WITH_NUMBER), ROW("uwtable", WITH_TABLE_KIND), ROW("immarg range", FROM_STRING),
};

/* Those that LLVM 6 lacked only promise more, and are left out. */
static const Row old_rows[] = {
    ROW("alwaysinline"), ROW("memory", IF_ARGUMENTS_ONLY, "argmemonly"), ROW("byval", WITH_TYPE),
    ROW("cold"), ROW("inreg"), ROW("inlinehint"), ROW("minsize"), ROW("noalias"), ROW("nobuiltin"),
    ROW("captures", AS_NOCAPTURE, "nocapture"), ROW("noinline"), ROW("nonlazybind"), ROW("nonnull"),
    ROW("noredzone"), ROW("noreturn"), ROW("nounwind"), ROW("optnone"), ROW("optsize"),
    ROW("memory", IF_NO_EFFECTS, "readnone"), ROW("memory", IF_READ_ONLY, "readonly"),
    ROW("readonly"), ROW("returned"), ROW("returns_twice"), ROW("signext"), ROW("speculatable"),
    ROW("ssp"), ROW("sspreq"), ROW("sspstrong"), ROW("sret", WITH_TYPE), ROW("uwtable"),
    ROW("writeonly"), ROW("zeroext"),

    ROW("align", WITH_ALIGNMENT), ROW("dereferenceable", WITH_NUMBER),
};
// clang-format on

typedef struct {
    LLVMAttributeRef *items;
    unsigned count;
} AttributeList;

typedef struct {
    Text text;
    size_t summary_length; /* up to the strings */
    const size_t *group;   /* its number, once it has been printed as a group */
} SpeltAttributes;

static const char *string_part(LLVMAttributeRef attribute,
                               const char *(*get)(LLVMAttributeRef, unsigned *), Writer *w) {
    unsigned length = 0;
    const char *text = get(attribute, &length);
    return arena_strndup(w->arena, text, length);
}

static bool is_of_row(Writer *w, LLVMAttributeRef attribute, const Row *row) {
    if (!LLVMIsStringAttribute(attribute))
        return row->form != FROM_STRING &&
               LLVMGetEnumAttributeKind(attribute) ==
                   LLVMGetEnumAttributeKindForName(row->name, strlen(row->name));
    return row->form == FROM_STRING &&
           string_equal(string_part(attribute, LLVMGetStringAttributeKind, w), row->name);
}

static bool applies(const Writer *w, Form form, uint64_t value) {
    switch (form) {
    case AS_NOCAPTURE: return w->dialect->spells_nocapture && !value;
    case WITH_CAPTURES: return !w->dialect->spells_nocapture;
    case IF_SIZED: return w->dialect->destructors_kill_objects;
    case UNLESS_SIZED: return !w->dialect->destructors_kill_objects;
    case IF_NO_EFFECTS: return !value;
    case IF_READ_ONLY: return value && !(value & IR_MEMORY_WRITE_ALL);
    case IF_ARGUMENTS_ONLY: return value && !(value & ~(uint64_t)IR_MEMORY_ARGUMENTS);
    default: return true;
    }
}

/* What it does to memory in general, and then to each kind for which that differs. */
static void write_effects(Writer *w, uint64_t effects) {
    static const char *const accesses[] = {"none", "read", "write", "readwrite"};
    static const char *const kinds[] = {"argmem: ", "inaccessiblemem: ", "errnomem: "};
    uint64_t general = (effects >> (2 * COUNT(kinds))) & 3;
    size_t count = general || !effects;
    put(w, "(");
    put_if(w, count, accesses[general]);
    for (size_t i = 0; i < COUNT(kinds); i++, effects >>= 2) {
        if ((effects & 3) == general)
            continue;
        put_separator(w, count++);
        put(w, kinds[i]);
        put(w, accesses[effects & 3]);
    }
    put(w, ")");
}

static void write_argument(Writer *w, Form form, uint64_t value) {
    enum { SYNCHRONOUS_TABLES = 1 };
    if (form == WITH_ALIGNMENT) {
        put_number(w, " ", value);
    } else if (form == WITH_NUMBER || form == WITH_SIZES) {
        put_number(w, "(", form == WITH_SIZES ? value >> 32 : value);
        if (form == WITH_SIZES && (uint32_t)value != UINT32_MAX)
            put_number(w, ",", (uint32_t)value);
        put(w, ")");
    } else if (form == WITH_EFFECTS) {
        write_effects(w, value);
    } else if (form == WITH_TABLE_KIND) {
        put_if(w, value == SYNCHRONOUS_TABLES, "(sync)");
    } else if (form == WITH_CAPTURES) {
        if (value && value != IR_CAPTURES_ADDRESS)
            cannot_express(w, "this way to capture a pointer");
        put(w, value ? "(address)" : "(none)");
    }
}

static void write_row(Writer *w, const Row *row, LLVMAttributeRef attribute, const IrType *type) {
    uint64_t value = LLVMIsEnumAttribute(attribute) ? LLVMGetEnumAttributeValue(attribute) : 0;
    if (!applies(w, row->form, value))
        return;
    put(w, " ");
    put(w, row->spelling ? row->spelling : row->name);
    if (row->form == FROM_STRING) {
        text_printf(w->out, "(%s)", string_part(attribute, LLVMGetStringAttributeValue, w));
    } else if (row->form != WITH_TYPE) {
        write_argument(w, row->form, value);
    } else if (!w->dialect->typed_pointers || !w->ir->writes_bare_sret) {
        put(w, "(");
        write_type(w, type ? type->element : plain_type(w, LLVMGetTypeAttributeValue(attribute)));
        put(w, ")");
    }
}

static void write_string_attribute(Writer *w, LLVMAttributeRef attribute) {
    const char *key = string_part(attribute, LLVMGetStringAttributeKind, w);
    const char *value = string_part(attribute, LLVMGetStringAttributeValue, w);
    put(w, " ");
    write_escaped(w, key, strlen(key));
    if (*value) {
        put(w, "=");
        write_escaped(w, value, strlen(value));
    }
}

static SpeltAttributes *spell(Writer *w, AttributeList list, const IrType *type) {
    bool is_old = w->dialect->lacks_later_attributes;
    const Row *rows = is_old ? old_rows : modern_rows;
    SpeltAttributes *spelt = ARENA_BOX(w->arena, SpeltAttributes, .text = text_new(w->arena));
    bool *has_row = ARENA_ARRAY(w->arena, bool, list.count);
    Text *out = w->out;
    w->out = &spelt->text;
    for (const Row *row = rows; row < rows + (is_old ? COUNT(old_rows) : COUNT(modern_rows));
         row++) {
        for (unsigned i = 0; i < list.count; i++) {
            if (is_of_row(w, list.items[i], row)) {
                has_row[i] = true;
                write_row(w, row, list.items[i], type);
            }
        }
    }
    spelt->summary_length = spelt->text.length;
    for (unsigned i = 0; i < list.count; i++) {
        if (!has_row[i] && LLVMIsStringAttribute(list.items[i]))
            write_string_attribute(w, list.items[i]);
        else if (!has_row[i] && !is_old)
            cannot_express(w, "an attribute");
    }
    w->out = out;
    return spelt;
}

/* NULL if there are none. LLVM keeps one copy of each attribute, so their addresses are the key.
 * A typed pointer's pointee is part of it, since `sret` prints that. */
static SpeltAttributes *attributes_of(Writer *w, LLVMValueRef holder, LLVMAttributeIndex index,
                                      const IrType *type) {
    enum { FEW = 32 };
    bool is_function = LLVMIsAFunction(holder);
    unsigned count = is_function ? LLVMGetAttributeCountAtIndex(holder, index)
                                 : LLVMGetCallSiteAttributeCount(holder, index);
    if (!count)
        return NULL;
    LLVMAttributeRef few[FEW];
    LLVMAttributeRef *key = count < FEW ? few : ARENA_ARRAY(w->arena, LLVMAttributeRef, count + 1);
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index, key);
    type = w->dialect->typed_pointers ? type : NULL;
    key[count] = (LLVMAttributeRef)type;
    size_t size = (count + 1) * sizeof *key;
    SpeltAttributes *spelt = map_get_bytes(&w->attribute_lists, key, size);
    if (!spelt) {
        spelt = spell(w, (AttributeList){key, count}, type);
        map_put_bytes(w->arena, &w->attribute_lists, key, size, spelt);
    }
    return spelt;
}

void write_attributes(Writer *w, LLVMValueRef holder, LLVMAttributeIndex index,
                      const IrType *type) {
    const SpeltAttributes *spelt = attributes_of(w, holder, index, type);
    if (spelt)
        put_bytes(w, spelt->text.data, spelt->text.length);
}

const char *attribute_summary(Writer *w, LLVMValueRef function) {
    const SpeltAttributes *spelt = attributes_of(w, function, IR_FUNCTION_ATTRIBUTES, NULL);
    return spelt ? arena_strndup(w->arena, spelt->text.data, spelt->summary_length) : "";
}

static const size_t *group_number(Writer *w, const char *text) {
    if (!map_get(&w->group_numbers, text)) {
        map_put(w->arena, &w->group_numbers, text, ARENA_BOX(w->arena, size_t, w->groups.count));
        vec_push(w->arena, &w->groups, text);
    }
    return map_get(&w->group_numbers, text);
}

void write_attribute_group(Writer *w, LLVMValueRef holder) {
    if (LLVMIsAGlobalVariable(holder)) {
        const char *name = map_get_pointer(&w->ir->global_attributes, holder);
        if (name)
            put_number(w, " #", *group_number(w, arena_printf(w->arena, " \"%s\"", name)));
        return;
    }
    SpeltAttributes *spelt = attributes_of(w, holder, IR_FUNCTION_ATTRIBUTES, NULL);
    if (!spelt || !spelt->text.length)
        return;
    if (!spelt->group)
        spelt->group = group_number(w, spelt->text.data);
    put_number(w, " #", *spelt->group);
}
