; Every instruction and kind of constant, rebuilt from its fields.
; ldscope opt --reprint
target triple = "amdgcn-amd-amdhsa"

%pair = type <{ i8, <2 x half> }>
$shared = comdat any

@0 = private unnamed_addr constant [3 x i8] c"a\0A\00", section "text", align 1
@shared = linkonce_odr hidden addrspace(1) global %pair <{ i8 -1, <2 x half> splat (half 0xH3C00) }>, comdat, !note !0
@wide = global i256 170141183460469231731687303715884105728
@inner = global ptr getelementptr inbounds inrange(-1, 2) ([3 x i8], ptr @0, i32 0, i32 1)
@distance = global i64 sub (i64 ptrtoint (ptr @wide to i64), i64 ptrtoaddr (ptr @inner to i64))
@other = alias i256, ptr @wide

declare i32 @printf(ptr noundef, ...)

define internal fastcc noundef i32 @values(i32 %n, float %x, <2 x i32> %v, ptr %list) #0 align 4 {
  %a = add nuw nsw i32 %n, 1
  %b = lshr exact i32 %a, 2
  %c = or disjoint i32 %a, %b
  %d = fneg fast float %x
  %e = fmul nnan contract float %d, 2.500000e-01
  %f = fcmp ninf olt float %e, 0x7FF0000000000000
  %g = icmp samesign ult i32 %b, %c
  %h = select i1 %f, i1 %g, i1 true
  %i = zext nneg i1 %h to i32
  %j = freeze i32 %i
  %k = insertelement <2 x i32> %v, i32 %j, i64 0
  %l = shufflevector <2 x i32> %k, <2 x i32> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %m = extractelement <3 x i32> %l, i32 %n
  %o = insertvalue { i8, [2 x i32] } undef, i32 %m, 1, 0
  %p = extractvalue { i8, [2 x i32] } %o, 1, 0, !note !{}
  %q = va_arg ptr %list, i32
  tail call i32 (ptr, ...) @printf(ptr nonnull align 1 @0, i32 %q) nounwind [ "tag"(i32 %p, i1 false) ]
  ret i32 %1
}

define void @memory(ptr %p, i32 %n) {
  %a = alloca %pair, i32 %n, addrspace(5)
  %b = getelementptr nusw nuw %pair, ptr addrspace(5) %a, i32 1, i32 1
  %c = load volatile <2 x half>, ptr addrspace(5) %b
  %d = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  store atomic volatile i32 %d, ptr %p release, align 4
  %e = cmpxchg weak volatile ptr %p, i32 0, i32 %d acq_rel monotonic
  %f = atomicrmw volatile fadd ptr %p, <2 x half> %c syncscope("one-as") seq_cst
  fence syncscope("workgroup") seq_cst
  ret void
}

define void @control(i32 %n) personality ptr @printf {
  switch i32 %n, label %jump [ i32 0, label %guarded  i32 1, label %asm ]
jump:
  indirectbr ptr blockaddress(@control, %done), [label %done]
guarded:
  invoke void @control(i32 1) to label %done unwind label %pad
asm:
  callbr void asm sideeffect "", "!i"() to label %done [label %never]
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @wide]
  resume { ptr, i32 } %caught
never:
  unreachable
done:
  %from = phi i8 [ 0, %jump ], [ 1, %guarded ], [ 2, %asm ]
  ret void
}

attributes #0 = { memory(argmem: read) "key"="value" }
!0 = distinct !{!0, !"text", null, ptr @wide}
