// The state, and ShiftRows or its inverse by the order in which it is read. Each row is a shift
// register with a movable tap, which a Xilinx LUT holds as an SRL16.
//
// While column 3 of one round comes in, column 0 of the next goes out to the S-boxes. One of its
// bytes is not stored yet, and is forwarded. That saves a fifth cycle in every round.
module shift_rows (
    input  wire        clock,
    input  wire        advance,
    input  wire        decrypting,
    input  wire [ 1:0] column,      // the one that comes in
    input  wire [31:0] in,
    output wire [31:0] out
);
    wire [1:0] out_column = column + 2'd1;

    genvar row, index;
    generate
        for (row = 0; row < 4; row = row + 1) begin : rows
            localparam [1:0] ROW = row;
            localparam LOW = 24 - 8 * row;

            // The column that this row's byte comes from, and how many bytes have followed it.
            wire [1:0] source = decrypting ? out_column - ROW : out_column + ROW;
            wire [2:0] tap = 3'd2 + {1'b0, out_column} - {1'b0, source};
            wire forward = ROW[0] && out_column == 0 && source == 3;

            for (index = LOW; index < LOW + 8; index = index + 1) begin : bits
                reg [7:0] history;
                always @(posedge clock) if (advance) history <= {history[6:0], in[index]};
                assign out[index] = forward ? in[index] : history[tap];
            end
        end
    endgenerate
endmodule
