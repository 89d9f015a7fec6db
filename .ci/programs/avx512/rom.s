# A ROM of 2 MiB for Bochs. It copies the guest to 0x100000, maps 64 MiB to itself, enters long mode
# with AVX-512 on, and calls the guest.
.intel_syntax noprefix

.incbin "guest.bin"

# The last 64 KiB also appear at this address.
.set ROM, 0xf0000
.org 0x1f0000

.code16
start:
    lgdt cs:[gdt_register - start]
    mov eax, 0x11                       # Protected mode.
    mov cr0, eax
    .byte 0x66, 0xea                    # A far jump.
    .long ROM + (protected - start)
    .word 8

.code32
protected:
    mov ax, 16
    mov ds, ax
    mov es, ax
    mov ss, ax
    mov esi, 0xffe00000
    mov edi, 0x100000
    mov ecx, 0x1f0000 / 4
    rep movsd
    mov dword ptr [0x1000], 0x2003      # Three levels of page tables, which end in pages of 2 MiB.
    mov dword ptr [0x2000], 0x3003
    mov eax, 0x83
    mov edi, 0x3000
next_page:
    mov [edi], eax
    add eax, 0x200000
    add edi, 8
    cmp edi, 0x3000 + 8 * 32
    jne next_page
    mov eax, 0x1000
    mov cr3, eax
    mov eax, 0x40620                    # PAE, and the state of vector registers.
    mov cr4, eax
    mov ecx, 0xc0000080                 # Long mode.
    mov eax, 0x100
    xor edx, edx
    wrmsr
    mov eax, 0x80000033                 # Paging.
    mov cr0, eax
    xor ecx, ecx
    mov eax, 0xe7                       # x87, SSE, AVX and AVX-512.
    xsetbv
    .byte 0xea
    .long ROM + (long - start)
    .word 24

.code64
long:
    mov esp, 0x2000000
    mov eax, 0x100000
    call rax

# Flat segments: none, 32-bit code, data, and 64-bit code.
.align 8
gdt:
    .quad 0, 0x00cf9b000000ffff, 0x00cf93000000ffff, 0x00af9b000000ffff
gdt_register:
    .word 31
    .long ROM + (gdt - start)

# The processor starts here, and jumps to `start`.
.org 0x1ffff0
    .byte 0xea, 0, 0, 0, 0xf0
.org 0x200000
