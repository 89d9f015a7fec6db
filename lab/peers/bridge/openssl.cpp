// OpenSSL, which has only AES. It reads its mask of features from the environment when it is loaded.

#define OPENSSL_SUPPRESS_DEPRECATED

#include "peer.h"

#include <openssl/aes.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

namespace {

struct Blocks final : Peer {
    AES_KEY schedule;
    bool encrypt;

    explicit Blocks(bool encrypt) : encrypt(encrypt) {}
    void set_key(const uint8_t *key, size_t length) override {
        (encrypt ? AES_set_encrypt_key : AES_set_decrypt_key)(key, 8 * length, &schedule);
    }
    void apply(uint8_t *bytes, size_t length) override {
        for (size_t i = 0; i < length; i += 16)
            (encrypt ? AES_encrypt : AES_decrypt)(bytes + i, bytes + i, &schedule);
    }
};

struct InMode final : Peer {
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    Route route;

    InMode(const EVP_CIPHER *mode, Route route, bool encrypt) : route(route) {
        EVP_CipherInit_ex(context, mode, nullptr, nullptr, ZERO_IV, encrypt);
    }
    ~InMode() { EVP_CIPHER_CTX_free(context); }
    void set_key(const uint8_t *key, size_t) override {
        EVP_CipherInit_ex(context, nullptr, nullptr, key, nullptr, -1);
    }
    void apply(uint8_t *bytes, size_t length) override { EVP_Cipher(context, bytes, bytes, length); }
    void message(uint8_t *bytes, size_t length, uint8_t *tag) override {
        EVP_CipherInit_ex(context, nullptr, nullptr, nullptr, ZERO_IV, -1);
        apply(bytes, length);
        if (route != Route::Gcm) return;
        int written;
        EVP_CipherFinal_ex(context, tag, &written);
        EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, TAG_LENGTH, tag);
    }
};

struct OpenSsl final : Library {
    Peer *open(Cipher cipher, Route route, bool encrypt, size_t key_length) override {
        if (cipher != Cipher::Rijndael) return nullptr;
        if (route == Route::Block) return new Blocks(encrypt);
        const char *modes[] = {"", "-ECB", "-CBC", "-CTR", "-XTS", "-GCM"};
        std::string mode = "aes-" + std::to_string(8 * key_length) + modes[int(route)];
        return new InMode(EVP_get_cipherbyname(mode.c_str()), route, encrypt);
    }
};

} // namespace

Library *start_openssl() {
    auto *library = new OpenSsl;
    library->name = std::string("OpenSSL ") + OpenSSL_version(OPENSSL_VERSION_STRING);
    return library;
}
