// What the bridge asks of each library. The enums mirror those of native.rs.

#pragma once

#include <cstdint>
#include <string>

enum class Cipher : int { Rijndael, Serpent, Twofish, Rc6, Mars };
enum class Route : int { Block, Ecb, Cbc, Ctr, Xts, Gcm };

// The processor features that a library must not use.
struct Hidden {
    bool aes, ssse3, avx512;
};

inline const uint8_t ZERO_IV[16] = {};
constexpr size_t TAG_LENGTH = 16;

inline size_t iv_length(Route route) { return route == Route::Gcm ? 12 : 16; }

// A cipher in one mode and direction. It starts from an IV of zeros.
struct Peer {
    virtual ~Peer() = default;
    virtual void set_key(const uint8_t *key, size_t length) = 0;
    // Carries on from the last call.
    virtual void apply(uint8_t *bytes, size_t length) = 0;
    // Starts from the IV again, and takes a whole message. Only GCM writes the tag.
    virtual void message(uint8_t *bytes, size_t length, uint8_t *) { apply(bytes, length); }
};

struct Library {
    // With its version.
    std::string name;

    virtual ~Library() = default;
    // Null if the library lacks this cipher or route. In XTS, a key is twice `key_length`.
    virtual Peer *open(Cipher cipher, Route route, bool encrypt, size_t key_length) = 0;
};

// Null, after a message, if the file is no libgcrypt.
Library *start_gcrypt(const char *path, Hidden hidden);
Library *start_cryptopp(Hidden hidden);
Library *start_openssl();
Library *start_botan(Hidden hidden);
