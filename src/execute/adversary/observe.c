/* What can be seen of a run from outside: the calls that it makes with their arguments, what it
 * returns, and what it has stored by then. A value is described by what it means, never by its
 * address: an object by where it came from, a constant by its text. */
#include "execute/adversary/adversary.h"

#include "ir/contents.h"

#include <math.h>
#include <string.h>

typedef struct {
    Key key;
    const char *text;
} Description;

static Description plainly(const char *text) {
    return (Description){key_of_text(text), text};
}

static Description quoted(Machine *m, const char *prefix, const char *string) {
    Text text = text_new(m->arena);
    for (const char *next = string; m->mode.is_recorded && *next; next++)
        text_printf(&text, *next >= ' ' && *next <= '~' ? "%c" : "\\x%02x", (unsigned char)*next);
    return (Description){key_of_text(string), machine_text(m, "%s\"%s\"", prefix, text.data)};
}

/* A string object, or a GNU runtime's selector, is a record that points to its text. */
static const char *text_in_record(Machine *m, const Region *record, uint64_t start) {
    enum { WORDS = 5 };
    for (uint64_t at = start, i = 0; i < WORDS && at + m->pointer_size <= record->capacity;
         at += m->pointer_size, i++) {
        const Region *field = object_at(m, bytes_read(record->bytes + at, m->pointer_size));
        const char *text = field && field->symbol
                               ? constant_string(m->program->layout, field->symbol->value)
                               : NULL;
        if (text)
            return text;
    }
    return NULL;
}

static Description describe_symbol(Machine *m, const Region *region, uint64_t offset) {
    const Symbol *symbol = region->symbol;
    if (symbol->is_function || (symbol->variable && !symbol_is_local(symbol->value)) ||
        region->is_outside)
        return (Description){
            key_mix(symbol->key, offset),
            machine_text(m, "&%s + %llu", symbol->name, (unsigned long long)offset)};
    const char *string =
        symbol->is_constant ? constant_string(m->program->layout, symbol->value) : NULL;
    if (string && offset <= strlen(string))
        return quoted(m, "", string + offset);
    string = symbol->variable ? NULL : text_in_record(m, region, offset);
    return string ? quoted(m, "@", string) : plainly("a pointer to the program's own memory");
}

static Description describe_word(Machine *m, uint64_t word, bool is_pointer, unsigned bits) {
    const Region *region = bits == m->pointer_size * 8 ? object_at(m, word) : NULL;
    if (!region)
        return (Description){word,
                             !word && is_pointer
                                 ? "nil"
                                 : machine_text(m, "%lld", (long long)sign_extended(word, bits))};
    uint64_t offset = word - region->address;
    if (region->is_class)
        return (Description){region->class->key,
                             machine_text(m, "the class %s", region->class->name)};
    if (block_function(m, word))
        return plainly("a block");
    if (region->symbol)
        return describe_symbol(m, region, offset);
    if (!region->is_outside)
        return plainly("a pointer to the program's own memory");
    return (Description){
        key_mix(region->key, offset),
        offset ? machine_text(m, "%s + %llu", region->name, (unsigned long long)offset)
               : region->name};
}

static void add_fact(Machine *m, Fact fact, const Byte *bytes, size_t size, ShapeKind kind) {
    Description value = {0, "undefined"};
    fact.is_undefined =
        !bytes_are_defined(bytes, size) || (fact.is_store && bytes->origin == ENDED);
    if (!fact.is_undefined && kind == SHAPE_FLOAT) {
        double number = bytes_read_float(bytes, size);
        value = plainly(
            arena_printf(m->arena, "%.*g", size > 4 ? 13 : 5, isnan(number) ? NAN : number));
    } else if (!fact.is_undefined) {
        size_t low = size < 8 ? size : 8;
        value = describe_word(m, bytes_read(bytes, low), kind == SHAPE_POINTER, low * 8);
        if (size > 8)
            value.key = key_mix(value.key, (uint64_t)(wide_read(bytes, size) >> 64));
    }
    fact.value = value.key;
    fact.value_text = value.text;
    machine_spend(m, 1);
    vec_push(m->arena, &vec_last(&m->outcome.events).facts, fact);
}

static ShapeKind kind_of(Leaf leaf) {
    return !leaf.type                    ? SHAPE_INTEGER
           : type_is_pointer(leaf.type)  ? SHAPE_POINTER
           : type_is_floating(leaf.type) ? SHAPE_FLOAT
                                         : SHAPE_INTEGER;
}

void observe_event(Machine *m, Key name, const char *text) {
    if (m->mode.is_observed)
        vec_push(m->arena, &m->outcome.events, (VisibleEvent){name, .text = text});
}

void observe_value(Machine *m, Key label, const char *text, const Type *type, Shape shape,
                   const Byte *bytes) {
    uint64_t size = type ? type->size : shape.size;
    uint64_t piece =
        shape.kind == SHAPE_AGGREGATE || !shape.lane_size ? m->pointer_size : shape.lane_size;
    for (uint64_t offset = 0; m->mode.is_observed && offset < size;) {
        Leaf leaf = type ? leaf_at(type, offset)
                         : (Leaf){offset, .size = piece < size - offset ? piece : size - offset};
        Fact fact = {key_mix(label, offset),
                     .label_text = leaf.size == size ? text
                                                     : machine_text(m, "%s at offset %llu", text,
                                                                    (unsigned long long)offset)};
        if (!leaf.is_padding)
            add_fact(m, fact, bytes + offset, leaf.size, type ? kind_of(leaf) : shape.kind);
        offset += leaf.size;
    }
}

void observe_stores(Machine *m) {
    for (size_t i = 0; m->mode.is_observed && i < m->outside.count; i++) {
        Region *region = m->outside.items[i];
        for (size_t j = 0; region->is_dirty && j < region->slots.count; j++) {
            Slot *slot = &region->slots.items[j];
            const Byte *bytes = region->bytes + slot->leaf.offset;
            uint64_t now = bytes_read(bytes, slot->leaf.size < 8 ? slot->leaf.size : 8);
            bool was_ended = slot->is_ended;
            slot->is_ended = bytes->origin == ENDED;
            if (slot->leaf.is_padding || (now == slot->seen && was_ended == slot->is_ended &&
                                          bytes_are_defined(bytes, slot->leaf.size)))
                continue;
            slot->seen = now;
            /* Only an unoptimised destructor clears what it releases. */
            if (!now && !slot->is_ended &&
                (region->is_destructed || (region->is_storage && leaf_ownership(slot->leaf))))
                continue;
            add_fact(m,
                     (Fact){key_mix(region->key, slot->leaf.offset), .is_store = true,
                            .is_optional = was_ended, .label_text = slot_name(m, region, slot)},
                     bytes, slot->leaf.size, kind_of(slot->leaf));
        }
        region->is_dirty = false;
    }
}

void observe_balances(Machine *m) {
    for (size_t i = 0; !m->program->declarations->unit && i < m->outside.count; i++) {
        const Region *object = m->outside.items[i];
        int change = object->count - object->claims;
        if (object->kind == REGION_OBJECT && (change || object->is_from_ended))
            vec_push(m->arena, &m->outcome.balances,
                     (Balance){object->key, change, object->is_from_memory, object->is_from_ended});
    }
}

static bool is_only_stored_to(LLVMValueRef variable) {
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use))
        if (!LLVMIsAStoreInst(LLVMGetUser(use)) || LLVMGetOperand(LLVMGetUser(use), 1) != variable)
            return false;
    return true;
}

/* An optimiser may drop the stores to one that nothing reads. */
static bool is_comparable_static(const Program *program, const Symbol *symbol) {
    LLVMValueRef value = symbol->value;
    if (!LLVMIsAGlobalVariable(value) || LLVMGetLinkage(value) != LLVMInternalLinkage ||
        symbol->is_constant || symbol->is_outside || LLVMIsExternallyInitialized(value))
        return false;
    const char *section = LLVMGetSection(value);
    return (symbol->variable || !(section && *section)) &&
           !(program->is_optimized && is_only_stored_to(value));
}

/* These facts are no stores, so they count only where both sides have kept the variable, and have
 * kept its type. An optimiser may split one, narrow it, or run its C++ initialiser. */
void observe_static_variables(Machine *m) {
    const Program *program = m->program;
    if (!m->outcome.events.count || LLVMGetNamedGlobal(program->module, "llvm.global_ctors"))
        return;
    for (size_t page = 0; page < program->pages.count; page++) {
        const Symbol *symbol = program->pages.items[page];
        if (!symbol || !is_comparable_static(program, symbol))
            continue;
        LLVMTypeRef type = LLVMGlobalGetValueType(symbol->value);
        LLVMTypeKind kind = LLVMGetTypeKind(type);
        bool is_float = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
        if (!is_float && kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind)
            continue;
        Key label = key_mix(symbol->key, LLVMSizeOfTypeInBits(program->layout, type));
        add_fact(m, (Fact){label, .label_text = symbol->name}, object_at(m, symbol->address)->bytes,
                 symbol->size,
                 is_float                      ? SHAPE_FLOAT
                 : kind == LLVMPointerTypeKind ? SHAPE_POINTER
                                               : SHAPE_INTEGER);
    }
}

/* Appends what the format prints. Conversions other than %s and %c only show their argument. */
static void render(Machine *m, const char *format, const Call *call, unsigned next, Text *out) {
    for (; *format; format++) {
        bool is_plain =
            *format == '%' && format[1] && strchr("sc", format[1]) && next < call->list.count;
        if (*format == '%' && format[1] == '%') {
            text_append_char(out, *format++);
        } else if (!is_plain && *format == '%') {
            text_append(out, format);
            break;
        } else if (!is_plain) {
            text_append_char(out, *format);
        } else if (*++format == 'c') {
            text_append_char(out, (char)call_argument(m, call, next++));
        } else {
            text_append(out, memory_read_string(m, call_argument(m, call, next++)));
        }
    }
    if (out->length)
        observe_event(m, key_of_text(out->data),
                      machine_text(m, "prints %s", quoted(m, "", out->data).text));
    for (; out->length && next < call->list.count; next++) {
        Shape shape = call->list.operands[next].shape;
        const Region *region =
            shape.kind == SHAPE_POINTER ? object_at(m, call_argument(m, call, next)) : NULL;
        if (region)
            region_check_alive(m, region, "passed");
        observe_value(m, next, machine_text(m, "argument %u", next + 1), NULL, shape,
                      call->arguments[next]);
    }
}

bool observe_output(Machine *m, const char *name, const Call *call) {
    bool has_format = string_equal(name, "printf");
    const char *format = has_format ? memory_read_string(m, call_argument(m, call, 0))
                         : string_equal(name, "puts")    ? "%s\n"
                         : string_equal(name, "putchar") ? "%c"
                                                         : NULL;
    if (!format)
        return false;
    Text out = text_new(m->arena);
    render(m, format, call, has_format, &out);
    call_return(call, out.length);
    return true;
}
