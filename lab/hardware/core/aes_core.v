// AES-128 with both directions and the key schedule, after Chodowiec and Gaj, "Very Compact FPGA
// Implementation of the AES Algorithm" (CHES 2003). It is unmasked. ../README.md has the timing.
//
// One column of the state goes round this loop in each cycle:
//
//     in_data --> folded_round --> shift_rows --> sub_bytes --+
//                    ^  |                                     |
//                    |  +--> out_data                         |
//                    +----------------------------------------+
//
// A word is one column, with row 0 in its top byte, as FIPS 197 prints it.
module aes_core #(
    parameter SHARED_MIX = 1,  // 0 builds MixColumns and its inverse apart, for comparison
    parameter TWO_WRITE_PORTS = 1  // 0 for block RAMs with one write port, such as the iCE40's
) (
    input wire clock,
    input wire reset,

    input  wire        in_valid,
    output wire        in_ready,
    input  wire        in_is_key,
    input  wire        in_decrypt,
    input  wire [31:0] in_data,

    output reg         out_valid,
    input  wire        out_ready,
    output reg  [31:0] out_data
);
    wire out_free = !out_valid || out_ready;

    wire advance, expanding, decrypting, loading, finishing;
    wire [1:0] column;
    wire [5:0] key_address;
    control control (
        .clock, .reset, .in_valid, .in_is_key, .in_decrypt, .out_free,
        .advance, .expanding, .decrypting, .loading, .finishing, .column, .key_address
    );
    assign in_ready = loading;

    wire [31:0] substituted, round_key, keyed, mixed, shifted, key_word, key_rotated;
    folded_round #(.SHARED_MIX(SHARED_MIX)) folded_round (
        .loading, .decrypting, .in_data, .substituted, .round_key, .keyed, .mixed
    );
    shift_rows shift_rows (
        .clock, .advance, .decrypting, .column, .in(mixed), .out(shifted)
    );
    sub_bytes sub_bytes (
        .clock, .advance, .inverse(decrypting),
        .in(expanding ? key_rotated : shifted), .out(substituted)
    );
    key_schedule key_schedule (
        .clock, .advance, .loading, .column, .in_data, .substituted,
        .word(key_word), .rotated(key_rotated)
    );
    round_keys #(.TWO_WRITE_PORTS(TWO_WRITE_PORTS)) round_keys (
        .clock, .advance, .write(expanding), .address(key_address), .in(key_word), .out(round_key)
    );

    // Before the last round, `keyed` would give the key away, so the port shows zeros.
    always @(posedge clock)
        if (reset || (out_free && !finishing)) {out_valid, out_data} <= 0;
        else if (out_free) {out_valid, out_data} <= {1'b1, keyed};
endmodule
