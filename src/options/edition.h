/* Editions: whose output we reproduce. There is one lowering; each way in which editions
 * differ is a field here, read at one place. A zeroed field means "as clang 22 does". */
#ifndef OPTIONS_EDITION_H
#define OPTIONS_EDITION_H

#include <stdbool.h>

typedef struct Edition {
    const char *name;
    bool typed_pointers; /* printed by the typed-pointer writer; x86_64, Apple's runtime, -O0 */

    /* Older ways, in statements and expressions. */
    bool arc_calls_runtime;        /* @objc_release, not @llvm.objc.release */
    bool initializes_weak_by_load; /* load, initWeak and release, not copyWeak */
    bool for_in_omits_wrap_flags;
    bool negates_by_subtraction;
    bool old_bool_names; /* frombool and tobool, not storedv and loadedv */
    bool omits_vla_bound_variables;
    bool omits_control_slot_alignment; /* of the exception and cleanup destination slots */
    bool decays_arrays_with_i32;
    bool steps_through_array_initializers; /* each element's address comes from the last one's */
    bool leaves_padding_uninitialized;
    bool reclaims_without_notail;
    bool binds_operands_in_order; /* of dot syntax and subscripts, even those used once */
    bool keeps_unreached_return;
    bool loads_constant_objects; /* a const's member, or its object when retained */
    bool names_thread_locals_directly;
    bool locates_byref_only_to_initialize;
    bool abandons_partial_objects; /* only unwinding destroys what a list has initialised so far */

    /* Older ways, in blocks. */
    bool blocks_always_escape;   /* no noescape blocks; every __block variable has a byref struct */
    bool private_block_helpers;  /* each block has its own descriptor and helpers */
    bool early_capture_cleanups; /* a literal's storage and cleanups precede its full expression */
    bool no_inert_blocks;        /* global literals lack "objc_arc_inert" */
    bool lacks_owning_structs;   /* a struct cannot have strong or weak fields */
    bool bare_block_entry_points;     /* _Block_object_assign and its kin have no attributes */
    bool blocks_sort_as_objects;      /* among a literal's fields */
    bool volatile_byrefs_are_plain;   /* they have no room for helpers */
    bool retains_unretained_captures; /* __unsafe_unretained means nothing without ARC */
    bool class_self_gets_helpers;     /* capturing it under ARC makes them, though empty */

    /* Older ways, in messages, methods and metadata. */
    bool assembler_local_metadata; /* metadata is private, and its names begin with "\01l" */
    bool loads_selector_first;     /* before the receiver is converted or tested for nil */
    bool sends_every_message;      /* no objc_alloc, objc_retain and their kin */
    bool loads_every_ivar_offset;
    bool lists_accessors_last; /* after .cxx_destruct */
    bool keeps_empty_categories;
    bool old_image_info;
    bool old_property_strings; /* in __cstring, and silent about @optional */
    bool no_inert_strings;
    bool lacks_recent_objc; /* direct methods, class properties, class stubs, @available */
    bool gets_copies_through_runtime;      /* also those of nonatomic properties */
    bool lists_inherited_properties_first; /* among a protocol's */

    /* Older ways, in types, calls, attributes and data. */
    bool spells_out_default_attributes; /* "unsafe-fp-math"="false" and its kin */
    bool few_module_flags;              /* none for unwind tables, the frame pointer or the SDK */
    bool old_memory_attributes;    /* readonly and readnone; no willreturn, writable or dead_on_* */
    bool splits_bit_fields_by_run; /* one storage unit for each unbroken run of bit-fields */
    bool undefined_constant_padding; /* and left out where alignment implies it */
    bool flat_constant_arrays;       /* trailing zeros are not grouped */
    bool old_local_constants; /* no __const prefix, no memset of a pattern, unaligned stores */
    bool tentatives_are_common;
    bool weak_constants_are_odr;
    bool drops_unused_object_statics;
    bool old_builtins;                /* fewer of them, and of the atomic and vector operations */
    bool keeps_empty_fields;          /* an empty struct is a member of the IR struct */
    bool splits_wide_integers;        /* __int128 travels as two i64 */
    bool aligns_pointers_as_integers; /* va_arg uses ptrtoint, not llvm.ptrmask */
    bool fetches_varargs_by_slot; /* va_arg reads whole register slots, even for an empty struct */
    bool pads_beyond_words;       /* tail padding is explicit unless 8-byte alignment supplies it */
    bool coerces_odd_integers_in_memory; /* an i24 or i48 argument is stored through a temporary */
    bool types_floats_by_padding;   /* an SSE eightbyte is a float only if the rest is padding */
    bool knows_less_of_the_library; /* fewer functions are nounwind or have allocsize */

    /* Corrections of clang 22's faults. docs/faults.md shows each, in this order. */
    bool scopes_loop_conditions;
    bool assigns_byref_structs;
    bool initializes_self_capturing_aggregates;
    bool clears_self_reading_structs;
    bool sees_uses_in_operands;
    bool guards_own_initializer;
    bool disposes_byref_last;
    bool owns_byref_elements;
    bool initializes_element_first;
    bool keeps_element_temporaries;
    bool initializes_scalar_literals;
    bool infers_strong_literals;
    bool registers_weak_arrays;
    bool clears_bypassed_temporaries;
    bool stores_discarded_choice;
    bool destroys_either_choice;
    bool scopes_helper_loops;
    bool zeroes_discarded_results;
    bool hands_over_before_nil_test;
    bool refuses_atomic_owners;
    bool releases_overridden_result;
    bool guards_pending_objects;
    bool guards_assigned_structs;
    bool guards_literals_in_lists;
    bool guards_statement_values;
    bool keeps_objects_past_cleanups;
    bool keeps_literals_past_cleanups;
    bool retains_for_owning_getters;
    bool bundles_sync_enter;
    bool returns_weak_structs_in_memory;
} Edition;

const Edition *edition_default(void);
/* NULL when there is no such edition. */
const Edition *edition_find(const char *name);

#endif
