// One C interface to libgcrypt, Crypto++ and OpenSSL. The enums mirror those of native.rs.

#define OPENSSL_SUPPRESS_DEPRECATED

#include <cryptopp/aes.h>
#include <cryptopp/cpu.h>
#include <cryptopp/mars.h>
#include <cryptopp/modes.h>
#include <cryptopp/rc6.h>
#include <cryptopp/serpent.h>
#include <cryptopp/twofish.h>
#include <gcrypt.h>
#include <openssl/aes.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <cstdint>
#include <string>

enum class Library : int { Gcrypt, CryptoPp, OpenSsl };
enum class Cipher : int { Rijndael, Serpent, Twofish, Rc6, Mars };
enum class Route : int { Block, Ecb, Cbc, Ctr };

// A cipher in one mode and direction. It starts from an IV of zeros.
struct Peer {
    virtual ~Peer() = default;
    virtual void set_key(const uint8_t *key, size_t length) = 0;
    virtual void apply(uint8_t *bytes, size_t length) = 0;
};

namespace {

const uint8_t ZERO_IV[16] = {};

struct Gcrypt final : Peer {
    gcry_cipher_hd_t handle = nullptr;
    bool encrypt;

    Gcrypt(int algorithm, int mode, bool encrypt) : encrypt(encrypt) {
        gcry_cipher_open(&handle, algorithm, mode, 0);
    }
    ~Gcrypt() { gcry_cipher_close(handle); }
    void set_key(const uint8_t *key, size_t length) override {
        gcry_cipher_setkey(handle, key, length);
    }
    void apply(uint8_t *bytes, size_t length) override {
        (encrypt ? gcry_cipher_encrypt : gcry_cipher_decrypt)(handle, bytes, length, nullptr, 0);
    }
};

Peer *open_gcrypt(Cipher cipher, Route route, bool encrypt, size_t key_length) {
    bool short_key = key_length == 16;
    int algorithm = 0;
    switch (cipher) {
    case Cipher::Rijndael: algorithm = short_key ? GCRY_CIPHER_AES128 : GCRY_CIPHER_AES256; break;
    case Cipher::Serpent:
        algorithm = short_key ? GCRY_CIPHER_SERPENT128 : GCRY_CIPHER_SERPENT256;
        break;
    case Cipher::Twofish:
        algorithm = short_key ? GCRY_CIPHER_TWOFISH128 : GCRY_CIPHER_TWOFISH;
        break;
    default: return nullptr;
    }
    if (gcry_cipher_test_algo(algorithm) != 0) return nullptr;
    switch (route) {
    case Route::Ecb: return new Gcrypt(algorithm, GCRY_CIPHER_MODE_ECB, encrypt);
    case Route::Cbc: return new Gcrypt(algorithm, GCRY_CIPHER_MODE_CBC, encrypt);
    case Route::Ctr: return new Gcrypt(algorithm, GCRY_CIPHER_MODE_CTR, encrypt);
    default: return nullptr;
    }
}

template <class Transform> struct CryptoPpBlock final : Peer {
    Transform transform;

    void set_key(const uint8_t *key, size_t length) override { transform.SetKey(key, length); }
    void apply(uint8_t *bytes, size_t length) override {
        for (size_t i = 0; i < length; i += 16) transform.ProcessBlock(bytes + i);
    }
};

template <class Mode> struct CryptoPpMode final : Peer {
    Mode mode;

    void set_key(const uint8_t *key, size_t length) override {
        if (mode.IsResynchronizable()) mode.SetKeyWithIV(key, length, ZERO_IV);
        else mode.SetKey(key, length);
    }
    void apply(uint8_t *bytes, size_t length) override { mode.ProcessData(bytes, bytes, length); }
};

template <template <class> class Wrapper, class Pair> Peer *directed(bool encrypt) {
    if (encrypt) return new Wrapper<typename Pair::Encryption>;
    return new Wrapper<typename Pair::Decryption>;
}

template <class Algorithm> Peer *open_cryptopp_route(Route route, bool encrypt) {
    switch (route) {
    case Route::Block: return directed<CryptoPpBlock, Algorithm>(encrypt);
    case Route::Ecb: return directed<CryptoPpMode, CryptoPP::ECB_Mode<Algorithm>>(encrypt);
    case Route::Cbc: return directed<CryptoPpMode, CryptoPP::CBC_Mode<Algorithm>>(encrypt);
    default: return directed<CryptoPpMode, CryptoPP::CTR_Mode<Algorithm>>(encrypt);
    }
}

Peer *open_cryptopp(Cipher cipher, Route route, bool encrypt) {
    switch (cipher) {
    case Cipher::Rijndael: return open_cryptopp_route<CryptoPP::AES>(route, encrypt);
    case Cipher::Serpent: return open_cryptopp_route<CryptoPP::Serpent>(route, encrypt);
    case Cipher::Twofish: return open_cryptopp_route<CryptoPP::Twofish>(route, encrypt);
    case Cipher::Rc6: return open_cryptopp_route<CryptoPP::RC6>(route, encrypt);
    default: return open_cryptopp_route<CryptoPP::MARS>(route, encrypt);
    }
}

struct OpenSslBlock final : Peer {
    AES_KEY schedule;
    bool encrypt;

    explicit OpenSslBlock(bool encrypt) : encrypt(encrypt) {}
    void set_key(const uint8_t *key, size_t length) override {
        (encrypt ? AES_set_encrypt_key : AES_set_decrypt_key)(key, 8 * length, &schedule);
    }
    void apply(uint8_t *bytes, size_t length) override {
        for (size_t i = 0; i < length; i += 16)
            (encrypt ? AES_encrypt : AES_decrypt)(bytes + i, bytes + i, &schedule);
    }
};

struct OpenSslMode final : Peer {
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();

    OpenSslMode(const EVP_CIPHER *mode, bool encrypt) {
        EVP_CipherInit_ex(context, mode, nullptr, nullptr, ZERO_IV, encrypt);
    }
    ~OpenSslMode() { EVP_CIPHER_CTX_free(context); }
    void set_key(const uint8_t *key, size_t) override {
        EVP_CipherInit_ex(context, nullptr, nullptr, key, nullptr, -1);
    }
    void apply(uint8_t *bytes, size_t length) override { EVP_Cipher(context, bytes, bytes, length); }
};

Peer *open_openssl(Cipher cipher, Route route, bool encrypt, size_t key_length) {
    if (cipher != Cipher::Rijndael) return nullptr;
    if (route == Route::Block) return new OpenSslBlock(encrypt);
    const char *mode = route == Route::Ecb ? "-ECB" : route == Route::Cbc ? "-CBC" : "-CTR";
    std::string name = "AES-" + std::to_string(8 * key_length) + mode;
    return new OpenSslMode(EVP_get_cipherbyname(name.c_str()), encrypt);
}

} // namespace

extern "C" {

// Starts the libraries, hiding processor features from libgcrypt and Crypto++.
// OpenSSL reads its own mask from the environment when it is loaded.
void peers_start(bool hide_aes, bool hide_ssse3) {
    if (hide_aes) gcry_control(GCRYCTL_DISABLE_HWF, "intel-aesni", nullptr);
    if (hide_ssse3) gcry_control(GCRYCTL_DISABLE_HWF, "intel-ssse3", nullptr);
    gcry_check_version(nullptr);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
#if CRYPTOPP_BOOL_X86 || CRYPTOPP_BOOL_X64
    if (hide_aes && CryptoPP::HasAESNI()) CryptoPP::g_hasAESNI = false;
#endif
}

const char *peers_versions() {
    int cryptopp = CryptoPP::LibraryVersion();
    static const std::string versions =
        std::string("libgcrypt ") + gcry_check_version(nullptr) + ", Crypto++ " +
        std::to_string(cryptopp / 100) + "." + std::to_string(cryptopp / 10 % 10) + ", OpenSSL " +
        OpenSSL_version(OPENSSL_VERSION_STRING);
    return versions.c_str();
}

// Null if the library lacks this cipher or route.
Peer *peer_open(Library library, Cipher cipher, Route route, bool encrypt, size_t key_length) {
    switch (library) {
    case Library::Gcrypt: return open_gcrypt(cipher, route, encrypt, key_length);
    case Library::CryptoPp: return open_cryptopp(cipher, route, encrypt);
    default: return open_openssl(cipher, route, encrypt, key_length);
    }
}

void peer_set_key(Peer *peer, const uint8_t *key, size_t length) { peer->set_key(key, length); }
void peer_apply(Peer *peer, uint8_t *bytes, size_t length) { peer->apply(bytes, length); }
void peer_close(Peer *peer) { delete peer; }
}
