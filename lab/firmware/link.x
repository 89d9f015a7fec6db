/* The linker gives the source lines and the blocks of a function that it drops the addresses from
   0 on, so no code may lie there. The rest of the map is in lab/emulator/src/machine/map.rs. */
MEMORY
{
  CODE      : ORIGIN = 0x08000000, LENGTH = 4M
  CONSTANTS : ORIGIN = 0x10000000, LENGTH = 256K
  STATICS   : ORIGIN = 0x20000000, LENGTH = 4K
}

ENTRY(halt)

SECTIONS
{
  .text   : { KEEP(*(.entry .entry.*)) *(.text .text.*) } > CODE
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > CONSTANTS
  .data   : { *(.data .data.* .bss .bss.* .sdata .sdata.* .sbss .sbss.*) } > STATICS
  /* The start and the end of each assembly block that the pair test leaves out. */
  .aes_finalists.blocks 0 (INFO) : { *(.aes_finalists.blocks) }
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.* .eh_frame) }
}
