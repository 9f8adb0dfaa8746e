/* Editions: whose output we reproduce. There is one lowering; each way in which editions
 * differ is a field here, read at one place. A zeroed field means "as clang 22 does". */
#ifndef OPTIONS_EDITION_H
#define OPTIONS_EDITION_H

#include <stdbool.h>
#include <stddef.h>

/* What edition spec corrects in clang 22. docs/faults.md shows each fault, in this order. */
#define EDITION_CORRECTIONS(ROW)                                                                   \
    ROW(scopes_loop_conditions)                                                                    \
    ROW(assigns_byref_structs)                                                                     \
    ROW(initializes_self_capturing_aggregates)                                                     \
    ROW(clears_self_reading_structs)                                                               \
    ROW(sees_uses_in_operands)                                                                     \
    ROW(guards_own_initializer)                                                                    \
    ROW(disposes_byref_last)                                                                       \
    ROW(owns_byref_elements)                                                                       \
    ROW(initializes_element_first)                                                                 \
    ROW(keeps_element_temporaries)                                                                 \
    ROW(initializes_scalar_literals)                                                               \
    ROW(infers_strong_literals)                                                                    \
    ROW(registers_weak_arrays)                                                                     \
    ROW(clears_bypassed_temporaries)                                                               \
    ROW(stores_discarded_choice)                                                                   \
    ROW(destroys_either_choice)                                                                    \
    ROW(scopes_helper_loops)                                                                       \
    ROW(flattens_struct_vlas)                                                                      \
    ROW(zeroes_discarded_results)                                                                  \
    ROW(hands_over_before_nil_test)                                                                \
    ROW(refuses_atomic_owners)                                                                     \
    ROW(releases_overridden_result)                                                                \
    ROW(guards_pending_objects)                                                                    \
    ROW(guards_assigned_structs)                                                                   \
    ROW(guards_literals_in_lists)                                                                  \
    ROW(guards_statement_values)                                                                   \
    ROW(keeps_objects_past_cleanups)                                                               \
    ROW(keeps_literals_past_cleanups)                                                              \
    ROW(keeps_values_past_gotos)                                                                   \
    ROW(resumes_after_spent_cleanups)                                                              \
    ROW(refuses_skipped_initializers)                                                              \
    ROW(sees_breaks_in_operands)                                                                   \
    ROW(retains_for_owning_getters)                                                                \
    ROW(bundles_sync_enter)                                                                        \
    ROW(spares_funclets_the_arc_passes)                                                            \
    ROW(returns_weak_structs_in_memory)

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
    bool retains_after_nil_test;  /* a send's result is not reclaimed before the paths merge */
    bool binds_operands_in_order; /* of dot syntax and subscripts, even those used once */
    bool keeps_unreached_return;
    bool loads_constant_objects; /* a const's object, when it is retained */
    bool folds_less;             /* see Folding.is_limited */
    bool names_thread_locals_directly;
    bool locates_byref_only_to_initialize;
    bool abandons_partial_objects; /* only unwinding destroys what a list has initialised so far */
    bool scopes_c89_loops;         /* what a for loop declares ends with it */
    bool knows_only_literal_zeros; /* one that is converted does not count towards a memset */
    bool erases_unused_field_addresses;
    bool abandons_compound_literals; /* they are not destroyed */
    bool makes_integers_complex;     /* an operand gets an imaginary zero, unlike a real one */
    bool retains_returned_self;
    bool retains_members_late;         /* a temporary's, as a statement expression's value */
    bool aligns_fields_by_declaration; /* also in memory that has another type */
    bool copies_returned_variables;    /* none lives in the result's memory */
    bool scopes_each_owner; /* the temporaries of a list's item end once its object is stored */
    bool leaves_temporaries_to_calls; /* a struct result's memory comes after the arguments */
    bool keeps_unused_scratch;        /* that of a cleanup which was never emitted */
    bool ignores_external_retention;  /* the attribute objc_externally_retained */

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
    bool leaves_variadic_blocks;      /* such an argument is not copied to the heap */
    bool class_self_gets_helpers;     /* capturing it under ARC makes them, though empty */

    /* Older ways, in messages, methods and metadata. */
    bool assembler_local_metadata; /* metadata is private, and its names begin with "\01l" */
    bool loads_selector_first;     /* before the receiver is converted or tested for nil */
    bool sends_every_message;      /* no objc_alloc, objc_retain and their kin */
    bool loads_every_ivar_offset;
    bool accessors_stay_in_protocols; /* one that a protocol declares belongs to no class */
    bool lists_accessors_last;        /* after .cxx_destruct */
    bool keeps_empty_categories;
    bool old_image_info;
    bool old_property_strings; /* in __cstring, and silent about @optional */
    bool no_inert_strings;
    bool lacks_recent_objc; /* direct methods, class properties, class stubs, @available */
    bool gets_copies_through_runtime;      /* also those of nonatomic properties */
    bool lists_inherited_properties_first; /* among a protocol's */
    bool erases_ivar_type_arguments; /* an ivar is addressed at the type it is declared with */
    bool synthesizes_where_needed;   /* at the first declaration that lacks an accessor */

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
    bool no_inline_replacements;    /* a library function's inline body has no NAME.inline */

#define DECLARE_FIELD(name) bool name;
    EDITION_CORRECTIONS(DECLARE_FIELD)
#undef DECLARE_FIELD
} Edition;

const Edition *edition_default(void);
/* NULL when there is no such edition. */
const Edition *edition_find(const char *name);
/* Edition 22 with one correction, after which it is named. NULL past the last. */
const Edition *edition_with_correction(size_t index);

#endif
