#include "lower/block/helpers.h"

#include "lower/access.h"
#include "lower/arc.h"
#include "lower/block.h"
#include "lower/block/runtime.h"
#include "lower/c_struct.h"
#include "lower/cxx.h"
#include "lower/helper.h"
#include "lower/types/mangle.h"
#include "lower/unwind.h"

#include <string.h>

static const struct {
    char copy_letter, dispose_letter;
    unsigned runtime_flags;
} managed_kinds[CAPTURE_KIND_COUNT] = {
    [CAPTURE_BYREF] = {'r', 'r', BLOCK_FIELD_IS_BYREF},
    [CAPTURE_STRONG] = {'s', 's', 0},
    [CAPTURE_STRONG_BLOCK] = {'b', 's', BLOCK_FIELD_IS_BLOCK},
    [CAPTURE_WEAK] = {'w', 'w', 0},
    [CAPTURE_STRUCT] = {'n', 'n', 0},
    [CAPTURE_OBJECT] = {'o', 'o', BLOCK_FIELD_IS_OBJECT},
    [CAPTURE_BLOCK] = {'b', 'b', BLOCK_FIELD_IS_BLOCK},
};

unsigned capture_runtime_flags(CaptureKind kind) {
    return managed_kinds[kind].runtime_flags;
}

/* --- Names --- */

/* A class is spelled by its name, in those roles in which it has something to do. */
static void spell_class(ModuleLowering *ml, const VarDecl *variable, HelperRoles roles, Text *out) {
    if (!(roles & HELPER_COPY && variable->copy) &&
        !(roles & HELPER_DISPOSE && type_is_nontrivial(variable->type)))
        return;
    const Type *declared = variable->original_type; /* which a lambda may have copied from */
    Qualifiers qualifiers = (declared->reference ? declared->pointee : declared)->qualifiers;
    const char *name =
        arena_printf(ml->arena, "_ZTS%s%s%s%s",
                     !declared->reference                      ? ""
                     : declared->reference == REFERENCE_LVALUE ? "R"
                                                               : "O",
                     qualifiers.is_volatile ? "V" : "", qualifiers.is_const ? "K" : "",
                     mangle_record(ml, variable->type->record) + strlen("_ZTS"));
    text_printf(out, "c%zu%s", strlen(name), name);
}

/* Whether moving the __block variable to the heap calls a constructor that may throw. */
static bool move_may_throw(const BlockCapture *capture) {
    const Expr *copy = capture->kind == CAPTURE_BYREF ? capture->variable->copy : NULL;
    return copy && copy->kind == EXPR_CONSTRUCT && !copy->construct.constructor->is_noexcept;
}

static void spell_capture(ModuleLowering *ml, const BlockLayout *layout, const BlockCapture *field,
                          HelperRoles roles, Text *out) {
    char copy = managed_kinds[field->kind].copy_letter;
    char dispose = managed_kinds[field->kind].dispose_letter;
    text_printf(out, "%llu", (unsigned long long)field->offset);
    if (field->kind == CAPTURE_CLASS) {
        spell_class(ml, field->variable, roles, out);
        return;
    }
    if (roles & HELPER_COPY)
        text_append_char(out, copy);
    if (roles == HELPER_DISPOSE || (roles & HELPER_DISPOSE && dispose != copy))
        text_append_char(out, dispose);
    if (roles & HELPER_COPY && move_may_throw(field))
        text_append_char(out, 'c');
    if (roles & HELPER_DISPOSE && field->kind == CAPTURE_BYREF &&
        cxx_destructor_may_throw(ml, field->variable->type))
        text_append_char(out, 'd');
    if (field->kind != CAPTURE_STRUCT)
        return;

    const Type *type = field->variable->type;
    unsigned alignment = ir_alignment_at(layout->alignment, field->offset);
    const char *shape = roles & HELPER_COPY ? struct_spell_copy(ml, type, alignment)
                                            : struct_spell_destruction(ml, type, alignment);
    text_printf(out, "%zu_%s", strlen(shape), shape);
}

void block_spell_helpers(ModuleLowering *ml, const BlockLayout *layout, HelperRoles roles,
                         Text *out) {
    text_printf(out, "%s%s%u_", ml->options->exceptions ? "e" : "",
                ml->options->arc_exceptions ? "a" : "", layout->alignment);
    for (size_t i = 0; i < layout->fields.count; i++)
        if (capture_is_managed(layout->fields.items[i]))
            spell_capture(ml, layout, layout->fields.items[i], roles, out);
}

/* --- One capture --- */

/* Clang goes by the type of the variable, and not by that of a lambda's copy of what it names. */
static bool is_overlooked(const Lowering *lw, const BlockCapture *capture) {
    return capture->variable->original_type->reference && capture->kind != CAPTURE_OBJECT &&
           capture->kind != CAPTURE_BLOCK && !lw->edition->fixes.disposes_copied_referents;
}

/* The runtime has already copied the bits, so a strong field lacks only its retain. */
static void copy_strong(Lowering *lw, const BlockCapture *capture, Address to, IrValue object,
                        Reason reason) {
    if (!is_optimizing(lw->module)) {
        ir_store(lw->b, ir_const_null(object.type), to);
        arc_call_store_strong(lw, to, object, reason);
        return;
    }
    arc_retain_object(lw, object, reason);
    if (!lw->options->exceptions || !lw->options->arc_exceptions || is_overlooked(lw, capture))
        LLVMInstructionEraseFromParent(to.pointer.ref);
}

static void copy_capture(Lowering *lw, const BlockCapture *capture, Address to, Address from) {
    const Type *type = capture->variable->type;
    Reason reason = BECAUSE_OF(capture->variable->name, SPEC_BLOCKS,
                               "a capture when the block moves to the heap");
    if (capture->kind == CAPTURE_WEAK) {
        arc_copy_weak(lw, to, from, reason);
    } else if (capture->kind == CAPTURE_CLASS) {
        if (capture->variable->copy)
            cxx_copy_variable(lw, capture->variable, to, from);
    } else if (capture->kind == CAPTURE_STRUCT) {
        struct_transfer(lw, STRUCT_COPY_CONSTRUCT, lvalue_at(lw, to, type),
                        lvalue_at(lw, from, type));
    } else {
        IrValue value = ir_load(lw->b, from, "blockcopy.src");
        if (capture->kind == CAPTURE_STRONG)
            copy_strong(lw, capture, to, value, reason);
        else
            block_object_assign(lw, to, value, capture_runtime_flags(capture->kind),
                                move_may_throw(capture), reason);
    }
}

void capture_dispose(Lowering *lw, CaptureKind kind, Address field, const VarDecl *variable,
                     unsigned extra_flags) {
    Reason reason =
        BECAUSE_OF(variable->name, SPEC_BLOCKS, "a capture when its copy on the heap is freed");
    switch (kind) {
    case CAPTURE_STRONG:
    case CAPTURE_STRONG_BLOCK: arc_destroy_strong(lw, field, LIFETIME_IMPRECISE, reason); break;
    case CAPTURE_WEAK: arc_destroy_weak(lw, field, reason); break;
    case CAPTURE_CLASS:
        if (type_is_nontrivial(variable->type))
            cxx_destroy(lw, field, variable->type, reason);
        break;
    case CAPTURE_STRUCT: struct_destroy(lw, lvalue_at(lw, field, variable->type)); break;
    default:
        if (extra_flags & BLOCK_BYREF_CALLER)
            field = ir_address_as(lw->b, field, lw->ir->ptr);
        block_object_dispose(
            lw, ir_load(lw->b, field, ""), capture_runtime_flags(kind) | extra_flags,
            kind == CAPTURE_BYREF && cxx_destructor_may_throw(lw->module, variable->type), reason);
    }
}

/* --- The functions --- */

static Address literal_argument(const Helper *helper, size_t index, const BlockLayout *layout,
                                const char *name) {
    Lowering *lw = helper->lw;
    IrValue pointer = helper_argument(helper, index);
    pointer = ir_bitcast(lw->b, pointer, ir_pointer_to(lw->ir, layout->type), name);
    return (Address){pointer, layout->type, layout->alignment};
}

typedef VEC(const BlockCapture *) CaptureVec;

/* In the order in which the copy helper takes them. */
static CaptureVec managed_captures(const Lowering *lw, const BlockLayout *layout) {
    bool by_first_use = lw->edition->copies_captures_by_first_use;
    size_t count = by_first_use ? layout->captures.count : layout->fields.count;
    CaptureVec managed = {0};
    for (size_t i = 0; i < count; i++) {
        const BlockCapture *capture =
            by_first_use ? &layout->captures.items[i] : layout->fields.items[i];
        if (capture_is_managed(capture))
            vec_push(lw->arena, &managed, capture);
    }
    return managed;
}

static void run_disposal(Lowering *lw, const Cleanup *cleanup) {
    const BlockCapture *capture = cleanup->data;
    capture_dispose(lw, capture->kind, cleanup->address, capture->variable, 0);
}

/* What the runtime has copied, it takes back. That is never the last reference, so it cannot throw.
 */
static void undo_copy(Lowering *lw, const Cleanup *cleanup) {
    const BlockCapture *capture = cleanup->data;
    if (capture->kind != CAPTURE_STRONG_BLOCK && capture->kind != CAPTURE_BYREF) {
        run_disposal(lw, cleanup);
        return;
    }
    CaptureKind kind = capture->kind == CAPTURE_BYREF ? CAPTURE_BYREF : CAPTURE_BLOCK;
    block_object_dispose(lw, ir_load(lw->b, cleanup->address, ""), capture_runtime_flags(kind),
                         false,
                         BECAUSE_OF(capture->variable->name, SPEC_BLOCKS,
                                    "a capture when copying its block throws"));
}

/* Only the constructors and destructors of C++ can throw in a helper. */
static bool is_disposed_on_unwind(const Lowering *lw, const BlockCapture *capture) {
    const Type *type = capture->variable->type;
    if (!is_lowering_cxx(lw->module) || !lw->options->exceptions)
        return false;
    if (capture->kind == CAPTURE_CLASS)
        return type_is_nontrivial(type);
    return capture->kind != CAPTURE_STRONG || lw->options->arc_exceptions;
}

static void emit_copy(const Helper *helper, const BlockLayout *layout) {
    Lowering *lw = helper->lw;
    Address source = literal_argument(helper, 1, layout, "block.source");
    Address target = literal_argument(helper, 0, layout, "block.dest");
    CaptureVec managed = managed_captures(lw, layout);
    for (size_t i = 0; i < managed.count; i++) {
        const BlockCapture *capture = managed.items[i];
        Address from = ir_field(lw->b, source, capture->index, "");
        Address to = ir_field(lw->b, target, capture->index, "");
        copy_capture(lw, capture, to, from);
        if (is_disposed_on_unwind(lw, capture) && !is_overlooked(lw, capture) &&
            (capture->kind != CAPTURE_CLASS || capture->variable->copy))
            cleanup_push(
                lw,
                (Cleanup){.emit = undo_copy, .paths = ON_UNWIND, .address = to, .data = capture});
    }
}

static void emit_dispose(const Helper *helper, const BlockLayout *layout) {
    Lowering *lw = helper->lw;
    Address literal = literal_argument(helper, 0, layout, "block");
    CaptureVec managed = managed_captures(lw, layout);
    for (size_t i = 0; i < managed.count; i++) {
        bool unwinds =
            is_disposed_on_unwind(lw, managed.items[i]) &&
            (managed.items[i]->kind != CAPTURE_STRONG_BLOCK || lw->options->arc_exceptions);
        Cleanup disposal = {.emit = run_disposal,
                            .paths = unwinds ? ON_EXIT_OR_UNWIND : ON_EXIT,
                            .address = ir_field(lw->b, literal, managed.items[i]->index, ""),
                            .data = managed.items[i]};
        if (lw->edition->private_block_helpers)
            run_disposal(lw, &disposal);
        else if (!is_overlooked(lw, managed.items[i]))
            cleanup_push(lw, disposal);
    }
}

static const struct {
    const char *prefix;
    size_t parameter_count;
    void (*emit)(const Helper *helper, const BlockLayout *layout);
} helper_roles[] = {
    [HELPER_COPY] = {"__copy_helper_block_", 2, emit_copy},
    [HELPER_DISPOSE] = {"__destroy_helper_block_", 1, emit_dispose},
};

static IrValue define_helper(ModuleLowering *ml, const BlockLayout *layout, HelperRoles role,
                             const char *name, LLVMLinkage linkage) {
    Helper helper =
        helper_begin(ml, &(HelperRequest){.name = name,
                                          .linkage = linkage,
                                          .parameter_type = type_void_pointer(ml->unit->types),
                                          .parameter_count = helper_roles[role].parameter_count});
    helper_roles[role].emit(&helper, layout);
    return helper_end(&helper).pointer;
}

static IrValue block_helper(ModuleLowering *ml, const BlockLayout *layout, HelperRoles role) {
    if (ml->edition->private_block_helpers)
        return define_helper(ml, layout, role, helper_roles[role].prefix, LLVMInternalLinkage);

    Text name = text_new(ml->arena);
    text_append(&name, helper_roles[role].prefix);
    block_spell_helpers(ml, layout, role, &name);
    IrValue helper = ir_find_symbol(ml->ir, name.data);
    if (helper.ref) {
        block_restart_numbering(ml); /* as making it would have done */
        return helper;
    }
    if (layout->has_internal_class) {
        helper = define_helper(ml, layout, role, name.data, LLVMInternalLinkage);
        if (!target_is_darwin(&ml->options->target))
            ir_set_own_comdat(ml->ir, helper.ref);
        return helper;
    }
    helper = define_helper(ml, layout, role, name.data, LLVMLinkOnceODRLinkage);
    block_share_symbol(ml, helper.ref);
    return helper;
}

IrValue block_copy_helper(ModuleLowering *ml, const BlockLayout *layout) {
    return block_helper(ml, layout, HELPER_COPY);
}

IrValue block_dispose_helper(ModuleLowering *ml, const BlockLayout *layout) {
    return block_helper(ml, layout, HELPER_DISPOSE);
}
