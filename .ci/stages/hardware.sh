# The FPGA core: its lint, its simulation, and the planted faults that the simulation must catch.

hardware() {
    need_packages iverilog verilator
    build_lab
    lab hardware --check
}
