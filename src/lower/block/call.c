/* Calling a block: its body takes the literal itself before the arguments. */
#include "lower/call.h"
#include "lower/abi/convention.h"

#include "lower/block.h"
#include "lower/block/runtime.h"
#include "lower/expr.h"
#include "lower/ptrauth.h"

static const Signature *signature_of_block_call(Lowering *lw, const FunctionType *type,
                                                const CallArgs *args) {
    bool *is_noescape = ARENA_ARRAY(lw->arena, bool, args->list.count);
    for (size_t i = 0; i < type->param_count; i++)
        is_noescape[i + 1] = type->params[i].is_noescape;
    SignatureRequest request = {.result = type->result,
                                .is_variadic = type->is_variadic,
                                .fixed_count = type->param_count + 1,
                                .is_noescape = is_noescape,
                                .is_noreturn = type->is_noreturn,
                                .returns_retained = type->returns_retained};
    if (!type->has_prototype) {
        /* On x86_64 the callee might be variadic, and would then read a register count. */
        request.is_variadic = convention_of(lw->module)->unprototyped_calls_are_variadic;
        request.fixed_count = args->list.count;
    }
    return signature_of_call(lw->module, request, args);
}

RValue lower_block_call(Lowering *lw, const Expr *call, Slot result, bool is_result_unused) {
    ModuleLowering *ml = lw->module;
    const IrType *header = block_generic_literal_type(ml);
    IrValue block = lower_scalar(lw, call->call.callee);
    block = ir_bitcast(lw->b, block, ir_pointer_to(lw->ir, header), "block.literal");
    Address literal = {block, header, lw->options->target.pointer_size};
    Address invoke = ir_field(lw->b, literal, BLOCK_INVOKE, "");

    CallArgs args = {0};
    call_add_argument(lw, &args, rvalue_scalar(ir_bitcast(lw->b, block, lw->ir->ptr, "")),
                      type_void_pointer(ml->unit->types));
    call_lower_arguments(lw, &args, (const Expr *const *)call->call.args.items,
                         call->call.args.count);

    IrValue callee = ir_load(lw->b, invoke, "");
    const Signature *signature =
        signature_of_block_call(lw, type_callee(call->call.callee->type), &args);
    callee = ir_bitcast(lw->b, callee, ir_pointer_to(lw->ir, signature_ir_type(signature)), "");
    IrValue discriminator = ptrauth_discriminator(lw, POINTER_TO_BLOCK_CODE, invoke);
    return call_emit(lw,
                     &(Call){.signature = signature,
                             .callee = callee,
                             .discriminator = discriminator,
                             .args = &args,
                             .result = result,
                             .is_result_unused = is_result_unused},
                     NULL);
}
