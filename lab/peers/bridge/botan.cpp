// Botan 3, through its C++ interface, which works in place.

#include "peer.h"

#include <botan/block_cipher.h>
#include <botan/cipher_mode.h>
#include <botan/stream_cipher.h>
#include <botan/version.h>

#include <algorithm>
#include <cstdlib>

#ifndef BOTAN_HAS_OS_UTILS
#error "without the module os_utils, Botan cannot be kept from a processor feature"
#endif

namespace {

struct Blocks final : Peer {
    std::unique_ptr<Botan::BlockCipher> cipher;
    bool encrypt;

    Blocks(const std::string &name, bool encrypt)
        : cipher(Botan::BlockCipher::create_or_throw(name)), encrypt(encrypt) {}
    void set_key(const uint8_t *key, size_t length) override { cipher->set_key(key, length); }
    void apply(uint8_t *bytes, size_t length) override {
        if (encrypt) cipher->encrypt_n(bytes, bytes, length / 16);
        else cipher->decrypt_n(bytes, bytes, length / 16);
    }
};

struct Counter final : Peer {
    std::unique_ptr<Botan::StreamCipher> stream;

    explicit Counter(const std::string &name)
        : stream(Botan::StreamCipher::create_or_throw("CTR(" + name + ")")) {}
    void set_key(const uint8_t *key, size_t length) override { stream->set_key(key, length); }
    void apply(uint8_t *bytes, size_t length) override { stream->cipher1(bytes, length); }
    void message(uint8_t *bytes, size_t length, uint8_t *) override {
        stream->set_iv(ZERO_IV, 16);
        apply(bytes, length);
    }
};

struct InMode final : Peer {
    std::unique_ptr<Botan::Cipher_Mode> mode;
    Route route;
    Botan::secure_vector<uint8_t> end;

    InMode(const std::string &name, Route route, bool encrypt) : route(route) {
        auto direction = encrypt ? Botan::Cipher_Dir::Encryption : Botan::Cipher_Dir::Decryption;
        mode = Botan::Cipher_Mode::create_or_throw(name, direction);
    }
    void set_key(const uint8_t *key, size_t length) override {
        mode->set_key(key, length);
        if (route == Route::Cbc) mode->start(ZERO_IV, 16);
    }
    void apply(uint8_t *bytes, size_t length) override { mode->process(bytes, length); }
    // Only the end of a message must be in a vector, so only that is copied.
    void message(uint8_t *bytes, size_t length, uint8_t *tag) override {
        if (route == Route::Cbc) mode->reset();
        mode->start(ZERO_IV, iv_length(route));
        size_t tail = length % mode->update_granularity();
        if (tail > 0) tail += mode->minimum_final_size();
        apply(bytes, length - tail);
        if (tail == 0 && route != Route::Gcm) return;
        end.assign(bytes + length - tail, bytes + length);
        mode->finish(end);
        std::copy_n(end.begin(), tail, bytes + length - tail);
        std::copy(end.begin() + tail, end.end(), tag);
    }
};

struct Botan3 final : Library {
    Peer *open(Cipher cipher, Route route, bool encrypt, size_t key_length) override {
        if (cipher > Cipher::Twofish) return nullptr;
        const std::string names[] = {"AES-" + std::to_string(8 * key_length), "Serpent", "Twofish"};
        const std::string &algorithm = names[int(cipher)];
        switch (route) {
        case Route::Block: return nullptr;
        case Route::Ecb: return new Blocks(algorithm, encrypt);
        case Route::Cbc: return new InMode(algorithm + "/CBC/NoPadding", route, encrypt);
        case Route::Ctr: return new Counter(algorithm);
        case Route::Xts: return new InMode(algorithm + "/XTS", route, encrypt);
        default: return new InMode(algorithm + "/GCM", route, encrypt);
        }
    }
};

} // namespace

Library *start_botan(Hidden hidden) {
    // Botan reads this when it first looks at the processor.
    std::string features;
    if (hidden.aes) features += "aesni,avx2_vaes,avx512_aes,";
    if (hidden.ssse3) features += "ssse3,";
    if (hidden.avx512) features += "avx512,avx512_aes,avx512_clmul,gfni,";
    if (!features.empty()) {
        features.pop_back();
        setenv("BOTAN_CLEAR_CPUID", features.c_str(), 1);
    }
    auto *library = new Botan3;
    library->name = "Botan " + Botan::short_version_string();
    return library;
}
