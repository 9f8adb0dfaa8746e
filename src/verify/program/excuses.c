#include "verify/program/excuses.h"

#include <string.h>

static uint8_t least(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

static uint8_t greatest(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

uint8_t cast_count_add(unsigned a, unsigned b) {
    return a + b < UNLIMITED ? a + b : UNLIMITED;
}

static CastCount count_of_either(CastCount a, CastCount b) {
    return (CastCount){least(a.required, b.required), least(a.certain, b.certain),
                       greatest(a.possible, b.possible)};
}

static uint8_t certainty_of_either(uint8_t a, uint8_t b) {
    return a == b ? a : POSSIBLY;
}

Excuses excuses_of_either(Excuses a, Excuses b) {
    return (Excuses){
        count_of_either(a.retains, b.retains), count_of_either(a.transfers, b.transfers),
        certainty_of_either(a.bridged, b.bridged), certainty_of_either(a.unretained, b.unretained),
        a.has_only_counting_casts && b.has_only_counting_casts};
}

static CastCount count_of_both(CastCount a, CastCount b) {
    return (CastCount){0, cast_count_add(a.certain, b.certain),
                       cast_count_add(a.possible, b.possible)};
}

Excuses excuses_of_both(Excuses a, Excuses b) {
    return (Excuses){count_of_both(a.retains, b.retains), count_of_both(a.transfers, b.transfers),
                     greatest(a.bridged, b.bridged), greatest(a.unretained, b.unretained), false};
}

static CastCount count_in_common(CastCount a, CastCount b) {
    return (CastCount){least(a.required, b.required), least(a.certain, b.certain),
                       least(a.possible, b.possible)};
}

Excuses excuses_in_common(Excuses a, Excuses b) {
    return (Excuses){count_in_common(a.retains, b.retains),
                     count_in_common(a.transfers, b.transfers), least(a.bridged, b.bridged),
                     least(a.unretained, b.unretained),
                     a.has_only_counting_casts && b.has_only_counting_casts};
}

Excuses excuses_without_requirements(Excuses excuses) {
    excuses.retains.required = excuses.transfers.required = 0;
    excuses.has_only_counting_casts = false;
    return excuses;
}

bool excuses_equal(Excuses a, Excuses b) {
    return !memcmp(&a, &b, sizeof a);
}
