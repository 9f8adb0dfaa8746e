/* How code reaches selectors, classes, protocols and ivars. */
#include "lower/data.h"
#include "lower/objc/send.h"
#include "lower/runtime/apple/apple.h"
#include "lower/runtime_call.h"
#include "lower/symbol.h"
#include "lower/types.h"

static IrValue add_reference(ModuleLowering *ml, const char *name, IrValue target,
                             LLVMLinkage linkage, const char *section) {
    IrValue reference = variable_add(ml, name, target, linkage, section);
    symbol_mark_compiler_used(ml, reference.ref);
    return reference;
}

IrValue apple_selector(Lowering *lw, const char *selector, const MethodDecl *method) {
    (void)method; /* selectors have no types */
    ModuleLowering *ml = lw->module;
    Map *references = &apple(ml)->selector_references;
    IrValue reference = value_recall(references, selector);
    if (!reference.ref) {
        IrValue name = apple_string(ml, STRING_METHOD_NAME, selector);
        reference =
            add_reference(ml, "OBJC_SELECTOR_REFERENCES_", name, apple_metadata_linkage(ml),
                          apple_section(ml, "__objc_selrefs", "literal_pointers,no_dead_strip"));
        LLVMSetExternallyInitialized(reference.ref, true);
        value_remember(ml, references, selector, reference);
    }
    IrValue value = variable_load(lw, reference, "");
    ir_set_metadata(lw->ir, value.ref, "invariant.load", NULL);
    return value;
}

/* --- Classes. A stub is realised on first use, and a reference to one has its low bit set. --- */

static bool is_stub(const ClassDecl *interface) {
    return attribute_has(&interface->attributes, ATTR_OBJC_CLASS_STUB);
}

static IrValue reference_target(ModuleLowering *ml, const ClassDecl *interface) {
    IrValue symbol = apple_class_symbol(ml, interface, SIDE_INSTANCE);
    if (!is_stub(interface))
        return symbol;
    objc_refuse_if_lacking(ml, ml->edition->lacks_class_stubs, "a class stub");
    LLVMValueRef one = ir_const_int(ml->ir->i32, 1).ref;
    return (IrValue){LLVMConstGEP2(ml->ir->i8->llvm, symbol.ref, &one, 1), ml->ir->ptr};
}

static IrValue realise_stub(Lowering *lw, IrValue reference) {
    Ir *ir = lw->ir;
    IrCallee load = runtime_function(lw->module, "objc_loadClassref",
                                     ir_function_type(ir, ir->ptr, IR_TYPES(ir->ptr_ptr), false));
    LLVMValueRef function = load.pointer.ref;
    LLVMSetLinkage(function, LLVMExternalWeakLinkage);
    ir_add_function_attribute(ir, function, "nounwind");
    ir_add_function_attribute(ir, function, "nonlazybind");
    ir_add_attribute(function, IR_FUNCTION_ATTRIBUTES, ir_attribute(ir, "memory", 0));
    return runtime_call(lw, load, &reference, 1, "load_classref_result");
}

static IrValue load_class(Lowering *lw, const ClassDecl *interface, IrValue reference) {
    return is_stub(interface) ? realise_stub(lw, reference) : variable_load(lw, reference, "");
}

static IrValue look_up_class(Lowering *lw, const ClassDecl *interface) {
    IrCallee look_up = objc_entry(lw->module, ENTRY_LOOK_UP_CLASS);
    IrValue name = data_c_string(lw->module, interface->runtime_name).pointer;
    return runtime_call_nounwind(lw, look_up, &name, 1, "");
}

IrValue apple_class_object(Lowering *lw, const ClassDecl *interface) {
    if (attribute_has(&interface->attributes, ATTR_OBJC_RUNTIME_VISIBLE))
        return look_up_class(lw, interface);
    ModuleLowering *ml = lw->module;
    Map *references = &apple(ml)->class_references;
    IrValue reference = value_recall(references, interface->name);
    if (!reference.ref) {
        const char *section = apple_section(ml, "__objc_classrefs", "regular,no_dead_strip");
        reference =
            add_reference(ml, "OBJC_CLASSLIST_REFERENCES_$_", reference_target(ml, interface),
                          apple_metadata_linkage(ml), is_stub(interface) ? NULL : section);
        value_remember(ml, references, interface->name, reference);
    }
    return load_class(lw, interface, reference);
}

IrValue apple_super_start(Lowering *lw, const ClassDecl *interface, Side side) {
    ModuleLowering *ml = lw->module;
    Map *references = &apple(ml)->super_references[side];
    IrValue reference = value_recall(references, interface->name);
    if (!reference.ref) {
        IrValue target = side == SIDE_CLASS ? apple_class_symbol(ml, interface, side)
                                            : reference_target(ml, interface);
        reference = add_reference(ml, "OBJC_CLASSLIST_SUP_REFS_$_", target, LLVMPrivateLinkage,
                                  apple_section(ml, "__objc_superrefs", "regular,no_dead_strip"));
        value_remember(ml, references, interface->name, reference);
    }
    return side == SIDE_CLASS ? variable_load(lw, reference, "")
                              : load_class(lw, interface, reference);
}

IrValue apple_protocol_object(Lowering *lw, const ProtocolDecl *protocol, const Type *type) {
    ModuleLowering *ml = lw->module;
    const char *name =
        apple_metadata_name(ml, "_OBJC_PROTOCOL_REFERENCE_$_", protocol->runtime_name);
    IrValue reference = ir_find_symbol(ml->ir, name);
    if (!reference.ref) {
        IrValue target = ir_const_cast(apple_protocol_symbol(ml, protocol), lower_type(ml, type));
        reference = variable_add(ml, name, target, LLVMWeakAnyLinkage,
                                 apple_section(ml, "__objc_protorefs", "coalesced,no_dead_strip"));
        apple_coalesce(ml, reference);
    }
    return variable_load(lw, reference, "");
}

/* --- Ivars --- */

/* The runtime settles a class's offsets before it sends an instance any message. */
static bool offset_is_settled(const Lowering *lw, const IvarDecl *ivar) {
    const MethodDecl *method = send_enclosing_method(lw);
    if (lw->edition->accessors_stay_in_protocols && method && !method->body && method->canonical &&
        method->canonical->protocol)
        return false;
    return method && method->is_instance && !method_is_direct(method) &&
           class_inherits_from(method->interface, ivar->interface);
}

/* Whether a superclass's later @implementation added ivars where the tree has a subclass's. */
static bool is_outgrown(const ClassDecl *interface) {
    for (; interface->superclass; interface = interface->superclass)
        if (apple_instance_start(interface) < interface->superclass->data_size)
            return true;
    return false;
}

IrValue apple_ivar_offset(Lowering *lw, const IvarDecl *ivar) {
    if (apple_layout_is_fixed(lw->module, ivar->interface)) {
        if (is_outgrown(ivar->interface))
            refuse(lw->module, NO_LOC, "an ivar of a class implemented before its superclass");
        return ir_const_int(lw->ir->intptr, (int64_t)(ivar->offset / 8));
    }
    IrValue offset = variable_load(lw, apple_ivar_offset_symbol(lw->module, ivar), "ivar");
    if (offset_is_settled(lw, ivar))
        ir_set_metadata(lw->ir, offset.ref, "invariant.load", NULL);
    return ir_int_cast(lw->b, offset, lw->ir->intptr, true, "ivar.conv");
}
