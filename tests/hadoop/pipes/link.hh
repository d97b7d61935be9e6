// A program's side of the socket of Hadoop Pipes: authentication, numbers and strings.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

inline void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "Cannot %s\n", what);
        exit(2);
    }
}

inline std::string big_endian(uint64_t number, int size) {
    std::string bytes;
    while (size--) {
        bytes += char(number >> 8 * size);
    }
    return bytes;
}

// As FIPS 180-4 defines it.
inline std::string sha1(std::string text) {
    auto rotated = [](uint32_t word, int by) { return word << by | word >> (32 - by); };
    uint32_t hash[] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    size_t size = text.size();
    text += '\x80' + std::string((119 - size % 64) % 64, '\0') + big_endian(size * 8, 8);
    for (size_t block = 0; block < text.size(); block += 64) {
        uint32_t w[80] = {}, a = hash[0], b = hash[1], c = hash[2], d = hash[3], e = hash[4];
        for (int at = 0; at < 64; at++) {
            w[at / 4] = w[at / 4] << 8 | uint8_t(text[block + at]);
        }
        for (int t = 0; t < 80; t++) {
            if (t >= 16) {
                w[t] = rotated(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
            }
            uint32_t mixed = t < 20   ? ((b & c) | (~b & d)) + 0x5a827999
                             : t < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                             : t < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc
                                      : (b ^ c ^ d) + 0xca62c1d6;
            mixed += rotated(a, 5) + e + w[t];
            e = d, d = c, c = rotated(b, 30), b = a, a = mixed;
        }
        hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d, hash[4] += e;
    }
    std::string bytes;
    for (uint32_t word : hash) {
        bytes += big_endian(word, 4);
    }
    return bytes;
}

// The HMAC of a text, in base 64. The secret is at most 64 bytes.
inline std::string digest(std::string secret, const std::string &text) {
    secret.resize(64);
    std::string inner = secret, outer = secret, encoded;
    for (int at = 0; at < 64; at++) {
        inner[at] ^= 0x36;
        outer[at] ^= 0x5c;
    }
    std::string bytes = sha1(outer + sha1(inner + text)) + '\0';
    for (int bit = 0; bit < 160; bit += 6) {
        int two = uint8_t(bytes[bit / 8]) << 8 | uint8_t(bytes[bit / 8 + 1]);
        encoded += "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
            [two >> (10 - bit % 8) & 63];
    }
    return encoded + '=';
}

class Link {
  public:
    Link() {
        int connection = connected();
        down = fdopen(connection, "r");
        up = fdopen(dup(connection), "w");
        std::ifstream file(getenv("hadoop_pipes_shared_secret_location"), std::ios::binary);
        std::string secret(std::istreambuf_iterator<char>(file), {});
        expect(AUTHENTICATE);
        std::string proof = text(), challenge = text();
        require(proof == digest(secret, challenge), "authenticate the server");
        *this << AUTHENTICATED << digest(secret, proof);
        fflush(up);
    }

    // Hadoop's library does this every five seconds.
    void ping() { close(connected()); }

    void expect(long wanted) { require(number() == wanted, "follow the server"); }

    // The server sends no negative number.
    long number() {
        int8_t first = bytes(1)[0];
        if (first >= 0) {
            return first;
        }
        long value = 0;
        for (uint8_t byte : bytes(-112 - first)) {
            value = value << 8 | byte;
        }
        return value;
    }

    std::string text() { return bytes(number()); }

    Link &operator<<(long value) {
        if (-112 <= value && value < 128) {
            return write(big_endian(value, 1));
        }
        uint64_t magnitude = value < 0 ? ~value : value;
        int size = 1;
        while (size < 8 && magnitude >> 8 * size) {
            size++;
        }
        return write(char((value < 0 ? -120 : -112) - size) + big_endian(magnitude, size));
    }

    Link &operator<<(const std::string &value) { return (*this << value.size()).write(value); }

  private:
    enum { AUTHENTICATE = 10, AUTHENTICATED = 57 };
    FILE *down, *up;

    static int connected() {
        sockaddr_in address = {};
        address.sin_family = AF_INET;
        address.sin_port = htons(atoi(getenv("mapreduce_pipes_command_port")));
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        int connection = socket(AF_INET, SOCK_STREAM, 0);
        require(connect(connection, (sockaddr *)&address, sizeof address) == 0, "connect");
        return connection;
    }

    std::string bytes(size_t size) {
        std::string read(size, '\0');
        require(fread(read.data(), 1, size, down) == size, "read");
        return read;
    }

    Link &write(const std::string &bytes) {
        require(fwrite(bytes.data(), 1, bytes.size(), up) == bytes.size(), "write");
        return *this;
    }
};
