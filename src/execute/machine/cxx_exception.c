/* C++ exceptions, by the Itanium ABI. A handler matches if its type_info is the thrown one or a
 * base of it. The bases of a class that another file defines are the adversary's to choose. */
#include "execute/adversary/adversary.h"

#include <string.h>

/* The words of a type_info that follow its table and its name. */
enum { SINGLE_BASE = 2, POINTEE = 3 };

CxxException *cxx_exception_at(Machine *m, Address object) {
    for (size_t i = 0; i < m->cxx_exceptions.count; i++)
        if (m->cxx_exceptions.items[i]->object == object)
            return m->cxx_exceptions.items[i];
    return NULL;
}

static Address word_of(Machine *m, Address type, unsigned index) {
    return memory_read_pointer(m, type + (Address)index * m->pointer_size);
}

static const char *name_at(Machine *m, Address address) {
    const Region *region = region_at(m, address);
    return region && region->symbol ? region->symbol->name : "";
}

static bool names_class(const char *type_info) {
    return string_starts_with(type_info, "_ZTI") && type_info[4] &&
           strchr("NSZ123456789", type_info[4]);
}

static bool is_pointer(Machine *m, Address type) {
    return string_starts_with(name_at(m, type), "_ZTIP");
}

/* Adds the base's offset to `*part` if it finds it. */
static bool find_base(Machine *m, Address type, Address wanted, Address *part) {
    enum { FLAGS_SIZE = 4, OFFSET_SHIFT = 8, IS_VIRTUAL = 1, IS_PUBLIC = 2 };
    const Region *region = region_at(m, type), *base = region_at(m, wanted);
    machine_spend(m, 1);
    if (type == wanted || !region || !base)
        return type == wanted;
    if (region->is_outside)
        return base->is_outside && names_class(name_at(m, type)) &&
               names_class(name_at(m, wanted)) &&
               choose_option(m, key_mix(region->key, base->key), 2);
    const char *kind = name_at(m, word_of(m, type, 0));
    if (strstr(kind, "__si_class_type_info"))
        return find_base(m, word_of(m, type, SINGLE_BASE), wanted, part);
    if (!strstr(kind, "__vmi_class_type_info"))
        return false;
    Address count = type + (Address)SINGLE_BASE * m->pointer_size + FLAGS_SIZE;
    for (uint64_t i = 0; i < memory_read(m, count, FLAGS_SIZE); i++) {
        Address entry = count + FLAGS_SIZE + 2 * i * m->pointer_size;
        uint64_t flags = word_of(m, entry, 1);
        if (!(flags & IS_PUBLIC) || !find_base(m, word_of(m, entry, 0), wanted, part))
            continue;
        if (flags & IS_VIRTUAL)
            machine_end(m, END_UNPLAYABLE, "it catches an exception by a virtual base");
        *part += *part ? flags >> OFFSET_SHIFT : 0;
        return true;
    }
    return false;
}

bool cxx_exception_matches(Machine *m, CxxException *exception, Address type) {
    Address thrown = exception->type, part = exception->object;
    if (!type)
        return true;
    if (is_pointer(m, thrown)) {
        part = memory_read_pointer(m, part);
        if (thrown != type && is_pointer(m, type) && !region_at(m, thrown)->is_outside &&
            !region_at(m, type)->is_outside) {
            thrown = word_of(m, thrown, POINTEE);
            type = word_of(m, type, POINTEE);
        }
    }
    if (!find_base(m, thrown, type, &part))
        return false;
    exception->caught_as = part;
    return true;
}

void cxx_exception_destroy(Machine *m, const CxxException *exception) {
    Region *storage = region_at(m, exception->object);
    if (exception->destructor)
        machine_call_with(m, exception->destructor, &exception->object, 1);
    if (storage)
        region_end(m, storage, REGION_DEAD);
}

static void begin_throw(Machine *m, const Call *call, int variant) {
    (void)variant;
    Address object = call_argument(m, call, 0);
    vec_push(m->arena, &m->cxx_exceptions,
             ARENA_BOX(m->arena, CxxException, object, call_argument(m, call, 1),
                       call_argument(m, call, 2), .caught_as = object));
    unwind_throw(m, object);
}

static void find_object(Machine *m, const Call *call, int variant) {
    (void)variant;
    Address object = call_argument(m, call, 0);
    const CxxException *exception = cxx_exception_at(m, object);
    call_return(call, exception ? exception->caught_as : object);
}

const Builtin *cxx_exception_find(const char *name) {
    static const Builtin rows[] = {
        {"__cxa_throw", begin_throw, 0},
        {"__cxa_get_exception_ptr", find_object, 0},
    };
    return builtin_among(rows, COUNT(rows), name);
}
