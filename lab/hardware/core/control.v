// Counts the 44 steps of a block or a key: four columns in each of rounds 0 to 10. Round 0 takes
// the input. No data reaches this module, so no data can change the timing.
module control (
    input wire clock,
    input wire reset,
    input wire in_valid,
    input wire in_is_key,
    input wire in_decrypt,
    input wire out_free,

    output wire       advance,     // low in a stall, when the whole core stands still
    output reg        expanding,   // the words are a key
    output reg        decrypting,
    output reg        loading,     // round 0
    output reg        finishing,   // round 10 of a block
    output wire [1:0] column,
    output wire [5:0] key_address
);
    localparam [3:0] LAST_ROUND = 10;

    // The RAMs answer a cycle late, so the counter is one step ahead of the data.
    reg [3:0] next_round;
    reg [1:0] next_column;
    reg idle;
    assign column = next_column - 2'd1;

    wire last_step = next_round == LAST_ROUND + 1;
    assign advance = idle || loading ? in_valid : !finishing || out_free;

    always @(posedge clock)
        if (reset || (advance && last_step)) begin
            {next_round, next_column} <= 0;
            {idle, loading, finishing, expanding} <= 4'b1000;
        end else if (advance) begin
            {next_round, next_column} <= {next_round, next_column} + 6'd1;
            idle <= 0;
            loading <= next_round == 0;
            finishing <= next_round == LAST_ROUND && !expanding;
            if (idle) expanding <= in_is_key;
        end

    always @(posedge clock) if (idle) decrypting <= in_decrypt && !in_is_key;

    // A word of the key is written in its own step, and read in the step before it is added.
    // Decryption reads the round keys last to first, but the words of each in the usual order.
    wire backwards = idle ? in_decrypt : decrypting;
    wire [3:0] key_round = backwards ? LAST_ROUND - next_round : next_round;
    reg [3:0] round;
    always @(posedge clock) if (advance) round <= next_round;
    assign key_address = expanding ? {round, column} : {key_round, next_column};
endmodule
