// libgcrypt. It is loaded at run time, so that several versions can take turns in one process.

#include "peer.h"

#include <dlfcn.h>
#include <gcrypt.h>

#include <cstdio>

namespace {

struct Gcrypt final : Library {
    void *file;

#define FUNCTION(name) \
    decltype(&gcry_##name) name = reinterpret_cast<decltype(&gcry_##name)>(dlsym(file, "gcry_" #name))
    FUNCTION(check_version);
    FUNCTION(control);
    FUNCTION(cipher_open);
    FUNCTION(cipher_close);
    FUNCTION(cipher_setkey);
    FUNCTION(cipher_setiv);
    FUNCTION(cipher_setctr);
    FUNCTION(cipher_encrypt);
    FUNCTION(cipher_decrypt);
    FUNCTION(cipher_gettag);

    explicit Gcrypt(void *file) : file(file) {}
    Peer *open(Cipher cipher, Route route, bool encrypt, size_t key_length) override;
};

struct Handle final : Peer {
    const Gcrypt &gcry;
    gcry_cipher_hd_t handle;
    Route route;
    bool encrypt;

    Handle(const Gcrypt &gcry, gcry_cipher_hd_t handle, Route route, bool encrypt)
        : gcry(gcry), handle(handle), route(route), encrypt(encrypt) {}
    ~Handle() { gcry.cipher_close(handle); }
    void set_key(const uint8_t *key, size_t length) override {
        gcry.cipher_setkey(handle, key, length);
    }
    void apply(uint8_t *bytes, size_t length) override {
        (encrypt ? gcry.cipher_encrypt : gcry.cipher_decrypt)(handle, bytes, length, nullptr, 0);
    }
    void message(uint8_t *bytes, size_t length, uint8_t *tag) override {
        auto start = route == Route::Ctr ? gcry.cipher_setctr : gcry.cipher_setiv;
        start(handle, ZERO_IV, iv_length(route));
        apply(bytes, length);
        if (route == Route::Gcm) gcry.cipher_gettag(handle, tag, TAG_LENGTH);
    }
};

Peer *Gcrypt::open(Cipher cipher, Route route, bool encrypt, size_t key_length) {
    const int algorithms[][2] = {
        {GCRY_CIPHER_AES128, GCRY_CIPHER_AES256},
        {GCRY_CIPHER_SERPENT128, GCRY_CIPHER_SERPENT256},
        {GCRY_CIPHER_TWOFISH128, GCRY_CIPHER_TWOFISH},
    };
    const int modes[] = {GCRY_CIPHER_MODE_NONE, GCRY_CIPHER_MODE_ECB, GCRY_CIPHER_MODE_CBC,
                         GCRY_CIPHER_MODE_CTR,  GCRY_CIPHER_MODE_XTS, GCRY_CIPHER_MODE_GCM};
    if (cipher > Cipher::Twofish || route == Route::Block) return nullptr;
    gcry_cipher_hd_t handle;
    int algorithm = algorithms[int(cipher)][key_length == 32];
    if (cipher_open(&handle, algorithm, modes[int(route)], 0) != 0) return nullptr;
    return new Handle(*this, handle, route, encrypt);
}

} // namespace

Library *start_gcrypt(const char *path, Hidden hidden) {
    void *file = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!file || !dlsym(file, "gcry_cipher_gettag")) {
        std::fprintf(stderr, "error: %s\n", dlerror());
        return nullptr;
    }
    auto *gcry = new Gcrypt(file);
    auto hide = [&](const char *feature) { gcry->control(GCRYCTL_DISABLE_HWF, feature, nullptr); };
    if (hidden.aes) hide("intel-aesni");
    if (hidden.ssse3) hide("intel-ssse3");
    if (hidden.avx512) hide("intel-avx512"), hide("intel-gfni");
    std::string version = gcry->check_version(nullptr);
    gcry->name = "libgcrypt " + version.substr(0, version.find('-'));
    gcry->control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    return gcry;
}
