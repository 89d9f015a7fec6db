//! Entry points for the public gadgets. `power`'s `targets/gadgets.rs` is the calling side.

/// One gadget. It reads two operands' shares from a buffer and writes the result's after them.
#[macro_export]
macro_rules! gadget {
    ($shares:literal, $($name:ident: $type:ident |$a:pat_param, $b:pat_param, $rng:pat_param| $body:expr;)*) => {
        $crate::entries! {$(
            fn $name(words: &mut [[u32; $shares]; 3], pool: $crate::Pool) {
                let operand = $crate::aes_finalists::masking::$type::from_shares;
                let ($a, $b, $rng) = (operand(words[0]), operand(words[1]), &mut { pool });
                words[2] = $body.to_shares();
            }
        )*}
    };
}

#[macro_export]
macro_rules! gadgets {
    ($shares:literal) => {
        use $crate::aes_finalists::masking::{Arithmetic, Boolean};

        $crate::gadget! {
            $shares,
            boolean_linear: Boolean |a, b, _| {
                (!a ^ b << 3 ^ a >> 5).rotate_left(7) ^ (b & 0xff00 | 0x11).rotate_right(2) ^ 9
            };
            boolean_refresh: Boolean |a, _, rng| a.refresh(rng);
            boolean_and: Boolean |a, b, rng| a.and(b, rng);
            boolean_add: Boolean |a, b, rng| a.add(b, rng);
            boolean_mul: Boolean |a, b, rng| a.mul(b, rng);
            boolean_rotate_left_by: Boolean |a, b, rng| a.rotate_left_by(b, rng);
            boolean_rotate_right_by: Boolean |a, b, rng| a.rotate_right_by(b, rng);
            boolean_to_arithmetic: Boolean |a, _, rng| a.to_arithmetic(rng);
            boolean_unmask_mask: Boolean |a, _, rng| Boolean::mask(a.unmask(rng), rng);
            arithmetic_linear: Arithmetic |a, b, _| (a + b + 7) * 5 - (-b - 3);
            arithmetic_refresh: Arithmetic |a, _, rng| a.refresh(rng);
            arithmetic_mul: Arithmetic |a, b, rng| a.mul(b, rng);
            arithmetic_to_boolean: Arithmetic |a, _, rng| a.to_boolean(rng);
            arithmetic_unmask_mask: Arithmetic |a, _, rng| Arithmetic::mask(a.unmask(rng), rng);
        }
    };
}

#[macro_export]
macro_rules! gadgets_without_barriers {
    () => {
        $crate::gadget! {
            2,
            boolean_and: Boolean |a, b, rng| $crate::controls::and(a, b, rng);
            boolean_add: Boolean |a, b, rng| $crate::controls::add(a, b, rng);
            boolean_to_arithmetic: Boolean |a, _, rng| $crate::controls::to_arithmetic(a, rng);
        }
    };
}
