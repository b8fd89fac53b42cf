; Names that look like markup stay text.
; ldscope report --gpu gfx942 --format markdown

@"<img src=x onerror=alert(1)>" = addrspace(3) global [3 x i8] poison
@"`<b>|[x](y)\0A# z" = external addrspace(3) global [0 x i8], align 64

define amdgpu_kernel void @"*k*"() {
  store i8 0, ptr addrspace(3) @"<img src=x onerror=alert(1)>"
  store i8 0, ptr addrspace(3) @"`<b>|[x](y)\0A# z"
  ret void
}
