// MixColumns, FIPS 197 section 5.1.3: the product with {03}x^3 + {01}x^2 + {01}x + {02}.
module mix_columns (
    input  wire [31:0] in,
    output wire [31:0] out
);
    `include "field.vh"

    wire [7:0] a, b, c, d;
    assign {a, b, c, d} = in;
    wire [7:0] ab = a ^ b, bc = b ^ c, cd = c ^ d, da = d ^ a;
    assign out = {xtime(ab) ^ b ^ cd, xtime(bc) ^ c ^ da, xtime(cd) ^ d ^ ab, xtime(da) ^ a ^ bc};
endmodule
