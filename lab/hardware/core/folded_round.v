// What a round does to one column after ShiftRows and SubBytes. AddRoundKey follows MixColumns
// but precedes InvMixColumns, as in FIPS 197 sections 5.1 and 5.3, so one set of round keys
// serves both directions.
module folded_round #(
    parameter SHARED_MIX = 1
) (
    input  wire        loading,
    input  wire        decrypting,
    input  wire [31:0] in_data,
    input  wire [31:0] substituted,
    input  wire [31:0] round_key,
    output wire [31:0] keyed,  // the result of round 0 or 10, which do not mix
    output wire [31:0] mixed   // the next column of the state
);
    assign keyed = (loading ? in_data : substituted) ^ round_key;

    wire [31:0] product;
    generate
        if (SHARED_MIX == 1) begin : shared
            wire [31:0] prepared;
            inverse_factor inverse_factor (.in(keyed), .out(prepared));
            mix_columns mix_columns (.in(decrypting ? prepared : substituted), .out(product));
        end else begin : separate
            wire [31:0] forward, inverse;
            mix_columns mix_columns (.in(substituted), .out(forward));
            inv_mix_columns inv_mix_columns (.in(keyed), .out(inverse));
            assign product = decrypting ? inverse : forward;
        end
    endgenerate

    assign mixed = loading ? keyed : decrypting ? product : product ^ round_key;
endmodule
