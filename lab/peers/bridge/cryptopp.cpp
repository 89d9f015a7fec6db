// Crypto++, the only peer that has RC6 and MARS.

#include "peer.h"

#include <cryptopp/aes.h>
#include <cryptopp/cpu.h>
#include <cryptopp/gcm.h>
#include <cryptopp/mars.h>
#include <cryptopp/modes.h>
#include <cryptopp/rc6.h>
#include <cryptopp/serpent.h>
#include <cryptopp/twofish.h>
#include <cryptopp/xts.h>

#include <type_traits>

namespace {

template <class Transform> struct Blocks final : Peer {
    Transform transform;

    void set_key(const uint8_t *key, size_t length) override { transform.SetKey(key, length); }
    void apply(uint8_t *bytes, size_t length) override {
        for (size_t i = 0; i < length; i += 16) transform.ProcessBlock(bytes + i);
    }
};

template <class Mode> struct InMode final : Peer {
    Mode mode;

    void set_key(const uint8_t *key, size_t length) override {
        if (mode.IsResynchronizable()) mode.SetKeyWithIV(key, length, ZERO_IV);
        else mode.SetKey(key, length, CryptoPP::g_nullNameValuePairs);
    }
    void apply(uint8_t *bytes, size_t length) override { mode.ProcessData(bytes, bytes, length); }
    void message(uint8_t *bytes, size_t length, [[maybe_unused]] uint8_t *tag) override {
        mode.Resynchronize(ZERO_IV, mode.IVSize());
        // In XTS, a partial block and the one before it go in a call of their own.
        bool steals = std::is_base_of_v<CryptoPP::XTS_ModeBase, Mode> && length % 16 != 0;
        size_t end = steals ? 16 + length % 16 : 0;
        apply(bytes, length - end);
        if (steals) mode.ProcessLastBlock(bytes + length - end, end, bytes + length - end, end);
        if constexpr (std::is_base_of_v<CryptoPP::GCM_Base, Mode>) mode.Final(tag);
    }
};

template <template <class> class Wrapper, class Pair> Peer *directed(bool encrypt) {
    if (encrypt) return new Wrapper<typename Pair::Encryption>;
    return new Wrapper<typename Pair::Decryption>;
}

template <class Algorithm> Peer *open_route(Route route, bool encrypt) {
    switch (route) {
    case Route::Block: return directed<Blocks, Algorithm>(encrypt);
    case Route::Ecb: return directed<InMode, CryptoPP::ECB_Mode<Algorithm>>(encrypt);
    case Route::Cbc: return directed<InMode, CryptoPP::CBC_Mode<Algorithm>>(encrypt);
    case Route::Ctr: return directed<InMode, CryptoPP::CTR_Mode<Algorithm>>(encrypt);
    case Route::Xts: return directed<InMode, CryptoPP::XTS<Algorithm>>(encrypt);
    default: return directed<InMode, CryptoPP::GCM<Algorithm>>(encrypt);
    }
}

struct CryptoPp final : Library {
    Peer *open(Cipher cipher, Route route, bool encrypt, size_t) override {
        switch (cipher) {
        case Cipher::Rijndael: return open_route<CryptoPP::AES>(route, encrypt);
        case Cipher::Serpent: return open_route<CryptoPP::Serpent>(route, encrypt);
        case Cipher::Twofish: return open_route<CryptoPP::Twofish>(route, encrypt);
        case Cipher::Rc6: return open_route<CryptoPP::RC6>(route, encrypt);
        default: return open_route<CryptoPP::MARS>(route, encrypt);
        }
    }
};

} // namespace

Library *start_cryptopp([[maybe_unused]] Hidden hidden) {
#if CRYPTOPP_BOOL_X86 || CRYPTOPP_BOOL_X64
    if (hidden.aes && CryptoPP::HasAESNI()) CryptoPP::g_hasAESNI = false;
#endif
    int version = CryptoPP::LibraryVersion();
    auto *library = new CryptoPp;
    library->name =
        "Crypto++ " + std::to_string(version / 100) + "." + std::to_string(version / 10 % 10);
    return library;
}
