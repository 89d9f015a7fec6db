//! One key from the factory to its replacement, on a Cortex-M0 with 4.5 KiB of RAM.
//!
//! `run` boots this in QEMU, and plays the factory and the server with OpenSSL.

#![no_std]
#![no_main]

mod board;
mod life;

use core::convert::Infallible;

use aes_finalists::Error;
use aes_finalists::masking::{MaskRng, MaskedKey};
use aes_finalists::rand_core::Rng;
use aes_finalists::rijndael::Hardened;

use board::{Entropy, Page};
use life::{boot, factory, replacement, session};

/// Both keys are live at once, and each cipher has a generator of its own.
struct Device {
    root: Option<Hardened>,
    derived: Option<Hardened>,
    /// Where the root key's record is.
    page: Page,
}

#[cortex_m_rt::entry]
fn main() -> ! {
    board::start();
    let Err(error) = Device { root: None, derived: None, page: Page::First }.live();
    board::halt(error == Error::Authentication)
}

impl Device {
    /// Each step has a frame of its own, so the stack holds one at a time. A product would refuse a
    /// forged message and go on; this one stops, to report its RAM.
    fn live(&mut self) -> Result<Infallible, Error> {
        self.take_transport_key()?;
        self.provision()?;
        loop {
            self.renew()?;
            self.boot()?;
            serve(self.derive(b"link")?)?;
            self.derive(b"replace")?;
            self.replace()?;
        }
    }

    #[inline(never)]
    fn provision(&mut self) -> Result<(), Error> {
        let (mut record, mut wrapped) = ([0; 48], [0; 24]);
        let Some(transport) = &self.derived else { unreachable!() };
        factory::provision(transport, &mut record, &mut wrapped, &mut Entropy)?;
        self.commit(&record);
        board::send(&wrapped);
        Ok(())
    }

    /// It comes in the clear, inside the factory.
    #[inline(never)]
    fn take_transport_key(&mut self) -> Result<(), Error> {
        let key = MaskedKey::mask(&board::receive::<16>(), &mut Entropy)?;
        Hardened::with_masked_key_in(&mut self.derived, &key, MaskRng::from_source(&mut Entropy)?)?;
        Ok(())
    }

    /// Flash wears out, so a product does this less often than at every boot.
    #[inline(never)]
    fn renew(&mut self) -> Result<(), Error> {
        let mut record = [0; 48];
        boot::renew(&self.page.read(), &mut record, &mut Entropy)?;
        self.commit(&record);
        Ok(())
    }

    #[inline(never)]
    fn boot(&mut self) -> Result<(), Error> {
        boot::boot(&mut self.root, &self.page.read(), &mut Entropy).map(drop)
    }

    #[inline(never)]
    fn replace(&mut self) -> Result<(), Error> {
        let (Some(kek), mut record) = (&self.derived, [0; 48]) else { unreachable!() };
        replacement::replace(kek, &board::receive(), &mut record, &mut Entropy)?;
        self.commit(&record);
        Ok(())
    }

    /// Announces a random name, and keys the second cipher for it. So no key serves twice, and no
    /// message can be replayed.
    #[inline(never)]
    fn derive(&mut self, purpose: &[u8]) -> Result<&mut Hardened, Error> {
        let (Some(root), mut id) = (&self.root, [0; 16]) else { unreachable!() };
        Entropy.fill_bytes(&mut id);
        board::send(&id);
        session::derive(&mut self.derived, root, (purpose, &id), &mut Entropy)
    }

    /// The old record goes only once the new one is whole, so a power cut loses no key.
    fn commit(&mut self, record: &[u8; 48]) {
        let (old, new) = (self.page, self.page.other());
        new.erase();
        new.write(record);
        old.erase();
        self.page = new;
    }
}

#[inline(never)]
fn serve(link: &Hardened) -> Result<(), Error> {
    let (mut body, mut tag) = (board::receive::<32>(), board::receive());
    session::answer(link, 0, &mut body, &mut tag)?;
    board::send(&body);
    board::send(&tag);
    Ok(())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    board::halt(false)
}
