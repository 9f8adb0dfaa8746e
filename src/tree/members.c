#include "tree/members.h"

#include "support/map.h"
#include "support/text.h"

SetterKind property_setter_kind(const PropertyDecl *property) {
    if (property->flags & PROPERTY_STRONG)
        return property->type->kind == TYPE_BLOCK_POINTER ? SETTER_COPY : SETTER_RETAIN;
    if (property->flags & PROPERTY_RETAIN)
        return SETTER_RETAIN;
    if (property->flags & PROPERTY_COPY)
        return SETTER_COPY;
    return property->flags & PROPERTY_WEAK ? SETTER_WEAK : SETTER_ASSIGN;
}

MethodDecl *members_find_accessor(const Members *members, const PropertyDecl *property,
                                  const char *selector) {
    for (size_t i = 0; i < members->methods.count; i++) {
        MethodDecl *method = members->methods.items[i];
        if (method->is_instance == !(property->flags & PROPERTY_CLASS) &&
            string_equal(method->selector, selector))
            return method;
    }
    return NULL;
}

MethodVec published_methods(Arena *arena, const MethodVec *methods, Side side) {
    MethodVec published = {0};
    for (size_t i = 0; i < methods->count; i++) {
        MethodDecl *method = methods->items[i];
        if (method->is_instance == (side == SIDE_INSTANCE))
            vec_push(arena, &published, method);
    }
    return published;
}

/* --- Protocols --- */

static bool protocol_inherits_from(const ProtocolDecl *protocol, const ProtocolDecl *ancestor);

static bool any_inherits_from(const ProtocolVec *protocols, const ProtocolDecl *ancestor) {
    for (size_t i = 0; i < protocols->count; i++)
        if (protocol_inherits_from(protocols->items[i], ancestor))
            return true;
    return false;
}

static bool protocol_inherits_from(const ProtocolDecl *protocol, const ProtocolDecl *ancestor) {
    return protocol == ancestor || any_inherits_from(&protocol->members.protocols, ancestor);
}

static bool exists_at_run_time(const ProtocolDecl *protocol) {
    return !attribute_has(&protocol->attributes, ATTR_OBJC_NON_RUNTIME_PROTOCOL);
}

static void add_nearest_runtime_protocols(Arena *arena, ProtocolDecl *protocol, ProtocolVec *out) {
    if (!exists_at_run_time(protocol)) {
        for (size_t i = 0; i < protocol->members.protocols.count; i++)
            add_nearest_runtime_protocols(arena, protocol->members.protocols.items[i], out);
        return;
    }
    for (size_t i = 0; i < out->count; i++)
        if (out->items[i] == protocol)
            return;
    vec_push(arena, out, protocol);
}

static bool is_inherited_by_another(const ProtocolVec *protocols, const ProtocolDecl *protocol) {
    for (size_t i = 0; i < protocols->count; i++)
        if (any_inherits_from(&protocols->items[i]->members.protocols, protocol))
            return true;
    return false;
}

ProtocolVec published_protocols(Arena *arena, const ProtocolVec *adopted) {
    ProtocolVec published = {0};
    ProtocolVec stand_ins = {0};
    for (size_t i = 0; i < adopted->count; i++) {
        if (exists_at_run_time(adopted->items[i]))
            vec_push(arena, &published, adopted->items[i]);
        else
            add_nearest_runtime_protocols(arena, adopted->items[i], &stand_ins);
    }
    for (size_t i = 0; i < stand_ins.count; i++) {
        ProtocolDecl *protocol = stand_ins.items[i];
        if (!any_inherits_from(&published, protocol) &&
            !is_inherited_by_another(&stand_ins, protocol))
            vec_push(arena, &published, protocol);
    }
    return published;
}

static bool is_extension(const CategoryDecl *category) {
    return category->name[0] == '\0';
}

ProtocolVec class_adopted_protocols(Arena *arena, const ClassDecl *interface) {
    ProtocolVec adopted = interface->members.protocols;
    for (size_t i = 0; i < interface->categories.count; i++) {
        if (!is_extension(interface->categories.items[i]))
            continue;
        /* What an extension adds goes in front. */
        const ProtocolVec *added = &interface->categories.items[i]->members.protocols;
        ProtocolVec merged = {0};
        for (size_t j = 0; j < added->count; j++)
            if (!any_inherits_from(&adopted, added->items[j]))
                vec_push(arena, &merged, added->items[j]);
        for (size_t j = 0; j < adopted.count; j++)
            vec_push(arena, &merged, adopted.items[j]);
        adopted = merged;
    }
    return adopted;
}

/* --- Properties. The first declaration of a name is the one that counts. --- */

typedef struct {
    Arena *arena;
    Side side;
    bool inherited_first;
    const ImplDecl *implementer; /* if set, a property counts only where this implements it */
    Map seen;
    PropertyVec published;
} PropertyCollector;

static void collect_own(PropertyCollector *collector, const Members *members) {
    for (size_t i = 0; i < members->properties.count; i++) {
        PropertyDecl *property = members->properties.items[i];
        Side side = property->flags & PROPERTY_CLASS ? SIDE_CLASS : SIDE_INSTANCE;
        if (side != collector->side || map_get(&collector->seen, property->name))
            continue;
        if (collector->implementer && !impl_find_property(collector->implementer, property))
            continue;
        map_put(collector->arena, &collector->seen, property->name, property);
        vec_push(collector->arena, &collector->published, property);
    }
}

static void collect_adopted(PropertyCollector *collector, const ProtocolVec *protocols) {
    for (size_t i = 0; i < protocols->count; i++) {
        const Members *members = &protocols->items[i]->members;
        if (!collector->inherited_first)
            collect_own(collector, members);
        collect_adopted(collector, &members->protocols);
        collect_own(collector, members);
    }
}

/* The latest extension comes first. */
static void collect_declared(PropertyCollector *collector, const ClassDecl *interface) {
    for (size_t i = interface->categories.count; i-- > 0;)
        if (is_extension(interface->categories.items[i]))
            collect_own(collector, &interface->categories.items[i]->members);
    collect_own(collector, &interface->members);
}

PropertyVec published_class_properties(Arena *arena, const Edition *edition,
                                       const ClassDecl *interface, Side side) {
    PropertyCollector collector = {
        .arena = arena, .inherited_first = edition->lists_inherited_properties_first, .side = side};
    collect_declared(&collector, interface);
    ProtocolVec adopted = class_adopted_protocols(arena, interface);
    collect_adopted(&collector, &adopted);
    return collector.published;
}

PropertyVec published_category_properties(Arena *arena, const Edition *edition,
                                          const CategoryDecl *category, Side side) {
    PropertyCollector collector = {
        .arena = arena, .inherited_first = edition->lists_inherited_properties_first, .side = side};
    collect_own(&collector, &category->members);
    collect_adopted(&collector, &category->members.protocols);
    return collector.published;
}

PropertyVec implemented_properties(Arena *arena, const ImplDecl *impl, Side side) {
    PropertyCollector collector = {.arena = arena, .side = side, .inherited_first = true};
    ProtocolVec adopted = {0};
    if (!impl->category_name) {
        collect_declared(&collector, impl->interface);
        adopted = class_adopted_protocols(arena, impl->interface);
    } else if (impl->category) {
        collect_own(&collector, &impl->category->members);
        adopted = impl->category->members.protocols;
    }
    collector.implementer = impl;
    collect_adopted(&collector, &adopted);
    return collector.published;
}

PropertyVec published_protocol_properties(Arena *arena, const ProtocolDecl *protocol, Side side) {
    PropertyCollector collector = {.arena = arena, .side = side};
    collect_own(&collector, &protocol->members);
    return collector.published;
}

const PropertyImpl *impl_find_property(const ImplDecl *impl, const PropertyDecl *property) {
    for (size_t i = 0; i < impl->properties.count; i++)
        if (impl->properties.items[i]->property == property)
            return impl->properties.items[i];
    return NULL;
}
