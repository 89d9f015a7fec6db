// KeyExpansion, FIPS 197 section 5.2, at one word a cycle. It borrows the round's S-boxes: each
// word goes to them at once, so that SubWord(RotWord()) of it is there in the next cycle.
module key_schedule (
    input  wire        clock,
    input  wire        advance,
    input  wire        loading,
    input  wire [ 1:0] column,
    input  wire [31:0] in_data,
    input  wire [31:0] substituted,
    output wire [31:0] word,
    output wire [31:0] rotated
);
    `include "field.vh"

    reg [31:0] back1, back2, back3, back4;  // w[i - 1] to w[i - 4]
    reg [7:0] rcon;

    wire [31:0] temp = column == 0 ? substituted ^ {rcon, 24'h0} : back1;
    assign word = loading ? in_data : back4 ^ temp;
    assign rotated = {word[23:0], word[31:24]};

    always @(posedge clock) begin
        if (advance) {back1, back2, back3, back4} <= {word, back1, back2, back3};
        if (loading) rcon <= 8'h01;
        else if (column == 0) rcon <= xtime(rcon);
    end
endmodule
