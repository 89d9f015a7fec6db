//! Recognising one type among a generic function's arguments, at no cost once optimised.

use core::any::TypeId;

/// A type that [`recognise`] can look for. Declare it with `recognisable!`.
///
/// # Safety
///
/// The type has no generic parameters. Types are compared without their lifetimes, so one that
/// had any would also match its shorter-lived relatives.
pub(crate) unsafe trait Recognisable: 'static {}

/// Declares a struct that is [`Recognisable`].
macro_rules! recognisable {
    ($(#[$attribute:meta])* pub struct $name:ident($field:ty);) => {
        $(#[$attribute])*
        pub struct $name($field);

        #[allow(unsafe_code, reason = "it belongs to this macro")]
        // SAFETY: the declaration above has no generic parameters.
        unsafe impl $crate::low::compiler::Recognisable for $name {}
    };
}

/// The `T` that `value` is or mutably borrows. Any other `value` comes back as the error.
#[inline(always)]
pub(crate) fn recognise<T: Recognisable, V>(value: &mut V) -> Result<&mut T, &mut V> {
    let id = typeid::of::<V>();
    if id == TypeId::of::<T>() {
        // SAFETY: `V` is `T` but for lifetimes, and `T` has none.
        Ok(unsafe { &mut *(&raw mut *value).cast::<T>() })
    } else if id == TypeId::of::<&mut T>() {
        // SAFETY: `V` is `&mut T` for some lifetime, which outlives the borrow of `value`. The
        // reference is only reborrowed, never replaced.
        Ok(unsafe { &mut **(&raw mut *value).cast::<&mut T>() })
    } else {
        Err(value)
    }
}
