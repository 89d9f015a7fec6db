// Multiplication by {02} in GF(2^8): FIPS 197, section 4.2.
function automatic [7:0] xtime(input [7:0] factor);
    xtime = {factor[6:0], 1'b0} ^ (factor[7] ? 8'h1b : 8'h00);
endfunction
