// SubBytes or its inverse on four bytes, one cycle late. Two block RAMs of 512 x 8 bits each hold
// both tables, and each serves two bytes through its two ports.
module sub_bytes (
    input  wire        clock,
    input  wire        advance,
    input  wire        inverse,
    input  wire [31:0] in,
    output reg  [31:0] out
);
    `include "field.vh"

    // FIPS 197, section 5.1.1.
    function automatic [7:0] affine(input [7:0] x);
        affine = x ^ {x[6:0], x[7]} ^ {x[5:0], x[7:6]} ^ {x[4:0], x[7:5]} ^ {x[3:0], x[7:4]} ^ 8'h63;
    endfunction

    // The S-box and then its inverse. The reciprocal of {03}^n is {03}^(255 - n).
    function automatic [8*512-1:0] tables(input [7:0] one);
        reg [8*256-1:0] powers;
        reg [7:0] x, y;
        integer n;
        begin
            x = one;
            for (n = 0; n < 256; n = n + 1) begin
                powers[8*n+:8] = x;
                x = x ^ xtime(x);
            end
            for (n = 0; n < 256; n = n + 1) begin
                x = n == 255 ? 8'h00 : powers[8*n+:8];
                y = affine(n == 255 ? 8'h00 : powers[8*(255-n)+:8]);
                tables[8*x+:8] = y;
                tables[8*256+8*y+:8] = x;
            end
        end
    endfunction
    localparam [8*512-1:0] TABLES = tables(8'h01);

    genvar low;
    generate
        for (low = 0; low < 32; low = low + 16) begin : rams
            reg [7:0] entries[0:511];
            integer n;
            initial for (n = 0; n < 512; n = n + 1) entries[n] = TABLES[8*n+:8];

            always @(posedge clock)
                if (advance) begin
                    out[low+:8]   <= entries[{inverse, in[low+:8]}];
                    out[low+8+:8] <= entries[{inverse, in[low+8+:8]}];
                end
        end
    endgenerate
endmodule
