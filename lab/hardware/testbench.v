// Plays a script of commands to the core and prints what happens. The lab writes the script and
// judges the output.
//
// A line of the script is `IS_KEY DECRYPT STALLS RESET_AFTER DATA`, in hex. RESET_AFTER, unless
// zero, is the number of cycles from the command's first word to a reset.
//
// The output has `start CYCLE` for the first word of each command, `block CYCLE DATA` for the last
// word of each result, and `violation TEXT` if the core breaks the rules of its interface.
module testbench;
    parameter SHARED_MIX = 1;
    parameter TWO_WRITE_PORTS = 1;
    localparam PATIENCE = 1000;

    reg clock = 0, reset = 1;
    reg in_valid = 0, in_is_key, in_decrypt, out_ready = 1;
    reg [31:0] in_data;
    wire in_ready, out_valid;
    wire [31:0] out_data;
    aes_core #(.SHARED_MIX(SHARED_MIX), .TWO_WRITE_PORTS(TWO_WRITE_PORTS)) core (.*);

    always #1 clock = !clock;

    integer cycle = 0, last_start = 0, seed = 1;
    always @(posedge clock) cycle <= cycle + 1;

    // The sender. Inputs that the core must ignore are unknown, which would spread to its output.
    reg is_key, decrypt, stalls, receiver_stalls = 0;
    reg [127:0] data;
    integer script, reset_after, sent, age;

    task send;
        begin
            sent = 0;
            age  = 0;
            while (reset_after ? age < reset_after : sent < 4) begin
                if (!in_valid || in_ready) offer(sent < 4 && !(stalls && $random(seed) % 2));
                @(posedge clock);
                if (in_valid && in_ready) begin
                    if (sent == 0) begin
                        $display("start %0d", cycle);
                        last_start = cycle;
                        receiver_stalls = stalls;
                    end
                    sent = sent + 1;
                end
                if (sent > 0) age = age + 1;
            end
            if (reset_after) pulse_reset;
        end
    endtask

    task offer(input valid);
        begin
            in_valid <= valid;
            {in_is_key, in_decrypt} <= valid && sent == 0 ? {is_key, decrypt} : 2'bx;
            in_data <= valid ? data[127-32*sent-:32] : 32'bx;
        end
    endtask

    task pulse_reset;
        begin
            offer(0);
            reset <= 1;
            @(posedge clock) reset <= 0;
        end
    endtask

    // Long enough for any block to come out, however the receiver stalls.
    task drain;
        begin
            offer(0);
            repeat (44) @(posedge clock);
            while (out_valid) @(posedge clock);
        end
    endtask

    initial begin
        script = $fopen("script.txt", "r");
        pulse_reset;
        while ($fscanf(script, "%h %h %h %h %h", is_key, decrypt, stalls, reset_after, data) == 5)
        begin
            if (reset_after) drain;
            send;
        end
        drain;
        $finish;
    end

    // The receiver.
    reg [127:0] block;
    reg [31:0] held_data;
    reg held = 0;
    integer received = 0;

    task violation(input [8*64-1:0] text);
        begin
            $display("violation %0s, in cycle %0d", text, cycle);
            $finish;
        end
    endtask

    always @(posedge clock) begin
        if (reset) begin
            received = 0;
        end else begin
            if (^{in_ready, out_valid, out_data} === 1'bx) violation("an output is unknown");
            else if (!out_valid && out_data != 0) violation("out_data shows inner state");
            else if (held && !(out_valid && out_data == held_data)) violation("a word was lost");
            else if (cycle - last_start > PATIENCE) violation("the core hangs");
            if (out_valid && out_ready) begin
                block = {block[95:0], out_data};
                received = received + 1;
                if (received % 4 == 0) $display("block %0d %h", cycle, block);
            end
        end
        held = out_valid && !out_ready && !reset;
        held_data = out_data;
        out_ready <= !(receiver_stalls && $random(seed) % 2);
    end
endmodule
