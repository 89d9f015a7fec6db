ENTRY(_start)
SECTIONS {
    . = 0x100000;
    .text : { *(.text.start) *(.text*) }
    .rodata : { *(.rodata*) }
    .data : { *(.data*) *(.got*) *(.bss*) }
    /DISCARD/ : { *(.eh_frame*) *(.gcc_except_table*) *(.note*) }
}
