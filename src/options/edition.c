#include "options/edition.h"

#include "support/text.h"

#define SET_FIELD(field) .field = true,
#define EDITION_WITH(field) {.name = #field, .field = true},

static const Edition editions[] = {
    {.name = "22"},
    {
        .name = "3.7",
        .typed_pointers = true,
        .arc_calls_runtime = true,
        .initializes_weak_by_load = true,
        .for_in_omits_wrap_flags = true,
        .negates_by_subtraction = true,
        .old_bool_names = true,
        .omits_vla_bound_variables = true,
        .omits_control_slot_alignment = true,
        .decays_arrays_with_i32 = true,
        .steps_through_array_initializers = true,
        .leaves_padding_uninitialized = true,
        .reclaims_without_notail = true,
        .retains_after_nil_test = true,
        .binds_operands_in_order = true,
        .keeps_unreached_return = true,
        .loads_constant_objects = true,
        .names_thread_locals_directly = true,
        .locates_byref_only_to_initialize = true,
        .abandons_partial_objects = true,
        .scopes_c89_loops = true,
        .blocks_always_escape = true,
        .private_block_helpers = true,
        .early_capture_cleanups = true,
        .no_inert_blocks = true,
        .lacks_owning_structs = true,
        .spells_out_default_attributes = true,
        .few_module_flags = true,
        .old_memory_attributes = true,
        .splits_bit_fields_by_run = true,
        .undefined_constant_padding = true,
        .flat_constant_arrays = true,
        .old_local_constants = true,
        .tentatives_are_common = true,
        .weak_constants_are_odr = true,
        .drops_unused_object_statics = true,
        .old_builtins = true,
        .keeps_empty_fields = true,
        .splits_wide_integers = true,
        .aligns_pointers_as_integers = true,
        .bare_block_entry_points = true,
        .fetches_varargs_by_slot = true,
        .pads_beyond_words = true,
        .assembler_local_metadata = true,
        .loads_selector_first = true,
        .sends_every_message = true,
        .loads_every_ivar_offset = true,
        .accessors_stay_in_protocols = true,
        .lists_accessors_last = true,
        .keeps_empty_categories = true,
        .old_image_info = true,
        .old_property_strings = true,
        .no_inert_strings = true,
        .lacks_recent_objc = true,
        .blocks_sort_as_objects = true,
        .coerces_odd_integers_in_memory = true,
        .types_floats_by_padding = true,
        .knows_less_of_the_library = true,
        .gets_copies_through_runtime = true,
        .lists_inherited_properties_first = true,
        .volatile_byrefs_are_plain = true,
        .retains_unretained_captures = true,
        .class_self_gets_helpers = true,
        .folds_less = true,
        .knows_only_literal_zeros = true,
        .erases_unused_field_addresses = true,
        .abandons_compound_literals = true,
        .makes_integers_complex = true,
        .retains_returned_self = true,
        .retains_members_late = true,
        .aligns_fields_by_declaration = true,
        .copies_returned_variables = true,
        .scopes_each_owner = true,
        .leaves_temporaries_to_calls = true,
        .keeps_unused_scratch = true,
        .ignores_external_retention = true,
        .leaves_variadic_blocks = true,
        .erases_ivar_type_arguments = true,
        .synthesizes_where_needed = true,
        .no_inline_replacements = true,
    },
    {.name = "spec", EDITION_CORRECTIONS(SET_FIELD)},
};

static const Edition singly_corrected[] = {EDITION_CORRECTIONS(EDITION_WITH)};

const Edition *edition_default(void) {
    return &editions[0];
}

const Edition *edition_find(const char *name) {
    for (size_t i = 0; i < COUNT(editions); i++)
        if (string_equal(editions[i].name, name))
            return &editions[i];
    return NULL;
}

const Edition *edition_with_correction(size_t index) {
    return index < COUNT(singly_corrected) ? &singly_corrected[index] : NULL;
}
