/* A task's own ports and virtual memory. */
#pragma once

#include <mach/kern_return.h>
#include <stdint.h>
#include <sys/cdefs.h>

__BEGIN_DECLS

typedef unsigned natural_t, mach_msg_type_number_t, mach_port_t;
typedef int integer_t, boolean_t, vm_prot_t;
typedef mach_port_t task_t, vm_map_t, memory_object_name_t;
typedef uintptr_t vm_address_t, vm_offset_t, vm_size_t;
typedef uint64_t mach_vm_address_t, mach_vm_size_t;

#define MACH_PORT_NULL 0
#define VM_FLAGS_ANYWHERE 1
#define VM_PROT_NONE 0
#define VM_PROT_READ 1
#define VM_PROT_WRITE 2
#define VM_PROT_EXECUTE 4

extern mach_port_t mach_task_self_;
#define mach_task_self() mach_task_self_
mach_port_t mach_thread_self(void);
kern_return_t mach_port_deallocate(task_t, mach_port_t);
char *mach_error_string(kern_return_t);

extern vm_size_t vm_page_size;
kern_return_t vm_allocate(vm_map_t, vm_address_t *, vm_size_t, int flags);
kern_return_t vm_deallocate(vm_map_t, vm_address_t, vm_size_t);
kern_return_t vm_protect(vm_map_t, vm_address_t, vm_size_t, boolean_t set_maximum, vm_prot_t);
kern_return_t vm_read_overwrite(vm_map_t, vm_address_t from, vm_size_t, vm_address_t to,
                                vm_size_t *copied);

#pragma pack(push, 4)
typedef struct vm_region_basic_info_64 {
    vm_prot_t protection, max_protection;
    unsigned inheritance;
    boolean_t shared, reserved;
    uint64_t offset;
    int behavior;
    unsigned short user_wired_count;
} vm_region_basic_info_data_64_t, *vm_region_basic_info_64_t;
#pragma pack(pop)

typedef int vm_region_flavor_t, *vm_region_info_t, *vm_region_info_64_t;
#define VM_REGION_BASIC_INFO_64 9
#define VM_REGION_BASIC_INFO_COUNT_64                                                              \
    ((mach_msg_type_number_t)(sizeof(vm_region_basic_info_data_64_t) / sizeof(int)))
kern_return_t vm_region_64(vm_map_t, vm_address_t *, vm_size_t *, vm_region_flavor_t,
                           vm_region_info_t, mach_msg_type_number_t *count, mach_port_t *object);

__END_DECLS
