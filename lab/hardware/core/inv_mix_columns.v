// InvMixColumns as a unit of its own, FIPS 197 section 5.3.3: the product with
// {0b}x^3 + {0d}x^2 + {09}x + {0e}. Only the core with SHARED_MIX = 0 has it.
module inv_mix_columns (
    input  wire [31:0] in,
    output wire [31:0] out
);
    `include "field.vh"

    wire [7:0] a, b, c, d;
    assign {a, b, c, d} = in;

    // Terms that several rows need are computed once, so that the comparison is a fair one.
    wire [7:0] ab = a ^ b, bc = b ^ c, cd = c ^ d, da = d ^ a;
    wire [7:0] all = xtime(ab ^ cd);
    wire [7:0] even = xtime(xtime(all ^ a ^ c)), odd = xtime(xtime(all ^ b ^ d));
    assign out = {
        even ^ xtime(ab) ^ b ^ cd,
        odd ^ xtime(bc) ^ c ^ da,
        even ^ xtime(cd) ^ d ^ ab,
        odd ^ xtime(da) ^ a ^ bc
    };
endmodule
