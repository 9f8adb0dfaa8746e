#include "frontend/libclang/attribute_table.h"

#include <string.h>

#define FLAG(name) (UINT64_C(1) << ATTR_##name)

static const struct {
    enum CXCursorKind kind;
    AttributeMeaning meaning;
} by_kind[] = {
    {CXCursor_NSConsumed, {FLAG(NS_CONSUMED), ARGUMENT_NONE}},
    {CXCursor_NSConsumesSelf, {FLAG(NS_CONSUMES_SELF), ARGUMENT_NONE}},
    {CXCursor_NSReturnsRetained, {FLAG(NS_RETURNS_RETAINED), ARGUMENT_NONE}},
    {CXCursor_ObjCPreciseLifetime, {FLAG(PRECISE_LIFETIME), ARGUMENT_NONE}},
    {CXCursor_ObjCReturnsInnerPointer, {FLAG(RETURNS_INNER_POINTER), ARGUMENT_NONE}},
    {CXCursor_ObjCException, {FLAG(OBJC_EXCEPTION), ARGUMENT_NONE}},
    {CXCursor_ObjCRuntimeVisible, {FLAG(OBJC_RUNTIME_VISIBLE), ARGUMENT_NONE}},
    {CXCursor_ObjCNSObject, {FLAG(NSOBJECT), ARGUMENT_NONE}},
    {CXCursor_ConstAttr, {FLAG(CONST), ARGUMENT_NONE}},
    {CXCursor_PureAttr, {FLAG(PURE), ARGUMENT_NONE}},
    {CXCursor_PackedAttr, {FLAG(PACKED), ARGUMENT_NONE}},
    {CXCursor_DLLImport, {FLAG(DLLIMPORT), ARGUMENT_NONE}},
    {CXCursor_DLLExport, {FLAG(DLLEXPORT), ARGUMENT_NONE}},
    {CXCursor_NoDuplicateAttr, {FLAG(NODUPLICATE), ARGUMENT_NONE}},
    {CXCursor_ConvergentAttr, {FLAG(CONVERGENT), ARGUMENT_NONE}},
    {CXCursor_AlignedAttr, {0, ARGUMENT_ALIGNMENT}},
    {CXCursor_AsmLabelAttr, {0, ARGUMENT_ASM_LABEL}},
    {CXCursor_VisibilityAttr, {0, ARGUMENT_VISIBILITY}},
};

static const struct {
    const char *name;
    AttributeMeaning meaning;
} by_name[] = {
    {"_Noreturn", {FLAG(NORETURN), ARGUMENT_NONE}},
    {"alias", {0, ARGUMENT_ALIAS}},
    {"alloc_align", {0, ARGUMENT_ALLOC_ALIGN}},
    {"alloc_size", {FLAG(ALLOC_SIZE), ARGUMENT_ALLOC_SIZE}},
    {"always_inline", {FLAG(ALWAYS_INLINE), ARGUMENT_NONE}},
    {"availability", {0, ARGUMENT_AVAILABILITY}},
    {"blocks", {FLAG(BLOCKS), ARGUMENT_NONE}},
    {"cleanup", {0, ARGUMENT_CLEANUP}},
    {"cold", {FLAG(COLD), ARGUMENT_NONE}},
    {"common", {FLAG(COMMON), ARGUMENT_NONE}},
    {"constructor", {FLAG(CONSTRUCTOR), ARGUMENT_PRIORITY}},
    {"destructor", {FLAG(DESTRUCTOR), ARGUMENT_PRIORITY}},
    {"disable_tail_calls", {FLAG(DISABLE_TAIL_CALLS), ARGUMENT_NONE}},
    {"flatten", {FLAG(FLATTEN), ARGUMENT_NONE}},
    {"gnu_inline", {FLAG(GNU_INLINE), ARGUMENT_NONE}},
    {"hot", {FLAG(HOT), ARGUMENT_NONE}},
    {"leaf", {FLAG(LEAF), ARGUMENT_NONE}},
    {"malloc", {FLAG(MALLOC), ARGUMENT_NONE}},
    {"may_alias", {FLAG(MAY_ALIAS), ARGUMENT_NONE}},
    {"minsize", {FLAG(MINSIZE), ARGUMENT_NONE}},
    {"no_stack_protector", {FLAG(NO_STACK_PROTECTOR), ARGUMENT_NONE}},
    {"no_unique_address", {FLAG(NO_UNIQUE_ADDRESS), ARGUMENT_NONE}},
    {"nocommon", {FLAG(NOCOMMON), ARGUMENT_NONE}},
    {"noescape", {FLAG(NOESCAPE), ARGUMENT_NONE}},
    {"noinline", {FLAG(NOINLINE), ARGUMENT_NONE}},
    {"nomerge", {FLAG(NOMERGE), ARGUMENT_NONE}},
    {"nonnull", {FLAG(NONNULL), ARGUMENT_NONNULL}},
    {"noreturn", {FLAG(NORETURN), ARGUMENT_NONE}},
    {"not_tail_called", {FLAG(NOT_TAIL_CALLED), ARGUMENT_NONE}},
    {"nothrow", {FLAG(NOTHROW), ARGUMENT_NONE}},
    {"objc_class_stub", {FLAG(OBJC_CLASS_STUB), ARGUMENT_NONE}},
    {"objc_direct", {FLAG(OBJC_DIRECT), ARGUMENT_NONE}},
    {"objc_externally_retained", {FLAG(EXTERNALLY_RETAINED), ARGUMENT_NONE}},
    {"objc_method_family", {FLAG(METHOD_FAMILY), ARGUMENT_METHOD_FAMILY}},
    {"objc_non_runtime_protocol", {FLAG(OBJC_NON_RUNTIME_PROTOCOL), ARGUMENT_NONE}},
    {"objc_nonlazy_class", {FLAG(OBJC_NONLAZY_CLASS), ARGUMENT_NONE}},
    {"objc_runtime_name", {0, ARGUMENT_RUNTIME_NAME}},
    {"optimize", {FLAG(OPTNONE) | FLAG(NOINLINE), ARGUMENT_NONE}}, /* #pragma clang optimize off */
    {"optnone", {FLAG(OPTNONE), ARGUMENT_NONE}},
    {"overloadable", {FLAG(OVERLOADABLE), ARGUMENT_NONE}},
    {"retain", {FLAG(RETAIN), ARGUMENT_NONE}},
    {"returns_nonnull", {FLAG(RETURNS_NONNULL), ARGUMENT_NONE}},
    {"returns_twice", {FLAG(RETURNS_TWICE), ARGUMENT_NONE}},
    {"section", {0, ARGUMENT_SECTION}},
    {"speculative_load_hardening", {FLAG(SPECULATIVE_LOAD_HARDENING), ARGUMENT_NONE}},
    {"transparent_union", {FLAG(TRANSPARENT_UNION), ARGUMENT_NONE}},
    {"trivial_abi", {FLAG(TRIVIAL_ABI), ARGUMENT_NONE}},
    {"used", {FLAG(USED), ARGUMENT_NONE}},
    {"weak", {FLAG(WEAK), ARGUMENT_NONE}},
    {"weak_import", {FLAG(WEAK_IMPORT), ARGUMENT_NONE}},
};

/* Attributes that leave the IR alone, or whose effect is already in a type or a linkage. A final
 * `*` stands for any ending. */
static const char inert_names[] =
    "abi_tag acquire* analyzer_noreturn arc_cf_code_audited argument_with_type_tag artificial "
    "assert_* "
    "called_once capability cf_* constinit consumable deprecated diagnose_* enable_if enforce_tcb* "
    "enum_extensibility exclusive_* external_source_symbol flag_enum format* guarded_* ib* "
    "internal_linkage lifetimebound lock* maybe_unused mode no_instrument_function no_sanitize* "
    "no_speculative_load_hardening no_split_stack no_thread_safety_analysis nocf_check nodebug "
    "noderef nodiscard nonstring require_constant_initialization ns_error_domain "
    "objc_arc_weak_reference_unavailable "
    "objc_boxable objc_bridge* objc_designated_initializer objc_direct_members "
    "objc_independent_class objc_ownership objc_protocol_requires_explicit_implementation "
    "objc_requires_* objc_root_class objc_subclassing_restricted os_* ownership_* "
    "pointer_with_type_tag pt_guarded_* release_* requires_* sentinel shared_* swift_async* "
    "swift_attr swift_bridge* swift_error swift_name swift_newtype swift_objc_members "
    "swift_private swift_wrapper try_acquire_* type_tag_for_datatype unavailable uninitialized "
    "unlock_function unsafe_buffer_usage unused warn_unused* ";

static bool is_inert(const char *name) {
    for (const char *word = inert_names; *word; word = strchr(word, ' ') + 1) {
        size_t length = strcspn(word, "* ");
        if (strncmp(name, word, length) == 0 && (word[length] == '*' || !name[length]))
            return true;
    }
    return false;
}

bool attribute_meaning_by_kind(enum CXCursorKind kind, AttributeMeaning *meaning) {
    for (size_t i = 0; i < COUNT(by_kind); i++) {
        if (by_kind[i].kind == kind) {
            *meaning = by_kind[i].meaning;
            return true;
        }
    }
    /* The other kinds that libclang has are all inert. */
    *meaning = (AttributeMeaning){0};
    return kind != CXCursor_UnexposedAttr && kind != CXCursor_AnnotateAttr;
}

bool attribute_meaning_by_name(const char *name, AttributeMeaning *meaning) {
    for (size_t i = 0; i < COUNT(by_name); i++) {
        if (string_equal(by_name[i].name, name)) {
            *meaning = by_name[i].meaning;
            return true;
        }
    }
    *meaning = (AttributeMeaning){0};
    return is_inert(name);
}
