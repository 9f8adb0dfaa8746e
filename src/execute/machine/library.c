/* The functions of the C library whose effect on memory a program relies on, or that an optimiser
 * folds or brings in. They work on the machine's memory alone. The adversary plays all others. */
#include "execute/adversary/adversary.h"

#include <string.h>

static void copy(Machine *m, const Call *call, int variant) {
    (void)variant;
    uint64_t size = call_argument(m, call, 2);
    if (size)
        memory_move(m, call_argument(m, call, 0), call_argument(m, call, 1), size);
    if (call->list.result.size)
        call_return(call, call_argument(m, call, 0));
}

typedef enum { FILL_WITH_BYTE, FILL_WITH_ZERO, FILL_WITH_PATTERN } Filling;

static void fill(Machine *m, const Call *call, int filling) {
    enum { PATTERN_SIZE = 16 };
    uint64_t size = call_argument(m, call, filling == FILL_WITH_ZERO ? 1 : 2);
    Address start = size || call->list.result.size ? call_argument(m, call, 0) : 0;
    for (uint64_t at = 0; filling == FILL_WITH_PATTERN && at < size; at += PATTERN_SIZE)
        memory_move(m, start + at, call_argument(m, call, 1),
                    size - at < PATTERN_SIZE ? size - at : PATTERN_SIZE);
    if (size && filling != FILL_WITH_PATTERN)
        bytes_fill(memory_access(m, start, size, ACCESS_WRITE), size,
                   filling == FILL_WITH_ZERO ? (Byte){0} : *call->arguments[1]);
    call_return(call, start);
}

static void compare(Machine *m, const Call *call, int stops_at_zero) {
    Address left = call_argument(m, call, 0), right = call_argument(m, call, 1);
    uint64_t limit = call->list.count > 2 ? call_argument(m, call, 2) : UINT64_MAX;
    int order = 0;
    for (uint64_t i = 0; i < limit && !order; i++) {
        machine_spend(m, 1);
        uint64_t a = memory_read(m, left + i, 1), b = memory_read(m, right + i, 1);
        order = (a > b) - (a < b);
        if (stops_at_zero && !a)
            break;
    }
    call_return(call, (uint64_t)order);
}

typedef enum { LENGTH, COPY, COPY_TO_END, APPEND, FIND_FIRST, FIND_LAST } StringOperation;

static void use_string(Machine *m, const Call *call, int operation) {
    Address start = call_argument(m, call, 0);
    Address second = operation == LENGTH ? 0 : call_argument(m, call, 1);
    bool overwrites = operation == COPY || operation == COPY_TO_END;
    const char *string = overwrites ? "" : memory_read_string(m, start);
    if (operation == LENGTH) {
        call_return(call, strlen(string));
    } else if (operation >= FIND_FIRST) {
        const char *found = (operation == FIND_FIRST ? strchr : strrchr)(string, (char)second);
        call_return(call, found ? start + (found - string) : 0);
    } else {
        size_t length = strlen(memory_read_string(m, second));
        memory_move(m, start + strlen(string), second, length + 1);
        call_return(call, operation == COPY_TO_END ? start + length : start);
    }
}

static void find_byte(Machine *m, const Call *call, int variant) {
    (void)variant;
    Address next = call_argument(m, call, 0), end = next + call_argument(m, call, 2);
    for (; next != end && memory_read(m, next, 1) != (uint8_t)call_argument(m, call, 1); next++)
        machine_spend(m, 1);
    call_return(call, next == end ? 0 : next);
}

static void absolute(Machine *m, const Call *call, int variant) {
    (void)variant;
    int64_t value = sign_extended(call_argument(m, call, 0), call->list.result.lane_bits);
    call_return(call, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* An optimiser drops the last stores to what is freed. */
static void free_outside(Region *region) {
    region->is_dirty = false;
    region->is_freed = true;
}

static void free_memory(Machine *m, const Call *call, int variant) {
    (void)variant;
    Region *region = region_at(m, call_argument(m, call, 0));
    if (region && region->is_outside)
        free_outside(region);
    if (region && region->kind == REGION_HEAP) {
        region_check_alive(m, region, "freed");
        region_end(m, region, REGION_DEAD);
    }
}

/* What the adversary's object owns is made up now at the latest, so that it can leak. */
static void delete_memory(Machine *m, const Call *call, int variant) {
    Address address = call_argument(m, call, 0);
    Region *region = region_at(m, address);
    if (!region || !region->is_storage || address != region->address) {
        free_memory(m, call, variant);
        return;
    }
    if (region->type && !region->is_range)
        memory_access(m, address, region->type->size, ACCESS_READ);
    free_outside(region);
    region_end(m, region, REGION_DEAD);
}

typedef enum { ALLOCATE, ALLOCATE_ZEROS, REALLOCATE, NEW } Allocation;

static void allocate(Machine *m, const Call *call, int allocation) {
    uint64_t size = call_argument(m, call, allocation == REALLOCATE);
    if (allocation == ALLOCATE_ZEROS &&
        __builtin_mul_overflow(size, call_argument(m, call, 1), &size))
        size = UINT64_MAX;
    Region *region = region_new(m, REGION_HEAP, size);
    machine_note(m, region, "it is allocated", 0);
    region->is_from_new = allocation == NEW;
    m->outcome.is_unchecked |= allocation == NEW;
    const Region *old = allocation == REALLOCATE ? region_at(m, call_argument(m, call, 0)) : NULL;
    if (old) {
        memory_move(m, region->address, old->address, old->size < size ? old->size : size);
        free_memory(m, call, 0);
    }
    if (allocation == ALLOCATE_ZEROS && size)
        memory_write(m, region->address, size, 0);
    call_return(call, region->address);
}

/* Its inline wrapper assumes what the predicate holds afterwards. */
static void dispatch_once(Machine *m, const Call *call, int takes_function) {
    Address predicate = call_argument(m, call, 0), second = call_argument(m, call, 1);
    if (sign_extended(memory_read(m, predicate, m->pointer_size), m->pointer_size * 8) == -1)
        return;
    Address code = takes_function ? call_argument(m, call, 2)
                                  : memory_read_pointer(m, second + m->pointer_size + 8);
    machine_call_with(m, code, &second, 1);
    memory_write(m, predicate, m->pointer_size, UINT64_MAX);
}

static void stop(Machine *m, const Call *call, int variant) {
    (void)call, (void)variant;
    observe_event(m, key_of_text("abort"), "aborts");
    machine_end(m, END_CUT_SHORT, NULL);
}

const Builtin *library_find(const char *name) {
    static const Builtin rows[] = {
        {"llvm.memcpy*", copy, 0},
        {"llvm.memmove*", copy, 0},
        {"memcpy", copy, 0},
        {"memmove", copy, 0},
        {"__tsan_memcpy", copy, 0},
        {"__tsan_memmove", copy, 0},
        {"__tsan_memset", fill, FILL_WITH_BYTE},
        {"__memcpy_chk", copy, 0},
        {"__memmove_chk", copy, 0},
        {"objc_copyStruct", copy, 0},
        {"objc_getPropertyStruct", copy, 0},
        {"objc_setPropertyStruct", copy, 0},
        {"llvm.memset*", fill, FILL_WITH_BYTE},
        {"memset", fill, FILL_WITH_BYTE},
        {"__memset_chk", fill, FILL_WITH_BYTE},
        {"bzero", fill, FILL_WITH_ZERO},
        {"memset_pattern16", fill, FILL_WITH_PATTERN},
        {"memcmp", compare, false},
        {"bcmp", compare, false},
        {"strcmp", compare, true},
        {"strncmp", compare, true},
        {"strlen", use_string, LENGTH},
        {"strcpy", use_string, COPY},
        {"__strcpy_chk", use_string, COPY},
        {"stpcpy", use_string, COPY_TO_END},
        {"strcat", use_string, APPEND},
        {"strchr", use_string, FIND_FIRST},
        {"strrchr", use_string, FIND_LAST},
        {"memchr", find_byte, 0},
        {"abs", absolute, 0},
        {"labs", absolute, 0},
        {"llabs", absolute, 0},
        {"malloc", allocate, ALLOCATE},
        {"_Znw*", allocate, NEW},
        {"_Zna*", allocate, NEW},
        {"__cxa_allocate_exception", allocate, ALLOCATE},
        {"__cxa_free_exception", free_memory, 0},
        {"calloc", allocate, ALLOCATE_ZEROS},
        {"realloc", allocate, REALLOCATE},
        {"free", free_memory, 0},
        {"_Zdl*", delete_memory, 0},
        {"_Zda*", free_memory, 0},
        {"dispatch_once", dispatch_once, false},
        {"dispatch_once_f", dispatch_once, true},
        {"llvm.trap", stop, 0},
        {"llvm.debugtrap", stop, 0},
        {"llvm.ubsantrap", stop, 0},
        {"abort", stop, 0},
        {"objc_terminate", stop, 0},
        {"_ZSt9terminatev", stop, 0},
        {"__std_terminate", stop, 0},
    };
    return builtin_among(rows, COUNT(rows), name);
}
