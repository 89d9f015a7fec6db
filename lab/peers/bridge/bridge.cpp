// One C interface to all the libraries.

#include "peer.h"

#include <vector>

static std::vector<Library *> libraries;

extern "C" {

bool peers_add_gcrypt(const char *path, Hidden hidden) {
    Library *library = start_gcrypt(path, hidden);
    if (library) libraries.push_back(library);
    return library != nullptr;
}

void peers_add_others(Hidden hidden) {
#ifdef WITH_BOTAN
    libraries.push_back(start_botan(hidden));
#endif
    libraries.push_back(start_cryptopp(hidden));
    libraries.push_back(start_openssl());
}

// Null past the last library.
const char *peers_name(size_t library) {
    return library < libraries.size() ? libraries[library]->name.c_str() : nullptr;
}

Peer *peer_open(size_t library, Cipher cipher, Route route, bool encrypt, size_t key_length) {
    return libraries.at(library)->open(cipher, route, encrypt, key_length);
}

void peer_set_key(Peer *peer, const uint8_t *key, size_t length) { peer->set_key(key, length); }
void peer_apply(Peer *peer, uint8_t *bytes, size_t length) { peer->apply(bytes, length); }
void peer_message(Peer *peer, uint8_t *bytes, size_t length, uint8_t *tag) {
    peer->message(bytes, length, tag);
}
void peer_close(Peer *peer) { delete peer; }
}
