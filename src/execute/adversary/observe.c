/* What can be seen of a run from outside: the calls that it makes with their arguments, what it
 * returns, and what it has stored by then. A value is described by what it means, never by its
 * address: an object by where it came from, a constant by its text. */
#include "execute/adversary/adversary.h"

#include "execute/program/variable.h"
#include "ir/contents.h"

#include <string.h>

static const char own_memory[] = "a pointer to the program's own memory";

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
    bool is_public = !symbol_is_local(symbol->value) &&
                     (symbol->variable || string_starts_with(symbol->name, "_ZT") ||
                      (symbol->is_data && LLVMGetLinkage(symbol->value) == LLVMExternalLinkage));
    if (symbol->is_function || is_public || region->is_outside)
        return (Description){
            key_mix(symbol->key, offset),
            machine_text(m, "&%s + %llu", symbol->name, (unsigned long long)offset)};
    const char *string =
        symbol->is_constant ? constant_string(m->program->layout, symbol->value) : NULL;
    if (string && offset <= strlen(string))
        return quoted(m, "", string + offset);
    const char *section = LLVMGetSection(symbol->value);
    bool is_record = !symbol->is_data || (!symbol->variable && section && *section);
    string = is_record ? text_in_record(m, region, offset) : NULL;
    return string ? quoted(m, "@", string) : plainly(own_memory);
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
        return plainly(own_memory);
    return (Description){
        key_mix(region->key, offset),
        offset ? machine_text(m, "%s + %llu", region->name, (unsigned long long)offset)
               : region->name};
}

Description describe_pointer(Machine *m, Address address) {
    const Region *region = object_at(m, address);
    /* Compilers number their helpers as they please. */
    if (region && region->symbol && region->symbol->is_defined &&
        region->symbol->role >= ROLE_BLOCK)
        return plainly("a helper");
    return describe_word(m, address, true, m->pointer_size * 8);
}

static const Region *pointee_of(Machine *m, const Byte *bytes) {
    return bytes_are_defined(bytes, m->pointer_size)
               ? object_at(m, bytes_read(bytes, m->pointer_size))
               : NULL;
}

static Description describe_scalar(Machine *m, const Byte *bytes, size_t size, ShapeKind kind) {
    if (kind == SHAPE_FLOAT)
        return plainly(float_text(m->arena, bytes, size));
    size_t low = size < 8 ? size : 8;
    Description value = describe_word(m, bytes_read(bytes, low), kind == SHAPE_POINTER, low * 8);
    if (size > 8)
        value.key = key_mix(value.key, (uint64_t)(wide_read(bytes, size) >> 64));
    return value;
}

static void add_fact(Machine *m, Fact fact, const Byte *bytes, size_t size, ShapeKind kind,
                     Reach reach) {
    fact.is_undefined =
        !bytes_are_defined(bytes, size) || (fact.is_store && bytes->origin == ENDED);
    Description value =
        fact.is_undefined ? (Description){0, "undefined"} : describe_scalar(m, bytes, size, kind);
    fact.value = value.key;
    fact.value_text = value.text;
    const Region *pointee =
        size == m->pointer_size && !fact.is_undefined ? pointee_of(m, bytes) : NULL;
    fact.is_arbitrary = bytes->origin == ENDED || bytes->origin == ARBITRARY;
    fact.is_own = value.text == own_memory;
    fact.is_constant = pointee && reach == REACH_BRIEF && pointee->symbol &&
                       pointee->symbol->is_constant && !pointee->is_outside;
    machine_spend(m, 1);
    VisibleEvent *event = &vec_last(&m->outcome.events);
    vec_push(m->arena, &event->facts, fact);
    if (pointee)
        expose(m, (Exposure){key_mix(event->name, fact.label),
                             machine_text(m, "what %s points to", fact.label_text),
                             bytes_read(bytes, size), .reach = reach});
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

/* An optimiser brings in the marker, and may drop assembly that only computes. */
void observe_assembly(Machine *m, const Step *step) {
    LLVMValueRef assembly = LLVMGetCalledValue(step->instruction);
    const char *text = LLVMGetInlineAsmAsmString(assembly, &(size_t){0});
    if (*text && step->call->operation.kind != OP_MARKER &&
        LLVMGetInlineAsmHasSideEffects(assembly))
        observe_event(m, key_of_text(text), machine_text(m, "runs %s", quoted(m, "", text).text));
}

void observe_value(Machine *m, Key label, const char *text, const Type *type, Shape shape,
                   const Byte *bytes, Reach reach) {
    if (m->mode.is_observed && !type && shape.kind == SHAPE_AGGREGATE && shape.size) {
        expose_bytes(m, label, text, bytes, shape.size, reach);
        return;
    }
    uint64_t size = type ? type->size : shape.size;
    uint64_t piece = shape.lane_size ? shape.lane_size : m->pointer_size;
    for (uint64_t offset = 0; m->mode.is_observed && offset < size;) {
        Leaf leaf = type ? leaf_at(type, offset)
                         : (Leaf){offset, .size = piece < size - offset ? piece : size - offset};
        Fact fact = {key_mix(label, offset),
                     .label_text = leaf.size == size ? text
                                                     : machine_text(m, "%s at offset %llu", text,
                                                                    (unsigned long long)offset)};
        if (!leaf.is_padding)
            add_fact(m, fact, bytes + offset, leaf.size, type ? kind_of(leaf) : shape.kind, reach);
        offset += leaf.size;
    }
}

static void observe_outside_stores(Machine *m) {
    for (size_t i = 0; i < m->outside.count; i++) {
        Region *region = m->outside.items[i];
        for (size_t j = 0; region->is_dirty && j < region->slots.count; j++) {
            Slot *slot = &region->slots.items[j];
            const Byte *bytes = region->bytes + slot->leaf.offset;
            uint64_t now = bytes_read(bytes, slot->leaf.size < 8 ? slot->leaf.size : 8);
            uint64_t high = slot->leaf.size > 8 ? bytes_read(bytes + 8, slot->leaf.size - 8) : 0;
            now = high ? key_mix(now, high) : now;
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
                     bytes, slot->leaf.size, kind_of(slot->leaf), REACH_LASTING);
        }
        if (region->is_freed)
            vec_push(m->arena, &vec_last(&m->outcome.events).facts,
                     (Fact){key_mix(region->key, UINT64_MAX), .is_store = true,
                            .label_text = machine_text(m, "what %s points to", region->name),
                            .value_text = "free memory"});
        region->is_dirty = region->is_freed = false;
    }
}

void observe_write(Machine *m, Region *region, uint64_t offset, uint64_t size) {
    region->snapshot = NULL;
    region->is_written = true;
    if (!region->symbol)
        return;
    if (!region->written_end)
        vec_push(m->arena, &m->written, region);
    if (!region->written_end || offset < region->written_start)
        region->written_start = offset;
    if (offset + size > region->written_end)
        region->written_end = offset + size;
}

static StaticValue static_value(Machine *m, const Byte *bytes, Scalar scalar) {
    if (!bytes_are_defined(bytes, scalar.size) || bytes->origin == ENDED)
        return (StaticValue){.text = "undefined", .is_undefined = true};
    Description description = describe_scalar(m, bytes, scalar.size, scalar.kind);
    const Region *pointee = scalar.size == m->pointer_size ? pointee_of(m, bytes) : NULL;
    StaticValue value = {description.key, description.text,
                         .is_transient = pointee && !pointee->symbol};
    if (pointee && pointee->symbol && !pointee->symbol->is_constant && !pointee->is_outside &&
        symbol_is_local(pointee->symbol->value)) {
        value.target = pointee->symbol;
        value.target_offset = bytes_read(bytes, m->pointer_size) - pointee->address;
    }
    return value;
}

/* A union or a buffer may hold a pointer where its type has none. */
static Scalar scalar_in_use(Machine *m, const Region *variable, uint64_t offset) {
    uint64_t word = offset - offset % m->pointer_size;
    if (word + m->pointer_size <= variable->size &&
        (pointee_of(m, variable->bytes + word) || pointee_of(m, variable->seen + word)))
        return (Scalar){word, m->pointer_size, .kind = SHAPE_POINTER};
    return variable_scalar_at(m->program, variable->symbol, offset);
}

static bool bytes_are_alike(Byte a, Byte b) {
    return a.value == b.value && a.undefined == b.undefined &&
           (a.origin == ENDED) == (b.origin == ENDED);
}

/* An optimiser may drop what only a variable that nothing reads leads to. Another variable is
 * compared in its own right. */
static void expose_through(Machine *m, Symbol *variable, Scalar scalar, const Byte *bytes) {
    const Region *pointee = scalar.size == m->pointer_size ? pointee_of(m, bytes) : NULL;
    if (!pointee || (pointee->symbol && !pointee->symbol->is_constant) ||
        !variable_may_be_read(m->program, variable, scalar.offset, scalar.size))
        return;
    expose(m, (Exposure){key_mix(variable->key, scalar.offset),
                         machine_text(m, "what %s points to", variable->name),
                         bytes_read(bytes, scalar.size), REACH_LASTING, variable,
                         .offset = scalar.offset});
}

static void observe_variable(Machine *m, Region *variable) {
    enum { BYTES_PER_FUEL = 256 };
    if (!variable->seen)
        variable->seen =
            arena_copy(m->arena, variable->symbol->contents, variable->size * sizeof(Byte));
    machine_spend(m, (variable->written_end - variable->written_start) / BYTES_PER_FUEL);
    for (uint64_t at = variable->written_start; at < variable->written_end; at++) {
        if (bytes_are_alike(variable->bytes[at], variable->seen[at]))
            continue;
        Scalar scalar = scalar_in_use(m, variable, at);
        Byte *now = variable->bytes + scalar.offset, *seen = variable->seen + scalar.offset;
        machine_spend(m, 1);
        if (!scalar.is_padding)
            vec_push(m->arena, &m->outcome.static_changes,
                     (StaticChange){variable->symbol, scalar.offset, scalar.size,
                                    m->outcome.events.count, static_value(m, seen, scalar),
                                    static_value(m, now, scalar),
                                    arena_copy(m->arena, now, scalar.size * sizeof *now)});
        expose_through(m, variable->symbol, scalar, now);
        memcpy(seen, now, scalar.size * sizeof *now);
    }
    variable->written_end = 0;
}

void observe_stores(Machine *m) {
    if (!m->mode.is_observed)
        return;
    observe_outside_stores(m);
    for (size_t i = 0; i < m->written.count; i++)
        if (m->written.items[i]->symbol->contents)
            observe_variable(m, m->written.items[i]);
    m->written.count = 0;
    expose_again(m);
    if (m->mode.sequel.function && m->outcome.events.count >= m->mode.sequel.time)
        adversary_call_sequel(m);
    if (m->mode.sequel.block && m->outcome.events.count == m->mode.sequel.time)
        adversary_call_exposed_block(m);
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
                      call->arguments[next], REACH_BRIEF);
        if (region)
            expose_pending(m, next, "an argument", call_argument(m, call, next));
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
