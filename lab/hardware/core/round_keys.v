// The 44 words of the expanded key in block RAM. A word is read one cycle after its address.
module round_keys #(
    parameter TWO_WRITE_PORTS = 1
) (
    input  wire        clock,
    input  wire        advance,
    input  wire        write,
    input  wire [ 5:0] address,
    input  wire [31:0] in,
    output reg  [31:0] out
);
    generate
        if (TWO_WRITE_PORTS == 1) begin : halves
            // A Spartan-II RAM is at most 16 bits wide, so each of its ports takes half a word.
            reg [15:0] entries[0:127];
            always @(posedge clock)
                if (advance) begin
                    if (write) {entries[{1'b0, address}], out[15:0]} <= {2{in[15:0]}};
                    else out[15:0] <= entries[{1'b0, address}];
                end
            always @(posedge clock)
                if (advance) begin
                    if (write) {entries[{1'b1, address}], out[31:16]} <= {2{in[31:16]}};
                    else out[31:16] <= entries[{1'b1, address}];
                end
        end else begin : words
            reg [31:0] entries[0:63];
            always @(posedge clock)
                if (advance) begin
                    if (write) entries[address] <= in;
                    else out <= entries[address];
                end
        end
    endgenerate
endmodule
