// A mapper, a combiner, a partitioner and a reducer for Hadoop Pipes.
//
// No package registry has a build of libhadooppipes, so link.hh speaks the protocol instead.
// The property words.partition turns the partitioner on, and words.offsets emits each line
// under the key that the mapper was given.
#include <map>
#include <sstream>

#include "link.hh"

using Conf = std::map<std::string, std::string>;

enum Down { START, SET_JOB_CONF, SET_INPUT_TYPES, RUN_MAP, MAP_ITEM, RUN_REDUCE, KEY, VALUE };
enum Up { OUTPUT = 50, PARTITIONED, STATUS, PROGRESS, DONE, REGISTER_COUNTER, INCREMENT };

std::string hex(const std::string &bytes) {
    std::string digits;
    for (unsigned char byte : bytes) {
        digits += "0123456789abcdef"[byte / 16];
        digits += "0123456789abcdef"[byte % 16];
    }
    return digits;
}

void map(Link &link, const Conf &conf) {
    link.text();  // the split
    long reducers = link.number();
    link.expect(1);  // the records will be sent
    link.expect(SET_INPUT_TYPES);
    std::string key_type = link.text(), value_type = link.text();
    link << REGISTER_COUNTER << 0 << "words" << "seen_words" << STATUS << "mapping";

    std::map<std::string, long> combined;
    while (link.number() == MAP_ITEM) {
        std::string key = link.text(), line = link.text(), word;
        if (conf.count("words.offsets")) {
            link << OUTPUT << key_type + " " + hex(key) << line + "\n" + value_type;
            continue;
        }
        for (std::istringstream words(line); words >> word;) {
            combined[word]++;
            link << INCREMENT << 0 << 1;
        }
    }
    for (const auto &[word, count] : combined) {
        if (conf.count("words.partition")) {
            link << PARTITIONED << long(word.size()) % reducers;
        } else {
            link << OUTPUT;
        }
        link << word << std::to_string(count);
    }
}

void reduce(Link &link, const Conf &conf) {
    std::string partition = std::to_string(link.number());
    link.expect(1);  // the output is to be sent back
    link << REGISTER_COUNTER << 0 << "words" << "seen_keys" << INCREMENT << 0 << -1000;
    for (long code = link.number(); code == KEY;) {
        std::string word = link.text();
        long total = 0;
        while ((code = link.number()) == VALUE) {
            total += std::stol(link.text());
        }
        link << OUTPUT << word << std::to_string(total) << INCREMENT << 0 << 1;
    }
    link << OUTPUT << "partition " + partition << conf.at("mapreduce.task.partition");
}

int main() {
    Link link;
    link.expect(START);
    link.expect(0);  // the protocol's version
    link.expect(SET_JOB_CONF);
    Conf conf;
    for (long left = link.number(); left > 0; left -= 2) {
        std::string name = link.text();
        conf[name] = link.text();
    }
    if (link.number() == RUN_MAP) {
        map(link, conf);
    } else {
        reduce(link, conf);
    }
    link.ping();
    link << DONE;
    return 1;  // as `return HadoopPipes::runTask(factory)` does after a success
}
