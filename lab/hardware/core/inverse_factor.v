// The product with {04}x^2 + {05}. MixColumns after this is InvMixColumns.
module inverse_factor (
    input  wire [31:0] in,
    output wire [31:0] out
);
    `include "field.vh"

    wire [7:0] a, b, c, d;
    assign {a, b, c, d} = in;
    wire [7:0] even = xtime(xtime(a ^ c)), odd = xtime(xtime(b ^ d));
    assign out = in ^ {even, odd, even, odd};
endmodule
