#include "lower/c_struct/operation.h"

#include "lower/access.h"
#include "lower/arc.h"

static void initialize_field(Lowering *lw, LValue to, LValue from, Reason reason) {
    (void)from;
    (void)reason;
    zero_fill(lw, to.address, to.type);
}

static void destroy_strong_field(Lowering *lw, LValue to, LValue from, Reason reason) {
    (void)from;
    arc_destroy_strong(lw, to.address, LIFETIME_IMPRECISE, reason);
}

static void destroy_weak_field(Lowering *lw, LValue to, LValue from, Reason reason) {
    (void)from;
    arc_destroy_weak(lw, to.address, reason);
}

static void copy_construct_strong(Lowering *lw, LValue to, LValue from, Reason reason) {
    store_scalar(lw, arc_retain(lw, from.type, load_scalar(lw, from), reason).value, to);
}

static void copy_construct_weak(Lowering *lw, LValue to, LValue from, Reason reason) {
    arc_copy_weak(lw, to.address, from.address, reason);
}

static void copy_assign_strong(Lowering *lw, LValue to, LValue from, Reason reason) {
    arc_store_strong(lw, to, load_scalar(lw, from), reason);
}

static void copy_assign_weak(Lowering *lw, LValue to, LValue from, Reason reason) {
    IrValue object =
        arc_release_later(lw, arc_load_weak_retained(lw, from.address, reason), reason);
    arc_store_weak(lw, to.address, object, reason);
}

static Owned take_strong(Lowering *lw, LValue from) {
    IrValue object = load_scalar(lw, from);
    store_scalar(lw, ir_const_null(object.type), from);
    return (Owned){object};
}

static void move_construct_strong(Lowering *lw, LValue to, LValue from, Reason reason) {
    (void)reason;
    store_scalar(lw, take_strong(lw, from).value, to);
}

static void move_construct_weak(Lowering *lw, LValue to, LValue from, Reason reason) {
    arc_move_weak(lw, to.address, from.address, reason);
}

static void move_assign_strong(Lowering *lw, LValue to, LValue from, Reason reason) {
    Owned object = take_strong(lw, from);
    Owned old = {load_scalar(lw, to)};
    store_scalar(lw, object.value, to);
    arc_release(lw, old, LIFETIME_IMPRECISE, reason);
}

static void move_assign_weak(Lowering *lw, LValue to, LValue from, Reason reason) {
    copy_assign_weak(lw, to, from, reason);
    arc_destroy_weak(lw, from.address, reason);
}

const StructOperation struct_initialization = {"__default_constructor_", 1, initialize_field,
                                               initialize_field, "a field of a new struct"};

const StructOperation struct_destruction = {"__destructor_", 1, destroy_strong_field,
                                            destroy_weak_field,
                                            "a field of a struct whose life ends"};

static const StructOperation transfers[] = {
    [STRUCT_COPY_CONSTRUCT] = {"__copy_constructor_", 2, copy_construct_strong, copy_construct_weak,
                               "a field for a new copy of its struct"},
    [STRUCT_COPY_ASSIGN] = {"__copy_assignment_", 2, copy_assign_strong, copy_assign_weak,
                            "a field as one struct is assigned to another"},
    [STRUCT_MOVE_CONSTRUCT] = {"__move_constructor_", 2, move_construct_strong, move_construct_weak,
                               "a field as its struct moves to new storage"},
    [STRUCT_MOVE_ASSIGN] = {"__move_assignment_", 2, move_assign_strong, move_assign_weak,
                            "a field as a temporary struct is assigned to another"},
};

const StructOperation *struct_transfer_operation(StructTransfer how) {
    return &transfers[how];
}
